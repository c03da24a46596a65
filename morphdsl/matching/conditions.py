"""What each `if` and `unless` line asks of a candidate.

A new condition is one more case in `_passes`. The matcher records which condition stopped each
candidate, so `explain` reports the new one with no further code.
"""

from collections.abc import Callable
from enum import IntEnum

import numpy as np
from attrs import evolve, frozen

from morphdsl.arrays import Indices, Mask
from morphdsl.language.model import (
    WORD,
    AnyOf,
    Capitalised,
    Condition,
    ConditionTest,
    Entry,
    Known,
    Length,
    Rule,
    Shape,
    Taken,
)
from morphdsl.language.patterns import Position
from morphdsl.matching.effort import STEPS_FOR_A_SEARCH
from morphdsl.matching.speller import Speller
from morphdsl.matching.stems import Candidates, Texts
from morphdsl.matching.strings import Strings
from morphdsl.matching.vocabulary import Vocabulary

_POSITIONS: dict[str, Position] = {"starts": "initial", "ends": "final", "contains": "last"}


@frozen(eq=False)
class Evidence:
    """What a condition may consult besides the candidates."""

    vocabulary: Vocabulary
    speller: Speller
    taken: Callable[[Taken], Mask]  # For each row, whether one of those rules linked it.
    group_sizes: Indices | None = None  # These are known only at the last stage.
    # In a paradigm with no arrow every form is a matched word. These are its groups and members.
    forms: tuple[Indices, Indices] | None = None


def holds(condition: Condition, candidates: Candidates, evidence: Evidence) -> Mask:
    """Which candidates meet a condition. One that the vocabulary cannot answer is left out."""
    if evidence.forms is not None and _is_about_word(condition.test):
        groups, members = evidence.forms
        forms = evolve(candidates[groups], rows=members)
        passed = np.zeros(len(candidates), bool)
        passed[groups[_passes(condition.test, forms, evidence)]] = True
    else:
        passed = _passes(condition.test, candidates, evidence)
    met = passed if condition.wanted else ~passed
    if all(isinstance(test, Capitalised) for test in condition.tests):
        met |= ~evidence.vocabulary.keep_capitals(candidates.stems.key_classes)
    return met


def _passes(test: ConditionTest, candidates: Candidates, evidence: Evidence) -> Mask:
    vocabulary = evidence.vocabulary

    def text_of(subject: str) -> Strings:
        if subject == WORD:
            return vocabulary.spellings_of(candidates.rows)
        return candidates.stems.part(subject).strings

    match test:
        case Shape(relation="is") if test.subject == WORD:
            _, listed = vocabulary.spelled(test.texts)
            return vocabulary.mask(listed).take(candidates.rows)
        case Shape(relation="is"):
            return candidates.stems.part(test.subject).among(Texts.of(Strings.of(test.texts)))
        case Shape():
            if test.relation == "contains":
                evidence.speller.effort.spend(STEPS_FOR_A_SEARCH * len(candidates))
            return text_of(test.subject).which_text(test.texts, _POSITIONS[test.relation]) >= 0
        case Length():
            lengths = text_of(test.subject).lengths
            return lengths > test.than if test.longer else lengths < test.than
        case Known():
            if test.pattern is not None:
                return evidence.speller.count_known(test.pattern, candidates.stems) >= test.count
            assert evidence.group_sizes is not None
            return evidence.group_sizes >= test.count
        case Taken():
            return evidence.taken(test).take(candidates.rows)
        case Capitalised():
            return vocabulary.are_capitalised(candidates.stems.key_classes)
        case AnyOf():
            return _any_holds(test, candidates, evidence)
    raise NotImplementedError(f"the matcher cannot test {type(test).__name__}")


def _any_holds(test: AnyOf, candidates: Candidates, evidence: Evidence) -> Mask:
    passed = np.zeros(len(candidates), bool)
    for alternative in test.alternatives:
        met = holds(alternative, candidates, evidence)
        if isinstance(alternative.test, Capitalised):  # Without capitals, the other tests decide.
            met &= evidence.vocabulary.keep_capitals(candidates.stems.key_classes)
        passed |= met
    return passed


