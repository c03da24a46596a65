"""Cutting a paradigm table into labelled forms.

A row starts with its label. A heading row names the columns of the rows below it. It is known by
its empty first cell or, as in Markdown, by a line of dashes under it.
"""

import re
from collections.abc import Callable, Iterator

from attrs import frozen

from morphdsl.language import nodes
from morphdsl.language.diagnostics import Span, mistake
from morphdsl.language.patterns import Label

_ROW = re.compile(r"\|.*")
_CELL = re.compile(r"\|[^\S\n]*([^|]*)")
_DASHES = re.compile(r"\|[\s:|+-]*--[\s:|+-]*")
_NO_FORM = ("", "-", "–", "—")


@frozen
class _Cell:
    span: Span
    text: str


@frozen
class _Row:
    span: Span
    cells: list[_Cell]
    is_dashes: bool
    follows_gap: bool  # An empty line or a comment is above it.

    @property
    def has_forms(self) -> bool:
        return any(map(_looks_like_forms, self.cells))

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(" ".join(cell.text.split()) for cell in self.cells)


def read_cells(
    span: Span, code: str, parse_cell: Callable[[Span, str], nodes.Patterns]
) -> nodes.Patterns:
    """Every form of the table in `code`, row by row, with the labels of its cell."""
    rows = list(_rows(span, code))
    whole = Span(span.source, rows[0].span.start, rows[-1].span.end)
    heading: tuple[str, ...] = ()
    forms = []
    for at, row in enumerate(rows):
        if row.is_dashes:
            continue
        if _is_heading(rows, at, heading):
            heading = _checked_heading(row)
            continue
        for label, cell in zip(_labels(row, heading), row.cells[1:], strict=True):
            if cell.text not in _NO_FORM:
                for form in parse_cell(cell.span, cell.text).options:
                    forms.append(
                        nodes.Pattern(form.span, (nodes.Labelled(form.span, label, form),))
                    )
    if not forms:
        fix = "put a row under the heading, such as `| nominative | ~ | ~s |`"
        raise mistake(whole, "this table has no forms", fix)
    return nodes.Patterns(whole, tuple(forms))


def _rows(span: Span, code: str) -> Iterator[_Row]:
    end_above = 0
    for line in _ROW.finditer(code):
        follows_gap = code.count("\n", end_above, line.start()) > 1
        text = line[0].rstrip()
        row_span = span.part(line.start(), line.start() + len(text))
        cells = []
        for found in _CELL.finditer(text.removesuffix("|") or text):
            content = found[1].rstrip()
            cells.append(
                _Cell(row_span.part(found.start(1), found.start(1) + len(content)), content)
            )
        yield _Row(row_span, cells, _DASHES.fullmatch(text) is not None, follows_gap)
        end_above = line.end()


def _is_heading(rows: list[_Row], at: int, heading: tuple[str, ...]) -> bool:
    """Dashes may also part two rows of forms, or close the table. Those make no heading."""
    row = rows[at]
    if not row.cells[0].text:
        return True
    if at + 2 >= len(rows) or not rows[at + 1].is_dashes or row.has_forms:
        return False
    if row.follows_gap or row.labels[1:] == heading[1:]:
        return True
    above = next((other for other in reversed(rows[:at]) if not other.is_dashes), None)
    return above is None or above.has_forms


def _looks_like_forms(cell: _Cell) -> bool:
    return any(sign in cell.text for sign in "~<{")


def _checked_heading(row: _Row) -> tuple[str, ...]:
    for cell in row.cells:
        if _looks_like_forms(cell):
            raise mistake(
                cell.span,
                "this row is a heading, but it holds a form",
                "start a row of forms with its label, such as `| nominative |`",
            )
    return row.labels


def _labels(row: _Row, heading: tuple[str, ...]) -> list[Label]:
    """The label of each form cell. A row with a single cell may stand apart from the heading."""
    name = row.labels[0]
    if len(row.cells) == len(heading):
        title, *columns = heading
        return [Label(name, column, title, tuple(columns)) for column in columns]
    if len(row.cells) == 2:
        return [Label(name)]
    if len(row.cells) == 1:
        fix = "write a label and then the forms: `| plural | ~s |`"
        raise mistake(row.span, "this row has only one cell", fix)
    if not heading:
        fix = "put a row such as `|  | singular | plural |` above it"
        raise mistake(row.span, "the columns of this row have no heading", fix)
    raise mistake(
        row.span,
        f"this row has {len(row.cells)} cells, but its heading has {len(heading)}",
        "give every row the same number, with `-` where there is no form",
    )
