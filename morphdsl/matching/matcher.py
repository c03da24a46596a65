"""The one matcher. `docs/matching.md` follows a match through it, from rule to pair."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from operator import is_
from threading import Event

import numpy as np
from attrs import evolve

from morphdsl.arrays import Indices, Mask, distinct, distinct_pairs, no_indices
from morphdsl.language.model import Entry, FormsOf, Known, Rule, RuleSet, Taken
from morphdsl.matching.candidates import CandidateFinder
from morphdsl.matching.conditions import Evidence, Sieve, Stage
from morphdsl.matching.effort import Effort
from morphdsl.matching.matches import CandidateRows, Match, forms_of
from morphdsl.matching.reuse import (
    Answer,
    MatchedRule,
    Memory,
    WordTest,
    patched,
    tests_of_earlier_rules,
    touched_candidates,
)
from morphdsl.matching.speller import Speller
from morphdsl.matching.stems import Candidates
from morphdsl.matching.vocabulary import Vocabulary

_WORDS_WORTH_A_THREAD = 100_000


class Matcher:
    """Matches all the rules when one is first asked for, with what is left of `earlier` work."""

    def __init__(
        self, rules: RuleSet, vocabulary: Vocabulary, earlier: Memory, cancelled: Event
    ) -> None:
        self.vocabulary = vocabulary
        self._effort = Effort(len(vocabulary), cancelled)
        self.speller = Speller(vocabulary, _count_forms(rules), self._effort)
        self.candidates = CandidateFinder(vocabulary, self.speller, earlier.candidates)
        self._rules = rules.rules
        self._earlier = earlier
        self._finished: dict[str, MatchedRule] = {}
        self._running: dict[str, Future[None]] = {}
        self._answers: dict[WordTest, Answer] = {}

    def memory(self) -> Memory:
        """What has been worked out so far, even if the matching was cancelled or is under way."""
        # A worker may still be adding to these, and `copy` is the one step that it cannot disturb.
        return Memory(
            {**self._earlier.rules, **self._finished.copy()},
            {**self._earlier.answers, **self._answers.copy()},
            self.candidates.kept.copy(),
        )

    def matches(self, name: str) -> list[Match]:
        """A match for each entry of the rule with this name."""
        if name not in self._finished:
            if name not in self._running:
                self._match_all()
            self._running[name].result()
        return self._finished[name].matches

    def _match_all(self) -> None:
        # NumPy releases the GIL on large arrays. A rule waits only for earlier ones, which have
        # started before it, so the threads cannot deadlock.
        pool = ThreadPoolExecutor(2 if len(self.vocabulary) > _WORDS_WORTH_A_THREAD else 1)
        try:
            for rule in self._rules:
                self._running[rule.name] = pool.submit(self._match_rule, rule)
            wait(self._running.values())
        except RuntimeError as error:  # The system had no memory for a thread's stack.
            raise MemoryError from error
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _match_rule(self, rule: Rule) -> None:
        with self._effort.for_rule(rule):
            answers: dict[WordTest, Mask] = {}
            for test in tests_of_earlier_rules(rule):
                answers[test] = self.words_that_pass(test)
            if rule.name in self._earlier.rules:
                matches = self._matched_again(rule, self._earlier.rules[rule.name], answers)
            else:
                matches = [
                    self._match_entry(rule, entry, keeps_found=bool(answers))
                    for entry in rule.entries
                ]
            self._finished[rule.name] = MatchedRule(rule, matches, answers)

    def _matched_again(
        self, rule: Rule, earlier: MatchedRule, answers: dict[WordTest, Mask]
    ) -> list[Match]:
        """The matches of an unchanged rule. If nothing touches it, they are the very same list."""
        differences = [
            words != earlier.answers[test]
            for test, words in answers.items()
            if words is not earlier.answers[test]
        ]
        if not differences:
            return earlier.matches
        changed = np.logical_or.reduce(differences)
        matches = []
        for entry, match in zip(rule.entries, earlier.matches, strict=True):
            candidates = self.candidates.of(entry)
            touched = touched_candidates(entry, match, candidates, changed)
            if touched.any():
                patch = self._match_entry(
                    rule, entry, keeps_found=True, only=np.flatnonzero(touched)
                )
                match = patched(match, patch, touched, candidates)
            matches.append(match)
        return earlier.matches if matches == earlier.matches else matches

    def _match_entry(
        self, rule: Rule, entry: Entry, keeps_found: bool, only: Indices | None = None
    ) -> Match:
        """Match all of an entry's candidates, or `only` those at some positions."""
        evidence = Evidence(self.vocabulary, self.speller, self.words_that_pass)
        candidates = self.candidates.of(entry)
        sieve = Sieve(rule, entry, len(candidates))
        if only is not None:
            candidates = candidates[only]
        self._effort.spend(len(candidates))
        if entry.head is not None and entry.head.measure.letters:
            # A template allows every spelling of a letter, so spell the head to find the right one.
            owners, rows = self.speller.found_forms(entry.head, candidates.stems)
            candidates = candidates[distinct(owners[rows == candidates.rows[owners]])]

        candidates = sieve.survivors(Stage.WORD, candidates, evidence)
        if entry.head is None:
            candidates = candidates[candidates.stems.first_of_each()]
        candidates = sieve.survivors(Stage.STEM, candidates, evidence)
        candidates = sieve.survivors(Stage.LOOK_UP, candidates, evidence)

        groups, members = self.members(entry, candidates)
        found = CandidateRows(candidates.ids[groups], members) if keeps_found else None
        if entry.head is None:
            alive = sieve.no_form_fails(candidates, evolve(evidence, forms=(groups, members)))
            if not alive.all():
                stays, new_numbers = alive[groups], np.cumsum(alive) - 1
                candidates = candidates[np.flatnonzero(alive)]
                groups, members = new_numbers[groups[stays]], members[stays]
            evidence = evolve(evidence, forms=(groups, members))
        kept, removed = self._apply_exceptions(rule, candidates, groups, members)
        sizes = np.bincount(groups[kept], minlength=len(candidates))
        linked = sieve.large_enough(candidates, evolve(evidence, group_sizes=sizes))
        kept &= linked[groups]
        heads = np.flatnonzero(linked)
        renumbered = np.repeat(np.arange(len(heads)), sizes[heads])
        self._effort.count_linked(len(renumbered), len(heads))
        return Match(candidates[heads], members[kept], renumbered, sieve.stopped_by, removed, found)

    def members(self, entry: Entry, candidates: Candidates) -> tuple[Indices, Indices]:
        """The known words of each candidate's group: the candidate's position, and their rows."""
        owners, rows = self.speller.found_forms(entry.forms, candidates.stems)
        if entry.head is not None:
            with_forms = np.flatnonzero(np.bincount(owners, minlength=len(candidates)))
            owners = np.concatenate([owners, with_forms])
            rows = np.concatenate([rows, candidates.rows[with_forms]])
        return distinct_pairs(owners, rows)

    def _apply_exceptions(
        self, rule: Rule, candidates: Candidates, groups: Indices, members: Indices
    ) -> tuple[Mask, tuple[CandidateRows, ...]]:
        """Which members stay, and what each exception removed."""
        kept, removed = np.ones(len(members), bool), []
        for exception in rule.exceptions:
            self._effort.spend(len(members))
            is_excepted = self.words_that_pass(exception.test)
            hit = is_excepted.take(members)
            if rule.extends and isinstance(exception.test, Taken):
                hit &= members != candidates.rows[groups]  # The head is taken, or it is no head.
            elif rule.extends or rule.kind != "paradigm":  # All the links go through the head.
                hit |= is_excepted.take(candidates.rows[groups])
            places = np.flatnonzero(hit)
            removed.append(CandidateRows(candidates.ids[groups[places]], members[places]))
            kept[places] = False
        return kept, tuple(removed)

    def words_that_pass(self, test: WordTest) -> Mask:
        """For each row, whether it is among the words of an exception or of `taken by`."""
        if test not in self._answers:
            names = test.rules if isinstance(test, Taken | FormsOf) else ()
            sources = [self.matches(name) for name in names]
            answer = self._earlier.answers.get(test)
            if answer is None or not all(map(is_, answer.sources, sources)):
                rows = self._rows_that_pass(test)
                self._effort.spend(len(self.vocabulary) + len(rows))
                answer = Answer(self.vocabulary.mask(rows), sources)
            self._answers[test] = answer
        return self._answers[test].words

    def _rows_that_pass(self, test: WordTest) -> Indices:
        if isinstance(test, FormsOf):
            _, lemmas = self.vocabulary.spelled(test.lemmas)
            rules = [rule for rule in self._rules if rule.name in test.rules]
            _, rows = forms_of(lemmas, rules, lambda rule: self.matches(rule.name))
            return rows
        if isinstance(test, Taken):
            runs = [match.members for name in test.rules for match in self.matches(name)]
        else:
            runs = [self.candidates.fitting(template).rows for template in test]
        return np.concatenate([no_indices(), *runs])


def _count_forms(rules: RuleSet) -> int:
    """How many forms the rules would look up, if one stem fitted them all."""
    count = 0
    for rule in rules.rules:
        count += sum(entry.forms.measure.forms for entry in rule.entries)
        for test in rule.tests():
            if isinstance(test, Known) and test.pattern:
                count += test.pattern.measure.forms
    return count