def _is_about_word(test: ConditionTest) -> bool:
    return isinstance(test, Taken) or getattr(test, "subject", None) == WORD


class Stage(IntEnum):
    """The matcher tests conditions in this order."""

    WORD = 0  # Without an arrow, one form of a stem must pass; see also `Sieve.no_form_fails`.
    STEM = 1
    LOOK_UP = 2  # Looking forms up costs most, so it waits until few stems are left.
    GROUP = 3  # Forms are counted after the exceptions have been taken out.


def stage_of(condition: Condition, entry: Entry) -> Stage:
    """Tests that `or` joins wait for the latest of their stages."""
    stages = {_stage_of_test(test) for test in condition.tests}
    if entry.head is None and Stage.WORD in stages and isinstance(condition.test, AnyOf):
        return Stage.GROUP  # Any form may pass a test of the word, so all must be known.
    return max(stages)


def _stage_of_test(test: ConditionTest) -> Stage:
    if _is_about_word(test):
        return Stage.WORD
    if isinstance(test, Known):
        return Stage.GROUP if test.pattern is None else Stage.LOOK_UP
    return Stage.STEM


def in_test_order(rule: Rule, entry: Entry) -> list[Condition]:
    conditions = (*entry.conditions, *rule.conditions)
    return sorted(conditions, key=lambda condition: stage_of(condition, entry))


class Sieve:
    """Tests the candidates of one entry, and records the condition that stops each."""

    def __init__(self, rule: Rule, entry: Entry, candidates: int) -> None:
        self._conditions = in_test_order(rule, entry)
        self._stages = [stage_of(condition, entry) for condition in self._conditions]
        self.stopped_by = np.zeros(candidates, np.min_scalar_type(len(self._conditions)))

    def survivors(self, stage: Stage, candidates: Candidates, evidence: Evidence) -> Candidates:
        """The candidates that meet the conditions of a stage."""
        alive = np.ones(len(candidates), bool)
        for number in self._numbers(stage):
            self._stop(number, candidates, alive, self._holds(number, candidates, evidence))
            # Copying the survivors pays only when it drops many.
            if 2 * np.count_nonzero(alive) < len(alive):
                candidates = candidates[np.flatnonzero(alive)]
                alive = np.ones(len(candidates), bool)
        return candidates if alive.all() else candidates[np.flatnonzero(alive)]

    def large_enough(self, candidates: Candidates, evidence: Evidence) -> Mask:
        """Which candidates have a group with a pair in it, and the forms that the rule asks for."""
        assert evidence.group_sizes is not None
        alive = evidence.group_sizes > 1
        for number in self._numbers(Stage.GROUP):
            self._stop(number, candidates, alive, self._holds(number, candidates, evidence))
        return alive

    def no_form_fails(self, candidates: Candidates, evidence: Evidence) -> Mask:
        """Which candidates have no known form that an `unless` line about the word stops.

        In a paradigm with no arrow every form is a matched word, so any one stops its whole stem.
        """
        alive = np.ones(len(candidates), bool)
        for number in self._numbers(Stage.WORD):
            if not self._conditions[number - 1].wanted:
                self._stop(number, candidates, alive, self._holds(number, candidates, evidence))
        return alive

    def _numbers(self, stage: Stage) -> list[int]:
        """Conditions are numbered from 1, so that 0 can mean that none stopped a candidate."""
        return [number for number, own in enumerate(self._stages, 1) if own == stage]

    def _holds(self, number: int, candidates: Candidates, evidence: Evidence) -> Mask:
        evidence.speller.effort.spend(len(candidates))
        return holds(self._conditions[number - 1], candidates, evidence)

    def _stop(self, number: int, candidates: Candidates, alive: Mask, met: Mask) -> None:
        """Take the candidates that fail a condition out of `alive`, and record why."""
        failed = alive & ~met
        if len(candidates) == len(self.stopped_by):  # None was dropped yet, so no ids are needed.
            self.stopped_by += failed * self.stopped_by.dtype.type(number)
        else:
            self.stopped_by[candidates.ids.take(np.flatnonzero(failed))] = number
        alive &= met
