"""Lengths and cosines of chosen rows, without copying them."""

import numpy as np

from fitter.jit import kernel
from fitter.parallel import blocks, for_each
from fitter.vectors import Floats
from morphdsl.arrays import Indices

_ROWS_AT_ONCE = 2**14


@kernel
def _lengths(matrix: Floats, rows: Indices, out: Floats) -> None:
    for at in range(len(rows)):
        row, total = np.uint64(rows[at]), np.float32(0)
        for k in range(matrix.shape[1]):
            total += matrix[row, k] * matrix[row, k]
        out[at] = np.sqrt(total)


@kernel
def _cosines(matrix: Floats, centre: Floats, left: Indices, right: Indices, out: Floats) -> None:
    for at in range(len(left)):
        x, y = np.uint64(left[at]), np.uint64(right[at])
        xy = xx = yy = np.float32(0)
        for k in range(matrix.shape[1]):
            a, b = matrix[x, k] - centre[k], matrix[y, k] - centre[k]
            xy += a * b
            xx += a * a
            yy += b * b
        out[at] = xy / (np.sqrt(xx) * np.sqrt(yy)) if xx > 0 and yy > 0 else 0


def row_lengths(matrix: Floats, rows: Indices, threads: int | None = None) -> Floats:
    out = np.empty(len(rows), np.float32)
    parts = blocks(len(rows), _ROWS_AT_ONCE)
    for_each(lambda part: _lengths(matrix, rows[part], out[part]), parts, threads)
    return out


def pair_cosines(
    matrix: Floats, left: Indices, right: Indices, centre: Floats | None = None
) -> Floats:
    """The cosine of each pair of rows, seen from `centre`; 0 for a row that lies there."""
    origin = np.zeros(matrix.shape[1], np.float32) if centre is None else centre
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    out = np.empty(len(left), np.float32)
    parts = blocks(len(left), _ROWS_AT_ONCE)
    for_each(lambda part: _cosines(matrix, origin, left[part], right[part], out[part]), parts)
    return out
