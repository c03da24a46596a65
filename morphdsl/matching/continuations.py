"""Which letters may follow the beginning of a word, so that dead forms are given up early."""

import numpy as np
from numpy.typing import NDArray

from morphdsl.arrays import Hashes, Indices, Letters
from morphdsl.matching.strings import Strings


class Continuations:
    """The letters that follow each beginning of some words, by the top bits of its hash."""

    def __init__(self, words: Strings) -> None:
        self._table = np.zeros(2 ** (len(words).bit_length() + 1), np.uint32)
        words.hashes(self._note)

    def next_letters(self, hashes: Hashes) -> NDArray[np.uint32]:
        """For each spelling, the `letter_bit`s of the letters that may follow it in some word.

        Bits may be set in error but are never missing, so they only save needless lookups.
        """
        return self._table.take(self._places(hashes))

    def _note(self, beginnings: Hashes, letters: Letters) -> None:
        places, bits = self._places(beginnings), letter_bit(letters)
        # Of two writes to one place only one lands, so repeat those that were lost.
        while len(places):
            self._table[places] |= bits
            lost = np.flatnonzero((self._table.take(places) & bits) == 0)
            places, bits = places[lost], bits[lost]

    def _places(self, hashes: Hashes) -> Indices:
        return (hashes >> np.uint64(65 - len(self._table).bit_length())).view(np.int64)


def letter_bit(letters: Letters) -> NDArray[np.uint32]:
    """One of 32 bits for each letter, so that a set of letters fits in an integer."""
    return np.uint32(1) << (letters & np.uint32(31))
