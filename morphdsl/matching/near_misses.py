"""Reading from a match why it does not link two words. Many pairs are asked about at once."""

from collections.abc import Iterator

import numpy as np
from attrs import evolve, field, frozen

from morphdsl.arrays import Indices, among, distinct, distinct_pairs, join, run_starts
from morphdsl.language.model import Condition, Entry, Excepted, Rule
from morphdsl.language.patterns import STEM
from morphdsl.matching.conditions import in_test_order
from morphdsl.matching.matcher import Matcher
from morphdsl.matching.matches import Match
from morphdsl.matching.recogniser import recognise


@frozen
class NearMiss:
    """A rule that has both words among the forms of a stem, and yet does not link them."""

    rule: Rule
    stem: str
    stopped_by: Condition | Excepted | None  # This is None if the vocabulary lacks the head.
    missing_heads: tuple[str, ...] = ()
    distance: int = 0  # the conditions that were left to pass; none for an exception
    parts: dict[str, str] = field(factory=dict, hash=False)
    head: str = ""  # This is the key that the rule matched.


def stopped_stems(
    matcher: Matcher, rule: Rule, entry: Entry, match: Match, left: Indices, right: Indices
) -> Iterator[tuple[int, NearMiss]]:
    """The stems on which the matcher's filters kept pairs of rows apart, each with its pair.

    No filter is run again.
    """
    is_asked = matcher.vocabulary.mask(np.r_[left, right])
    exceptions: dict[tuple[int, int], Excepted] = {}  # by candidate and row
    for exception, removed in zip(rule.exceptions, match.removed, strict=True):
        hit = is_asked[removed.rows]
        for key in zip(
            removed.candidate_ids[hit].tolist(), removed.rows[hit].tolist(), strict=True
        ):
            exceptions.setdefault(key, exception)

    is_stopped = match.stopped_by != 0
    is_stopped[[candidate_id for candidate_id, _ in exceptions]] = True
    if not is_stopped.any():
        return
    candidates = matcher.candidates.of(entry)
    if rule.kind != "paradigm":  # Only the head has pairs.
        is_stopped &= is_asked[candidates.rows]
    candidates = candidates[np.flatnonzero(is_stopped)]
    # Few stems occur in the words, and only their forms need to be spelled.
    occurs = matcher.speller.occur_in(left, entry.forms, candidates.stems)
    candidates = candidates[np.flatnonzero(occurs)]
    pairs, positions = _owners_of_both(*matcher.members(entry, candidates), left, right)
    is_linked = np.zeros(len(left), bool)
    is_linked[_linked_pairs(rule, match, left, right)] = True

    conditions = in_test_order(rule, entry)
    for pair, position in zip(pairs.tolist(), positions.tolist(), strict=True):
        rows = int(left[pair]), int(right[pair])
        if is_linked[pair] or (rule.kind != "paradigm" and candidates.rows[position] not in rows):
            continue
        candidate_id = int(candidates.ids[position])
        excepted = exceptions.get((candidate_id, rows[0])) or exceptions.get(
            (candidate_id, rows[1])
        )
        number = int(match.stopped_by[candidate_id])
        if not excepted and not number:
            continue
        stem, parts = candidates.stems.shown(position, entry, matcher.vocabulary.spelling)
        head = matcher.vocabulary.keys[int(candidates.rows[position])]
        stopped_by = excepted or conditions[number - 1]
        distance = 0 if excepted else len(conditions) - number + 1
        yield pair, NearMiss(rule, stem, stopped_by, distance=distance, parts=parts, head=head)


def possible_heads(matcher: Matcher, entry: Entry, row: int) -> Indices:
    """The words from which an entry would spell this one, if nothing stopped it."""
    candidates = matcher.candidates.of(entry)
    occurs = matcher.speller.occur_in(np.array([row]), entry.forms, candidates.stems)
    candidates = candidates[np.flatnonzero(occurs)]
    owners, rows = matcher.speller.found_forms(entry.forms, candidates.stems)
    return candidates.rows[owners[np.flatnonzero(rows == row)]]


def missing_heads(
    matcher: Matcher, rule: Rule, entry: Entry, left: Indices, right: Indices
) -> Iterator[tuple[int, NearMiss]]:
    """For each pair, the longest stem that has both as forms, if the vocabulary lacks its head."""
    if rule.kind != "paradigm" or entry.head is None:
        return
    vocabulary, speller = matcher.vocabulary, matcher.speller
    any_form = evolve(entry.template, pattern=entry.forms)
    rows = distinct(np.r_[left, right])
    stems = recognise(vocabulary, any_form, speller.effort, rows).stems
    if not entry.head.measure.names <= {*stems.parts, STEM}:
        return
    stems = stems[np.argsort(-stems.strings.lengths, kind="stable")]
    pairs, owners = _owners_of_both(*speller.known_forms(entry.forms, stems), left, right)
    for at in np.flatnonzero(run_starts(pairs)).tolist():
        stem = stems[owners[at : at + 1]]
        heads = list(speller.spell_out(entry.head, stem, prune=False))
        missing = tuple(dict.fromkeys(head.text for head in heads if head.row is None))
        if missing:
            shown = vocabulary.spelling.shown(stem.strings.text(0))
            yield int(pairs[at]), NearMiss(rule, shown, None, missing)


def _linked_pairs(rule: Rule, match: Match, left: Indices, right: Indices) -> Indices:
    pairs, groups = _owners_of_both(match.groups, match.members, left, right)
    if rule.kind == "paradigm":
        return pairs
    heads = match.heads.rows[groups]
    return pairs[np.flatnonzero((heads == left[pairs]) | (heads == right[pairs]))]


def _owners_of_both(
    owners: Indices, rows: Indices, left: Indices, right: Indices
) -> tuple[Indices, Indices]:
    """Each pair that an owner has both words of, with that owner; in order."""
    pairs, places = join(right, rows)
    with_right = np.sort(pairs << 32 | owners[places])
    pairs, places = join(left, rows)
    has_both = among(pairs << 32 | owners[places], with_right)
    return distinct_pairs(pairs[has_both], owners[places[has_both]])
