"""Patterns: what stands on either side of a rule's arrow.

A pattern stays a tree, so that stacked suffix slots are never listed in full. Its leaves are
the `Stem` and `Slot`s. A slot holds alternative pieces, and a piece is a row of atoms: plain
text, and `Letter`s that their context spells. `~{lAr, s}` is a `Sequence` of the stem and a slot
with the pieces `("l", A, "r")` and `("s",)`.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import Literal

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
    """A `map`: it replaces one run of letters in a stem."""

    name: str
    position: Position
    changes: tuple[tuple[str, str], ...]
    keeps_others: bool  # `else ~`: a stem that no change fits stays as it is


@frozen
class Measure:
    """What must be known about a pattern without walking it."""

    forms: int = 1
    length: int = 0  # of the longest form, without its stem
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
        letters = set()
        longest = 0
        for piece in self.pieces:
            length = 0
            for atom in piece:
                if isinstance(atom, Letter):
                    letters.add(atom)
                    length += 1
                else:
                    length += len(atom)
            longest = max(longest, length)
        return Measure(forms=len(self.pieces), length=longest, letters=frozenset(letters))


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
EMPTY = Slot((EMPTY_PIECE,))


def text_slot(texts: Iterable[str]) -> Slot:
    return Slot(tuple((text,) if text else EMPTY_PIECE for text in dict.fromkeys(texts)))


def sequence(parts: list[Pattern]) -> Pattern:
    """The parts side by side."""
    if len(parts) == 1:
        return parts[0]
    merged: list[Pattern] = []
    for part in parts:
        last = merged[-1] if merged else None
        if isinstance(last, Slot) and isinstance(part, Slot) and _worth_merging(last, part):
            pieces = [_joined(left + right) for left, right in product(last.pieces, part.pieces)]
            merged[-1] = Slot(tuple(dict.fromkeys(pieces)))
        elif part != EMPTY:
            merged.append(part)
    if len(merged) < 2:
        return merged[0] if merged else EMPTY
    sizes = [part.measure for part in merged]
    measure = Measure(
        forms=prod(size.forms for size in sizes),
        length=sum(size.length for size in sizes),
        depth=1 + max(size.depth for size in sizes),
        fewest_stems=sum(size.fewest_stems for size in sizes),
        most_stems=sum(size.most_stems for size in sizes),
        letters=frozenset().union(*(size.letters for size in sizes)),
    )
    return Sequence(tuple(merged), measure)


def _worth_merging(left: Slot, right: Slot) -> bool:
    """Whether the product of two slots is small, or no larger than one of them."""
    sizes = len(left.pieces), len(right.pieces)
    return prod(sizes) <= max(_SMALL_SLOT, *sizes)


def choice(options: list[Pattern]) -> Pattern:
    """Any one of the options. Those that are slots become a single slot, which comes first."""
    if len(options) == 1:
        return options[0]
    pieces: list[Piece] = []
    others: list[Pattern] = []
    for option in options:
        if isinstance(option, Slot):
            pieces += option.pieces
        else:
            others.append(option)
    merged = list(dict.fromkeys(others))
    if pieces:
        merged.insert(0, Slot(tuple(dict.fromkeys(pieces))))
    if len(merged) == 1:
        return merged[0]
    sizes = [option.measure for option in merged]
    measure = Measure(
        forms=sum(size.forms for size in sizes),
        length=max(size.length for size in sizes),
        depth=1 + max(size.depth for size in sizes),
        fewest_stems=min(size.fewest_stems for size in sizes),
        most_stems=max(size.most_stems for size in sizes),
        letters=frozenset().union(*(size.letters for size in sizes)),
    )
    return Choice(tuple(merged), measure)


def _joined(piece: Piece) -> Piece:
    """The piece with its neighbouring texts made one."""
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
    # Most forms have no letter to choose, and joining them is much quicker than a product.
    texts = []
    for atom in atoms:
        if isinstance(atom, Letter):
            return map("".join, product(*(_spellings(each, stem) for each in atoms)))
        texts.append(atom if isinstance(atom, str) else stem)
    return ["".join(texts)]


def _spellings(atom: str | Letter | Stem, stem: str) -> list[str]:
    if isinstance(atom, str):
        return [atom]
    if isinstance(atom, Stem):
        return [stem]
    texts: set[str] = set()
    for piece in {*atom.choices.values(), atom.otherwise}:
        if piece is not None:
            texts.update(possible_texts(piece))
    return sorted(texts)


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
