"""Reading from a match why it does not link two words."""

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices
from morphdsl.language.model import Condition, Entry, Excepted, Rule
from morphdsl.matching.conditions import in_test_order
from morphdsl.matching.matcher import Match, Matcher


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
    exceptions: dict[int, Excepted] = {}
    for exception, removed in zip(rule.exceptions, match.removed, strict=True):
        hit = (removed.rows == pair[0]) | (removed.rows == pair[1])
        for candidate_id in removed.candidate_ids[hit].tolist():
            exceptions.setdefault(candidate_id, exception)

    is_stopped = match.stopped_by != 0
    is_stopped[list(exceptions)] = True
    if not is_stopped.any():
        return []
    candidates = matcher.candidates(entry.templates)
    if rule.kind != "paradigm":  # Only the head has pairs.
        is_stopped &= (candidates.rows == pair[0]) | (candidates.rows == pair[1])
    candidates = candidates[np.flatnonzero(is_stopped)]
    # Few stems occur in the word, and only their forms need to be spelled.
    occurs = matcher.speller.occur_in(pair[0], entry.forms, candidates.stems)
    candidates = candidates[np.flatnonzero(occurs)]
    candidates = candidates[_owners_of_both(*matcher.members(entry, candidates), pair)]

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
    stems = matcher.vocabulary.parts_of(pair[0])
    owners = _owners_of_both(*matcher.speller.known_forms(entry.forms, stems), pair)
    if not len(owners):
        return None
    stem = stems[owners[:1]]
    heads = matcher.speller.spell_out(entry.head, stem, prune=False)
    missing = tuple(text for text, row in heads.items() if row is None)
    return NearMiss(rule, stem.strings.text(0), None, missing) if missing else None


def _owners_of_both(owners: Indices, rows: Indices, pair: tuple[int, int]) -> Indices:
    """The positions of the stems that have both rows among their forms."""
    return np.intersect1d(owners[rows == pair[0]], owners[rows == pair[1]])
