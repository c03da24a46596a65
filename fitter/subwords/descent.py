"""The training loop: ridge regression by coordinate descent on its dual, one word at a time."""

from typing import NamedTuple

import numpy as np

from fitter.intrinsics import FLOAT_LANES, add_lanes, prefetch_to_l1
from fitter.jit import exact_kernel
from fitter.vectors import Floats
from morphdsl.arrays import Indices

LANES = FLOAT_LANES  # a table's width is a multiple of this
_AHEAD = 12  # rows fetched before they are needed


class Problem(NamedTuple):
    """Word i is predicted as `scales[i]` times the weighted sum of its rows of a table."""

    starts: Indices  # word i has `rows[starts[i] : starts[i + 1]]`
    rows: Indices
    weights: Floats  # of each row
    scales: Floats
    steps: Floats  # the share of its error that a word adds to each of its rows
    ridge: float = 0.0
    decay: float = 1.0  # of the steps, from one epoch to the next


@exact_kernel
def descend(
    problem: Problem,
    epoch: int,
    first: int,
    last: int,
    targets: Floats,
    table: Floats,
    error: Floats,
) -> None:
    """Visit these words in turn. `targets` gives up what the ridge penalty leaves unexplained.

    Columns never meet, so any split of them among threads gives the same bytes.
    """
    starts, rows, weights, scales, steps, ridge, decay = problem
    pace = np.float32(decay**epoch)
    top, scratch, size = np.int64(table.ctypes.data), np.int64(error.ctypes.data), 4 * len(error)
    for word in range(first, last):
        error[:] = 0
        for at in range(starts[word], starts[word + 1]):
            row, coming = rows[at], rows[min(at + _AHEAD, len(rows) - 1)]
            weight = weights[row]
            prefetch_to_l1(np.int64(weights.ctypes.data) + 4 * coming)
            for byte in range(0, size, 4 * LANES):
                prefetch_to_l1(top + coming * size + byte)
                add_lanes(scratch + byte, weight, top + row * size + byte)
        scale, step, target = scales[word], pace * steps[word], targets[word]
        for k in range(len(error)):
            error[k] = step * (target[k] - scale * error[k])
        for k in range(len(error)):
            target[k] -= np.float32(ridge) * error[k]
        for at in range(starts[word], starts[word + 1]):
            row = rows[at]
            for byte in range(0, size, 4 * LANES):
                add_lanes(top + row * size + byte, scale, scratch + byte)
