"""Generating a pattern's forms for many stems, and finding them in the vocabulary."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_
from threading import get_ident

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from morphdsl.arrays import Hashes, Indices, Mask, code_points, distinct_pairs, no_indices
from morphdsl.language.model import NO_TEXT
from morphdsl.language.patterns import (
    EMPTY,
    STEM,
    Choice,
    Label,
    Letter,
    Part,
    Pattern,
    Sequence,
    Slot,
    possible_texts,
)
from morphdsl.matching.contexts import Contexts
from morphdsl.matching.continuations import Continuations, letter_bit
from morphdsl.matching.effort import Effort
from morphdsl.matching.hashing import appended, shifts
from morphdsl.matching.prefixes import UnprefixedWords, split_at_prefixes
from morphdsl.matching.stems import Stems, Texts
from morphdsl.matching.vocabulary import Vocabulary

_BLOCK = 2**18  # So many forms are spelled at a time, which bounds the memory.
# Asking which letters may come next pays for its index only if the rules have this many forms.
_FORMS_WORTH_PRUNING = 100
# Cutting prefixes off the vocabulary costs about as much as so many lookups for each of its words.
_LOOKUPS_FOR_A_CUT = 5
_CACHED_PREFIXES = 4
_STEPS_FOR_A_MAP = 6
_CELLS_IN_A_STEP = 8  # Most forms with a piece after them are pruned, at little cost.


@frozen(eq=False)
class _PartialForms:
    """The beginnings of forms, as far as they have been spelled."""

    owners: Indices  # Each form's stem, as a position among the stems.
    hashes: Hashes
    contexts: Indices
    texts: NDArray[np.object_] | None  # These are kept only when people will read them.
    labels: tuple[Label, ...] = ()  # All these forms have come the same way through the pattern.

    def __getitem__(self, rows: Indices | slice) -> "_PartialForms":
        texts = None if self.texts is None else self.texts[rows]
        owners, hashes, contexts = self.owners[rows], self.hashes[rows], self.contexts[rows]
        return _PartialForms(owners, hashes, contexts, texts, self.labels)


@frozen
class SpelledForm:
    owner: int  # This is the position of its stem.
    text: str
    row: int | None  # This is None if the vocabulary lacks the form.
    labels: tuple[Label, ...]


class Speller:
    def __init__(self, vocabulary: Vocabulary, total_forms: int, effort: Effort) -> None:
        """`total_forms` is the number of forms that all the rules have together."""
        self._vocabulary = vocabulary
        self._prune = total_forms > _FORMS_WORTH_PRUNING
        self.effort = effort
        self._unprefixed = lru_cache(_CACHED_PREFIXES)(self._without_prefixes)
        self._contexts: dict[tuple[frozenset[Letter], int], Contexts] = {}

    def count_known(self, pattern: Pattern, stems: Stems) -> Indices:
        """For each stem, how many different forms of the pattern the vocabulary has."""
        owners, _ = distinct_pairs(*self.found_forms(pattern, stems))
        return np.bincount(owners, minlength=len(stems))

    def found_forms(self, pattern: Pattern, stems: Stems) -> tuple[Indices, Indices]:
        """Like `known_forms`, but in any order, which allows a quicker way."""
        fewest = 2 + _LOOKUPS_FOR_A_CUT * len(self._vocabulary) // max(len(stems), 1)
        owners, rows, count = [no_indices()], [no_indices()], 0
        for prefixes, rest in split_at_prefixes(pattern, fewest):
            words = self._vocabulary if prefixes == EMPTY else self._unprefixed(prefixes)
            prune = self._prune and (prefixes == EMPTY or rest.measure.forms > _LOOKUPS_FOR_A_CUT)
            for partial in self._walk(rest, stems, words.continuations if prune else None):
                found, known = words.find(partial.hashes, stems.key_classes[partial.owners])
                owners.append(partial.owners[found])
                rows.append(known)
                count += len(known)
                self.effort.check_found(count)
        return np.concatenate(owners), np.concatenate(rows)

    def _without_prefixes(self, prefixes: Pattern) -> UnprefixedWords:
        return UnprefixedWords(self._vocabulary, prefixes, self.effort)

    def _pruner(self, prune: bool) -> Continuations | None:
        return self._vocabulary.continuations if prune else None

    def known_forms(self, pattern: Pattern, stems: Stems) -> tuple[Indices, Indices]:
        """The forms that the vocabulary has: the position of each one's stem, and its row."""
        owners, rows = [no_indices()], [no_indices()]
        for _, their_owners, their_rows in self.labelled_forms(pattern, stems):
            owners.append(their_owners)
            rows.append(their_rows)
        return np.concatenate(owners), np.concatenate(rows)

    def labelled_forms(
        self, pattern: Pattern, stems: Stems
    ) -> Iterator[tuple[tuple[Label, ...], Indices, Indices]]:
        """The known forms in the pattern's order, in runs that have the same labels."""
        for partial in self._walk(pattern, stems, self._pruner(self._prune)):
            found, rows = self._vocabulary.find(partial.hashes, stems.key_classes[partial.owners])
            yield partial.labels, partial.owners[found], rows

    def occur_in(self, rows: Indices, pattern: Pattern, stems: Stems) -> Mask:
        """Which stems occur in one of these words, as they are or as the pattern changes them."""
        substrings = self._vocabulary.substrings_of(rows)
        changed = _ChangedParts(stems)
        occurs = np.zeros(len(stems), bool)
        for part in pattern.measure.parts | {Part(STEM)}:
            if part.name == STEM:
                self.effort.spend(len(stems))
                places, texts = changed.by(part)
                occurs[np.flatnonzero(places >= 0)[texts.among(substrings)]] = True
        return occurs

    def spell_out(self, pattern: Pattern, stems: Stems, prune: bool) -> Iterator[SpelledForm]:
        """The forms of the stems, in the pattern's order. Pruning leaves out most unknown ones."""
        shown = self._vocabulary.spelling.shown
        for partial in self._walk(pattern, stems, self._pruner(prune), with_texts=True):
            found, rows = self._vocabulary.find(partial.hashes, stems.key_classes[partial.owners])
            known = dict(zip(found.tolist(), rows.tolist(), strict=True))
            assert partial.texts is not None
            for at, (owner, text) in enumerate(
                zip(partial.owners.tolist(), partial.texts, strict=True)
            ):
                if NO_TEXT not in text:
                    yield SpelledForm(owner, shown(text), known.get(at), partial.labels)

    def _walk(
        self, pattern: Pattern, stems: Stems, pruner: Continuations | None, with_texts: bool = False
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
        walk = _Walk(stems, self._contexts[key], pruner, self.effort)
        return walk.extend(blank, (pattern,))


class _ChangedParts:
    """The parts of some stems, and what maps make of them. Each result is worked out once."""

    def __init__(self, stems: Stems) -> None:
        self._stems = stems
        self._results: dict[Part, tuple[Indices, Texts]] = {}

    def by(self, part: Part) -> tuple[Indices, Texts]:
        """Each stem's position among the results, or -1 if it has none; and the results."""
        if part not in self._results:
            self._results[part] = self._work_out(part)
        return self._results[part]

    def _work_out(self, part: Part) -> tuple[Indices, Texts]:
        if not part.maps:
            return np.arange(len(self._stems)), self._stems.part(part.name)
        places, texts = self.by(evolve(part, maps=part.maps[:-1]))
        rows, changed = texts.strings.changed(part.maps[-1])
        moved = np.full(len(texts) + 1, -1)
        moved[rows] = np.arange(len(rows))
        return moved[places], Texts.of(changed)


class _Walk:
    """Spells a pattern from left to right, for all the stems at once.

    With a `pruner`, a form is given up as soon as none of its words starts with it.
    """

    def __init__(
        self,
        stems: Stems,
        contexts: Contexts,
        pruner: Continuations | None,
        effort: Effort,
    ) -> None:
        self._effort = effort
        self._pruner = pruner
        self._contexts = contexts
        self._parts = _ChangedParts(stems)

    def extend(self, partial: _PartialForms, items: tuple[Pattern, ...]) -> Iterator[_PartialForms]:
        """The forms with these items appended, in every way that the items allow."""
        self._effort.spend(len(partial.owners))
        if not len(partial.owners):
            return
        if not items:
            yield partial
            return
        item, rest = items[0], items[1:]
        match item:
            case Sequence():
                yield from self.extend(partial, item.items + rest)
            case Choice():
                for option in item.options:
                    yield from self.extend(partial, (option, *rest))
            case Label():
                yield from self.extend(evolve(partial, labels=(*partial.labels, item)), rest)
            case Part():
                yield from self.extend(self._add_part(partial, item, rest), rest)
            case Slot(pieces) if pieces:
                step = max(1, _BLOCK // len(pieces))
                for first in range(0, len(partial.owners), step):
                    block = partial[first : first + step]
                    yield from self.extend(self._add_slot(block, item, not rest), rest)

    def _add_part(
        self, partial: _PartialForms, part: Part, rest: tuple[Pattern, ...]
    ) -> _PartialForms:
        places, changed = self._parts.by(part)
        strings, hashes = changed.strings, changed.hashes
        rows = partial.owners
        if part.maps:
            self._effort.spend(_STEPS_FOR_A_MAP * len(rows))
            partial = partial[np.flatnonzero(places.take(rows) >= 0)]
            rows = places.take(partial.owners)
        hashes = hashes.take(rows)
        if partial.hashes.any():
            hashes = appended(partial.hashes, hashes, shifts(strings[rows].lengths))
        partial = evolve(partial, hashes=hashes)
        bits = _first_bits(rest[0]) if rest else 0
        if self._pruner is not None and bits:  # Most stems stop here and need no context.
            going = np.flatnonzero((self._pruner.next_letters(hashes) & np.uint32(bits)) != 0)
            partial, rows = partial[going], rows.take(going)
        if partial.texts is not None:
            texts = np.array([strings.text(row) for row in rows], object)
            partial = evolve(partial, texts=partial.texts + texts)
        return evolve(partial, contexts=self._contexts.after_stems(partial.contexts, strings, rows))

    def _add_slot(self, partial: _PartialForms, slot: Slot, is_last: bool) -> _PartialForms:
        self._effort.spend(len(partial.owners) * len(slot.pieces) // _CELLS_IN_A_STEP)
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
            labels=partial.labels,
        )


@lru_cache(maxsize=1024)
def _first_bits(pattern: Pattern) -> int:
    """The letters that a pattern can start with; 0 if it may start with anything, or be empty."""
    if isinstance(pattern, Sequence):
        return _first_bits(pattern.items[0])
    if isinstance(pattern, Choice):
        bits = [_first_bits(option) for option in pattern.options]
        return reduce(or_, bits) if all(bits) else 0
    if not isinstance(pattern, Slot):
        return 0
    openings = {piece[:1] for piece in pattern.pieces}
    starts = [text[:1] for opening in openings for text in possible_texts(opening)]
    if not all(starts):
        return 0
    return int(np.bitwise_or.reduce(letter_bit(code_points("".join(starts)))))
