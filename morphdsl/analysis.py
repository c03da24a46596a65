"""What some rules make of some keys. Every command that applies rules asks an `Analysis`."""

from collections.abc import Iterator, Sequence
from copy import copy
from threading import Event

import numpy as np
from attrs import field, frozen

from morphdsl.arrays import Indices, Mask
from morphdsl.keys import Keys
from morphdsl.language.diagnostics import Span
from morphdsl.language.model import Entry, Rule, RuleSet, Taken
from morphdsl.matching.lexemes import Lexemes
from morphdsl.matching.matcher import Matcher
from morphdsl.matching.matches import Match
from morphdsl.matching.near_misses import NearMiss, missing_heads, possible_heads, stopped_stems
from morphdsl.matching.readings import RankedReadings, Readings
from morphdsl.matching.reuse import Memory
from morphdsl.matching.vocabulary import Vocabulary


@frozen
class Reading:
    """One way in which a word is a form of a lemma."""

    lemma: str  # This is a key, as it is stored.
    stem: str  # This is empty if the entry lists whole words.
    rule: Rule
    labels: tuple[str, ...]  # Each names a cell that has the word, such as `dative plural`.
    parts: dict[str, str] = field(hash=False)  # Parts that are empty are left out.
    lexemes: tuple[int, ...] = field(repr=False)


