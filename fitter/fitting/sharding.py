"""Dealing pairs into pieces that threads can train without locks.

The plan depends only on the pairs and the seed, so any number of threads gives the same bytes.
"""

import numpy as np
from attrs import frozen

from fitter.jit import kernel
from morphdsl.arrays import Indices, Mask, offsets
from morphdsl.constraints.links import Pairs

LARGEST_FAMILY = 300
_PIECE_PAIRS = 4000


@frozen(eq=False)
class Piece:
    """Pairs, in both orders, as positions in a shard's rows."""

    attract: Indices
    repel: Indices

    def __len__(self) -> int:
        return len(self.attract) + len(self.repel)


@frozen(eq=False)
class Shard:
    """Words that no other shard has. An epoch is its rounds, whose pieces share no word."""

    rows: Indices
    rounds: list[list[Piece]]


@kernel
def _root(parents: Indices, word: int) -> int:
    while parents[word] != word:
        parents[word] = parents[parents[word]]
        word = parents[word]
    return word


@kernel
def _unite(parents: Indices, sizes: Indices, left: Indices, right: Indices, largest: int) -> None:
    """Join the two words of each pair, unless that would make a group too large."""
    for pair in range(len(left)):
        one, other = _root(parents, left[pair]), _root(parents, right[pair])
        if one != other and sizes[one] + sizes[other] <= largest:
            if sizes[one] < sizes[other]:
                one, other = other, one
            parents[other] = one
            sizes[one] += sizes[other]
    for word in range(len(parents)):
        parents[word] = _root(parents, word)


def connect(count: int, attract: Pairs, repel: Pairs) -> tuple[Indices, Indices]:
    """Each word's family (roughly its paradigm) and its connected component."""
    parents, sizes = np.arange(count), np.ones(count, np.int64)
    _unite(parents, sizes, attract.left, attract.right, LARGEST_FAMILY)
    families = parents.copy()
    for pairs in (attract, repel):
        _unite(parents, sizes, pairs.left, pairs.right, count)
    return families, parents


def deal(
    components: Indices,
    used: Mask,
    attract: Pairs,
    repel: Pairs,
    shard_pairs: int,
    random: np.random.Generator,
) -> tuple[list[Shard], Shard | None]:
    """Shards of whole components, and one for all components that are too large for that."""
    sizes = np.bincount(components[np.r_[attract.left, repel.left]], minlength=len(components))
    small = random.permutation(np.flatnonzero((sizes > 0) & (sizes <= shard_pairs)))
    total = int(sizes[small].sum())
    count = -(-total // shard_pairs)
    homes = np.full(len(components), count)
    homes[small] = offsets(sizes[small]) * count // max(total, 1)
    homes = homes[components]

    rows = np.flatnonzero(used)
    members = _grouped(rows, homes[rows], count + 1)
    places = np.zeros(len(components), np.int32)
    for shard_rows in members:
        places[shard_rows] = np.arange(len(shard_rows))
    kinds = [
        _grouped(np.column_stack((places[p.left], places[p.right])), homes[p.left], count + 1)
        for p in (attract, repel)
    ]
    *dealt, (giant_rows, giant_attract, giant_repel) = zip(members, *kinds, strict=True)
    shards = [Shard(rows, [[_piece(a, r)]]) for rows, a, r in dealt if len(rows)]
    if not len(giant_rows):
        return shards, None
    return shards, Shard(giant_rows, _rounds(len(giant_rows), giant_attract, giant_repel, random))


def _rounds(
    words: int, attract: Indices, repel: Indices, random: np.random.Generator
) -> list[list[Piece]]:
    """Words are split into parts, and each two parts meet once, as in a tournament."""
    parts = max(1, round(np.sqrt(2 * (len(attract) + len(repel)) / _PIECE_PAIRS)))
    part_of = random.integers(parts, size=words)
    kinds = []
    for pairs in (attract, repel):
        one, other = part_of[pairs[:, 0]], part_of[pairs[:, 1]]
        meeting = (one + other) % parts * parts + np.minimum(one, other)
        kinds.append(_grouped(pairs, meeting, parts * parts))
    pieces = [_piece(a, r) for a, r in zip(*kinds, strict=True)]
    return [list(filter(len, pieces[at : at + parts])) for at in range(0, parts * parts, parts)]


def _piece(attract: Indices, repel: Indices) -> Piece:
    return Piece(*(np.concatenate((pairs, pairs[:, ::-1])) for pairs in (attract, repel)))


def _grouped(items: Indices, groups: Indices, count: int) -> list[Indices]:
    order = np.argsort(groups.astype(np.min_scalar_type(count)), kind="stable")
    ends = np.cumsum(np.bincount(groups, minlength=count))
    return np.split(items.take(order, axis=0), ends[:-1])
