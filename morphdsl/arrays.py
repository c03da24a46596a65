"""Array types, and the operations on ragged data that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Letters = NDArray[np.uint32]
Hashes = NDArray[np.uint64]


def code_points(text: str) -> Letters:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def no_indices() -> Indices:
    return np.empty(0, np.int64)


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """`range(start, start + size)` for each start and size, end to end."""
    places: Indices = np.repeat(starts - offsets(sizes), sizes)
    places += np.arange(len(places))
    return places


def offsets(sizes: Indices) -> Indices:
    """Where each run starts, when runs of these sizes lie end to end."""
    return np.cumsum(sizes) - sizes


def run_starts(ordered: NDArray[Any]) -> Mask:
    """True at the first of each run of equal values."""
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return first


def distinct(values: Indices) -> Indices:
    """The distinct values in order; several times as fast as `np.unique`, which hashes."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def distinct_pairs(left: Indices, right: Indices) -> tuple[Indices, Indices]:
    """The distinct (left, right) in order. Both must be below 2 ** 31."""
    packed = distinct(left << 32 | right)
    return packed >> 32, packed & (2**32 - 1)


def dense_ranks(values: NDArray[Any]) -> Indices:
    """Small numbers renumbered 0, 1, 2 ... in order, without sorting them."""
    occurs = np.zeros(int(values.max(initial=0)) + 1, bool)
    occurs[values] = True
    ranks: Indices = (np.cumsum(occurs) - 1).take(values)
    return ranks


def among(values: Indices, ordered: Indices) -> Mask:
    """Which values occur in a sorted array."""
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: Mask = ordered.take(np.searchsorted(ordered, values), mode="clip") == values
    return found


def join(wanted: Indices, keys: Indices) -> tuple[Indices, Indices]:
    """Every (i, j) with `wanted[i] == keys[j]`. Both hold row numbers."""
    # Sorting is the costly step, so a table by row first narrows both sides to what they share.
    row_count = max(wanted.max(initial=0), keys.max(initial=0)) + 1
    is_wanted, is_shared = np.zeros(row_count, bool), np.zeros(row_count, bool)
    is_wanted[wanted] = True
    hits = np.flatnonzero(is_wanted.take(keys))
    is_shared[keys[hits]] = True
    asking = np.flatnonzero(is_shared.take(wanted))

    # Sorted by row, the hits for one row form a run, and each asker takes the whole of its run.
    found, hits = np.divmod(np.sort(keys[hits] * len(keys) + hits), max(len(keys), 1))
    starts = np.flatnonzero(run_starts(found))
    run_of_row = np.empty(row_count, np.int64)
    run_of_row[found[starts]] = np.arange(len(starts))
    runs = run_of_row[wanted[asking]]
    sizes = np.diff(starts, append=len(found))[runs]
    return asking.repeat(sizes), hits[ranges(starts[runs], sizes)]
