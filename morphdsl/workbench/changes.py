"""Wording the difference between two words as an entry of a rule."""

import unicodedata
from difflib import SequenceMatcher
from os.path import commonprefix

from morphdsl.language.pattern_reader import MARK_HOLDER
from morphdsl.language.spelling import JOINERS, Spelling, is_letter

_SHORTEST_INNER_STEM = 3  # Two words often share fewer letters by chance.
_PLAIN = Spelling()


def ending_change(old: str, new: str, spelling: Spelling = _PLAIN) -> str:
    """The smallest entry that turns one spelling into the other, such as `~en -> ge~t`."""

    def pattern(*around_stem: str) -> str:
        return "~".join(as_pattern(spelling.shown(text)) for text in around_stem)

    stem = _stem_in(commonprefix([old, new]))  # noqa: RUF071 - These are words, not paths.
    if _stem_in(old) == old != "" and old in new:
        stem = old
        if new.count(old) == 2 and len(old) >= _SHORTEST_INNER_STEM:
            return f"~ -> {pattern(*new.split(old))}"
    elif len(stem) < min(len(old), len(new)) / 2:
        shared = SequenceMatcher(None, old, new, autojunk=False).find_longest_match()
        inner = _stem_in(old[shared.a : shared.a + shared.size])
        if len(inner) > len(stem) and len(inner) >= _SHORTEST_INNER_STEM:
            stem = inner
    if not stem:
        return f"{pattern(old)} -> {pattern(new)}"
    return f"{pattern(*old.split(stem, 1))} -> {pattern(*new.split(stem, 1))}"


def as_pattern(text: str) -> str:
    """A text as a rule must write it: in quotation marks, unless it has only small letters."""
    is_plain = all(_fits_stem(character) and not character.isupper() for character in text)
    if text and unicodedata.combining(text[0]):
        text = MARK_HOLDER + text
    return text if is_plain else f'"{text}"'


def _stem_in(text: str) -> str:
    """The longest run that could be a stem: it has no digit or sign, and no joiner at an edge."""
    if text.isalpha():
        return text
    blanked = "".join(character if _fits_stem(character) else " " for character in text)
    return max((run.strip(JOINERS) for run in blanked.split(" ")), key=len)


def _fits_stem(character: str) -> bool:
    return is_letter(character) or character in JOINERS
