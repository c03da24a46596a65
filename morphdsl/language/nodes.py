"""Statements and their parts as they were written, before any name is looked up.

Each class stands for the rule or terminal of the same name in `morph.lark`.
"""

from typing import ClassVar, Literal

from attrs import frozen

from morphdsl.language.diagnostics import Span
from morphdsl.language.model import ConditionTest, Kind
from morphdsl.language.patterns import Label, Position

Sort = Literal["set", "map", "letter", "part", "rule"]  # what a name can stand for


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
class Principal(Node):
    """`<past>`: a principal part of a class."""

    name: str  # with its angle brackets


@frozen
class Subject(Node):
    """`stem`, `word` or a part, in a condition."""

    text: str


@frozen
class AnyLetters(Node):
    may_be_empty: bool  # `[any letters]`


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
class Changed(Node):
    """`umlaut(~)`, or the same with a part."""

    map: Name
    inner: "Stem | Changed | Letters | Principal"


@frozen
class Choice(Node):
    """`{a, b}`. An empty alternative is None."""

    options: tuple["Pattern | None", ...]


@frozen
class Optional(Node):
    """`[a, b]`"""

    options: tuple["Pattern | None", ...]


@frozen
class Labelled(Node):
    """`plural: s` in braces, or a form in a cell of a paradigm table."""

    label: Label
    pattern: "Pattern | None"


Item = Letters | Quoted | SetReference | Principal | Stem | Changed | Choice | Optional | Labelled


@frozen
class Pattern(Node):
    """Items side by side, such as `ge~{t, en}`."""

    items: tuple[Item, ...]


@frozen
class Patterns(Node):
    """Patterns with commas between them, or the cells of a paradigm table."""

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
    """`left -> right`, or `left` alone. A table adds to the right, or takes its place."""

    left: Patterns
    right: Patterns | None
    conditions: tuple["Condition", ...]
    table: Patterns | None


@frozen
class Words(Node):
    """Words with spaces between them. The checker counts them, to give a plain message."""

    words: tuple[Word, ...]


@frozen
class WordList(Node):
    """Words, with or without commas between them, up to a semicolon."""

    phrases: tuple[Words, ...]

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]


@frozen
class Texts(Node):
    """Patterns without a stem, which a condition needs spelled out."""

    patterns: Patterns


@frozen
class Forms(Node):
    """Patterns for whole words, in a condition."""

    patterns: Patterns


@frozen
class FormsOf(Node):
    lemmas: Texts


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


@frozen
class Alternative(Node):
    """One of the tests that `or` joins."""

    negation: str | None
    test: Test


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
class WithoutMarks(Statement):
    """`alike without marks`"""


@frozen
class Decompose(Statement):
    """`decompose`"""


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
class BeforeDefinition(Definition):
    sort = "letter"
    table: Table
    replacing: Table | None
    otherwise: Pattern | None


@frozen
class PartDefinition(Definition):
    sort = "part"
    options: Patterns | AnyLetters


@frozen
class Rule(Statement):
    kind: Kind
    name: Name
    entries: tuple[Entry, ...]


@frozen
class Class(Statement):
    kind: ClassVar[Kind] = "paradigm"
    name: Name
    principal_parts: Patterns
    entries: tuple[Entry, ...]


@frozen
class Listing(Statement):
    """`strong: give gave given; take took taken`"""

    name: Name
    lexemes: tuple[WordList, ...]


@frozen
class Transitive(Statement):
    kind: Kind


@frozen
class Never(Statement):
    pairs: tuple[Words, ...] | FromFile


@frozen
class NeverForms(Statement):
    lemmas: tuple[WordList, ...]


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
    alternatives: tuple[Alternative, ...]


@frozen
class Except(Clause):
    words: Patterns | FromFile | FormsOf | RuleNames | EarlierRules


@frozen
class Lemma(Clause):
    forms: Patterns


@frozen
class Extends(Clause):
    rules: RuleNames | EarlierRules


@frozen
class Exclusive(Clause):
    """`exclusive`"""


@frozen
class Example(Clause):
    expected: bool  # `expect`, and not `reject`
    first: Word
    others: tuple[Word | Comma, ...] | None
    given: tuple[Word, ...] | None


@frozen
class Allow(Clause):
    warnings: tuple[Name, ...]
