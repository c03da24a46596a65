"""Checking the lines that narrow or test rules: conditions, exceptions and examples."""

from collections.abc import Sequence
from itertools import chain, combinations, takewhile

from attrs import evolve, frozen

from morphdsl.errors import did_you_mean
from morphdsl.language import model, nodes, patterns
from morphdsl.language.diagnostics import Span, mistake
from morphdsl.language.entries import place_of, read_template
from morphdsl.language.loader import ListedRows
from morphdsl.language.model import WORD, Rule, Template, WordPair
from morphdsl.language.pattern_reader import PatternReader
from morphdsl.language.patterns import STEM, Pattern
from morphdsl.language.rewriting import without_labels

MOST_KEPT_APART = 20


@frozen
class ClauseReader:
    reader: PatternReader
    rules: dict[str, Rule]  # those read so far, by name
    lists: ListedRows

    def add_to(self, rule: Rule, clause: nodes.Clause) -> Rule:
        """The rule with one more line under it."""
        match clause:
            case nodes.Condition():
                condition = self.condition(clause, rule, rule.entries)
                return evolve(rule, conditions=(*rule.conditions, condition))
            case nodes.Except(words=nodes.FormsOf() as lemmas):
                return self._except_forms(rule, lemmas, clause.span)
            case nodes.Except():
                return evolve(rule, exceptions=(*rule.exceptions, self._exception(clause, rule)))
            case nodes.Example():
                return evolve(rule, examples=(*rule.examples, *self._examples(clause)))
            case nodes.Lemma():
                return evolve(rule, lemma=self._lemma(clause, rule))
            case nodes.Extends():
                return self._extending(rule, clause)
            case nodes.Exclusive():
                _refuse_under_repel(clause, rule)
                return evolve(rule, exclusive=clause.span)
        raise NotImplementedError(clause)

    def excepted_words(self, words: nodes.Patterns | nodes.FromFile) -> tuple[Template, ...]:
        """The words of an `except` or `ignore` line."""
        whole_words: list[Pattern] = []
        templates = []
        if isinstance(words, nodes.FromFile):
            fold = self.reader.spelling.fold
            whole_words.append(patterns.text_slot(fold(word) for (word,) in self.lists[words]))
        for option in words.options if isinstance(words, nodes.Patterns) else ():
            match option.items:
                case [nodes.Quoted() as word]:
                    # `resolved.morph` quotes the words of a list, so the two must be read alike.
                    whole_words.append(patterns.text_slot([self.reader.spelling.fold(word.text)]))
                case _:
                    forms = without_labels(self.reader.forms(option))
                    template = read_template(forms, option.span, self.reader)
                    if forms.measure.parts:
                        templates.append(template)
                    else:
                        whole_words.append(template.pattern)
        return (Template(patterns.choice(whole_words)), *templates)

    def never_forms(self, statement: nodes.NeverForms) -> list[WordPair]:
        pairs: list[WordPair] = []
        for lemmas in statement.lemmas:
            are_single_words = all(len(phrase.words) == 1 for phrase in lemmas.phrases)
            is_pair = len(lemmas.words) == 2
            if not is_pair and not (are_single_words and 2 < len(lemmas.words) <= MOST_KEPT_APART):
                raise mistake(
                    lemmas.span,
                    f"`never forms of` takes from 2 to {MOST_KEPT_APART} lemmas",
                    "write `never forms of kohl, kohle`, with a semicolon before the next two",
                )
            words = [self.reader.spelling.fold(self.reader.word(word)) for word in lemmas.words]
            pairs += combinations(words, 2)
        return pairs

    def never_pairs(self, statement: nodes.Never) -> list[WordPair]:
        if isinstance(statement.pairs, nodes.FromFile):
            rows = self.lists[statement.pairs]
        else:
            rows = [self._word_pair(pair) for pair in statement.pairs]
        fold = self.reader.spelling.fold
        return [(fold(left), fold(right)) for left, right in rows]

    def _word_pair(self, pair: nodes.Words) -> tuple[str, ...]:
        if len(pair.words) != 2:
            raise mistake(
                pair.span,
                "`never` takes pairs of words",
                "write `never tent intent`, with a comma before the next pair",
            )
        return tuple(self.reader.word(word) for word in pair.words)

    def condition(
        self, clause: nodes.Condition, rule: Rule, entries: Sequence[model.Entry]
    ) -> model.Condition:
        """A condition for these entries of a rule."""
        alternatives = []
        for node in clause.alternatives:
            fields = [self._test_field(field, rule, entries) for field in node.test.arguments]
            test = node.test.kind(*fields)
            alternatives.append(model.Condition(test, node.negation is None, clause.span))
        if len(alternatives) > 1:
            return model.Condition(model.AnyOf(tuple(alternatives)), clause.wanted, clause.span)
        (only,) = alternatives
        return evolve(only, wanted=only.wanted == clause.wanted)

    def _test_field(self, argument: object, rule: Rule, entries: Sequence[model.Entry]) -> object:
        match argument:
            case nodes.Subject(text="word"):
                return WORD
            case nodes.Subject(text="stem"):
                _refuse_missing_stem(argument.span, entries)
                return STEM
            case nodes.Subject():
                part = self.reader.part_named(argument.text, argument.span)
                _refuse_foreign_parts(part, argument.span, entries)
                return part.name
            case nodes.Texts():
                return self._texts(argument.patterns)
            case nodes.Forms():
                return self._forms(argument.patterns, entries)
            case nodes.RuleNames() | nodes.EarlierRules():
                return self._rule_names(argument, rule)
        return argument  # Numbers and keywords need no checking.

    def _forms(self, node: nodes.Patterns, entries: Sequence[model.Entry]) -> Pattern:
        forms = without_labels(self.reader.forms(node))
        _refuse_foreign_parts(forms, node.span, entries)
        return forms

    def _lemma(self, clause: nodes.Lemma, rule: Rule) -> Pattern:
        _refuse_under_repel(clause, rule)
        if rule.lemma is not None or rule.extends:
            fix = "list alternatives on one line; a rule with `extends` takes its lemmas from there"
            raise mistake(clause.span, f"rule `{rule.name}` has its lemma already", fix)
        return self._forms(clause.forms, rule.entries)

    def _extending(self, rule: Rule, clause: nodes.Extends) -> Rule:
        _refuse_under_repel(clause, rule)
        if rule.lemma is not None or rule.extends:
            fix = "name all the rules on one `extends` line, and remove any `lemma` line"
            raise mistake(clause.span, f"rule `{rule.name}` has its lemma already", fix)
        if any(entry.head is None for entry in rule.entries):
            fix = "write the form that takes the affixes on the left: `~ -> ~{lo, la}`"
            raise mistake(clause.span, "a rule that extends others needs an arrow", fix)
        names = self._rule_names(clause.rules, rule)
        for name in names:
            if self.rules[name].repels:
                message = f"rule `{name}` repels, so it has no paradigms to extend"
                raise mistake(clause.span, message, "name `paradigm`, `class` or `attract` rules")
        is_their_form = model.Condition(model.Taken(names), True, clause.span)
        return evolve(rule, extends=names, conditions=(*rule.conditions, is_their_form))

    def _except_forms(self, rule: Rule, node: nodes.FormsOf, span: Span) -> Rule:
        """The rule neither matches these lemmas, nor links the forms that rules above gave them."""
        lemmas = self._texts(node.lemmas.patterns)
        above = self._above(rule).values()
        forms = model.FormsOf(lemmas, tuple(other.name for other in above if not other.repels))
        is_no_lemma = model.Condition(model.Shape(WORD, "is", lemmas), False, span)
        return evolve(
            rule,
            conditions=(*rule.conditions, is_no_lemma),
            exceptions=(*rule.exceptions, model.Excepted(forms, span)),
        )

    def _texts(self, node: nodes.Patterns) -> tuple[str, ...]:
        texts = self.reader.texts(node)
        if "" in texts:
            raise mistake(
                node.span,
                "one of these alternatives is empty",
                "remove the spare comma or the square brackets",
            )
        return tuple(texts)

    def _above(self, rule: Rule) -> dict[str, Rule]:
        """A line under a listing belongs to a class, and later rules may have been read since."""
        return dict(takewhile(lambda item: item[0] != rule.name, self.rules.items()))

    def _rule_names(
        self, node: nodes.RuleNames | nodes.EarlierRules, rule: Rule
    ) -> tuple[str, ...]:
        earlier = self._above(rule)
        if isinstance(node, nodes.EarlierRules):
            return tuple(name for name, other in earlier.items() if other.repels == rule.repels)
        for name in node.names:
            if name.text not in earlier:
                raise mistake(
                    name.span,
                    f"no rule above is called `{name.text}`",
                    did_you_mean(name.text, earlier) or "move that rule above this one",
                )
        return tuple(name.text for name in node.names)

    def _exception(self, clause: nodes.Except, rule: Rule) -> model.Excepted:
        if isinstance(clause.words, nodes.RuleNames | nodes.EarlierRules):
            return model.Excepted(model.Taken(self._rule_names(clause.words, rule)), clause.span)
        assert not isinstance(clause.words, nodes.FormsOf)
        return model.Excepted(self.excepted_words(clause.words), clause.span)

    def _examples(self, clause: nodes.Example) -> list[model.Example]:
        """The tests on a line, which share its vocabulary."""
        tests = [[self.reader.word(word) for word in test] for test in _split_tests(clause)]
        given = [self.reader.word(word) for word in clause.given or ()]
        examples = []
        for test in tests:
            words = tuple(dict.fromkeys(test))
            if len(set(map(self.reader.spelling.lower, words))) < 2:
                raise mistake(
                    clause.span,
                    "a test needs two different words",
                    f"write `{clause.keyword} walk walks`",
                )
            others = [word for word in chain(*tests) if word not in words]
            examples.append(model.Example(clause.expected, words, (*others, *given), clause.span))
        return examples


