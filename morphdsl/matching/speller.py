"""Generating a pattern's forms for many stems, and finding them in the vocabulary."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from threading import Event, get_ident

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from morphdsl.arrays import Hashes, Indices, Mask, code_points, distinct_pairs, no_indices
from morphdsl.errors import Cancelled
from morphdsl.language.patterns import (
    Choice,
    Letter,
    Pattern,
    Sequence,
    Slot,
    Stem,
    possible_texts,
    stems_in,
)
from morphdsl.matching.contexts import Contexts
from morphdsl.matching.hashing import HashIndex, appended, shifts
from morphdsl.matching.stems import Stems
from morphdsl.matching.strings import Strings
from morphdsl.matching.vocabulary import Vocabulary, letter_bit

_BLOCK = 2**18  # So many forms are spelled at a time, which bounds the memory.
# Asking which letters may come next pays for its index only if the rules have this many forms.
_FORMS_WORTH_PRUNING = 100


@frozen(eq=False)
class _PartialForms:
    """The beginnings of forms, as far as they have been spelled."""

    owners: Indices  # Each form's stem, as a position among the stems.
    hashes: Hashes
    contexts: Indices
    texts: NDArray[np.object_] | None  # These are kept only when people will read them.

    def __getitem__(self, rows: Indices | slice) -> "_PartialForms":
        texts = None if self.texts is None else self.texts[rows]
        return _PartialForms(self.owners[rows], self.hashes[rows], self.contexts[rows], texts)


class Speller:
    def __init__(self, vocabulary: Vocabulary, total_forms: int, cancelled: Event) -> None:
        """`total_forms` is the number of forms that all the rules have together."""
        self._vocabulary = vocabulary
        self._prune = total_forms > _FORMS_WORTH_PRUNING
        self._cancelled = cancelled
        self._contexts: dict[tuple[frozenset[Letter], int], Contexts] = {}

    def stop_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def count_known(self, pattern: Pattern, stems: Stems) -> Indices:
        """For each stem, how many different forms of the pattern the vocabulary has."""
        owners, _ = distinct_pairs(*self.known_forms(pattern, stems))
        return np.bincount(owners, minlength=len(stems))

    def known_forms(self, pattern: Pattern, stems: Stems) -> tuple[Indices, Indices]:
        """The forms that the vocabulary has: the position of each one's stem, and its row."""
        owners, rows = [no_indices()], [no_indices()]
        for partial in self._walk(pattern, stems, self._prune, with_texts=False):
            found, known = self._vocabulary.find(partial.hashes, stems.key_classes[partial.owners])
            owners.append(partial.owners[found])
            rows.append(known)
        return np.concatenate(owners), np.concatenate(rows)

    def occur_in(self, row: int, pattern: Pattern, stems: Stems) -> Mask:
        """Which stems are a part of a word, as they are or as the pattern's maps change them."""
        parts = HashIndex(self._vocabulary.parts_of(row).hashes)
        changed = _ChangedStems(stems)
        occurs = np.zeros(len(stems), bool)
        for stem in stems_in(pattern) | {Stem()}:
            self.stop_if_cancelled()
            places, _, hashes = changed.by(stem)
            found, _ = parts.find(hashes)
            occurs[np.flatnonzero(places >= 0)[found]] = True
        return occurs

    def spell_out(self, pattern: Pattern, stem: Stems, prune: bool) -> dict[str, int | None]:
        """The forms of one stem, each with its row. Pruning leaves out most unknown ones."""
        forms: dict[str, int | None] = {}
        for partial in self._walk(pattern, stem, prune, with_texts=True):
            found, rows = self._vocabulary.find(partial.hashes, stem.key_classes[partial.owners])
            known = dict(zip(found.tolist(), rows.tolist(), strict=True))
            assert partial.texts is not None
            forms |= {text: known.get(index) for index, text in enumerate(partial.texts)}
        return forms

    def _walk(
        self, pattern: Pattern, stems: Stems, prune: bool, with_texts: bool
    ) -> Iterator[_PartialForms]:
        letters = pattern.measure.letters
        # Contexts are numbered as they occur, so each thread has its own.
        key = (letters, get_ident())
        if key not in self._contexts:
            self._contexts[key] = Contexts(letters)
        count = len(stems)
        blank = _PartialForms(
            np.arange(count),
            np.zeros(count, np.uint64),
            np.zeros(count, np.int64),
            np.full(count, "", object) if with_texts else None,
        )
        pruner = self._vocabulary if prune else None
        walk = _Walk(stems, self._contexts[key], pruner, self.stop_if_cancelled)
        return walk.extend(blank, (pattern,))


