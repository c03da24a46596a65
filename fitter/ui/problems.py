"""A check's errors and warnings, as the editor marks and lists them."""

from typing import Any

from fitter.ui.rendering import render
from morphdsl import CheckResult, Revision, Span


def describe_check(revision: Revision, checked: CheckResult) -> dict[str, Any]:
    marks = []
    for found in checked.diagnostics:
        is_own = revision.holds(found.span)
        start, end = _offsets_of(found.span if is_own else revision.include_of(found.span))
        html = render("problem", found=found, is_own=is_own)
        marks.append({"from": start, "to": end, "severity": found.severity, "html": html})
    return {"marks": marks, "verdict": render("verdict", checked=checked)}


def _offsets_of(span: Span) -> tuple[int, int]:
    """A browser counts in UTF-16 units, of which some letters take two."""
    start = _units(span.source.text[: span.start])
    return start, start + _units(span.text)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
