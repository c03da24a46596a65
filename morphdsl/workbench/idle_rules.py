"""Finding the rules that match nothing, or that make only pairs which other rules make too."""

from collections.abc import Iterator

import numpy as np

from morphdsl.analysis import Analysis
from morphdsl.arrays import Indices, among, distinct, no_indices
from morphdsl.constraints.links import Attraction, Pairs
from morphdsl.language.diagnostics import Diagnostic, warning
from morphdsl.language.loader import bundled_names
from morphdsl.language.model import Rule
from morphdsl.matching.reuse import rules_consulted
from morphdsl.workbench.list_limits import limit_on_rule

_SAMPLED_WORDS = 40


def idle_rules(
    analysis: Analysis, every: dict[str, Attraction]
) -> Iterator[tuple[str, Diagnostic]]:
    """A warning for each, with its name. `every` has the links of each rule."""
    consulted = {name for rule in analysis.rules.rules for name in rules_consulted(rule)}
    # A paradigm that extends a lexeme also links the forms that earlier rules added to it.
    extending = [rule.name for rule in analysis.rules.rules if rule.extends]
    consulted.update(extending[:-1])
    # Whoever includes a bundled file cannot mend it, and a short word list would flag most of it.
    included = set(bundled_names()) - {analysis.rules.name}
    for repels in (False, True):
        rules = [rule for rule in analysis.rules.rules if rule.entries and rule.repels == repels]
        links = {rule.name: every[rule.name] for rule in rules}
        needed = _with_a_pair_of_their_own(list(links.values()))
        for rule in reversed(rules):  # Of two rules that cover each other, the later is reported.
            number = analysis.rules.numbers[rule.name]
            if rule.span.source.name in included:
                continue
            if not links[rule.name]:
                yield rule.name, _matches_nothing(analysis.written_rules.rules[number], analysis)
            elif rule.name not in consulted and number not in needed:
                rivals = [rival for name, rival in links.items() if name != rule.name]
                if _covered(links[rule.name], Attraction.joined(rivals)):
                    del links[rule.name]
                    yield rule.name, _adds_nothing(rule)


def _with_a_pair_of_their_own(links: list[Attraction]) -> set[int]:
    """A few words of each rule nearly always show such a pair, and save listing all the rest."""
    samples = [no_indices()]
    for own in links:
        rows = _rows_of(own)
        samples.append(rows[:: max(1, len(rows) // _SAMPLED_WORDS)])
    partners = Attraction.joined(links).partners(distinct(np.concatenate(samples)))
    _, pairs = np.unique(_codes(partners), return_inverse=True)
    first, last = np.full(len(pairs), np.inf), np.full(len(pairs), -np.inf)
    np.minimum.at(first, pairs, partners.rule)
    np.maximum.at(last, pairs, partners.rule)
    return set(map(int, first[first == last]))


def _covered(own: Attraction, rivals: Attraction) -> bool:
    """Whether the rival rules make every pair that a rule makes."""
    rows = distinct(_rows_of(own))
    return bool(among(_codes(own.partners(rows)), np.sort(_codes(rivals.partners(rows)))).all())


def _rows_of(links: Attraction) -> Indices:
    return np.concatenate([links.links.left, links.paradigms.members])


def _codes(partners: Pairs) -> Indices:
    """One number for each ordered pair."""
    return partners.left << 32 | partners.right


def _adds_nothing(rule: Rule) -> Diagnostic:
    message = f"rule `{rule.name}` adds nothing: other rules make all of its pairs"
    fix = "remove it, or keep it with `allow adds-nothing`"
    return warning("adds-nothing", rule.span, message, fix)


def _matches_nothing(rule: Rule, analysis: Analysis) -> Diagnostic:
    limit = limit_on_rule(rule, analysis.keys, analysis.rules.spelling)
    if limit:
        message = f"rule `{rule.name}` matches nothing: {limit}"
        fix = "try the rule on your own words, with --vocab FILE"
    else:
        message = f"rule `{rule.name}` matches nothing in the vocabulary"
        fix = "check its spelling and its conditions; `morphdsl explain` shows what stops a pair"
    return warning("matches-nothing", rule.span, message, fix)
