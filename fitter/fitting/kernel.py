"""The ATTRACT-REPEL kernel: one epoch over some pairs.

A word is kept as a unit vector and a length, so nothing is normalised before use. Speed is bound by
memory, so the unit vector is stored in 16-bit steps; gradients are float32.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from fitter.fitting.settings import LARGEST_BATCH
from fitter.jit import intrinsic, kernel
from fitter.vectors import Floats
from morphdsl.arrays import Indices

Ints = NDArray[np.int32]
Shorts = NDArray[np.int16]

LANES = 32  # rows are padded to a multiple of this
TILE = 4
_PLACE_MASK = 2 * LARGEST_BATCH - 1  # a score's low bits carry its candidate's place
_CACHE_LINE = 64
_EXCLUDED = -(2**31)
_NEARLY_IDENTICAL = 0.9
_ONE = np.float32(32000)  # in 16-bit steps
_STEP = np.float32(1 / _ONE)
_STEP_SQUARED = _STEP * _STEP
_U: Any = np.uint64
_S: Any = np.int64
_F: Any = np.float32
_I: Any = np.int32


class Words(NamedTuple):
    """The words in training, then some that never move and serve as negatives, then a zero."""

    units: Shorts
    initial: Shorts  # empty if λ is 0
    lengths: Floats  # relative to the initial ones
    accumulators: Floats  # AdaGrad's: one for each kind and word
    families: Ints  # a negative comes from another family
    slots: Ints  # where each word's gradient is in the present batch, or -1
    moving: int


class Scratch(NamedTuple):
    """Room for one batch."""

    members: Ints  # the words of each pair, side by side
    upcoming: Ints  # those of the next batch
    negatives: Ints
    order: Ints  # places in the batch: first those that take a hard negative
    candidates: Ints  # the words at those places
    families: Ints  # and their families
    scores: Ints  # and their dot products
    gradients: Floats
    owners: Ints  # the word in each slot
    visits: Floats  # how often the batch holds it
    random: NDArray[Any]  # the generator's state, one uint64


class Objective(NamedTuple):
    attract_margin: float
    repel_margin: float
    keep: float
    learning_rate: float
    random_negatives: float
    batch_size: int
    dimensions: int


@intrinsic
def _score_tile(_: Any, units: Any, words: Any, i: Any, j: Any, scores: Any) -> Any:
    """`scores[a, b] = scores[b, a] = units[words[a]] @ units[words[b]]` from (i, j), TILE each way.

    Spelled out in vectors, because LLVM's own vectoriser reaches under half of this speed.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        matrix, chosen, out = (
            context.make_array(signature.args[at])(context, builder, arguments[at])
            for at in (0, 1, 4)
        )
        top, side = arguments[2:4]
        index, whole = ir.IntType(64), ir.IntType(32)
        narrow, sums = ir.VectorType(ir.IntType(16), LANES), ir.VectorType(whole, LANES // 2)
        width = builder.extract_value(matrix.shape, 1)

        def pick(first: Any, second: Any, lanes: range) -> Any:
            return builder.shuffle_vector(
                first, second, ir.VectorType(whole, len(lanes))(list(lanes))
            )

        def add_neighbours(first: Any, second: Any, count: int) -> Any:
            return builder.add(*(pick(first, second, range(odd, count, 2)) for odd in (0, 1)))

        def row_pointers(first: Any) -> list[Any]:
            places = (builder.add(first, index(step)) for step in range(TILE))
            rows = (
                builder.sext(builder.load(builder.gep(chosen.data, [p])), index) for p in places
            )
            starts = (builder.gep(matrix.data, [builder.mul(row, width)]) for row in rows)
            return [builder.bitcast(start, narrow.as_pointer()) for start in starts]

        pointers = row_pointers(top) + row_pointers(side)
        variable: Any = cgutils.alloca_once_value
        totals = [variable(builder, sums(None)) for _ in range(TILE * TILE)]
        with cgutils.for_range(builder, builder.udiv(width, index(LANES))) as loop:
            loaded = (builder.load(builder.gep(p, [loop.index]), align=2) for p in pointers)
            wide = [builder.sext(values, ir.VectorType(whole, LANES)) for values in loaded]
            for cell, total in enumerate(totals):
                products = builder.mul(wide[cell // TILE], wide[TILE + cell % TILE])
                paired = add_neighbours(products, products, LANES)  # one instruction on x86
                builder.store(builder.add(builder.load(total), paired), total)

        level = [builder.load(total) for total in totals]
        while len(level) > 1:
            level = [
                add_neighbours(a, b, LANES) for a, b in zip(level[::2], level[1::2], strict=True)
            ]
        for step in range(TILE):
            across, down = range(step * TILE, (step + 1) * TILE), range(step, TILE * TILE, TILE)
            for row, column, lanes in ((top, side, across), (side, top, down)):
                offset = builder.mul(
                    builder.add(row, index(step)), builder.extract_value(out.shape, 1)
                )
                place = builder.gep(out.data, [builder.add(offset, column)])
                part = pick(level[0], level[0], lanes)
                builder.store(part, builder.bitcast(place, part.type.as_pointer()), align=4)

    return types.void(units, words, types.int64, types.int64, scores), generate


@intrinsic
def _prefetch(_: Any, matrix: Any, row: Any) -> Any:
    """Start bringing a row into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        index, whole, address = ir.IntType(64), ir.IntType(32), ir.IntType(8).as_pointer()
        size = builder.extract_value(array.strides, 0)
        start = builder.gep(builder.bitcast(array.data, address), [builder.mul(arguments[1], size)])
        kind = ir.FunctionType(ir.VoidType(), [address, whole, whole, whole])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [address], kind)
        with cgutils.for_range_slice(builder, index(0), size, index(_CACHE_LINE)) as (offset, _):
            builder.call(prefetch, [builder.gep(start, [offset]), whole(0), whole(2), whole(1)])

    return types.void(matrix, types.int64), generate


@kernel
def _rounded(value: float) -> Any:
    return _I(np.rint(value))


@kernel
def _below(random: NDArray[np.uint64], bound: int) -> Any:
    """A random number under a bound, from SplitMix64."""
    random[0] += _U(0x9E3779B97F4A7C15)
    mixed = (random[0] ^ random[0] >> _U(30)) * _U(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> _U(27)) * _U(0x94D049BB133111EB)
    return _S((mixed >> _U(32)) * _U(bound) >> _U(32))


@kernel
def _any_negative(words: Words, scratch: Scratch, place: int, candidates: int) -> Any:
    """A random word of the batch from another family; failing that, one that never moves."""
    own = words.families[scratch.members[place]]
    partners = words.families[scratch.members[place ^ 1]]
    zero = len(words.units) - 1
    for attempt in range(16):
        if attempt < 8:
            word = scratch.members[_below(scratch.random, candidates)]
        else:
            word = words.moving + _below(scratch.random, zero - words.moving)
        if words.families[word] != own and words.families[word] != partners:
            return word
    return zero


@kernel
def _choose_negatives(
    words: Words, scratch: Scratch, size: int, candidates: int, sign: int, random_share: float
) -> None:
    members, families, scores = scratch.members, scratch.families, scratch.scores
    seekers, last = 0, candidates - 1
    for place in range(candidates):
        seeks = (place < size) & (_below(scratch.random, 1024) >= 1024 * random_share)
        rank = seekers if seeks else last
        seekers, last = seekers + seeks, last - (not seeks)
        scratch.order[rank], scratch.candidates[rank] = place, members[place]
        families[rank] = words.families[members[place]]
        scratch.negatives[place] = -1

    tiles = 0
    for first in range(0, seekers, TILE):
        for other in range(first, candidates, TILE):  # the tiles before are known by symmetry
            _score_tile(words.units, scratch.candidates, first, other, scores)
            # Tiles need no new memory, so meanwhile fetch what the next steps will.
            ahead = tiles >> 1
            if ahead < size and tiles & 1:
                _prefetch(words.units, scratch.upcoming[ahead])
            elif ahead < size and len(words.initial):
                _prefetch(words.initial, members[ahead])
            tiles += 1

    for rank in range(seekers):
        place = scratch.order[rank]
        own, partners = families[rank], words.families[members[place ^ 1]]
        best = _I(_EXCLUDED)
        for other in range(scores.shape[1]):
            ranked = _I(_I(scores[_U(rank), _U(other)] * _I(sign)) & _I(~_PLACE_MASK) | _I(other))
            family = families[_U(other)]
            allowed = (family != own) & (family != partners) & (family >= 0)
            best = max(best, ranked if allowed else _I(_EXCLUDED))
        if best != _EXCLUDED:
            scratch.negatives[place] = scratch.candidates[best & _PLACE_MASK]
    for place in range(size):
        if scratch.negatives[place] < 0:
            scratch.negatives[place] = _any_negative(words, scratch, place, candidates)


@kernel
def _add_gradients(words: Words, scratch: Scratch, size: int, sign: int, margin: float) -> float:
    """Add the gradient of each hinge with respect to the unit vectors; return their loss."""
    units, gradients, slots = words.units, scratch.gradients, words.slots
    loss = 0.0
    for place in range(0, size, 2):
        x, y = _U(scratch.members[place]), _U(scratch.members[place + 1])
        s, t = _U(scratch.negatives[place]), _U(scratch.negatives[place + 1])
        whole_xy = whole_xs = whole_yt = _I(0)
        for k in range(units.shape[1]):
            whole_xy = _I(whole_xy + units[x, k] * units[y, k])
            whole_xs = _I(whole_xs + units[x, k] * units[s, k])
            whole_yt = _I(whole_yt + units[y, k] * units[t, k])
        xy, xs, yt = whole_xy * _STEP_SQUARED, whole_xs * _STEP_SQUARED, whole_yt * _STEP_SQUARED
        x_hinge, y_hinge = margin + sign * (xs - xy), margin + sign * (yt - xy)
        loss += max(x_hinge, 0) + max(y_hinge, 0)
        x_weight, y_weight = _F(sign * (x_hinge > 0)) * _STEP, _F(sign * (y_hinge > 0)) * _STEP
        pull = x_weight + y_weight
        if pull == 0:
            continue
        if -sign * xy > _NEARLY_IDENTICAL:
            # Such opposites would only move as one, so one goes towards a fixed word and one away.
            s = t = _U(words.moving + _S(x + y) % (len(units) - 1 - words.moving))
            x_weight, y_weight = (x_weight, -y_weight) if x < y else (-x_weight, y_weight)
        for word, partner, negative, weight in ((x, y, s, x_weight), (y, x, t, y_weight)):
            slot = _U(slots[word])
            for k in range(units.shape[1]):
                gradients[slot, k] += weight * _F(units[negative, k]) - pull * _F(units[partner, k])
            if weight != 0 and negative < words.moving:
                slot = _U(slots[negative])
                for k in range(units.shape[1]):
                    gradients[slot, k] += weight * _F(units[word, k])
    return loss


@kernel
def _descend(words: Words, scratch: Scratch, objective: Objective, slots: int, kind: int) -> None:
    """One AdaGrad step for each word of the batch, through its normalisation."""
    units, gradients = words.units, scratch.gradients
    for slot in range(slots):
        word = _U(scratch.owners[slot])
        words.slots[word] = -1
        if len(words.initial):
            anchor = _F(objective.keep) * scratch.visits[slot] * _STEP
            for k in range(units.shape[1]):
                gradients[slot, k] -= anchor * _F(words.initial[word, k])
        gg = gu = uu = _F(0)
        for k in range(units.shape[1]):
            gg += gradients[slot, k] * gradients[slot, k]
            gu += gradients[slot, k] * _F(units[word, k])
            uu += _F(units[word, k]) * _F(units[word, k])
        if gg == 0:
            continue
        gu, uu = gu * _STEP, uu * _STEP_SQUARED
        # Only the part across the vector counts, so the new length follows from Pythagoras.
        length, along = words.lengths[word], gu / uu
        across = max(gg - gu * along, _F(0)) / (length * length)
        words.accumulators[kind, word] += across / _F(objective.dimensions)
        rate = _F(objective.learning_rate) / np.sqrt(words.accumulators[kind, word])
        new_length = np.sqrt(length * length * uu + rate * rate * across)
        words.lengths[word] = new_length
        step = rate / (length * new_length)
        stay = length / new_length + step * along
        for k in range(units.shape[1]):
            units[word, k] = _rounded(stay * _F(units[word, k]) - step * _ONE * gradients[slot, k])
            gradients[slot, k] = 0


@kernel
def _train_batch(
    words: Words, scratch: Scratch, objective: Objective, visits: Ints, kind: int
) -> float:
    size, candidates = 2 * len(visits), 2 * objective.batch_size
    slots = 0
    for place in range(candidates):
        if place < size:
            word = visits[place >> 1, place & 1]
            if words.slots[word] < 0:
                words.slots[word] = slots
                scratch.owners[slots] = word
                scratch.visits[slots] = 0
                slots += 1
            scratch.visits[words.slots[word]] += 1
        else:  # a short batch is filled with words that never move
            word = words.moving + _below(scratch.random, len(words.units) - 1 - words.moving)
        scratch.members[place] = word
    sign = 1 - 2 * kind
    _choose_negatives(words, scratch, size, candidates, sign, objective.random_negatives)
    margin = objective.repel_margin if kind else objective.attract_margin
    loss = _add_gradients(words, scratch, size, sign, margin)
    _descend(words, scratch, objective, slots, kind)
    return loss


@kernel
def train_epoch(
    words: Words, scratch: Scratch, objective: Objective, attract: Ints, repel: Ints
) -> float:
    """Visit each row of `attract` and `repel` once, in mixed batches; return the hinge loss."""
    for visits in (attract, repel):
        for last in range(len(visits) - 1, 0, -1):
            other = _below(scratch.random, last + 1)
            for side in range(2):
                visits[last, side], visits[other, side] = visits[other, side], visits[last, side]
    loss, size = 0.0, objective.batch_size
    while len(attract) or len(repel):
        kind = _S(_below(scratch.random, len(attract) + len(repel)) >= len(attract))
        batch, rest = (repel if kind else attract)[:size], (repel if kind else attract)[size:]
        for place in range(2 * min(size, len(rest))):  # most batches are of one kind
            scratch.upcoming[place] = rest[place >> 1, place & 1]
        loss += _train_batch(words, scratch, objective, batch, kind)
        attract, repel = (attract, rest) if kind else (rest, repel)
    return loss


@kernel
def gather(source: Floats, rows: Indices, scales: Floats, units: Shorts) -> None:
    for word in range(len(rows)):
        row, scale = _U(rows[word]), scales[word] * _ONE
        for k in range(source.shape[1]):
            units[word, k] = _rounded(source[row, k] * scale)


@kernel
def scatter(units: Shorts, rows: Indices, lengths: Floats, target: Floats) -> None:
    for word in range(len(rows)):
        row, square = _U(rows[word]), _F(0)
        for k in range(units.shape[1]):
            square += _F(units[word, k]) * _F(units[word, k])
        scale = lengths[word] / np.sqrt(square)
        for k in range(target.shape[1]):
            target[row, k] = _F(units[word, k]) * scale
