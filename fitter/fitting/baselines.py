"""The methods that the paper compares itself with."""

import numpy as np

from fitter.fitting.neighbourhoods import close_pairs
from fitter.fitting.preparing import Preparation
from fitter.jit import kernel
from fitter.parallel import blocks
from fitter.progress import Progress
from fitter.vectors import Floats, inverse, lengths_of
from morphdsl.arrays import Indices
from morphdsl.constraints import Pairs

_TERM_WEIGHT = 0.1
_NEIGHBOUR_COSINE = 0.8
_WORDS_AT_ONCE = 2**13


def morph_fix(matrix: Floats, preparation: Preparation, progress: Progress) -> list[float]:
    """Each word takes the direction of the commonest among itself and its partners."""
    ranks, lengths, pairs = preparation.ranks, preparation.lengths, preparation.attract.both_ways()
    by_rank = np.argsort(ranks)
    best_ranks = ranks.copy()
    np.minimum.at(best_ranks, pairs.left, ranks[pairs.right])
    # The rarest go first, so that no word is changed before it has lent its vector.
    rarest_first = by_rank[::-1]
    takers = rarest_first[best_ranks[rarest_first] != ranks[rarest_first]]
    for part in blocks(len(takers), _WORDS_AT_ONCE):
        rows = takers[part]
        lenders = by_rank[best_ranks[rows]]
        matrix[rows] = matrix[lenders] * (lengths[rows] / lengths[lenders])[:, None]
    return []


def retrofit(matrix: Floats, preparation: Preparation, progress: Progress) -> list[float]:
    """Faruqui et al. (2015): the midpoint of a word's initial vector and its partners' mean."""
    lengths, links = preparation.lengths, preparation.attract.both_ways()
    rows, places, units = _unit_copy(matrix, lengths)
    starts, order = _by_word(places[links.left], len(rows))
    partners, scales = places[links.right[order]], inverse(lengths[rows])
    total = np.empty(matrix.shape[1], np.float32)
    for done in range(preparation.passes):
        for at in blocks(len(rows), _WORDS_AT_ONCE):
            _retrofit(units, matrix, rows, scales, starts, partners, at.start, at.stop, total)
        progress("Fitting", (done + 1) / preparation.passes)
    _put_back(matrix, lengths, rows, units)
    return []


def counter_fit(matrix: Floats, preparation: Preparation, progress: Progress) -> list[float]:
    """Mrkšić et al. (2016). Every term is a bound on a cosine, which the kernel enforces."""
    lengths, attract, repel = preparation.lengths, preparation.attract, preparation.repel
    seed = preparation.settings.seed
    left, right, cosines = close_pairs(matrix, lengths > 0, _NEIGHBOUR_COSINE, seed, progress)
    near = Pairs.of_rule(left, right, 0)
    free = ~near.within(Pairs.joined([attract, repel]))

    # Partners must have a cosine of 1, opposites at most 0, and neighbours at least what they had.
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
    for done in range(preparation.passes):
        for at in blocks(len(rows), _WORDS_AT_ONCE):
            _counter_fit(units, matrix, scales, terms, at.start, at.stop, total)
        progress("Fitting", (done + 1) / preparation.passes)
    _put_back(matrix, lengths, rows, units)
    return []


def _unit_copy(matrix: Floats, lengths: Floats) -> tuple[Indices, Indices, Floats]:
    """The rows that move, each row's place among them or -1, and their unit vectors."""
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
    """Where each word's links start once they are sorted by word, and the order that sorts them."""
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
