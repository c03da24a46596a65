"""Reading from a match why it does not link two words."""

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices
from morphdsl.language.model import Condition, Entry, Excepted, Rule
from morphdsl.language.patterns import Stem, stems_in
from morphdsl.matching.conditions import in_test_order
from morphdsl.matching.matcher import Match, Matcher
from morphdsl.matching.stems import Candidates, Stems


@frozen
class NearMiss:
    """A rule that has both words among the forms of a stem, and yet does not link them."""

    rule: Rule
    stem: str
    stopped_by: Condition | Excepted | None  # This is None if the vocabulary lacks the head.
    missing_heads: tuple[str, ...] = ()

    @property
    def distance(self) -> int:
        """0 for an exception, since the group was made; otherwise the conditions left to pass."""
        if not isinstance(self.stopped_by, Condition):
            return 0
        conditions = in_test_order(self.rule)
        return len(conditions) - conditions.index(self.stopped_by)


def stopped_stems(
    matcher: Matcher, rule: Rule, entry: Entry, match: Match, pair: tuple[int, int]
) -> list[NearMiss]:
    """The stems on which the matcher's filters kept two rows apart. No filter is run again."""
    candidates = matcher.candidates(entry.templates)
    exceptions: dict[int, Excepted] = {}
    for exception, removed in zip(rule.exceptions, match.removed, strict=True):
        hit = (removed.rows == pair[0]) | (removed.rows == pair[1])
        for candidate_id in removed.candidate_ids[hit].tolist():
            exceptions.setdefault(candidate_id, exception)

    wanted = match.stopped_by != 0
    if stems_in(entry.forms) == {Stem()}:  # No map changes the stem, so it is a part of each form.
        wanted &= candidates.stems.among(matcher.vocabulary.parts_of(pair[0]).strings)
    wanted[list(exceptions)] = True
    if rule.kind != "paradigm":
        wanted &= (candidates.rows == pair[0]) | (candidates.rows == pair[1])
    candidates = _holding_both(matcher, entry, candidates[np.flatnonzero(wanted)], pair)

    conditions, misses = in_test_order(rule), []
    for position, candidate_id in enumerate(candidates.ids.tolist()):
        clause = exceptions.get(candidate_id) or conditions[int(match.stopped_by[candidate_id]) - 1]
        misses.append(NearMiss(rule, candidates.stems.strings.text(position), clause))
    return misses


def missing_head(
    matcher: Matcher, rule: Rule, entry: Entry, pair: tuple[int, int]
) -> NearMiss | None:
    """The longest stem that has both rows as forms, if the vocabulary lacks its head."""
    if rule.kind != "paradigm" or entry.head is None:
        return None
    stems: Stems = matcher.vocabulary.parts_of(pair[0])
    owners = _owners_of_both(*matcher.speller.known_forms(entry.forms, stems), pair)
    if not len(owners):
        return None
    stem = stems[owners[:1]]
    heads = matcher.speller.spell_out(entry.head, stem, prune=False)
    missing = tuple(text for text, row in heads.items() if row is None)
    return NearMiss(rule, stem.strings.text(0), None, missing) if missing else None


def _holding_both(
    matcher: Matcher, entry: Entry, candidates: Candidates, pair: tuple[int, int]
) -> Candidates:
    return candidates[_owners_of_both(*matcher.members(entry, candidates), pair)]


def _owners_of_both(owners: Indices, rows: Indices, pair: tuple[int, int]) -> Indices:
    return np.intersect1d(owners[rows == pair[0]], owners[rows == pair[1]])
