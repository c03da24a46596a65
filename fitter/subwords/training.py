"""Fitting the vectors of n-grams to those of the known words."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from fitter.arguments import as_builtin, as_words
from fitter.progress import Progress, silent
from fitter.subwords.descent import Problem
from fitter.subwords.fingerprint import MOST_KEYS, Fingerprint
from fitter.subwords.model import SubwordModel, weigh_rows
from fitter.subwords.ngrams import Splitter
from fitter.subwords.placement import Placement
from fitter.subwords.recipes import Recipe, recipe_of
from fitter.subwords.sharing import Sharing, share_rows
from fitter.subwords.solving import Targets, solve, solve_transposed
from fitter.subwords.storage import fixed_bytes
from fitter.vectors import Floats, Vectors, inverse, row_lengths, unit
from morphdsl import Keys
from morphdsl.arrays import Hashes, Indices, Mask, among
from morphdsl.errors import MorphError

_STEP = 0.9
_DECAY = 0.65
_RIDGE = 0.2
_PLACEMENT_SAMPLE = 20_000
_BYTES_FOR_A_FINGERPRINT_KEY = 2500
_DIMENSIONS_FOR_A_WORD = 2  # With this many for each new word, the transposed descent is quicker.


@frozen(eq=False)
class _Training:
    """All of a model but its table, and the problem whose solution is that table."""

    splitter: Splitter
    placement: Placement
    fingerprint: Fingerprint
    hashes: Hashes  # sorted
    rows: Indices  # of each of those n-grams
    weights: Floats  # of each of those n-grams
    problem: Problem
    targets: Targets
    dimensions: int
    epochs: int

    def model(self, threads: int | None, progress: Progress) -> SubwordModel:
        used, rows = np.unique(self.rows, return_inverse=True)
        table = solve(
            self.problem, self.targets, self.dimensions, self.epochs, used, threads, progress
        )
        rows = rows.astype(np.int32)
        return SubwordModel(
            self.splitter, self.placement, self.hashes, rows, self.weights, table, self.fingerprint
        )

    def directions(
        self, keys: Sequence[str], threads: int | None, progress: Progress
    ) -> tuple[Floats, Mask]:
        """The model's directions for these keys, within rounding, by the quicker way."""
        if not len(self.hashes) or len(keys) * _DIMENSIONS_FOR_A_WORD > self.dimensions:
            return self.model(threads, progress).directions(keys, threads)
        bags = self.splitter.bags(keys)
        rows, weights, has_evidence = weigh_rows(bags, self.hashes, self.rows, self.weights)
        sums = solve_transposed(
            self.problem,
            self.targets,
            self.dimensions,
            self.epochs,
            rows,
            weights,
            threads,
            progress,
        )
        return unit(sums) * has_evidence[:, None], has_evidence


def train_subwords(
    vectors: Vectors,
    *,
    preset: str | Recipe = "default",
    key_pattern: str | None = None,
    max_bytes: int | None = None,
    only_for: Sequence[str] | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
) -> SubwordModel:
    """Train a model whose file is at most `max_bytes` long.

    With `only_for`, it keeps just the n-grams of those keys, which saves time and memory.
    """
    vectors = vectors.with_pattern(key_pattern)
    progress("Finding n-grams", None)
    training = _prepare(vectors, recipe_of(preset), max_bytes, only_for, seed, threads)
    return training.model(threads, progress)


def predict_directions(
    vectors: Vectors,
    keys: Sequence[str],
    preset: str | Recipe,
    max_bytes: int | None,
    seed: int,
    threads: int | None,
    progress: Progress,
) -> tuple[Placement, Floats, Mask]:
    """The placement of the model that `train_subwords` gives, and its `directions` for the keys."""
    progress("Finding n-grams", None)
    training = _prepare(vectors, recipe_of(preset), max_bytes, keys, seed, threads)
    directions, has_evidence = training.directions(keys, threads, progress)
    return training.placement, directions, has_evidence


