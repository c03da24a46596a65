"""Checked rules: every name resolved, every limit met."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, combinations
from pathlib import Path
from typing import Literal

from attrs import evolve, field, frozen

from morphdsl.errors import MorphError, did_you_mean
from morphdsl.language.diagnostics import Diagnostic, RuleError, Span
from morphdsl.language.patterns import Pattern
from morphdsl.language.spelling import Replacements, Spelling

Kind = Literal["paradigm", "attract", "repel"]
Relation = Literal["starts", "ends", "contains", "is"]
WordPair = tuple[str, str]

TRANSITIVE = "transitively"
WORD = "word"  # A test of this subject is about the matched word. Any other subject is a part.
NO_TEXT = "\n"  # This is a principal part that a lexeme lacks. No key is spelled with it.
WARNINGS = (
    "unused",
    "duplicate",
    "matches-nothing",
    "adds-nothing",
    "rejects-nothing",
    "expect-undone",
    "foreign-letter",
    "bare-name",
    "same-braces",
)


class ConditionTest:
    """What follows `if` or `unless`.

    The parser finds a subclass by the name that a line of `test` has in `morph.lark`.
    The parts of that line fill its fields, in order.
    """


@frozen
class Shape(ConditionTest):
    """The word or a part starts with, ends with, contains or is one of these texts."""

    subject: str
    relation: Relation
    texts: tuple[str, ...]


@frozen
class Length(ConditionTest):
    """The word or a part is longer, or else shorter, than so many letters."""

    subject: str
    longer: bool
    than: int


@frozen
class Known(ConditionTest):
    """The vocabulary has this many forms of a pattern, or of the rule itself."""

    count: int
    pattern: Pattern | None = None


@frozen
class Taken(ConditionTest):
    """One of these earlier rules linked the word."""

    rules: tuple[str, ...]


@frozen
class Capitalised(ConditionTest):
    """The word starts with a capital. A vocabulary in lower case cannot tell."""


@frozen
class AnyOf(ConditionTest):
    """One of the tests that `or` joins holds."""

    alternatives: tuple["Condition", ...]


@frozen
class Condition:
    test: ConditionTest
    wanted: bool  # true for `if`, false for `unless`
    span: Span = field(eq=False)

    @property
    def tests(self) -> list[ConditionTest]:
        """Its one test, or those that `or` joins."""
        if isinstance(self.test, AnyOf):
            return [alternative.test for alternative in self.test.alternatives]
        return [self.test]


@frozen(cache_hash=True)
class Options:
    """What some parts may stand for: a row for each choice, with a text for each of the parts.

    A `part` has a table of one column. A class has a column for each principal part.
    """

    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@frozen(cache_hash=True)
class Template:
    """The words that fit a pattern. A part with no options, such as the stem, is any letters."""

    pattern: Pattern
    options: tuple[Options, ...] = ()


@frozen
class FormsOf:
    """These lemmas, with the forms that these earlier rules give them."""

    lemmas: tuple[str, ...]
    rules: tuple[str, ...]


@frozen
class Excepted:
    """The words of an `except` or `ignore` line."""

    test: tuple[Template, ...] | Taken | FormsOf
    span: Span = field(eq=False)


@frozen
class Entry:
    """`head -> forms`, or forms alone: then any of them may be the matched word."""

    head: Pattern | None
    forms: Pattern
    labelled: Pattern  # These are the same forms as they were written: in order, and with labels.
    template: Template  # It recognises the matched words.
    conditions: tuple[Condition, ...] = ()

    @property
    def names(self) -> frozenset[str]:
        """The names of its parts, the stem among them."""
        chosen = [name for options in self.template.options for name in options.names]
        return self.template.pattern.measure.names.union(chosen)

    @property
    def is_written_out(self) -> bool:
        """Whether it lists whole words, directly or as the lexemes of a class."""
        return all(name.startswith("<") for name in self.names)


@frozen
class Example:
    """One test of an `expect` or `reject` line. The words of the line's others are `given`."""

    expected: bool
    words: tuple[str, ...]
    given: tuple[str, ...]
    span: Span

    def respelled(self, respell: Callable[[str], str]) -> "Example":
        words = tuple(dict.fromkeys(map(respell, self.words)))
        return evolve(self, words=words, given=tuple(map(respell, self.given)))

    def pairs(self, kind: Kind) -> list[WordPair]:
        if kind == "paradigm" and self.expected:
            return list(combinations(self.words, 2))
        return [(self.words[0], other) for other in self.words[1:]]


@frozen
class Rule:
    """A rule with the lines under it. `repel transitively` is a rule with no entries."""

    kind: Kind
    name: str
    span: Span
    entries: tuple[Entry, ...] = ()
    conditions: tuple[Condition, ...] = ()
    exceptions: tuple[Excepted, ...] = ()
    examples: tuple[Example, ...] = ()
    allowed: frozenset[str] = frozenset()
    lemma: Pattern | None = None
    extends: tuple[str, ...] = ()  # Its forms join the paradigms of these rules.
    exclusive: Span | None = field(default=None, eq=False)  # the line that says so

    def tests(self) -> Iterator[ConditionTest]:
        """Every test in its conditions, and in those of its entries."""
        for condition in chain(self.conditions, *(entry.conditions for entry in self.entries)):
            yield from condition.tests

    @property
    def repels(self) -> bool:
        return self.kind == "repel"

    @property
    def relation(self) -> Literal["attract", "repel"]:
        return "repel" if self.repels else "attract"


@frozen(eq=False, slots=False)
class RuleSet:
    name: str
    language: str
    spelling: Spelling
    rules: tuple[Rule, ...]
    never: dict[WordPair, Span]
    never_forms: dict[WordPair, Span]  # The forms of these pairs of lemmas are kept apart.
    text: str = field(repr=False)  # one self-contained file, with includes and lists written in
    files: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...]
    unquoted: tuple[Span, ...] = field(repr=False)  # letters that get a warning if they are foreign
    reread: Callable[[Spelling], "RuleSet"] = field(repr=False)  # reads them in another spelling
    left_out: frozenset[str] = frozenset()

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The position of each rule, by its name."""
        return {rule.name: number for number, rule in enumerate(self.rules)}

    def with_alike(self, alike: Replacements) -> "RuleSet":
        """The rules as they would be if their file ended in this `alike` table.

        A letter that the file cannot do without, such as the key of a `letter`, stays as it is.
        """
        text = self.spelling.fold(self.text)
        used = [pair for pair in alike if self.spelling.normal(pair[0]) in text]
        unused = [pair for pair in alike if pair not in used]
        rules = evolve(self, spelling=self.spelling.with_alike(unused))
        if not used:
            return rules
        try:
            rules = self.reread(rules.spelling.with_alike(used))
        except RuleError:
            for replacement in used:
                with suppress(RuleError):
                    rules = self.reread(rules.spelling.with_alike([replacement]))
        return evolve(rules, left_out=self.left_out)

    def without(self, names: Iterable[str]) -> "RuleSet":
        """These rules make no pairs. They still match, so `taken by` keeps its meaning."""
        names, known = list(names), [rule.name for rule in self.rules]
        for name in names:
            if name not in known:
                hint = did_you_mean(name, known) or f"its rules are {', '.join(known)}"
                raise MorphError(f"{self.name} has no rule `{name}`; {hint}")
        return evolve(self, left_out=self.left_out.union(names))
