"""The sets, maps, letters and parts of a file, by name."""

from typing import TypeVar

from attrs import define, field, frozen

from morphdsl.errors import did_you_mean
from morphdsl.language.diagnostics import RuleError, Span, mistake
from morphdsl.language.nodes import Sort
from morphdsl.language.patterns import Letter, LetterBefore, Pattern, StemMap

Value = TypeVar("Value")


@frozen
class Symbol:
    """A name with its sort. A set and a rule may share a name."""

    sort: Sort
    name: str

    def __str__(self) -> str:
        return f"{self.sort} `{self.name}`"


@frozen
class PartOptions:
    """What a `part` line lets its capital stand for."""

    texts: tuple[str, ...] | None  # This is None for `any letters`.
    may_be_empty: bool


@define
class Definitions:
    declared: dict[Symbol, Span]  # where each name is first defined, whether read yet or not
    sets: dict[str, Pattern] = field(factory=dict)
    maps: dict[str, StemMap] = field(factory=dict)
    letters: dict[str, Letter | LetterBefore] = field(factory=dict)
    parts: dict[str, PartOptions] = field(factory=dict)
    used: set[Symbol] = field(factory=set)
    declares_capitals: bool = field(init=False)

    @declares_capitals.default
    def _declares_capitals(self) -> bool:
        return any(symbol.sort in ("letter", "part") for symbol in self.declared)

    def is_part(self, capital: str) -> bool:
        return Symbol("part", capital) in self.declared

    def look_up(
        self, values: dict[str, Value], symbol: Symbol, span: Span, user: Symbol | None
    ) -> Value:
        """The value of a symbol that the rule or definition `user` mentions at `span`."""
        self.used.add(symbol)
        if symbol.name in values:
            return values[symbol.name]
        if symbol not in self.declared:
            raise mistake(span, f"unknown {symbol}", self._help_for_unknown(symbol))
        if symbol == user:
            raise mistake(span, f"{symbol} refers to itself", "list its members instead")
        place = self.declared[symbol]
        if place.source is span.source and place.start > span.start:
            message = f"{symbol} is used before its definition on line {place.line}"
            raise mistake(span, message, "move the definition above this line")
        raise RuleError([])  # The definition is faulty, and has its own message.

    def _help_for_unknown(self, symbol: Symbol) -> str:
        name = symbol.name
        if Symbol("set", name) in self.declared:
            return f"`{name}` is a set: write `${{{name}}}`"
        if Symbol("map", name) in self.declared:
            return f"`{name}` is a map: write `{name}(~)`"
        if symbol.sort == "letter" and any(other.sort == "part" for other in self.declared):
            return f"define it above with `part` or `letter`, or write `{name.lower()}`"
        known = [other.name for other in self.declared if other.sort == symbol.sort]
        return did_you_mean(name, known) or f"define it above: `{symbol.sort} {name} = ...`"
