"""wordfreq's word lists: the default vocabulary, and the default frequencies."""

from itertools import chain
from pathlib import Path

from morphdsl.errors import MorphError
from morphdsl.files.lists import WordList, read_words


def frequency_bands(language: str) -> list[list[str]] | None:
    """Words by frequency: those at index i have a frequency of 10 ** (-i / 100)."""
    import wordfreq

    # Asked for a language that it lacks, wordfreq would answer with a neighbour's list.
    path = wordfreq.available_languages().get(base_language(language))
    return wordfreq.read_cBpack(path) if path else None


def base_language(language: str) -> str:
    return language.replace("_", "-").partition("-")[0]


def load_word_list(language: str, path: str | Path | None = None) -> WordList:
    """The words in a file or, without one, wordfreq's for the language, commonest first."""
    if path is not None:
        return read_words(Path(path))
    bands = frequency_bands(language)
    if bands is None:
        raise MorphError(
            f"wordfreq has no word list for the language `{language}`; "
            "give your own, a word a line, with --vocab FILE"
        )
    return WordList(f"wordfreq:{language}", list(chain.from_iterable(bands)))
