"""Drawing a paradigm's tables as text, with bars as in a rule file."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from morphdsl.workbench.paradigms import Table, TableForm, TableRow

_WIDTH = 96
_NARROWEST_COLUMN = 16
_LEFT_TO_RIGHT_MARK = "\u200e"


def in_place(text: str) -> str:
    """A text that keeps its place in a line. Right-to-left neighbours would otherwise swap."""
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        return f"{_LEFT_TO_RIGHT_MARK}{text}{_LEFT_TO_RIGHT_MARK}"
    return text


def marked(form: TableForm) -> str:
    if form.kept_out:
        return f"[{in_place(form.form)}]"
    return in_place(form.form) if form.known else f"({in_place(form.form)})"


def wrapped(items: Sequence[str], width: int = _WIDTH) -> list[str]:
    """The items with commas between them, in lines that are no wider than they must be."""
    lines: list[str] = []
    for item in items:
        if not lines:
            lines.append(item)
        elif cell_len(f"{lines[-1]}, {item},") <= width:
            lines[-1] += f", {item}"
        else:
            lines[-1] += ","
            lines.append(item)
    return lines


def table_lines(table: Table) -> Iterator[str]:
    """Forms without any labels are drawn as a plain list."""
    has_heading = any(table.columns)
    if not has_heading and not any(row.label for row in table.rows):
        for row in table.rows:
            yield from wrapped(list(map(marked, row.cells[0])))
        return
    label_width = max(cell_len(text) for text in (table.title, *(row.label for row in table.rows)))
    room = max((_WIDTH - label_width - 4) // len(table.columns) - 3, _NARROWEST_COLUMN)
    grid = [list(map(in_place, (table.title, *table.columns)))] if has_heading else []
    for row in table.rows:
        grid += _lines_of_row(row, room, no_form="-" if table.is_complete else "")
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    for number, texts in enumerate(grid):
        cells = zip(texts, widths, strict=True)
        yield f"| {' | '.join(text + ' ' * (width - cell_len(text)) for text, width in cells)} |"
        if number == 0 and has_heading:
            yield f"|{'|'.join('-' * (width + 2) for width in widths)}|"


def _lines_of_row(row: TableRow, room: int, no_form: str) -> list[list[str]]:
    cells = [wrapped(list(map(marked, cell)), room) or [no_form] for cell in row.cells]
    return [list(line) for line in zip_longest([in_place(row.label)], *cells, fillvalue="")]
