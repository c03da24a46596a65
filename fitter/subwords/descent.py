"""The training loop: ridge regression by coordinate descent on its dual, one word at a time."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from fitter.jit import exact_kernel, intrinsic
from fitter.vectors import Floats
from morphdsl.arrays import Indices

LANES = 16  # floats in a cache line; a table's width is a multiple of this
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


@intrinsic
def _add_lanes(typing: Any, target: Any, factor: Any, source: Any) -> Any:
    """Add `factor` times the floats at one address to those at another."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = ir.VectorType(ir.FloatType(), LANES)
        into, out_of = (builder.inttoptr(at, lanes.as_pointer()) for at in arguments[::2])
        factors = lanes(None)
        for lane in range(LANES):
            factors = builder.insert_element(factors, arguments[1], ir.IntType(32)(lane))
        product = builder.fmul(factors, builder.load(out_of, align=4))
        builder.store(builder.fadd(builder.load(into, align=4), product), into, align=4)

    return types.void(types.int64, types.float32, types.int64), generate


@intrinsic
def _prefetch(typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", fnty=kind)
        builder.call(fetch, [builder.inttoptr(arguments[0], pointer), *map(number, (0, 3, 1))])

    return types.void(types.int64), generate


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
            _prefetch(np.int64(weights.ctypes.data) + 4 * coming)
            for byte in range(0, size, 4 * LANES):
                _prefetch(top + coming * size + byte)
                _add_lanes(scratch + byte, weight, top + row * size + byte)
        scale, step, target = scales[word], pace * steps[word], targets[word]
        for k in range(len(error)):
            error[k] = step * (target[k] - scale * error[k])
        for k in range(len(error)):
            target[k] -= np.float32(ridge) * error[k]
        for at in range(starts[word], starts[word + 1]):
            row = rows[at]
            for byte in range(0, size, 4 * LANES):
                _add_lanes(top + row * size + byte, scale, scratch + byte)
