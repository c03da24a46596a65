"""The ATTRACT-REPEL kernel: one epoch over some pairs.

A word is kept as a unit vector and a length, so nothing is normalised before use. Speed is bound by
memory, so the unit vector is stored as int16, in fixed point; gradients are float32.

Two habits keep the loops fast. An index is cast to `np.uint64`, so that Numba need not test it for
being negative. Arrays are taken out of their tuples before a loop, since each taking counts a
reference.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitter.fitting.settings import LARGEST_BATCH
from fitter.intrinsics import SHORT_LANES, TILE, prefetch_to_l2, score_tile
from fitter.jit import CACHE_LINE, kernel
from fitter.vectors import Floats
from morphdsl.arrays import Indices

Ints = NDArray[np.int32]
Shorts = NDArray[np.int16]

LANES = SHORT_LANES  # Rows are padded to a multiple of this.
_ATTRACT, _REPEL = 0, 1  # the two kinds of pair
_COLUMN_MASK = 2 * LARGEST_BATCH - 1  # A score's low bits are replaced by its candidate's column.
# This is below every score. At the very least int32, LLVM would not vectorise the search.
_EXCLUDED = -(2**31) + 1
_UNCHOSEN = -1
_NEARLY_IDENTICAL = 0.9  # a cosine
_ONE = np.float32(32000)  # 1.0 in fixed point
_TO_FLOAT = np.float32(1 / _ONE)
_PRODUCT_TO_FLOAT = _TO_FLOAT * _TO_FLOAT


class Words(NamedTuple):
    """The words in training, then some frozen ones that serve as negatives, then a zero vector."""

    units: Shorts
    initial: Shorts  # the units before training; empty if `Objective.keep` is 0
    lengths: Floats  # relative to the initial ones
    accumulators: Floats  # AdaGrad's: one for each kind of pair and each word
    clusters: Ints  # A word's negative comes from another cluster.
    slots: Ints  # each word's row of `Scratch.gradients` in the present batch, or -1
    trained: int  # how many words are in training


class Scratch(NamedTuple):
    """Working memory for one batch. A place is a position in `members`."""

    members: Ints  # the two words of each pair, side by side
    upcoming: Ints  # the members of the next batch
    negatives: Ints  # the negative for each place
    order: Ints  # the place in each column of `scores`; those that take a hard negative first
    candidates: Ints  # the word of each column
    clusters: Ints  # the cluster of each column
    scores: Ints  # the dot product of each two columns
    gradients: Floats  # a row for each slot; each distinct word of the batch has one slot
    owners: Ints  # the word in each slot
    visits: Floats  # how often the batch holds the word in each slot
    random: NDArray[Any]  # the generator's state, one uint64


class Objective(NamedTuple):
    attract_margin: float
    repel_margin: float
    keep: float
    learning_rate: float
    random_negatives: float
    batch_size: int
    dimensions: int


@kernel
def train_epoch(
    words: Words, scratch: Scratch, objective: Objective, attract: Ints, repel: Ints
) -> float:
    """Visit each row of `attract` and `repel` once, and return the hinge loss.

    A batch holds one kind of pair, and the batches of the two kinds are interleaved at random.
    """
    random, upcoming = scratch.random, scratch.upcoming
    _shuffle(attract, random)
    _shuffle(repel, random)
    loss, size = 0.0, objective.batch_size
    while len(attract) or len(repel):
        if _random_below(random, len(attract) + len(repel)) < len(attract):
            kind, batch, rest = _ATTRACT, attract[:size], attract[size:]
            attract = rest
        else:
            kind, batch, rest = _REPEL, repel[:size], repel[size:]
            repel = rest
        # The next batch is probably of the same kind, so its words are worth prefetching.
        for place in range(2 * min(size, len(rest))):
            upcoming[place] = rest[place // 2, place % 2]
        loss += _train_batch(words, scratch, objective, batch, kind)
    return loss


@kernel
def _train_batch(
    words: Words, scratch: Scratch, objective: Objective, batch: Ints, kind: int
) -> float:
    if kind == _ATTRACT:
        sign, margin = 1, objective.attract_margin
    else:
        sign, margin = -1, objective.repel_margin
    size, full_size = 2 * len(batch), 2 * objective.batch_size
    slot_count = _load_batch(words, scratch, batch, full_size)
    hard_count = _order_places(words, scratch, size, full_size, objective.random_negatives)
    _score_candidates(words, scratch, size, full_size, hard_count)
    _choose_hard_negatives(words, scratch, hard_count, sign)
    _choose_random_negatives(words, scratch, size, full_size)
    loss = _add_gradients(words, scratch, size, sign, margin)
    _descend(words, scratch, objective, slot_count, kind)
    return loss


@kernel
def _load_batch(words: Words, scratch: Scratch, batch: Ints, full_size: int) -> int:
    """Fill `members`, give each distinct word a slot, and return the number of slots."""
    slots, members, owners, visits = words.slots, scratch.members, scratch.owners, scratch.visits
    random, frozen_count = scratch.random, len(words.units) - 1 - words.trained
    slot_count = 0
    for place in range(2 * len(batch)):
        word = batch[place // 2, place % 2]
        members[place] = word
        if slots[word] < 0:
            slots[word] = slot_count
            owners[slot_count] = word
            visits[slot_count] = 0
            slot_count += 1
        visits[slots[word]] += 1
    # A short batch is filled with frozen words, so that it has as many candidates as any other.
    for place in range(2 * len(batch), full_size):
        members[place] = words.trained + _random_below(random, frozen_count)
    return slot_count


@kernel
def _order_places(
    words: Words, scratch: Scratch, size: int, full_size: int, random_share: float
) -> int:
    """Draw the places that take a hard negative, put them first, and return their number."""
    members, order, candidates = scratch.members, scratch.order, scratch.candidates
    word_clusters, clusters = words.clusters, scratch.clusters
    negatives, random = scratch.negatives, scratch.random
    hard_count, last = 0, full_size - 1
    for place in range(full_size):
        # The draw cannot be predicted, so arithmetic here is faster than a branch.
        hard = (place < size) & (_random_below(random, 1024) >= 1024 * random_share)
        column = hard_count if hard else last
        hard_count += hard
        last -= not hard
        order[column] = place
        candidates[column] = members[place]
        clusters[column] = word_clusters[members[place]]
        negatives[place] = _UNCHOSEN
    return hard_count


@kernel
def _score_candidates(
    words: Words, scratch: Scratch, size: int, full_size: int, hard_count: int
) -> None:
    """Fill the first `hard_count` rows of `scores`."""
    units, initial = words.units, words.initial
    members, upcoming = scratch.members, scratch.upcoming
    candidates, scores = scratch.candidates, scratch.scores
    row_bytes = units.strides[0]
    units_address, initial_address = units.ctypes.data, initial.ctypes.data
    tiles = 0
    for top in range(0, hard_count, TILE):
        for left in range(top, full_size, TILE):  # The tiles further left are known by symmetry.
            score_tile(units, candidates, top, left, scores)
            # The tiles' rows are in the cache, so there is time to fetch what later steps read.
            place = tiles // 2
            if place < size and tiles % 2:
                _prefetch_row(units_address, row_bytes, upcoming[place])
            elif place < size and len(initial):
                _prefetch_row(initial_address, row_bytes, members[place])
            tiles += 1


@kernel
def _choose_hard_negatives(words: Words, scratch: Scratch, hard_count: int, sign: int) -> None:
    """Take the nearest candidate for attract, or the farthest for repel, from another cluster."""
    members, order, candidates = scratch.members, scratch.order, scratch.candidates
    word_clusters, clusters = words.clusters, scratch.clusters
    negatives, scores = scratch.negatives, scratch.scores
    for column in range(hard_count):
        place = order[column]
        own_cluster, partner_cluster = clusters[column], word_clusters[members[_partner(place)]]
        best = np.int32(_EXCLUDED)
        for other in range(scores.shape[1]):
            # With the column in the score's low bits, one vectorised maximum finds both.
            score = np.int32(scores[np.uint64(column), np.uint64(other)] * np.int32(sign))
            score = np.int32((score & np.int32(~_COLUMN_MASK)) | np.int32(other))
            cluster = clusters[np.uint64(other)]  # This is -1 in the padding.
            allowed = (cluster != own_cluster) & (cluster != partner_cluster) & (cluster >= 0)
            best = max(best, score if allowed else np.int32(_EXCLUDED))
        if best != _EXCLUDED:
            negatives[place] = candidates[best & _COLUMN_MASK]


@kernel
def _choose_random_negatives(words: Words, scratch: Scratch, size: int, full_size: int) -> None:
    """Give each place that still lacks a negative a random word from another cluster.

    Eight tries are among the batch and eight among the frozen words. The zero vector is the last
    resort.
    """
    members, negatives, random = scratch.members, scratch.negatives, scratch.random
    clusters, zero_vector = words.clusters, len(words.units) - 1
    for place in range(size):
        if negatives[place] != _UNCHOSEN:
            continue
        own_cluster, partner_cluster = clusters[members[place]], clusters[members[_partner(place)]]
        negatives[place] = zero_vector
        for attempt in range(16):
            if attempt < 8:
                word = members[_random_below(random, full_size)]
            else:
                word = words.trained + _random_below(random, zero_vector - words.trained)
            if clusters[word] != own_cluster and clusters[word] != partner_cluster:
                negatives[place] = word
                break


@kernel
def _add_gradients(words: Words, scratch: Scratch, size: int, sign: int, margin: float) -> float:
    """Add the gradient of each hinge with respect to the unit vectors; return their loss.

    A pair is x and y. The negative of x is s, and that of y is t.
    """
    units, slots, gradients = words.units, words.slots, scratch.gradients
    members, negatives = scratch.members, scratch.negatives
    frozen_count = len(units) - 1 - words.trained
    loss = 0.0
    for place in range(0, size, 2):
        x, y = np.uint64(members[place]), np.uint64(members[place + 1])
        s, t = np.uint64(negatives[place]), np.uint64(negatives[place + 1])
        fixed_xy = fixed_xs = fixed_yt = np.int32(0)
        for k in range(units.shape[1]):
            fixed_xy = np.int32(fixed_xy + units[x, k] * units[y, k])
            fixed_xs = np.int32(fixed_xs + units[x, k] * units[s, k])
            fixed_yt = np.int32(fixed_yt + units[y, k] * units[t, k])
        xy = fixed_xy * _PRODUCT_TO_FLOAT
        xs = fixed_xs * _PRODUCT_TO_FLOAT
        yt = fixed_yt * _PRODUCT_TO_FLOAT
        x_hinge, y_hinge = margin + sign * (xs - xy), margin + sign * (yt - xy)
        loss += max(x_hinge, 0) + max(y_hinge, 0)
        x_weight = np.float32(sign if x_hinge > 0 else 0) * _TO_FLOAT
        y_weight = np.float32(sign if y_hinge > 0 else 0) * _TO_FLOAT
        pull = x_weight + y_weight
        if pull == 0:
            continue
        if -sign * xy > _NEARLY_IDENTICAL:
            # A repel pair with almost one vector would get almost one gradient, and never part.
            # So one of its words moves towards a frozen word, and the other moves away from it.
            s = t = np.uint64(words.trained + np.int64(x + y) % frozen_count)
            if x < y:
                y_weight = -y_weight
            else:
                x_weight = -x_weight
        for word, partner, negative, weight in ((x, y, s, x_weight), (y, x, t, y_weight)):
            slot = np.uint64(slots[word])
            for k in range(units.shape[1]):
                from_negative = weight * np.float32(units[negative, k])
                gradients[slot, k] += from_negative - pull * np.float32(units[partner, k])
            if weight != 0 and negative < words.trained:
                slot = np.uint64(slots[negative])
                for k in range(units.shape[1]):
                    gradients[slot, k] += weight * np.float32(units[word, k])
    return loss


@kernel
def _descend(
    words: Words, scratch: Scratch, objective: Objective, slot_count: int, kind: int
) -> None:
    """One AdaGrad step for each word of the batch, through its normalisation."""
    units, initial, lengths = words.units, words.initial, words.lengths
    accumulators, slots = words.accumulators, words.slots
    gradients, owners, visits = scratch.gradients, scratch.owners, scratch.visits
    for slot in range(slot_count):
        word = np.uint64(owners[slot])
        slots[word] = -1
        if len(initial):
            keep_weight = np.float32(objective.keep) * visits[slot] * _TO_FLOAT
            for k in range(units.shape[1]):
                gradients[slot, k] -= keep_weight * np.float32(initial[word, k])
        # These are the dot products among the gradient g and the unit vector u.
        gg = gu = uu = np.float32(0)
        for k in range(units.shape[1]):
            gg += gradients[slot, k] * gradients[slot, k]
            gu += gradients[slot, k] * np.float32(units[word, k])
            uu += np.float32(units[word, k]) * np.float32(units[word, k])
        if gg == 0:
            continue
        gu, uu = gu * _TO_FLOAT, uu * _PRODUCT_TO_FLOAT
        # Only the part of g at right angles to u counts, so Pythagoras gives the new length.
        length, along = lengths[word], gu / uu
        across_squared = max(gg - gu * along, np.float32(0)) / (length * length)
        accumulators[kind, word] += across_squared / np.float32(objective.dimensions)
        rate = np.float32(objective.learning_rate) / np.sqrt(accumulators[kind, word])
        new_length = np.sqrt(length * length * uu + rate * rate * across_squared)
        lengths[word] = new_length
        step = rate / (length * new_length)
        scale = length / new_length + step * along
        for k in range(units.shape[1]):
            moved = scale * np.float32(units[word, k]) - step * _ONE * gradients[slot, k]
            units[word, k] = _rounded(moved)
            gradients[slot, k] = 0


@kernel
def gather(source: Floats, rows: Indices, scales: Floats, units: Shorts) -> None:
    """Scale these rows of a matrix, and store them in `units` in fixed point."""
    for word in range(len(rows)):
        row, scale = np.uint64(rows[word]), scales[word] * _ONE
        for k in range(source.shape[1]):
            units[word, k] = _rounded(source[row, k] * scale)


@kernel
def scatter(units: Shorts, rows: Indices, lengths: Floats, target: Floats) -> None:
    """Write `units` back to these rows of a matrix, with these lengths."""
    for word in range(len(rows)):
        row, square = np.uint64(rows[word]), np.float32(0)
        for k in range(units.shape[1]):
            square += np.float32(units[word, k]) * np.float32(units[word, k])
        scale = lengths[word] / np.sqrt(square)
        for k in range(target.shape[1]):
            target[row, k] = np.float32(units[word, k]) * scale


@kernel
def _partner(place: int) -> int:
    """The place of the other word of the pair."""
    return place ^ 1


@kernel
def _rounded(value: Any) -> np.int32:
    return np.int32(np.rint(value))


@kernel
def _prefetch_row(matrix_address: int, row_bytes: int, row: int) -> None:
    start = np.int64(matrix_address) + row * row_bytes
    for offset in range(0, row_bytes, CACHE_LINE):
        prefetch_to_l2(start + offset)


@kernel
def _shuffle(pairs: Ints, random: NDArray[np.uint64]) -> None:
    for last in range(len(pairs) - 1, 0, -1):
        other = _random_below(random, last + 1)
        for side in range(2):
            pairs[last, side], pairs[other, side] = pairs[other, side], pairs[last, side]


@kernel
def _random_below(random: NDArray[np.uint64], bound: int) -> Any:
    """A random number from 0 to `bound - 1`, by the SplitMix64 generator."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = random[0]
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    high_half = mixed >> np.uint64(32)
    return np.int64((high_half * np.uint64(bound)) >> np.uint64(32))
