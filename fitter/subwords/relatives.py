"""What rules say of a new word: its known forms, and its opposites.

Words are rows of the constraints' keys, where the known words come before the new.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from fitter.parallel import blocks
from fitter.vectors import Floats, inverse, lengths_of, pair_cosines, row_lengths, unit
from morphdsl.arrays import Indices, run_starts
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints

# Against the spelling's weight of 1, n known forms weigh `_MOST_TRUST * n / (n + _HALF_TRUST)`.
_MOST_TRUST = 1.5
_HALF_TRUST = 2.0

_SAMPLED_OPPOSITES = 2000
_COSINE_WITHOUT_EXAMPLES = 0.5
_MOST_PUSHES = 8
_PAIRS_AT_ONCE = 2**12


def pull_of_forms(
    constraints: Constraints, matrix: Floats, centre: Floats
) -> tuple[Floats, Indices]:
    """For each new word, what its known forms add to its direction, and how many it has."""
    known, new = len(matrix), len(constraints.keys) - len(matrix)
    pairs = constraints.attract_partners(known + np.arange(new))
    pairs = pairs[pairs.right < known]
    rows, places = np.unique(pairs.right, return_inverse=True)
    scales = inverse(row_lengths(matrix, rows))[places]
    counts = np.bincount(pairs.left[scales > 0] - known, minlength=new)
    pull: Floats = csr_array((scales, (pairs.left - known, pairs.right)), (new, known)) @ matrix
    pull -= counts.astype(np.float32)[:, None] * centre
    pull *= (_MOST_TRUST / (counts + _HALF_TRUST)).astype(np.float32)[:, None]
    return pull, counts


def part_opposites(constraints: Constraints, matrix: Floats, known: int) -> int:
    """Turn new rows away from their opposites, in place; returns how many were turned.

    A negated word shares most n-grams with its positive. It may be only as close to it as the
    same rule's known pairs usually are, which suits fitted and unfitted spaces alike.
    """
    repel = constraints.repel
    limits = _usual_cosines(repel[np.maximum(repel.left, repel.right) < known], matrix, constraints)
    pairs = repel.both_ways()
    pairs = pairs[pairs.left >= known]
    # Of two new words, the one with the added affix gives way.
    keys, ends = constraints.keys, zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
    gives_way = [b < known or (len(keys[a]), keys[a]) > (len(keys[b]), keys[b]) for a, b in ends]
    pairs = pairs[np.array(gives_way, bool)]
    turned: set[int] = set()
    for _ in range(_MOST_PUSHES):
        cosines = pair_cosines(matrix, pairs.left, pairs.right)
        excess = np.where(cosines, cosines - limits[pairs.rule], 0)  # a zero row has no cosine
        worst = np.lexsort((-excess, pairs.left))
        worst = worst[run_starts(pairs.left[worst]) & (excess[worst] > 1e-3)]
        if not len(worst):
            break
        for part in blocks(len(worst), _PAIRS_AT_ONCE):
            _turn(pairs[worst[part]], matrix, limits)
        turned.update(pairs.left[worst].tolist())
    return len(turned)


def _usual_cosines(examples: Pairs, matrix: Floats, constraints: Constraints) -> Floats:
    limits = np.full(len(constraints.origins), _COSINE_WITHOUT_EXAMPLES, np.float32)
    for rule in np.unique(examples.rule):
        own = examples[examples.rule == rule]
        own = own[:: math.ceil(len(own) / _SAMPLED_OPPOSITES)]
        limits[rule] = np.median(pair_cosines(matrix, own.left, own.right)).clip(-0.9, 0.9)
    return limits


def _turn(pairs: Pairs, matrix: Floats, limits: Floats) -> None:
    """The least rotation of each left word that brings its cosine down to the limit."""
    rows, opposites = matrix[pairs.left], unit(matrix[pairs.right])
    aside = unit(rows - np.einsum("ij,ij->i", rows, opposites)[:, None] * opposites)
    limit = limits[pairs.rule, None]
    turned = unit(limit * opposites + np.sqrt(1 - limit**2) * aside)
    matrix[pairs.left] = turned * lengths_of(rows)[:, None]
