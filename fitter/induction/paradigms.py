"""Growing paradigms from the swaps that the vectors support.

A *swap* is two endings that many stems both take, such as -ed and -ing. Its *score* is the median
cosine of its word pairs. The *bar* is the score that a swap needs to start a paradigm.
"""

import heapq
from collections.abc import Iterator
from functools import cache

import numpy as np
from attrs import field, frozen

from fitter.induction.affixes import Cuts
from fitter.induction.support import FEWEST_PAIRS, Support
from morphdsl.arrays import among, distinct, no_indices
from morphdsl.constraints import Groups, Pairs

MOST_PARADIGMS = 24
MOST_ENDINGS = 40

_MOST_SWAPS = 1_500
_TYPICAL_SWAPS = 10  # The commonest swaps show what an inflection scores in this space.
_BAR_SHARE = 0.75  # The bar is this share of their score.
_SHARE_TO_JOIN = 0.9  # An ending joins a paradigm if it scores this share of the bar.
_DOUBTFUL_SHARE = 0.3  # Further pairs are left out if they score under this share of the bar.
_LEAST_PAIR_SHARE = 0.03  # A swap needs this share of the commonest swap's pairs to get a rule.
_LEAST_STEM_SHARE = 0.25  # An ending is tried in a paradigm if this share of its stems take it.
_LEAST_OVERLAP = 0.33  # Two paradigms are tried as one if this share of their endings is common.
_COMPARED_ENDINGS = 6  # A new ending is scored against so many members, and against the first two.
_LONGEST_DOUBTED_STEM = 5
_LONGEST_THEME = 2

Swap = tuple[int, int]


@frozen(eq=False)
class Paradigm:
    endings: list[str]
    shortest_stem: int
    fewest_forms: int
    groups: Groups = field(repr=False)  # Each group has the words of one stem.
    new: Pairs = field(repr=False)  # No earlier paradigm makes these pairs.
    score: float


