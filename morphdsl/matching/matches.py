"""What the matcher finds for one entry of a rule."""

from collections.abc import Callable, Iterable

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from morphdsl.arrays import Indices, distinct_pairs, join
from morphdsl.language.model import Rule
from morphdsl.matching.stems import Candidates


@frozen(eq=False)
class CandidateRows:
    """Some words, each with the candidate whose group it was found in."""

    candidate_ids: Indices
    rows: Indices


@frozen(eq=False)
class Match:
    """What one entry of a rule links, and what its conditions and exceptions kept out.

    A group is a matched word, its head, with its known forms. A match names no place in the rule
    file, so it stays valid when its rule moves to another line.
    """

    heads: Candidates
    members: Indices  # These rows include the head, unless it is excepted from a paradigm.
    groups: Indices  # The group that each member is in, in ascending order.
    # For each candidate, the condition that stopped it, counted from 1 `in_test_order`; or else 0.
    stopped_by: NDArray[np.unsignedinteger]
    removed: tuple[CandidateRows, ...]  # Each of the rule's exceptions took these words out.
    # These are all the forms that were found, linked or not, if an earlier rule has a say in that.
    found: CandidateRows | None

    def groups_with(self, row: int) -> Indices:
        return self.groups[np.flatnonzero(self.members == row)]

    def members_of(self, group: int) -> Indices:
        return self.members[np.flatnonzero(self.groups == group)]


def forms_of(
    lemmas: Indices, rules: Iterable[Rule], matches: Callable[[Rule], list[Match]]
) -> tuple[Indices, Indices]:
    """These words, and the forms that the rules give them: a position in `lemmas`, and a row.

    A word has the forms of the groups that it heads. With no arrow, every member heads its group.
    """
    owners, rows = np.arange(len(lemmas)), lemmas
    for rule in rules:
        for entry, match in zip(rule.entries, matches(rule), strict=True):
            if rule.extends:  # Each form that was found so far passes its own forms on.
                found, groups = join(rows, match.heads.rows)
                found = owners[found]
            elif entry.head is None:
                found, members = join(lemmas, match.members)
                groups = match.groups[members]
            else:
                found, groups = join(lemmas, match.heads.rows)
            if len(found):
                places, members = join(groups, match.groups)
                owners, rows = np.r_[owners, found[places]], np.r_[rows, match.members[members]]
    return distinct_pairs(owners, rows)
