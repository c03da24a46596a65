"""Word pairs with human ratings."""

from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path

import numpy as np
from attrs import field, frozen

from fitter.datasets import find_dataset, known_datasets
from fitter.evaluation.score_columns import CHOOSE_COLUMNS, score_columns
from morphdsl import Keys
from morphdsl.constraints import Constraints
from morphdsl.errors import MorphError
from morphdsl.files import (
    RATING,
    Row,
    Table,
    cell_at,
    columns_text,
    counted,
    is_missing,
    plain_name,
    read_lines,
    read_table,
)


@frozen
class Ratings:
    name: str
    pairs: list[tuple[str, str, float]] = field(repr=False)
    language: str | None = None

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(word for pair in self.pairs for word in pair[:2]))

    def rows_in(self, keys: Keys) -> dict[str, int]:
        # A file that is all in lower case says nothing of case: its `haus` means Haus.
        words = self.words
        has_case = any(word != word.lower() for word in words)
        return keys.find(words, exact_first=has_case)


def load_ratings(name: str | Path, columns: Sequence[str] = ()) -> Ratings:
    """Read a file, or a dataset such as `simlex-ru`.

    `columns` are those of the two words and the score, by name or by number from 1. Several
    scores are averaged. Without `columns`, the heading or the contents show them.
    """
    path = find_dataset(name)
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
    dataset = str(name).lower()
    language = dataset.split("-")[1] if dataset in known_datasets() else None
    return Ratings(str(name), pairs, language)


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


def widen(ratings: Ratings, constraints: Constraints) -> Ratings:
    """Morph-SimLex: each pair again with either word replaced by each of its attract partners."""
    keys = constraints.keys
    rows = ratings.rows_in(keys)
    partners: dict[int, list[int]] = {row: [] for row in rows.values()}
    links = constraints.attract_partners(np.array(list(partners), np.int64))
    for row, partner in zip(links.left.tolist(), links.right.tolist(), strict=True):
        partners[row].append(partner)
    widened: dict[tuple[str, str], float] = {}
    for left, right, score in ratings.pairs:
        if left in rows and right in rows:
            one, other = rows[left], rows[right]
            forms = [(one, other)]
            forms += [(form, other) for form in partners[one]]
            forms += [(one, form) for form in partners[other]]
            for a, b in forms:
                if a != b:
                    widened.setdefault((keys[a], keys[b]), score)
    pairs = [(*pair, score) for pair, score in widened.items()]
    return Ratings(f"morph-{ratings.name}", pairs, ratings.language)
