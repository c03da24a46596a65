"""Which n-grams get a row of the table.

N-grams that occur in exactly the same words get the same updates, so one row serves them all.
That halves the table and loses nothing.
"""

import numpy as np
from attrs import frozen

from fitter.jit import exact_kernel, kernel
from fitter.subwords.ngrams import Bags
from fitter.vectors import Floats
from morphdsl.arrays import Indices, run_starts

BYTES_PER_NGRAM = 16  # its hash, row and weight


@frozen(eq=False)
class Sharing:
    """Word i has the rows `members[starts[i] : starts[i + 1]]`."""

    starts: Indices
    members: Indices
    rows: Indices  # of each n-gram; -1 if it was pruned
    counts: Indices  # for each row, how many words have it

    def word_totals(self, values: Floats) -> Floats:
        """For each word, the sum of the values of its rows."""
        totals = np.zeros(len(self.starts) - 1, np.float32)
        _add_up(self.starts, self.members, values, totals)
        return totals


def share_rows(bags: Bags, row_bytes: int, most_bytes: int | None) -> Sharing:
    """To stay within `most_bytes`, the rows that serve the fewest words are pruned."""
    # An n-gram's signature is the XOR of a random number for each word that has it.
    word_hashes = np.random.default_rng(0).integers(2**63, size=len(bags.starts) - 1)
    tallies = np.zeros((len(bags.hashes), 2), np.int64)
    _tally(bags.starts, bags.members, word_hashes, tallies)
    signatures, counts = tallies.T

    # Of the n-grams with one signature, the first represents the others and owns the row.
    representatives = _first_with_same_value(signatures)
    owns_row = representatives == np.arange(len(representatives))
    if most_bytes is not None:
        commonest_first = np.flatnonzero(owns_row)[np.argsort(-counts[owns_row], kind="stable")]
        sizes = row_bytes + BYTES_PER_NGRAM * np.bincount(representatives)[commonest_first]
        owns_row[commonest_first[np.cumsum(sizes) > most_bytes]] = False
    own_rows = np.where(owns_row, np.cumsum(owns_row) - 1, -1).astype(np.int32)

    starts = np.zeros_like(bags.starts)
    members = np.empty(counts[owns_row].sum(), np.int32)
    _renumber(bags.starts, bags.members, own_rows, starts, members)
    return Sharing(starts, members, own_rows[representatives], counts[owns_row])


def _first_with_same_value(values: Indices) -> Indices:
    """For each position, the first position that holds its value."""
    order = np.argsort(values)
    starts_run = run_starts(values[order])
    first_of_run = np.minimum.reduceat(order, np.flatnonzero(starts_run))
    firsts = np.empty(len(order), np.int64)
    firsts[order] = first_of_run[np.cumsum(starts_run) - 1]
    return firsts


@exact_kernel
def _add_up(starts: Indices, members: Indices, values: Floats, totals: Floats) -> None:
    for word in range(len(totals)):
        for at in range(starts[word], starts[word + 1]):
            totals[word] += values[members[at]]


@kernel
def _tally(starts: Indices, members: Indices, word_hashes: Indices, tallies: Indices) -> None:
    """For each n-gram, a hash of the set of its words, and their number."""
    for word in range(len(word_hashes)):
        for at in range(starts[word], starts[word + 1]):
            tallies[members[at], 0] ^= word_hashes[word]
            tallies[members[at], 1] += 1


@kernel
def _renumber(
    starts: Indices, members: Indices, rows: Indices, new_starts: Indices, new_members: Indices
) -> None:
    """Rewrite each word's n-grams as rows, and leave out the n-grams that own none."""
    filled = 0
    for word in range(len(starts) - 1):
        for at in range(starts[word], starts[word + 1]):
            if rows[members[at]] >= 0:
                new_members[filled] = rows[members[at]]
                filled += 1
        new_starts[word + 1] = filled
