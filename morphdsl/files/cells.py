"""Finding a file's separator, and cutting its lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from attrs import frozen

from morphdsl.errors import MorphError

Row = tuple[int, list[str]]  # line number, cells

SEPARATORS = {
    "\t": "tabs",
    " ": "spaces",
    ",": "commas",
    ";": "semicolons",
    "|": "bars",
    ":": "colons",
}
NOT_ROWS = ("# ", "sep=")  # Comments start so, as does Excel's line that names the separator.

_MOST_LINES_IN_A_CELL = 50
# Quoted text, and a number such as 1,200. The punctuation in them does not separate cells.
_UNBROKEN = re.compile(r'"[^"]*"|(?<![^ \t;|])[-+−]?\d[\d.,]*(?![^ \t;|])')
_PUNCTUATION = re.compile(r"[,;|]|:(?= )")
_BETWEEN_SPACES = re.compile(r'"[^" ][^"]*"(?= |$)|[^ ]+')


@frozen
class Dialect:
    """How the lines of one file are cut. Only ASCII separates: a no-break space never does."""

    separator: str
    # People mix tabs and spaces. So spaces also cut a line that lacks tabs, unless the file has
    # shown that they belong inside its cells.
    has_phrases: bool = False

    def rows(self, path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
        """The rows of some numbered lines, without comments and empty rows."""
        lines = iter(lines)
        for number, line in lines:
            if line.isalpha():  # Most lines of a long word list need no more work.
                yield number, [line]
            elif not line.startswith(NOT_ROWS):
                if '"' in line and self._ends_inside_a_cell(line):
                    line = _joined_to_closing_quote(path, number, line, lines)
                cells = self.split(line)
                if any(cells):
                    yield number, cells

    def split(self, line: str) -> list[str]:
        """The cells of a line. Empty ones are kept, except where blanks only align the text."""
        separator = self.separator
        if separator == "\t" and "\t" not in line and not self.has_phrases:
            separator = " "
        if separator != " ":
            cells = _split_at(separator, line)
        elif "\t" in line:
            cells = [cell for cell in _split_at("\t", line) if cell.strip(" ")]
        elif '"' in line:
            cells = [unquoted(cell) for cell in _BETWEEN_SPACES.findall(line)]
        elif line.isprintable():  # The only white space that is printable is the plain space.
            return line.split()
        else:
            cells = list(filter(None, line.split(" ")))
        if " " not in line and "\u00a0" not in line and (separator == "\t" or "\t" not in line):
            return cells  # There is nothing to trim.
        # A no-break space on its own is a key in many spaces.
        return [cell if cell == "\u00a0" else cell.strip(" \t\u00a0") for cell in cells]

    def _ends_inside_a_cell(self, line: str) -> bool:
        """Whether a quoted cell goes on in the next line, as a note in a spreadsheet may."""
        if self.separator == " " or line.count('"') % 2 == 0:
            return False
        if self.separator not in line:
            return re.match(r'"\w', line) is not None
        opening = re.search(re.escape(self.separator) + r' ?"\w[^\t]*$', line)
        return opening is not None and opening[0].count('"') % 2 == 1


def _joined_to_closing_quote(
    path: Path, number: int, line: str, following: Iterator[tuple[int, str]]
) -> str:
    for _, more in islice(following, _MOST_LINES_IN_A_CELL):
        line += " " + more
        if line.count('"') % 2 == 0:
            return line
    raise MorphError(f"{path}: line {number} opens a quotation mark that is not closed; close it")


def _split_at(separator: str, line: str) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    # Tab-separated files seldom escape their quotation marks, so there a tab always separates.
    if separator != "\t":
        try:
            return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            pass  # The mark is not CSV's quoting, so it is text.
    cells = line.split(separator)
    return ["" if cell == '""' else unquoted(cell) for cell in cells]


def unquoted(cell: str) -> str:
    text = cell.strip(" ")
    is_quoted = len(text) > 2 and text[0] == text[-1] == '"' and text != '"""'
    return text[1:-1].replace('""', '"') if is_quoted else cell


def find_dialect(sample: list[str], columns: int) -> Dialect:
    """The dialect that cuts most of these lines into at least so many cells."""
    declared = re.match(r"sep=([\t,;|:])", sample[0]) if sample else None
    if declared:
        return Dialect(declared[1])
    lines = [line for line in sample if line.strip(" \t,;|") and not line.startswith(NOT_ROWS)]

    def fits(separator: str) -> bool:
        dialect = Dialect(separator)
        cut = [line for line in lines if separator in line and len(dialect.split(line)) >= columns]
        return 2 * len(cut) > len(lines)

    if fits("\t"):
        return _dialect_of_tabs([line for line in lines if "\t" in line])
    # A line's first mark ends its first cell. Later marks may belong to a note.
    marks = [_PUNCTUATION.findall(_UNBROKEN.sub("", line)) for line in lines]
    firsts = Counter(found[0] for found in marks if found)
    for separator in sorted(";,|:", key=lambda mark: -firsts[mark]):
        if 2 * sum(separator in found for found in marks) >= len(lines) and fits(separator):
            return Dialect(separator)
    # A bare colon comes last, because keys such as en:walk hold one.
    if columns > 1 and not fits(" ") and fits(":"):
        return Dialect(":")
    return Dialect(" ")


def _dialect_of_tabs(lines: list[str]) -> Dialect:
    rows = [Dialect("\t").split(line) for line in lines]
    widths = {len(cells) for cells in rows}
    filled = {len(cells) - cells.count("") for cells in rows}
    if len(filled) == 1 and len(widths) > 1:
        return Dialect(" ")  # The extra tabs only line the columns up.
    # The first line may be a heading, such as "Word 1".
    return Dialect("\t", has_phrases=any(" " in cell for cells in rows[1:] for cell in cells))
