"""A bounded search for close pairs, in place of comparing every word with every other."""

from collections.abc import Iterator

import numpy as np

from fitter.parallel import blocks
from fitter.progress import Progress
from fitter.vectors import Floats, inverse, lengths_of, unit
from morphdsl.arrays import Indices, Mask, run_starts

TREES = 3
LEAF_WORDS = 1024
MOST_NEIGHBOURS = 5  # Each tree gives a word at most this many.


def close_pairs(
    matrix: Floats, wanted: Mask, least_cosine: float, seed: int, progress: Progress
) -> tuple[Indices, Indices, Floats]:
    """Wanted rows, their close neighbours, and the cosines.

    Words are compared only within the leaves of a few random projection trees.
    """
    random, scales = np.random.default_rng(seed), inverse(lengths_of(matrix))
    found: list[tuple[Indices, Indices, Floats]] = []
    done = 0
    for _ in range(TREES):
        for leaf in _leaves(matrix, scales, np.arange(len(matrix)), random):
            found.extend(_close_in_leaf(matrix, leaf, wanted, least_cosine))
            done += len(leaf)
            progress("Finding neighbours", done / (TREES * len(matrix)))
    left, right, cosines = map(np.concatenate, zip(*found, strict=True))
    # Several trees may find the same pair.
    codes = left * len(matrix) + right
    order = np.argsort(codes)
    distinct = order[run_starts(codes[order])]
    return left[distinct], right[distinct], cosines[distinct]


def _close_in_leaf(
    matrix: Floats, leaf: Indices, wanted: Mask, least_cosine: float
) -> Iterator[tuple[Indices, Indices, Floats]]:
    """Yield each wanted row's nearest neighbour, then its second nearest, while they are close."""
    units, queries = unit(matrix[leaf]), np.flatnonzero(wanted[leaf])
    cosines = units[queries] @ units.T
    cosines[np.arange(len(queries)), queries] = -1  # A word is not its own neighbour.
    for _ in range(MOST_NEIGHBOURS):
        nearest = cosines.argmax(axis=1)
        best = cosines[np.arange(len(queries)), nearest]
        close = best >= least_cosine
        queries, nearest, cosines = queries[close], nearest[close], cosines[close]
        yield leaf[queries], leaf[nearest], best[close]
        cosines[np.arange(len(queries)), nearest] = -1


def _leaves(
    matrix: Floats, scales: Floats, rows: Indices, random: np.random.Generator
) -> Iterator[Indices]:
    """Halve the rows along the line between two random ones, until few are left."""
    if len(rows) <= LEAF_WORDS:
        yield rows
        return
    one, other = unit(matrix[random.choice(rows, 2, replace=False)])
    direction = one - other
    projections = [matrix[rows[block]] @ direction for block in blocks(len(rows), LEAF_WORDS)]
    order = np.argpartition(np.concatenate(projections) * scales[rows], len(rows) // 2)
    for half in np.split(rows[order], [len(rows) // 2]):
        yield from _leaves(matrix, scales, np.sort(half), random)
