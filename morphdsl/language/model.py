"""Checked rules: every name resolved, every limit met."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Literal

from attrs import evolve, field, frozen

from morphdsl.errors import MorphError, did_you_mean
from morphdsl.language.diagnostics import Diagnostic, RuleError, Span
from morphdsl.language.patterns import Pattern
from morphdsl.language.spelling import Replacements, Spelling

Kind = Literal["paradigm", "attract", "repel"]
Subject = Literal["stem", "word"]
Relation = Literal["starts", "ends", "contains", "is"]
WordPair = tuple[str, str]

TRANSITIVE = "transitively"
WARNINGS = (
    "unused",
    "duplicate",
    "matches-nothing",
    "adds-nothing",
    "rejects-nothing",
    "foreign-letter",
    "bare-name",
)


class ConditionTest:
    """What follows `if` or `unless`.

    The parser finds a subclass by the name that a line of `test` has in `morph.lark`.
    The parts of that line fill its fields, in order.
    """


@frozen
class Shape(ConditionTest):
    """The stem or word starts with, ends with, contains or is one of these texts."""

    subject: Subject
    relation: Relation
    texts: tuple[str, ...]


@frozen
class Length(ConditionTest):
    """The stem or word is longer, or else shorter, than so many letters."""

    subject: Subject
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
class Condition:
    test: ConditionTest
    wanted: bool  # true for `if`, false for `unless`
    span: Span = field(eq=False)


@frozen
class Template:
    """A way to recognise a word: its prefix and suffix, or the whole of it as the suffix."""

    prefix: str
    suffix: str
    has_stem: bool


@frozen
class Excepted:
    """The words of an `except` or `ignore` line."""

    test: tuple[Template, ...] | Taken
    span: Span = field(eq=False)


@frozen
class Entry:
    """`head -> forms`, or forms alone: then any of them may be the matched word."""

    head: Pattern | None
    forms: Pattern
    templates: tuple[Template, ...] = field(eq=False)


@frozen
class Example:
    """One test of an `expect` or `reject` line. The words of the line's others are `given`."""

    expected: bool
    words: tuple[str, ...]
    given: tuple[str, ...]
    span: Span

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

    @property
    def repels(self) -> bool:
        return self.kind == "repel"

    @property
    def relation(self) -> Literal["attract", "repel"]:
        return "repel" if self.repels else "attract"


@frozen(eq=False)
class RuleSet:
    name: str
    language: str
    spelling: Spelling
    rules: tuple[Rule, ...]
    never: dict[WordPair, Span]
    text: str = field(repr=False)  # one self-contained file, with includes and lists written in
    files: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...]
    unquoted: tuple[Span, ...] = field(repr=False)  # letters that get a warning if they are foreign
    reread: Callable[[Spelling], "RuleSet"] = field(repr=False)  # reads them in another spelling
    left_out: frozenset[str] = frozenset()

    def with_alike(self, alike: Replacements) -> "RuleSet":
        """The rules as they would be if their file ended in this `alike` table.

        A letter that the file cannot do without, such as the key of a `letter`, stays as it is.
        """
        text = self.spelling.fold(self.text)
        used = [(letter, other) for letter, other in alike if letter in text]
        unused = [(letter, other) for letter, other in alike if letter not in text]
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
