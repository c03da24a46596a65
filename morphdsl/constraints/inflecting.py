"""Carrying listed pairs of lemmas over to their forms: from kaufen–erwerben to kaufte–erwarb."""

from collections.abc import Iterator
from os.path import commonprefix

import numpy as np
from attrs import evolve, frozen

from morphdsl.analysis import Analysis
from morphdsl.arrays import Indices, Mask, among, join, no_indices
from morphdsl.constraints.links import Attraction, Pairs, refuse_too_many
from morphdsl.constraints.listed import with_variants
from morphdsl.constraints.model import Sources
from morphdsl.language.patterns import label_text
from morphdsl.matching.lexemes import Block


@frozen(eq=False)
class _Cells:
    """The known forms of some lemmas. A form stands once for each label that it has."""

    lemmas: Indices
    lexemes: Indices
    rows: Indices
    labels: Indices  # A form with no label has a number for its ending instead.
    has_label: Mask


def with_inflected_lists(sources: Sources, analysis: Analysis) -> Sources:
    """The sources, with each list's pairs also made between the forms of their words.

    A listed pair overrules the rules, but these pairs are only inferred. So they give way to
    `never`, to the rules and to the other lists.
    """
    listed, opposed = sources.listed_attract.links, sources.listed_repel
    words = Pairs.joined([listed, opposed]).both_ways().left
    cells = _cells_of(analysis, analysis.vocabulary.firsts_alike(words))
    repel = _between_forms(opposed, cells, analysis).without(Pairs.joined([sources.never, listed]))
    attracting = Attraction.joined([sources.rule_attract, sources.listed_attract])
    repel = Pairs.joined([opposed, repel.without(attracting.linking(repel)).without(opposed)])
    objections = Pairs.joined([sources.never, sources.rule_repel, repel, listed])
    attract = Pairs.joined([listed, _between_forms(listed, cells, analysis).without(objections)])
    return evolve(
        sources, listed_attract=evolve(sources.listed_attract, links=attract), listed_repel=repel
    )


def _between_forms(pairs: Pairs, cells: _Cells, analysis: Analysis) -> Pairs:
    """Each form of one word with the other's form of the same label, or else with that word."""
    vocabulary = analysis.vocabulary
    pairs = pairs.distinct().both_ways()
    ones, others = vocabulary.firsts_alike(pairs.left), vocabulary.firsts_alike(pairs.right)
    refuse_too_many(int(np.bincount(cells.lemmas, minlength=len(vocabulary))[ones].sum()))
    which, cell = join(ones, cells.lemmas)
    if not len(cell):
        return Pairs.joined()
    forms, others = cells.rows[cell], others[which]

    # The first cell of each lemma and label is found by searching their sorted codes.
    codes = cells.lemmas << 32 | cells.labels
    order = np.argsort(codes, kind="stable")
    wanted = others << 32 | cells.labels[cell]
    twins = order.take(np.searchsorted(codes[order], wanted), mode="clip")
    has_twin = codes[twins] == wanted

    # Words of different classes share no label: the verb `lighted` has nothing to do with `bright`.
    can_tell = cells.has_label[cell] & vocabulary.mask(cells.lemmas[cells.has_label])[others]
    same_class = _holds_for_any(has_twin, which << 32 | cells.lexemes[cell])
    is_unmatched = ~_holds_for_any(has_twin, which << 32 | forms)
    kept = has_twin | (is_unmatched & (same_class | ~can_tell))
    partners = np.where(has_twin, cells.rows[twins], others)
    return with_variants(vocabulary, Pairs(forms, partners, pairs.rule[which])[kept]).distinct()


def _holds_for_any(holds: Mask, groups: Indices) -> Mask:
    """For each item, whether something holds for any item of its group."""
    return among(groups, np.sort(groups[holds]))


def _cells_of(analysis: Analysis, words: Indices) -> _Cells:
    lexemes, spelling_of = analysis.lexemes, analysis.vocabulary.spelling_of
    is_listed = np.append(analysis.vocabulary.mask(words), False)  # An unknown lemma has row -1.
    numbers: dict[tuple[bool, str], int] = {}
    runs = [(no_indices(),) * 3]
    for block in lexemes.blocks:
        if block.rule.name in analysis.rules.left_out:
            continue
        lemmas = lexemes.lemma_rows[block.first : block.first + len(block.match.heads)]
        listed = np.flatnonzero(is_listed[lemmas])
        for label, groups, rows in _labelled_members(analysis, block, listed):
            if label:
                names = [(True, label)] * len(rows)
            else:
                spellings = zip(
                    map(spelling_of, lemmas[groups]), map(spelling_of, rows), strict=True
                )
                names = [(False, _ending(lemma, form)) for lemma, form in spellings]
            labels = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)
            runs.append((groups + block.first, rows, labels))
    their_lexemes, rows, labels = map(np.concatenate, zip(*runs, strict=True))
    has_label = np.array([is_label for is_label, _ in numbers], bool)[labels]
    return _Cells(lexemes.lemma_rows[their_lexemes], their_lexemes, rows, labels, has_label)


def _labelled_members(
    analysis: Analysis, block: Block, groups: Indices
) -> Iterator[tuple[str, Indices, Indices]]:
    """The members of these groups in runs of one label: the label, their groups, their rows."""
    match = block.match
    members = match.groups << 32 | match.members
    stems = match.heads.stems[groups]
    for labels, owners, rows in analysis.speller.labelled_forms(block.entry.labelled, stems):
        is_member = among(groups[owners] << 32 | rows, members)
        yield label_text(labels), groups[owners[is_member]], rows[is_member]


def _ending(lemma: str, form: str) -> str:
    return form[len(commonprefix([lemma, form])) :]  # noqa: RUF071 - These are words, not paths.
