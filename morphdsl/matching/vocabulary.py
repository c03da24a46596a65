"""A list of keys, indexed by spelling."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from morphdsl.arrays import Hashes, Indices, Mask, join
from morphdsl.keys import Keys
from morphdsl.language.spelling import Spelling
from morphdsl.matching.folding import CASE_SHAPES, JOINER_CODES, fold_words
from morphdsl.matching.hashing import HashIndex, hash_of
from morphdsl.matching.strings import Letters, Strings

_FAMILY_SALT = np.uint64(0xD1B54A32D192ED03)
_EDGE_LETTERS = 3


class Vocabulary:
    """Keys as rules see them. A word is known by its row: its position among the keys.

    Only keys of one *family*, the same case shape and tag, are linked. Keys of one family that
    are spelled alike are matched through the first of them.
    """

    def __init__(
        self,
        keys: Sequence[str],
        spelling: Spelling = Spelling(),  # noqa: B008 - frozen
        tags: Sequence[str] | None = None,
    ) -> None:
        self.keys = Keys.of(keys)
        self.spelling = spelling
        self.words = self.keys.words
        tags = tags or self.keys.tags
        folded = fold_words(self.words, spelling)
        self.strings, self.families = folded.strings, folded.case_shapes
        self._has_joiner = folded.has_joiner
        if tags is not None:
            numbers: dict[str, int] = {}
            tag_numbers = [numbers.setdefault(tag, len(numbers)) for tag in tags]
            self.families += CASE_SHAPES * np.array(tag_numbers, np.int64)

        rows = np.flatnonzero(folded.is_word)
        ends = np.where(folded.is_word, self.strings.end, self.strings.start)
        self.hashes = evolve(self.strings, end=ends).hashes()
        self._index = HashIndex(_salted(self.hashes[rows], self.families[rows]), rows)
        leading = folded.is_word
        leading[self._index.repeats] = False
        self.rows = np.flatnonzero(leading)
        self._edges: dict[bool, _EdgeIndex] = {}

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, hashes: Hashes, families: Indices) -> tuple[Indices, Indices]:
        """Which of these spellings are words of these families, and their rows."""
        return self._index.find(_salted(hashes, families))

    def spelled(self, texts: Sequence[str]) -> tuple[Indices, Indices]:
        """Every word, in any family, with one of these folded spellings: which one, and its row."""
        wanted = np.array([hash_of(text) for text in texts], np.uint64)
        families = self._families_in_use
        if len(wanted) * len(families) <= len(self.rows):
            found, rows = self.find(wanted.repeat(len(families)), np.tile(families, len(wanted)))
            return found // max(len(families), 1), rows
        index = HashIndex(wanted, np.arange(len(wanted)))
        found, first = index.find(self.hashes[self.rows])
        which, hit = join(index.find(wanted)[1], first)
        return which, self.rows[found[hit]]

    def locate(self, pairs: Sequence[tuple[str, str]]) -> tuple[Indices, Indices, Indices]:
        """Pairs of folded spellings within each family: which pair, and its two rows."""
        which, left = self.spelled([word for word, _ in pairs])
        partners = np.array([hash_of(word) for _, word in pairs], np.uint64)
        found, right = self.find(partners[which], self.families[left])
        return which[found], left[found], right

    def leader(self, row: int) -> int:
        """The row through which this one is matched."""
        return int(np.r_[self._index.repeated[self._index.repeats == row], row][0])

    def with_variants(self, rows: Indices) -> tuple[Indices, Indices]:
        """These rows and the keys spelled like them: the position in `rows`, and the row."""
        positions = np.arange(len(rows))
        if not len(self._index.repeats):
            return positions, rows
        which, repeat = join(rows, self._index.repeated)
        return np.r_[positions, which], np.r_[rows, self._index.repeats[repeat]]

    def with_affixes(self, prefix: str, suffix: str) -> tuple[Indices, Strings]:
        """The words that have both, and the well-formed stem between them."""
        rows, at_end = self.rows, len(suffix) >= len(prefix)
        if prefix or suffix:
            if at_end not in self._edges:
                self._edges[at_end] = _EdgeIndex(self.strings, self.rows, at_end)
            rows = self._edges[at_end].near(suffix if at_end else prefix)
        words = self.strings[rows]
        stems = Strings(words.letters, words.start + len(prefix), words.end - len(suffix))
        fits = stems.end > stems.start
        joined = np.flatnonzero(self._has_joiner.take(rows))
        for side, affix in ((True, suffix[::-1]), (False, prefix)):
            for distance, letter in enumerate(affix):
                fits &= words.letter_from_edge(distance, side) == ord(letter)
            if len(joined):
                edges = stems[joined].letter_from_edge(0, side)
                fits[joined] &= (edges[:, None] != JOINER_CODES).all(axis=1)
        return (rows, stems) if fits.all() else (rows[fits], stems[fits])

    def next_letters(self, hashes: Hashes) -> NDArray[np.uint32]:
        """For each spelling, the `letter_bit`s of the letters that may follow it in some word.

        Bits may be set in error but are never missing, so they only save needless lookups.
        """
        table = self._continuations
        return table.take(_top_bits(hashes, len(table)))

    @cached_property
    def _continuations(self) -> NDArray[np.uint32]:
        table = np.zeros(2 ** (len(self.rows).bit_length() + 1), np.uint32)

        def note(prefixes: Hashes, letters: Letters) -> None:
            places, bits = _top_bits(prefixes, len(table)), letter_bit(letters)
            # Of two writes to one place only one lands, so repeat those that were lost.
            while len(lost := np.flatnonzero(table.take(places) & bits == 0)):
                places, bits = places[lost], bits[lost]
                table[places] |= bits

        self.strings[self.rows].hashes(note)
        return table

    @cached_property
    def _families_in_use(self) -> Indices:
        return np.flatnonzero(np.bincount(self.families))

    def mask(self, rows: Indices) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[rows] = True
        return mask


def letter_bit(letters: Letters) -> NDArray[np.uint32]:
    return np.uint32(1) << (letters & np.uint32(31))


def _top_bits(hashes: Hashes, size: int) -> Indices:
    return (hashes >> np.uint64(65 - size.bit_length())).view(np.int64)


def _salted(hashes: Hashes, families: Indices) -> Hashes:
    return hashes + families.view(np.uint64) * _FAMILY_SALT


class _EdgeIndex:
    """Rows in order of the low bytes of their last, or first, few letters."""

    def __init__(self, strings: Strings, rows: Indices, at_end: bool) -> None:
        self._at_end = at_end
        words, keys = strings[rows], np.zeros(len(rows), np.int64)
        for distance in range(_EDGE_LETTERS):
            keys <<= 8
            keys |= words.letter_from_edge(distance, at_end).astype(np.uint8)
        self._entries = np.sort(keys << 32 | rows)

    def near(self, affix: str) -> Indices:
        """Every row that has the affix, among a few that do not."""
        edge = (affix[::-1] if self._at_end else affix)[:_EDGE_LETTERS]
        key = int.from_bytes(bytes(ord(letter) % 256 for letter in edge))
        shift = 32 + 8 * (_EDGE_LETTERS - len(edge))
        first, last = self._entries.searchsorted([key << shift, key + 1 << shift])
        # In order, later passes over these rows read memory forwards.
        return np.sort(self._entries[first:last].astype(np.uint32)).astype(np.int64)
