"""What an edit gains and loses, found without listing the pairs that it leaves alone."""

from collections import Counter
from collections.abc import Callable
from zlib import crc32

import numpy as np
from attrs import frozen

from morphdsl.arrays import Hashes, Indices, Mask
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints


@frozen(eq=False)
class Changes:
    gained: Pairs  # Their origins are the new rules.
    lost: Pairs  # Their origins are the old rules.


@frozen(eq=False)
class Tally:
    """Some constraints, and the number of pairs that `morphdsl compile` counts under each rule."""

    constraints: Constraints
    counts: Counter[str]
    signatures: Hashes  # A row has the same one in two tallies if it attracts in the same way.

    @classmethod
    def of(cls, constraints: Constraints) -> "Tally":
        attract = constraints.attraction.pairs().without(constraints.barred)
        counts = _count(constraints, attract) + _count(constraints, constraints.repel)
        return cls(constraints, counts, _signatures(constraints))

    def revised(
        self, new: Constraints, stop_if_cancelled: Callable[[], None]
    ) -> tuple["Tally", Changes]:
        """The tally of other constraints on the same keys, and the difference between the two."""
        old, signatures = self.constraints, _signatures(new)
        # An attract pair can change only if both of its words attract in a new way.
        touched = signatures != self.signatures
        if _is_reordered(old, new):  # A shared pair may now be counted under another rule.
            touched[:] = True
        old_attract, new_attract = _attract_among(old, touched), _attract_among(new, touched)
        stop_if_cancelled()
        counts = self.counts - _count(old, old_attract) - _count(old, old.repel)
        counts += _count(new, new_attract) + _count(new, new.repel)
        gained = Pairs.joined([new_attract.without(old_attract), new.repel.without(old.repel)])
        stop_if_cancelled()
        lost = Pairs.joined([old_attract.without(new_attract), old.repel.without(new.repel)])
        return Tally(new, counts, signatures), Changes(gained, lost)


def _attract_among(constraints: Constraints, wanted: Mask) -> Pairs:
    return constraints.attraction.restricted(wanted).pairs().without(constraints.barred)


def _count(constraints: Constraints, pairs: Pairs) -> Counter[str]:
    names = [origin.name for origin in constraints.origins]
    counts = np.bincount(pairs.rule, minlength=len(names)).tolist()
    return Counter(dict(zip(names, counts, strict=True)))


def _is_reordered(old: Constraints, new: Constraints) -> bool:
    shared = set(old.origins) & set(new.origins)
    old_order = [origin for origin in old.origins if origin in shared]
    return old_order != [origin for origin in new.origins if origin in shared]


def _signatures(constraints: Constraints) -> Hashes:
    """For each row, the sum of the hashes of its paradigms, its links and its barred pairs."""
    paradigms, links = constraints.attraction.paradigms, constraints.attraction.links
    barred = constraints.barred
    names = np.array([crc32(origin.name.encode()) for origin in constraints.origins], np.int64)
    signatures = np.zeros(len(constraints.keys), np.uint64)

    owners = paradigms.owners
    of_paradigms = _hashed(~names[paradigms.rule])
    np.add.at(of_paradigms, owners, _hashed(paradigms.members))
    np.add.at(signatures, paradigms.members, _hashed(of_paradigms)[owners])

    of_links = _hashed(_hashed(links.codes()) + _hashed(~names[links.rule]))
    for pairs, hashes in ((links, of_links), (barred, _hashed(barred.codes()))):
        np.add.at(signatures, pairs.left, hashes)
        np.add.at(signatures, pairs.right, hashes)
    return signatures


def _hashed(numbers: Indices | Hashes) -> Hashes:
    """The mixing function of SplitMix64."""
    mixed: Hashes = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed
