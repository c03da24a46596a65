"""Averaging out the noise in the lexical parts of a word's common forms.

The kernel leaves a pair alone once it is near enough. But each form was trained on its own few
contexts, and their mean is a better estimate of what they mean. The grammatical parts are set
aside meanwhile, so the forms stay apart.
"""

import numpy as np

from fitter.jit import kernel
from fitter.parallel import blocks
from fitter.vectors import Floats, unit
from morphdsl.arrays import Indices, distinct
from morphdsl.constraints.links import Pairs

PARTNER_WEIGHT = 0.45  # The word itself has the weight 1.
MOST_WEIGHT = 1.5  # All its partners together have at most this.

_EQUALLY_GOOD = 2000  # Words of about this rank or better have about equally good vectors.
_PAIRS_AT_ONCE = 2**18
_ROWS_AT_ONCE = 512


def blend(matrix: Floats, lengths: Floats, pairs: Pairs, ranks: Indices) -> None:
    """Add to each word some of each partner, and less of a rarer one. Rows keep their lengths."""
    pairs = pairs[(lengths[pairs.left] > 0) & (lengths[pairs.right] > 0)].both_ways()
    # The rarest words go first, so that they draw on commoner ones that have not yet changed.
    pairs = pairs[np.argsort(-ranks[pairs.left], kind="stable")]
    commoner = (ranks[pairs.left] + _EQUALLY_GOOD) / (ranks[pairs.right] + _EQUALLY_GOOD)
    weights = PARTNER_WEIGHT * np.sqrt(commoner.clip(max=1))
    totals = np.bincount(pairs.left, weights)[pairs.left]
    weights *= np.minimum(1, MOST_WEIGHT / totals)
    weights = (weights * lengths[pairs.left]).astype(np.float32)
    for part in blocks(len(pairs), _PAIRS_AT_ONCE):
        _add_partners(matrix, pairs.left[part], pairs.right[part], weights[part])
    blended = distinct(pairs.left)
    for part in blocks(len(blended), _ROWS_AT_ONCE):
        rows = blended[part]
        matrix[rows] = unit(matrix[rows]) * lengths[rows, None]


@kernel
def _add_partners(matrix: Floats, words: Indices, partners: Indices, weights: Floats) -> None:
    for pair in range(len(words)):
        word, partner = matrix[words[pair]], matrix[partners[pair]]
        square = np.float32(0)
        for k in range(len(partner)):
            square += partner[k] * partner[k]
        weight = weights[pair] / np.sqrt(square)
        for k in range(len(partner)):
            word[k] += weight * partner[k]
