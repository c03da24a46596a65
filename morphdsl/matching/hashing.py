"""Spellings as 64-bit polynomial hashes, so that adding an affix is arithmetic.

A word's hash follows from those of its parts: hash(a + b) = hash(a) * BASE ** len(b) + hash(b).
Ten million lookups among a million words meet a false match once in two million compiles.
"""

from functools import cache

import numpy as np

from morphdsl.arrays import Hashes, Indices, run_starts

_MODULUS = 2**64
_BASE = 0x9E3779B97F4A7C15
_LONGEST = 1024

BASE = np.uint64(_BASE)
POWERS = np.cumprod(np.r_[np.uint64(1), np.full(_LONGEST, BASE)])


@cache
def inverse_power(exponent: int) -> np.uint64:
    return np.uint64(pow(_BASE, -exponent, _MODULUS))


def hash_of(text: str) -> int:
    value = 0
    for letter in text:
        value = (value + ord(letter)) * _BASE % _MODULUS
    return value


class HashIndex:
    """Finds many hashes at once. Of equal hashes, the first stands for all."""

    def __init__(self, hashes: Hashes, rows: Indices) -> None:
        # Sorting with the position in the low bits is stable, and far quicker than argsort.
        low = np.uint64(len(hashes).bit_length())
        packed = np.sort(hashes >> low << low | np.arange(len(hashes), dtype=np.uint64))
        order = (packed & (np.uint64(1) << low) - np.uint64(1)).view(np.int64)
        ordered = hashes[order]
        if (ordered[1:] < ordered[:-1]).any():  # two hashes differ in their low bits only
            order = order[np.argsort(ordered, kind="stable")]
            ordered = hashes[order]
        first, rows = run_starts(ordered), rows[order]
        self._hashes = np.append(ordered[first], np.uint64(_MODULUS - 1))
        self._rows = np.append(rows[first], -1)
        self.repeats = rows[~first]
        self.repeated = self._rows[np.cumsum(first)[~first] - 1]

        bits = len(hashes).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        buckets = self._bucket(self._hashes[:-1])
        gaps = np.diff(buckets, prepend=-1, append=2**bits - 1)
        self._starts = np.arange(len(gaps), dtype=np.int32).repeat(gaps)

    def _bucket(self, hashes: Hashes) -> Indices:
        return (hashes >> self._shift).view(np.int64)

    def find(self, hashes: Hashes) -> tuple[Indices, Indices]:
        """The positions of the hashes that are known, and the row of each."""
        places = self._starts.take(self._bucket(hashes))
        met = self._hashes.take(places)
        behind = np.flatnonzero(met < hashes)
        while len(behind):
            places[behind] += 1
            met[behind] = further = self._hashes.take(places[behind])
            behind = behind[further < hashes[behind]]
        found = np.flatnonzero(met == hashes)
        return found, self._rows.take(places[found])