class _ChangedStems:
    """Some stems, and what maps make of them. Each result is worked out once."""

    def __init__(self, stems: Stems) -> None:
        self._results = {Stem(): (np.arange(len(stems)), stems.strings, stems.hashes)}

    def by(self, stem: Stem) -> tuple[Indices, Strings, Hashes]:
        """Each stem's position among the results, or -1 if it has none; and the results."""
        if stem not in self._results:
            places, strings, _ = self.by(Stem(stem.maps[:-1]))
            rows, changed = strings.changed(stem.maps[-1])
            moved = np.full(len(strings) + 1, -1)
            moved[rows] = np.arange(len(rows))
            self._results[stem] = moved[places], changed, changed.hashes()
        return self._results[stem]


class _Walk:
    """Spells a pattern from left to right, for all the stems at once.

    With a `pruner`, a form is given up as soon as no word in that vocabulary starts with it.
    """

    def __init__(
        self,
        stems: Stems,
        contexts: Contexts,
        pruner: Vocabulary | None,
        stop_if_cancelled: Callable[[], None],
    ) -> None:
        self._stop_if_cancelled = stop_if_cancelled
        self._pruner = pruner
        self._contexts = contexts
        self._stems = _ChangedStems(stems)

    def extend(self, partial: _PartialForms, parts: tuple[Pattern, ...]) -> Iterator[_PartialForms]:
        """The forms with these parts appended, in every way that the parts allow."""
        self._stop_if_cancelled()
        if not len(partial.owners):
            return
        if not parts:
            yield partial
            return
        part, rest = parts[0], parts[1:]
        match part:
            case Sequence():
                yield from self.extend(partial, part.parts + rest)
            case Choice():
                for option in part.options:
                    yield from self.extend(partial, (option, *rest))
            case Stem():
                yield from self.extend(self._add_stem(partial, part, rest), rest)
            case Slot():
                step = max(1, _BLOCK // len(part.pieces))
                for first in range(0, len(partial.owners), step):
                    block = partial[first : first + step]
                    yield from self.extend(self._add_slot(block, part, not rest), rest)

    def _add_stem(
        self, partial: _PartialForms, stem: Stem, rest: tuple[Pattern, ...]
    ) -> _PartialForms:
        places, strings, hashes = self._stems.by(stem)
        rows = partial.owners
        if stem.maps:
            partial = partial[np.flatnonzero(places.take(rows) >= 0)]
            rows = places.take(partial.owners)
        hashes = hashes.take(rows)
        if partial.hashes.any():
            hashes = appended(partial.hashes, hashes, shifts(strings[rows].lengths))
        partial = evolve(partial, hashes=hashes)
        bits = _first_bits(rest[0]) if rest and isinstance(rest[0], Slot) else 0
        if self._pruner is not None and bits:  # Most stems stop here and need no context.
            going = np.flatnonzero((self._pruner.next_letters(hashes) & np.uint32(bits)) != 0)
            partial, rows = partial[going], rows.take(going)
        if partial.texts is not None:
            texts = np.array([strings.text(row) for row in rows], object)
            partial = evolve(partial, texts=partial.texts + texts)
        return evolve(partial, contexts=self._contexts.after_stems(partial.contexts, strings, rows))

    def _add_slot(self, partial: _PartialForms, slot: Slot, is_last: bool) -> _PartialForms:
        table, rows = self._contexts.table(slot, partial.contexts, is_last)
        if len(table.hashes) == 1:
            rows = rows[:1]  # All forms share one context, so its row is broadcast.
        possible = table.spellable.take(rows, axis=0)
        if self._pruner is not None:
            following = self._pruner.next_letters(partial.hashes)[:, None]
            bits = table.first_bits.take(rows, axis=0)
            possible = possible & ((following & bits) == bits)
        # Each possible cell is a form so far, its source, with one of the slot's pieces after it.
        width = len(slot.pieces)
        cells = np.flatnonzero(np.broadcast_to(possible, (len(partial.owners), width)))
        sources = cells // width
        cells -= sources * width
        if len(table.hashes) > 1:
            cells += rows.take(sources) * width
        beginnings = partial.hashes.take(sources)
        return _PartialForms(
            owners=partial.owners.take(sources),
            hashes=appended(beginnings, table.hashes.take(cells), table.shifts.take(cells)),
            contexts=table.contexts.take(cells),
            texts=None
            if partial.texts is None
            else partial.texts[sources] + table.texts.take(cells),
        )


@lru_cache(maxsize=1024)
def _first_bits(slot: Slot) -> int:
    """The letters that a slot can start with; 0 if it can be empty."""
    openings = {piece[:1] for piece in slot.pieces}
    starts = [text[:1] for opening in openings for text in possible_texts(opening)]
    if not all(starts):
        return 0
    return int(np.bitwise_or.reduce(letter_bit(code_points("".join(starts)))))
