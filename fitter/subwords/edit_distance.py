"""The baseline: an unknown word takes the vector of the nearest key by edit distance."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from fitter.parallel import blocks, usable_cores
from fitter.vectors import Floats, Vectors
from morphdsl.matching.keys import split_keys

_DISTANCES_AT_ONCE = 2**24


def nearest_spellings(
    vectors: Vectors, words: Sequence[str], key_pattern: str | None = None
) -> Floats:
    """Of equally near keys the earliest wins. A word unlike every key gets a zero row."""
    keys = vectors.words
    if key_pattern:
        keys = split_keys(keys, key_pattern)[0]
        inner = split_keys(words, key_pattern)[0]
        words = [word or bare for word, bare in zip(inner, words, strict=True)]
    unspelled = np.flatnonzero([not key for key in keys])
    guesses = np.zeros((len(words), vectors.dimensions), np.float32)
    for part in blocks(len(words), max(1, _DISTANCES_AT_ONCE // len(keys))):
        distances = process.cdist(
            words[part], keys, scorer=Levenshtein.distance, dtype=np.int32, workers=usable_cores()
        )
        distances[:, unspelled] = np.iinfo(np.int32).max
        for at, row in enumerate(distances.argmin(axis=1).tolist(), part.start):
            if Levenshtein.similarity(words[at], keys[row]):
                guesses[at] = vectors.matrix[row]
    return guesses
