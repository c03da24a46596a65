"""The two linear maps that carry what the rules' pairs show over to every word.

Attract pairs show along which directions the forms of one word differ. The whitening map evens
those out before ATTRACT-REPEL runs (within-class covariance normalisation). Repel pairs show along
which directions opposites differ. The stretch map lengthens those afterwards.
"""

from collections.abc import Callable

import numpy as np
from attrs import evolve, frozen

from fitter.axes import Axes, Doubles
from fitter.parallel import blocks, for_each, ordered_map
from fitter.vectors import Floats, inverse, lengths_of, unit, usable_lengths
from morphdsl.arrays import Indices
from morphdsl.constraints import Pairs

MOST_DIMENSIONS = 2048  # The time to learn a map grows with the cube of this.
GRAMMAR_SHARE = 1 / 25  # This share of the dimensions is kept out of the kernel's reach.
GRAMMAR_WEIGHT = 1.5
STRETCHED_SHARE = 1 / 2
STRETCH_POWER = 0.35

_PRIOR_PAIRS = 300  # A map has half its strength when it is learnt from this many pairs.
_FEWEST_PAIRS = 10
_MOST_PAIRS = 60_000
_SAMPLE_WORDS = 20_000
_ROWS_AT_ONCE = 2048
_CACHED_ROWS = 768


@frozen(eq=False)
class LinearMaps:
    """A unit vector, less the `centre`, is split into a lexical part and a grammatical part.

    Only the lexical part is fitted and stretched. The result is the sum of the two.
    """

    centre: Floats
    to_lexical: Floats  # This is dimensions by dimensions.
    to_grammar: Floats  # This gives a word's few coordinates along the grammatical directions.
    from_grammar: Floats
    stretch: Floats

    def lexical(self, rows: Floats) -> Floats:
        """The unit lexical parts of some input vectors. A zero row stays zero."""
        return unit(self._centred(rows) @ self.to_lexical)

    def apply(self, rows: Floats) -> Floats:
        """What the maps alone make of some input vectors."""
        mapped = rows.copy()
        self.join(mapped, self.split(mapped, threads=1), threads=1)
        return mapped

    def split(self, matrix: Floats, threads: int | None) -> "SetAside":
        """Replace each row by its lexical part, and return what `join` needs to finish it."""
        lengths = np.empty(len(matrix), np.float32)
        grammar = np.empty((len(matrix), len(self.from_grammar)), np.float32)

        def split_block(block: slice) -> None:
            rows = matrix[block]
            lengths[block] = usable_lengths(rows)
            centred = self._centred(rows)
            grammar[block] = centred @ self.to_grammar
            np.copyto(rows, centred @ self.to_lexical, where=lengths[block, None] > 0)

        for_each(split_block, blocks(len(matrix), _CACHED_ROWS), threads)
        return SetAside(lengths, grammar)

    def join(self, matrix: Floats, aside: "SetAside", threads: int | None) -> None:
        """Stretch each lexical part, add the grammatical part, and restore the row's length."""

        def join_block(block: slice) -> None:
            rows, lengths = matrix[block], aside.lengths[block]
            joined = rows @ self.stretch
            joined += aside.grammar[block] @ self.from_grammar
            joined *= (lengths * inverse(lengths_of(joined)))[:, None]
            np.copyto(rows, joined, where=lengths[:, None] > 0)

        for_each(join_block, blocks(len(matrix), _CACHED_ROWS), threads)

    def _centred(self, rows: Floats) -> Floats:
        lengths = usable_lengths(rows)
        centred = rows * inverse(lengths)[:, None]
        centred -= self.centre
        centred[lengths == 0] = 0
        return centred


@frozen(eq=False)
class SetAside:
    """What each row had before the kernel, apart from its lexical part."""

    lengths: Floats
    grammar: Floats


def can_learn(matrix: Floats, pairs: int) -> bool:
    return pairs >= _FEWEST_PAIRS and matrix.shape[1] <= MOST_DIMENSIONS


