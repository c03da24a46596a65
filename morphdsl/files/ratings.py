"""Tables of word pairs with human ratings."""

from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path

from morphdsl.errors import MorphError, counted
from morphdsl.files.cells import Row
from morphdsl.files.headings import cell_at, plain_name
from morphdsl.files.numbers import RATING, is_missing
from morphdsl.files.score_columns import CHOOSE_COLUMNS, score_columns
from morphdsl.files.tables import Table, columns_text, read_table
from morphdsl.files.text import read_lines


def read_ratings(path: Path, columns: Sequence[str] = ()) -> list[tuple[str, str, float]]:
    """Two words and a score for each row.

    `columns` are those of the two words and the score, by name or by number from 1. Several
    scores are averaged. Without `columns`, the heading or the contents show them.
    """
    table = read_table(path, read_lines(path), columns=3, words=2)
    if columns:
        words, scores = _chosen_columns(table, columns)
    else:
        words = table.pair_columns(CHOOSE_COLUMNS)
        scores = score_columns(table, words)
    rows = table.rows
    if table.heading_line is None:
        rows = dropwhile(lambda row: _is_title(table, row), rows)
    pairs = [(*table.pair_in(row, words), _score_in(table, row, scores)) for row in rows]
    if not pairs:
        raise MorphError(f"{path}: holds no ratings; each line needs two words and a number")
    score = "the score" if len(scores) == 1 else "the mean score"
    table.log(
        f"{counted(len(pairs), 'pair')} from {columns_text(words)}, "
        f"with {score} from {columns_text(scores)}"
    )
    return pairs


def _chosen_columns(table: Table, columns: Sequence[str]) -> tuple[tuple[int, int], list[int]]:
    if len(columns) < 3:
        raise MorphError("--columns needs two words and a score, as in --columns 1,2,4")
    found = []
    for name in map(plain_name, columns):
        if name.isdecimal() and 1 <= int(name) <= table.width:
            found.append(int(name) - 1)
        elif name in table.names:
            found.append(table.names.index(name))
        else:
            known = ", ".join(filter(None, table.names)) or f"1 to {table.width}"
            raise MorphError(f"{table.path}: has no column `{name}`; its columns are {known}")
    return (found[0], found[1]), found[2:]


def _is_title(table: Table, row: Row) -> bool:
    """Whether a row above all ratings is too short to be one that lacks its score."""
    filled = [cell for cell in row[1] if cell]
    return len(filled) == 1 or (table.separator in " \t" and len(row[1]) == 2)


def _score_in(table: Table, row: Row, columns: list[int]) -> float:
    line, cells = row
    if table.separator == "," and cell_at(cells, table.width).isdecimal():
        raise table.fault(line, "has a cell too many; if that is a decimal comma, use a point")
    scores = []
    for column in columns:
        cell = cell_at(cells, column)
        score = RATING.read(cell)
        if score is not None:
            scores.append(score)
        elif not is_missing(cell):
            raise table.fault(
                line,
                f"has `{cell[:40]}` as its score in column {column + 1}, which is not a number; "
                "correct or remove it",
            )
    if not scores:
        raise table.fault(line, f"has no score in {columns_text(columns)}; correct or remove it")
    return sum(scores) / len(scores)
