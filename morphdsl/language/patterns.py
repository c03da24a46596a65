"""Patterns: what stands on either side of a rule's arrow.

A pattern stays a tree, so that stacked suffix slots are never listed in full. Its leaves are
`Part`s, of which the stem is one, and `Slot`s. A slot holds alternative pieces, and a piece is a
row of atoms: plain text, and `Letter`s that their context spells. `~{lAr, s}` is a `Sequence` of
the stem and a slot with the pieces `("l", A, "r")` and `("s",)`.

Two more leaves are taken out before matching: `Label` and `LetterBefore`; see `rewriting.py`.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, product
from math import prod
from typing import Literal

from attrs import field, frozen

# Neighbouring slots are multiplied out up to this size: one lookup is cheaper than two steps.
_SMALL_SLOT = 12

STEM = "~"  # the stem's name among the parts

Position = Literal["first", "last", "initial", "final"]


@frozen(cache_hash=True)
class Letter:
    """A capital that is spelled according to what stands to its left."""

    name: str
    adjacent: bool  # only the letter just before counts, not the nearest listed one
    choices: dict[str, "Piece"] = field(hash=False)
    otherwise: "Piece | None"


Piece = tuple[str | Letter, ...]


@frozen
class StemMap:
    """A `map`: it replaces one run of letters in a stem."""

    name: str
    position: Position
    changes: tuple[tuple[str, str], ...]
    # A stem that no change fits gets this text in front of it, or gives no form if it is None.
    otherwise: str | None


@frozen
class Measure:
    """What must be known about a pattern without walking it."""

    forms: int = 1
    length: int = 0  # of the longest form, with each part or label as one letter
    depth: int = 1
    parts: frozenset["Part"] = frozenset()
    sure_names: frozenset[str] = frozenset()  # of the parts that every form has
    letters: frozenset[Letter] = frozenset()
    has_labels: bool = False
    looks_ahead: bool = False  # It holds a `LetterBefore`.

    @property
    def names(self) -> frozenset[str]:
        """The names of the parts that some form has."""
        return frozenset(part.name for part in self.parts)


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


@frozen(cache_hash=True)
class Part:
    """`~`, `P` or `<past>`: the same letters wherever it stands in an entry.

    It is changed by each of the maps in turn.
    """

    name: str
    may_be_empty: bool = False
    maps: tuple[StemMap, ...] = ()

    @property
    def measure(self) -> Measure:
        return Measure(length=1, parts=frozenset([self]), sure_names=frozenset([self.name]))


@frozen
class Label:
    """The name of the forms that pass through it, such as `genitive`. It spells nothing."""

    row: str
    column: str = ""
    title: str = ""  # the top left cell of its table
    columns: tuple[str, ...] = ()
    measure = Measure(length=1, has_labels=True)

    def __str__(self) -> str:
        return " ".join(text for text in (self.title, self.row, self.column) if text)


def label_text(labels: Iterable[Label]) -> str:
    """The name of a form that has passed through these labels, such as `past feminine plural`."""
    return " ".join(map(str, labels))


@frozen
class LetterBefore:
    """A capital that is spelled according to what follows it, and is a map of that."""

    change: StemMap
    measure = Measure(length=1, looks_ahead=True)


@frozen(cache_hash=True)
class Sequence:
    items: tuple["Pattern", ...]
    measure: Measure = field(eq=False, repr=False)


@frozen(cache_hash=True)
class Choice:
    options: tuple["Pattern", ...]
    measure: Measure = field(eq=False, repr=False)


Pattern = Slot | Part | Label | LetterBefore | Sequence | Choice
Form = tuple[str | Letter | Part, ...]  # one way through a pattern
EMPTY_PIECE: Piece = ()
EMPTY = Slot((EMPTY_PIECE,))
NO_FORM = Slot(())


def text_slot(texts: Iterable[str]) -> Slot:
    return Slot(tuple((text,) if text else EMPTY_PIECE for text in dict.fromkeys(texts)))


def sequence(items: list[Pattern]) -> Pattern:
    """The items side by side."""
    if len(items) == 1:
        return items[0]
    merged: list[Pattern] = []
    for item in items:
        last = merged[-1] if merged else None
        if isinstance(last, Slot) and isinstance(item, Slot) and _worth_merging(last, item):
            pieces = [_joined(left + right) for left, right in product(last.pieces, item.pieces)]
            merged[-1] = Slot(tuple(dict.fromkeys(pieces)))
        elif item != EMPTY:
            merged.append(item)
    if len(merged) < 2:
        return merged[0] if merged else EMPTY
    sizes = [item.measure for item in merged]
    measure = _combined(
        sizes,
        forms=prod(size.forms for size in sizes),
        length=sum(size.length for size in sizes),
        sure_names=frozenset().union(*(size.sure_names for size in sizes)),
    )
    return Sequence(tuple(merged), measure) if measure.forms else NO_FORM


def _combined(sizes: list[Measure], forms: int, length: int, sure_names: frozenset[str]) -> Measure:
    return Measure(
        forms=forms,
        length=length,
        depth=1 + max(size.depth for size in sizes),
        parts=frozenset().union(*(size.parts for size in sizes)),
        sure_names=sure_names,
        letters=frozenset().union(*(size.letters for size in sizes)),
        has_labels=any(size.has_labels for size in sizes),
        looks_ahead=any(size.looks_ahead for size in sizes),
    )


def _worth_merging(left: Slot, right: Slot) -> bool:
    """Whether the product of two slots is small, or no larger than one of them."""
    sizes = len(left.pieces), len(right.pieces)
    return prod(sizes) <= max(_SMALL_SLOT, *sizes)


def choice(options: list[Pattern]) -> Pattern:
    """Any one of the options, in their order. Neighbours that are slots become a single slot."""
    if len(options) == 1:
        return options[0]
    merged: list[Pattern] = []
    for are_slots, run in groupby(options, lambda option: isinstance(option, Slot)):
        if not are_slots:
            merged += run
        elif pieces := [piece for slot in run if isinstance(slot, Slot) for piece in slot.pieces]:
            merged.append(Slot(tuple(dict.fromkeys(pieces))))
    merged = list(dict.fromkeys(merged))
    if len(merged) < 2:
        return merged[0] if merged else NO_FORM
    sizes = [option.measure for option in merged]
    measure = _combined(
        sizes,
        forms=sum(size.forms for size in sizes),
        length=max(size.length for size in sizes),
        sure_names=frozenset.intersection(*(size.sure_names for size in sizes)),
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
        case Part():
            yield (pattern,)
        case Label():
            yield ()
        case Slot(pieces):
            yield from pieces
        case Choice(options):
            for option in options:
                yield from listed(option)
        case Sequence(items):
            for forms in product(*map(listed, items)):
                yield sum(forms, ())


def possible_texts(atoms: Form, stem: str = "~") -> Iterable[str]:
    """Every way to spell these atoms, whatever stands to their left. `stem` is put for a part."""
    # Most forms have no letter to choose, and joining them is much quicker than a product.
    texts = []
    for atom in atoms:
        if isinstance(atom, Letter):
            return map("".join, product(*(_spellings(each, stem) for each in atoms)))
        texts.append(atom if isinstance(atom, str) else stem)
    return ["".join(texts)]


def _spellings(atom: str | Letter | Part, stem: str) -> list[str]:
    if isinstance(atom, str):
        return [atom]
    if isinstance(atom, Part):
        return [stem]
    texts: set[str] = set()
    for piece in {*atom.choices.values(), atom.otherwise}:
        if piece is not None:
            texts.update(possible_texts(piece))
    return sorted(texts)


def slots_in(pattern: Pattern) -> set[Slot]:
    match pattern:
        case Slot():
            return {pattern}
        case Choice(children) | Sequence(children):
            return set().union(*map(slots_in, children))
    return set()


def letters_within(letter: Letter) -> set[Letter]:
    """The letters that this one is spelled with."""
    pieces = [*letter.choices.values(), letter.otherwise or EMPTY_PIECE]
    return {atom for piece in pieces for atom in piece if isinstance(atom, Letter)}
