"""The Snowball stemmers, as a baseline."""

from collections.abc import Sequence

from morphdsl.files.languages import stemmer_code
from morphdsl.files.text import map_lines
from morphdsl.language.spelling import Spelling


def snowball_stems(words: Sequence[str], language: str) -> list[str] | None:
    """Each word's stem, or None if Snowball lacks the language."""
    import Stemmer

    try:
        stemmer = Stemmer.Stemmer(stemmer_code(language), 0)
    except KeyError:
        return None
    stems: list[str] = stemmer.stemWords(map_lines(_for_snowball, words))
    return stems


def _for_snowball(text: str) -> str:
    """Snowball expects lower case, and cannot take a character that was cut short."""
    return Spelling().lower(text).encode(errors="replace").decode()
