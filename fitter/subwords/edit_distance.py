"""The baseline: an unknown word takes the vector of the nearest key by edit distance."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from fitter.parallel import blocks, usable_cores
from fitter.vectors import Floats, Vectors
from morphdsl import Keys

_DISTANCES_AT_ONCE = 2**24


def nearest_spellings(vectors: Vectors, words: Sequence[str]) -> Floats:
    """Of equally near keys the earliest wins. A word unlike every key gets a zero row."""
    known = vectors.keys.words
    words = Keys(words, vectors.keys.pattern).words_or_texts
    wordless_rows = np.flatnonzero([not word for word in known])
    guesses = np.zeros((len(words), vectors.dimensions), np.float32)
    for part in blocks(len(words), max(1, _DISTANCES_AT_ONCE // len(known))):
        distances = process.cdist(
            words[part], known, scorer=Levenshtein.distance, dtype=np.int32, workers=usable_cores()
        )
        distances[:, wordless_rows] = np.iinfo(np.int32).max
        for at, row in enumerate(distances.argmin(axis=1).tolist(), part.start):
            if Levenshtein.similarity(words[at], known[row]):
                guesses[at] = vectors.matrix[row]
    return guesses
