"""Tests and warnings for a rule file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Event

from attrs import evolve, frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import links_by_rule, sources_of
from morphdsl.constraints.links import Attraction
from morphdsl.constraints.model import Sources
from morphdsl.errors import MorphError
from morphdsl.keys import Keys
from morphdsl.language.checker import load_rules
from morphdsl.language.diagnostics import MOST_SHOWN, Diagnostic, RuleError, in_file_order, warning
from morphdsl.language.model import Rule, RuleSet
from morphdsl.workbench.examples import check_examples
from morphdsl.workbench.idle_rules import idle_rules
from morphdsl.workbench.key_source import KeySource
from morphdsl.workbench.scripts import foreign_letters
from morphdsl.workbench.undone import undone_expects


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
        return check_without_vocabulary(rules)
    return check_analysis(Analysis(rules, keys, key_pattern=key_pattern))


def check_without_vocabulary(rules: RuleSet, cancelled: Event | None = None) -> CheckResult:
    return _result(rules, [*check_examples(rules, cancelled), *spelling_warnings(rules, [])], {})


def check_analysis(analysis: Analysis) -> CheckResult:
    links = links_by_rule(analysis)
    return check_links(analysis, links, sources_of(analysis, links))


def check_links(analysis: Analysis, links: dict[str, Attraction], sources: Sources) -> CheckResult:
    """The same, for a caller that has worked out the links already."""
    rules = analysis.written_rules
    found = list(check_examples(rules, analysis.cancelled))
    failed = {note.span for note in found}
    found += undone_expects(analysis, sources, failed)
    found += spelling_warnings(rules, analysis.keys)
    return _result(rules, found, dict(idle_rules(analysis, links)))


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
