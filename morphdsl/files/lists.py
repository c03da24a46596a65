"""Word lists, counts, pair lists and lexicons."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from attrs import evolve, field, frozen

from morphdsl.errors import MorphError, counted
from morphdsl.files.headings import COUNT, HEAD_WORD, WORD, cell_at, named, plain_name
from morphdsl.files.numbers import Counts, is_number
from morphdsl.files.saved_tables import is_saved_table, read_saved_pairs, without_formula_mark
from morphdsl.files.tables import Table, columns_text, log_reading, read_table
from morphdsl.files.text import checked_lines, read_blocks, read_lines
from morphdsl.files.word_sources import find_vector_text, hunspell_stems, is_hunspell

_NAME_THE_PAIR = "Choose with a heading that names the two columns word1 and word2."
_TOTAL = re.compile(r"(grand )?total:?|sum", re.IGNORECASE)
_BETWEEN_NEIGHBOURS = re.compile(r"(?<=\D)[,;|]")


@frozen
class WordList:
    name: str
    words: list[str] = field(repr=False)
    counts: list[float] | None = field(default=None, repr=False)
    phrase_line: int | None = None  # the first line with text after its word


def read_words(path: Path) -> WordList:
    """The words of a list, of text vectors or of a Hunspell dictionary, each once."""
    blocks = read_blocks(path)
    first_lines = next(blocks)
    vectors = find_vector_text(first_lines)
    lines = checked_lines(path, chain([first_lines], blocks), holds_keys=vectors is not None)
    if vectors:
        words = list(dict.fromkeys(vectors.keys(lines)))
        log_reading(path, f"{counted(len(words), 'key')} of text vectors")
        return WordList(str(path), words)
    if is_hunspell(path, first_lines):
        words = list(dict.fromkeys(hunspell_stems(lines)))
        log_reading(
            path,
            f"{counted(len(words), 'stem')} of a Hunspell dictionary, without the forms that "
            "their flags stand for",
        )
        return WordList(str(path), words)
    table = read_table(path, lines, columns=1, words=1)
    if _has_lone_heading(table, first_lines[0]):
        table = evolve(table, heading_line=next(table.rows)[0])
    return _words_in(table, needs_counts=False)


def read_counts(path: Path) -> dict[str, float]:
    """Each word's count. A line without one is refused."""
    table = read_table(path, read_lines(path), columns=2, words=1)
    listed = _words_in(table, needs_counts=True)
    if not listed.counts:
        raise MorphError(f"{path}: holds no counts; each line needs a word and its count")
    if _TOTAL.fullmatch(listed.words[-1]) and 2 * listed.counts[-1] == sum(listed.counts):
        raise MorphError(f"{path}: its last line is the total of the counts; remove it")
    return dict(zip(listed.words, listed.counts, strict=True))


def _has_lone_heading(table: Table, first_line: str) -> bool:
    """A first line `word` is a word in plain text, and a heading where a spreadsheet wrote it."""
    is_from_spreadsheet = first_line.startswith('"') or table.path.suffix.lower() == ".csv"
    is_name = WORD.fullmatch(plain_name(first_line)) is not None
    return table.heading_line is None and is_from_spreadsheet and is_name


def _words_in(table: Table, needs_counts: bool) -> WordList:
    candidates = named(table.names, WORD) + named(table.names, HEAD_WORD) + table.text_columns()
    word_column = candidates[0] if candidates else 0
    count_column = _count_column(table, word_column, needs_counts)
    words, counts, phrase_line = _read_rows(table, word_column, count_column, needs_counts)

    contents = counted(len(words), "word")
    if table.width > 1:
        contents += f" from {columns_text([word_column])}"
    if phrase_line:
        contents += f" (of phrases, as on line {phrase_line}, only the first word)"
    values = None
    if counts is not None and count_column is not None:
        number_format, values = counts.settled()
        contents += f", with counts ({number_format.name}) from {columns_text([count_column])}"
    table.log(contents)
    return WordList(str(table.path), words, values, phrase_line)


def _read_rows(
    table: Table, word_column: int, count_column: int | None, needs_counts: bool
) -> tuple[list[str], Counts | None, int | None]:
    """The distinct words, their counts if every row has one, and the first line of a phrase."""
    width, spaced = table.width, table.separator == " "
    words: dict[str, None] = {}
    counts = None if count_column is None else Counts()
    phrase_line = None
    for line, cells in table.rows:
        word = cells[word_column] if word_column < len(cells) else ""
        if not word:
            # Programs count the empty word too, and pandas writes `null` as an empty cell.
            if all(is_number(cell) for cell in cells if cell):
                continue
            raise table.fault(
                line, f"has no word in column {word_column + 1}; correct or remove it"
            )
        if counts is not None and count_column is not None:
            # In a longer row, the separator has cut a phrase or a number in two.
            fits = len(cells) == width or not any(cells[width:])
            count = cell_at(cells, count_column) if fits else ""
            if not counts.add(count, keep=word not in words):
                if needs_counts:
                    raise table.fault(line, _count_fault(count))
                counts = None
        words[word] = None
        if spaced and phrase_line is None and len(cells) > word_column + 1:
            phrase_line = line if cells[word_column + 1][:1].isalpha() else None
    return list(words), counts, phrase_line


