"""Words as bags of character n-grams, each known by a 64-bit hash.

Saved models hold these hashes, so any change to them needs a new format version.
"""

import unicodedata
from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fitter.intrinsics import prefetch_to_l1
from fitter.jit import kernel
from fitter.parallel import blocks
from morphdsl import Keys
from morphdsl.arrays import Hashes, Indices, Mask, code_points

LONGEST_READ = 200  # A word's characters beyond these are ignored.
SHORTEST_EVIDENCE = 3  # A shared letter or two say nothing of a word's meaning.

# These marks lie past the last code point, so that a key may hold `<` and `>` themselves.
_START, _END, _FIRST_KEY_CLASS = 0x110000, 0x110001, 0x110002
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_WORDS_AT_ONCE = 2**12
_AHEAD = 24  # A slot is fetched this many n-grams before it is needed.

# A slot of an open-addressing hash table of n-grams. `last_word` is the latest word that had the
# n-gram, counted from 1. It is 0 in an empty slot.
_SLOT = np.dtype([("hash", "u8"), ("number", "i4"), ("last_word", "i4")])
Slots = NDArray[Any]


@frozen(eq=False)
class Bags:
    """Word i has the n-grams `members[starts[i] : starts[i + 1]]`, each once."""

    starts: Indices
    members: Indices  # positions in `hashes`
    hashes: Hashes  # in order of first appearance
    is_evidence: Mask  # whether each n-gram is long enough to say something of a word


@frozen
class Splitter:
    """Splits keys into n-grams. The names of its fields are JSON keys in a saved model.

    With `folded`, n-grams ignore case, and two more stand for the whole word and its key class
    (its case shape and tag). A key that does not fit the pattern is taken for a bare word.
    """

    shortest: int
    longest: int
    folded: bool
    key_pattern: str | None

    def bags(self, keys: Sequence[str]) -> Bags:
        starts = np.zeros(len(keys) + 1, np.int64)
        slots = np.zeros(2, _SLOT)
        count = 0  # of distinct n-grams so far
        members = [np.empty(0, np.int32)]
        hashes = [np.empty(0, np.uint64)]
        evidence = [np.empty(0, bool)]
        for part in blocks(len(keys), _WORDS_AT_ONCE):
            letters, ends, key_classes = self._code_points(keys[part])
            capacity = len(letters) * (self.longest - self.shortest + 1) + 2 * len(ends)
            codes, is_evidence = np.empty(capacity, np.uint64), np.empty(capacity, bool)
            length_range = self.shortest, self.longest
            _hash_ngrams(letters, ends, key_classes, length_range, self.folded, codes, is_evidence)
            slots = _with_room(slots, count + int(ends[-1]))
            found = np.empty(ends[-1], np.int32)
            new = _number_ngrams(slots, count, part.start, codes, is_evidence, ends, found)
            starts[part.start + 1 : part.stop + 1] = starts[part.start] + ends
            members.append(found[: ends[-1]])
            hashes.append(codes[:new].copy())
            evidence.append(is_evidence[:new].copy())
            count += new
        return Bags(
            starts, np.concatenate(members), np.concatenate(hashes), np.concatenate(evidence)
        )

    def _code_points(self, keys: Sequence[str]) -> tuple[Indices, Indices, Indices]:
        """The words' code points between edge marks, where each word ends, and its key class."""
        parsed = Keys(keys, self.key_pattern)
        words = parsed.words_or_texts
        tags = parsed.tags or [""] * len(keys)
        key_classes = np.zeros(len(keys), np.int64)
        if self.folded:
            shapes = list(zip(map(str.islower, words), map(str.isupper, words), tags, strict=True))
            numbers = {shape: _key_class(*shape) for shape in set(shapes)}
            key_classes[:] = [numbers[shape] for shape in shapes]
            words = [unicodedata.normalize("NFC", word).lower() for word in words]
        words = [f"<{word[:LONGEST_READ]}>" for word in words]
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        ends = np.cumsum(sizes)
        letters = code_points("".join(words)).astype(np.int32)
        letters[ends - sizes], letters[ends - 1] = _START, _END
        return letters, ends, key_classes


