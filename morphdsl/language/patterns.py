"""Patterns: what stands on either side of a rule's arrow.

A pattern stays a tree, so that stacked suffix slots are never listed in full.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import Literal, cast

from attrs import field, frozen

# Neighbouring slots are multiplied out up to this size: one lookup is cheaper than two steps.
_SMALL_SLOT = 12

Position = Literal["first", "last", "initial", "final"]


@frozen(eq=False)
class Letter:
    """A capital that is spelled according to what stands to its left."""

    name: str
    adjacent: bool  # only the letter just before counts, not the nearest listed one
    choices: dict[str, "Piece"]
    otherwise: "Piece | None"


Piece = tuple[str | Letter, ...]


@frozen
class StemMap:
    name: str
    position: Position
    changes: tuple[tuple[str, str], ...]
    keeps_others: bool


@frozen
class Measure:
    """What must be known about a pattern without walking it."""

    forms: int = 1
    length: int = 0
    depth: int = 1
    fewest_stems: int = 0
    most_stems: int = 0
    letters: frozenset[Letter] = frozenset()


@frozen(cache_hash=True)
class Slot:
    """Alternative runs of letters."""

    pieces: tuple[Piece, ...]
    measure: Measure = field(init=False, eq=False, repr=False)

    @measure.default
    def _measure(self) -> Measure:
        return Measure(
            forms=len(self.pieces),
            length=max(map(piece_length, self.pieces)),
            letters=frozenset(
                atom for piece in self.pieces for atom in piece if isinstance(atom, Letter)
            ),
        )


@frozen
class Stem:
    """`~`, changed by each of these maps in turn."""

    maps: tuple[StemMap, ...] = ()
    measure = Measure(fewest_stems=1, most_stems=1)


@frozen(cache_hash=True)
class Sequence:
    parts: tuple["Pattern", ...]
    measure: Measure = field(eq=False, repr=False)


@frozen(cache_hash=True)
class Choice:
    options: tuple["Pattern", ...]
    measure: Measure = field(eq=False, repr=False)


Pattern = Slot | Stem | Sequence | Choice
Form = tuple[str | Letter | Stem, ...]  # one way through a pattern
EMPTY_PIECE: Piece = ()


def piece_length(piece: Piece) -> int:
    return sum(len(atom) if isinstance(atom, str) else 1 for atom in piece)


EMPTY = Slot((EMPTY_PIECE,))


def text_slot(texts: Iterable[str]) -> Slot:
    return Slot(tuple((text,) if text else EMPTY_PIECE for text in dict.fromkeys(texts)))


def sequence(parts: Iterable[Pattern]) -> Pattern:
    merged: list[Pattern] = []
    for part in parts:
        last = merged[-1] if merged else None
        if (
            isinstance(last, Slot)
            and isinstance(part, Slot)
            and len(last.pieces) * len(part.pieces)
            <= max(_SMALL_SLOT, len(last.pieces), len(part.pieces))
        ):
            pieces = (_joined(left + right) for left in last.pieces for right in part.pieces)
            merged[-1] = Slot(tuple(dict.fromkeys(pieces)))
        elif part != EMPTY:
            merged.append(part)
    if len(merged) < 2:
        return merged[0] if merged else EMPTY
    sizes = [part.measure for part in merged]
    measure = Measure(
        prod(size.forms for size in sizes),
        sum(size.length for size in sizes),
        1 + max(size.depth for size in sizes),
        sum(size.fewest_stems for size in sizes),
        sum(size.most_stems for size in sizes),
        frozenset().union(*(size.letters for size in sizes)),
    )
    return Sequence(tuple(merged), measure)


def choice(options: Iterable[Pattern]) -> Pattern:
    different = list(dict.fromkeys(options))
    merged: list[Pattern] = [option for option in different if not isinstance(option, Slot)]
    pieces = [piece for slot in different if isinstance(slot, Slot) for piece in slot.pieces]
    if pieces:
        merged.insert(0, Slot(tuple(dict.fromkeys(pieces))))
    if len(merged) == 1:
        return merged[0]
    sizes = [option.measure for option in merged]
    measure = Measure(
        sum(size.forms for size in sizes),
        max(size.length for size in sizes),
        1 + max(size.depth for size in sizes),
        min(size.fewest_stems for size in sizes),
        max(size.most_stems for size in sizes),
        frozenset().union(*(size.letters for size in sizes)),
    )
    return Choice(tuple(merged), measure)


def _joined(piece: Piece) -> Piece:
    atoms: list[str | Letter] = []
    for atom in piece:
        if atoms and isinstance(atom, str) and isinstance(atoms[-1], str):
            atoms[-1] += atom
        else:
            atoms.append(atom)
    return tuple(atoms)


def listed(pattern: Pattern) -> Iterator[Form]:
    """Every form of a pattern, as the atoms that it is made of."""
    match pattern:
        case Stem():
            yield (pattern,)
        case Slot(pieces):
            yield from pieces
        case Choice(options):
            for option in options:
                yield from listed(option)
        case Sequence(parts):
            for forms in product(*map(listed, parts)):
                yield sum(forms, ())


def possible_texts(atoms: Form, stem: str = "~") -> Iterable[str]:
    """Every way to spell these atoms, whatever stands to their left."""
    if all(type(atom) is str for atom in atoms):
        return ["".join(cast("tuple[str, ...]", atoms))]
    return map("".join, product(*(_spellings(atom, stem) for atom in atoms)))


def _spellings(atom: str | Letter | Stem, stem: str) -> Iterable[str]:
    if not isinstance(atom, Letter):
        return [stem if isinstance(atom, Stem) else atom]
    pieces = [piece for piece in {*atom.choices.values(), atom.otherwise} if piece is not None]
    return sorted({text for piece in pieces for text in possible_texts(piece)})


def stems_in(pattern: Pattern) -> set[Stem]:
    match pattern:
        case Stem():
            return {pattern}
        case Choice(children) | Sequence(children) if pattern.measure.most_stems:
            return set().union(*map(stems_in, children))
    return set()


def letters_within(letter: Letter) -> set[Letter]:
    """The letters that this one is spelled with."""
    pieces = [*letter.choices.values(), letter.otherwise or EMPTY_PIECE]
    return {atom for piece in pieces for atom in piece if isinstance(atom, Letter)}
