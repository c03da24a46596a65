"""The methods that the paper compares itself with."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fitter.fitting.neighbourhoods import close_pairs
from fitter.jit import kernel
from fitter.parallel import blocks
from fitter.progress import Progress
from fitter.vectors import Floats, inverse, lengths_of
from morphdsl.arrays import Indices, run_starts
from morphdsl.constraints.links import Pairs
from morphdsl.errors import MorphError
from morphdsl.stemming import snowball_stems

ROUNDS = 20
_TERM_WEIGHT = 0.1
_NEIGHBOUR_COSINE = 0.8
_WORDS_AT_ONCE = 2**13


def stem_pairs(words: Sequence[str], language: str | None, zipf: NDArray[np.float64]) -> Pairs:
    """Each word with the commonest word of the same Snowball stem."""
    stems = snowball_stems(words, language) if language else None
    if stems is None:
        raise MorphError("--method stem needs a --language that Snowball has, such as ru")
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(stem, len(numbers)) for stem in stems])
    order = np.lexsort((-zipf, groups))
    commonest = order[run_starts(groups[order])][groups]
    return Pairs.of_rule(np.arange(len(words)), commonest, 0).distinct()


def morph_fix(matrix: Floats, lengths: Floats, attract: Pairs, zipf: NDArray[np.float64]) -> None:
    """Each word takes the direction of the commonest among itself and its partners."""
    by_rank = np.argsort(-zipf, kind="stable")
    rank = np.argsort(by_rank)
    best, pairs = rank.copy(), attract.both_ways()
    np.minimum.at(best, pairs.left, rank[pairs.right])
    # The rarest go first, so that no word is changed before it has lent its vector.
    takers = by_rank[(best != rank)[by_rank]][::-1]
    for part in blocks(len(takers), _WORDS_AT_ONCE):
        rows, lenders = takers[part], by_rank[best[takers[part]]]
        matrix[rows] = matrix[lenders] * (lengths[rows] / lengths[lenders])[:, None]


def retrofit(matrix: Floats, lengths: Floats, attract: Pairs, progress: Progress) -> None:
    """Faruqui et al. (2015): the midpoint of a word's initial vector and its partners' mean."""
    rows, places, units = _unit_copy(matrix, lengths)
    links = attract.both_ways()
    starts, order = _by_word(places[links.left], len(rows))
    partners, scales = places[links.right[order]], inverse(lengths[rows])
    total = np.empty(matrix.shape[1], np.float32)
    for done in range(ROUNDS):
        for at in blocks(len(rows), _WORDS_AT_ONCE):
            _retrofit(units, matrix, rows, scales, starts, partners, at.start, at.stop, total)
        progress("Fitting", (done + 1) / ROUNDS)
    _put_back(matrix, lengths, rows, units)


def counter_fit(
    matrix: Floats, lengths: Floats, attract: Pairs, repel: Pairs, seed: int, progress: Progress
) -> None:
    """Mrkšić et al. (2016). Every term is a bound on a cosine, which the kernel enforces."""
    left, right, cosines = close_pairs(matrix, lengths > 0, _NEIGHBOUR_COSINE, seed, progress)
    near = Pairs.of_rule(left, right, 0)
    free = ~near.within(Pairs.joined([attract, repel]))
    links = Pairs.joined([attract.both_ways(), repel.both_ways(), near[free]])
    sizes = (2 * len(attract), 2 * len(repel), int(free.sum()))
    bounds = np.r_[np.repeat([1.0, 0.0], sizes[:2]), cosines[free]].astype(np.float32)
    signs = np.repeat([1, -1, 1], sizes).astype(np.float32)

    # Neighbours that are in no constraint hold the others in place, and do not move.
    rows, places, units = _unit_copy(matrix, lengths)
    starts, order = _by_word(places[links.left], len(rows))
    others = links.right[order]
    terms = (starts, places[others], others, bounds[order], signs[order])
    scales, total = inverse(lengths_of(matrix)), np.empty(matrix.shape[1], np.float32)
    for done in range(ROUNDS):
        for at in blocks(len(rows), _WORDS_AT_ONCE):
            _counter_fit(units, matrix, scales, terms, at.start, at.stop, total)
        progress("Fitting", (done + 1) / ROUNDS)
    _put_back(matrix, lengths, rows, units)


def _unit_copy(matrix: Floats, lengths: Floats) -> tuple[Indices, Indices, Floats]:
    rows = np.flatnonzero(lengths)
    places = np.full(len(matrix), -1)
    places[rows] = np.arange(len(rows))
    units = matrix[rows]
    units /= lengths[rows, None]
    return rows, places, units


def _put_back(matrix: Floats, lengths: Floats, rows: Indices, units: Floats) -> None:
    units *= (lengths[rows] * inverse(lengths_of(units)))[:, None]
    matrix[rows] = units


def _by_word(words: Indices, count: int) -> tuple[Indices, Indices]:
    starts = np.r_[0, np.cumsum(np.bincount(words, minlength=count))]
    return starts, np.argsort(words, kind="stable")


@kernel
def _retrofit(
    units: Floats,
    source: Floats,
    rows: Indices,
    scales: Floats,
    starts: Indices,
    partners: Indices,
    first: int,
    last: int,
    total: Floats,
) -> None:
    for word in range(first, last):
        for k in range(len(total)):
            total[k] = 0
        for link in range(starts[word], starts[word + 1]):
            partner = partners[link]
            for k in range(len(total)):
                total[k] += units[partner, k]
        row, count = rows[word], np.float32(starts[word + 1] - starts[word])
        for k in range(len(total)):
            units[word, k] = (source[row, k] * scales[word] + total[k] / count) * np.float32(0.5)


@kernel
def _counter_fit(
    units: Floats,
    source: Floats,
    scales: Floats,
    terms: tuple[Indices, Indices, Indices, Floats, Floats],
    first: int,
    last: int,
    total: Floats,
) -> None:
    """Move each word by the mean gradient of its violated terms."""
    starts, places, rows, bounds, signs = terms
    for word in range(first, last):
        own = units[word]
        for k in range(len(total)):
            total[k] = 0
        violated = 0
        for link in range(starts[word], starts[word + 1]):
            moves = places[link] >= 0
            other = units[places[link]] if moves else source[rows[link]]
            scale = np.float32(1) if moves else scales[rows[link]]
            cosine = np.float32(0)
            for k in range(len(total)):
                cosine += own[k] * other[k] * scale
            sign = signs[link]
            if sign * (bounds[link] - cosine) > 0:
                violated += 1
                for k in range(len(total)):
                    total[k] += sign * (other[k] * scale - cosine * own[k])
        step, square = np.float32(_TERM_WEIGHT / max(violated, 1)), np.float32(0)
        for k in range(len(total)):
            own[k] += step * total[k]
            square += own[k] * own[k]
        for k in range(len(total)):
            own[k] /= np.sqrt(square)
