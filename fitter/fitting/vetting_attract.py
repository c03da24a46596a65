"""Telling true forms (Kohle, Kohlen) from strangers that only look like forms (Kohl, Kohle).

Only common words are judged. A rare form is often far from its lemma because its vector is poor,
and it is the word that needs the fit most.
"""

import numpy as np

from fitter.fitting.maps import LinearMaps
from fitter.fitting.vetting_repel import CHANCE_PERCENTILE
from fitter.parallel import blocks, for_each
from fitter.vectors import Floats
from morphdsl.arrays import Indices, distinct, offsets, ranges, run_starts
from morphdsl.constraints import Attraction, Groups, Pairs, Verdict, refuse_too_many

SHARE_OF_TYPICAL = 0.4
MOST_DROPPED_PERCENT = 15
COMMON_WORDS = 100_000
PROMINENT_WORDS = 20_000
MOST_PARTS = 4  # A paradigm is split into at most this many.

_FEWEST_PAIRS = 50  # Fewer cannot show what is typical.
_SAMPLE = 10_000
_ROWS_AT_ONCE = 1024


class _Cosines:
    """Cosines between the lexical parts of words, where inflection counts for little."""

    def __init__(
        self, matrix: Floats, maps: LinearMaps, common: Indices, threads: int | None
    ) -> None:
        self._matrix, self._maps, self._threads = matrix, maps, threads
        # The common words are asked for many times, so they are mapped once.
        self._places = np.full(len(matrix), -1)
        self._places[common] = np.arange(len(common))
        self._units = np.empty((len(common), matrix.shape[1]), np.float32)

        def fill(part: slice) -> None:
            self._units[part] = maps.lexical(matrix[common[part]])

        for_each(fill, blocks(len(common), _ROWS_AT_ONCE), threads)

    def between(self, left: Indices, right: Indices) -> Floats:
        cosines = np.empty(len(left), np.float32)

        def fill(part: slice) -> None:
            one, other = self._lexical(left[part]), self._lexical(right[part])
            cosines[part] = np.einsum("ij,ij->i", one, other)

        for_each(fill, blocks(len(left), _ROWS_AT_ONCE), self._threads)
        return cosines

    def _lexical(self, rows: Indices) -> Floats:
        places = self._places[rows]
        units: Floats = self._units[places]
        if (rare := places < 0).any():
            units[rare] = self._maps.lexical(self._matrix[rows[rare]])
        return units


