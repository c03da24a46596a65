"""From keys to the spellings that rules see."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices, Letters, Mask, no_indices, run_starts
from morphdsl.language.spelling import JOINERS, LONGEST_WORD, Spelling, is_letter
from morphdsl.matching.strings import Strings

_LOWER, TITLE, UPPER, _MIXED = range(4)
CASE_SHAPES = 4

# These flags describe a character. A word has the flags of all its characters.
_NEEDS_FOLDING = 1
_JOINER = 2
_SIGN = 4  # A digit, a space or a punctuation mark: only a pattern that spells it can match it.
_HANGUL_JAMO = range(0x1100, 0x1200)  # These are letters, but NFC composes them.


@frozen(eq=False)
class Folded:
    strings: Strings
    case_shapes: Indices
    is_indexed: Mask  # Keys that are empty or too long are not.
    has_joiner: Mask
    has_sign: Mask
    signs: Indices  # These are the places of the signs among the letters, in order.


def fold_words(words: Sequence[str], spelling: Spelling) -> Folded:
    """Most words are their own spelling, so only the others go through Python's slower folding."""
    strings = _lines(words)
    flags, signs = _flags(strings, spelling)
    shapes = np.zeros(len(words), np.int64)
    rows = np.flatnonzero(flags & _NEEDS_FOLDING)
    if len(rows):
        unusual = [words[row] for row in rows.tolist()]
        shapes[rows] = np.fromiter(map(_case_shape, unusual), np.int64, len(rows))
        folded = Strings.of_lines(spelling.fold("\n".join([*unusual, ""])))
        flags[rows], folded_signs = _flags(folded, spelling)
        signs = np.r_[signs, folded_signs + len(strings.letters)]
        strings.start[rows] = folded.start + len(strings.letters)
        strings.end[rows] = folded.end + len(strings.letters)
        strings = Strings(np.r_[strings.letters, folded.letters], strings.start, strings.end)
    lengths = strings.lengths
    is_indexed = (lengths > 0) & (lengths <= LONGEST_WORD)
    return Folded(strings, shapes, is_indexed, (flags & _JOINER) != 0, (flags & _SIGN) != 0, signs)


def _lines(words: Sequence[str]) -> Strings:
    """A word with a line end in it becomes empty, so that each word stays one line."""
    strings = Strings.of_lines("\n".join(words) + "\n" if words else "")
    if len(strings) == len(words):
        return strings
    return _lines(["" if "\n" in word else word for word in words])


def _flags(lines: Strings, spelling: Spelling) -> tuple[Indices, Indices]:
    """For each line, the flags of all its characters together; and the places of the signs."""
    respelled = "".join(old for old, _ in spelling.lowercase + spelling.alike)
    codes = _alphabet(lines.letters)
    table = np.zeros(codes.max(initial=0) + 1, np.uint8)
    table[codes] = [_flags_of(chr(code), spelling, respelled) for code in codes.tolist()]
    flags = np.zeros(len(lines), np.int8)
    if not table.any():
        return flags, no_indices()
    found = table[lines.letters]  # `take` would first copy the letters to 64 bits.
    places = np.flatnonzero(found != 0)
    found = found[places]
    rows = np.searchsorted(lines.end, places)
    first = np.flatnonzero(run_starts(rows))
    flags[rows[first]] = np.bitwise_or.reduceat(found, first)
    return flags, places[(found & _SIGN) != 0]


def _alphabet(letters: Letters) -> Indices:
    occurs = np.zeros(int(letters.max(initial=0)) + 1, bool)
    occurs[letters] = True
    return np.flatnonzero(occurs)


def _flags_of(character: str, spelling: Spelling, respelled: str) -> int:
    if character == "\n":
        return 0
    changes = (
        character in respelled
        or character != spelling.normal(character)
        or unicodedata.category(character).startswith("M")
        or ord(character) in _HANGUL_JAMO
    )
    flags = _NEEDS_FOLDING if changes else 0
    if is_letter(character):
        return flags
    return flags | (_JOINER if character in JOINERS else _SIGN)


def _case_shape(word: str) -> int:
    rest = word[1:]
    if rest.islower() or rest == rest.lower():
        return _LOWER if word[0] == word[0].lower() else TITLE
    return UPPER if word.isupper() else _MIXED
