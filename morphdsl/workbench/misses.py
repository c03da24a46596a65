"""Every near miss of a pair of words, in sentences."""

from collections.abc import Iterator

import numpy as np
from attrs import evolve

from morphdsl.analysis import Analysis
from morphdsl.language.model import Rule, Taken
from morphdsl.matching.near_misses import NearMiss
from morphdsl.workbench.steps import Step, listed_parts, quotation

_HEADS_SHOWN = 3
_MOST_FORMS_SEARCHED = 10_000


def near_miss_steps(analysis: Analysis, left: int, right: int) -> list[Step]:
    """The nearest comes first. Rules that lack only their head come last."""
    found = list(_misses(analysis, left, right, analysis.rules.rules))
    found.sort(key=lambda pair: (pair[0].stopped_by is None, pair[0].distance))
    return list(dict.fromkeys(describe_miss(miss, linked) for miss, linked in found))


def describe_miss(miss: NearMiss, linked: str = "them") -> Step:
    """`linked` names the two words of the miss."""
    name = miss.rule.name
    start = f"rule `{name}` would link {linked}"
    if miss.stopped_by is None:
        heads = " or ".join(miss.missing_heads[:_HEADS_SHOWN])
        return Step(f"{start}, but the vocabulary lacks {heads}", name, str(miss.rule.span))
    if miss.stem:
        start += f" on the stem `{miss.stem}`"
    if miss.parts:
        start += f" with {listed_parts(miss.parts)}"
    span, test = miss.stopped_by.span, miss.stopped_by.test
    reason = f"{quotation(span)} stops it"
    # These two lines are tests of `taken by` to the matcher, but they do not read like one.
    if isinstance(test, Taken) and span.text.startswith("exclusive"):
        reason = f"rule `{test.rules[0]}` comes first and is `exclusive`"
    elif isinstance(test, Taken) and span.text.startswith("extends"):
        reason = f"{quotation(span)} needs {miss.head} to be a form there"
    return Step(f"{start}, but {reason}", name, str(span))


def _misses(
    analysis: Analysis, left: int, right: int, rules: tuple[Rule, ...], linked: str = "them"
) -> Iterator[tuple[NearMiss, str]]:
    for rule in rules:
        if rule.name in analysis.rules.left_out:
            continue
        for miss in analysis.near_misses(left, right, rule):
            yield miss, linked
        if rule.extends:
            yield from _misses_through_hosts(analysis, rule, left, right)
            yield from _misses_through_hosts(analysis, rule, right, left)


def _misses_through_hosts(
    analysis: Analysis, rule: Rule, added: int, other: int
) -> Iterator[tuple[NearMiss, str]]:
    """A form that `extends` adds needs two links: with its host, and the host's with the other."""
    keys = analysis.keys
    extended = tuple(each for each in analysis.rules.rules if each.name in rule.extends)
    unknown = _unknown_forms(analysis, other, rule)
    for miss in analysis.near_misses(added, added, rule) if unknown else ():
        hosts = unknown.intersection(miss.missing_heads)
        if hosts:
            yield evolve(miss, missing_heads=tuple(sorted(hosts))), "them"
    for host in analysis.possible_hosts(rule, added):
        if host == analysis.vocabulary.first_alike(other):
            continue
        if _lexemes(analysis, host, rule) & _lexemes(analysis, other, None):
            for miss in analysis.near_misses(host, added, rule):
                yield miss, f"{keys[added]} through {keys[host]}"
        else:
            linked = (
                f"{keys[other]} with {keys[host]}, which `{rule.name}` turns into {keys[added]}"
            )
            for miss, words in _misses(analysis, host, other, extended, linked):
                if miss.stopped_by is not None:
                    yield miss, words


def _unknown_forms(analysis: Analysis, row: int, extending: Rule) -> set[str]:
    """The forms that a word's paradigms lack. Large paradigms are not searched."""
    forms: set[str] = set()
    for lexeme in _lexemes(analysis, row, extending):
        block = analysis.lexemes.block_of(lexeme)
        if block.entry.forms.measure.forms <= _MOST_FORMS_SEARCHED:
            stem = block.match.heads.stems[np.array([lexeme - block.first])]
            spelled = analysis.speller.spell_out(block.entry.forms, stem, prune=False)
            forms.update(form.text for form in spelled if form.row is None)
    return forms


def _lexemes(analysis: Analysis, row: int, extending: Rule | None) -> set[int]:
    """The lexemes that a word has in all the rules, or in those that one extends."""
    lexemes: set[int] = set()
    for reading in analysis.readings(row):
        if extending is None or reading.rule.name in extending.extends:
            lexemes.update(reading.lexemes)
    return lexemes
