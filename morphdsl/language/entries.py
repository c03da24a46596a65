"""Checking a rule's entries, and listing the templates by which words are recognised."""

from morphdsl.language import model, nodes, patterns
from morphdsl.language.diagnostics import Span, mistake
from morphdsl.language.model import Kind, Template
from morphdsl.language.pattern_reader import MOST_LISTED, PatternReader, missing_stem
from morphdsl.language.patterns import Form, Pattern, Stem

MOST_TEMPLATES = 5_000

_STEM_MARK = "\n"  # No pattern can hold a line break, even between quotation marks.


def read_entry(node: nodes.Entry, kind: Kind, reader: PatternReader) -> model.Entry:
    left = reader.forms(node.left)
    if node.right is None:
        if kind != "paradigm" or left.measure.forms < 2:
            raise mistake(
                node.left.span,
                "this rule has no arrow, so nothing is linked",
                "write the matched word, `->`, then its forms: `~ -> ~s`",
            )
        return model.Entry(None, left, list_templates(left, node.left.span, reader))
    right = reader.forms(node.right)
    if any(stem.maps for stem in patterns.stems_in(left)):
        raise mistake(
            node.left.span,
            "a stem change cannot stand on the left of the arrow",
            "put the unchanged form on the left: `~ -> umlaut(~)er`",
        )
    if left.measure.most_stems < right.measure.most_stems:
        raise missing_stem(node.left.span)
    if right.measure.most_stems < left.measure.most_stems:
        raise missing_stem(node.right.span)
    return model.Entry(left, right, list_templates(left, node.left.span, reader))


def list_templates(pattern: Pattern, span: Span, reader: PatternReader) -> tuple[Template, ...]:
    has_stem = pattern.measure.most_stems > 0
    # A changed stem cannot be changed back, so such forms do not identify a word.
    forms = (form for form in patterns.listed(pattern) if not _changes_stem(form))
    most = MOST_TEMPLATES if has_stem else MOST_LISTED
    templates = []
    for text in reader.spell_out(forms, span, most, stem=_STEM_MARK):
        prefix, _, suffix = text.rpartition(_STEM_MARK)
        templates.append(Template(prefix, suffix, has_stem))
    if not templates:
        raise mistake(span, "every form here changes the stem", "add one with a plain `~`")
    return tuple(templates)


def _changes_stem(form: Form) -> bool:
    return any(isinstance(atom, Stem) and atom.maps for atom in form)