class ParadigmSearch:
    """A greedy cover: each paradigm grows from the swap with the most pairs still unlinked."""

    def __init__(self, cuts: Cuts, support: Support) -> None:
        self._cuts, self._support = cuts, support
        self._numbers = {ending: number for number, ending in enumerate(cuts.affixes)}
        self._shared = cuts.shared_stems()
        self._linked = no_indices()
        self._score = cache(lambda swap: support.score(cuts.pairs(*swap)[1]))
        self._swaps = self._commonest_swaps()
        typical = [self._score(swap) for swap in self._swaps[:_TYPICAL_SWAPS]] or [0.0]
        self.bar = max(_BAR_SHARE * float(np.quantile(typical, 0.75)), support.chance)

    def paradigms(self) -> list[Paradigm]:
        found: list[Paradigm] = []
        for paradigm in self._discovered():
            added = self._add(paradigm, found)
            self._linked = distinct(np.r_[self._linked, added.new.codes()])
            if len(found) == MOST_PARADIGMS:
                break
        return found

    def _add(self, paradigm: Paradigm, found: list[Paradigm]) -> Paradigm:
        """Merge a paradigm into the first earlier one that is much like it, or else append it."""
        for at, earlier in enumerate(found):
            merged = self._merged(earlier, paradigm)
            if merged is not None:
                found[at] = merged
                return merged
        found.append(paradigm)
        return paradigm

    def _discovered(self) -> Iterator[Paradigm]:
        # Counts are negated because the heap gives its smallest item first. A count that
        # earlier paradigms have made stale is corrected when its swap comes to the top.
        queue = [(-int(self._shared[swap]), swap) for swap in self._swaps]
        heapq.heapify(queue)
        most_pairs = -queue[0][0] if queue else 0
        fewest = max(FEWEST_PAIRS, _LEAST_PAIR_SHARE * most_pairs)
        while queue:
            negated_count, swap = heapq.heappop(queue)
            count = -negated_count
            if count < fewest:
                break
            if self._score(swap) < self.bar:
                continue
            new = self._unlinked(self._cuts.pairs(*swap)[1])
            if len(new) < count:
                heapq.heappush(queue, (-len(new), swap))
            elif self._support.score(new) >= self.bar and self._support.beats_chance(new):
                seeds = reversed(list(self._with_themes(swap)))
                for grown in (self._narrowed(self._grown(seed)) for seed in seeds):
                    if grown.score >= self.bar and len(grown.new) >= fewest:
                        yield grown
                        # The stems without the theme remain, so the swap is tried again.
                        heapq.heappush(queue, (negated_count, swap))
                        break

    def _commonest_swaps(self) -> list[Swap]:
        """Each in its shortest form: -y and -ies, not -ty and -ties."""
        initials = np.array([ending[:1] for ending in self._cuts.affixes])
        common = np.triu(self._shared >= FEWEST_PAIRS) & (initials[:, None] != initials)
        order = np.argsort(-self._shared[common], kind="stable")[:_MOST_SWAPS]
        return [(first, second) for first, second in np.argwhere(common)[order].tolist()]

    def _with_themes(self, swap: Swap) -> Iterator[Swap]:
        """The swap, and then with its theme: letters that most of its stems end in.

        The Italian swap of -re and -to becomes that of -are and -ato.
        """
        yield swap
        for _ in range(_LONGEST_THEME):
            first, second = (self._cuts.affixes[number] for number in swap)
            longer = [
                (number, self._numbers[ending[0] + second])
                for ending, number in self._numbers.items()
                if ending and ending[1:] == first and ending[0] + second in self._numbers
            ]
            most = [other for other in longer if 2 * self._shared[other] > self._shared[swap]]
            if not most:
                return
            swap = most[0]
            yield swap

    def _grown(self, seed: Swap) -> list[int]:
        """Add the endings that the seed's stems often take, if they keep the meaning."""
        stems, pairs = self._cuts.pairs(*seed)
        stems = stems[~among(pairs.codes(), self._linked)]
        stem_counts = self._cuts.stems_per_affix(stems)
        often = np.count_nonzero(stem_counts >= max(FEWEST_PAIRS, _LEAST_STEM_SHARE * len(stems)))
        members = list(seed)
        for ending in np.argsort(-stem_counts, kind="stable")[
            : min(often, 2 * MOST_ENDINGS)
        ].tolist():
            if ending not in members and len(members) < MOST_ENDINGS:
                swaps = [(min(ending, other), max(ending, other)) for other in members]
                closest = heapq.nlargest(_COMPARED_ENDINGS, swaps, self._shared.__getitem__)
                score = min(self._mean_score(swaps[:2]), self._mean_score(closest))
                if score >= _SHARE_TO_JOIN * self.bar:
                    members.append(ending)
        return members

    def _mean_score(self, swaps: list[Swap]) -> float:
        weights = [self._shared[swap] for swap in swaps]
        return float(np.average(list(map(self._score, swaps)), weights=weights))

    def _narrowed(self, members: list[int]) -> Paradigm:
        """Leave out short stems, and stems with only two forms, where those are mostly chance."""
        stems, groups = self._cuts.groups(members)
        lengths = self._cuts.stem_lengths[stems]
        shortest, fewest_forms = int(lengths.min()), 2
        while shortest <= _LONGEST_DOUBTED_STEM and self._doubtful(groups[lengths == shortest]):
            shortest += 1
        groups = groups[lengths >= shortest]
        if len(members) > 2 and self._doubtful(groups[groups.sizes == 2]):
            groups, fewest_forms = groups[groups.sizes > 2], 3
        new = self._unlinked(groups.pairs().distinct())
        endings = [self._cuts.affixes[number] for number in members]
        return Paradigm(endings, shortest, fewest_forms, groups, new, self._support.score(new))

    def _merged(self, earlier: Paradigm, later: Paradigm) -> Paradigm | None:
        """One paradigm for two that are much alike, if the pairs across them are sound too."""
        endings = list(dict.fromkeys(earlier.endings + later.endings))
        common = len(earlier.endings) + len(later.endings) - len(endings)
        if common < _LEAST_OVERLAP * len(endings) or len(endings) > MOST_ENDINGS:
            return None
        shortest = min(earlier.shortest_stem, later.shortest_stem)
        fewest_forms = min(earlier.fewest_forms, later.fewest_forms)
        stems, groups = self._cuts.groups([self._numbers[ending] for ending in endings])
        wanted = (self._cuts.stem_lengths[stems] >= shortest) & (groups.sizes >= fewest_forms)
        new = self._unlinked(groups[wanted].pairs().distinct())
        across = new.without(later.new)
        if len(across) and self._support.score(across) < _DOUBTFUL_SHARE * self.bar:
            return None
        new = Pairs.joined([earlier.new, new])
        score = self._support.score(new)
        return Paradigm(endings, shortest, fewest_forms, groups[wanted], new, score)

    def _doubtful(self, groups: Groups) -> bool:
        new = self._unlinked(groups.pairs())
        return len(new) >= FEWEST_PAIRS and self._support.score(new) < _DOUBTFUL_SHARE * self.bar

    def _unlinked(self, pairs: Pairs) -> Pairs:
        return pairs[~among(pairs.codes(), self._linked)]
