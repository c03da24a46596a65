"""wordfreq's word lists: the default vocabulary, and the default frequencies."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import chain, count, repeat
from pathlib import Path

import msgpack
import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from morphdsl.errors import MorphError
from morphdsl.files.compression import open_binary, unpacking
from morphdsl.files.languages import ListSpelling, base_language, list_code, list_spelling
from morphdsl.files.lists import WordList, read_words
from morphdsl.files.text import map_lines


class DefaultWords(list[str]):
    """The words of a wordfreq list. They carry its spelling, so that rules can allow for it."""

    def __init__(self, words: Iterable[str], spelling: ListSpelling) -> None:
        super().__init__(words)
        self.spelling = spelling


@frozen(eq=False)
class Frequencies:
    """wordfreq's Zipf frequencies for one language. Its words are normalised spellings."""

    language: str
    places: dict[str, int] = field(repr=False)  # Each word has its place in `zipf`.
    zipf: NDArray[np.float64] = field(repr=False)

    def of(self, words: Sequence[str], penalty_per_repeat: float = 0) -> NDArray[np.float64]:
        """The frequency of each word, or 0. Words that normalise alike count as repeats."""
        listed = map_lines(list_spelling(self.language).as_listed, words)
        places = np.fromiter(map(self.places.get, listed, repeat(-1)), np.int64, len(listed))
        known = np.flatnonzero(places >= 0)
        # Sorted by place, the words that normalise alike form a run, in their own order.
        known = known[np.argsort(places[known], kind="stable")]
        places = places[known]
        earlier = np.arange(len(places)) - np.searchsorted(places, places)
        found = np.zeros(len(listed))
        found[known] = (self.zipf[places] - penalty_per_repeat * earlier).clip(min=0)
        return found


def wordfreq_frequencies(language: str, most_words: int | None = None) -> Frequencies | None:
    bands = frequency_bands(language, most_words)
    if bands is None:
        return None
    places = dict(zip(chain.from_iterable(bands), count()))
    zipf = np.repeat(9 - np.arange(len(bands)) / 100, [len(band) for band in bands])
    return Frequencies(base_language(language), places, zipf)


def frequency_bands(language: str, most_words: int | None = None) -> list[list[str]] | None:
    """Words by frequency: those at index i have a frequency of 10 ** (-i / 100).

    With `most_words`, reading stops at the band that reaches that number.
    """
    # Its files are read directly: importing wordfreq would take as long as a small compile, and
    # asked for a language that it lacks, it would answer with a neighbour's list.
    package = find_spec("wordfreq")
    assert package is not None and package.origin is not None
    folder = Path(package.origin).parent / "data"
    for size in ("large", "small"):
        if (path := folder / f"{size}_{list_code(language)}.msgpack.gz").is_file():
            with open_binary(path) as packed, unpacking(str(path), packed) as stream:
                return _read_bands(msgpack.Unpacker(stream), most_words)
    return None


def _read_bands(unpacker: msgpack.Unpacker, most_words: int | None) -> list[list[str]]:
    unpacker.read_array_header()
    unpacker.skip()  # The first item describes the format.
    bands, words = [], 0
    for band in unpacker:
        bands.append(band)
        words += len(band)
        if most_words is not None and words >= most_words:
            break
    return bands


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
    spelling = list_spelling(language)
    words = DefaultWords(chain.from_iterable(bands), spelling)
    if spelling.final_letters:
        words[:] = map_lines(spelling.restored, words)
    return WordList(f"wordfreq:{language}", words)
