"""The Snowball stemmers, as a baseline."""

from collections.abc import Sequence

from morphdsl.files.frequency import base_language


def snowball_stems(words: Sequence[str], language: str) -> list[str] | None:
    """Each word's stem, or None if Snowball lacks the language."""
    import Stemmer

    try:
        stemmer = Stemmer.Stemmer(base_language(language), 0)
    except KeyError:
        return None
    stems: list[str] = stemmer.stemWords([word.encode(errors="replace").decode() for word in words])
    return stems
