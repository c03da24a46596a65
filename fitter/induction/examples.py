"""Choosing examples that a linguist will know, and that the vectors bear out."""

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from fitter.induction.paradigms import Paradigm
from fitter.induction.support import Support
from morphdsl import Vocabulary
from morphdsl.arrays import Indices
from morphdsl.constraints import Pairs

_POOL = 120
_FORMS_SHOWN = 4
_RARER = 1.0  # A form ten times as rare as the others may be a misspelling.

Example = tuple[str, ...]


@frozen(eq=False)
class Examples:
    vocabulary: Vocabulary
    commonness: NDArray[np.float64]  # This is log10 of each row's frequency.
    support: Support

    def of_pairs(self, pairs: Pairs, count: int) -> list[Example]:
        best = self._best(pairs)
        spelled = (self._spelled(rows) for rows in np.c_[best.left, best.right])
        return list(dict.fromkeys(spelled))[:count]

    def of_paradigm(self, paradigm: Paradigm, count: int) -> list[Example]:
        """Forms of different stems, from those that have the most familiar forms."""
        groups = paradigm.groups
        # With its number in place of a rule, each group can be found again from its pairs.
        numbered = evolve(groups, rule=np.arange(len(groups.sizes))).pairs()
        shown = numbered[numbered.within(self._best(paradigm.new))]
        ends = np.cumsum(groups.sizes)
        candidates = []
        for left, right, group in zip(shown.left, shown.right, shown.rule, strict=True):
            rows = groups.members[ends[group] - groups.sizes[group] : ends[group]]
            # The pair's own two words come first, and then the others from the commonest down.
            is_other = (rows != left) & (rows != right)
            rows = rows[np.lexsort((-self.commonness[rows], is_other))]
            familiar = np.count_nonzero(self.commonness[rows] > self.commonness[rows[1]] - _RARER)
            size = min(max(int(familiar), paradigm.fewest_forms), _FORMS_SHOWN)
            candidates.append((-size, -self.commonness[rows[1]], self._spelled(rows[:size])))
        found: list[Example] = []
        for *_, words in sorted(candidates):
            if all(set(words).isdisjoint(other) for other in found):
                found.append(words)
        return found[:count]

    def _best(self, pairs: Pairs) -> Pairs:
        """The closest of the commonest pairs, in that order."""
        pool = pairs[np.argsort(-self._commonness(pairs), kind="stable")[:_POOL]]
        return pool[np.argsort(-self.support.cosines(pool), kind="stable")[: len(pool) // 3 + 1]]

    def _commonness(self, pairs: Pairs) -> NDArray[np.float64]:
        rarer: NDArray[np.float64] = self.commonness[[pairs.left, pairs.right]].min(axis=0)
        return rarer

    def _spelled(self, rows: Indices) -> Example:
        words = map(self.vocabulary.spelling_of, rows.tolist())
        return tuple(sorted(words, key=lambda word: (len(word), word)))
