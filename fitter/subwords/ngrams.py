"""Words as bags of character n-grams, each known by a 64-bit hash.

Saved models hold these hashes, so a change to them needs a new format version.
"""

import unicodedata
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fitter.jit import kernel
from fitter.parallel import blocks
from morphdsl.arrays import Hashes, Indices
from morphdsl.matching.keys import split_keys

# Past the last code point, so that a key may hold `<` and `>` themselves.
_START, _END, _MARK = 0x110000, 0x110001, 0x110002
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_WORDS_AT_ONCE = 2**12
LONGEST_READ = 200  # characters of a word; the rest is ignored

_SLOT = np.dtype([("hash", "u8"), ("number", "i4"), ("last_word", "i4")])


@frozen(eq=False)
class Bags:
    """Word i has the n-grams `members[starts[i] : starts[i + 1]]`, each once."""

    starts: Indices
    members: Indices  # positions in `hashes`
    hashes: Hashes
    lengths: NDArray[np.uint8]  # of each n-gram; 0 for the mark of a case shape and tag


@frozen
class Splitter:
    """With `folded`, n-grams ignore case; the whole word and its shape and tag count as well."""

    shortest: int
    longest: int
    folded: bool

    def bags(self, words: Sequence[str], tags: Sequence[str]) -> Bags:
        most = sum(min(len(word), LONGEST_READ) + 2 for word in words)
        members = []
        sizes = np.zeros(len(words) + 1, np.int64)
        slots, count = np.zeros(2, _SLOT), 0
        lengths = []
        for part in blocks(len(words), _WORDS_AT_ONCE):
            letters, ends, marks = self._spelled(words[part], tags[part])
            most = (len(letters) + 2 * len(ends)) * (self.longest - self.shortest + 3)
            slots = _with_room(slots, count + most)
            found, new = np.empty(most, np.int32), np.empty(most, np.uint8)
            filled, added = _collect(
                letters, ends, marks, self.shortest, self.longest, self.folded,
                slots, count, part.start, sizes[1:][part], found, new,
            )  # fmt: skip
            members.append(found[:filled].copy())
            lengths.append(new[:added].copy())
            count += added
        used = slots[slots["last_word"] > 0]
        hashes = np.empty(count, np.uint64)
        hashes[used["number"]] = used["hash"]
        return Bags(
            np.cumsum(sizes),
            np.concatenate([np.empty(0, np.int32), *members]),
            hashes,
            np.concatenate([np.empty(0, np.uint8), *lengths]),
        )

    def _spelled(
        self, words: Sequence[str], tags: Sequence[str]
    ) -> tuple[NDArray[np.uint32], Indices, Indices]:
        marks = np.zeros(len(words), np.int64)
        if self.folded:
            kinds = [(word.islower(), word.isupper(), tag) for word, tag in zip(words, tags)]
            codes = {kind: crc32(ascii(kind).encode()) for kind in set(kinds)}
            marks[:] = [codes[kind] for kind in kinds]
            words = [unicodedata.normalize("NFC", word).lower() for word in words]
        words = [word[:LONGEST_READ] for word in words]
        letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
        return letters, np.cumsum(np.fromiter(map(len, words), np.int64, len(words))), marks


def words_and_tags(keys: Sequence[str], pattern: str | None) -> tuple[Sequence[str], Sequence[str]]:
    return split_keys(keys, pattern) if pattern else (keys, [""] * len(keys))


def _with_room(slots: NDArray[np.void], entries: int) -> NDArray[np.void]:
    if 4 * entries <= 3 * len(slots):
        return slots
    larger = np.zeros(2 ** (2 * entries).bit_length(), _SLOT)
    _move(slots, larger)
    return larger


@kernel
def _move(slots, larger):
    for slot in slots:
        if slot.last_word:
            larger[_place(larger, slot.hash)] = slot


@kernel
def _place(slots, code):
    at = np.int64(code >> np.uint64(24)) & len(slots) - 1
    while slots[at].last_word and slots[at].hash != code:
        at = at + 1 & len(slots) - 1
    return at


@kernel
def _mixed(code, letter):
    code = (code ^ np.uint64(letter + 1)) * _MULTIPLIER
    return code ^ code >> np.uint64(32)


@kernel
def _collect(
    letters, ends, marks, shortest, longest, whole, slots, known, first, sizes, found, new
):
    filled = added = begin = 0
    for word in range(len(ends)):
        size, before = ends[word] - begin + 2, filled
        for start in range(-1 if whole else 0, size if size > 2 else -1):
            code = np.uint64(0)
            reach = 1 if start < 0 else size if whole and start == 0 else min(longest, size - start)
            for length in range(1, reach + 1):
                at = start + length - 1
                if start < 0:
                    code = _mixed(code, _MARK + marks[word])
                else:
                    letter = (
                        _START if at == 0 else _END if at == size - 1 else letters[begin + at - 1]
                    )
                    code = _mixed(code, letter)
                    if not (shortest <= length <= longest or (whole and length == size)):
                        continue
                slot = slots[_place(slots, code)]
                if not slot.last_word:
                    slot.hash, slot.number = code, known + added
                    new[added] = 0 if start < 0 else min(length, 255)
                    added += 1
                if slot.last_word != first + word + 1:
                    slot.last_word = first + word + 1
                    found[filled] = slot.number
                    filled += 1
        sizes[word], begin = filled - before, ends[word]
    return filled, added
