"""Word lists, pair lists and lexicons."""

import re
from itertools import chain, islice
from pathlib import Path

from attrs import field, frozen

from morphdsl.errors import MorphError
from morphdsl.files.tables import Row, number_in, split_rows
from morphdsl.files.text import read_lines

_HEADING = re.compile(r"(word|w|term)[ _]?[12ab]", re.IGNORECASE)
_MOST_HEADING_ROWS = 6


@frozen
class WordList:
    name: str
    words: list[str] = field(repr=False)
    counts: list[float] | None = field(default=None, repr=False)
    uncounted_line: int = 1  # if there are no counts, the first line that lacks one
    phrase_line: int | None = None  # the first line with text after its word


def read_words(path: Path) -> WordList:
    """A word a line; what follows it is a count, or is ignored. Of repeats the first wins."""
    rows = split_rows(read_lines(path), columns=1, most=2)
    counts: dict[str, float | None] = {}
    uncounted = phrase = 0
    for line, fields in chain(_without_headings(list(islice(rows, _MOST_HEADING_ROWS))), rows):
        count = _count(fields[1]) if len(fields) == 2 else None
        counts.setdefault(fields[0], count)
        if count is None:
            uncounted = uncounted or line
            phrase = phrase or (line if len(fields) > 1 and fields[1][0].isalpha() else 0)
    known = None if uncounted else [count or 0.0 for count in counts.values()]
    return WordList(str(path), list(counts), known, uncounted, phrase or None)


def _without_headings(rows: list[Row]) -> list[Row]:
    """Drop the sizes at the top of a vector file, or all down to a heading over counts."""
    counted = [len(fields) == 2 and _count(fields[1]) is not None for _, fields in rows]
    if counted[:2] == [True, False] and rows[0][1][0].isdecimal():
        return rows[1:]
    first = counted.index(True) if True in counted else 0
    return rows[first:] if first and len(rows[first - 1][1]) == 2 else rows


def _count(text: str) -> float | None:
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,.'\s]\d{3})+", text)
    return number_in(re.sub(r"\D", "", text) if grouped else text)


def read_pairs(path: Path, lines: list[str] | None = None) -> list[tuple[str, str]]:
    """Two words a line. A third column, such as a rule's name, is ignored if every row has it."""
    lines = list(read_lines(path)) if lines is None else lines
    rows = list(split_rows(lines, columns=2))
    for index, (_, fields) in enumerate(rows[:_MOST_HEADING_ROWS]):
        if len(fields) > 1 and all(map(_HEADING.fullmatch, fields[:2])):
            del rows[: index + 1]
            break
    # Three words with only spaces between them are more likely a lexicon.
    annotated = all(
        len(fields) == 3
        and (re.search("[\t,;|]", lines[number - 1]) or number_in(fields[2]) is not None)
        for number, fields in rows
    )
    for number, fields in rows:
        if len(fields) != 2 and not annotated:
            raise MorphError(
                f"{path}: line {number} is not a pair of words ({' '.join(fields)[:60]}). Remove "
                "it if it is a title; pass lines of a head word and its neighbours as --lexicon."
            )
    return [(fields[0], fields[1]) for _, fields in rows]


def read_lexicon(path: Path) -> list[tuple[str, str]]:
    """A head word and then its neighbours on each line, as pairs."""
    rows = split_rows(read_lines(path), columns=1)
    return [(head, other) for _, (head, *others) in rows for other in others]
