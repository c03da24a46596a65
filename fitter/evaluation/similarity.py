"""Agreement between cosines and human ratings."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import NDArray

from fitter.evaluation.ratings import Ratings, load_ratings
from fitter.parallel import blocks
from fitter.vectors import Floats, Vectors, unit
from morphdsl.arrays import Indices, Mask

Doubles = NDArray[np.float64]
# A guesser makes vectors for words that have none. It returns a zero row where it cannot.
Guesser = Callable[[Sequence[str]], Floats]

RESAMPLES = 1000
_PAIRS_AT_ONCE = 2**14
_BANDS = {
    "rare (Zipf < 3)": (-np.inf, 3),
    "middle (3 to 4)": (3, 4),
    "common (4 and up)": (4, np.inf),
}


@frozen
class Comparison:
    """Both spaces on the pairs that both know, with a 95% paired bootstrap interval."""

    rho: float | None  # This is the other space's score.
    difference: float | None
    interval: tuple[float, float] | None


@frozen
class Evaluation:
    dataset: str
    rho: float | None  # None if there are too few pairs to rank
    covered: int
    pairs: int
    against: Comparison | None = None
    bands: list["Evaluation"] = field(factory=list)


def evaluate(
    vectors: Vectors,
    ratings: Ratings | str | Path,
    *,
    against: Vectors | None = None,
    frequencies: Sequence[float] | Doubles | None = None,
    key_pattern: str | None = None,
    guess: Guesser | None = None,
) -> Evaluation:
    """Spearman's ρ over the pairs whose words have vectors.

    An unlisted word gets its vector from `guess`, or else from the space's own n-grams.
    With the Zipf frequency of each of `ratings.words`, also by the band of a pair's rarer word.
    """
    if not isinstance(ratings, Ratings):
        ratings = load_ratings(ratings)
    human = np.array([score for _, _, score in ratings.pairs])
    cosines = rated_cosines(vectors.with_pattern(key_pattern), ratings, guess)
    covered = ~np.isnan(cosines)
    other_cosines = None
    if against is not None:
        other_cosines = rated_cosines(against.with_pattern(key_pattern), ratings)
        covered &= ~np.isnan(other_cosines)

    def score_pairs(name: str, chosen: Mask) -> Evaluation:
        used = chosen & covered
        comparison = None
        if other_cosines is not None:
            comparison = compare(human[used], cosines[used], other_cosines[used])
        rho = _float_or_none(spearman(human[used], cosines[used]))
        return Evaluation(name, rho, int(used.sum()), int(chosen.sum()), comparison)

    bands = []
    if frequencies is not None:
        zipf = dict(zip(ratings.words, frequencies, strict=True))
        rarer = np.array([min(zipf[left], zipf[right]) for left, right, _ in ratings.pairs])
        for name, (low, high) in _BANDS.items():
            bands.append(score_pairs(name, (low <= rarer) & (rarer < high)))
    return evolve(score_pairs(ratings.name, np.ones(len(human), bool)), bands=bands)


def rated_cosines(vectors: Vectors, ratings: Ratings, guess: Guesser | None = None) -> Doubles:
    """The cosine of each pair, or NaN where a word has no vector."""
    words, rows = ratings.words, ratings.rows_in(vectors.keys)
    units = vectors.unit_rows(np.array([rows.get(word, 0) for word in words], np.int64))
    unknown = [at for at, word in enumerate(words) if word not in rows]
    if unknown:
        guess = guess or vectors.from_ngrams
        guessed = unit(guess([words[at] for at in unknown]))
        units[unknown] = np.where(guessed.any(axis=1, keepdims=True), guessed, np.nan)
    position = {word: at for at, word in enumerate(words)}
    left = np.array([position[word] for word, _, _ in ratings.pairs], np.int64)
    right = np.array([position[word] for _, word, _ in ratings.pairs], np.int64)
    cosines = np.empty(len(left))
    for part in blocks(len(left), _PAIRS_AT_ONCE):
        cosines[part] = np.einsum("ij,ij->i", units[left[part]], units[right[part]])
    return cosines.round(6)  # Rounding lets equal vectors tie in rank.


def spearman(left: Doubles, right: Doubles) -> float:
    """Spearman's ρ. It is NaN if either side is constant."""
    return _correlation(_centred_ranks(_levels(left)), _centred_ranks(_levels(right)))


def compare(human: Doubles, own: Doubles, other: Doubles) -> Comparison:
    other_rho = spearman(human, other)
    difference = _float_or_none(spearman(human, own) - other_rho)
    if difference is None:
        return Comparison(_float_or_none(other_rho), None, None)
    # The values are sorted just once, and each resample is then ranked by counting.
    levels = [_levels(values) for values in (human, own, other)]
    random, differences = np.random.default_rng(0), []
    for _ in range(RESAMPLES):
        drawn = random.integers(len(human), size=len(human))
        rated, ours, theirs = (_centred_ranks(each[drawn]) for each in levels)
        differences.append(_correlation(rated, ours) - _correlation(rated, theirs))
    low, high = np.nanpercentile(differences, [2.5, 97.5])
    return Comparison(other_rho, difference, (float(low), float(high)))


def _levels(values: Doubles) -> Indices:
    """The position of each value among the distinct values, in order."""
    return np.unique(values, return_inverse=True)[1]


def _centred_ranks(levels: Indices) -> Doubles:
    """Ranks less their mean, where equal values share their mean rank.

    `scipy.stats.rankdata` would sort again, and its import would take a third of `fitter eval`.
    """
    counts = np.bincount(levels)
    ranks: Doubles = counts.cumsum() - (counts + len(levels)) / 2
    return ranks[levels]


def _correlation(left: Doubles, right: Doubles) -> float:
    """Pearson's r of two series whose means are 0."""
    spread = math.sqrt(np.einsum("i,i", left, left) * np.einsum("i,i", right, right))
    return float(np.einsum("i,i", left, right)) / spread if spread else math.nan


def _float_or_none(value: float) -> float | None:
    return None if math.isnan(value) else value
