"""Dividing pairs into shards and pieces that threads can train without locks.

The plan depends only on the pairs and the seed, so any number of threads gives the same bytes.
"""

import math

import numpy as np
from attrs import frozen

from fitter.jit import kernel
from fitter.parallel import blocks
from morphdsl.arrays import Indices, Mask, offsets
from morphdsl.constraints import Pairs

_LARGEST_CLUSTER = 300  # words
_PIECE_PAIRS = 4000  # about how many pairs a piece of the giant shard holds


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
    """The word that names this word's set, in a union-find forest."""
    while parents[word] != word:
        parents[word] = parents[parents[word]]
        word = parents[word]
    return word


@kernel
def _unite(parents: Indices, sizes: Indices, left: Indices, right: Indices, largest: int) -> None:
    """Join the two words of each pair, unless that would make a set too large."""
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
    """Each word's cluster and its connected component, each named by one of its words.

    A cluster is words joined by attract pairs, up to a size, so it is roughly a paradigm.
    """
    parents, sizes = np.arange(count), np.ones(count, np.int64)
    _unite(parents, sizes, attract.left, attract.right, _LARGEST_CLUSTER)
    clusters = parents.copy()
    for pairs in (attract, repel):
        _unite(parents, sizes, pairs.left, pairs.right, count)
    return clusters, parents


def make_shards(
    components: Indices,
    used: Mask,
    attract: Pairs,
    repel: Pairs,
    shard_pairs: int,
    random: np.random.Generator,
) -> tuple[list[Shard], Shard | None]:
    """Shards of whole components, and a giant shard of the components too large for one."""
    shard_of_row, giant = _assign_shards(components, attract, repel, shard_pairs, random)
    used_rows = np.flatnonzero(used)
    rows = _grouped(used_rows, shard_of_row[used_rows], giant + 1)
    positions = np.zeros(len(components), np.int32)
    for shard_rows in rows:
        positions[shard_rows] = np.arange(len(shard_rows))

    def by_shard(pairs: Pairs) -> list[Indices]:
        local_pairs = np.column_stack((positions[pairs.left], positions[pairs.right]))
        return _grouped(local_pairs, shard_of_row[pairs.left], giant + 1)

    attracts, repels = by_shard(attract), by_shard(repel)
    shards = []
    for number in range(giant):
        if len(rows[number]):
            piece = _piece(attracts[number], repels[number])
            shards.append(Shard(rows[number], rounds=[[piece]]))
    if not len(rows[giant]):
        return shards, None
    rounds = _rounds(len(rows[giant]), attracts[giant], repels[giant], random)
    return shards, Shard(rows[giant], rounds)


def _assign_shards(
    components: Indices, attract: Pairs, repel: Pairs, shard_pairs: int, random: np.random.Generator
) -> tuple[Indices, int]:
    """Each row's shard number, and the number of the giant shard, which is the last."""
    left_rows = np.concatenate((attract.left, repel.left))
    pair_counts = np.bincount(components[left_rows], minlength=len(components))
    small = random.permutation(np.flatnonzero((pair_counts > 0) & (pair_counts <= shard_pairs)))
    total = int(pair_counts[small].sum())
    shard_count = math.ceil(total / shard_pairs)
    # The small components are laid end to end, and cut into shards of nearly equal pair counts.
    shard_of_component = np.full(len(components), shard_count)
    shard_of_component[small] = offsets(pair_counts[small]) * shard_count // max(total, 1)
    return shard_of_component[components], shard_count


def _rounds(
    word_count: int, attract: Indices, repel: Indices, random: np.random.Generator
) -> list[list[Piece]]:
    """Split the words into parts. The pairs between two parts, or within one, are a piece.

    As in a round-robin tournament, parts i and j meet in round (i + j) % parts, so no part is in
    two pieces of a round.
    """
    parts = max(1, round(np.sqrt(2 * (len(attract) + len(repel)) / _PIECE_PAIRS)))
    part_of_word = random.integers(parts, size=word_count)

    def by_piece(pairs: Indices) -> list[Indices]:
        one, other = part_of_word[pairs[:, 0]], part_of_word[pairs[:, 1]]
        round_number = (one + other) % parts
        return _grouped(pairs, round_number * parts + np.minimum(one, other), parts * parts)

    pieces = list(map(_piece, by_piece(attract), by_piece(repel)))
    rounds = []
    for in_round in blocks(len(pieces), parts):
        rounds.append([piece for piece in pieces[in_round] if len(piece)])
    return rounds


def _piece(attract: Indices, repel: Indices) -> Piece:
    return Piece(_in_both_orders(attract), _in_both_orders(repel))


def _in_both_orders(pairs: Indices) -> Indices:
    return np.concatenate((pairs, pairs[:, ::-1]))


def _grouped(items: Indices, groups: Indices, count: int) -> list[Indices]:
    """The items of each group from 0 to `count - 1`, in their order."""
    # NumPy sorts small integer types by radix, which is much faster.
    order = np.argsort(groups.astype(np.min_scalar_type(count)), kind="stable")
    ends = np.cumsum(np.bincount(groups, minlength=count))
    return np.split(items.take(order, axis=0), ends[:-1])
