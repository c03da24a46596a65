"""What rules say of a new word: its known forms, and its opposites.

Words are rows of the constraints' keys, where the known words come before the new.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from fitter.parallel import blocks
from fitter.vectors import Floats, inverse, lengths_of, pair_cosines, row_lengths, unit
from morphdsl.arrays import Indices, Mask, run_starts
from morphdsl.constraints import Constraints, Pairs

# A word's spelling weighs 1, and its n known forms `_FORMS_WEIGHT * n / (n + _FORMS_FOR_HALF)`.
_FORMS_WEIGHT = 1.5
_FORMS_FOR_HALF = 2.0

_SAMPLED_OPPOSITES = 2000
_COSINE_WITHOUT_EXAMPLES = 0.5
_MOST_ROUNDS = 8
_PAIRS_AT_ONCE = 2**12


def attraction_to_forms(
    constraints: Constraints, matrix: Floats, centre: Floats
) -> tuple[Floats, Indices]:
    """For each new word, what its known forms add to its direction, and how many it has."""
    known = len(matrix)
    new = len(constraints.keys) - known
    pairs = constraints.attract_partners(known + np.arange(new))
    pairs = pairs[pairs.right < known]
    rows, positions = np.unique(pairs.right, return_inverse=True)
    scales = inverse(row_lengths(matrix, rows))[positions]
    counts = np.bincount(pairs.left[scales > 0] - known, minlength=new)
    # This sparse matrix sums the unit vectors of each new word's known forms.
    forms = csr_array((scales, (pairs.left - known, pairs.right)), (new, known))
    attraction: Floats = forms @ matrix
    attraction -= counts.astype(np.float32)[:, None] * centre
    attraction *= (_FORMS_WEIGHT / (counts + _FORMS_FOR_HALF)).astype(np.float32)[:, None]
    return attraction, counts


def repel_opposites(constraints: Constraints, matrix: Floats, known: int) -> int:
    """Turn new rows away from their opposites, in place; returns how many were turned.

    A negated word shares most n-grams with its positive. It may be only as close to it as the
    same rule's known pairs usually are, which suits fitted and unfitted spaces alike.
    """
    repel = constraints.repel
    known_pairs = repel[np.maximum(repel.left, repel.right) < known]
    limits = _usual_cosines(known_pairs, matrix, constraints)
    pairs = repel.both_ways()
    pairs = pairs[pairs.left >= known]
    pairs = pairs[_left_word_moves(pairs, constraints.keys, known)]
    turned: set[int] = set()
    for _ in range(_MOST_ROUNDS):
        cosines = pair_cosines(matrix, pairs.left, pairs.right)
        excess = np.where(cosines, cosines - limits[pairs.rule], 0)  # A zero row has no cosine.
        # Each round turns a word from just one opposite: the one that is most over its limit.
        worst = np.lexsort((-excess, pairs.left))
        worst = worst[run_starts(pairs.left[worst]) & (excess[worst] > 1e-3)]
        if not len(worst):
            break
        for part in blocks(len(worst), _PAIRS_AT_ONCE):
            _rotate_away(pairs[worst[part]], matrix, limits)
        turned.update(pairs.left[worst].tolist())
    return len(turned)


def _left_word_moves(pairs: Pairs, keys: Sequence[str], known: int) -> Mask:
    """A known word never moves. Of two new words the longer moves, since it has the affix."""
    moves = []
    for left, right in zip(pairs.left.tolist(), pairs.right.tolist(), strict=True):
        is_longer = (len(keys[left]), keys[left]) > (len(keys[right]), keys[right])
        moves.append(right < known or is_longer)
    return np.array(moves, bool)


def _usual_cosines(examples: Pairs, matrix: Floats, constraints: Constraints) -> Floats:
    """For each rule, the median cosine of a sample of its pairs."""
    limits = np.full(len(constraints.origins), _COSINE_WITHOUT_EXAMPLES, np.float32)
    for rule in np.unique(examples.rule):
        own = examples[examples.rule == rule]
        own = own[:: math.ceil(len(own) / _SAMPLED_OPPOSITES)]
        limits[rule] = np.median(pair_cosines(matrix, own.left, own.right)).clip(-0.9, 0.9)
    return limits


def _rotate_away(pairs: Pairs, matrix: Floats, limits: Floats) -> None:
    """The least rotation of each left word that brings its cosine down to the limit."""
    rows, opposites = matrix[pairs.left], unit(matrix[pairs.right])
    orthogonal = unit(rows - np.einsum("ij,ij->i", rows, opposites)[:, None] * opposites)
    limit = limits[pairs.rule, None]
    turned = unit(limit * opposites + np.sqrt(1 - limit**2) * orthogonal)
    matrix[pairs.left] = turned * lengths_of(rows)[:, None]
