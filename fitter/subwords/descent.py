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
    target_scale: float = 1.0  # A word aims at this multiple of its target.

    def transposed(self) -> "Problem":
        """The problem whose descent, with the epochs reversed too, is the transpose of this one's.

        Each step is linear in the table and the targets. Its transpose is a step of the same
        form, in which `ridge` and `target_scale` have changed places.
        """
        return self._replace(
            starts=len(self.rows) - self.starts[::-1],
            rows=self.rows[::-1].copy(),
            scales=self.scales[::-1].copy(),
            steps=self.steps[::-1].copy(),
            ridge=self.target_scale,
            target_scale=self.ridge,
        )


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
    """Update the table for each word from `first` to `last`. `error` is scratch space.

    The ridge penalty acts by taking a share of each step off the word's row of `targets`.
    Columns are independent, so any split of them among threads gives the same bytes.
    """
    starts, rows, weights, scales, steps, ridge, decay, target_scale = problem
    step_factor = np.float32(decay**epoch)
    table_address = np.int64(table.ctypes.data)
    error_address = np.int64(error.ctypes.data)
    row_bytes = 4 * len(error)
    for word in range(first, last):
        # `error` first holds the weighted sum of the word's rows.
        error[:] = 0
        for at in range(starts[word], starts[word + 1]):
            row = rows[at]
            upcoming = rows[min(at + _AHEAD, len(rows) - 1)]
            weight = weights[row]
            prefetch_to_l1(np.int64(weights.ctypes.data) + 4 * upcoming)
            for byte in range(0, row_bytes, 4 * LANES):
                prefetch_to_l1(table_address + upcoming * row_bytes + byte)
                add_lanes(error_address + byte, weight, table_address + row * row_bytes + byte)
        # It then becomes the step towards the target, which is added to each of those rows.
        scale, step, target = scales[word], step_factor * steps[word], targets[word]
        for k in range(len(error)):
            error[k] = step * (np.float32(target_scale) * target[k] - scale * error[k])
        for k in range(len(error)):
            target[k] -= np.float32(ridge) * error[k]
        for at in range(starts[word], starts[word + 1]):
            row = rows[at]
            for byte in range(0, row_bytes, 4 * LANES):
                add_lanes(table_address + row * row_bytes + byte, scale, error_address + byte)
