"""Many strings as slices of one array of code points."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from attrs import frozen

from morphdsl.arrays import Hashes, Indices, Letters, Mask, code_points, offsets, ranges
from morphdsl.language.patterns import Position, StemMap
from morphdsl.language.spelling import JOINERS, LONGEST_WORD
from morphdsl.matching.hashing import BASE, numbered_by_count

_BLOCK = 2**15  # So many strings are hashed at a time, so that their letters stay in the cache.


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
        """Every part of every string, the empty ones too."""
        spans = []
        for start, end in zip(self.start.tolist(), self.end.tolist(), strict=True):
            end = min(end, start + LONGEST_WORD)
            for first in range(start, end):
                spans += [(first, last) for last in range(first, end + 1)]
        return Strings(self.letters, *np.array(spans, np.int64).reshape(-1, 2).T)

    def letter_from_edge(self, distance: int, at_end: bool) -> Letters:
        """The letter this far in from an edge; meaningless where the string is shorter."""
        places = self.end - (distance + 1) if at_end else self.start + distance
        return self.letters.take(places, mode="clip")

    def has_joiner_at_edge(self) -> Mask:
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
            no_longer_than = np.cumsum(np.bincount(lengths))
            for distance, done in enumerate(no_longer_than[:-1].tolist()):
                letters, unfinished = self.letters[distance:].take(start[done:]), growing[done:]
                if visit:
                    visit(unfinished, letters)
                unfinished += letters
                unfinished *= BASE
            hashes[first + order] = growing
        return hashes

    def which_text(self, texts: tuple[str, ...], position: Position) -> Indices:
        """Which of the texts each string has at that position, or -1 for none.

        `last` takes the text that ends furthest right, and `first` the one that starts furthest
        left. Of several such texts the longest wins.
        """
        found, _ = self._search(texts, position)
        return found

    def texts_at_edge(
        self, texts: tuple[str, ...], at_end: bool
    ) -> Iterator[tuple[int, Indices, Indices]]:
        """Every text that a string starts or ends with: a length, the strings, and which text."""
        edge, step = (self.end - 1, -1) if at_end else (self.start, 1)
        return _trie(texts, at_end).matches(self.letters, edge, self.lengths, step)

    def _search(self, texts: tuple[str, ...], position: Position) -> tuple[Indices, Indices]:
        """Which text each string has, and the place of the letter that it was read from."""
        backwards = position in ("last", "final")
        trie = _trie(texts, backwards)
        edge = self.end - 1 if backwards else self.start
        step = -1 if backwards else 1
        room = self.lengths
        if position in ("initial", "final"):
            return trie.longest(self.letters, edge, room, step), edge

        found, place = np.full(len(self), -1), np.zeros(len(self), np.int64)
        rows = np.arange(len(self))
        while len(rows):
            here = trie.longest(self.letters, edge, room, step)
            found[rows], place[rows] = here, edge
            searching = np.flatnonzero((here < 0) & (room > 1))
            rows, edge, room = rows[searching], edge[searching] + step, room[searching] - 1
        return found, place

    def changed(self, stem_map: StemMap) -> tuple[Indices, "Strings"]:
        """The rows that a map gives a result for, and the results."""
        old_texts = tuple(old for old, _ in stem_map.changes)
        change, place = self._search(old_texts, stem_map.position)
        rows = np.flatnonzero(change >= 0) if stem_map.otherwise is None else np.arange(len(self))
        change, place, old = change[rows], place[rows], self[rows]
        # A string with no change has -1, which picks the change at the end of these lists.
        removed = np.array([*map(len, old_texts), 0])[change]
        added = Strings.of([*(new for _, new in stem_map.changes), stem_map.otherwise or ""])
        added = added[change]
        if stem_map.position in ("last", "final"):
            place = place + 1 - removed
        place = np.where(change < 0, old.start, place)
        return rows, old._replaced(place, removed, added)

    def _replaced(self, place: Indices, removed: Indices, added: "Strings") -> "Strings":
        """In each string, `added` takes the place of `removed` letters, starting at `place`."""
        # Copy each string with a gap of the new letters' size, and then fill the gaps.
        head, tail, gap = place - self.start, self.end - place - removed, added.lengths
        starts = np.column_stack((self.start, place + removed)).ravel()
        sizes = np.column_stack((head + gap, tail)).ravel()
        letters = self.letters.take(np.append(ranges(starts, sizes), 0), mode="clip")
        lengths = head + gap + tail
        start = offsets(lengths)
        letters[ranges(start + head, gap)] = added.letters[ranges(added.start, gap)]
        return Strings(letters, start, start + lengths)


class _Trie:
    """Some texts as a table of states. State 0 is dead, and state 1 is the root."""

    def __init__(self, texts: Sequence[str]) -> None:
        # Letters get small codes. Code 0 is for all the letters that no text has.
        alphabet = {letter: code for code, letter in enumerate(sorted(set("".join(texts))), 1)}
        self._codes = np.zeros(ord(max(alphabet, default="\0")) + 2, np.int32)
        self._codes[[ord(letter) for letter in alphabet]] = list(alphabet.values())
        self._longest = max(map(len, texts), default=0)
        self._width = len(alphabet) + 1
        moves: dict[int, int] = {}
        endings = {}
        for index, text in enumerate(texts):
            state = 1
            for letter in text:
                state = moves.setdefault(state * self._width + alphabet[letter], len(moves) + 2)
            endings[state] = index
        self._moves = np.zeros((len(moves) + 2) * self._width, np.int32)
        self._moves[list(moves)] = list(moves.values())
        self._first_state = self._moves[self._width + self._codes]  # It is indexed by letter.
        self._text_at = np.full(len(moves) + 2, -1, np.int32)
        self._text_at[list(endings)] = list(endings.values())

    def longest(self, letters: Letters, edge: Indices, room: Indices, step: int) -> Indices:
        """The longest text that reads from each edge, or -1."""
        found = np.full(len(edge), -1, np.int32)
        for _, rows, texts in self.matches(letters, edge, room, step):
            found[rows] = texts
        return found

    def matches(
        self, letters: Letters, edge: Indices, room: Indices, step: int
    ) -> Iterator[tuple[int, Indices, Indices]]:
        """For each length, the edges from which a text of that length reads, and which text.

        Texts are read in the direction of `step`, and `room` letters may be read from each edge.
        """
        state = self._first_state.take(letters.take(edge, mode="clip"), mode="clip")
        rows = np.flatnonzero((state != 0) & (room > 0))
        state = state.take(rows)
        depth = 1
        while len(rows):
            text = self._text_at.take(state)
            complete = np.flatnonzero(text >= 0)
            if len(complete):
                yield depth, rows.take(complete), text.take(complete)
            if depth == self._longest:
                return

            following = letters.take(edge.take(rows) + step * depth, mode="clip")
            state = self._moves.take(state * self._width + self._codes.take(following, mode="clip"))
            alive = np.flatnonzero((state != 0) & (room.take(rows) > depth))
            rows, state = rows.take(alive), state.take(alive)
            depth += 1


@lru_cache(maxsize=1024)
def _trie(texts: tuple[str, ...], backwards: bool) -> _Trie:
    return _Trie([text[::-1] for text in texts] if backwards else texts)
