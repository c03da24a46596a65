"""The one reader of tables, as they come from editors, scripts and spreadsheets.

The layout is settled once, on a sample of the file. Every row is then held to that layout.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, pairwise
from pathlib import Path

from attrs import field, frozen

from morphdsl.errors import MorphError
from morphdsl.files.cells import SEPARATORS, Row, find_dialect
from morphdsl.files.headings import (
    FIRST_WORD,
    ID,
    REMARK,
    SECOND_WORD,
    cell_at,
    find_heading,
    named,
    named_pair,
    names_in,
)
from morphdsl.files.numbers import is_missing, is_number

_TOP_LINES = 20
_SAMPLE_LINES = 300
_ENOUGH_ROWS = 50  # In so many rows, it is no accident if values never repeat, or always do.
_MOST_LABELS = 12
_LETTER = re.compile(r"[^\W\d_]")
_CODE = re.compile(r"[A-Za-z]*[-_]?\d+")
_CLASS_LETTER = re.compile(r"[nvajr]")
# Word classes and relations, which stand beside the words in many tables.
_LABEL = re.compile(
    r"[NVAJR]|NN[SP]?|VB[DGNPZ]?|JJ|RB|PROPN|(?i:noun|verb|adj|adjective|adv|adverb)s?"
    r"|(?i:syn|synonym|ant|antonym|attract|repel)"
)


@frozen
class Table:
    """Columns are counted from 0 here, and from 1 in messages."""

    path: Path
    separator: str
    heading_line: int | None
    names: list[str]  # the heading's names in lower case, if there are any
    sample: list[list[str]] = field(repr=False)  # the cells of some rows below the heading
    rows: Iterator[Row] = field(repr=False)  # all the rows below the heading, to be read once

    @property
    def width(self) -> int:
        """The number of columns that the heading has, or else that most rows have."""
        return len(self.names) or _usual_width(self.sample)

    def column(self, column: int) -> list[str]:
        return [cell_at(cells, column) for cells in self.sample]

    def number_columns(self) -> list[int]:
        return _number_columns(self.sample)

    def filled_columns(self) -> list[int]:
        return [column for column in range(self.width) if _is_filled(self.sample, column)]

    def text_columns(self) -> list[int]:
        others = self.number_columns() + named(self.names, ID) + named(self.names, REMARK)
        return [column for column in self.filled_columns() if column not in others]

    def is_id(self, column: int) -> bool:
        """Whether a column numbers the rows, as an index, a rank or an ID does."""
        if column in named(self.names, ID):
            return True
        cells = self.column(column)
        if not all(cell.isdecimal() for cell in cells):
            return False
        values = [float(cell) for cell in cells]
        if len(values) >= _ENOUGH_ROWS:
            # The highest counts seldom repeat either, but they fall.
            return len(set(values)) == len(values) and values != sorted(values, reverse=True)
        counts_up = all(one + 1 == following for one, following in pairwise(values))
        return counts_up and (len(values) > 2 or values in ([0, 1], [1, 2]))

    def pair_columns(self, remedy: str) -> tuple[int, int]:
        """The columns of each row's two words. `remedy` says how to choose between two readings."""
        by_name = named_pair(self.names)
        if by_name:
            return by_name
        texts = self.text_columns()
        if len(texts) < 2 and named(self.names, FIRST_WORD) + named(self.names, SECOND_WORD):
            raise MorphError(f"{self.path}: its heading names only one of word1 and word2")
        if len(texts) < 2:  # Numbers can be words too.
            filled = self.filled_columns()
            return (filled[0], filled[1]) if len(filled) > 1 else (0, 1)
        if len(texts) > 2 and self._holds(texts[0], _CODE) and not self._holds(texts[1], _CODE):
            texts = texts[1:]  # The rows have IDs such as q17.
        if len(texts) > 3 and self._is_label(texts[1]) and self._is_label(texts[3]):
            return texts[0], texts[2]  # Each word is followed by its class.
        words = [column for column in texts[:3] if not self._holds(column, _LABEL)]
        if len(words) == 2 and words != texts[:2] and len(self.sample) > 1:
            raise self.two_readings(
                f"the words may be in {columns_text(texts[:2])}, or in {columns_text(words)}",
                remedy,
            )
        return texts[0], texts[1]

    def _holds(self, column: int, pattern: re.Pattern[str]) -> bool:
        return all(map(pattern.fullmatch, self.column(column)))

    def _is_label(self, column: int) -> bool:
        """Whether a column holds word classes, or a few other labels again and again."""
        if len(self.sample) >= _ENOUGH_ROWS:
            return len(set(self.column(column))) <= _MOST_LABELS
        return self._holds(column, _LABEL) or self._holds(column, _CLASS_LETTER)

    def pair_in(self, row: Row, columns: tuple[int, int]) -> tuple[str, str]:
        line, cells = row
        left, right = cell_at(cells, columns[0]), cell_at(cells, columns[1])
        if not left or not right:
            self.refuse_no_break_spaces(line, left)
            found = "one word" if left or right else "no words"
            raise self.fault(
                line, f"has {found} where a pair has two; correct it, or remove it if it is a title"
            )
        return left, right

    def refuse_no_break_spaces(self, line: int, lone_cell: str) -> None:
        if self.separator == " " and "\u00a0" in lone_cell[1:]:
            raise self.fault(line, "has no-break spaces between its words; use plain spaces")

    def fault(self, line: int, text: str) -> MorphError:
        return MorphError(f"{self.path}: line {line} {text}")

    def two_readings(self, readings: str, remedy: str) -> MorphError:
        return MorphError(f"{self.path}: can be read in two ways: {readings}. {remedy}")

    def log(self, contents: str) -> None:
        """Say what was read, and how."""
        if self.width > 1:
            contents += f", separated by {SEPARATORS[self.separator]}"
        if self.heading_line:
            contents += f", below the heading on line {self.heading_line}"
        log_reading(self.path, contents)


