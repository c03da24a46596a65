"""The training loop. Each column of the vectors is a least-squares problem of its own."""

import numpy as np

from fitter.jit import exact_kernel
from fitter.vectors import Floats
from morphdsl.arrays import Indices

WIDTH = 32


@exact_kernel
def descend(
    starts: Indices,
    rows: Indices,
    weights: Floats,
    scales: Floats,
    steps: Floats,
    first: int,
    last: int,
    ridge: float,
    targets: Floats,
    table: Floats,
    error: Floats,
) -> None:
    for word in range(first, last):
        for k in range(WIDTH):
            error[k] = 0
        for at in range(starts[word], starts[word + 1]):
            row = np.uint64(rows[np.uint64(at)])
            weight = weights[row]
            for k in range(WIDTH):
                error[k] += weight * table[row, k]
        scale, step = scales[word], steps[word]
        for k in range(WIDTH):
            change = step * (targets[word, k] - scale * error[k])
            targets[word, k] -= np.float32(ridge) * change
            error[k] = scale * change
        for at in range(starts[word], starts[word + 1]):
            row = np.uint64(rows[np.uint64(at)])
            for k in range(WIDTH):
                table[row, k] += error[k]