def vet_attraction(
    matrix: Floats, maps: LinearMaps, attraction: Attraction, ranks: Indices, threads: int | None
) -> Verdict:
    """Drop the links between common words that are unrelated, and split such paradigms."""
    is_common = ranks < COMMON_WORDS
    among_common = attraction.restricted(is_common)
    pairs = among_common.sampled_pairs(partners=2, seed=0)
    if len(pairs) < _FEWEST_PAIRS:
        return Verdict(attraction)
    cosines = _Cosines(matrix, maps, distinct(np.r_[pairs.left, pairs.right]), threads)
    bar = _least_cosine(cosines, pairs[:: 1 + len(pairs) // _SAMPLE])
    if bar is None:
        return Verdict(attraction)

    paradigms = commonest_first(attraction.paradigms, ranks)
    split, across = _split(paradigms, _parts(paradigms, ranks, cosines, bar))

    # Two common words speak for themselves, whichever parts they are in.
    doubted = Pairs.joined([among_common.links, across]).distinct()
    judged = doubted[is_common[doubted.left] & is_common[doubted.right]]
    related = judged[cosines.between(judged.left, judged.right) >= bar]
    links = Pairs.joined([attraction.links.without(doubted), related])
    return Verdict(Attraction(links, split), doubted.without(related))


def _least_cosine(cosines: _Cosines, pairs: Pairs) -> float | None:
    """The cosine below which two common words are strangers; None if the space cannot tell."""
    linked = cosines.between(pairs.left, pairs.right)
    shuffled = np.random.default_rng(0).permutation(pairs.right)
    by_chance = cosines.between(pairs.left, shuffled)
    typical = np.median(linked)
    if typical <= np.percentile(by_chance, CHANCE_PERCENTILE):
        return None
    return float(min(SHARE_OF_TYPICAL * typical, np.percentile(linked, MOST_DROPPED_PERCENT)))


def commonest_first(paradigms: Groups, ranks: Indices) -> Groups:
    order = np.argsort(paradigms.owners * len(ranks) + ranks[paradigms.members], kind="stable")
    return Groups(paradigms.members[order], paradigms.sizes, paradigms.rule)


def _parts(paradigms: Groups, ranks: Indices, cosines: _Cosines, bar: float) -> Indices:
    """For each member, the part of its paradigm that it belongs to.

    The commonest member leads part 0. The next part is led by the commonest of the common members
    that are strangers to every leader so far. Each member follows the leader that it is nearest to.
    """
    members, owners, sizes = paradigms.members, paradigms.owners, paradigms.sizes
    is_common = ranks[members] < COMMON_WORDS
    leaders = members[offsets(sizes)]
    leader_cosine = np.ones(len(members), np.float32)

    # Most paradigms hold no stranger, and then their rare members need not be looked at.
    followers = np.flatnonzero(is_common & ~run_starts(owners))
    leader_cosine[followers] = cosines.between(members[followers], leaders[owners[followers]])
    is_prominent = ranks[leaders] < PROMINENT_WORDS
    is_checked = is_prominent.copy()
    is_checked[owners[leader_cosine < bar]] = True
    followers = np.flatnonzero(~is_common & is_checked[owners])
    leader_cosine[followers] = cosines.between(members[followers], leaders[owners[followers]])

    # One rare form far from its leader proves nothing. But if most of the forms are that far from
    # a very common word, they belong to another word, as трели and трим do not belong to три.
    far = np.bincount(owners[leader_cosine < bar / 2], minlength=len(sizes))
    is_misled = is_prominent & (far >= 2) & (2 * far >= sizes)
    must_leave = is_misled[owners] & (leader_cosine < bar)

    parts = np.zeros(len(members), np.int64)
    for part in range(1, MOST_PARTS):
        strangers = np.flatnonzero((is_common & (leader_cosine < bar)) | must_leave)
        leading = strangers[run_starts(owners[strangers])]
        leaders = np.full(len(sizes), -1)
        leaders[owners[leading]] = members[leading]
        followers = np.flatnonzero(leaders[owners] >= 0)
        offered = cosines.between(members[followers], leaders[owners[followers]])
        nearer = (offered > leader_cosine[followers]) | must_leave[followers]
        must_leave[followers] = False
        parts[followers[nearer]] = part
        leader_cosine[followers[nearer]] = offered[nearer]
    return parts


def _split(paradigms: Groups, parts: Indices) -> tuple[Groups, Pairs]:
    """Each part as a paradigm of its own, and the pairs that cross between parts."""
    labels = paradigms.owners * MOST_PARTS + parts
    order = np.argsort(labels, kind="stable")
    members, labels = paradigms.members[order], labels[order]
    starts = np.flatnonzero(run_starts(labels))
    sizes = np.diff(starts, append=len(labels))
    wholes = labels[starts] // MOST_PARTS
    split = Groups(members, sizes, paradigms.rule[wholes])

    # A member loses its pairs with all that come after its own part in the same paradigm.
    part_ends = np.repeat(starts + sizes, sizes)
    later = np.repeat(np.cumsum(paradigms.sizes)[wholes], sizes) - part_ends
    refuse_too_many(int(later.sum()))
    rule = np.repeat(split.rule, sizes)
    across = Pairs(members.repeat(later), members[ranges(part_ends, later)], rule.repeat(later))
    return split[sizes > 1], across
