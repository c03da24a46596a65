"""The pairs that `never` lines keep apart."""

from collections import defaultdict

import numpy as np

from morphdsl.analysis import Analysis
from morphdsl.constraints.links import Pairs, refuse_too_many
from morphdsl.constraints.listed import listed_pairs, with_variants
from morphdsl.language.diagnostics import Span
from morphdsl.matching.matches import forms_of


def never_pairs(analysis: Analysis) -> Pairs:
    """`rule` is a position among the pairs of `never`, and then those of `never forms of`."""
    rules = analysis.rules
    written = listed_pairs(analysis.vocabulary, list(rules.never))
    if not rules.never_forms:
        return written
    return Pairs.joined([written, with_variants(analysis.vocabulary, _between_lexemes(analysis))])


def never_line(analysis: Analysis, left: int, right: int) -> Span | None:
    """The line that keeps two rows apart, if one does."""
    pairs = never_pairs(analysis)
    found = pairs[pairs.within(Pairs.of_rule(np.array([left]), np.array([right]), 0))]
    lines = [*analysis.rules.never.values(), *analysis.rules.never_forms.values()]
    return lines[found.rule[0]] if len(found) else None


def _between_lexemes(analysis: Analysis) -> Pairs:
    rules = analysis.rules
    which, left, right = analysis.vocabulary.locate(list(rules.never_forms))
    attracting = [rule for rule in rules.rules if not rule.repels]
    owners, rows = forms_of(np.r_[left, right], attracting, analysis.matches)
    forms: dict[int, set[int]] = defaultdict(set)
    for owner, row in zip(owners.tolist(), rows.tolist(), strict=True):
        forms[owner].add(row)

    runs, count = [], 0
    for at, number in enumerate(which.tolist()):
        ones, others = _told_apart(int(left[at]), forms[at], int(right[at]), forms[len(left) + at])
        count += len(ones) * len(others)
        refuse_too_many(count)
        crossed = np.repeat(sorted(ones), len(others)), np.tile(sorted(others), len(ones))
        runs.append(Pairs.of_rule(*crossed, len(rules.never) + number))
    return Pairs.joined(runs)


def _told_apart(
    one: int, ones: set[int], other: int, others: set[int]
) -> tuple[set[int], set[int]]:
    """The forms that belong to each of two lemmas and not to the other.

    If a rule takes Kohle for a form of Kohl, it does so with Kohlen too, so the forms that they
    share are Kohle's. Where neither or each is taken for the other's form, shared forms stay free.
    """
    if other in ones and one not in others:
        return ones - others, others
    if one in others and other not in ones:
        return ones, others - ones
    return (ones - others) | {one}, (others - ones) | {other}
