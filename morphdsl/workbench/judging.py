"""Writing a linguist's judgement of a pair into the rule file.

| the pair is | and the rules | so the file gets                              |
| right       | link it       | `expect` under the rule                       |
| right       | do not        | a rule for these two words, with its `expect` |
| wrong       | link it       | `never`, or `except` for one of its words     |
| wrong       | nearly do     | `reject` under the rule                       |

A line that holds just the opposite judgement is removed. The new text is tried before it is
returned: it must have the wanted effect, and break no test.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from attrs import frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.never import never_line
from morphdsl.errors import MorphError
from morphdsl.language import nodes
from morphdsl.language.checker import parse_rules
from morphdsl.language.diagnostics import Source, Span
from morphdsl.language.model import TRANSITIVE, Example, Rule, RuleSet
from morphdsl.language.parser import parse
from morphdsl.language.spelling import is_letter
from morphdsl.workbench.changes import as_pattern
from morphdsl.workbench.examples import check_examples
from morphdsl.workbench.given_words import relatives, words_to_give
from morphdsl.workbench.reference import grammar_words

_INDENT = "    "


@frozen
class Judgement:
    text: str  # This is the whole file, as edited.
    added: tuple[str, ...]
    removed: tuple[str, ...]
    exceptable: tuple[str, ...]  # An exception for one of these words could take its place.


def judge_pair(
    text: str,
    analysis: Analysis,
    pair: tuple[str, str],
    *,
    is_right: bool,
    relation: str | None = None,
    excepted: str | None = None,
) -> Judgement:
    """Edit `text`, which `analysis` is of.

    `relation` says whether the pair was shown as one that attracts or repels. Without it, the rule
    that comes nearest decides. `excepted` names a word of a wrong pair that is to leave its rule.
    """
    editor = _Editor(text, analysis, pair)
    editor.refuse_other_relation(relation)
    if is_right:
        editor.confirm(relation)
    else:
        editor.deny(excepted)
    editor.refuse_broken_tests(analysis.written_rules)
    return Judgement(editor.text, tuple(editor.added), tuple(editor.removed), editor.exceptable)


class _Editor:
    """A text that is being edited for one pair, and the analysis of that text."""

    def __init__(self, text: str, analysis: Analysis, pair: tuple[str, str]) -> None:
        self.text = text
        self.added: list[str] = []
        self.removed: list[str] = []
        self.exceptable: tuple[str, ...] = ()
        self._analysis = analysis
        self._constraints = constraints_of(analysis)
        self._rows = self._row_of(pair[0]), self._row_of(pair[1])
        self._words = [self._word_of(row) for row in self._rows]
        self._both = " and ".join(self._words)
        if len({analysis.vocabulary.first_alike(row) for row in self._rows}) == 1:
            raise MorphError(f"to the rules, {pair[0]} and {pair[1]} are one and the same word")

    def refuse_other_relation(self, relation: str | None) -> None:
        rule = self._linking_rule()
        if rule and relation and rule.relation != relation:
            raise MorphError(
                f"the words {self._both} now {rule.relation} by rule `{rule.name}`; "
                "judge that pair instead"
            )

    def confirm(self, relation: str | None) -> None:
        self._remove_lines("never", "reject")
        if self._linking_rule() is None:
            self._add_rule(relation or self._nearest_relation())
        rule = self._linking_rule()
        if rule is None:
            raise MorphError(
                f"even a rule of their own would not link {self._both}: a `never` or `ignore` "
                "line stops them, or they differ in their capitals"
            )
        self.refuse_other_relation(relation)  # A `never` line may have hidden the other one.
        self._add_test(rule, expected=True)

    def deny(self, excepted: str | None) -> None:
        self._remove_lines("expect")
        rule = self._linking_rule()
        if rule is None:
            self._add_reject()
        elif excepted is None:
            self._add_after(rule, f"never {_listed(self._words)}")
            if self._is_own(rule) and rule.name != TRANSITIVE:
                self.exceptable = tuple(self._analysis.keys[row] for row in self._rows)
        else:
            self._except(self._word_of(self._row_of(excepted)))
        if self._linking_rule() is not None:
            raise MorphError(f"no exception would keep {self._both} apart; edit the rule itself")

    def refuse_broken_tests(self, before: RuleSet) -> None:
        failed = Counter(found.message for found in check_examples(before))
        for found in check_examples(self._analysis.written_rules):
            failed[found.message] -= 1
            if failed[found.message] < 0 and found.severity == "error":
                line = " ".join(found.span.text.split())
                raise MorphError(f"that would contradict `{line}`; change that line first")

    # What the rules say now

    def _row_of(self, word: str) -> int:
        row = self._analysis.row_of(word)
        if row is None or '"' in word:
            raise MorphError(f"the vocabulary lacks {word}, so no rule can link it")
        return row

    def _word_of(self, row: int) -> str:
        return self._analysis.rules.spelling.lower(self._analysis.keys.words[row])

    def _linking_rule(self) -> Rule | None:
        left, right = (np.array([row]) for row in self._rows)
        pair, constraints = Pairs.of_rule(left, right, 0), self._constraints
        attract = constraints.attraction.linking(pair).without(constraints.barred)
        links = Pairs.joined([constraints.repel[constraints.repel.within(pair)], attract])
        return self._analysis.written_rules.rules[links.rule[0]] if len(links) else None

    def _nearest_relation(self) -> str:
        misses = self._analysis.near_misses(*self._rows)
        return misses[0].rule.relation if misses else "attract"

    def _is_the_pair(self, words: Sequence[str]) -> bool:
        fold = self._analysis.rules.spelling.fold
        return sorted(map(fold, words)) == sorted(map(fold, self._words))

    def _statements(self) -> list[nodes.Statement]:
        return list(parse(Source("", self.text), []))

    def _is_own(self, rule: Rule) -> bool:
        return rule.span.source.name == self._analysis.written_rules.name

    # The lines that a judgement may add

    def _add_rule(self, relation: str) -> None:
        """It goes last, where no `taken by` of another rule can see it."""
        name = "-".join("".join(filter(is_letter, word)) for word in self._words)
        while name in {rule.name for rule in self._analysis.rules.rules}:
            name += "-again"
        left, right = map(_written, self._words)
        self._append(f"{relation} {name}: {left} -> {right}")

    def _add_reject(self) -> None:
        """If no rule here comes close, a `reject` could not fail, so the pair gets a `never`."""
        if never_line(self._analysis, *self._rows):
            return
        for miss in self._analysis.near_misses(*self._rows):
            if miss.stopped_by is not None and self._is_own(miss.rule):
                self._add_test(miss.rule, expected=False)
                return
        self._append(f"never {_listed(self._words)}")

    def _add_test(self, rule: Rule, expected: bool) -> None:
        for example in rule.examples:
            is_about_pair = any(map(self._is_the_pair, example.pairs(rule.kind)))
            if is_about_pair and example.expected == expected:
                return
        self._refuse_if_included(rule)
        test = Example(expected, tuple(self._words), given=(), span=rule.span)
        pool = relatives(self._analysis, self._constraints, self._rows)
        given = words_to_give(self._analysis.written_rules, rule.name, test, pool)
        if given is None:
            raise MorphError(
                f"a test of {self._both} needs other words after `given`, which could not be "
                f"found; write it under the rule `{rule.name}` by hand"
            )
        line = f"{_INDENT}{'expect' if expected else 'reject'} {_listed(self._words)}"
        self._add_after(rule, f"{line} given {_listed(given)}" if given else line)

    def _except(self, word: str) -> None:
        """When one rule lets go of the pair, another may take it up, and so needs the line too."""
        done = {TRANSITIVE}  # That rule takes no exceptions.
        while (rule := self._linking_rule()) and rule.name not in done:
            self._refuse_if_included(rule)
            self._add_after(rule, f"{_INDENT}except {_written(word)}")
            done.add(rule.name)

    def _refuse_if_included(self, rule: Rule) -> None:
        if not self._is_own(rule):
            raise MorphError(
                f"the rule `{rule.name}` is in {rule.span.source.name}, and only this file is "
                "edited here"
            )

    # Editing the text

    def _remove_lines(self, *keywords: str) -> None:
        """Remove the statements that start with these keywords and speak of this pair alone."""
        for statement in reversed(self._statements()):
            if statement.keyword in keywords and self._is_the_pair(_judged_words(statement)):
                self.removed.append(statement.span.text)
                self._revise(_without(self.text, statement.span))

    def _add_after(self, rule: Rule, line: str) -> None:
        """Put a line after a rule and the lines under it."""
        if not self._is_own(rule):
            self._append(line)
            return
        end = rule.span.end
        for statement in self._statements():
            if statement.span.start >= end:
                if not isinstance(statement, nodes.Clause):
                    break
                end = statement.span.end
        end = _end_of_line(self.text, end)
        self.added.append(line.strip())
        self._revise(f"{self.text[:end]}\n{line}{self.text[end:]}")

    def _append(self, line: str) -> None:
        self.added.append(line)
        self._revise(f"{self.text.rstrip()}\n\n{line}\n")

    def _revise(self, text: str) -> None:
        self.text = text
        rules = parse_rules(text, self._analysis.written_rules.name)
        self._analysis = self._analysis.revised(rules)
        self._constraints = constraints_of(self._analysis)


def _judged_words(statement: nodes.Statement) -> list[str]:
    """The words that a test or a `never` line is about."""
    words: Sequence[nodes.Node] = []
    if isinstance(statement, nodes.Example):
        words = [statement.first, *(statement.others or ())]
    elif isinstance(statement, nodes.Never) and isinstance(statement.pairs, tuple):
        words = [word for pair in statement.pairs for word in pair.words]
    return [word.text for word in words if isinstance(word, nodes.Letters | nodes.Quoted)]


def _without(text: str, span: Span) -> str:
    """The text without a statement. A comment beside the statement stays."""
    start, end = text.rfind("\n", 0, span.start) + 1, _end_of_line(text, span.end)
    rest = text[span.end : end].lstrip()
    if rest:
        return text[: span.start] + rest + text[end:]
    return text[:start] + text[end + 1 :]


def _end_of_line(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _listed(words: Sequence[str]) -> str:
    return " ".join(map(_written, words))


def _written(word: str) -> str:
    """The word as a rule file must have it."""
    return f'"{word}"' if word in grammar_words() else as_pattern(word)
