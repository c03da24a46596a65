"""Many strings as slices of one array of code points."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from morphdsl.arrays import Hashes, Indices, Mask, offsets, ranges
from morphdsl.language.patterns import Position, StemMap
from morphdsl.language.spelling import JOINERS, LONGEST_WORD
from morphdsl.matching.hashing import BASE, numbered_by_count

Letters = NDArray[np.uint32]

_BLOCK = 2**15  # strings at a time, so that their letters stay in the cache


def code_points(text: str) -> Letters:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


_JOINERS = code_points(JOINERS)


@frozen(eq=False)
class Strings:
    letters: Letters
    start: Indices
    end: Indices

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Strings":
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        start = offsets(lengths)
        return cls(code_points("".join(texts) + "\n"), start, start + lengths)

    @classmethod
    def of_lines(cls, text: str) -> "Strings":
        """Each line of a text that ends with a line end."""
        letters = code_points(text)
        end = np.flatnonzero(letters == ord("\n"))
        return cls(letters, np.r_[0, end + 1][:-1], end)

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Indices | Mask | slice) -> "Strings":
        return Strings(self.letters, self.start[rows], self.end[rows])

    @property
    def lengths(self) -> Indices:
        return self.end - self.start

    def text(self, row: int) -> str:
        letters = self.letters[self.start[row] : self.end[row]]
        return letters.tobytes().decode("utf-32-le", "surrogatepass")

    def substrings(self) -> "Strings":
        """Every part of every string, the longest first."""
        spans = [
            (first, last)
            for start, end in zip(self.start.tolist(), self.end.tolist(), strict=True)
            for first in range(start, min(end, start + LONGEST_WORD))
            for last in range(first, min(end, start + LONGEST_WORD) + 1)
        ]
        spans.sort(key=lambda span: span[0] - span[1])
        return Strings(self.letters, *np.array(spans, np.int64).reshape(-1, 2).T)

    def letter_from_edge(self, distance: int, at_end: bool) -> Letters:
        """The letter this far in from an edge; meaningless where the string is shorter."""
        places = self.end - (distance + 1) if at_end else self.start + distance
        return self.letters.take(places, mode="clip")

    def ends_in_joiner(self) -> Mask:
        """Which strings have a hyphen, an apostrophe or the like at either end."""
        first, last = self.letter_from_edge(0, at_end=False), self.letter_from_edge(0, at_end=True)
        found: Mask = ((first[:, None] == _JOINERS) | (last[:, None] == _JOINERS)).any(axis=1)
        return found

    def numbered(self) -> tuple[Indices, Indices]:
        """A number for each spelling, the commonest having 0; and a string with each number."""
        return numbered_by_count(self.hashes())

    def hashes(self, visit: Callable[[Hashes, Letters], None] | None = None) -> Hashes:
        """The hash of each string. `visit` sees every proper prefix's, with the next letter."""
        hashes = np.empty(len(self), np.uint64)
        for first in range(0, len(self), _BLOCK):
            block = self[first : first + _BLOCK]
            lengths = block.lengths
            # With the longest last, the strings that still have letters are always a slice.
            order = np.argsort(lengths.astype(np.uint16), kind="stable")
            start, growing = block.start[order], np.zeros(len(block), np.uint64)
            for distance, done in enumerate(np.cumsum(np.bincount(lengths))[:-1].tolist()):
                letters, unfinished = self.letters[distance:].take(start[done:]), growing[done:]
                if visit:
                    visit(unfinished, letters)
                unfinished += letters
                unfinished *= BASE
            hashes[first + order] = growing
        return hashes

    def find(self, keys: tuple[str, ...], position: Position) -> tuple[Indices, Indices]:
        """Which key each string has at that position (-1 for none), and where the key starts.

        `last` takes the key that ends furthest right and `first` the one that starts furthest
        left; of those the longest wins.
        """
        backwards = position in ("last", "final")
        trie = _trie(keys, backwards)
        found, place = np.full(len(self), -1), np.zeros(len(self), np.int64)
        rows, room = np.arange(len(self)), self.lengths
        edge, step = (self.end - 1, -1) if backwards else (self.start, 1)
        while len(rows):
            key = trie.longest(self.letters, edge, room, step)
            if position in ("initial", "final"):
                found, place = key, edge
                break
            found[rows], place[rows] = key, edge
            searching = np.flatnonzero((key < 0) & (room > 1))
            rows, edge, room = rows[searching], edge[searching] + step, room[searching] - 1
        return found, place + 1 - trie.key_lengths[found] if backwards else place

    def changed(self, stem_map: StemMap) -> tuple[Indices, "Strings"]:
        """The rows that a map gives a result for, and the results."""
        keys = tuple(key for key, _ in stem_map.changes)
        key, place = self.find(keys, stem_map.position)
        rows = np.arange(len(self)) if stem_map.keeps_others else np.flatnonzero(key >= 0)
        key, old = key[rows], self[rows]
        place = np.where(key < 0, old.end, place[rows])
        removed = np.array([*map(len, keys), 0])[key]
        added = Strings.of([*(new for _, new in stem_map.changes), ""])[key]
        # Copy each string with a gap of the new letters' size, and then fill the gaps.
        head, tail = place - old.start, old.end - place - removed
        starts = np.column_stack((old.start, place + removed)).ravel()
        sizes = np.column_stack((head + added.lengths, tail)).ravel()
        letters = old.letters.take(np.append(ranges(starts, sizes), 0), mode="clip")
        lengths = head + added.lengths + tail
        start = offsets(lengths)
        new_letters = added.letters[ranges(added.start, added.lengths)]
        letters[ranges(start + head, added.lengths)] = new_letters
        return rows, Strings(letters, start, start + lengths)