def _refuse_under_repel(clause: nodes.Clause, rule: Rule) -> None:
    if rule.repels:
        message = f"`{clause.keyword}` is for rules that attract, and `{rule.name}` repels"
        raise mistake(clause.span, message, "remove this line")


def _refuse_missing_stem(span: Span, entries: Sequence[model.Entry]) -> None:
    if entries and all(entry.names and STEM not in entry.names for entry in entries):
        fix = f"test `word`, or a part such as `{min(entries[0].names)}`"
        raise mistake(span, "`stem` means `~`, and this rule has none", fix)


def _refuse_foreign_parts(pattern: Pattern, span: Span, entries: Sequence[model.Entry]) -> None:
    """An entry of whole words has an empty stem, but no other part can be made up."""
    for entry in entries:
        if foreign := pattern.measure.names - entry.names - {STEM}:
            name = min(foreign)
            raise mistake(
                place_of(name, span),
                f"`{name}` is not a part of every entry that this line is for",
                "to test one entry, write the condition after it, on the same line",
            )


def _split_tests(clause: nodes.Example) -> list[list[nodes.Word]]:
    """A comma starts a new test if at least two words stand on each side of it, as in `never`."""
    phrases = [[clause.first]]
    for item in clause.others or ():
        if isinstance(item, nodes.Comma):
            phrases.append([])
        else:
            phrases[-1].append(item)
    tests = phrases[:1]
    for phrase in phrases[1:]:
        if len(tests[-1]) > 1 and len(phrase) > 1:
            tests.append(phrase)
        else:
            tests[-1] += phrase
    return tests