def _prepare(
    vectors: Vectors,
    recipe: Recipe,
    max_bytes: int | None,
    only_for: Sequence[str] | None,
    seed: int,
    threads: int | None,
) -> _Training:
    dimensions, keys = vectors.dimensions, vectors.keys
    splitter = Splitter(recipe.shortest, recipe.longest, not recipe.plain, keys.pattern)
    room = _room_for_rows(as_builtin(max_bytes), splitter, dimensions)
    lengths = row_lengths(vectors.matrix, np.arange(len(vectors)), threads)
    trained = _training_rows(keys, lengths)
    fingerprint = Fingerprint.of(vectors, trained, _fingerprint_keys(room))
    if room is not None:
        room -= fingerprint.size
    order = np.random.default_rng(seed).permutation(trained)
    length = float(np.median(lengths[order]))
    bags = splitter.bags([vectors.words[row] for row in order.tolist()])
    sharing = share_rows(bags, row_bytes=2 * dimensions, most_bytes=room)

    # Every row is trained, but the model holds only the `kept` n-grams, sorted by hash.
    kept = np.flatnonzero(sharing.rows >= 0)
    ngrams_per_row = np.bincount(sharing.rows[kept]).astype(np.float32)
    if only_for is not None:
        wanted = np.sort(splitter.bags(as_words(only_for)).hashes.view(np.int64))
        kept = kept[among(bags.hashes[kept].view(np.int64), wanted)]
    kept = kept[np.argsort(bags.hashes[kept])]
    hashes = bags.hashes[kept]
    del bags

    if recipe.plain:
        placement = Placement.plain(length, dimensions)
        weights, problem = _mean_of_ngrams(sharing, ngrams_per_row, dimensions)
        factors = np.full(len(order), 1 / length, np.float32)
    else:
        placement = Placement.whitened(length, vectors.unit_rows(order[:_PLACEMENT_SAMPLE]))
        weights, problem = _weighted_ridge(sharing, ngrams_per_row)
        factors = inverse(lengths[order])

    def targets(words: slice, columns: slice) -> Floats:
        values: Floats = vectors.matrix[order[words], columns] * factors[words, None]
        values -= placement.centre[columns]
        return values

    rows = sharing.rows[kept]
    return _Training(
        splitter=splitter,
        placement=placement,
        fingerprint=fingerprint,
        hashes=hashes,
        rows=rows,
        weights=weights[rows],
        problem=problem,
        targets=targets,
        dimensions=dimensions,
        epochs=recipe.epochs,
    )


def _room_for_rows(max_bytes: int | None, splitter: Splitter, dimensions: int) -> int | None:
    if max_bytes is None:
        return None
    fixed = fixed_bytes(splitter, dimensions)
    if max_bytes < 2 * fixed:
        raise MorphError(
            f"the size limit is {max_bytes:,} bytes, but a model of {dimensions} dimensions needs "
            f"at least {2 * fixed:,}; raise it"
        )
    return max_bytes - fixed


def _fingerprint_keys(room: int | None) -> int:
    """How many keys the fingerprint may have. Under a size cap it takes about a hundredth."""
    if room is None:
        return MOST_KEYS
    return min(MOST_KEYS, room // _BYTES_FOR_A_FINGERPRINT_KEY + 1)


def _training_rows(keys: Keys, lengths: Floats) -> Indices:
    """The rows that have both a word and a vector other than zero."""
    has_word = np.fromiter(map(bool, keys.words), bool, len(keys))
    if keys.pattern and not has_word.any():
        hint = keys.pattern_hint() or "Leave the pattern out."
        raise MorphError(f"no key has the shape `{keys.pattern}`. {hint}")
    rows = np.flatnonzero(has_word & (lengths > 0) & np.isfinite(lengths))
    if not len(rows):
        raise MorphError("no word has a vector other than zero, so there is nothing to learn from")
    return rows


def _mean_of_ngrams(
    sharing: Sharing, ngrams_per_row: Floats, dimensions: int
) -> tuple[Floats, Problem]:
    """The paper's update: the error over the number of dimensions, added to each n-gram."""
    counts = sharing.word_totals(ngrams_per_row)
    steps = counts / np.float32(dimensions)
    problem = Problem(sharing.starts, sharing.members, ngrams_per_row, inverse(counts), steps)
    return np.ones_like(ngrams_per_row), problem


def _weighted_ridge(sharing: Sharing, ngrams_per_row: Floats) -> tuple[Floats, Problem]:
    """Ridge regression on idf-weighted n-grams.

    Each word's weights are scaled to length 1, so that any step below 2 converges.
    """
    weights = (np.log1p(len(sharing.starts) / sharing.counts) ** 2).astype(np.float32)
    weights /= weights.max(initial=1)
    scales = inverse(np.sqrt(sharing.word_totals(weights * ngrams_per_row)))
    steps = np.full(len(scales), _STEP / (1 + _RIDGE), np.float32)
    return weights, Problem(
        sharing.starts, sharing.members, weights * ngrams_per_row, scales, steps, _RIDGE, _DECAY
    )