class _Trie:
    """Keys as a table of states. State 0 is dead, and state 1 is the root."""

    def __init__(self, keys: Sequence[str]) -> None:
        alphabet = {letter: code for code, letter in enumerate(sorted(set("".join(keys))), 1)}
        self._codes = np.zeros(ord(max(alphabet, default="\0")) + 2, np.int32)
        self._codes[[ord(letter) for letter in alphabet]] = list(alphabet.values())
        self._width = len(alphabet) + 1
        moves: dict[int, int] = {}
        endings = {}
        for index, key in enumerate(keys):
            state = 1
            for letter in key:
                state = moves.setdefault(state * self._width + alphabet[letter], len(moves) + 2)
            endings[state] = index
        self._moves = np.zeros((len(moves) + 2) * self._width, np.int32)
        self._moves[list(moves)] = list(moves.values())
        self._opens = self._moves[self._width + self._codes] != 0  # by a key's first letter
        self._key_at = np.full(len(moves) + 2, -1)
        self._key_at[list(endings)] = list(endings.values())
        self.key_lengths = np.array([*map(len, keys), 0])

    def longest(self, letters: Letters, edge: Indices, room: Indices, step: int) -> Indices:
        """The longest key that reads from each edge in the direction of `step`, or -1."""
        found = np.full(len(edge), -1)
        rows = np.flatnonzero(
            self._opens.take(letters.take(edge, mode="clip"), mode="clip") & (room > 0)
        )
        state, depth = np.ones(len(rows), np.int32), 0
        while len(rows):
            codes = self._codes.take(letters.take(edge[rows] + step * depth), mode="clip")
            state = self._moves.take(state * self._width + codes)
            alive = np.flatnonzero(state)
            rows, state, depth = rows[alive], state[alive], depth + 1
            key = self._key_at[state]
            found[rows] = np.where(key < 0, found[rows], key)
            going = room[rows] > depth
            rows, state = rows[going], state[going]
        return found


@lru_cache(maxsize=1024)
def _trie(keys: tuple[str, ...], backwards: bool) -> _Trie:
    return _Trie([key[::-1] for key in keys] if backwards else keys)
