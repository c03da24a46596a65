"""Generating a pattern's forms for many stems, and finding them in the vocabulary."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from morphdsl.arrays import Hashes, Indices, Mask, no_indices
from morphdsl.language.patterns import Choice, Letter, Pattern, Sequence, Slot, Stem
from morphdsl.matching.contexts import Contexts
from morphdsl.matching.hashing import POWERS
from morphdsl.matching.strings import Strings
from morphdsl.matching.vocabulary import Vocabulary

_BLOCK = 2**18  # forms at a time, which bounds the memory
# Asking which letters may come next pays for its index only on this many forms.
_WORTH_PRUNING = 2_500_000


@frozen(eq=False)
class Stems:
    strings: Strings
    hashes: Hashes
    families: Indices

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, rows: Indices | Mask | slice) -> "Stems":
        return Stems(self.strings[rows], self.hashes[rows], self.families[rows])


@frozen(eq=False)
class _Drafts:
    """Forms that are spelled so far."""

    owners: Indices  # positions among the stems
    hashes: Hashes
    contexts: Indices
    texts: NDArray[np.object_] | None  # kept only for people to read

    def __getitem__(self, rows: Indices | slice) -> "_Drafts":
        texts = None if self.texts is None else self.texts[rows]
        return _Drafts(self.owners[rows], self.hashes[rows], self.contexts[rows], texts)


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._contexts: dict[frozenset[Letter], Contexts] = {}
        self._forms_tried = 0

    def known_forms(self, pattern: Pattern, stems: Stems) -> tuple[Indices, Indices]:
        """The forms that the vocabulary has: the position of each one's stem, and its row."""
        self._forms_tried += len(stems) * pattern.measure.forms
        prune = self._forms_tried > _WORTH_PRUNING or pattern.measure.forms > 500
        owners, rows = [no_indices()], [no_indices()]
        for drafts in self._walk(pattern, stems, prune, with_texts=False):
            found, known = self._vocabulary.find(drafts.hashes, stems.families[drafts.owners])
            owners.append(drafts.owners[found])
            rows.append(known)
        return np.concatenate(owners), np.concatenate(rows)

    def spell_out(self, pattern: Pattern, stem: Stems, prune: bool) -> dict[str, int | None]:
        """The forms of one stem, each with its row. Pruning leaves out most unknown ones."""
        forms: dict[str, int | None] = {}
        for drafts in self._walk(pattern, stem, prune, with_texts=True):
            found, rows = self._vocabulary.find(drafts.hashes, stem.families[drafts.owners])
            known = dict(zip(found.tolist(), rows.tolist(), strict=True))
            assert drafts.texts is not None
            forms |= {text: known.get(index) for index, text in enumerate(drafts.texts)}
        return forms

    def _walk(
        self, pattern: Pattern, stems: Stems, prune: bool, with_texts: bool
    ) -> Iterator[_Drafts]:
        letters = pattern.measure.letters
        if letters not in self._contexts:
            self._contexts[letters] = Contexts(letters)
        count = len(stems)
        blank = _Drafts(
            np.arange(count),
            np.zeros(count, np.uint64),
            np.zeros(count, np.int64),
            np.full(count, "", object) if with_texts else None,
        )
        walk = _Walk(self._vocabulary if prune else None, self._contexts[letters], stems)
        return walk.extend(blank, (pattern,))


class _Walk:
    def __init__(self, pruner: Vocabulary | None, contexts: Contexts, stems: Stems) -> None:
        self._pruner = pruner
        self._contexts = contexts
        self._stems = {Stem(): (np.arange(len(stems)), stems.strings, stems.hashes)}

    def extend(self, drafts: _Drafts, parts: tuple[Pattern, ...]) -> Iterator[_Drafts]:
        if not len(drafts.owners):
            return
        if not parts:
            yield drafts
            return
        part, rest = parts[0], parts[1:]
        match part:
            case Sequence():
                yield from self.extend(drafts, part.parts + rest)
            case Choice():
                for option in part.options:
                    yield from self.extend(drafts, (option, *rest))
            case Stem():
                yield from self.extend(self._add_stem(drafts, part), rest)
            case Slot():
                step = max(1, _BLOCK // len(part.pieces))
                for first in range(0, len(drafts.owners), step):
                    yield from self.extend(self._add_slot(drafts[first : first + step], part), rest)

    def _changed(self, stem: Stem) -> tuple[Indices, Strings, Hashes]:
        """Where each stem's result is (-1 for none), and the results."""
        if stem not in self._stems:
            places, strings, _ = self._changed(Stem(stem.maps[:-1]))
            rows, changed = strings.changed(stem.maps[-1])
            moved = np.full(len(strings) + 1, -1)
            moved[rows] = np.arange(len(rows))
            self._stems[stem] = moved[places], changed, changed.hashes()
        return self._stems[stem]

    def _add_stem(self, drafts: _Drafts, stem: Stem) -> _Drafts:
        places, strings, hashes = self._changed(stem)
        if stem.maps:
            drafts = drafts[np.flatnonzero(places[drafts.owners] >= 0)]
        rows = places[drafts.owners]
        strings, texts = strings[rows], drafts.texts
        if texts is not None:
            texts = texts + np.array([strings.text(row) for row in range(len(rows))], object)
        return _Drafts(
            drafts.owners,
            drafts.hashes * POWERS.take(strings.lengths, mode="clip") + hashes[rows],
            self._contexts.after_stems(drafts.contexts, strings),
            texts,
        )

    def _add_slot(self, drafts: _Drafts, slot: Slot) -> _Drafts:
        table, rows = self._contexts.table(slot, drafts.contexts)
        if len(table.hashes) == 1:
            rows = rows[:1]  # one context: broadcast it
        possible = table.spellable[rows]
        if self._pruner is not None:
            following = self._pruner.next_letters(drafts.hashes)[:, None]
            bits = table.first_bits[rows]
            possible = possible & (following & bits == bits)
        width = len(slot.pieces)
        cells = np.flatnonzero(np.broadcast_to(possible, (len(drafts.owners), width)))
        sources = cells // width
        cells -= sources * width
        if len(table.hashes) > 1:
            cells += rows[sources] * width
        return _Drafts(
            owners=drafts.owners[sources],
            hashes=drafts.hashes[sources] * table.scales.take(cells) + table.hashes.take(cells),
            contexts=table.contexts.take(cells),
            texts=None if drafts.texts is None else drafts.texts[sources] + table.texts.take(cells),
        )
