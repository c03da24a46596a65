"""Links between words, as integer arrays with their rule of origin."""

from collections.abc import Iterable, Sequence

import numpy as np
from attrs import field, frozen

from morphdsl.arrays import Indices, Mask, among, join, no_indices, offsets, ranges, run_starts
from morphdsl.errors import MorphError

MOST_PAIRS = 25_000_000  # So many can be listed in 2 GB.

# A pair and its rule pack into 63 bits, so that one sort orders them and finds repeats.
_ROW_BITS = 26
_RULE_BITS = 11
MOST_WORDS = 2**_ROW_BITS
MOST_ORIGINS = 2**_RULE_BITS


@frozen(eq=False)
class Pairs:
    """Pairs of rows. `rule` says where each came from, as a position in a list of origins."""

    left: Indices
    right: Indices
    rule: Indices

    @classmethod
    def of_rule(cls, left: Indices, right: Indices, rule: int) -> "Pairs":
        return cls(left, right, np.full(len(left), rule))

    @classmethod
    def joined(cls, parts: Iterable["Pairs"] = ()) -> "Pairs":
        columns = [(part.left, part.right, part.rule) for part in parts]
        return cls(*map(np.concatenate, zip((no_indices(),) * 3, *columns, strict=True)))

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, which: Indices | Mask | slice) -> "Pairs":
        return Pairs(self.left[which], self.right[which], self.rule[which])

    def codes(self) -> Indices:
        """One number for each unordered pair; in order, if the pairs are `distinct`."""
        codes: Indices = np.minimum(self.left, self.right, dtype=np.int64)
        codes <<= _ROW_BITS
        codes |= np.maximum(self.left, self.right)
        return codes

    def distinct(self) -> "Pairs":
        """Each unordered pair of different words once, with its earliest rule."""
        return _distinct(self._packed())

    def _packed(self) -> Indices:
        packed = self.codes()
        packed <<= _RULE_BITS
        packed |= self.rule
        return packed[np.flatnonzero(self.left != self.right)]

    def within(self, others: "Pairs") -> Mask:
        """Which of these pairs are among the others, in either order."""
        return among(self.codes(), np.sort(others.codes()))

    def without(self, others: "Pairs") -> "Pairs":
        return self[~self.within(others)] if len(others) else self

    def both_ways(self) -> "Pairs":
        return Pairs.joined([self, Pairs(self.right, self.left, self.rule)])


def _distinct(packed: Indices) -> Pairs:
    """The work is done in place where it can be, as there may be tens of millions of pairs."""
    packed.sort()
    packed = packed[run_starts(packed >> _RULE_BITS)]
    rule = packed & (MOST_ORIGINS - 1)
    packed >>= _RULE_BITS
    right = packed & (MOST_WORDS - 1)
    packed >>= _ROW_BITS
    return Pairs(packed, right, rule)


