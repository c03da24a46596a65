"""The table from which a fastText or floret model makes a vector for any word."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import NDArray

from morphdsl.arrays import Indices

Floats = NDArray[np.float32]

LONGEST_NGRAM = 100  # This is in characters. Published models stop at 5 or 6.


@frozen(eq=False)
class AffineMap:
    weights: Floats
    offset: Floats

    def apply(self, rows: Floats) -> Floats:
        mapped: Floats = rows @ self.weights
        mapped += self.offset
        return mapped


@frozen(eq=False, kw_only=True)
class NgramTable(ABC):
    """A word's character n-grams are hashed to rows, and its vector is the mean of those rows.

    A fit leaves the rows as they were read, since they may take gigabytes, and adds a map that
    they go through when they are used. The map is affine, so it can also be applied to their mean.
    """

    rows: Floats = field(repr=False)
    mapping: AffineMap | None = field(default=None, repr=False)

    @abstractmethod
    def sums(self, words: Sequence[str]) -> tuple[Floats, Indices]:
        """For each word, the sum of its rows as they were read, and how many there are."""

    def means(self, words: Sequence[str]) -> tuple[Floats, Indices]:
        """For each word, the mean of its mapped rows, and how many there are. None give zeros."""
        sums, counts = self.sums(words)
        sums /= np.maximum(counts, 1).astype(np.float32)[:, None]
        means = self.mapped(sums)
        means[counts == 0] = 0
        return means, counts

    def mapped(self, rows: Floats) -> Floats:
        return rows if self.mapping is None else self.mapping.apply(rows)

    def followed_by(self, later: AffineMap) -> "NgramTable":
        """The same rows, which go through one more map."""
        if self.mapping is not None:
            later = AffineMap(
                self.mapping.weights @ later.weights, later.apply(self.mapping.offset)
            )
        return evolve(self, mapping=later)
