"""A list of keys, indexed by spelling."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from attrs import evolve

from morphdsl.arrays import Hashes, Indices, Mask, distinct, join, ranges
from morphdsl.files.gold import without_points
from morphdsl.keys import Keys
from morphdsl.language.spelling import Spelling
from morphdsl.matching.continuations import Continuations
from morphdsl.matching.folding import CASE_SHAPES, TITLE, UPPER, fold_words
from morphdsl.matching.hashing import HashIndex, hash_of, with_key_classes
from morphdsl.matching.stems import Stems, Texts
from morphdsl.matching.strings import Strings

_EDGE_LETTERS = 3
_LEAST_SHARE_OF_CAPITALS = 0.05  # A list in lower case may still have a few keys such as Unk.


class Vocabulary:
    """Keys as rules see them. A word is known by its row: its position among the keys.

    Only keys of one *key class*, the same case shape and tag, are linked. Keys of one class that
    are spelled alike are *variants*. Only the first is matched, and the others share its links.
    """

    def __init__(
        self,
        keys: Sequence[str],
        spelling: Spelling = Spelling(),  # noqa: B008 - It is frozen.
    ) -> None:
        self.keys = Keys.of(keys)
        self.spelling = spelling
        folded = fold_words(self.keys.words, spelling)
        self._strings = folded.strings
        self._is_plain = ~(folded.has_joiner | folded.has_sign)
        self._signs = folded.signs
        self.has_capitals = bool(folded.case_shapes.any())
        self.key_classes = folded.case_shapes
        if self.keys.tags is not None:
            numbers: dict[str, int] = {}
            tag_numbers = [numbers.setdefault(tag, len(numbers)) for tag in self.keys.tags]
            self.key_classes += CASE_SHAPES * np.array(tag_numbers, np.int64)

        # A key that is not indexed may be very long, so it is hashed as if it were empty.
        ends = np.where(folded.is_indexed, self._strings.end, self._strings.start)
        self._hashes = evolve(self._strings, end=ends).hashes()
        words = np.flatnonzero(folded.is_indexed)
        self._index = HashIndex(with_key_classes(self._hashes, self.key_classes)[words], words)
        is_matched = folded.is_indexed
        is_matched[self._index.repeats] = False
        self.indexed = np.flatnonzero(is_matched)  # These are the keys, without later variants.
        self.rows = np.flatnonzero(is_matched & ~folded.has_sign)  # Of those, these are words.
        self._edges: dict[bool, _EdgeIndex] = {}

    def __len__(self) -> int:
        return len(self.keys)

    def spelling_of(self, row: int) -> str:
        return self._strings.text(row)

    def key_like(self, row: int, spelling: str) -> str:
        """The key that a spelling would have in the key class of a row."""
        shape = self.key_classes[row] % CASE_SHAPES
        if shape in (TITLE, UPPER):
            end = 1 if shape == TITLE else len(spelling)
            spelling = self.spelling.upper(spelling[:end]) + spelling[end:]
        if self.keys.pattern is None:
            return spelling
        tag = self.keys.tags[row] if self.keys.tags else ""
        return self.keys.pattern.replace("{word}", spelling).replace("{tag}", tag)

    def spellings_of(self, rows: Indices) -> Strings:
        return self._strings[rows]

    def texts_of(self, rows: Indices) -> Texts:
        return Texts(self._strings[rows], self._hashes.take(rows))

    def mask(self, rows: Indices) -> Mask:
        """For every row, whether it is one of these."""
        mask = np.zeros(len(self), bool)
        mask[rows] = True
        return mask

    def find(self, hashes: Hashes, key_classes: Indices) -> tuple[Indices, Indices]:
        """Which of the speller's forms are words of these key classes, and their rows."""
        return self._index.find(with_key_classes(hashes, key_classes))

    def spelled(self, spellings: Sequence[str]) -> tuple[Indices, Indices]:
        """Every word, in any key class, with one of these spellings: which one, and its row."""
        wanted = np.array([hash_of(text) for text in spellings], np.uint64)
        classes = self._key_classes_in_use
        if len(wanted) * len(classes) <= len(self.indexed):
            found, rows = self.find(wanted.repeat(len(classes)), np.tile(classes, len(wanted)))
            return found // max(len(classes), 1), rows
        # With many tags it is quicker to look every word up among the spellings.
        index = HashIndex(wanted)
        found, spelling_of_found = index.find(self._hashes[self.indexed])
        _, spelling_of_wanted = index.find(wanted)
        which, hit = join(spelling_of_wanted, spelling_of_found)
        return which, self.indexed[found[hit]]

    def gold_spellings(self, words: Sequence[str]) -> list[str]:
        """A gold file's words as rules spell them. They keep vowel points only if the keys do."""
        spellings = [self.spelling.fold(word) for word in words]
        chosen = list(map(without_points, spellings))
        if chosen != spellings:
            known, _ = self.spelled(spellings)
            for at in known.tolist():
                chosen[at] = spellings[at]
        return chosen

    def locate(self, pairs: Sequence[tuple[str, str]]) -> tuple[Indices, Indices, Indices]:
        """Pairs of spellings within each key class: which pair, and its two rows."""
        which, left = self.spelled([word for word, _ in pairs])
        partners = np.array([hash_of(word) for _, word in pairs], np.uint64)
        found, right = self.find(partners[which], self.key_classes[left])
        return which[found], left[found], right

    def first_alike(self, row: int) -> int:
        """The row through which this one is matched: itself, unless it is a later variant."""
        return int(self.firsts_alike(np.array([row]))[0])

    def firsts_alike(self, rows: Indices) -> Indices:
        firsts = rows.copy()
        places, repeats = join(rows, self._index.repeats)
        firsts[places] = self._index.originals[repeats]
        return firsts

    def with_variants(self, rows: Indices) -> tuple[Indices, Indices]:
        """These rows and their later variants: the position in `rows`, and the row."""
        positions = np.arange(len(rows))
        if not len(self._index.repeats):
            return positions, rows
        which = np.flatnonzero(self._has_variants.take(rows))
        originals, repeats = self._variants
        first, last = originals.searchsorted([rows[which], rows[which] + 1])
        variants = repeats[ranges(first, last - first)]
        return np.concatenate([positions, which.repeat(last - first)]), np.concatenate(
            [rows, variants]
        )

    @cached_property
    def _has_variants(self) -> Mask:
        return self.mask(self._index.originals)

    @cached_property
    def _variants(self) -> tuple[Indices, Indices]:
        """The rows that have later variants, in order and once for each; and those variants."""
        order = np.argsort(self._index.originals, kind="stable")
        return self._index.originals[order], self._index.repeats[order]

    def with_punctuation(self, rows: Indices) -> Indices:
        """Those of these words that have a character which is no letter."""
        return rows[np.flatnonzero(~self._is_plain.take(rows))]

    def can_be_stems(self, rows: Indices, strings: Strings) -> Mask:
        """Which of these parts of words have no digit or punctuation, and no joiner at an end."""
        fits = self._is_plain.take(rows)
        unusual = np.flatnonzero(~fits)
        if len(unusual):
            strings = strings[unusual]
            has_sign = self._signs.searchsorted(strings.start) < self._signs.searchsorted(
                strings.end
            )
            fits[unusual] = (strings.lengths == 0) | ~(has_sign | strings.has_joiner_at_edge())
        return fits

    def are_capitalised(self, key_classes: Indices) -> Mask:
        capitalised: Mask = key_classes % CASE_SHAPES == TITLE
        return capitalised

    def keep_capitals(self, key_classes: Indices) -> Mask:
        """Whether the keys of each class show which words are capitalised. HAUS does not."""
        is_telling = key_classes % CASE_SHAPES <= TITLE
        telling: Mask = is_telling & self._tags_with_capitals.take(key_classes // CASE_SHAPES)
        return telling

    @cached_property
    def _tags_with_capitals(self) -> Mask:
        tags = self.key_classes // CASE_SHAPES
        capitalised = np.bincount(tags, weights=self.are_capitalised(self.key_classes))
        enough: Mask = capitalised >= _LEAST_SHARE_OF_CAPITALS * np.bincount(tags)
        return enough

    def substrings_of(self, rows: Indices) -> Texts:
        """Every part of these words that could be a stem."""
        return Texts.of(self._strings[rows].substrings())

    def cut(self, rows: Indices, sizes: Indices, at_end: bool) -> tuple[Stems, Strings]:
        """The stems and affixes that result when so many letters are cut off each word."""
        words = self._strings[rows]
        middle = words.end - sizes if at_end else words.start + sizes
        front = Strings(words.letters, words.start, middle)
        back = Strings(words.letters, middle, words.end)
        stems, affixes = (front, back) if at_end else (back, front)
        return Stems.of(stems, self.key_classes[rows]), affixes

    def likely_rows(self, affixes: Iterable[str], at_end: bool) -> Indices:
        """Every word that has one of these affixes, among a few that do not."""
        runs = self._edge_index(at_end).near(affixes)
        # The rows are sorted so that later passes over them read memory forwards.
        return distinct(np.concatenate(runs).astype(np.int32)).astype(np.int64)

    def count_likely(self, affixes: Iterable[str], at_end: bool) -> int:
        return sum(map(len, self._edge_index(at_end).near(affixes)))

    def _edge_index(self, at_end: bool) -> "_EdgeIndex":
        if at_end not in self._edges:
            self._edges[at_end] = _EdgeIndex(self._strings, self.indexed, at_end)
        return self._edges[at_end]

    @cached_property
    def continuations(self) -> Continuations:
        return Continuations(self._strings[self.indexed])

    @cached_property
    def _key_classes_in_use(self) -> Indices:
        return np.flatnonzero(np.bincount(self.key_classes))


class _EdgeIndex:
    """Rows in order of the low bytes of their last, or first, few letters."""

    def __init__(self, strings: Strings, rows: Indices, at_end: bool) -> None:
        self._at_end = at_end
        words, keys = strings[rows], np.zeros(len(rows), np.int64)
        for distance in range(_EDGE_LETTERS):
            keys <<= 8
            keys |= words.letter_from_edge(distance, at_end).astype(np.uint8)
        self._entries = np.sort(keys << 32 | rows)

    def near(self, affixes: Iterable[str]) -> list[Indices]:
        """Runs of entries with every row that has one of the affixes, in their low 32 bits."""
        bounds = set()
        for affix in affixes:
            edge = (affix[::-1] if self._at_end else affix)[:_EDGE_LETTERS]
            key = int.from_bytes(bytes(ord(letter) % 256 for letter in edge))
            shift = 32 + 8 * (_EDGE_LETTERS - len(edge))
            bounds.add((key << shift, (key + 1) << shift))
        return [self._entries[first:last] for first, last in self._entries.searchsorted([*bounds])]
