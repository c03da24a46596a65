"""A trained bag of subwords."""

from collections.abc import Sequence

import numpy as np
from attrs import field, frozen

from fitter.parallel import blocks
from fitter.subwords.ngrams import Splitter, words_and_tags
from fitter.vectors import Floats, unit
from morphdsl.arrays import Hashes, Indices

_WORDS_AT_ONCE = 2**11


@frozen(eq=False)
class SubwordModel:
    """The n-gram `hashes[i]` has the vector `weights[i] * table[rows[i]]`."""

    splitter: Splitter
    key_pattern: str | None
    length: float
    centre: Floats = field(repr=False)
    hashes: Hashes = field(repr=False)  # in order
    rows: Indices = field(repr=False)
    weights: Floats = field(repr=False)
    table: Floats = field(repr=False)

    def directions(self, keys: Sequence[str]) -> Floats:
        from scipy.sparse import csr_array

        out = np.zeros((len(keys), len(self.centre)), np.float32)
        for part in blocks(len(keys) if len(self.hashes) else 0, _WORDS_AT_ONCE):
            bags = self.splitter.bags(*words_and_tags(keys[part], self.key_pattern))
            places = np.searchsorted(self.hashes, bags.hashes).clip(max=len(self.hashes) - 1)
            known = self.hashes[places] == bags.hashes
            rows, columns = np.unique(self.rows[places], return_inverse=True)
            weights = (self.weights[places] * known)[bags.members]
            shape = (part.stop - part.start, len(rows))
            sums = (
                csr_array((weights, columns[bags.members], bags.starts), shape) @ self.table[rows]
            )
            telling = np.r_[0, np.cumsum((known & (bags.lengths >= 3))[bags.members])]
            out[part] = unit(sums) * (np.diff(telling[bags.starts]) > 0)[:, None]
        return out

    def placed(self, directions: Floats) -> Floats:
        found = directions.any(axis=1, keepdims=True)
        return unit(unit(directions) + self.centre) * found * np.float32(self.length)

    def embed(self, keys: Sequence[str]) -> Floats:
        return self.placed(self.directions(keys))