def _count_fault(cell: str) -> str:
    if is_number(cell):
        return f"writes its count ({cell}) in another number format than the lines above; use one"
    return "is not a word and its count; correct it, or remove it if it is a title"


def _count_column(table: Table, word_column: int, needs_counts: bool) -> int | None:
    by_name = named(table.names, COUNT)
    if by_name:
        return by_name[0]
    numbers = [column for column in table.number_columns() if column != word_column]
    after_word = [column for column in numbers if column > word_column]
    if len(numbers) > 1:
        without_ids = [column for column in numbers if not table.is_id(column)]
        numbers = [column for column in after_word if column in without_ids]
        numbers = numbers or without_ids or after_word
    elif numbers and not after_word and table.column(numbers[0])[:3] in (list("012"), list("123")):
        numbers = []  # The lines are only numbered.
    if needs_counts and not numbers:
        return word_column + 1  # The first row will be refused for what it has there.
    if len(numbers) > 1 and needs_counts:
        raise table.two_readings(
            f"the counts may be in {columns_text(numbers[:1])}, or in {columns_text(numbers[1:2])}",
            "Choose with a heading that names the two columns word and count.",
        )
    return numbers[0] if len(numbers) == 1 else None


def read_pairs(path: Path, lines: Iterable[str] | None = None) -> list[tuple[str, str]]:
    """Two words a row. Other columns are ignored, unless they may be the rest of a lexicon."""
    if lines is None:
        lines = read_lines(path, holds_keys=is_saved_table(path))
    if is_saved_table(path):
        pairs = read_saved_pairs(path, lines)
        log_reading(path, f"{counted(len(pairs), 'pair')} from a table of a constraints folder")
        return pairs
    table = read_table(path, lines, columns=2, words=2)
    columns = table.pair_columns(_NAME_THE_PAIR)
    pairs = [
        (without_formula_mark(left), without_formula_mark(right))
        for left, right in _pairs_in(table, columns)
    ]
    table.log(f"{counted(len(pairs), 'pair')} from {columns_text(columns)}")
    return pairs


def _pairs_in(table: Table, columns: tuple[int, int]) -> list[tuple[str, str]]:
    if table.names:
        return [table.pair_in(row, columns) for row in table.rows]
    # Without a heading, further words are notes only if they fill one column of their own.
    notes = [at for at in table.text_columns() if at > columns[1] and all(table.column(at))]
    if table.separator == " " or len(notes) > 1:
        notes = []
    pairs = []
    for line, cells in table.rows:
        pairs.append(table.pair_in((line, cells), columns))
        for column in range(columns[1] + 1, len(cells)):
            if cells[column] and column not in notes and not is_number(cells[column]):
                raise table.fault(
                    line,
                    "has more than two words. If it is a head word and its neighbours, pass the "
                    "file as --lexicon. If the rest is a note, add a heading that names the first "
                    "two columns word1 and word2. If it is a title, remove it.",
                )
    return pairs


def read_lexicon(path: Path) -> list[tuple[str, str]]:
    """A head word and then its neighbours on each line, as pairs."""
    table = read_table(path, read_lines(path), columns=2, words=2)
    texts = table.text_columns()
    head_column = texts[0] if texts and (len(texts) > 1 or table.names) else 0
    between = _inner_separator(table, head_column)
    pairs, heads = [], 0
    for line, cells in table.rows:
        head, neighbours = cell_at(cells, head_column), cells[head_column + 1 :]
        if not head:
            raise table.fault(line, "has no head word; correct or remove it")
        if not neighbours:
            table.refuse_no_break_spaces(line, head)
        if between:
            neighbours = [word.strip(" ") for cell in neighbours for word in between.split(cell)]
        pairs += [(head, neighbour) for neighbour in neighbours if neighbour]
        heads += 1
    table.log(f"{counted(heads, 'head word')} with {counted(len(pairs), 'neighbour')}")
    return pairs


def _inner_separator(table: Table, head_column: int) -> re.Pattern[str] | None:
    """What separates the neighbours if they share one cell, as in `walk: walks, walked`."""
    if table.separator == " " or any(any(cells[head_column + 2 :]) for cells in table.sample):
        return None
    cells = table.column(head_column + 1)
    if any(" " in head for head in table.column(head_column)) and table.separator != ":":
        has_marks = 4 * sum(bool(_BETWEEN_NEIGHBOURS.search(cell)) for cell in cells) >= len(cells)
        return _BETWEEN_NEIGHBOURS if has_marks else None
    if any(map(_BETWEEN_NEIGHBOURS.search, cells)):
        return _BETWEEN_NEIGHBOURS
    if table.separator == ":":
        return re.compile(" ")
    if cells and 4 * sum(" " in cell for cell in cells) >= len(cells):
        raise table.two_readings(
            "a cell holds several words, which may be one phrase or several neighbours",
            "For phrases, pass the file as --attract. For neighbours, put commas between them.",
        )
    return None
