"""`exclusive`: the words of a rule are exceptions to the rules below it."""

from collections.abc import Iterable

from attrs import evolve

from morphdsl.language.diagnostics import Span
from morphdsl.language.model import Condition, Excepted, Rule, Taken


def yielding_to_exclusive(rules: Iterable[Rule]) -> list[Rule]:
    """The rules, each with the exceptions that the exclusive rules above it make."""
    result: list[Rule] = []
    claims: list[tuple[Taken, Span]] = []
    for rule in rules:
        result.append(rule if rule.repels or _lists_words(rule) else _yielding(rule, claims))
        if rule.exclusive:
            claims.append((Taken((rule.name,)), rule.exclusive))
    return result


def _lists_words(rule: Rule) -> bool:
    """Whoever lists a word twice means it: German `sein` is both a verb and a pronoun.

    A class counts as listed even if it adds parts to its words.
    """
    for entry in rule.entries:
        is_class = any(name.startswith("<") for name in entry.names)
        if entry.names and not is_class:
            return False
    return True


def _yielding(rule: Rule, claims: list[tuple[Taken, Span]]) -> Rule:
    exceptions = [Excepted(taken, span) for taken, span in claims]
    # A claimed word cannot be the lemma of another paradigm either, but it may take clitics.
    unclaimed = [] if rule.extends else [Condition(taken, False, span) for taken, span in claims]
    entries = [
        evolve(entry, conditions=(*entry.conditions, *unclaimed)) if entry.head else entry
        for entry in rule.entries
    ]
    return evolve(rule, entries=tuple(entries), exceptions=(*rule.exceptions, *exceptions))
