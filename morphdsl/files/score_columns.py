"""Which columns of a ratings file hold the score."""

import re

import numpy as np
from numpy.typing import NDArray

from morphdsl.files.headings import named
from morphdsl.files.numbers import RATING
from morphdsl.files.tables import Table, columns_text

CHOOSE_COLUMNS = (
    "Choose with `fitter eval --columns WORD,WORD,SCORE`, as in --columns 1,2,4 (several scores "
    "are averaged), or with a heading that names them word1, word2 and score."
)

_TERM = r"(mean|average|avg|score|rating|gold|human|relatedness|sim|similarity|simlex ?\d*)"
_SCORE = re.compile(rf"{_TERM}( {_TERM})*")
_MEAN = re.compile(rf"({_TERM} )*(mean|average|avg)( {_TERM})*")
_PARTLY_SCORE = re.compile(rf"(.* )?{_TERM}( \D*)?")
_NOT_SCORE = re.compile(
    r"(.* )?(sd|std|stdev|dev|deviation|var|variance|se|n|count|freq|frequency|length)\d*( .*)?"
)
_ROUNDING = 0.051  # A mean may have been rounded to one decimal.


def score_columns(table: Table, words: tuple[int, int]) -> list[int]:
    """The column of the score or, if each rater has a column, all of those."""
    excluded = {*words, *named(table.names, _NOT_SCORE)}
    numbers = [column for column in table.number_columns() if column not in excluded]
    for pattern in (_MEAN, _SCORE):
        by_name = [column for column in named(table.names, pattern) if column not in excluded]
        if by_name:
            return _only_one(table, by_name)
    by_name = [column for column in named(table.names, _PARTLY_SCORE) if column in numbers]
    if by_name:
        return _only_one(table, by_name)

    after_words = [column for column in numbers if column > max(words)]
    without_ids = [column for column in numbers if not table.is_id(column)]
    numbers = [column for column in after_words if column in without_ids]
    numbers = numbers or after_words[-1:] or without_ids
    if len(numbers) < 2:
        return numbers or [max(words) + 1]
    values = np.array([[RATING.read(cell) for cell in table.column(at)] for at in numbers], float)
    mean = _mean_among(values)
    if mean is not None:
        return [numbers[mean]]
    if _are_numbered_alike(table, numbers):
        return numbers
    if _look_like_raters(values):
        raise table.two_readings(
            f"the score may be in {columns_text(numbers[:1])}, "
            f"or be the mean of {columns_text(numbers)}",
            CHOOSE_COLUMNS,
        )
    return numbers[:1]


def _only_one(table: Table, columns: list[int]) -> list[int]:
    if len(columns) > 1:
        one, other = (f"column {column + 1} ({table.names[column]})" for column in columns[:2])
        raise table.two_readings(f"the score may be in {one}, or in {other}", CHOOSE_COLUMNS)
    return columns


def _are_numbered_alike(table: Table, columns: list[int]) -> bool:
    """Whether the names differ only in their numbers, as `rater 1` and `rater 2` do."""
    if max(columns) >= len(table.names):
        return False
    names = [table.names[column] for column in columns]
    if all(name.isdecimal() for name in names):
        return names[0] == "1"  # pandas numbers all columns so, and then the scores start at 2.
    stems = {re.sub(r"\d+| [a-z]$", "", name) for name in names}
    return len(stems) == 1 and len(set(names)) == len(names)


def _mean_among(values: NDArray[np.float64]) -> int | None:
    """Whether the first or the last of these columns is the mean of the others, and which."""
    for candidate in (0, len(values) - 1):
        others = np.ma.masked_invalid(np.delete(values, candidate, axis=0))
        agrees = np.abs(others.mean(axis=0).filled(np.nan) - values[candidate]) < _ROUNDING
        if agrees.mean() >= 0.9:
            return candidate
    return None


def _look_like_raters(values: NDArray[np.float64]) -> bool:
    """Whether the columns share a scale, and rise and fall together."""
    complete = values[:, ~np.isnan(values).any(axis=0)]
    if complete.shape[1] < 3 or not complete.std(axis=1).all():
        return False
    means = np.abs(complete).mean(axis=1)
    agreement = np.mean([np.corrcoef(complete[0], other)[0, 1] for other in complete[1:]])
    return bool(means.max() < 2 * means.min() and agreement > 0.3)
