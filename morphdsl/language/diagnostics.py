"""Places in rule files, and messages that point at them."""

from collections.abc import Iterable
from typing import Literal

from attrs import field, frozen

from morphdsl.errors import MorphError

MOST_SHOWN = 50
_CONTEXT_LENGTH = 100  # characters shown on each side of a fault


@frozen(eq=False)
class Source:
    name: str
    text: str = field(repr=False)


@frozen
class Span:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    def part(self, start: int, end: int) -> "Span":
        """A part of this span. Both positions count from its start."""
        return Span(self.source, self.start + start, self.start + end)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


@frozen
class Diagnostic:
    span: Span
    message: str
    help: str
    severity: Literal["error", "warning"] = "error"
    code: str | None = None  # the name by which `allow` silences a warning

    def render(self) -> str:
        """The message, the source line with carets under the fault, and the fix."""
        from rich.cells import cell_len  # wide and combining letters are not one cell each

        text, start = self.span.source.text, self.span.start
        line_start = start - self.span.column + 1
        before = _printable(text[line_start:start][-_CONTEXT_LENGTH:])
        after = _printable(text[start : start + _CONTEXT_LENGTH].partition("\n")[0])
        faulty = after[: self.span.end - start]
        carets = " " * cell_len(before) + "^" * max(1, cell_len(faulty))
        label = f"{self.severity}[{self.code}]" if self.code else self.severity
        gutter = " " * len(str(self.span.line))
        lines = [
            f"{self.span}: {label}: {_printable(self.message)}",
            f" {self.span.line} | {before}{after}".rstrip(),
            f" {gutter} | {carets}",
            f" {gutter} = help: {_printable(self.help)}",
        ]
        return "\n".join(lines)

    def as_json(self) -> dict[str, object]:
        return {
            "file": self.span.source.name,
            "line": self.span.line,
            "column": self.span.column,
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "help": self.help,
        }


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def in_file_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda found: (found.span.source.name, found.span.start))


class RuleError(MorphError):
    """The mistakes in a rule file."""

    prefix = ""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = in_file_order(diagnostics)

    def __str__(self) -> str:
        shown = [found.render() for found in self.diagnostics[:MOST_SHOWN]]
        if len(self.diagnostics) > MOST_SHOWN:
            shown.append(f"... and at least {len(self.diagnostics) - MOST_SHOWN} more")
        return "\n\n".join(shown)


def mistake(span: Span, message: str, help: str) -> RuleError:
    return RuleError([Diagnostic(span, message, help)])


def warning(code: str, span: Span, message: str, help: str) -> Diagnostic:
    return Diagnostic(span, message, help, "warning", code)
