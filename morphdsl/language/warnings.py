"""The warnings that need no vocabulary, and the `allow` lines that silence warnings."""

from collections.abc import Iterator

from attrs import define, field

from morphdsl.errors import did_you_mean
from morphdsl.language import nodes
from morphdsl.language.definitions import Definitions, Symbol
from morphdsl.language.diagnostics import Diagnostic, Span, mistake, warning
from morphdsl.language.model import WARNINGS

_HOW_TO_USE = {"set": "${{{name}}}", "map": "{name}(~)", "letter": "{name}", "part": "{name}"}


@define
class Warnings:
    """Warnings wait for the end of the file, as an `allow` comes after the line it silences."""

    _allowed: dict[Symbol | None, set[str]] = field(factory=dict)
    _worded: list[tuple[Diagnostic, Symbol | None]] = field(factory=list)
    _noted: dict[str, list[tuple[Span, Symbol | None]]] = field(factory=dict)

    def note(self, code: str, span: Span, owner: Symbol | None) -> None:
        """Note a place in the rule or definition `owner` that may deserve this warning."""
        self._noted.setdefault(code, []).append((span, owner))

    def add(self, found: Diagnostic, owner: Symbol | None) -> None:
        self._worded.append((found, owner))

    def allow(self, statement: nodes.Allow, owner: Symbol) -> None:
        for code in statement.warnings:
            if code.text not in WARNINGS:
                raise mistake(
                    code.span,
                    f"there is no warning called `{code.text}`",
                    did_you_mean(code.text, WARNINGS) or f"choose from {', '.join(WARNINGS)}",
                )
            self._allowed.setdefault(owner, set()).add(code.text)

    def allowed(self, owner: Symbol | None) -> frozenset[str]:
        return frozenset(self._allowed.get(owner, ()))

    def places(self, code: str) -> tuple[Span, ...]:
        """The places noted for a warning, but for those where it is allowed."""
        silenced = {owner for owner, codes in self._allowed.items() if code in codes}
        spans = [span for span, owner in self._noted.get(code, []) if owner not in silenced]
        return tuple(dict.fromkeys(spans))

    def diagnostics(self, definitions: Definitions) -> Iterator[Diagnostic]:
        for symbol, span in definitions.declared.items():
            if symbol not in definitions.used and "unused" not in self.allowed(symbol):
                use = _HOW_TO_USE[symbol.sort].format(name=symbol.name)
                fix = f"use it as `{use}`, or remove it"
                yield warning("unused", span, f"{symbol} is never used", fix)
        for found, owner in self._worded:
            if found.code not in self.allowed(owner):
                yield found
        for span in self.places("bare-name"):
            message = f"`{span.text}` stands for these letters here, not for the set"
            fix = f"write `${{{span.text}}}` for the set, or put the letters in quotation marks"
            yield warning("bare-name", span, message, fix)
