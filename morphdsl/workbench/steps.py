"""The sentences that explanations are made of."""

from attrs import frozen

from morphdsl.language.diagnostics import Span

_LONGEST_QUOTATION = 80


@frozen
class Step:
    """One sentence of an explanation, with the rule and the `file:line:column` behind it."""

    text: str
    rule: str | None = None
    place: str | None = None


def quotation(span: Span) -> str:
    """A place in a rule file as one short line, between backticks."""
    text = " ".join(span.text.split())
    return f"`{text}`" if len(text) <= _LONGEST_QUOTATION else f"`{text[:_LONGEST_QUOTATION]}...`"


def listed_parts(parts: dict[str, str]) -> str:
    return ", ".join(f"{name} = {text}" for name, text in parts.items())
