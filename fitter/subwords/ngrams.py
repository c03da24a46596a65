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

from fitter.jit import kernel
from fitter.parallel import blocks
from morphdsl.arrays import Hashes, Indices, Mask
from morphdsl.keys import Keys
from morphdsl.matching.strings import code_points

LONGEST_READ = 200  # characters of a word; the rest is ignored
SHORTEST_EVIDENCE = 3  # a shared letter or two say nothing of a word's meaning

# Past the last code point, so that a key may hold `<` and `>` themselves.
_START, _END, _MARK = 0x110000, 0x110001, 0x110002
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_WORDS_AT_ONCE = 2**12

# An open hash table of n-grams. `last_word` counts from 1, and is 0 in an empty slot.
_SLOT = np.dtype([("hash", "u8"), ("number", "i4"), ("last_word", "i4")])
Slots = NDArray[Any]


@frozen(eq=False)
class Bags:
    """Word i has the n-grams `members[starts[i] : starts[i + 1]]`, each once."""

    starts: Indices
    members: Indices  # positions in `hashes`
    hashes: Hashes  # in order of first appearance
    is_evidence: Mask  # for each n-gram


@frozen
class Splitter:
    """With `folded`, n-grams ignore case, and two more stand for the whole word and its kind.

    A word's kind is its case shape and its tag. A key outside the pattern is a bare word.
    """

    shortest: int
    longest: int
    folded: bool
    key_pattern: str | None

    def bags(self, keys: Sequence[str]) -> Bags:
        starts = np.zeros(len(keys) + 1, np.int64)
        slots, count = np.zeros(2, _SLOT), 0
        members, hashes = [np.empty(0, np.int32)], [np.empty(0, np.uint64)]
        evidence = [np.empty(0, bool)]
        for part in blocks(len(keys), _WORDS_AT_ONCE):
            letters, ends, kinds = self._spelled(keys[part])
            most = len(letters) * (self.longest - self.shortest + 1) + 2 * len(ends)
            codes, telling = np.empty(most, np.uint64), np.empty(most, bool)
            spans = self.shortest, self.longest
            _hash_ngrams(letters, ends, kinds, spans, self.folded, codes, telling)
            slots = _with_room(slots, count + int(ends[-1]))
            found = np.empty(ends[-1], np.int32)
            new = _number(slots, count, part.start, codes, telling, ends, found)
            starts[1:][part] = starts[part.start] + ends
            members.append(found[: ends[-1]])
            hashes.append(codes[:new].copy())
            evidence.append(telling[:new].copy())
            count += new
        return Bags(
            starts, np.concatenate(members), np.concatenate(hashes), np.concatenate(evidence)
        )

    def _spelled(self, keys: Sequence[str]) -> tuple[Indices, Indices, Indices]:
        """Code points with a sign at each edge of a word; where each word ends; and its kind."""
        parsed = Keys(keys, self.key_pattern)
        words = parsed.words_or_texts
        tags = parsed.tags or [""] * len(keys)
        kinds = np.zeros(len(keys), np.int64)
        if self.folded:
            shapes = list(zip(map(str.islower, words), map(str.isupper, words), tags, strict=True))
            numbers = {shape: _kind(*shape) for shape in set(shapes)}
            kinds[:] = [numbers[shape] for shape in shapes]
            words = [unicodedata.normalize("NFC", word).lower() for word in words]
        words = [f"<{word[:LONGEST_READ]}>" for word in words]
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        ends = np.cumsum(sizes)
        letters = code_points("".join(words)).astype(np.int32)
        letters[ends - sizes], letters[ends - 1] = _START, _END
        return letters, ends, kinds


def _kind(lower: bool, upper: bool, tag: str) -> int:
    return _MARK + crc32(f"{lower:d}{upper:d}{tag}".encode(errors="surrogatepass"))


@kernel
def _mixed(code: np.uint64, letter: int) -> np.uint64:
    code = (code ^ np.uint64(letter + 1)) * _MULTIPLIER
    return code ^ code >> np.uint64(32)


@kernel
def _hash_ngrams(
    letters: Indices,
    ends: Indices,
    kinds: Indices,
    spans: tuple[int, int],
    whole: bool,
    codes: Hashes,
    telling: Mask,
) -> None:
    """Fill `codes` and `telling`. `ends` goes from counting letters to counting n-grams."""
    shortest, longest = spans
    filled = begin = 0
    for word in range(len(ends)):
        end = ends[word]
        for start in range(begin, end if end - begin > 2 else begin):
            code, is_whole = np.uint64(0), whole and start == begin
            for at in range(start, end if is_whole else min(end, start + longest)):
                code, length = _mixed(code, letters[at]), at - start + 1
                if shortest <= length <= longest or (is_whole and at == end - 1):
                    codes[filled], telling[filled] = code, length >= SHORTEST_EVIDENCE
                    filled += 1
            if is_whole:
                codes[filled], telling[filled] = _mixed(np.uint64(0), kinds[word]), False
                filled += 1
        ends[word], begin = filled, end


@kernel
def _number(
    slots: Slots, count: int, first: int, codes: Hashes, telling: Mask, ends: Indices, out: Indices
) -> int:
    """Write each word's distinct n-grams to `out`, by number, and shorten `ends` to match.

    Returns how many n-grams are new, and moves those to the front of `codes` and `telling`.
    """
    filled = new = begin = 0
    for word in range(len(ends)):
        for at in range(begin, ends[word]):
            slot = slots[_place(slots, codes[at])]
            if not slot.last_word:
                slot.hash, slot.number = codes[at], count + new
                codes[new], telling[new] = codes[at], telling[at]
                new += 1
            if slot.last_word != first + word + 1:
                slot.last_word = first + word + 1
                out[filled] = slot.number
                filled += 1
        begin, ends[word] = ends[word], filled
    return new


@kernel
def _place(slots: Slots, code: np.uint64) -> int:
    last = len(slots) - 1
    at = int(np.int64(code >> np.uint64(24))) & last
    while slots[at].last_word and slots[at].hash != code:
        at = (at + 1) & last
    return at


def _with_room(slots: Slots, entries: int) -> Slots:
    if 3 * entries <= 2 * len(slots):
        return slots
    larger = np.zeros(2 ** (2 * entries).bit_length(), _SLOT)
    _move(slots, larger)
    return larger


@kernel
def _move(slots: Slots, larger: Slots) -> None:
    for at in range(len(slots)):
        if slots[at].last_word:
            larger[_place(larger, slots[at].hash)] = slots[at]
