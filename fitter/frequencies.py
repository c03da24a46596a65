"""How common each key is. Row order does not tell: some spaces are alphabetical."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from morphdsl.arrays import Indices
from morphdsl.errors import MorphError
from morphdsl.files.frequency import frequency_bands
from morphdsl.files.lists import read_words
from morphdsl.matching.keys import split_keys


def read_counts(path: Path) -> dict[str, float]:
    listed = read_words(path)
    if listed.counts is None:
        raise MorphError(
            f"{path}: line {listed.uncounted_line} is not a word and its count; correct it"
        )
    return dict(zip(listed.words, listed.counts, strict=True))


def zipf_frequencies(
    keys: Sequence[str],
    language: str | None,
    counts: Mapping[str, float] | None = None,
    key_pattern: str | None = None,
) -> NDArray[np.float64]:
    """log10 of each key's occurrences in a billion words, by the counts or else by wordfreq."""
    words = split_keys(keys, key_pattern)[0] if key_pattern else keys
    if counts is not None:
        found = [
            counts.get(key) or counts.get(word, 0) for key, word in zip(keys, words, strict=True)
        ]
        shares = np.maximum(found, 0) / max(sum(counts.values()), 1e-300)
        zipf: NDArray[np.float64] = np.log10(1 + shares * 1e9)
        return zipf
    bands = frequency_bands(language) if language else None
    if bands is None:
        lacking = f"wordfreq has none for `{language}`" if language else "no language is named"
        raise MorphError(
            f"this needs word frequencies, and {lacking}; "
            "give --language CODE, or --counts FILE with a word and its count on each line"
        )
    known = _zipf_by_word(bands)
    return np.array([known.get(word.casefold(), 0.0) for word in words])


def common_frequencies(
    keys: Sequence[str], language: str | None, key_pattern: str | None, most_words: int
) -> NDArray[np.float64]:
    """The same for wordfreq's commonest words alone. Other keys, or other languages, get 0.

    wordfreq has one figure for house, House and HOUSE. Most of it belongs to the key that comes
    first, so each later one counts as ten times as rare.
    """
    bands = frequency_bands(language, most_words) if language else None
    if bands is None:
        return np.zeros(len(keys))
    known = _zipf_by_word(bands)
    words = split_keys(keys, key_pattern)[0] if key_pattern else keys
    zipf = np.zeros(len(keys))
    for row, word in enumerate(map(str.casefold, words)):
        if word in known:
            zipf[row] = known[word]
            known[word] = max(known[word] - 1, 0)
    return zipf


def _zipf_by_word(bands: list[list[str]]) -> dict[str, float]:
    return {word: 9 - index / 100 for index, band in enumerate(bands) for word in band}


def frequency_ranks(zipf: NDArray[np.float64]) -> Indices:
    """Each row's place by frequency, from 0. Of equally common keys, the earlier comes first."""
    ranks = np.empty(len(zipf), np.int64)
    ranks[np.argsort(-zipf, kind="stable")] = np.arange(len(zipf))
    return ranks
