"""A trained bag of subwords."""

import logging
from collections.abc import Callable, Sequence

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fitter.parallel import blocks, for_each
from fitter.subwords.ngrams import Splitter
from fitter.subwords.placement import Placement
from fitter.vectors import Floats, Vectors, unit
from morphdsl.arrays import Hashes, Indices, Mask
from morphdsl.errors import MorphError

_WORDS_AT_ONCE = 2**10
_CHECKED_WORDS = 100
_LEAST_COSINE = 0.15


@frozen(eq=False)
class SubwordModel:
    """The n-gram `hashes[i]` has the vector `weights[i] * table[rows[i]]`."""

    splitter: Splitter
    placement: Placement
    hashes: Hashes = field(repr=False)  # sorted
    rows: Indices = field(repr=False)
    weights: Floats = field(repr=False)
    table: NDArray[np.float16] = field(repr=False)

    @property
    def dimensions(self) -> int:
        return int(self.table.shape[1])

    def embed(self, keys: Sequence[str] | str) -> Floats:
        """A row for each string, from its spelling alone; zero if none of its n-grams is known."""
        rows, has_evidence = self.directions([keys] if isinstance(keys, str) else keys)
        self.placement.place(rows, has_evidence)
        return rows

    def directions(self, keys: Sequence[str], threads: int | None = None) -> tuple[Floats, Mask]:
        """The unit sum of each key's n-grams, and whether the model knows one that is evidence."""
        directions = np.zeros((len(keys), self.dimensions), np.float32)
        has_evidence = np.zeros(len(keys), bool)

        def fill(part: slice) -> None:
            bags = self.splitter.bags(keys[part])
            positions = np.searchsorted(self.hashes, bags.hashes).clip(max=len(self.hashes) - 1)
            known = self.hashes[positions] == bags.hashes
            evidence_so_far = np.r_[0, np.cumsum((known & bags.is_evidence)[bags.members])]
            has_evidence[part] = np.diff(evidence_so_far[bags.starts]) > 0

            # A sparse matrix of words by table rows sums each word's weighted n-grams.
            rows, columns = np.unique(self.rows[positions], return_inverse=True)
            weights = (self.weights[positions] * known)[bags.members]
            shape = len(bags.starts) - 1, len(rows)
            word_weights = csr_array((weights, columns[bags.members], bags.starts), shape)
            sums = word_weights @ self.table[rows].astype(np.float32)
            if not np.isfinite(sums).all():
                raise MorphError("the subword model is damaged; copy it or train it again")
            directions[part] = unit(sums) * has_evidence[part, None]

        if len(self.hashes):
            for_each(fill, blocks(len(keys), _WORDS_AT_ONCE), threads)
        return directions, has_evidence

    def guesser_for(self, vectors: Vectors) -> Callable[[Sequence[str]], Floats]:
        """What `evaluate` and `neighbours` take as `guess`."""
        self.check_against(vectors)
        return self.embed

    def check_against(self, vectors: Vectors) -> None:
        """Warn of a saved model from another space: its guesses for known words are off."""
        self.check_dimensions(vectors)
        rows = slice(None, None, max(1, len(vectors) // _CHECKED_WORDS))
        guesses = unit(self.embed(vectors.words[rows]))
        if np.mean(np.sum(guesses * vectors.unit_rows(rows), axis=1)) < _LEAST_COSINE:
            logging.getLogger("fitter").warning(
                "warning: the subword model does not predict the words that these vectors have; "
                "was it trained on other vectors?"
            )

    def check_dimensions(self, vectors: Vectors) -> None:
        if self.dimensions != vectors.dimensions:
            raise MorphError(
                f"the subword model has {self.dimensions} dimensions but the vectors have "
                f"{vectors.dimensions}; use the model that was trained on these vectors"
            )
