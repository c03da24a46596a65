"""Growing paradigms from the ending swaps that the vectors support."""

import heapq
from collections.abc import Iterator
from functools import cache

import numpy as np
from attrs import field, frozen

from fitter.induction.affixes import Cuts
from fitter.induction.support import FEWEST_PAIRS, Support
from morphdsl.arrays import among, distinct, no_indices
from morphdsl.constraints.links import Groups, Pairs

MOST_PARADIGMS = 24
MOST_ENDINGS = 40

_MOST_SWAPS = 1_500
_TYPICAL_SWAPS = 10  # the commonest so many show what an inflection scores in this space
_BAR = 0.75  # of that score, for a swap to start a paradigm
_JOIN = 0.9  # of the bar, for an ending to join one
_DOUBT = 0.3  # of the bar, below which further pairs of a paradigm are left out
_LEAST_YIELD = 0.03  # of the commonest swap's pairs, for a swap to be worth a rule
_LEAST_SHARE = 0.25  # of a paradigm's stems, for an ending to be tried in it
_LEAST_OVERLAP = 0.33  # of two paradigms' endings, for them to be tried as one
_COMPARED_ENDINGS = 6  # members that a newcomer is scored against, besides the first two
_LONGEST_DOUBTED_STEM = 5
_LONGEST_THEME = 2

Swap = tuple[int, int]


@frozen(eq=False)
class Paradigm:
    endings: list[str]
    shortest_stem: int
    fewest_forms: int
    groups: Groups = field(repr=False)  # the words of each stem
    new: Pairs = field(repr=False)  # the pairs that no earlier paradigm makes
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
        self.bar = max(_BAR * float(np.quantile(typical, 0.75)), support.chance)

    def paradigms(self) -> list[Paradigm]:
        found: list[Paradigm] = []
        for paradigm in self._discovered():
            merges = ((at, self._merged(other, paradigm)) for at, other in enumerate(found))
            at, merged = next((merge for merge in merges if merge[1]), (len(found), None))
            found[at : at + 1] = [merged or paradigm]
            self._linked = distinct(np.r_[self._linked, found[at].new.codes()])
            if len(found) == MOST_PARADIGMS:
                break
        return found

    def _discovered(self) -> Iterator[Paradigm]:
        queue = [(-int(self._shared[swap]), swap) for swap in self._swaps]
        heapq.heapify(queue)
        fewest = max(FEWEST_PAIRS, -_LEAST_YIELD * queue[0][0]) if queue else 0
        while queue and -queue[0][0] >= fewest:
            count, swap = heapq.heappop(queue)
            if self._score(swap) < self.bar:
                continue
            new = self._unlinked(self._cuts.pairs(*swap)[1])
            if len(new) < -count:
                heapq.heappush(queue, (-len(new), swap))
            elif self._support.score(new) >= self.bar and self._support.beats_chance(new):
                seeds = reversed(list(self._with_themes(swap)))
                for grown in (self._narrowed(self._grown(seed)) for seed in seeds):
                    if grown.score >= self.bar and len(grown.new) >= fewest:
                        yield grown
                        heapq.heappush(queue, (count, swap))  # for the stems without the theme
                        break

    def _commonest_swaps(self) -> list[Swap]:
        """Each in its shortest form: -y and -ies, not -ty and -ties."""
        initials = np.array([ending[:1] for ending in self._cuts.affixes])
        common = np.triu(self._shared >= FEWEST_PAIRS) & (initials[:, None] != initials)
        order = np.argsort(-self._shared[common], kind="stable")[:_MOST_SWAPS]
        return [(first, second) for first, second in np.argwhere(common)[order].tolist()]

    def _with_themes(self, swap: Swap) -> Iterator[Swap]:
        """The swap, and the same with letters that most of its stems end in: -are, -ato."""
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
            yield (swap := most[0])

    def _grown(self, seed: Swap) -> list[int]:
        """Add the endings that the seed's stems often take, if they keep the meaning."""
        stems, pairs = self._cuts.pairs(*seed)
        stems = stems[~among(pairs.codes(), self._linked)]
        takers = self._cuts.taken_by(stems)
        often = np.count_nonzero(takers >= max(FEWEST_PAIRS, _LEAST_SHARE * len(stems)))
        members = list(seed)
        for ending in np.argsort(-takers, kind="stable")[: min(often, 2 * MOST_ENDINGS)].tolist():
            if ending not in members and len(members) < MOST_ENDINGS:
                swaps = [(min(ending, other), max(ending, other)) for other in members]
                closest = heapq.nlargest(_COMPARED_ENDINGS, swaps, self._shared.__getitem__)
                if min(map(self._mean_score, (swaps[:2], closest))) >= _JOIN * self.bar:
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
        if len(across) and self._support.score(across) < _DOUBT * self.bar:
            return None
        new = Pairs.joined([earlier.new, new])
        score = self._support.score(new)
        return Paradigm(endings, shortest, fewest_forms, groups[wanted], new, score)

    def _doubtful(self, groups: Groups) -> bool:
        new = self._unlinked(groups.pairs())
        return len(new) >= FEWEST_PAIRS and self._support.score(new) < _DOUBT * self.bar

    def _unlinked(self, pairs: Pairs) -> Pairs:
        return pairs[~among(pairs.codes(), self._linked)]
