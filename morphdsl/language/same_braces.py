"""The warning for braces that stand on both sides of an arrow, where a `part` was meant."""

from collections.abc import Iterator
from string import ascii_uppercase

from morphdsl.language import nodes
from morphdsl.language.definitions import Symbol
from morphdsl.language.diagnostics import warning
from morphdsl.language.pattern_reader import PatternReader
from morphdsl.language.patterns import Piece, Slot

_LONGEST_SHOWN = 80


def warn_of_same_braces(entry: nodes.Entry, reader: PatternReader) -> None:
    """`{auf, zu}~en -> {auf, zu}ge~t` also links aufmachen with zugemacht."""
    on_left = dict(_braces(entry.left, reader))
    for side in (entry.right, entry.table):
        # Where the two sides are the same, crossing the choices is all that the entry does.
        if not on_left or side is None or reader.pattern(side) == reader.pattern(entry.left):
            continue
        for pieces, item in _braces(side, reader):
            if pieces in on_left:
                message = (
                    f"`{item.span.text[:_LONGEST_SHOWN]}` stands on both sides of the arrow, "
                    "so each choice on the left is linked with every choice on the right"
                )
                fix = _with_part(entry, on_left[pieces], item, reader)
                reader.warnings.add(warning("same-braces", item.span, message, fix), reader.owner)
                return


def _braces(
    side: nodes.Patterns, reader: PatternReader
) -> Iterator[tuple[frozenset[Piece], nodes.Item]]:
    """The choices and sets of plain letters on one side of an arrow."""
    for form in side.options:
        items = form.items
        if isinstance(items[0], nodes.Labelled) and items[0].pattern:
            items = items[0].pattern.items
        for item in items:
            if isinstance(item, nodes.Choice | nodes.Optional | nodes.SetReference):
                slot = reader.pattern(nodes.Pattern(item.span, (item,)))
                if isinstance(slot, Slot) and len(slot.pieces) > 1:
                    yield frozenset(slot.pieces), item


def _with_part(
    entry: nodes.Entry, left: nodes.Item, right: nodes.Item, reader: PatternReader
) -> str:
    declared = reader.definitions.declared
    free = (
        capital
        for capital in "P" + ascii_uppercase
        if Symbol("part", capital) not in declared and Symbol("letter", capital) not in declared
    )
    capital = next(free, "P")
    definition = f"to keep the choice the same, define `part {capital} = {left.span.text}` above"
    rewritten = entry.span.text.replace(left.span.text, capital).replace(right.span.text, capital)
    if entry.table or len(rewritten) > _LONGEST_SHOWN:
        return f"{definition}, and write `{capital}` on both sides"
    return f"{definition}, and write `{' '.join(rewritten.split())}`"
