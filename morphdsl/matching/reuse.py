"""Keeping what is still valid after an edit.

An unchanged rule can be affected only through the words that it asks earlier rules about. So only
the candidates that touch a word whose answer has changed are matched again.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve, field, frozen

from morphdsl.arrays import Mask, among, run_starts
from morphdsl.language.model import Entry, FormsOf, Rule, RuleSet, Taken, Template
from morphdsl.matching.candidates import Source
from morphdsl.matching.matches import CandidateRows, Match
from morphdsl.matching.stems import Candidates

WordTest = Taken | FormsOf | tuple[Template, ...]


@frozen(eq=False)
class MatchedRule:
    rule: Rule
    matches: list[Match]
    answers: Mapping[WordTest, Mask]  # These are the words that passed each test of earlier rules.


@frozen(eq=False)
class Answer:
    """The words that pass a test, and the matches from which that was worked out."""

    words: Mask
    sources: Sequence[list[Match]]


@frozen(eq=False)
class Memory:
    """What a matcher has worked out, for the one that matches the next edit."""

    rules: Mapping[str, MatchedRule] = field(factory=dict)
    answers: Mapping[WordTest, Answer] = field(factory=dict)
    candidates: Mapping[Source, Candidates] = field(factory=dict)

    def for_rules(self, rules: RuleSet) -> "Memory":
        """What these rules can use."""
        unchanged = {
            rule.name: self.rules[rule.name]
            for rule in rules.rules
            if rule.name in self.rules and _body(self.rules[rule.name].rule) == _body(rule)
        }
        tests = {test for rule in rules.rules for test in _word_tests(rule)}
        entries = [entry for rule in rules.rules for entry in rule.entries]
        sources = {(entry.template, forms) for entry in entries for forms in (None, entry.forms)}
        return Memory(
            unchanged,
            {test: answer for test, answer in self.answers.items() if test in tests},
            {source: found for source, found in self.candidates.items() if source in sources},
        )


def _body(rule: Rule) -> tuple[object, ...]:
    """All of a rule that bears on its matches. Places in the file do not count in comparisons."""
    return rule.kind, rule.entries, rule.conditions, rule.exceptions, rule.extends


def _word_tests(rule: Rule) -> list[WordTest]:
    taken = [test for test in rule.tests() if isinstance(test, Taken)]
    return [*taken, *(exception.test for exception in rule.exceptions)]


def tests_of_earlier_rules(rule: Rule) -> set[Taken | FormsOf]:
    return {test for test in _word_tests(rule) if isinstance(test, Taken | FormsOf)}


def rules_consulted(rule: Rule) -> set[str]:
    """The names of the earlier rules whose matches bear on this one."""
    return {name for test in tests_of_earlier_rules(rule) for name in test.rules}


def touched_candidates(entry: Entry, match: Match, candidates: Candidates, changed: Mask) -> Mask:
    """Which candidates are one of the changed words, or have found one as a form."""
    assert match.found is not None
    touched = changed.take(candidates.rows)
    touched[match.found.candidate_ids[changed.take(match.found.rows)]] = True
    if entry.head is None and touched.any():  # The candidates of one stem stand or fall together.
        stems = candidates.stems.identities().view(np.int64)
        touched = among(stems, np.sort(stems[touched]))
    return touched


def patched(old: Match, patch: Match, touched: Mask, candidates: Candidates) -> Match:
    """A match in which the touched candidates have the results of `patch`."""
    assert old.found is not None and patch.found is not None

    def merged(before: CandidateRows, after: CandidateRows) -> CandidateRows:
        stays = np.flatnonzero(~touched.take(before.candidate_ids))
        ids = np.concatenate([before.candidate_ids[stays], after.candidate_ids])
        order = np.argsort(ids, kind="stable")
        return CandidateRows(ids[order], np.concatenate([before.rows[stays], after.rows])[order])

    linked = merged(_linked(old), _linked(patch))
    is_first = run_starts(linked.candidate_ids)
    return evolve(
        old,
        heads=candidates[linked.candidate_ids[is_first]],
        members=linked.rows,
        groups=np.cumsum(is_first) - 1,
        stopped_by=np.where(touched, patch.stopped_by, old.stopped_by),
        removed=tuple(map(merged, old.removed, patch.removed)),
        found=merged(old.found, patch.found),
    )


def _linked(match: Match) -> CandidateRows:
    return CandidateRows(match.heads.ids[match.groups], match.members)
