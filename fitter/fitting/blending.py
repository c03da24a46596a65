"""Averaging out the noise in the lexical parts of a word's forms.

The kernel leaves a pair alone once it is near enough. But each form was trained on its own few
contexts, and the mean of the common forms is a better estimate of what they all mean. The
grammatical parts are set aside meanwhile, so the forms stay apart.
"""

import numpy as np

from fitter.fitting.preparing import Preparation
from fitter.fitting.vetting_attract import COMMON_WORDS, commonest_first
from fitter.jit import kernel
from fitter.parallel import blocks, for_each
from fitter.vectors import Floats, unit
from morphdsl.arrays import Indices, distinct, offsets
from morphdsl.constraints import Pairs

PARTNER_WEIGHT = 0.45  # The word itself has the weight 1.
MOST_WEIGHT = 1.5  # All its partners together have at most this.

_PARTNERS = 16
_EQUALLY_GOOD = 2000  # Words of about this rank or better have about equally good vectors.
_PAIRS_AT_ONCE = 2**18
_ROWS_AT_ONCE = 512


def blend(matrix: Floats, lengths: Floats, preparation: Preparation) -> None:
    """Add to each word some of its forms, and less of a rarer one. Rows keep their lengths."""
    ranks, pairs = preparation.ranks, _words_and_lenders(preparation)
    pairs = pairs[(lengths[pairs.left] > 0) & (lengths[pairs.right] > 0)]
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

    def restore_lengths(part: slice) -> None:
        rows = blended[part]
        matrix[rows] = unit(matrix[rows]) * lengths[rows, None]

    for_each(restore_lengths, blocks(len(blended), _ROWS_AT_ONCE), preparation.settings.threads)


def _words_and_lenders(preparation: Preparation) -> Pairs:
    """A common word draws on its common forms, and a rare word on its paradigm's commonest."""
    constraints, ranks = preparation.constraints, preparation.ranks
    attraction, is_common = constraints.attraction, ranks < COMMON_WORDS
    common = attraction.restricted(is_common).sampled_pairs(_PARTNERS, preparation.settings.seed)
    paradigms = commonest_first(attraction.paradigms, ranks)
    leaders = paradigms.members[offsets(paradigms.sizes)].repeat(paradigms.sizes)
    to_leaders = Pairs(paradigms.members, leaders, paradigms.rule.repeat(paradigms.sizes))
    others = Pairs.joined([attraction.links, to_leaders]).distinct().both_ways()
    rare = others[~is_common[others.left] & (ranks[others.right] < ranks[others.left])]

    # A plain list may hold any relation, and synonyms should not become one word.
    pairs = Pairs.joined([common.both_ways(), rare])
    is_inflection = np.array([origin.kind != "list" for origin in constraints.origins])
    return pairs[is_inflection[pairs.rule]].without(constraints.barred)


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
