"""How common each key is. Row order does not tell: some spaces are alphabetical."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from morphdsl.arrays import Indices
from morphdsl.errors import MorphError
from morphdsl.files.lists import read_words


def read_counts(path: Path) -> dict[str, float]:
    listed = read_words(path)
    if listed.counts is None:
        raise MorphError(
            f"{path}: line {listed.uncounted_line} is not a word and its count; correct it"
        )
    return dict(zip(listed.words, listed.counts, strict=True))


def frequency_ranks(zipf: NDArray[np.float64]) -> Indices:
    """Each row's place by frequency, from 0. Of equally common keys, the earlier comes first."""
    ranks = np.empty(len(zipf), np.int64)
    ranks[np.argsort(-zipf, kind="stable")] = np.arange(len(zipf))
    return ranks
