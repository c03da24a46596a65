"""Checking the lines that narrow or test rules: conditions, exceptions and examples."""

from itertools import chain

from attrs import evolve, frozen

from morphdsl.errors import did_you_mean
from morphdsl.language import model, nodes
from morphdsl.language.diagnostics import mistake
from morphdsl.language.entries import list_templates
from morphdsl.language.loader import ListedRows
from morphdsl.language.model import Rule, Template, WordPair
from morphdsl.language.pattern_reader import PatternReader


@frozen
class ClauseReader:
    reader: PatternReader
    rules: dict[str, Rule]  # those read so far, by name
    lists: ListedRows

    def add_to(self, rule: Rule, clause: nodes.Clause) -> Rule:
        """The rule with one more line under it."""
        match clause:
            case nodes.Condition():
                return evolve(rule, conditions=(*rule.conditions, self._condition(clause, rule)))
            case nodes.Except():
                return evolve(rule, exceptions=(*rule.exceptions, self._exception(clause, rule)))
            case nodes.Example():
                return evolve(rule, examples=(*rule.examples, *self._examples(clause)))
        raise NotImplementedError(clause)

    def excepted_words(self, words: nodes.Patterns | nodes.FromFile) -> tuple[Template, ...]:
        """The words of an `except` or `ignore` line."""
        if isinstance(words, nodes.FromFile):
            return tuple(self._whole_word(word) for (word,) in self.lists[words])
        templates: list[Template] = []
        for option in words.options:
            match option.parts:
                case [nodes.Quoted() as word]:
                    # `resolved.morph` quotes the words of a list, so the two must be read alike.
                    templates.append(self._whole_word(word.text))
                case _:
                    templates += list_templates(self.reader.forms(option), option.span, self.reader)
        return tuple(templates)

    def _whole_word(self, word: str) -> Template:
        return Template("", self.reader.spelling.fold(word), has_stem=False)

    def never_pairs(self, statement: nodes.Never) -> list[WordPair]:
        if isinstance(statement.pairs, nodes.FromFile):
            rows = self.lists[statement.pairs]
        else:
            rows = [self._word_pair(pair) for pair in statement.pairs]
        fold = self.reader.spelling.fold
        return [(fold(left), fold(right)) for left, right in rows]

    def _word_pair(self, pair: nodes.WordPair) -> tuple[str, ...]:
        if len(pair.words) != 2:
            raise mistake(
                pair.span,
                "`never` takes pairs of words",
                "write `never tent intent`, with a comma before the next pair",
            )
        return tuple(self.reader.word(word) for word in pair.words)

    def _condition(self, clause: nodes.Condition, rule: Rule) -> model.Condition:
        fields = [self._test_field(argument, rule) for argument in clause.test.arguments]
        return model.Condition(clause.test.kind(*fields), clause.wanted, clause.span)

    def _test_field(self, argument: object, rule: Rule) -> object:
        match argument:
            case nodes.Texts():
                return self._texts(argument.patterns)
            case nodes.Forms():
                return self.reader.forms(argument.patterns)
            case nodes.RuleNames() | nodes.EarlierRules():
                return self._rule_names(argument, rule)
        return argument  # Numbers and keywords need no checking.

    def _texts(self, node: nodes.Patterns) -> tuple[str, ...]:
        texts = self.reader.texts(node)
        if "" in texts:
            raise mistake(
                node.span,
                "one of these alternatives is empty",
                "remove the spare comma or the square brackets",
            )
        return tuple(texts)

    def _rule_names(
        self, node: nodes.RuleNames | nodes.EarlierRules, rule: Rule
    ) -> tuple[str, ...]:
        earlier = {name: other for name, other in self.rules.items() if name != rule.name}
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
        return model.Excepted(self.excepted_words(clause.words), clause.span)

    def _examples(self, clause: nodes.Example) -> list[model.Example]:
        """The tests on a line, which share its vocabulary."""
        tests = [[self._lowered(word) for word in test] for test in _split_tests(clause)]
        given = [self._lowered(word) for word in clause.given or ()]
        examples = []
        for test in tests:
            words = tuple(dict.fromkeys(test))
            if len(words) < 2:
                raise mistake(
                    clause.span,
                    "a test needs two different words",
                    f"write `{clause.keyword} walk walks`",
                )
            others = [word for word in chain(*tests) if word not in words]
            examples.append(model.Example(clause.expected, words, (*others, *given), clause.span))
        return examples

    def _lowered(self, word: nodes.Word) -> str:
        return self.reader.spelling.lower(self.reader.word(word))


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
