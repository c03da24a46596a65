"""Final constraints on a list of keys."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from attrs import field, frozen

from morphdsl.arrays import Indices, Mask, join, offsets, ranges
from morphdsl.constraints.links import Groups, Pairs, refuse_too_many


class Origin(NamedTuple):
    name: str  # of a rule or a pair file
    relation: Literal["attract", "repel"]


@frozen(eq=False)
class Attraction:
    """Attract links before they are listed as pairs."""

    links: Pairs = field(factory=Pairs.joined)
    paradigms: Groups = field(factory=Groups.joined)

    def among(self, wanted: Mask) -> Pairs:
        """The pairs whose words are both wanted; they may repeat."""
        paradigms, kept = self.paradigms, wanted[self.paradigms.members]
        sizes = np.bincount(paradigms.owners[kept], minlength=len(paradigms.sizes))
        shared = Groups(paradigms.members[kept], sizes, paradigms.rule).pairs()
        return Pairs.joined(
            [self.links[wanted[self.links.left] & wanted[self.links.right]], shared]
        )

    def partners(self, rows: Indices) -> Pairs:
        """All partners of these words. `left` is a position in `rows`; pairs may repeat."""
        links, paradigms = self.links.both_ways(), self.paradigms
        asked, link = join(rows, links.left)
        direct = Pairs(asked, links.right[link], links.rule[link])
        asked, member = join(rows, paradigms.members)
        group = paradigms.owners[member]
        sizes = paradigms.sizes[group]
        refuse_too_many(int(sizes.sum()))
        mates = paradigms.members[ranges(offsets(paradigms.sizes)[group], sizes)]
        shared = Pairs(asked.repeat(sizes), mates, paradigms.rule[group].repeat(sizes))
        return Pairs.joined([direct, shared[rows[shared.left] != shared.right]])


@frozen(eq=False, slots=False)
class Constraints:
    """Pairs are rows of `keys`, and each has its origin as a position in `origins`."""

    keys: Sequence[str] = field(repr=False)
    origins: tuple[Origin, ...]
    attraction: Attraction
    repel: Pairs
    dropped: dict[str, Pairs] = field(factory=dict)  # by reason; none of them is in `repel`
    barred: Pairs = field(factory=Pairs.joined)  # pairs that may not attract

    @cached_property
    def attract(self) -> Pairs:
        """Every attract pair, once."""
        return self._settled(self.attraction.paradigms.pairs())

    def sampled_attract(self, partners: int, seed: int) -> Pairs:
        """Attract pairs in number linear in the size of a paradigm."""
        return self._settled(self.attraction.paradigms.sampled_pairs(partners, seed))

    def attract_partners(self, rows: Indices) -> Pairs:
        """The attract pairs that hold one of these words, which is on the left of each."""
        found = self.attraction.partners(rows)
        order = np.lexsort((found.rule, found.right, found.left))
        pairs = Pairs(rows[found.left], found.right, found.rule)[order]
        first = np.ones(len(pairs), bool)
        first[1:] = (np.diff(pairs.left) != 0) | (np.diff(pairs.right) != 0)
        return pairs[first].without(self.barred)

    def _settled(self, paradigm_pairs: Pairs) -> Pairs:
        return Pairs.joined([self.attraction.links, paradigm_pairs]).distinct().without(self.barred)

    def named(self, pairs: Pairs) -> Iterator[tuple[str, str, str]]:
        """Each pair as word, word, origin."""
        columns = pairs.left.tolist(), pairs.right.tolist(), pairs.rule.tolist()
        for left, right, rule in zip(*columns, strict=True):
            yield self.keys[left], self.keys[right], self.origins[rule].name
