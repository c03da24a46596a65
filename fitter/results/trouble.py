"""Where a fit may have gone wrong, among the words that a linguist knows best."""

import numpy as np
from attrs import frozen

from fitter.fitting.preparing import Preparation
from fitter.frequencies import pair_ranks
from fitter.results.snapshots import Selection, Snapshot
from fitter.vectors import pair_cosines
from morphdsl.arrays import Indices
from morphdsl.constraints import Constraints, Pairs

_SHOWN = 12


@frozen
class DoubtfulLink:
    """An attract pair that was fitted although its vectors had little in common."""

    words: tuple[str, str]
    rule: str
    before: float
    after: float


@frozen
class MovedWord:
    word: str
    cosine: float  # This is between its result and the place that it would have with no pairs.


@frozen
class Trouble:
    doubtful: list[DoubtfulLink]
    dropped: dict[str, list[tuple[str, str]]]  # Each reason has its commonest pairs.
    moved: list[MovedWord]


def find_trouble(
    preparation: Preparation, selection: Selection, before: Snapshot, after: Snapshot
) -> Trouble:
    constraints, ranks, common = preparation.constraints, selection.ranks, selection.common
    return Trouble(
        _doubtful_links(preparation, common, before, after),
        {
            reason: _commonest_pairs(constraints, pairs, ranks)
            for reason, pairs in constraints.dropped.items()
            if len(pairs)
        },
        _moved_words(preparation, common, before, after),
    )


def _doubtful_links(
    preparation: Preparation, common: Indices, before: Snapshot, after: Snapshot
) -> list[DoubtfulLink]:
    constraints, maps = preparation.constraints, preparation.maps
    places = np.full(len(constraints.keys), -1)
    places[common] = np.arange(len(common))
    # This many partners are all of them, in any but a very large paradigm.
    pairs = constraints.attraction.restricted(places >= 0).sampled_pairs(partners=32, seed=0)
    pairs = pairs.without(constraints.barred)
    pairs = pairs.without(constraints.sources.written_attract.linking(pairs))

    # In the input, two forms of one word can be far apart for their inflection alone.
    judged = maps.lexical(before.common) if maps else before.common
    order = np.argsort(pair_cosines(judged, places[pairs.left], places[pairs.right]), kind="stable")
    pairs = _without_repeated_words(pairs[order])
    left, right = places[pairs.left], places[pairs.right]
    old, new = pair_cosines(before.common, left, right), pair_cosines(after.common, left, right)
    return [
        DoubtfulLink((one, other), rule, float(old[at]), float(new[at]))
        for at, (one, other, rule) in enumerate(constraints.named(pairs))
    ]


def _commonest_pairs(
    constraints: Constraints, pairs: Pairs, ranks: Indices
) -> list[tuple[str, str]]:
    order = np.argsort(pair_ranks(pairs, ranks), kind="stable")
    shown = _without_repeated_words(pairs[order])
    return [(left, right) for left, right, _ in constraints.named(shown)]


def _without_repeated_words(pairs: Pairs) -> Pairs:
    """The first few pairs that share no word, so that one paradigm cannot fill the list."""
    seen: set[int] = set()
    chosen: list[int] = []
    for at in range(min(len(pairs), 100 * _SHOWN)):
        words = {int(pairs.left[at]), int(pairs.right[at])}
        if len(chosen) < _SHOWN and seen.isdisjoint(words):
            seen |= words
            chosen.append(at)
    return pairs[np.array(chosen, np.int64)]


def _moved_words(
    preparation: Preparation, common: Indices, before: Snapshot, after: Snapshot
) -> list[MovedWord]:
    """The maps move every word alike, so only what a word's own pairs did to it is counted."""
    maps, keys = preparation.maps, preparation.constraints.keys
    unfitted = maps.apply(before.common) if maps else before.common
    cosines = np.einsum("ij,ij->i", unfitted, after.common)
    fitted = np.flatnonzero(preparation.lengths[common])
    farthest = fitted[np.argsort(cosines[fitted], kind="stable")[:_SHOWN]]
    return [MovedWord(keys[common[at]], float(cosines[at])) for at in farthest]
