"""From keys to the spellings that rules see."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices, Mask, run_starts
from morphdsl.language.spelling import JOINERS, LONGEST_WORD, Spelling, is_letter
from morphdsl.matching.strings import Letters, Strings

CASE_SHAPES = 4

_CHANGES, _JOINS, _BARS = 1, 2, 4
_HANGUL_JAMO = range(0x1100, 0x1200)  # letters, but NFC composes them


@frozen(eq=False)
class Folded:
    strings: Strings
    case_shapes: Indices
    is_word: Mask
    has_joiner: Mask


def fold_words(words: Sequence[str], spelling: Spelling) -> Folded:
    """Most words are their own spelling, so only the others go through Python's slower folding."""
    strings = _lines(words)
    flags = _flags(strings, spelling)
    shapes = np.zeros(len(words), np.int64)
    if len(rows := np.flatnonzero(flags & _CHANGES)):
        unusual = [words[row] for row in rows.tolist()]
        shapes[rows] = np.fromiter(map(_case_shape, unusual), np.int64, len(rows))
        folded = Strings.of_lines(spelling.fold("\n".join([*unusual, ""])))
        flags[rows] = _flags(folded, spelling)
        strings.start[rows] = folded.start + len(strings.letters)
        strings.end[rows] = folded.end + len(strings.letters)
        strings = Strings(np.r_[strings.letters, folded.letters], strings.start, strings.end)
    lengths = strings.lengths
    is_word = (lengths > 0) & (lengths <= LONGEST_WORD) & (flags & _BARS == 0)
    return Folded(strings, shapes, is_word, flags & _JOINS != 0)


def _lines(words: Sequence[str]) -> Strings:
    strings = Strings.of_lines("\n".join(words) + "\n" * bool(words))
    if len(strings) == len(words):
        return strings
    return _lines(["" if "\n" in word else word for word in words])


def _flags(lines: Strings, spelling: Spelling) -> Indices:
    """For each line, the flags of all its characters together."""
    respelled = "".join(old for old, _ in spelling.lowercase + spelling.alike)
    codes = _alphabet(lines.letters)
    table = np.zeros(codes.max(initial=0) + 1, np.uint8)
    table[codes] = [_flags_of(chr(code), respelled) for code in codes.tolist()]
    flags = np.zeros(len(lines), np.int8)
    if table.any():
        found = table[lines.letters]  # `take` would first copy them to 64 bits
        places = np.flatnonzero(found != 0)
        rows = np.searchsorted(lines.end, places)
        first = np.flatnonzero(run_starts(rows))
        flags[rows[first]] = np.bitwise_or.reduceat(found[places], first)
    return flags


def _alphabet(letters: Letters) -> Indices:
    occurs = np.zeros(int(letters.max(initial=0)) + 1, bool)
    occurs[letters] = True
    return np.flatnonzero(occurs)


def _flags_of(character: str, respelled: str) -> int:
    if character == "\n":
        return 0
    changes = (
        character in respelled
        or character != unicodedata.normalize("NFC", character).lower()
        or unicodedata.category(character).startswith("M")
        or ord(character) in _HANGUL_JAMO
    )
    sort = 0 if is_letter(character) else _JOINS if character in JOINERS else _BARS
    return sort | _CHANGES * changes


def _case_shape(word: str) -> int:
    if word[1:].islower() or word[1:] == word[1:].lower():
        return int(word[0] != word[0].lower())
    return 2 if word.isupper() else 3
