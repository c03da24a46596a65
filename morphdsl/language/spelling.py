"""The spelling by which rules know a word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from attrs import evolve, frozen

# Hyphens, apostrophes and the zero-width joiners may stand inside a stem.
JOINERS = "-‐'’\u200c\u200d"
LONGEST_WORD = 100

Replacements = tuple[tuple[str, str], ...]

# A Hangul syllable is a consonant, a vowel and perhaps a consonant that no vowel follows.
_HANGUL_SYLLABLE = re.compile("([ㄱ-ㅎ])([ㅏ-ㅣ])(?:([ㄱ-ㅎ])(?![ㅏ-ㅣ]))?")


def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


@frozen
class Spelling:
    """NFC and lower case, with a language's own `lowercase`, `alike` and `decompose` lines."""

    lowercase: Replacements = ()
    alike: Replacements = ()
    without_marks: bool = False
    decomposed: bool = False

    def lower(self, text: str) -> str:
        return _replace(unicodedata.normalize("NFC", text), self.lowercase).lower()

    def upper(self, text: str) -> str:
        capitals = [(small, capital) for capital, small in self.lowercase if small]
        return _replace(text, capitals).upper()

    def normal(self, text: str) -> str:
        """The text as the `alike` table sees it."""
        text = self.lower(text)
        if self.without_marks:
            text = _without_marks(text)
        return _decomposed(text) if self.decomposed else text

    def fold(self, text: str) -> str:
        return _replace(self.normal(text), self.alike)

    def shown(self, spelling: str) -> str:
        """A spelling as people write it."""
        if not self.decomposed:
            return spelling
        return unicodedata.normalize("NFC", _HANGUL_SYLLABLE.sub(_joining_jamo, spelling))

    def with_alike(self, alike: Iterable[tuple[str, str]]) -> "Spelling":
        added = [(self.normal(old), self.normal(new)) for old, new in alike]
        return evolve(self, alike=(*self.alike, *((old, new) for old, new in added if old)))


def _replace(text: str, table: Iterable[tuple[str, str]]) -> str:
    for old, new in table:
        text = text.replace(old, new)
    return text


def _without_marks(text: str) -> str:
    text = unicodedata.normalize("NFD", text)
    marks = [(one, "") for one in set(text) if unicodedata.category(one) == "Mn"]
    return unicodedata.normalize("NFC", _replace(text, marks))


def _decomposed(text: str) -> str:
    """NFD, with Hangul as on a keyboard, which has one ㄴ for both ends of a syllable."""
    text = unicodedata.normalize("NFD", text)
    typed = _typed_jamo()
    return _replace(text, [(jamo, typed[jamo]) for jamo in typed.keys() & set(text)])


@cache
def _typed_jamo() -> dict[str, str]:
    """The letter of the keyboard for each initial, vowel and final that NFD makes of Hangul."""
    typed = {}
    for code in (*range(0x1100, 0x1113), *range(0x1161, 0x1176), *range(0x11A8, 0x11C3)):
        name = unicodedata.name(chr(code)).split()[-1]
        typed[chr(code)] = unicodedata.lookup(f"HANGUL LETTER {name}")
    return typed


def _joining_jamo(syllable: re.Match[str]) -> str:
    """A syllable in the letters that NFC joins. A letter that cannot stand in its place is kept."""
    text = ""
    for place, letter in zip(("CHO", "JUNG", "JONG"), syllable.groups(), strict=True):
        if letter:
            fitting = (
                jamo
                for jamo, typed in _typed_jamo().items()
                if typed == letter and unicodedata.name(jamo).startswith(f"HANGUL {place}")
            )
            text += next(fitting, letter)
    return text
