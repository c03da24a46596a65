"""The pairs that `never` lines keep apart."""

import numpy as np

from morphdsl.analysis import Analysis
from morphdsl.constraints.links import Pairs, refuse_too_many
from morphdsl.constraints.listed import listed_pairs, with_variants
from morphdsl.language.diagnostics import Span
from morphdsl.matching.bars import lexemes_kept_apart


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
    runs, count = [], 0
    for number, ones, others in lexemes_kept_apart(rules, analysis.vocabulary, analysis.matches):
        count += len(ones) * len(others)
        refuse_too_many(count)
        crossed = np.repeat(ones, len(others)), np.tile(others, len(ones))
        runs.append(Pairs.of_rule(*crossed, len(rules.never) + number))
    return Pairs.joined(runs)
