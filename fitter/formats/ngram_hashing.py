"""Finding the rows of a word's character n-grams, as fastText does and as floret does.

Both read a word as UTF-8, between two marks such as < and >.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fitter.jit import exact_kernel
from fitter.vectors import Floats
from morphdsl.arrays import Indices
from morphdsl.files import to_bytes

Bytes = NDArray[np.uint8]

_LOW_32_BITS = 0xFFFFFFFF
_FNV_START = 2166136261
_FNV_PRIME = 16777619
_MURMUR_FIRST = np.uint64(0x87C37B91114253D5)
_MURMUR_SECOND = np.uint64(0x4CF5AD432745937F)


def fasttext_sums(
    marked_words: Sequence[str], table: Floats, shortest: int, longest: int
) -> tuple[Floats, Indices]:
    """For each word, the sum of the rows of its n-grams, and their number."""
    text, bounds = _joined(marked_words)
    sums, counts = _zeros(len(marked_words), table)
    _add_fasttext_rows(text, bounds, table, shortest, longest, sums, counts)
    return sums, counts


def floret_sums(
    marked_words: Sequence[str], table: Floats, shortest: int, longest: int, hashes: int, seed: int
) -> tuple[Floats, Indices]:
    """Likewise, but the whole word is an n-gram too, and each n-gram has up to four rows."""
    text, bounds = _joined(marked_words)
    sums, counts = _zeros(len(marked_words), table)
    _add_floret_rows(text, bounds, table, shortest, longest, hashes, seed, sums, counts)
    return sums, counts


def _joined(words: Sequence[str]) -> tuple[Bytes, Indices]:
    """The bytes of all the words. Word i runs from bound i to bound i + 1."""
    encoded = list(map(to_bytes, words))
    return np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])


def _zeros(words: int, table: Floats) -> tuple[Floats, Indices]:
    return np.zeros((words, table.shape[1]), np.float32), np.zeros(words, np.int64)


@exact_kernel
def _add_fasttext_rows(
    text: Bytes,
    bounds: Indices,
    table: Floats,
    shortest: int,
    longest: int,
    sums: Floats,
    counts: Indices,
) -> None:
    for at in range(len(sums)):
        word = text[bounds[at] : bounds[at + 1]]
        start = 0
        while start < len(word):
            stop, length = start, 0
            while stop < len(word) and length < longest:
                stop, length = _next_character(word, stop), length + 1
                is_lone_mark = length == 1 and (start == 0 or stop == len(word))
                if length >= shortest and not is_lone_mark:
                    _add(sums[at], table[_fasttext_hash(word[start:stop]) % len(table)])
                    counts[at] += 1
            start = _next_character(word, start)


@exact_kernel
def _add_floret_rows(
    text: Bytes,
    bounds: Indices,
    table: Floats,
    shortest: int,
    longest: int,
    hashes: int,
    seed: int,
    sums: Floats,
    counts: Indices,
) -> None:
    for at in range(len(sums)):
        word = text[bounds[at] : bounds[at + 1]]
        if len(word):
            _add_floret_ngram(sums[at], word, table, hashes, seed)
            counts[at] += hashes
        start = 0
        while start < len(word):
            stop, length = start, 0
            while stop < len(word) and length < longest:
                stop, length = _next_character(word, stop), length + 1
                if length >= shortest:
                    _add_floret_ngram(sums[at], word[start:stop], table, hashes, seed)
                    counts[at] += hashes
            start = _next_character(word, start)


@exact_kernel
def _add_floret_ngram(total: Floats, ngram: Bytes, table: Floats, hashes: int, seed: int) -> None:
    """Each 32 bits of the n-gram's hash choose a row."""
    low, high = _murmur_hash(ngram, seed)
    for part in range(hashes):
        half = low if part < 2 else high
        bits = np.int64(half >> np.uint64(32 * (part % 2))) & _LOW_32_BITS
        _add(total, table[bits % len(table)])


@exact_kernel
def _add(total: Floats, row: Floats) -> None:
    for k in range(len(total)):
        total[k] += row[k]


@exact_kernel
def _next_character(word: Bytes, at: int) -> int:
    at += 1
    while at < len(word) and word[at] & 0xC0 == 0x80:  # Such a byte continues a character.
        at += 1
    return at


@exact_kernel
def _fasttext_hash(ngram: Bytes) -> int:
    """32-bit FNV-1a, except that fastText takes each byte as a signed number."""
    value = _FNV_START
    for byte in ngram:
        value = ((value ^ int(np.int8(byte))) * _FNV_PRIME) & _LOW_32_BITS
    return value


@exact_kernel
def _murmur_hash(data: Bytes, seed: int) -> tuple[np.uint64, np.uint64]:
    """Austin Appleby's MurmurHash3_x64_128, as its low and its high half."""
    low = high = np.uint64(seed)
    for start in range(0, len(data), 16):
        block = data[start : start + 16]
        is_whole = len(block) == 16
        low ^= _rotated(_little_endian(block[:8]) * _MURMUR_FIRST, 31) * _MURMUR_SECOND
        if is_whole:
            low = (_rotated(low, 27) + high) * np.uint64(5) + np.uint64(0x52DCE729)
        high ^= _rotated(_little_endian(block[8:]) * _MURMUR_SECOND, 33) * _MURMUR_FIRST
        if is_whole:
            high = (_rotated(high, 31) + low) * np.uint64(5) + np.uint64(0x38495AB5)
    low ^= np.uint64(len(data))
    high ^= np.uint64(len(data))
    low += high
    high += low
    low, high = _avalanche(low), _avalanche(high)
    low += high
    return low, high + low


@exact_kernel
def _little_endian(data: Bytes) -> np.uint64:
    value = np.uint64(0)
    for at in range(len(data)):
        value |= np.uint64(data[at]) << np.uint64(8 * at)
    return value


@exact_kernel
def _rotated(value: np.uint64, bits: int) -> np.uint64:
    return (value << np.uint64(bits)) | (value >> np.uint64(64 - bits))


@exact_kernel
def _avalanche(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(33))) * np.uint64(0xFF51AFD7ED558CCD)
    value = (value ^ (value >> np.uint64(33))) * np.uint64(0xC4CEB9FE1A85EC53)
    return value ^ (value >> np.uint64(33))
