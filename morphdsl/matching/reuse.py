"""Which matches are still valid after an edit."""

from collections.abc import Mapping

import attrs

from morphdsl.language.model import FormsOf, Rule, RuleSet, Taken
from morphdsl.matching.matches import Match


def reusable_matches(
    old: RuleSet, new: RuleSet, matches: Mapping[str, list[Match]]
) -> dict[str, list[Match]]:
    """The matches of the rules that are unchanged, as are all the rules that they consult."""
    old_rules = {rule.name: rule for rule in old.rules}
    kept: dict[str, list[Match]] = {}
    for rule in new.rules:
        if rule.name not in matches or not all(name in kept for name in rules_consulted(rule)):
            continue
        if _same(_body(old_rules[rule.name]), _body(rule)):
            kept[rule.name] = matches[rule.name]
    return kept


def rules_consulted(rule: Rule) -> set[str]:
    """The names of the earlier rules whose matches bear on this one."""
    names = {name for test in rule.tests() if isinstance(test, Taken) for name in test.rules}
    for exception in rule.exceptions:
        if isinstance(exception.test, Taken | FormsOf):
            names.update(exception.test.rules)
    return names


def _body(rule: Rule) -> tuple[object, ...]:
    """All of a rule that bears on its matches. Places in the file do not count in comparisons."""
    return rule.kind, rule.entries, rule.conditions, rule.exceptions, rule.extends


def _same(old: object, new: object) -> bool:
    """Like `==`, but it also looks inside a `Letter`, which `==` compares by identity."""
    if old == new:
        return True
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(_same, old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        return _same(tuple(old.items()), tuple(new.items()))
    kind = type(old)
    if kind is type(new) and attrs.has(kind):
        names = [field.name for field in attrs.fields(kind) if field.eq]
        return all(_same(getattr(old, name), getattr(new, name)) for name in names)
    return False
