"""Spelling the letters that depend on what stands to their left."""

from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from morphdsl.arrays import Hashes, Indices, Mask, code_points, dense_ranks
from morphdsl.language.patterns import Letter, Piece, Slot, letters_within
from morphdsl.matching.continuations import letter_bit
from morphdsl.matching.hashing import hash_of, shifts
from morphdsl.matching.strings import Strings


@frozen(eq=False)
class SlotTable:
    """Each piece of a slot as spelled in each context: one row a context."""

    texts: NDArray[np.object_]
    spellable: Mask
    hashes: Hashes
    shifts: Hashes
    first_bits: NDArray[np.uint32]  # This is the first letter's bit, or 0 if there is none.
    contexts: Indices  # This is the context that the piece leaves behind it.


class Contexts:
    """Numbers the contexts that occur. A context is the current spelling of every letter."""

    def __init__(self, letters: frozenset[Letter]) -> None:
        self._letters = list(letters.union(*map(letters_within, letters)))
        self._contexts = [tuple(letter.otherwise for letter in self._letters)]
        self._numbers = {self._contexts[0]: 0}
        self._moves: dict[tuple[int, str], int] = {}
        self._spelled: dict[tuple[Slot, int], list[tuple[str | None, int]]] = {}
        self._tables: dict[tuple[Slot, tuple[int, ...]], SlotTable] = {}

    def after_stems(self, contexts: Indices, strings: Strings, rows: Indices) -> Indices:
        """The contexts once these stems have been written."""
        if not self._letters or not len(rows):
            return contexts
        stems = strings[rows]
        # Stems of one kind leave the same context, so only one of each kind is spelled. A kind
        # is a last letter, a context before the stem, and the last letter that decides each choice.
        last_letters = np.where(stems.lengths > 0, stems.letter_from_edge(0, at_end=True), 0)
        kinds = dense_ranks(last_letters)
        if contexts.any():
            kinds = dense_ranks(kinds * len(self._contexts) + contexts)
        for deciding in {tuple(letter.choices) for letter in self._letters if not letter.adjacent}:
            last_deciding = stems.which_text(deciding, "last") + 1
            kinds = dense_ranks(kinds * (len(deciding) + 1) + last_deciding)
        samples = np.zeros(kinds.max() + 1, np.int64)
        samples[kinds] = np.arange(len(kinds))
        after = [self._after(int(contexts[row]), stems.text(row)) for row in samples.tolist()]
        return np.array(after).take(kinds)

    def table(self, slot: Slot, contexts: Indices, is_last: bool) -> tuple[SlotTable, Indices]:
        """The slot's table for these contexts, and the row of the table for each."""
        # The context matters if the slot has letters, or must hand it on to a later slot.
        if slot.measure.letters or (self._letters and not is_last):
            occurs = np.bincount(contexts, minlength=1) > 0
            present = tuple(np.flatnonzero(occurs).tolist())
            rows: Indices = (np.cumsum(occurs, dtype=np.int64) - 1).take(contexts)
        else:
            present, rows = (0,), np.zeros(len(contexts), np.int64)
        if (slot, present) not in self._tables:
            self._tables[slot, present] = self._tabulate(slot, present)
        return self._tables[slot, present], rows

    def _tabulate(self, slot: Slot, contexts: tuple[int, ...]) -> SlotTable:
        for context in contexts:
            if (slot, context) not in self._spelled:
                self._spelled[slot, context] = [self._spell(p, context) for p in slot.pieces]
        cells = [cell for context in contexts for cell in self._spelled[slot, context]]
        texts = [text or "" for text, _ in cells]
        lengths = np.array([len(text) for text in texts], np.int64)
        first = letter_bit(code_points("".join(text[:1] or " " for text in texts)))
        columns: tuple[NDArray[Any], ...] = (
            np.array(texts, object),
            np.array([text is not None for text, _ in cells], bool),
            np.array([hash_of(text) for text in texts], np.uint64),
            shifts(lengths),
            first * (lengths > 0),
            np.array([context for _, context in cells], np.int64),
        )
        return SlotTable(*(column.reshape(-1, len(slot.pieces)) for column in columns))

    def _spell(self, piece: Piece | None, context: int) -> tuple[str | None, int]:
        """A piece's text, or None if a letter has no spelling here; and the context after it."""
        if piece is None:
            return None, context
        text = ""
        for atom in piece:
            if isinstance(atom, str):
                text, context = text + atom, self._after(context, atom)
                continue
            chosen = self._contexts[context][self._letters.index(atom)]
            part, context = self._spell(chosen, context)
            if part is None:
                return None, context
            text += part
        return text, context

    def _after(self, context: int, text: str) -> int:
        """The context once this text has been written."""
        if (context, text) not in self._moves:
            current = zip(self._letters, self._contexts[context], strict=True)
            spellings = tuple(_choose(letter, text, before) for letter, before in current)
            if spellings not in self._numbers:
                self._numbers[spellings] = len(self._contexts)
                self._contexts.append(spellings)
            self._moves[context, text] = self._numbers[spellings]
        return self._moves[context, text]


def _choose(letter: Letter, text: str, before: Piece | None) -> Piece | None:
    """A letter's spelling after a text. If nothing in the text decides, it stays as before."""
    for character in reversed(text):
        if character in letter.choices or letter.adjacent:
            return letter.choices.get(character, letter.otherwise)
    return before