@frozen(eq=False)
class Groups:
    """Paradigms: every member of a group is linked with every other."""

    members: Indices  # The groups lie end to end.
    sizes: Indices
    rule: Indices

    @classmethod
    def joined(cls, parts: Iterable["Groups"] = ()) -> "Groups":
        columns = [(part.members, part.sizes, part.rule) for part in parts]
        return cls(*map(np.concatenate, zip((no_indices(),) * 3, *columns, strict=True)))

    def __getitem__(self, which: Mask) -> "Groups":
        return Groups(self.members[which.repeat(self.sizes)], self.sizes[which], self.rule[which])

    @property
    def owners(self) -> Indices:
        """The group that each member is in."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def with_members(self, kept: Mask) -> "Groups":
        """The groups with only some of their members. Those left with no pair are removed."""
        sizes = np.bincount(self.owners[kept], minlength=len(self.sizes))
        return Groups(self.members[kept], sizes, self.rule)[sizes > 1]

    def pairs(self) -> Pairs:
        refuse_too_many(int((self.sizes * (self.sizes - 1) // 2).sum()))
        # Each member is paired with those that come after it in its group.
        places = np.arange(len(self.members))
        later = np.repeat(np.cumsum(self.sizes), self.sizes) - places - 1
        return Pairs(
            self.members.repeat(later),
            self.members[ranges(places + 1, later)],
            self.rule.repeat(self.sizes * (self.sizes - 1) // 2),
        )

    def sampled_pairs(self, partners: int, seed: int) -> Pairs:
        """At most `partners` pairs for each member: its neighbours in a shuffled ring."""
        is_small = self.sizes <= partners + 1
        large = self[~is_small]
        owners = large.owners
        # Sorting by group and then by a random number shuffles each group where it lies.
        noise = np.random.default_rng(seed).integers(2**31, size=len(owners))
        ring = large.members[np.argsort(owners << 31 | noise, kind="stable")]
        first: Indices = offsets(large.sizes)[owners]
        size: Indices = large.sizes[owners]
        place: Indices = np.arange(len(ring)) - first
        rings = (
            Pairs(ring, ring[first + (place + step) % size], large.rule[owners])
            for step in range(1, max(1, partners // 2) + 1)
        )
        return Pairs.joined([self[is_small].pairs(), *rings])


@frozen(eq=False)
class Attraction:
    """Attract pairs in compact form: direct links, and paradigms that are not yet paired off."""

    links: Pairs = field(factory=Pairs.joined)
    paradigms: Groups = field(factory=Groups.joined)

    @classmethod
    def joined(cls, parts: Sequence["Attraction"]) -> "Attraction":
        links = Pairs.joined(part.links for part in parts)
        return cls(links, Groups.joined(part.paradigms for part in parts))

    def __bool__(self) -> bool:
        return len(self.links) + len(self.paradigms.sizes) > 0

    def restricted(self, wanted: Mask) -> "Attraction":
        """The links among the wanted words."""
        links = self.links[wanted[self.links.left] & wanted[self.links.right]]
        return Attraction(links, self.paradigms.with_members(wanted[self.paradigms.members]))

    def pairs(self) -> Pairs:
        """Every pair, once."""
        return _distinct(np.r_[self.links._packed(), self.paradigms.pairs()._packed()])

    def sampled_pairs(self, partners: int, seed: int) -> Pairs:
        """Every direct link, and a few pairs for each member of a paradigm."""
        return Pairs.joined([self.links, self.paradigms.sampled_pairs(partners, seed)]).distinct()

    def linking(self, pairs: Pairs) -> Pairs:
        """Those of these pairs that attract, each once, with the rule that makes them attract."""
        paradigms, owners = self.paradigms, self.paradigms.owners
        # Few pairs share a paradigm. One of 64 bits for each paradigm rules most of them out.
        row_count = max(
            rows.max(initial=0) for rows in (pairs.left, pairs.right, paradigms.members)
        )
        bits = np.zeros(row_count + 1, np.int64)
        np.bitwise_or.at(bits, paradigms.members, 1 << (owners & 63))
        likely = np.flatnonzero(bits[pairs.left] & bits[pairs.right])
        # For each paradigm that holds a pair's left word, ask whether it holds the right one too.
        asked, member = join(pairs.left[likely], paradigms.members)
        _, other = join(pairs.right[likely], paradigms.members)
        asked = likely[asked]
        memberships = np.sort(owners[other] << _ROW_BITS | paradigms.members[other])
        shared = among(owners[member] << _ROW_BITS | pairs.right[asked], memberships)
        asked, group = asked[shared], owners[member[shared]]
        in_paradigms = Pairs(pairs.left[asked], pairs.right[asked], paradigms.rule[group])
        return Pairs.joined([self.links[self.links.within(pairs)], in_paradigms]).distinct()

    def partners(self, rows: Indices) -> Pairs:
        """All partners of these words. `left` is a position in `rows`; pairs may repeat."""
        links, paradigms = self.links.both_ways(), self.paradigms
        row_count = max(rows.max(initial=0), links.left.max(initial=0)) + 1
        refuse_too_many(int(np.bincount(links.left, minlength=row_count)[rows].sum()))
        asked, link = join(rows, links.left)
        direct = Pairs(asked, links.right[link], links.rule[link])
        sizes = paradigms.sizes.repeat(paradigms.sizes)
        in_paradigms = np.bincount(paradigms.members, weights=sizes, minlength=row_count)
        refuse_too_many(len(direct) + int(in_paradigms[rows].sum()))
        asked, member = join(rows, paradigms.members)
        group = paradigms.owners[member]
        sizes = paradigms.sizes[group]
        mates = paradigms.members[ranges(offsets(paradigms.sizes)[group], sizes)]
        shared = Pairs(asked.repeat(sizes), mates, paradigms.rule[group].repeat(sizes))
        return Pairs.joined([direct, shared[rows[shared.left] != shared.right]])


def refuse_too_many(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise MorphError(
            f"the rules make {pairs:,} pairs, and the limit is {MOST_PAIRS:,}; "
            "narrow the largest paradigms with conditions"
        )
