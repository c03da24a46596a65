"""A vector space: one matrix and one list of keys."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from attrs import Factory, evolve, field, frozen
from numpy.typing import ArrayLike, NDArray

from fitter.ngram_table import NgramTable
from fitter.parallel import blocks, for_each
from morphdsl import Keys
from morphdsl.arrays import Indices
from morphdsl.errors import MorphError, import_extra

Floats = NDArray[np.float32]

_VALUES_AT_ONCE = 2**21
_CACHED_ROWS = 256


@frozen(eq=False)
class Vectors:
    """Row i of `matrix` is the vector of `words[i]`. Build one with `from_arrays`."""

    words: list[str] = field(repr=False)
    matrix: Floats = field(repr=lambda matrix: f"<{matrix.shape[0]} x {matrix.shape[1]}>")
    notes: tuple[str, ...] = ()  # The reader noticed these things, such as duplicate keys.
    # The same words, with their pattern and their look-ups.
    keys: Keys = field(
        default=Factory(lambda self: Keys(self.words), takes_self=True), kw_only=True, repr=False
    )
    # A fastText or floret model makes vectors for the words that it does not list from this.
    ngrams: NgramTable | None = field(default=None, kw_only=True, repr=False)
    language: str | None = field(default=None, kw_only=True)  # A spaCy pipeline names its own.

    @classmethod
    def from_arrays(cls, words: Iterable[str], matrix: ArrayLike) -> "Vectors":
        keys, rows = list(map(str, words)), np.ascontiguousarray(matrix, np.float32)
        if rows.ndim != 2 or len(rows) != len(keys) or not rows.shape[1]:
            raise MorphError(
                f"there are {len(keys):,} words but the matrix has the shape {rows.shape}; "
                "give one row for each word"
            )
        if len(set(keys)) < len(keys):
            raise MorphError(f"{len(keys) - len(set(keys)):,} words are repeated; keep one of each")
        if (row := first_unusable_row(rows)) is not None:
            raise MorphError(f"the vector of `{keys[row]}` holds NaN or infinity; remove the word")
        return cls(keys, rows)

    @classmethod
    def from_gensim(cls, keyed_vectors: Any) -> "Vectors":
        return cls.from_arrays(keyed_vectors.index_to_key, keyed_vectors.vectors)

    def to_gensim(self) -> Any:
        models = import_extra("gensim.models", "gensim", "Making KeyedVectors")
        keyed_vectors = models.KeyedVectors(self.dimensions)
        keyed_vectors.add_vectors(self.words, self.matrix)
        return keyed_vectors

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.index

    def __getitem__(self, word: str) -> Floats:
        vector: Floats = self.matrix[self.index[word]]
        return vector

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def index(self) -> dict[str, int]:
        return self.keys.rows

    def with_pattern(self, pattern: str | None) -> "Vectors":
        """The same space, its keys read by a pattern such as `en_{word}`; None changes nothing."""
        return evolve(self, keys=Keys.of(self.keys, pattern))

    def from_ngrams(self, words: Sequence[str]) -> Floats:
        """Vectors for unlisted words, as fastText or floret makes them; zeros with no n-grams."""
        if self.ngrams is None:
            return np.zeros((len(words), self.dimensions), np.float32)
        means, _ = self.ngrams.means([self.keys.key_for(word) or word for word in words])
        return means

    def unit_rows(self, rows: Indices | slice) -> Floats:
        return unit(self.matrix[rows])


def row_blocks(matrix: Floats) -> list[slice]:
    return blocks(len(matrix), max(1, _VALUES_AT_ONCE // matrix.shape[1]))


def lengths_of(matrix: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return lengths


def usable_lengths(matrix: Floats) -> Floats:
    """The length of each row, or 0 if it is so small or so large that float32 cannot square it."""
    lengths = lengths_of(matrix)
    lengths[(lengths < 1e-18) | np.isinf(lengths)] = 0
    return lengths


def unit(matrix: Floats) -> Floats:
    """Rows of length 1; a zero row stays zero."""
    return matrix * inverse(lengths_of(matrix))[:, None]


def row_lengths(matrix: Floats, rows: Indices, threads: int | None = None) -> Floats:
    """The usable lengths of some rows, which are in order."""
    lengths = np.empty(len(rows), np.float32)

    def measure(part: slice) -> None:
        chosen = rows[part]
        span = matrix[chosen[0] : chosen[-1] + 1]
        if len(span) < 3 * len(chosen):  # Measuring every row is then quicker than copying some.
            lengths[part] = usable_lengths(span)[chosen - chosen[0]]
        else:
            lengths[part] = usable_lengths(matrix[chosen])

    for_each(measure, blocks(len(rows), max(1, _VALUES_AT_ONCE // matrix.shape[1])), threads)
    return lengths


def pair_cosines(
    matrix: Floats, left: Indices, right: Indices, centre: Floats | None = None
) -> Floats:
    """The cosine of each pair of rows; with a centre, after it is taken from their unit vectors."""
    cosines = np.empty(len(left), np.float32)
    for part in blocks(len(left), _CACHED_ROWS):
        one, other = unit(matrix[left[part]]), unit(matrix[right[part]])
        if centre is not None:
            one, other = unit(one - centre), unit(other - centre)
        cosines[part] = np.einsum("ij,ij->i", one, other)
    return cosines


def inverse(lengths: Floats) -> Floats:
    """One over each length, or 0 for a length of 0."""
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)


def copy_rows(source: Floats, target: Floats, threads: int | None = None) -> Floats:
    for_each(lambda rows: np.copyto(target[rows], source[rows]), row_blocks(source), threads)
    return target


def first_unusable_row(matrix: Floats) -> int | None:
    for rows in row_blocks(matrix):
        finite = np.isfinite(matrix[rows])
        if not finite.all():
            return int(rows.start + np.argmin(finite.all(axis=1)))
    return None
