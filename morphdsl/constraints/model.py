"""What rules and lists ask of some keys, and the final constraints that follow from it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from attrs import field, frozen

from morphdsl.arrays import Indices
from morphdsl.constraints.links import Attraction, Groups, Pairs
from morphdsl.keys import Keys


class Origin(NamedTuple):
    """Where pairs came from."""

    name: str
    relation: Literal["attract", "repel"]
    kind: Literal["rule", "list", "gold"]


@frozen(eq=False, kw_only=True)
class Sources:
    """All that rules and lists ask for, before `resolve` settles their conflicts.

    Pairs are rows of `keys`, and each has its origin as a position in `origins`.
    """

    keys: Keys = field(repr=False)
    language: str | None = None
    origins: tuple[Origin, ...] = ()
    # Rules make these.
    rule_attract: Attraction = field(factory=Attraction)
    rule_repel: Pairs = field(factory=Pairs.joined)
    transitive: int | None = None  # The origin of `repel transitively`, if the rules have it.
    never: Pairs = field(factory=Pairs.joined)
    # The linguist wrote these links out in full, so vetting spares them.
    written_attract: Attraction = field(factory=Attraction)
    written_repel: Pairs = field(factory=Pairs.joined)
    # Pair lists give pairs, which overrule the rules. Gold files give paradigms, which do not.
    listed_attract: Attraction = field(factory=Attraction)
    listed_repel: Pairs = field(factory=Pairs.joined)

    @property
    def gold(self) -> Groups:
        """The paradigms of the gold files. Plain lists give only pairs."""
        return self.listed_attract.paradigms


@frozen(eq=False)
class Verdict:
    """What vetting against vectors made of the rules' links."""

    attraction: Attraction  # Paradigms that held unrelated words are split.
    unrelated_attract: Pairs = field(factory=Pairs.joined)
    unrelated_repel: Pairs = field(factory=Pairs.joined)


@frozen(eq=False, slots=False)
class Constraints:
    """The pairs that attract and the pairs that repel, as rows of `keys`."""

    sources: Sources = field(repr=False)
    attraction: Attraction
    repel: Pairs
    barred: Pairs  # These pairs do not attract, even if they share a paradigm.
    dropped: dict[str, Pairs]  # The keys are the reasons.

    @property
    def keys(self) -> Keys:
        return self.sources.keys

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.sources.origins

    @cached_property
    def attract(self) -> Pairs:
        """Every attract pair, once."""
        return self.attraction.pairs().without(self.barred)

    def sampled_attract(self, partners: int, seed: int) -> Pairs:
        """Attract pairs in number linear in the size of a paradigm."""
        return self.attraction.sampled_pairs(partners, seed).without(self.barred)

    def attract_partners(self, rows: Indices) -> Pairs:
        """The attract pairs that hold one of these words, which is on the left of each."""
        found = self.attraction.partners(rows)
        order = np.lexsort((found.rule, found.right, found.left))
        pairs = Pairs(rows[found.left], found.right, found.rule)[order]
        first = np.ones(len(pairs), bool)
        first[1:] = (np.diff(pairs.left) != 0) | (np.diff(pairs.right) != 0)
        return pairs[first].without(self.barred)

    def named(self, pairs: Pairs) -> Iterator[tuple[str, str, str]]:
        """Each pair as word, word, origin."""
        columns = pairs.left.tolist(), pairs.right.tolist(), pairs.rule.tolist()
        for left, right, rule in zip(*columns, strict=True):
            yield self.keys[left], self.keys[right], self.origins[rule].name
