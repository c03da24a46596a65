"""Recognising the vectors that a model was trained on."""

import numpy as np
from attrs import field, frozen

from fitter.vectors import Floats, Vectors, lengths_of
from morphdsl.arrays import Indices
from morphdsl.files import from_bytes, to_bytes

PROJECTIONS = 4
MOST_KEYS = 2048

_LONGEST_KEY = 100
# This is a share of a vector's length. A text format rounds far less, and a fit moves far more.
_TOLERANCE = 0.02


@frozen(eq=False)
class Fingerprint:
    """Some keys of a space, each with its vector's projections on a few fixed directions."""

    keys: list[str] = field(repr=False)
    projections: Floats = field(repr=False)

    @classmethod
    def of(cls, vectors: Vectors, rows: Indices, count: int) -> "Fingerprint":
        """A fingerprint of at most `count` of these rows, which are in order.

        Half are the first rows, which `--limit` keeps. The others are spread over the rest.
        """
        first, rest = rows[: count // 2], rows[count // 2 :]
        step = len(rest) // (count - len(first)) + 1
        chosen = [row for row in np.r_[first, rest[::step]] if _can_be_stored(vectors.words[row])]
        return cls([vectors.words[row] for row in chosen], _project(vectors.matrix[chosen]))

    @classmethod
    def decoded(cls, keys: bytes, projections: Floats) -> "Fingerprint":
        lines = from_bytes(keys).split("\n")[:-1]
        if len(lines) != len(projections):
            raise ValueError("the fingerprint's keys and projections differ in number")
        return cls(lines, projections)

    def encoded_keys(self) -> bytes:
        return to_bytes("".join(f"{key}\n" for key in self.keys))

    @property
    def size(self) -> int:
        """The bytes that it takes in a file."""
        return len(self.encoded_keys()) + self.projections.nbytes

    def compare(self, vectors: Vectors) -> tuple[Indices, Indices]:
        """Of the rows that have one of its keys, those with the same vector and the others."""
        positions = {key: position for position, key in enumerate(self.keys)}
        rows = np.flatnonzero([key in positions for key in vectors.words])
        expected = self.projections[[positions[vectors.words[row]] for row in rows]]
        matrix = vectors.matrix[rows]
        errors = np.abs(_project(matrix) - expected).max(axis=1)
        is_same = errors <= _TOLERANCE * lengths_of(matrix)
        return rows[is_same], rows[~is_same]


def _can_be_stored(key: str) -> bool:
    return len(key) <= _LONGEST_KEY and "\n" not in key


def _project(matrix: Floats) -> Floats:
    """Saved models hold these numbers, so any change to them needs a new format version."""
    squares = np.arange(1, matrix.shape[1] + 1) ** 2
    directions = np.cos(np.outer(squares, np.arange(1, PROJECTIONS + 1)))
    return np.asarray(np.einsum("ij,jk->ik", matrix, directions), np.float32)
