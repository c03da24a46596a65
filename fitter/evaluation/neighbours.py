"""The nearest words by cosine."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np
from attrs import frozen

from fitter.arguments import as_builtin, as_words
from fitter.evaluation.similarity import Guesser
from fitter.parallel import blocks, for_each
from fitter.vectors import Floats, Vectors, inverse, lengths_of, row_blocks, unit
from morphdsl import Keys
from morphdsl.errors import MorphError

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
    """The nearest other keys for each word. An unlisted one gets `guess`, or else its n-grams."""
    words, count = as_words(words), as_builtin(count)
    vectors = vectors.with_pattern(key_pattern)
    keys, guess = vectors.keys, guess or vectors.from_ngrams
    rows = keys.find(words)
    queries = vectors.matrix[[rows.get(word, 0) for word in words]]
    for at, word in enumerate(words):
        if word not in rows:
            queries[at] = guess([word])[0]
            if not queries[at].any():
                raise missing_word(keys, word)
    found = nearest(vectors, queries, [rows.get(word, -1) for word in words], count)
    return dict(zip(words, found, strict=True))


def nearest(
    vectors: Vectors, queries: Floats, own_rows: Sequence[int], count: int
) -> list[list[Neighbour]]:
    """The nearest keys to each query, other than the query's own row (-1 if it has none)."""
    found = []
    for part in blocks(len(queries), _QUERIES_AT_ONCE):
        all_cosines = _cosines(vectors.matrix, unit(queries[part]))
        for cosines, own in zip(all_cosines, own_rows[part], strict=True):
            size = min(count + 1, len(cosines))
            best = np.argpartition(cosines, -size)[-size:]
            best = best[np.lexsort((best, -cosines[best]))]  # Of equals, the earlier row leads.
            rows = best[best != own][:count].tolist()
            found.append([Neighbour(vectors.words[row], float(cosines[row])) for row in rows])
    return found


def _cosines(matrix: Floats, queries: Floats) -> Floats:
    cosines = np.empty((len(queries), len(matrix)), np.float32)

    def fill(rows: slice) -> None:
        block, out = matrix[rows], cosines[:, rows]
        for part in blocks(len(block), _CACHED_ROWS):
            dot_products = (block[part] @ queries.T).T
            out[:, part] = dot_products * inverse(lengths_of(block[part]))

    for_each(fill, row_blocks(matrix))
    return cosines


def missing_word(keys: Keys, word: str) -> MorphError:
    """The error for a word that has no vector, with the likeliest remedy."""
    hint = keys.pattern_hint()
    if not hint:
        hint = "`fitter extend` makes vectors for unseen words."
        beginning = word[:3].lower()
        candidates = [other for other in keys.words if other.startswith(beginning)][:5000]
        close = get_close_matches(word[:100], list(dict.fromkeys(candidates)), n=3)
        if close:
            hint = f"Did you mean {', '.join(close)}? {hint}"
    return MorphError(f"`{word}` has no vector. {hint}")
