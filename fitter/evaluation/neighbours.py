"""The nearest words by cosine."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np
from attrs import frozen

from fitter.evaluation.lookup import find_rows
from fitter.evaluation.similarity import Guesser
from fitter.parallel import blocks, for_each
from fitter.vectors import Floats, Vectors, inverse, lengths_of, row_blocks, unit
from morphdsl.errors import MorphError
from morphdsl.matching.keys import key_pattern_hint

_QUERIES_AT_ONCE = 32
_CACHED_ROWS = 256


@frozen
class Neighbour:
    word: str
    cosine: float


def neighbours(
    vectors: Vectors,
    words: Sequence[str] | str,
    count: int = 10,
    *,
    key_pattern: str | None = None,
    guess: Guesser | None = None,
) -> dict[str, list[Neighbour]]:
    """The nearest other keys for each word."""
    words = [words] if isinstance(words, str) else words
    rows = find_rows(vectors.words, words, key_pattern=key_pattern)
    queries = vectors.matrix[[rows.get(word, 0) for word in words]]
    for at, word in enumerate(words):
        if word not in rows:
            queries[at] = guess([word])[0] if guess else 0
            if not queries[at].any():
                raise missing_word(vectors.words, word)
    found = nearest(vectors, queries, [rows.get(word, -1) for word in words], count)
    return dict(zip(words, found, strict=True))


def nearest(
    vectors: Vectors, queries: Floats, own_rows: Sequence[int], count: int
) -> list[list[Neighbour]]:
    found = []
    for part in blocks(len(queries), _QUERIES_AT_ONCE):
        every = _cosines(vectors.matrix, unit(queries[part]))
        for cosines, own in zip(every, own_rows[part], strict=True):
            size = min(count + 1, len(cosines))
            best = np.argpartition(cosines, -size)[-size:]
            best = best[np.lexsort((best, -cosines[best]))]
            rows = best[best != own][:count].tolist()
            found.append([Neighbour(vectors.words[row], float(cosines[row])) for row in rows])
    return found


def _cosines(matrix: Floats, queries: Floats) -> Floats:
    cosines = np.empty((len(queries), len(matrix)), np.float32)

    def fill(rows: slice) -> None:
        block, out = matrix[rows], cosines[:, rows]
        for part in blocks(len(block), _CACHED_ROWS):
            out[:, part] = (block[part] @ queries.T).T * inverse(lengths_of(block[part]))

    for_each(fill, row_blocks(matrix))
    return cosines


def missing_word(keys: Sequence[str], word: str) -> MorphError:
    alike = [key for key in keys if key.startswith(word[:3].lower())][:5000]
    close = get_close_matches(word[:100], alike, n=3)
    spelled = f"Did you mean {', '.join(close)}? " if close else ""
    hint = key_pattern_hint(keys) or f"{spelled}`fitter extend` makes vectors for unseen words."
    return MorphError(f"`{word}` has no vector. {hint}")
