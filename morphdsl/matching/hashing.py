"""Spellings as 64-bit polynomial hashes, so that adding an affix is arithmetic.

A word's hash follows from those of its parts: hash(a + b) = hash(a) * BASE ** len(b) + hash(b).
Ten million lookups among a million words meet a false match once in two million compiles.
"""

import numpy as np

from morphdsl.arrays import Hashes, Indices, run_starts

_MODULUS = 2**64
_BASE = 0x9E3779B97F4A7C15
_LONGEST = 1024

BASE = np.uint64(_BASE)
_POWERS: Hashes = np.cumprod(np.r_[np.uint64(1), np.full(_LONGEST, BASE)], dtype=np.uint64)
_INVERSE = np.uint64(pow(_BASE, -1, _MODULUS))
_INVERSE_POWERS: Hashes = np.cumprod(
    np.r_[np.uint64(1), np.full(_LONGEST, _INVERSE)], dtype=np.uint64
)
# A key class is hashed as a letter that stands further left than any word reaches.
_KEY_CLASS_WEIGHT = _POWERS[_LONGEST]
_PART_WEIGHT = _POWERS[_LONGEST // 8]  # This moves one part further left than the next reaches.


def hash_of(text: str) -> int:
    value = 0
    for letter in text:
        value = (value + ord(letter)) * _BASE % _MODULUS
    return value


def shifts(lengths: Indices) -> Hashes:
    """The factors by which hashes are multiplied when so many letters are appended."""
    return _POWERS.take(lengths, mode="clip")


def appended(hashes: Hashes, endings: Hashes, ending_shifts: Hashes) -> Hashes:
    """The hashes of spellings with an ending appended to each."""
    result: Hashes = hashes * ending_shifts
    result += endings
    return result


def without_endings(hashes: Hashes, endings: Hashes, ending_lengths: Indices) -> Hashes:
    """The hashes of what is left of spellings that have these endings."""
    result: Hashes = hashes - endings
    result *= _INVERSE_POWERS.take(ending_lengths, mode="clip")
    return result


def without_beginnings(hashes: Hashes, beginnings: Hashes, rest_lengths: Indices) -> Hashes:
    """The hashes of what is left of spellings that have these beginnings."""
    result: Hashes = hashes - beginnings * shifts(rest_lengths)
    return result


def combined(first: Hashes, second: Hashes) -> Hashes:
    """One hash for each pair of spellings. The first may have its key class in it."""
    result: Hashes = first * _PART_WEIGHT + second
    return result


def with_key_classes(hashes: Hashes, key_classes: Indices) -> Hashes:
    """Hashes that are equal only if the key classes are equal too."""
    classed: Hashes = hashes + key_classes.view(np.uint64) * _KEY_CLASS_WEIGHT
    return classed


def numbered_by_count(hashes: Hashes) -> tuple[Indices, Indices]:
    """A number for each hash, the commonest having 0; and a place where each number occurs."""
    _, numbers, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    ranks, places = np.empty(len(counts), np.int64), np.empty(len(counts), np.int64)
    ranks[np.argsort(-counts, kind="stable")] = np.arange(len(counts))
    places[ranks[numbers]] = np.arange(len(hashes))
    return ranks[numbers], places


class HashIndex:
    """Finds many hashes at once. Of equal hashes, the first stands for all.

    The hashes are kept in order, and a table of their top bits says where to start looking.
    """

    def __init__(self, hashes: Hashes, rows: Indices | None = None) -> None:
        """`find` answers with `rows`, or with positions in `hashes` if none are given."""
        order, ordered = _sorted_stably(hashes)
        is_first = run_starts(ordered)
        rows = order if rows is None else rows[order]
        # The largest possible hash ends the list, so that every search stops.
        self._hashes = np.append(ordered[is_first], np.uint64(_MODULUS - 1))
        self._rows = np.append(rows[is_first], -1)
        # These rows repeat an earlier one's hash, and `originals` has that earlier row for each.
        self.repeats = rows[~is_first]
        self.originals = self._rows[np.cumsum(is_first)[~is_first] - 1]

        bits = len(hashes).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        buckets = self._bucket(self._hashes[:-1])
        gaps = np.diff(buckets, prepend=-1, append=2**bits - 1)
        self._starts = np.arange(len(gaps), dtype=np.int32).repeat(gaps)

    def firsts(self) -> Indices:
        """The rows that repeat no earlier one's hash, in ascending order."""
        return np.sort(self._rows[:-1])

    def _bucket(self, hashes: Hashes) -> Indices:
        return (hashes >> self._shift).view(np.int64)

    def find(self, hashes: Hashes) -> tuple[Indices, Indices]:
        """The positions of the hashes that are known, and the row of each."""
        places = self._starts.take(self._bucket(hashes))
        met = self._hashes.take(places)
        behind = np.flatnonzero(met < hashes)
        while len(behind):
            places[behind] += 1
            further = self._hashes.take(places[behind])
            met[behind] = further
            behind = behind[further < hashes[behind]]
        found = np.flatnonzero(met == hashes)
        return found, self._rows.take(places[found])


def _sorted_stably(hashes: Hashes) -> tuple[Indices, Hashes]:
    """The order that sorts the hashes, and the sorted hashes."""
    # Sorting with the position in the low bits is stable, and far quicker than argsort.
    low_bits = np.uint64(2 ** len(hashes).bit_length() - 1)
    packed = np.sort((hashes & ~low_bits) | np.arange(len(hashes), dtype=np.uint64))
    order = (packed & low_bits).view(np.int64)
    ordered = hashes[order]
    if (ordered[1:] < ordered[:-1]).any():  # Two hashes differ only in their low bits.
        order = order[np.argsort(ordered, kind="stable")]
        ordered = hashes[order]
    return order, ordered
