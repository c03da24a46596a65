"""Tests and warnings for a rule file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from attrs import evolve, frozen

from morphdsl.analysis import Analysis
from morphdsl.arrays import Indices, among, distinct
from morphdsl.constraints.compiler import rule_links, sources_of
from morphdsl.constraints.links import Attraction, Groups, Pairs
from morphdsl.errors import MorphError
from morphdsl.keys import Keys
from morphdsl.language.checker import load_rules
from morphdsl.language.diagnostics import MOST_SHOWN, Diagnostic, RuleError, in_file_order, warning
from morphdsl.language.model import Rule, RuleSet
from morphdsl.matching.reuse import rules_consulted
from morphdsl.workbench.examples import check_examples
from morphdsl.workbench.key_source import KeySource
from morphdsl.workbench.list_limits import limit_on_rule
from morphdsl.workbench.scripts import foreign_letters
from morphdsl.workbench.undone import undone_expects

_SAMPLED_WORDS = 20


@frozen
class CheckResult:
    tests: int
    diagnostics: list[Diagnostic]
    skipped: str | None = None  # This says why the rules were not tried on a vocabulary.

    def as_json(self, name: str) -> dict[str, object]:
        found = [diagnostic.as_json() for diagnostic in self.diagnostics]
        return {"file": name, "tests": self.tests, "skipped": self.skipped, "diagnostics": found}

    def count(self, severity: str) -> int:
        return sum(found.severity == severity for found in self.diagnostics)

    def passes(self, strict: bool = False) -> bool:
        if strict:
            return not self.diagnostics
        return self.count("error") == 0


def check_file(name: str | Path, source: KeySource) -> CheckResult:
    """Check a rule file on a vocabulary file, or on wordfreq's list if there is one."""
    try:
        rules = load_rules(name)
    except RuleError as error:
        return CheckResult(0, error.diagnostics[:MOST_SHOWN])
    try:
        keys, _ = source.load(rules.language)
    except MorphError as error:
        if source.path:
            raise
        return evolve(check_rules(rules), skipped=f"not tried on a vocabulary: {error}")
    return check_rules(rules, keys)


def check_rules(
    rules: RuleSet, keys: Sequence[str] | None = None, *, key_pattern: str | None = None
) -> CheckResult:
    """Run the tests and look for likely mistakes. With keys, also try the rules on them."""
    if keys is None:
        return _result(rules, [*check_examples(rules), *spelling_warnings(rules, [])], {})
    return check_analysis(Analysis(rules, keys, key_pattern=key_pattern))


def check_analysis(analysis: Analysis) -> CheckResult:
    rules = analysis.written_rules
    links = {rule.name: rule_links(analysis, rule) for rule in analysis.rules.rules}
    found = list(check_examples(rules))
    failed = {note.span for note in found}
    found += undone_expects(analysis, sources_of(analysis, links), failed)
    found += spelling_warnings(rules, analysis.keys)
    return _result(rules, found, dict(_idle_rules(analysis, links)))


def _result(rules: RuleSet, found: list[Diagnostic], idle: dict[str, Diagnostic]) -> CheckResult:
    # A rule gets one warning, and that it is a duplicate says most.
    by_rule = idle | dict(_duplicates(rules))
    allowed = {rule.name: rule.allowed for rule in rules.rules}
    found = found + [note for name, note in by_rule.items() if note.code not in allowed[name]]
    return CheckResult(sum(len(rule.examples) for rule in rules.rules), in_file_order(found))


def spelling_warnings(rules: RuleSet, keys: Sequence[str]) -> list[Diagnostic]:
    """The warnings that need no matching."""
    return in_file_order([*rules.warnings, *foreign_letters(rules, Keys.of(keys).words)])


def _duplicates(rules: RuleSet) -> Iterator[tuple[str, Diagnostic]]:
    seen: dict[object, Rule] = {}
    for rule in rules.rules:
        body = (rule.kind, rule.entries, frozenset(rule.conditions), frozenset(rule.exceptions))
        first = seen.setdefault(body, rule)
        if first is not rule:
            message = f"rule `{rule.name}` is the same as `{first.name}` at {first.span}"
            yield rule.name, warning("duplicate", rule.span, message, "remove one of them")


def _idle_rules(
    analysis: Analysis, every: dict[str, Attraction]
) -> Iterator[tuple[str, Diagnostic]]:
    """The rules that match nothing, or that make only pairs which other rules make too."""
    rules = [rule for rule in analysis.rules.rules if rule.entries]
    links = {rule.name: every[rule.name] for rule in rules}
    consulted = {name for rule in rules for name in rules_consulted(rule)}
    for rule in reversed(rules):  # Of two rules that cover each other, the later is reported.
        own = links[rule.name]
        rows = np.r_[own.links.left, own.paradigms.members]
        rivals = [
            links[other.name]
            for other in rules
            if other is not rule and other.repels == rule.repels and other.name in links
        ]
        if not len(rows):
            yield rule.name, _matches_nothing(rule.name, analysis)
        elif rule.name not in consulted and _covered(own, rows, rivals):
            del links[rule.name]
            message = f"rule `{rule.name}` adds nothing: other rules make all of its pairs"
            fix = "remove it, or keep it with `allow adds-nothing`"
            yield rule.name, warning("adds-nothing", rule.span, message, fix)


def _matches_nothing(name: str, analysis: Analysis) -> Diagnostic:
    rule = next(rule for rule in analysis.written_rules.rules if rule.name == name)
    limit = limit_on_rule(rule, analysis.keys, analysis.rules.spelling)
    if limit:
        message = f"rule `{name}` matches nothing: {limit}"
        fix = "try the rule on your own words, with --vocab FILE"
    else:
        message = f"rule `{name}` matches nothing in the vocabulary"
        fix = "check its spelling and its conditions; `morphdsl explain` shows what stops a pair"
    return warning("matches-nothing", rule.span, message, fix)


def _covered(own: Attraction, rows: Indices, rivals: list[Attraction]) -> bool:
    """Whether the rival rules make every pair that a rule makes for these rows."""
    others = Attraction(
        Pairs.joined(rival.links for rival in rivals),
        Groups.joined(rival.paradigms for rival in rivals),
    )
    # A few words nearly always show a pair of the rule's own, and save listing the rest.
    for words in (rows[:: max(1, len(rows) // _SAMPLED_WORDS)], rows):
        asked = distinct(words)
        if not among(_codes(own.partners(asked)), np.sort(_codes(others.partners(asked)))).all():
            return False
    return True


def _codes(partners: Pairs) -> Indices:
    """One number for each ordered pair."""
    return partners.left << 32 | partners.right
