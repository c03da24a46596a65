"""Which n-grams get a row of the table.

N-grams that occur in exactly the same words get the same updates, so one row serves them all.
That halves the table and loses nothing.
"""

import numpy as np
from attrs import frozen

from fitter.jit import kernel
from fitter.subwords.ngrams import Bags
from morphdsl.arrays import Indices, run_starts

BYTES_PER_NGRAM = 16  # its hash, row and weight


@frozen(eq=False)
class Sharing:
    """Word i has the rows `members[starts[i] : starts[i + 1]]`."""

    starts: Indices
    members: Indices
    rows: Indices  # of each n-gram; -1 if it was pruned
    counts: Indices  # for each row, the words that have it


def share_rows(bags: Bags, row_bytes: int, most_bytes: int | None) -> Sharing:
    """To stay within `most_bytes`, the rows that serve the fewest words are pruned."""
    tickets = np.random.default_rng(0).integers(2**63, size=len(bags.starts) - 1)
    tallies = np.zeros((len(bags.hashes), 2), np.int64)
    _tally(bags.starts, bags.members, tickets, tallies)
    signatures, counts = tallies.T
    order = np.argsort(signatures)
    first = run_starts(signatures[order])
    leaders = np.empty(len(order), np.int64)
    leaders[order] = np.minimum.reduceat(order, np.flatnonzero(first))[np.cumsum(first) - 1]
    leads = leaders == np.arange(len(leaders))
    if most_bytes is not None:
        ranked = np.flatnonzero(leads)[np.argsort(-counts[leads], kind="stable")]
        sizes = row_bytes + BYTES_PER_NGRAM * np.bincount(leaders)[ranked]
        leads[ranked[np.cumsum(sizes) > most_bytes]] = False
    own_rows = np.where(leads, np.cumsum(leads) - 1, -1).astype(np.int32)
    starts, members = np.zeros_like(bags.starts), np.empty(counts[leads].sum(), np.int32)
    _renumber(bags.starts, bags.members, own_rows, starts, members)
    return Sharing(starts, members, own_rows[leaders], counts[leads])


@kernel
def _tally(starts: Indices, members: Indices, tickets: Indices, tallies: Indices) -> None:
    """For each n-gram, a hash of the set of its words, and their number."""
    for word in range(len(tickets)):
        for at in range(starts[word], starts[word + 1]):
            tallies[members[at], 0] ^= tickets[word]
            tallies[members[at], 1] += 1


@kernel
def _renumber(
    starts: Indices, members: Indices, rows: Indices, new_starts: Indices, new_members: Indices
) -> None:
    filled = 0
    for word in range(len(starts) - 1):
        for at in range(starts[word], starts[word + 1]):
            if rows[members[at]] >= 0:
                new_members[filled] = rows[members[at]]
                filled += 1
        new_starts[word + 1] = filled
