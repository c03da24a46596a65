"""How common each key is. Row order does not tell: some spaces are alphabetical."""

import numpy as np
from numpy.typing import NDArray

from morphdsl.arrays import Indices
from morphdsl.constraints import Pairs


def frequency_ranks(zipf: NDArray[np.float64]) -> Indices:
    """Each row's place by frequency, from 0. Of equally common keys, the earlier comes first."""
    ranks = np.empty(len(zipf), np.int64)
    ranks[np.argsort(-zipf, kind="stable")] = np.arange(len(zipf))
    return ranks


def pair_ranks(pairs: Pairs, ranks: Indices) -> Indices:
    """A pair is as common as its rarer word."""
    rarer: Indices = np.maximum(ranks[pairs.left], ranks[pairs.right])
    return rarer
