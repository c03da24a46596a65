"""The frozen input of a network: a unit vector for each word of the data."""

import re
import zlib
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from attrs import frozen
from torch import Tensor

from fitter.vectors import Floats, Vectors, unit
from morphdsl.files import to_bytes


@frozen(eq=False)
class Embedding:
    """Only the data's rows of a space, so that the rest can be freed."""

    words: Sequence[str]
    matrix: Floats  # a zero row for a word without a vector

    @classmethod
    def of(cls, words: Sequence[str], vectors: Vectors, rows: Mapping[str, int]) -> "Embedding":
        matrix = np.zeros((len(words), vectors.dimensions), np.float32)
        known = [at for at, word in enumerate(words) if word in rows]
        matrix[known] = vectors.unit_rows(np.array([rows[words[at]] for at in known], np.int64))
        return cls(words, matrix)

    @property
    def unknown(self) -> list[str]:
        return [self.words[at] for at in np.flatnonzero(~self.matrix.any(axis=1)).tolist()]

    def table(self, seed: int) -> Tensor:
        """Row 0 is padding. An unknown word's random vector is the same in every space."""
        matrix = self.matrix.copy()
        for at in np.flatnonzero(~matrix.any(axis=1)).tolist():
            shape = re.sub(r"\d", "0", self.words[at])  # Numbers of one shape share a vector.
            random = np.random.default_rng([seed, checksum(shape)])
            matrix[at] = random.standard_normal(matrix.shape[1])
        return torch.from_numpy(np.pad(unit(matrix), ((1, 0), (0, 0))))


def numbered(words: Sequence[str]) -> dict[str, int]:
    """Each word's row in a table."""
    return {word: row for row, word in enumerate(words, 1)}


def checksum(word: str) -> int:
    """A hash of the word in lower case. Unlike `hash`, it is the same in every process."""
    return zlib.crc32(to_bytes(word.lower()))
