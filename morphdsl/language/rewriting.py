"""Rewriting a pattern into one with the same forms, which the matcher can walk."""

from functools import lru_cache

from attrs import evolve

from morphdsl.language.patterns import (
    EMPTY,
    NO_FORM,
    Choice,
    Label,
    LetterBefore,
    Part,
    Pattern,
    Sequence,
    Slot,
    StemMap,
    choice,
    sequence,
    text_slot,
)


class UnknownLetterAhead(Exception):
    """What follows a `before` letter does not say which letter comes next."""


@lru_cache(maxsize=4096)  # Large patterns use the same sets many times over.
def without_labels(pattern: Pattern) -> Pattern:
    """The same forms with no labels, and with their shared beginnings written once.

    The cells `~a` and `~e` become `~{a, e}`, so a table is as quick to match as a list of endings.
    """
    match pattern:
        case Label():
            return EMPTY
        case Sequence(items):
            plain = [without_labels(item) for item in items]
            return sequence([inner for item in plain for inner in _items_of(item)])
        case Choice(options):
            return _factored([without_labels(option) for option in options])
    return pattern


def _items_of(pattern: Pattern) -> tuple[Pattern, ...]:
    return pattern.items if isinstance(pattern, Sequence) else (pattern,)


def _factored(options: list[Pattern]) -> Pattern:
    endings: dict[Pattern, list[Pattern]] = {}
    for option in options:
        for inner in option.options if isinstance(option, Choice) else (option,):
            first, *rest = _items_of(inner)
            endings.setdefault(first, []).append(sequence(rest))
    merged = []
    for first, rests in endings.items():
        distinct = list(dict.fromkeys(rests))
        ending = distinct[0] if len(distinct) == 1 else _factored(distinct)
        merged.append(sequence([first, *_items_of(ending)]))
    return choice(sorted(merged, key=lambda option: not isinstance(option, Slot)))


def without_letters_before(pattern: Pattern, rest: Pattern = EMPTY) -> Pattern:
    """The pattern and then `rest`, with each `before` letter made a change to what follows it."""
    if not pattern.measure.looks_ahead:
        return sequence([pattern, rest])
    match pattern:
        case LetterBefore(change):
            return _changed(change, (rest,))
        case Choice(options):
            return choice([without_letters_before(option, rest) for option in options])
        case Sequence(items):
            for item in reversed(items):
                rest = without_letters_before(item, rest)
    return rest


def _changed(change: StemMap, items: tuple[Pattern, ...]) -> Pattern:
    """These items with the change made to the first of them that spells something."""
    if not items:
        return NO_FORM if change.otherwise is None else text_slot([change.otherwise])
    first, rest = items[0], items[1:]
    match first:
        case Sequence():
            return _changed(change, first.items + rest)
        case Choice():
            return choice([_changed(change, (option, *rest)) for option in first.options])
        case Label():
            return sequence([first, _changed(change, rest)])
        case Part(may_be_empty=False):
            return sequence([evolve(first, maps=(*first.maps, change)), *rest])
        case Slot():
            options = [sequence([_changed_slot(change, first), *rest])]
            if () in first.pieces:
                options.append(_changed(change, rest))
            return choice(options)
    raise UnknownLetterAhead


def _changed_slot(change: StemMap, slot: Slot) -> Slot:
    """The slot's pieces that are not empty, each with the change made to its start."""
    longest_first = sorted(change.changes, key=lambda pair: -len(pair[0]))
    if change.otherwise is not None:
        longest_first.append(("", change.otherwise))
    pieces = []
    for text, *others in filter(None, slot.pieces):
        if not isinstance(text, str):
            raise UnknownLetterAhead
        for old, new in longest_first:
            if text.startswith(old):
                changed = new + text.removeprefix(old)
                pieces.append((changed, *others) if changed else tuple(others))
                break
    return Slot(tuple(dict.fromkeys(pieces)))
