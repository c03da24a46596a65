"""Why two words are not linked."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices
from morphdsl.language.diagnostics import Span
from morphdsl.language.model import Entry, Rule
from morphdsl.matching.matcher import Candidates, Matcher, stages
from morphdsl.matching.speller import Stems

_CANDIDATES_TRIED = 8


@frozen
class Step:
    """One sentence of an explanation, with the rule and the `file:line:column` behind it."""

    text: str
    rule: str | None = None
    place: str | None = None


def nearest_miss(matcher: Matcher, left: int, right: int, rules: Sequence[Rule]) -> Step | None:
    """The rule that the fewest lines kept from linking two rows, and the first such line."""
    left, right = matcher.vocabulary.leader(left), matcher.vocabulary.leader(right)
    entries = [(rule, entry) for rule in rules for entry in rule.entries]
    misses = [
        (rule, *miss)
        for rule, entry in entries
        for miss in _stopped(matcher, rule, entry, left, right)
    ]
    if misses:
        # An exception is nearer than a condition, since the paradigm itself was made.
        rule, stem, obstacles = min(
            misses,
            key=lambda miss: sum(1 + span.text.startswith(("if", "unless")) for span in miss[2]),
        )
        line = " ".join(obstacles[0].text.split())[:80]
        on_stem = f" on the stem `{stem}`" if stem else ""
        text = f"rule `{rule.name}` would link them{on_stem}, but `{line}` stops it"
        return Step(text, rule.name, str(obstacles[0]))
    for rule, entry in entries:
        if head := _missing_head(matcher, rule, entry, left, right):
            text = f"rule `{rule.name}` would link them, but the vocabulary lacks {head}"
            return Step(text, rule.name, str(rule.span))
    return None


def _stopped(
    matcher: Matcher, rule: Rule, entry: Entry, left: int, right: int
) -> Iterator[tuple[str, list[Span]]]:
    """Each stem whose forms include both words, with the lines that reject it."""
    candidates = matcher.candidates(entry, near=np.array([left]))
    owners, members = matcher.members(entry, candidates)
    both = np.intersect1d(owners[members == left], owners[members == right])
    if rule.kind != "paradigm":
        both = both[np.isin(candidates.rows[both], (left, right))]
    for owner in both[:_CANDIDATES_TRIED].tolist():
        one = candidates[owner : owner + 1]
        if obstacles := _obstacles(matcher, rule, one, members[owners == owner], (left, right)):
            yield one.stems.strings.text(0), obstacles


def _obstacles(
    matcher: Matcher, rule: Rule, candidate: Candidates, members: Indices, pair: tuple[int, int]
) -> list[Span]:
    excepting = []
    for exception in rule.exceptions:
        members = members[~matcher.excepted(exception, members)]
        if matcher.excepted(exception, np.array(pair)).any():
            excepting.append(exception.span)
    failing = [
        condition.span
        for stage in stages(rule)
        for condition in stage
        if not matcher.holds(condition, candidate, np.array([len(members)]))[0]
    ]
    return excepting + failing


def _missing_head(matcher: Matcher, rule: Rule, entry: Entry, left: int, right: int) -> str | None:
    """The word on the left of the arrow that would make a paradigm of the two."""
    if rule.kind != "paradigm" or entry.head is None:
        return None
    vocabulary = matcher.vocabulary
    strings = vocabulary.strings[left : left + 1].substrings()
    stems = Stems(strings, strings.hashes(), np.full(len(strings), vocabulary.families[left]))
    owners, rows = matcher.speller.known_forms(entry.forms, stems)
    for owner in np.intersect1d(owners[rows == left], owners[rows == right])[:1].tolist():
        heads = matcher.speller.spell_out(entry.head, stems[owner : owner + 1], prune=False)
        return " or ".join([text for text, row in heads.items() if row is None][:3])
    return None
