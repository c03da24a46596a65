"""Fitting the vectors of n-grams to those of the known words."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from fitter.arguments import as_builtin, as_words
from fitter.progress import Progress, silent
from fitter.subwords.descent import Problem
from fitter.subwords.fingerprint import MOST_KEYS, Fingerprint
from fitter.subwords.model import SubwordModel
from fitter.subwords.ngrams import Splitter
from fitter.subwords.placement import Placement
from fitter.subwords.recipes import Recipe, recipe_of
from fitter.subwords.sharing import Sharing, share_rows
from fitter.subwords.solving import solve
from fitter.subwords.storage import fixed_bytes
from fitter.vectors import Floats, Vectors, inverse, row_lengths
from morphdsl import Keys
from morphdsl.arrays import Indices, among
from morphdsl.errors import MorphError

_STEP = 0.9
_DECAY = 0.65
_RIDGE = 0.2
_PLACEMENT_SAMPLE = 20_000
_BYTES_FOR_A_FINGERPRINT_KEY = 2500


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
    recipe = recipe_of(preset)
    dimensions = vectors.dimensions
    keys = vectors.with_pattern(key_pattern).keys
    splitter = Splitter(recipe.shortest, recipe.longest, not recipe.plain, keys.pattern)
    room = _room_for_rows(as_builtin(max_bytes), splitter, dimensions)
    progress("Finding n-grams", None)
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
        scaled = vectors.matrix[order[words], columns] * factors[words, None]
        return scaled - placement.centre[columns]

    used, rows = np.unique(sharing.rows[kept], return_inverse=True)
    table = solve(problem, targets, dimensions, recipe.epochs, used, threads, progress)
    return SubwordModel(
        splitter, placement, hashes, rows.astype(np.int32), weights[used][rows], table, fingerprint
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
    counts = _word_totals(sharing, ngrams_per_row)
    steps = counts / np.float32(dimensions)
    problem = Problem(sharing.starts, sharing.members, ngrams_per_row, inverse(counts), steps)
    return np.ones_like(ngrams_per_row), problem


def _weighted_ridge(sharing: Sharing, ngrams_per_row: Floats) -> tuple[Floats, Problem]:
    """Ridge regression on idf-weighted n-grams.

    Each word's weights are scaled to length 1, so that any step below 2 converges.
    """
    weights = (np.log1p(len(sharing.starts) / sharing.counts) ** 2).astype(np.float32)
    weights /= weights.max(initial=1)
    scales = inverse(np.sqrt(_word_totals(sharing, weights * ngrams_per_row)))
    steps = np.full(len(scales), _STEP / (1 + _RIDGE), np.float32)
    return weights, Problem(
        sharing.starts, sharing.members, weights * ngrams_per_row, scales, steps, _RIDGE, _DECAY
    )


def _word_totals(sharing: Sharing, values: Floats) -> Floats:
    """For each word, the sum of the values of its rows."""
    ones = np.ones(len(sharing.members), np.float32)
    shape = len(sharing.starts) - 1, len(values)
    return np.asarray(csr_array((ones, sharing.members, sharing.starts), shape) @ values)
