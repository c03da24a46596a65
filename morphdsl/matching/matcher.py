"""The one matcher. `docs/matching.md` follows a match through it, from rule to pair."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache
from threading import Event

import numpy as np
from attrs import evolve

from morphdsl.arrays import Indices, Mask, distinct, distinct_pairs
from morphdsl.language.diagnostics import Span
from morphdsl.language.model import Entry, Excepted, FormsOf, Known, Rule, RuleSet, Taken, Template
from morphdsl.language.patterns import STEM, Part
from morphdsl.matching.conditions import Evidence, Sieve, Stage
from morphdsl.matching.effort import Effort
from morphdsl.matching.matches import Match, Removed, forms_of
from morphdsl.matching.recogniser import most_words_fitting, recognise
from morphdsl.matching.speller import Speller
from morphdsl.matching.stems import Candidates
from morphdsl.matching.vocabulary import Vocabulary

_WORDS_WORTH_A_THREAD = 100_000
_CACHED_TEMPLATES = 8
# An entry is matched from its forms if it has few, and its heads are so many times as common.
_MOST_RARE_FORMS = 100
_RARITY = 6


class Matcher:
    """Matches all the rules when one is first asked for, except those that are `reused`."""

    def __init__(
        self,
        rules: RuleSet,
        vocabulary: Vocabulary,
        reused: Mapping[str, list[Match]],
        cancelled: Event,
    ) -> None:
        self.vocabulary = vocabulary
        self._effort = Effort(len(vocabulary), cancelled)
        self.speller = Speller(vocabulary, _count_forms(rules), self._effort)
        self.finished = dict(reused)
        self._rules = rules.rules
        self._running: dict[str, Future[None]] = {}
        self._cached_fitting = lru_cache(_CACHED_TEMPLATES)(self._fitting)
        self._listed_words: dict[Span, Mask] = {}
        self._taken_words: dict[Taken, Mask] = {}

    def matches(self, name: str) -> list[Match]:
        """A match for each entry of the rule with this name."""
        if name not in self.finished:
            if name not in self._running:
                self._match_all()
            self._running[name].result()
        return self.finished[name]

    def _match_all(self) -> None:
        # NumPy releases the GIL on large arrays. A rule waits only for earlier ones, which have
        # started before it, so the threads cannot deadlock.
        pool = ThreadPoolExecutor(2 if len(self.vocabulary) > _WORDS_WORTH_A_THREAD else 1)
        try:
            for rule in self._rules:
                if rule.name not in self.finished:
                    self._running[rule.name] = pool.submit(self._match_rule, rule)
            wait(self._running.values())
        except RuntimeError as error:  # The system had no memory for a thread's stack.
            raise MemoryError from error
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _match_rule(self, rule: Rule) -> None:
        with self._effort.for_rule(rule):
            self.finished[rule.name] = [self._match_entry(rule, entry) for entry in rule.entries]

    def _match_entry(self, rule: Rule, entry: Entry) -> Match:
        evidence = Evidence(self.vocabulary, self.speller, self._taken)
        candidates = self.candidates(entry)
        self._effort.spend(len(candidates))
        sieve = Sieve(rule, entry, len(candidates))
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
        if entry.head is None:
            alive = sieve.no_form_fails(candidates, evolve(evidence, forms=(groups, members)))
            if not alive.all():
                candidates = candidates[np.flatnonzero(alive)]
                members = members[alive[groups]]
                groups = (np.cumsum(alive) - 1)[groups[alive[groups]]]
            evidence = evolve(evidence, forms=(groups, members))
        kept, removed = self._apply_exceptions(rule, candidates, groups, members)
        sizes = np.bincount(groups[kept], minlength=len(candidates))
        linked = sieve.large_enough(candidates, evolve(evidence, group_sizes=sizes))
        kept &= linked[groups]
        heads = np.flatnonzero(linked)
        renumbered = np.repeat(np.arange(len(heads)), sizes[heads])
        self._effort.keep(len(renumbered))
        return Match(candidates[heads], members[kept], renumbered, sieve.stopped_by, removed)

    def candidates(self, entry: Entry) -> Candidates:
        """The words that an entry may match, always in the same order."""
        if self._forms_are_rare(entry):
            return self._heads_of_forms(entry)
        if len(entry.template.pattern.measure.names) > 1:  # These may be too many to keep.
            return self._fitting(entry.template)
        return self._cached_fitting(entry.template)

    def _fitting(self, template: Template) -> Candidates:
        return recognise(self.vocabulary, template, self._effort)

    def _forms_are_rare(self, entry: Entry) -> bool:
        """Whether far fewer words fit the right of the arrow than the left, as in `~ -> ~ness`."""
        size = entry.forms.measure
        if entry.head is None or size.sure_names != {STEM} or size.parts != {Part(STEM)}:
            return False
        if entry.names != {STEM} or size.forms > _MOST_RARE_FORMS:
            return False
        heads = most_words_fitting(self.vocabulary, entry.head)
        return _RARITY * most_words_fitting(self.vocabulary, entry.forms) < heads

    def _heads_of_forms(self, entry: Entry) -> Candidates:
        """The candidates that have a form, found by starting from the forms."""
        assert entry.head is not None
        stems = self._fitting(Template(entry.forms)).stems
        stems = stems[stems.first_of_each()]
        rows, owners = distinct_pairs(*self.speller.found_forms(entry.head, stems)[::-1])
        return Candidates(rows, stems[owners], np.arange(len(rows)))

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
    ) -> tuple[Mask, tuple[Removed, ...]]:
        """Which members stay, and what each exception removed."""
        kept, removed = np.ones(len(members), bool), []
        for exception in rule.exceptions:
            self._effort.spend(len(members))
            is_excepted = self.excepted(exception)
            hit = is_excepted.take(members)
            if rule.extends and isinstance(exception.test, Taken):
                hit &= members != candidates.rows[groups]  # The head is taken, or it is no head.
            elif rule.extends or rule.kind != "paradigm":  # All the links go through the head.
                hit |= is_excepted.take(candidates.rows[groups])
            places = np.flatnonzero(hit)
            removed.append(Removed(candidates.ids[groups[places]], members[places]))
            kept[places] = False
        return kept, tuple(removed)

    def excepted(self, exception: Excepted) -> Mask:
        if isinstance(exception.test, Taken):
            return self._taken(exception.test)
        if exception.span not in self._listed_words:  # Many rules share one `ignore` line.
            self._effort.spend(len(self.vocabulary))
            self._listed_words[exception.span] = self.vocabulary.mask(self._listed(exception.test))
        return self._listed_words[exception.span]

    def _listed(self, words: tuple[Template, ...] | FormsOf) -> Indices:
        if not isinstance(words, FormsOf):
            return np.concatenate([self._fitting(template).rows for template in words])
        _, lemmas = self.vocabulary.spelled(words.lemmas)
        rules = [rule for rule in self._rules if rule.name in words.rules]
        _, rows = forms_of(lemmas, rules, lambda rule: self.matches(rule.name))
        return rows

    def _taken(self, test: Taken) -> Mask:
        if test not in self._taken_words:
            self._effort.spend(len(self.vocabulary))
            taken = np.zeros(len(self.vocabulary), bool)
            for name in test.rules:
                for match in self.matches(name):
                    self._effort.spend(len(match.members))
                    taken[match.members] = True
            self._taken_words[test] = taken
        return self._taken_words[test]


def _count_forms(rules: RuleSet) -> int:
    """How many forms the rules would look up, if one stem fitted them all."""
    count = 0
    for rule in rules.rules:
        count += sum(entry.forms.measure.forms for entry in rule.entries)
        for test in rule.tests():
            if isinstance(test, Known) and test.pattern:
                count += test.pattern.measure.forms
    return count
