"""Word lists, pair lists and lexicons."""

import re
from pathlib import Path

from attrs import field, frozen

from morphdsl.errors import MorphError
from morphdsl.files.tables import number_in, read_rows

_HEADING = re.compile(r"(word|w|term)[ _]?[12ab]", re.IGNORECASE)
_MOST_HEADING_ROWS = 5


@frozen
class WordList:
    name: str
    words: list[str] = field(repr=False)
    counts: list[float] | None = field(default=None, repr=False)


def read_words(path: Path) -> WordList:
    """A word a line; what follows it is a count, or is ignored."""
    words: list[str] = []
    counts: list[float | None] = []
    for _, fields in read_rows(path, columns=1, most=2):
        words.append(fields[0])
        counts.append(_count(fields[1]) if len(fields) == 2 else None)
    if words and words[0].isdecimal() and counts[0] is not None and not any(counts[1:2]):
        del words[0], counts[0]  # the sizes at the top of a vector file
    counted = [count for count in counts if count is not None]
    headings = len(words) - len(counted)
    if headings <= min(_MOST_HEADING_ROWS, len(counted) - 1) and not any(counts[:headings]):
        return WordList(str(path), words[headings:], counted)
    return WordList(str(path), words)


def _count(text: str) -> float | None:
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,.'\s]\d{3})+", text)
    return number_in(re.sub(r"\D", "", text) if grouped else text)


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """Two words a line. A third column, such as a rule's name, is ignored if every row has it."""
    rows = list(read_rows(path, columns=2))
    for index, (_, fields) in enumerate(rows[:_MOST_HEADING_ROWS]):
        if len(fields) > 1 and all(map(_HEADING.fullmatch, fields[:2])):
            del rows[: index + 1]
            break
    annotated = all(len(fields) == 3 for _, fields in rows)
    for number, fields in rows:
        if len(fields) != 2 and not annotated:
            raise MorphError(
                f"{path}: line {number} is not a pair of words ({' '.join(fields)[:60]}). Remove "
                "it if it is a title; pass lines of a head word and its neighbours as --lexicon."
            )
    return [(fields[0], fields[1]) for _, fields in rows]


def read_lexicon(path: Path) -> list[tuple[str, str]]:
    """A head word and then its neighbours on each line, as pairs."""
    return [(head, other) for _, (head, *others) in read_rows(path, columns=1) for other in others]