class Analysis:
    """The keys are indexed at once, and the rules are matched when a result is first needed.

    Words are given as rows; `row_of` finds the row of a typed word. One thread at a time may ask
    questions, and any thread may `cancel`. Several analyses may share the event `cancelled`.
    """

    def __init__(
        self,
        rules: RuleSet,
        keys: Sequence[str],
        *,
        key_pattern: str | None = None,
        cancelled: Event | None = None,
    ) -> None:
        self.keys = Keys.of(keys, key_pattern)
        self.written_rules = rules
        rules = self._in_spelling_of_keys(rules)
        self._start(rules, Vocabulary(self.keys, rules.spelling), Memory(), cancelled)

    def _in_spelling_of_keys(self, rules: RuleSet) -> RuleSet:
        """wordfreq's list has strasse for Straße, so on that list `~ße` must mean `~sse`."""
        listed = self.keys.list_spelling
        return rules.with_alike(listed.alike) if listed else rules

    def _start(
        self,
        rules: RuleSet,
        vocabulary: Vocabulary,
        reused: Memory,
        cancelled: Event | None,
    ) -> None:
        self.rules = rules
        self.vocabulary = vocabulary
        self.cancelled = cancelled or Event()
        self._matcher = Matcher(rules, vocabulary, reused, self.cancelled)
        self.speller = self._matcher.speller
        self.lexemes = Lexemes(rules.rules, self._matcher)
        self._readings = Readings(rules, self._matcher, self.lexemes)

    def revised(self, rules: RuleSet, cancelled: Event | None = None) -> "Analysis":
        """An analysis of edited rules on the same keys, which redoes only what the edit affects.

        This one is unchanged. If it was cancelled, the rules that it had finished are still used.
        """
        respelled = self._in_spelling_of_keys(rules)
        if respelled.spelling != self.rules.spelling:
            return Analysis(rules, self.keys, cancelled=cancelled)
        revised = copy(self)
        revised.written_rules = rules
        reused = self._matcher.memory().for_rules(respelled)
        revised._start(respelled, self.vocabulary, reused, cancelled)
        return revised

    def cancel(self) -> None:
        """Make the matching that is under way, and any later matching, raise `Cancelled`."""
        self.cancelled.set()

    def matches(self, rule: Rule) -> list[Match]:
        """What each of a rule's entries links."""
        return self._matcher.matches(rule.name)

    def excepted_by_name(self, rule: Rule) -> Mask:
        """For each row, whether one of a rule's exceptions has it, other than `except taken by`."""
        excepted = np.zeros(len(self.keys), bool)
        for exception in rule.exceptions:
            if not isinstance(exception.test, Taken):
                excepted |= self._matcher.words_that_pass(exception.test)
        return excepted

    def row_of(self, text: str) -> int | None:
        """The row of a typed word or key, or else of the first key that the rules spell alike."""
        word = self.keys.word_in(text)
        _, rows = self.vocabulary.spelled([self.rules.spelling.fold(word)])
        _, rows = self.vocabulary.with_variants(rows)
        alike: list[int] = sorted(rows.tolist())
        if not alike:  # A very long key is not indexed.
            key = self.keys.key_for(text)
            return self.keys.texts.index(key) if key in self.keys.texts else None
        found = Keys([self.keys[row] for row in alike], self.keys.pattern).find([text])
        if text in found:
            return alike[found[text]]
        # A key that was typed with its tag must not be answered with another tag.
        return None if self.keys.has_tags and word != text else alike[0]

    def readings(self, row: int) -> list[Reading]:
        """A reading for each lemma of a word and each rule that gives it, the likeliest first.

        The lemma is what a `lemma` line spells, or the word on the left of the arrow or, without
        one, the first known form.
        """
        rows = self.vocabulary.firsts_alike(np.array([row]))
        found = self._readings.ranked(self.vocabulary.mask(rows))
        readings = []
        for at, lemma in enumerate(found.lemmas.tolist()):
            lexemes = self.lexemes.fullest(found.lexemes_of(at))
            block = self.lexemes.block_of(lexemes[0])
            stems = block.match.heads.stems
            stem, parts = stems.shown(lexemes[0] - block.first, block.entry, self.rules.spelling)
            rule = self.rules.rules[found.rules[at]]
            readings.append(Reading(lemma, stem, rule, found.labels[at], parts, lexemes))
        return readings

    def all_readings(self) -> RankedReadings:
        """The same for all the words, as columns."""
        return self._readings.ranked(np.ones(len(self.keys), bool))

    def near_misses(self, left: int, right: int, rule: Rule | None = None) -> list[NearMiss]:
        """Why each rule that comes close does not link two words, the nearest first.

        A missing head is reported only if no condition or exception is to blame.
        """
        (misses,) = self.near_misses_of(np.array([left]), np.array([right]), rule)
        return misses

    def near_misses_of(
        self, left: Indices, right: Indices, rule: Rule | None = None
    ) -> list[list[NearMiss]]:
        """The near misses of many pairs, which takes hardly longer than those of one."""
        left, right = self.vocabulary.firsts_alike(left), self.vocabulary.firsts_alike(right)
        entries = list(self._entries([rule] if rule else self.rules.rules))
        misses: list[list[NearMiss]] = [[] for _ in left]
        for owner, entry, match in entries:
            for pair, miss in stopped_stems(self._matcher, owner, entry, match, left, right):
                misses[pair].append(miss)
        rest = np.flatnonzero([not found for found in misses])
        for owner, entry, _ in entries if len(rest) else ():
            for pair, miss in missing_heads(self._matcher, owner, entry, left[rest], right[rest]):
                misses[rest[pair]].append(miss)
        return [sorted(found, key=lambda miss: miss.distance) for found in misses]

    def ignoring_line(self, row: int) -> Span | None:
        """The `ignore` line that has a word, if one does. It is an exception to every rule."""
        row = self.vocabulary.first_alike(row)
        for rule in self.rules.rules[:1]:
            for exception in rule.exceptions:
                if (
                    exception.span.text.startswith("ignore")
                    and self._matcher.words_that_pass(exception.test)[row]
                ):
                    return exception.span
        return None

    def possible_hosts(self, rule: Rule, row: int) -> list[int]:
        """The words that an `extends` rule would turn into this one, if nothing stopped it."""
        row = self.vocabulary.first_alike(row)
        hosts: set[int] = set()
        for entry in rule.entries:
            hosts.update(possible_heads(self._matcher, entry, row).tolist())
        return sorted(hosts - {row})

    def _entries(self, rules: Sequence[Rule]) -> Iterator[tuple[Rule, Entry, Match]]:
        for rule in rules:
            for entry, match in zip(rule.entries, self.matches(rule), strict=True):
                yield rule, entry, match
