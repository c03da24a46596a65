"""The one matcher: compiling, testing and explaining all go through it."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices, Mask, distinct, no_indices
from morphdsl.language.diagnostics import Span
from morphdsl.language.model import (
    Condition,
    Entry,
    Excepted,
    Known,
    Length,
    Rule,
    RuleSet,
    Shape,
    Taken,
    Template,
)
from morphdsl.language.patterns import Pattern, Position, Stem, stems_in
from morphdsl.matching.hashing import POWERS, HashIndex, hash_of, inverse_power
from morphdsl.matching.speller import Speller, Stems
from morphdsl.matching.strings import Strings
from morphdsl.matching.vocabulary import Vocabulary

_POSITIONS: dict[str, Position] = {"starts": "initial", "ends": "final", "contains": "last"}


@frozen(eq=False)
class Candidates:
    """Matched words, and the stem that each was matched with."""

    rows: Indices
    stems: Stems

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Indices | Mask | slice) -> "Candidates":
        return Candidates(self.rows[which], self.stems[which])


@frozen(eq=False)
class Match:
    """What one entry of a rule links: groups of a matched word and its forms."""

    heads: Candidates  # the matched word and stem of each group
    groups: Indices  # in order, the group that each member is in
    members: Indices  # rows; they include the head, unless it is excepted from a paradigm


class Matcher:
    def __init__(self, rules: RuleSet, vocabulary: Vocabulary) -> None:
        self.rules = rules
        self.vocabulary = vocabulary
        self.speller = Speller(vocabulary)
        self._by_name = {rule.name: rule for rule in rules.rules}
        self._matches: dict[str, list[Match]] = {}
        self._excepted: dict[Span, Mask] = {}

    def matches(self, rule: Rule) -> list[Match]:
        if rule.name not in self._matches:
            self._matches[rule.name] = [self._match(rule, entry) for entry in rule.entries]
        return self._matches[rule.name]

    def _match(self, rule: Rule, entry: Entry) -> Match:
        return self.link(rule, entry, self.candidates(entry))

    def link(self, rule: Rule, entry: Entry, candidates: Candidates) -> Match:
        """Apply a rule's conditions and exceptions to these candidates."""
        on_words, on_stems, on_forms = stages(rule)
        for condition in on_words:
            candidates = candidates[np.flatnonzero(self.holds(condition, candidates))]
        if entry.head is None:
            candidates = _one_for_each_stem(candidates)
        for condition in on_stems:
            candidates = candidates[np.flatnonzero(self.holds(condition, candidates))]

        groups, members = self.members(entry, candidates)
        keep = np.ones(len(members), bool)
        for exception in rule.exceptions:
            keep &= ~self.excepted(exception, members)
            if rule.kind != "paradigm":
                keep &= ~self.excepted(exception, candidates.rows)[groups]
        sizes = np.bincount(groups[keep], minlength=len(candidates))
        sound = sizes > 1
        for condition in on_forms:
            sound &= self.holds(condition, candidates, sizes)
        keep &= sound[groups]
        return Match(candidates[sound], (np.cumsum(sound) - 1)[groups[keep]], members[keep])

    def candidates(self, entry: Entry, near: Indices | None = None) -> Candidates:
        """The words that fit the left of the arrow, or any form if there is no arrow.

        With `near`, those whose groups cannot hold one of these rows may be left out.
        """
        found = self._fitting(entry.templates)
        if near is not None and stems_in(entry.forms) == {Stem()}:
            parts = self.vocabulary.strings[near].substrings().hashes()
            found = found[HashIndex(parts, np.arange(len(parts))).find(found.stems.hashes)[0]]
        if entry.head is not None and entry.head.measure.letters:
            # Templates allow every spelling of a letter; generating tells which one is right.
            owners, rows = self.speller.known_forms(entry.head, found.stems)
            return found[distinct(owners[rows == found.rows[owners]])]
        return found

    def members(self, entry: Entry, candidates: Candidates) -> tuple[Indices, Indices]:
        """The known words of each candidate's group: its position, and their rows."""
        owners, rows = self.speller.known_forms(entry.forms, candidates.stems)
        if entry.head is not None:
            linked = np.flatnonzero(np.bincount(owners, minlength=len(candidates)))
            owners, rows = np.r_[owners, linked], np.r_[rows, candidates.rows[linked]]
        return _distinct_pairs(owners, rows)

    def holds(
        self, condition: Condition, candidates: Candidates, sizes: Indices | None = None
    ) -> Mask:
        """Which candidates meet a condition. `sizes` counts the known forms of each."""
        test, result = condition.test, np.zeros(len(candidates), bool)
        match test:
            case Taken():
                result = self._taken(test, candidates.rows)
            case Known(count, None):
                assert sizes is not None
                result = sizes >= count
            case Known(count, pattern) if pattern is not None:
                result = self._count_known(pattern, candidates.stems) >= count
            case Length(subject, longer, than):
                lengths = self._subject(subject, candidates).lengths
                result = lengths > than if longer else lengths < than
            case Shape(subject, "is", texts):
                stems, words = candidates.stems.hashes, self.vocabulary.hashes[candidates.rows]
                index = HashIndex(Strings.of(texts).hashes(), np.arange(len(texts)))
                result[index.find(stems if subject == "stem" else words)[0]] = True
            case Shape(subject, relation, texts):
                strings = self._subject(subject, candidates)
                result = strings.find(texts, _POSITIONS[relation])[0] >= 0
        return result if condition.wanted else ~result

    def excepted(self, exception: Excepted, rows: Indices) -> Mask:
        if isinstance(exception.test, Taken):
            return self._taken(exception.test, rows)
        if exception.span not in self._excepted:
            listed = self._fitting(exception.test).rows
            self._excepted[exception.span] = self.vocabulary.mask(listed)
        return self._excepted[exception.span][rows]

    def _taken(self, test: Taken, rows: Indices) -> Mask:
        taken = np.zeros(len(self.vocabulary), bool)
        for name in test.rules:
            for match in self.matches(self._by_name[name]):
                taken[match.members] = True
        return taken[rows]

    def _subject(self, subject: str, candidates: Candidates) -> Strings:
        if subject == "stem":
            return candidates.stems.strings
        return self.vocabulary.strings[candidates.rows]

    def _count_known(self, pattern: Pattern, stems: Stems) -> Indices:
        owners, _ = _distinct_pairs(*self.speller.known_forms(pattern, stems))
        return np.bincount(owners, minlength=len(stems))

    def _fitting(self, templates: Sequence[Template]) -> Candidates:
        vocabulary = self.vocabulary
        _, listed = vocabulary.spelled([t.suffix for t in templates if not t.has_stem])
        edge = vocabulary.strings.start[listed]
        rows, starts, ends, hashes = [listed], [edge], [edge], [np.zeros(len(listed), np.uint64)]
        for template in (t for t in templates if t.has_stem):
            prefix, suffix = template.prefix, template.suffix
            found = vocabulary.with_affixes(prefix, suffix)
            start = vocabulary.strings.start[found] + len(prefix)
            end = vocabulary.strings.end[found] - len(suffix)
            stem_hashes = vocabulary.hashes[found] - np.uint64(hash_of(suffix))
            stem_hashes *= inverse_power(len(suffix))
            if prefix:
                stem_hashes -= np.uint64(hash_of(prefix)) * POWERS[end - start]
            rows.append(found)
            starts.append(start)
            ends.append(end)
            hashes.append(stem_hashes)
        every = np.concatenate([no_indices(), *rows])
        strings = Strings(vocabulary.strings.letters, np.concatenate(starts), np.concatenate(ends))
        return Candidates(every, Stems(strings, np.concatenate(hashes), vocabulary.families[every]))


def stages(rule: Rule) -> tuple[list[Condition], list[Condition], list[Condition]]:
    """A rule's conditions on the matched word, on its stem, and on the number of its forms."""
    on_words, on_stems, on_forms = [], [], []
    # Looking words up costs most, so it comes last.
    for condition in sorted(rule.conditions, key=lambda other: isinstance(other.test, Known)):
        match condition.test:
            case Taken() | Shape(subject="word") | Length(subject="word"):
                on_words.append(condition)
            case Known(pattern=None):
                on_forms.append(condition)
            case _:
                on_stems.append(condition)
    return on_words, on_stems, on_forms


def _one_for_each_stem(candidates: Candidates) -> Candidates:
    stems = candidates.stems
    likeness = (stems.hashes + stems.families.view(np.uint64) * POWERS[200]) * POWERS[1]
    keep = np.ones(len(candidates), bool)
    keep[HashIndex(likeness, np.arange(len(candidates))).repeats] = False
    return candidates[np.flatnonzero(keep)]


def _distinct_pairs(owners: Indices, rows: Indices) -> tuple[Indices, Indices]:
    packed = distinct(owners << 32 | rows)
    return packed >> 32, packed & 2**32 - 1
