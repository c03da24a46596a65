"""A bounded search for close pairs, in place of comparing every word with every other."""

from collections.abc import Iterator

import numpy as np

from fitter.parallel import blocks
from fitter.progress import Progress
from fitter.vectors import Floats, inverse, lengths_of, unit
from morphdsl.arrays import Indices, Mask, run_starts

TREES = 3
LEAF_WORDS = 1024
MOST_NEIGHBOURS = 5  # for a word, from each tree


def close_pairs(
    matrix: Floats, wanted: Mask, least_cosine: float, seed: int, progress: Progress
) -> tuple[Indices, Indices, Floats]:
    """Wanted rows, their close neighbours, and the cosines; exact within each leaf of a forest."""
    random, scales = np.random.default_rng(seed), inverse(lengths_of(matrix))
    found, done = [], 0
    for _ in range(TREES):
        for leaf in _leaves(matrix, scales, np.arange(len(matrix)), random):
            units, asking = unit(matrix[leaf]), np.flatnonzero(wanted[leaf])
            cosines = units[asking] @ units.T
            cosines[np.arange(len(asking)), asking] = -1
            for _ in range(MOST_NEIGHBOURS):
                nearest = cosines.argmax(axis=1)
                best = cosines[np.arange(len(asking)), nearest]
                close = best >= least_cosine
                found.append((leaf[asking[close]], leaf[nearest[close]], best[close]))
                asking, cosines = asking[close], cosines[close]
                cosines[np.arange(len(asking)), nearest[close]] = -1
            done += len(leaf)
            progress("Finding neighbours", done / (TREES * len(matrix)))
    left, right, cosines = map(np.concatenate, zip(*found, strict=True))
    codes = left * len(matrix) + right
    order = np.argsort(codes)
    once = order[run_starts(codes[order])]
    return left[once], right[once], cosines[once]


def _leaves(
    matrix: Floats, scales: Floats, rows: Indices, random: np.random.Generator
) -> Iterator[Indices]:
    """Halve the rows along the line between two random ones, until few are left."""
    if len(rows) <= LEAF_WORDS:
        yield rows
        return
    one, other = unit(matrix[random.choice(rows, 2, replace=False)])
    parts = [matrix[rows[part]] @ (one - other) for part in blocks(len(rows), LEAF_WORDS)]
    order = np.argpartition(np.concatenate(parts) * scales[rows], len(rows) // 2)
    for half in np.split(rows[order], [len(rows) // 2]):
        yield from _leaves(matrix, scales, np.sort(half), random)
