"""The one matcher: compiling, testing and explaining all go through it."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache, partial

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices, Mask, distinct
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

_WORTH_A_THREAD = 100_000  # words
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
        patterns = [entry.forms for rule in rules.rules for entry in rule.entries]
        tests = [condition.test for rule in rules.rules for condition in rule.conditions]
        patterns += [test.pattern for test in tests if isinstance(test, Known) and test.pattern]
        self.speller = Speller(vocabulary, sum(pattern.measure.forms for pattern in patterns))
        self._by_name = {rule.name: rule for rule in rules.rules}
        self._matches: dict[str, Future[list[Match]]] = {}
        self._with_stem = lru_cache(maxsize=8)(self._fit_template)
        self._excepted: dict[Span, Mask] = {}

    def matches(self, rule: Rule) -> list[Match]:
        if rule.name not in self._matches:
            self._match_all()
        return self._matches[rule.name].result()

    def _match_all(self) -> None:
        # NumPy releases the GIL on large arrays. A rule waits only for earlier ones, which have
        # started before it, so the threads cannot block each other for good.
        pool = ThreadPoolExecutor(2 if len(self.vocabulary) > _WORTH_A_THREAD else 1)
        try:
            for rule in self.rules.rules:
                matching = map(partial(self._match, rule), rule.entries)
                self._matches[rule.name] = pool.submit(list, matching)
            wait(self._matches.values())
        except RuntimeError as error:  # no room for a thread's stack
            raise MemoryError from error
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _match(self, rule: Rule, entry: Entry) -> Match:
        """Apply a rule's conditions and exceptions to the words that fit an entry."""
        on_words, on_stems, on_forms = stages(rule)
        candidates = self._meeting(on_words, self.candidates(entry))
        if entry.head is None:
            candidates = _one_for_each_stem(candidates)
        candidates = self._meeting(on_stems, candidates)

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

    def _meeting(self, conditions: list[Condition], candidates: Candidates) -> Candidates:
        met = np.ones(len(candidates), bool)
        for condition in conditions:
            met &= self.holds(condition, candidates)
            if 2 * np.count_nonzero(met) < len(met):  # copying pays only if it drops many
                candidates = candidates[np.flatnonzero(met)]
                met = np.ones(len(candidates), bool)
        return candidates if met.all() else candidates[np.flatnonzero(met)]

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
        parts = [self._with_stem(template) for template in templates if template.has_stem]
        if len(parts) == len(templates) == 1:
            return parts[0]
        vocabulary = self.vocabulary
        _, rows = vocabulary.spelled([t.suffix for t in templates if not t.has_stem])
        edge = vocabulary.strings.start[rows]
        columns = [(rows, edge, edge, np.zeros(len(rows), np.uint64))]
        columns += [
            (p.rows, p.stems.strings.start, p.stems.strings.end, p.stems.hashes) for p in parts
        ]
        rows, start, end, hashes = map(np.concatenate, zip(*columns, strict=True))
        strings = Strings(vocabulary.strings.letters, start, end)
        return Candidates(rows, Stems(strings, hashes, vocabulary.families.take(rows)))

    def _fit_template(self, template: Template) -> Candidates:
        prefix, suffix, vocabulary = template.prefix, template.suffix, self.vocabulary
        rows, strings = vocabulary.with_affixes(prefix, suffix)
        hashes = vocabulary.hashes.take(rows) - np.uint64(hash_of(suffix))
        hashes *= inverse_power(len(suffix))
        if prefix:
            hashes -= np.uint64(hash_of(prefix)) * POWERS[strings.lengths]
        return Candidates(rows, Stems(strings, hashes, vocabulary.families.take(rows)))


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