def read_table(path: Path, lines: Iterable[str], *, columns: int, words: int) -> Table:
    """Settle the layout of a table with at least so many `columns`, of which some hold `words`."""
    numbered = enumerate(lines, 1)
    start, sampled = _take_sample(numbered)
    dialect = find_dialect([line for _, line in sampled], columns)
    # The sample may end inside a cell of several lines, so it gets a mark that closes one.
    last = sampled[-1][0] if sampled else 0
    sample_rows = [row for row in dialect.rows(path, [*sampled, (last + 1, '"')]) if row[0] <= last]
    sample = [cells for _, cells in sample_rows]
    rows = dialect.rows(path, chain(start, numbered))

    spaced = dialect.separator == " "
    # A number in one of a lexicon's few long rows does not make the text above it a heading.
    numbers = [column for column in _number_columns(sample) if _is_filled(sample, column)]
    heading = find_heading(sample, numbers, words, spaced)
    if heading is None:
        return Table(path, dialect.separator, None, [], sample, rows)
    heading_line, cells = sample_rows[heading]
    sample = sample[heading + 1 :]
    names = _lined_up(names_in(cells, spaced), sample, spaced)
    rows = dropwhile(lambda row: row[0] <= heading_line, rows)
    return Table(path, dialect.separator, heading_line, names, sample, rows)


def _take_sample(
    lines: Iterator[tuple[int, str]],
) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """All the lines that were taken, and those of them that show the layout.

    A sorted list may start with thousands of numbers, which do not show where its words are.
    """
    taken, sample = [], []
    for number, line in lines:
        taken.append((number, line))
        if number <= _TOP_LINES or '"' in line or _LETTER.search(line):
            sample.append((number, line))
            if len(sample) == _SAMPLE_LINES:
                break
    return taken, sample


def _lined_up(names: list[str], sample: list[list[str]], spaced: bool) -> list[str]:
    width = _usual_width(sample)
    if len(names) == width - 1 and _number_columns(sample)[:1] == [0] and not named(names, ID):
        return ["", *names]  # R writes no cell above its row numbers.
    if spaced and len(names) != width:
        return []  # Some name holds a space, so the names cannot be matched to the columns.
    return names


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_filled(rows: list[list[str]], column: int) -> bool:
    """Whether at least half of the rows have something in a column."""
    return 2 * sum(cell_at(cells, column) != "" for cells in rows) >= len(rows)


def _number_columns(rows: list[list[str]]) -> list[int]:
    numbers = []
    for column in range(_usual_width(rows)):
        cells = [cell_at(row, column) for row in rows]
        filled = [cell for cell in cells if not is_missing(cell)]
        found = sum(map(is_number, filled))
        # A heading may be one of only two rows.
        is_headed = len(filled) == 2 and is_number(filled[1]) and len(set(map(len, rows))) == 1
        if 2 * found > len(filled) or is_headed:
            numbers.append(column)
    return numbers


def columns_text(columns: Sequence[int]) -> str:
    """Such as "column 3", "columns 1 and 2" or "columns 3 to 9"."""
    *others, last = [str(column + 1) for column in columns]
    if not others:
        return f"column {last}"
    if len(others) > 1 and list(columns) == list(range(columns[0], columns[-1] + 1)):
        return f"columns {others[0]} to {last}"
    return f"columns {', '.join(others)} and {last}"


def log_reading(path: Path, contents: str) -> None:
    logging.getLogger("morphdsl").info(f"{path}: read {contents}")
