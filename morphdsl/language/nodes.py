"""Statements and their parts as they were written, before any name is looked up.

Each class stands for the rule or terminal of the same name in `morph.lark`.
"""

from typing import ClassVar, Literal

from attrs import frozen

from morphdsl.language.diagnostics import Span
from morphdsl.language.model import ConditionTest, Kind
from morphdsl.language.patterns import Position

Sort = Literal["set", "map", "letter", "rule"]  # what a name can stand for


@frozen
class Node:
    span: Span


# Single tokens


@frozen
class Name(Node):
    text: str


@frozen
class Letters(Node):
    text: str


@frozen
class Quoted(Node):
    text: str  # without the quotation marks


@frozen
class SetReference(Node):
    name: str


@frozen
class FromFile(Node):
    path: str


@frozen
class Comma(Node):
    """A comma between the words of an `expect` or `reject` line."""


Word = Letters | Quoted


# Patterns


@frozen
class Stem(Node):
    """`~`"""


@frozen
class ChangedStem(Node):
    """`umlaut(~)`"""

    map: Name
    stem: "Stem | ChangedStem"


@frozen
class Choice(Node):
    """`{a, b}`. An empty alternative is None."""

    options: tuple["Pattern | None", ...]


@frozen
class Optional(Node):
    """`[a, b]`"""

    options: tuple["Pattern | None", ...]


Part = Letters | Quoted | SetReference | Stem | ChangedStem | Choice | Optional


@frozen
class Pattern(Node):
    """Parts side by side, such as `ge~{t, en}`."""

    parts: tuple[Part, ...]


@frozen
class Patterns(Node):
    """Patterns with commas between them."""

    options: tuple[Pattern, ...]


# Other parts of statements


@frozen
class Change(Node):
    """`a: ä` in a table."""

    key: Pattern
    result: Pattern | None


Table = tuple[Change, ...]


@frozen
class Entry(Node):
    """`left -> right`, or `left` alone."""

    left: Patterns
    right: Patterns | None


@frozen
class WordPair(Node):
    words: tuple[Word, ...]  # The checker counts them, so that it can give a plain message.


@frozen
class Texts(Node):
    """Patterns without a stem, which a condition needs spelled out."""

    patterns: Patterns


@frozen
class Forms(Node):
    """Patterns for whole words, in a condition."""

    patterns: Patterns


@frozen
class RuleNames(Node):
    names: tuple[Name, ...]


@frozen
class EarlierRules(Node):
    """`earlier rules`"""


@frozen
class Test(Node):
    """What follows `if` or `unless`. The checked arguments become the fields of `kind`."""

    kind: type[ConditionTest]
    arguments: tuple[object, ...]


# Statements


@frozen
class Statement(Node):
    """One line with its continuations."""

    @property
    def keyword(self) -> str:
        return self.span.text.split(maxsplit=1)[0]


@frozen
class Unparsed(Statement):
    """A statement with a syntax error. Its name is kept, so that its uses are not errors too."""

    name: Name | None


@frozen
class Language(Statement):
    code: Name


@frozen
class Include(Statement):
    file: Quoted


@frozen
class Alike(Statement):
    table: Table


@frozen
class Lowercase(Statement):
    table: Table


@frozen
class Definition(Statement):
    sort: ClassVar[Sort]
    name: Name


@frozen
class SetDefinition(Definition):
    sort = "set"
    members: Patterns


@frozen
class MapDefinition(Definition):
    sort = "map"
    position: Position
    table: Table
    otherwise: Pattern | None


@frozen
class LetterDefinition(Definition):
    sort = "letter"
    adjacent: bool  # `after`, and not `after last`
    table: Table
    otherwise: Pattern | None


@frozen
class Rule(Statement):
    kind: Kind
    name: Name
    entries: tuple[Entry, ...]


@frozen
class Transitive(Statement):
    kind: Kind


@frozen
class Never(Statement):
    pairs: tuple[WordPair, ...] | FromFile


@frozen
class Ignore(Statement):
    words: Patterns | FromFile


@frozen
class Clause(Statement):
    """A line that belongs to the rule or definition above it."""


@frozen
class UnparsedClause(Clause):
    """A clause with a syntax error. The lines below it still belong to the same rule."""


@frozen
class Condition(Clause):
    wanted: bool  # `if`, and not `unless`
    test: Test


@frozen
class Except(Clause):
    words: Patterns | FromFile | RuleNames | EarlierRules


@frozen
class Example(Clause):
    expected: bool  # `expect`, and not `reject`
    first: Word
    others: tuple[Word | Comma, ...] | None
    given: tuple[Word, ...] | None


@frozen
class Allow(Clause):
    warnings: tuple[Name, ...]
