"""The spelling by which rules know a word."""

import unicodedata
from collections.abc import Iterable

from attrs import frozen

# Hyphens, apostrophes and the zero-width joiners may stand inside a stem.
JOINERS = "-‐'’\u200c\u200d"
LONGEST_WORD = 100

Replacements = tuple[tuple[str, str], ...]


def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


@frozen
class Spelling:
    """NFC and lower case, with a language's own `lowercase` and `alike` tables."""

    lowercase: Replacements = ()
    alike: Replacements = ()

    def lower(self, text: str) -> str:
        return _replace(unicodedata.normalize("NFC", text), self.lowercase).lower()

    def fold(self, text: str) -> str:
        return _replace(self.lower(text), self.alike)

    def with_alike(self, alike: Iterable[tuple[str, str]]) -> "Spelling":
        return Spelling(self.lowercase, (*self.alike, *alike))


def _replace(text: str, table: Replacements) -> str:
    for old, new in table:
        text = text.replace(old, new)
    return text