def learn_whitening(
    matrix: Floats, common: Indices, attract: Pairs, threads: int | None
) -> LinearMaps:
    """The whitening map, from some common words and the attract pairs among them."""
    dimensions = matrix.shape[1]
    attract = _evenly_sampled(attract)
    strength = _strength(len(attract), dimensions)
    sample = common[:: -(-len(common) // _SAMPLE_WORDS)]
    mean = _mean(lambda part: unit(matrix[sample[part]]).sum(axis=0), len(sample), threads)
    centre = (strength * mean).astype(np.float32)

    def differences(part: slice) -> Floats:
        return unit(matrix[attract.left[part]]) - unit(matrix[attract.right[part]])

    def centred(part: slice) -> Floats:
        return unit(matrix[sample[part]]) - centre

    within = _axes(differences, len(attract), dimensions, threads)
    whitening = within.scaling(_shrunk(within.variances, strength) ** -0.5)

    # Where the forms of one word differ about as much as any two words do, a direction tells
    # nothing but word class and inflection. After whitening, these have the least variance.
    count = int(strength * GRAMMAR_SHARE * dimensions + 0.5)
    if len(sample) + count <= dimensions:
        grammar = np.empty((dimensions, 0))  # The words would have no part along any of them.
    else:
        total = _second_moment(centred, len(sample), threads)
        grammar = Axes.of_moment(whitening @ total @ whitening).columns[:, :count]
    to_grammar = whitening @ grammar
    return LinearMaps(
        centre=centre,
        to_lexical=(whitening - to_grammar @ grammar.T).astype(np.float32),
        to_grammar=to_grammar.astype(np.float32),
        from_grammar=(GRAMMAR_WEIGHT**strength * grammar.T).astype(np.float32),
        stretch=np.eye(dimensions, dtype=np.float32),
    )


def learn_stretch(
    maps: LinearMaps, matrix: Floats, common: Indices, repel: Pairs, threads: int | None
) -> LinearMaps:
    """The maps with the stretch added, from direct repel pairs."""
    dimensions = matrix.shape[1]
    repel = _evenly_sampled(repel)
    strength = _strength(len(repel), dimensions)

    def differences(part: slice) -> Floats:
        left = maps.lexical(matrix[repel.left[part]])
        right = maps.lexical(matrix[repel.right[part]])
        # Two close opposites differ in little but their polarity, so they count for more.
        closeness: Floats = np.einsum("ij,ij->i", left, right).clip(min=0)
        return unit(left - right) * closeness[:, None]

    opposed = _axes(differences, len(repel), dimensions, threads)
    variances = _shrunk(opposed.variances, strength)
    unstretched = variances[-1 - int(STRETCHED_SHARE * dimensions)]
    scales = np.maximum(variances / unstretched, 1) ** STRETCH_POWER
    stretch = opposed.scaling(scales).astype(np.float32)

    # The lexical parts keep their mean length, and so their weight against the grammatical parts.
    words = maps.lexical(matrix[common[:: -(-len(common) // _ROWS_AT_ONCE)]])
    if words.any():
        stretch *= np.linalg.norm(words) / np.linalg.norm(words @ stretch)
    return evolve(maps, stretch=stretch)


def _strength(pairs: int, dimensions: int) -> float:
    """From 0 to 1, how far a moment of this many pairs can be trusted."""
    return pairs / (pairs + max(dimensions, _PRIOR_PAIRS))


def _evenly_sampled(pairs: Pairs) -> Pairs:
    return pairs[:: 1 + len(pairs) // _MOST_PAIRS]


def _mean(total: Callable[[slice], Floats], count: int, threads: int | None) -> Doubles:
    """The blocks are fixed and are added in order, so the thread count changes no bit."""
    result: Doubles = np.zeros(())
    for block_total in ordered_map(total, blocks(count, _ROWS_AT_ONCE), threads):
        result = result + block_total
    return result / max(count, 1)


def _second_moment(rows: Callable[[slice], Floats], count: int, threads: int | None) -> Doubles:
    def total(part: slice) -> Floats:
        block = rows(part)
        return block.T @ block

    return _mean(total, count, threads)


def _axes(
    rows: Callable[[slice], Floats], count: int, dimensions: int, threads: int | None
) -> Axes:
    """The principal axes of `count` rows. Only the ratios of their variances have a meaning."""
    if count < dimensions:
        return Axes.of_rows(rows(slice(count)).astype(np.float64))
    return Axes.of_moment(_second_moment(rows, count, threads))


def _shrunk(variances: Doubles, strength: float) -> Doubles:
    """The variances at a mean of 1, and drawn towards 1 where evidence is scarce."""
    if not variances.any():
        return np.ones_like(variances)
    shrunk: Doubles = strength * variances / variances.mean() + (1 - strength)
    return shrunk
