"""Checking a rule's entries, and making the templates by which words are recognised."""

from itertools import product
from math import prod

from morphdsl.language import model, nodes, patterns
from morphdsl.language.diagnostics import Span, mistake
from morphdsl.language.model import Kind, Options, Template
from morphdsl.language.pattern_reader import MOST_LISTED, PatternReader, missing_stem
from morphdsl.language.patterns import STEM, Choice, Part, Pattern, Sequence
from morphdsl.language.rewriting import without_labels
from morphdsl.language.same_braces import warn_of_same_braces

MOST_IN_A_SLOT = 5_000
MOST_OPEN_PARTS = 2  # Each part of any letters multiplies the ways to cut a word.
MOST_FREE_CHOICES = 200


def read_entry(
    node: nodes.Entry, kind: Kind, reader: PatternReader, lexemes: Options | None
) -> list[model.Entry]:
    """One entry; or one for each choice of the parts that stand only on the right of its arrow.

    `lexemes` has the principal parts of the class that the entry is in.
    """
    left = reader.forms(node.left)
    right_nodes = [side for side in (node.right, node.table) if side is not None]
    if not right_nodes:
        if kind != "paradigm" or left.measure.forms < 2:
            raise mistake(
                node.left.span,
                "this rule has no arrow, so nothing is linked",
                "write the matched word, `->`, then its forms: `~ -> ~s`",
            )
        forms = without_labels(left)
        template = read_template(forms, node.left.span, reader, lexemes)
        return [model.Entry(None, forms, left, template)]

    if any(part.maps for part in left.measure.parts):
        raise mistake(
            node.left.span,
            "a stem change cannot stand on the left of the arrow",
            "put the unchanged form on the left: `~ -> umlaut(~)er`",
        )
    _refuse_uneven_parts(left, node.left.span)
    sides = [_right_side(side, left, node.left.span, reader, lexemes) for side in right_nodes]
    right = patterns.choice(sides)
    head, forms = without_labels(left), without_labels(right)
    template = read_template(head, node.left.span, reader, lexemes)
    warn_of_same_braces(node, reader)
    entries = []
    for chosen in _free_choices(right, template, right_nodes[0].span, reader):
        with_choice = Template(template.pattern, (*template.options, *chosen))
        entries.append(model.Entry(head, forms, right, with_choice))
    return entries


def read_template(
    pattern: Pattern, span: Span, reader: PatternReader, lexemes: Options | None = None
) -> Template:
    """A template for a pattern without labels."""
    names = pattern.measure.names
    _refuse_unknown_principal_parts(names, span, lexemes)
    if lexemes and names.isdisjoint(lexemes.names):
        fix = f"write one of them here, such as `{lexemes.names[0]}`"
        raise mistake(span, "this entry does not use the principal parts of its class", fix)
    if not names:
        words = reader.spell_out(patterns.listed(pattern), span, MOST_LISTED)
        return Template(patterns.text_slot(words))
    for slot in patterns.slots_in(pattern):
        reader.spell_out(slot.pieces, span, MOST_IN_A_SLOT)

    options = [lexemes] if lexemes else []
    open_names = []
    for name in sorted(names.difference(lexemes.names if lexemes else ())):
        if texts := _texts_of(name, reader):
            options.append(Options((name,), tuple((text,) for text in texts)))
        else:
            open_names.append(name)
    if len(open_names) > MOST_OPEN_PARTS:
        raise mistake(
            span,
            f"an entry has at most {MOST_OPEN_PARTS} parts of any letters, counting the stem",
            "list the choices of one of them: `part P = {an, auf}`",
        )
    _refuse_if_no_form_tells(pattern, span, lexemes)
    return Template(pattern, tuple(options))


def _texts_of(name: str, reader: PatternReader) -> tuple[str, ...] | None:
    """What a part that is not of a class may be; None if it is any letters."""
    return None if name == STEM else reader.definitions.parts[name[0]].texts


def _right_side(
    node: nodes.Patterns,
    left: Pattern,
    left_span: Span,
    reader: PatternReader,
    lexemes: Options | None,
) -> Pattern:
    right = reader.forms(node)
    _refuse_unknown_principal_parts(right.measure.names, node.span, lexemes)
    if STEM in right.measure.names - left.measure.names:
        raise missing_stem(left_span)
    if STEM in left.measure.names - right.measure.names and right.measure.forms:
        raise missing_stem(node.span)
    return right


def _refuse_unknown_principal_parts(
    names: frozenset[str], span: Span, lexemes: Options | None
) -> None:
    for name in sorted(names):
        if name.startswith("<") and name not in (lexemes.names if lexemes else ()):
            if lexemes:
                message = f"this class has no principal part `{name}`"
                raise mistake(place_of(name, span), message, f"it has {', '.join(lexemes.names)}")
            raise mistake(
                place_of(name, span),
                f"`{name}` is a principal part, but this is no class",
                f"start the rule with `class NAME({name}, ...):`",
            )


def place_of(name: str, span: Span) -> Span:
    """Where a part is written within a span. If it comes from a set, that is the whole span."""
    start = span.text.find(name)
    return span if start < 0 else span.part(start, start + len(name))


def _refuse_uneven_parts(head: Pattern, span: Span) -> None:
    for name in sorted(head.measure.names - head.measure.sure_names):
        if not name.startswith("<"):
            raise mistake(
                place_of(name, span),
                f"only some of the forms on the left of the arrow have the part `{name}`",
                f"let the part itself be empty, with square brackets: `part {name[0]} = [a, b]`",
            )


def _refuse_if_no_form_tells(pattern: Pattern, span: Span, lexemes: Options | None) -> None:
    """A changed part cannot be changed back, so some form must show every part as it is."""
    principal = set(lexemes.names if lexemes else ())
    needed = pattern.measure.names - principal
    for names in _unchanged_names(pattern):
        if names >= needed and (not principal or names & principal):
            return
    if needed == {STEM}:
        raise mistake(span, "every form here changes the stem", "add one with a plain `~`")
    raise mistake(
        span,
        "no form here has all the parts unchanged",
        f"add one with each of {', '.join(sorted(pattern.measure.names))}",
    )


def _unchanged_names(pattern: Pattern) -> set[frozenset[str]]:
    """The sets of parts that the forms have, of those forms in which no part is changed."""
    match pattern:
        case Part():
            return set() if pattern.maps else {frozenset([pattern.name])}
        case Choice(options) if pattern.measure.parts:
            return set().union(*map(_unchanged_names, options))
        case Sequence(items) if pattern.measure.parts:
            return {frozenset().union(*names) for names in product(*map(_unchanged_names, items))}
    return {frozenset()}


def _free_choices(
    right: Pattern, template: Template, span: Span, reader: PatternReader
) -> list[tuple[Options, ...]]:
    """Every way to choose the parts that the matched word does not settle."""
    choices = []
    for name in sorted(right.measure.names - template.pattern.measure.names):
        if name.startswith("<"):
            continue
        texts = _texts_of(name, reader)
        if texts is None:
            raise mistake(
                place_of(name, span),
                f"`{name}` stands for any letters, so the matched word must say which",
                f"write `{name}` on the left of the arrow too",
            )
        choices.append([Options((name,), ((text,),)) for text in texts])
    if prod(map(len, choices)) > MOST_FREE_CHOICES:
        raise mistake(
            span,
            f"the parts that are only on the right can be chosen in over {MOST_FREE_CHOICES} ways",
            "write them on the left of the arrow too, or use a set where they need not agree",
        )
    return list(product(*choices))