def _key_class(lower: bool, upper: bool, tag: str) -> int:
    return _FIRST_KEY_CLASS + crc32(f"{lower:d}{upper:d}{tag}".encode(errors="surrogatepass"))


@kernel
def _add_letter(code: np.uint64, letter: int) -> np.uint64:
    code = (code ^ np.uint64(letter + 1)) * _MULTIPLIER
    return code ^ (code >> np.uint64(32))


@kernel
def _hash_ngrams(
    letters: Indices,
    ends: Indices,
    key_classes: Indices,
    length_range: tuple[int, int],
    with_whole_word: bool,
    codes: Hashes,
    is_evidence: Mask,
) -> None:
    """Write the hash of every n-gram to `codes`, and whether it counts to `is_evidence`.

    `ends` comes in as each word's end in `letters`, and goes out as its end in `codes`.
    """
    shortest, longest = length_range
    filled = begin = 0
    for word in range(len(ends)):
        end = ends[word]
        is_empty = end - begin <= 2  # An empty word has only its two edge marks, and no n-grams.
        for start in range(begin, begin if is_empty else end):
            is_whole = with_whole_word and start == begin
            stop = end if is_whole else min(end, start + longest)
            code = np.uint64(0)
            for at in range(start, stop):
                code = _add_letter(code, letters[at])
                length = at - start + 1
                if shortest <= length <= longest or (is_whole and at == end - 1):
                    codes[filled] = code
                    is_evidence[filled] = length >= SHORTEST_EVIDENCE
                    filled += 1
            if is_whole:
                codes[filled] = _add_letter(np.uint64(0), key_classes[word])
                is_evidence[filled] = False
                filled += 1
        ends[word] = filled
        begin = end


@kernel
def _number_ngrams(
    slots: Slots,
    count: int,
    first_word: int,
    codes: Hashes,
    is_evidence: Mask,
    ends: Indices,
    out: Indices,
) -> int:
    """Write each word's distinct n-grams to `out`, by number, and shorten `ends` to match.

    Returns how many n-grams are new, and moves those to the front of `codes` and `is_evidence`.
    """
    filled = new = begin = 0
    for word in range(len(ends)):
        for at in range(begin, ends[word]):
            upcoming = _first_slot(slots, codes[min(at + _AHEAD, len(codes) - 1)])
            prefetch_to_l1(np.int64(slots.ctypes.data) + upcoming * slots.itemsize)
            slot = slots[_find_slot(slots, codes[at])]
            if not slot.last_word:
                slot.hash, slot.number = codes[at], count + new
                codes[new], is_evidence[new] = codes[at], is_evidence[at]
                new += 1
            if slot.last_word != first_word + word + 1:
                slot.last_word = first_word + word + 1
                out[filled] = slot.number
                filled += 1
        begin = ends[word]
        ends[word] = filled
    return new


@kernel
def _first_slot(slots: Slots, code: np.uint64) -> int:
    """Where the search for this hash starts. The table's size is a power of two."""
    return int(np.int64(code >> np.uint64(24))) & (len(slots) - 1)


@kernel
def _find_slot(slots: Slots, code: np.uint64) -> int:
    """The slot that holds this hash, or else the empty one where it belongs."""
    at = _first_slot(slots, code)
    while slots[at].last_word and slots[at].hash != code:
        at = (at + 1) & (len(slots) - 1)
    return at


def _with_room(slots: Slots, entries: int) -> Slots:
    """A table that this many entries fill to two thirds at most."""
    if 3 * entries <= 2 * len(slots):
        return slots
    larger = np.zeros(2 ** (2 * entries).bit_length(), _SLOT)
    _rehash(slots, larger)
    return larger


@kernel
def _rehash(slots: Slots, larger: Slots) -> None:
    for at in range(len(slots)):
        if slots[at].last_word:
            larger[_find_slot(larger, slots[at].hash)] = slots[at]
