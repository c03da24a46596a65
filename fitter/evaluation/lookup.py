"""Finding the key for a word that someone typed."""

import unicodedata
from collections.abc import Iterable, Sequence

from morphdsl.matching.keys import split_keys


def find_rows(
    keys: Sequence[str],
    words: Iterable[str],
    *,
    key_pattern: str | None = None,
    exact_first: bool = True,
) -> dict[str, int]:
    """The exact key of each word, or else the commonest key that differs only in case.

    Frequency lists ignore case, so among such keys the earliest row counts as the commonest.
    """
    words = set(words)
    folded = {_folded(word) for word in words}
    exact: dict[str, int] = {}
    loose: dict[str, int] = {}
    for spellings in [keys, split_keys(keys, key_pattern)[0]] if key_pattern else [keys]:
        for row, key in enumerate(spellings):
            if _folded(key) in folded:
                exact.setdefault(key, row)
                loose.setdefault(_folded(key), row)
    rows = {word: loose[_folded(word)] for word in words if _folded(word) in loose}
    return rows | {word: exact[word] for word in words if word in exact and exact_first}


def _folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()
