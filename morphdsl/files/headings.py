"""Finding a table's heading, and what its names say about the columns."""

import re

from morphdsl.files.numbers import is_missing, is_number

_MOST_TITLE_ROWS = 12

# These match whole names, as `plain_name` writes them.
FIRST_WORD = re.compile(r"(word|w|term) ?[1a]|first word")
SECOND_WORD = re.compile(r"(word|w|term) ?[2b]|second word")
WORD = re.compile(r"(word|token|term|(word ?)?form)s?")
HEAD_WORD = re.compile(r"word|term|lemma|head ?(word)?")
PARTNER = re.compile(r"(form|synonym|antonym|neighbou?r|inflection)s?( ?1)?|related")
COUNT = re.compile(r"(word |raw )?(counts?|freq(uency)?( ?count)?)|n|occurrences")
ID = re.compile(r"(\w+ )?(id|index|rank)|no|nr|row|item|unnamed 0")
REMARK = re.compile(r"u?pos|tag|relation|notes?|comments?")


def plain_name(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


def named(names: list[str], pattern: re.Pattern[str]) -> list[int]:
    """The columns with such a name."""
    return [column for column, name in enumerate(names) if pattern.fullmatch(name)]


def named_pair(names: list[str]) -> tuple[int, int] | None:
    """The columns of a pair's two words, if the heading names both."""
    for one, other in ((FIRST_WORD, SECOND_WORD), (HEAD_WORD, PARTNER)):
        firsts, seconds = named(names, one), named(names, other)
        if firsts and seconds:
            return firsts[0], seconds[0]
    return None


def names_in(cells: list[str], spaced: bool) -> list[str]:
    names = [plain_name(cell) for cell in cells]
    if spaced:  # Spaces have cut `word 1` in two.
        return re.sub(r"\b(word|term)\t([12ab])\b", r"\1 \2", "\t".join(names)).split("\t")
    return names


def find_heading(rows: list[list[str]], numbers: list[int], words: int, spaced: bool) -> int | None:
    """The position of the heading among the first rows. Any rows above it are titles.

    `numbers` are the columns that mostly hold numbers, and a row has so many `words`.
    """
    top = rows[: _MOST_TITLE_ROWS + 1]
    for at, cells in enumerate(top):
        names = names_in(cells, spaced)
        if named(names, FIRST_WORD) and named(names, SECOND_WORD):
            return at
        # Names such as `word` and `form` are also words, so they count only above all entries.
        above = [row for row in top[:at] if spaced or len(row) - row.count("") > 1]
        if not above and (_are_usual_names(names, words) or are_positions(cells)):
            return at
        if numbers and all(is_number(cell_at(cells, column)) for column in numbers):
            break
    return _text_above_numbers(rows, numbers, needs_proof=spaced and words == 1)


def are_positions(cells: list[str]) -> bool:
    """Whether this is the heading that pandas gives to columns without names: 0, 1, 2."""
    names = cells[1:] if cells[0] == "" else cells
    return len(cells) > 1 and names == [str(position) for position in range(len(names))]


def _are_usual_names(names: list[str], words: int) -> bool:
    if words == 2:
        return named_pair(names) is not None
    known = {at for kind in (WORD, HEAD_WORD, COUNT, ID, REMARK) for at in named(names, kind)}
    return len(known) > 1 and bool(named(names, WORD) or named(names, HEAD_WORD))


def _text_above_numbers(rows: list[list[str]], numbers: list[int], needs_proof: bool) -> int | None:
    """The last row that has text in a column of numbers, above the first row with a number."""
    heading = None
    for at, cells in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        over_numbers = [cell_at(cells, column) for column in numbers]
        if any(map(is_number, over_numbers)):
            break
        has_names = any(map(_is_name, over_numbers))
        # pandas and R leave the name of their index empty.
        is_over_index = numbers[:1] == [0] and cells[0] == ""
        if (has_names or is_over_index) and not is_number(cells[-1]):
            heading = at
    else:
        return None
    if heading is not None and needs_proof:
        # In a word list, `ice cream` above `route 66` is no heading.
        below = rows[heading + 1 :]
        counted = [cells for cells in below if is_number(cell_at(cells, numbers[-1]))]
        if len(counted) <= heading + 1 or len(counted) < 0.9 * len(below):
            return None
    return heading


def _is_name(cell: str) -> bool:
    """Whether text above numbers names them, and is not a faulty one such as `about 12`."""
    return not is_missing(cell) and not cell[0].isdecimal() and not is_number(cell.split(" ")[-1])


def cell_at(cells: list[str], column: int) -> str:
    """A row that ends early has empty cells in the remaining columns."""
    return cells[column] if column < len(cells) else ""
