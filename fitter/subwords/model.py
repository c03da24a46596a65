"""A trained bag of subwords."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fitter.arguments import as_words
from fitter.parallel import blocks, for_each
from fitter.subwords.fingerprint import Fingerprint
from fitter.subwords.ngrams import Bags, Splitter
from fitter.subwords.placement import Placement
from fitter.vectors import Floats, Vectors, lengths_of, unit
from morphdsl.arrays import Hashes, Indices, Mask
from morphdsl.errors import MorphError

_WORDS_AT_ONCE = 2**10

# These are for a model with no fingerprint to go by.
_FIRST_ROWS = 20_000
_CHECKED_WORDS = 200
_WORDS_FOR_A_MEAN = 20
_LEAST_COSINE = 0.1
_LARGEST_ERROR = 0.35
_MOST_MOVED = 0.05


@frozen(eq=False)
class SubwordModel:
    """The n-gram `hashes[i]` has the vector `weights[i] * table[rows[i]]`."""

    splitter: Splitter
    placement: Placement
    hashes: Hashes = field(repr=False)  # sorted
    rows: Indices = field(repr=False)
    weights: Floats = field(repr=False)
    table: NDArray[np.float16] = field(repr=False)
    fingerprint: Fingerprint = field(repr=False)

    @property
    def dimensions(self) -> int:
        return int(self.table.shape[1])

    def embed(self, keys: Sequence[str] | str) -> Floats:
        """A row for each string, from its spelling alone; zero if none of its n-grams is known."""
        rows, has_evidence = self.directions(as_words(keys))
        self.placement.place(rows, has_evidence)
        return rows

    def directions(self, keys: Sequence[str], threads: int | None = None) -> tuple[Floats, Mask]:
        """The unit sum of each key's n-grams, and whether the model knows one that is evidence."""
        directions = np.zeros((len(keys), self.dimensions), np.float32)
        has_evidence = np.zeros(len(keys), bool)

        def fill(part: slice) -> None:
            bags = self.splitter.bags(keys[part])
            rows, row_weights, has_evidence[part] = weigh_rows(
                bags, self.hashes, self.rows, self.weights
            )
            sums = row_weights @ self.table[rows].astype(np.float32)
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
        """Refuse any vectors but the model's own, which may have been cut, rounded or extended."""
        if self.dimensions != vectors.dimensions:
            raise MorphError(
                f"the subword model has {self.dimensions} dimensions but the vectors have "
                f"{vectors.dimensions}; use the model that was trained on these vectors"
            )
        same, changed = self.fingerprint.compare(vectors)
        if len(same):
            belongs = self._were_added(vectors, changed, after=same[-1])
        elif len(changed):
            belongs = False
        else:  # The model has format version 1, or the vectors have none of its sampled keys.
            belongs = self._predicts(vectors) and self._restores(vectors)
        if not belongs:
            raise MorphError(
                "the subword model was trained on other vectors, or on these before they were "
                "fitted or rescaled; train one on these with `fitter extend --save-model`"
            )

    def _were_added(self, vectors: Vectors, rows: Indices, after: int) -> bool:
        """Whether these rows are what `extend` gave to words that `--limit` had cut off."""
        return bool((rows > after).all() and self._have_our_length(vectors, rows).all())

    def _have_our_length(self, vectors: Vectors, rows: Indices) -> Mask:
        """Which rows are as long as every vector that the model makes."""
        return np.isclose(lengths_of(vectors.matrix[rows]), self.placement.length, rtol=1e-3)

    def _predicts(self, vectors: Vectors) -> bool:
        """Whether the spelling of the known words points towards their vectors."""
        words, targets = self._sample(vectors)
        directions, has_evidence = self.directions(words)
        directions, targets = directions[has_evidence], targets[has_evidence]
        if len(targets) >= _WORDS_FOR_A_MEAN:  # A direction that all words share proves nothing.
            directions = directions - directions.mean(axis=0)
            targets = targets - targets.mean(axis=0)
        cosines = np.einsum("ij,ij->i", unit(directions), unit(targets))
        return not len(cosines) or bool(cosines.mean() >= _LEAST_COSINE)

    def _restores(self, vectors: Vectors) -> bool:
        """Whether the known words are where they were, if the model holds enough to tell.

        Ridge regression leaves a word's error in the row of the n-grams that only it has. So its
        vector lies in the plane of that row and its prediction. A size cap drops such rows, and
        the paper's recipe has no ridge.
        """
        if not self.splitter.folded or not len(self.hashes):
            return True
        words, targets = self._sample(vectors)
        directions, _ = self.directions(words)
        errors = []
        for word, direction, target in zip(words, directions, unit(targets), strict=True):
            positions, known = _find(self.splitter.bags([word]).hashes, self.hashes)
            rarest = positions[self.weights[positions] == 1]
            if known.all() and len(rarest):
                plane = np.column_stack([direction, self.table[self.rows[rarest[0]]]])
                nearest = plane @ np.linalg.lstsq(plane, target)[0]
                errors.append(np.linalg.norm(target - nearest))
        if len(errors) <= len(words) / 2:
            return True
        return bool(np.mean(np.greater(errors, _LARGEST_ERROR)) <= _MOST_MOVED)

    def _sample(self, vectors: Vectors) -> tuple[list[str], Floats]:
        """Some of the first words, with what training would have taken for their targets."""
        stop = min(len(vectors), _FIRST_ROWS)
        rows = np.arange(0, stop, stop // _CHECKED_WORDS + 1)
        rows = rows[vectors.matrix[rows].any(axis=1)]
        were_added = self._have_our_length(vectors, rows)
        if not were_added.all():
            rows = rows[~were_added]
        words = [vectors.words[row] for row in rows]
        return words, vectors.unit_rows(rows) - self.placement.centre


def weigh_rows(
    bags: Bags, hashes: Hashes, rows: Indices, weights: Floats
) -> tuple[Indices, csr_array, Mask]:
    """The table rows that some words need, each word's weights on them, and which have evidence.

    The last three arguments are a model's, which must have at least one n-gram.
    """
    positions, known = _find(bags.hashes, hashes)
    evidence_so_far = np.r_[0, np.cumsum((known & bags.is_evidence)[bags.members])]
    has_evidence = np.diff(evidence_so_far[bags.starts]) > 0
    needed, columns = np.unique(rows[positions], return_inverse=True)
    cells = (weights[positions] * known)[bags.members], columns[bags.members], bags.starts
    return needed, csr_array(cells, (len(has_evidence), len(needed))), has_evidence


def _find(wanted: Hashes, hashes: Hashes) -> tuple[Indices, Mask]:
    """The position of each wanted n-gram among the sorted hashes, and whether it is there."""
    positions = np.searchsorted(hashes, wanted).clip(max=len(hashes) - 1)
    return positions, hashes[positions] == wanted
