"""Finding the words that fit a template, and cutting them into their stem and parts.

Slots and parts are cut off the end of all the words at once, and then off their start. What is left
is the stem. So a pattern is never listed in full, however many slots it has.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np
from attrs import evolve, frozen

from morphdsl.arrays import Hashes, Indices, Mask, join, no_indices
from morphdsl.language import patterns
from morphdsl.language.entries import MOST_IN_A_SLOT
from morphdsl.language.model import Options, Template
from morphdsl.language.patterns import STEM, Choice, Part, Pattern, Slot
from morphdsl.language.spelling import is_letter
from morphdsl.matching.effort import Effort
from morphdsl.matching.hashing import HashIndex, combined, without_beginnings, without_endings
from morphdsl.matching.stems import Candidates, Stems, Texts
from morphdsl.matching.strings import Strings
from morphdsl.matching.vocabulary import Vocabulary

_STEPS_FOR_A_CUT = 3  # A cut has more to copy than a form that is being spelled.
_ANYTHING = Part("*", may_be_empty=True)  # Unlike a stem, it may hold punctuation.


@frozen(eq=False)
class _Cuts:
    """Words, each with what is left of it and with the parts that have been cut off so far."""

    rows: Indices
    rests: Texts
    parts: Mapping[str, Texts]

    @classmethod
    def joined(cls, runs: Sequence["_Cuts"]) -> "_Cuts":
        if len(runs) == 1:
            return runs[0]
        parts = {name: Texts.joined([run.parts[name] for run in runs]) for name in runs[0].parts}
        rests = Texts.joined([run.rests for run in runs])
        return cls(np.concatenate([run.rows for run in runs]), rests, parts)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Indices) -> "_Cuts":
        parts = {name: texts[which] for name, texts in self.parts.items()}
        return _Cuts(self.rows[which], self.rests[which], parts)

    def where(self, kept: Mask) -> "_Cuts":
        return self if kept.all() else self[np.flatnonzero(kept)]

    def with_parts(self, parts: Mapping[str, Texts]) -> "_Cuts":
        return evolve(self, parts={**self.parts, **parts})

    def shortened(self, hashes: Hashes, lengths: Indices, at_end: bool) -> "_Cuts":
        """The rests without the texts that have these hashes and lengths, at one of their ends."""
        strings = self.rests.strings
        if at_end:
            strings = evolve(strings, end=strings.end - lengths)
            hashes = without_endings(self.rests.hashes, hashes, lengths)
        else:
            strings = evolve(strings, start=strings.start + lengths)
            hashes = without_beginnings(self.rests.hashes, hashes, strings.lengths)
        return evolve(self, rests=Texts(strings, hashes))

    def distinct(self) -> "_Cuts":
        """Without the cuts that another way through the pattern has made too."""
        strings = self.rests.strings
        identities = combined(strings.start.view(np.uint64), strings.end.view(np.uint64))
        identities = combined(identities, self.rows.view(np.uint64))
        for texts in self.parts.values():
            identities = combined(identities, texts.hashes)
        return self[HashIndex(identities).firsts()]


def recognise(
    vocabulary: Vocabulary,
    template: Template,
    effort: Effort,
    rows: Indices | None = None,
) -> Candidates:
    """Every way in which a word, or one of these rows, fits. The order is always the same.

    A letter fits in any of its spellings, and a form with a changed part never does.
    """
    recogniser = _Recogniser(vocabulary, template, effort)
    pattern = template.pattern
    if rows is None and isinstance(pattern, Slot):
        _, found = vocabulary.spelled(_texts_of(pattern, len(pattern.pieces)))
        runs = [recogniser.used_up(recogniser.whole_words(found))]
    else:
        words = None if rows is None else recogniser.whole_words(rows)
        runs, count = [], 0
        for run in recogniser.cut(words, (pattern,)):
            runs.append(run)
            count += len(run)
            effort.check_found(count * len(run.parts))
    cuts = _Cuts.joined(runs or [recogniser.nothing()])
    if len(cuts) and pattern.measure.forms > 1 and np.bincount(cuts.rows).max() > 1:
        cuts = cuts.distinct()
    parts = dict(sorted(cuts.parts.items()))
    stem = parts.pop(STEM, cuts.rests)
    stems = Stems(stem.strings, stem.hashes, vocabulary.key_classes.take(cuts.rows), parts)
    return Candidates(cuts.rows, stems, np.arange(len(cuts)))


def without_prefixes(
    vocabulary: Vocabulary, prefixes: Pattern, effort: Effort
) -> tuple[Indices, Texts]:
    """Every way in which a word starts with one of the prefixes: its row, and what follows."""
    pattern = patterns.sequence([prefixes, _ANYTHING])
    recogniser = _Recogniser(vocabulary, Template(pattern), effort)
    cuts = _Cuts.joined([*recogniser.cut(None, (pattern,)), recogniser.nothing()])
    return cuts.rows, cuts.parts[_ANYTHING.name]


def most_words_fitting(vocabulary: Vocabulary, pattern: Pattern) -> int:
    """A bound on the number of words that fit a pattern, judged by its ends alone."""
    return min(_most_with_edge(vocabulary, pattern, at_end) for at_end in (True, False))


def _most_with_edge(vocabulary: Vocabulary, pattern: Pattern, at_end: bool) -> int:
    match pattern:
        case patterns.Sequence(items):
            return _most_with_edge(vocabulary, items[-1] if at_end else items[0], at_end)
        case Choice(options):
            return sum(_most_with_edge(vocabulary, option, at_end) for option in options)
        case Slot():
            texts = _texts_of(pattern)
            if "" not in texts and 0 < len(texts) < MOST_IN_A_SLOT:
                return vocabulary.count_likely(texts, at_end)
    return len(vocabulary)


class _Recogniser:
    """Where `cuts` is None, it stands for all the words, whole. An index then narrows them."""

    def __init__(self, vocabulary: Vocabulary, template: Template, effort: Effort) -> None:
        self._vocabulary = vocabulary
        self._effort = effort
        self._pattern = template.pattern
        self._options = {name: options for options in template.options for name in options.names}
        self._columns = {options: _columns(options) for options in template.options}
        # The matched word does not show these parts. The template has one choice for each.
        self._settled = {
            name: column
            for options, columns in self._columns.items()
            if template.pattern.measure.names.isdisjoint(options.names)
            for name, column in columns.items()
        }
        self._names = template.pattern.measure.names.union(self._options)

    def whole_words(self, rows: Indices) -> _Cuts:
        self._effort.spend(len(rows))
        if _needs_punctuation(self._pattern):
            rows = self._vocabulary.with_punctuation(rows)
        if (
            self._pattern.measure.names <= self._options.keys()
            and not self._pattern.measure.letters
        ):
            rows = rows[self._vocabulary.spellings_of(rows).lengths <= self._longest_word()]
        parts = {name: column[np.zeros_like(rows)] for name, column in self._settled.items()}
        return _Cuts(rows, self._vocabulary.texts_of(rows), parts)

    def _longest_word(self) -> int:
        """A bound on the length of the words, for a pattern with no part of any letters."""
        columns = [column for table in self._columns.values() for column in table.values()]
        longest_part = max((column.strings.lengths.max(initial=1) for column in columns), default=1)
        return self._pattern.measure.length * int(longest_part)

    def nothing(self) -> _Cuts:
        cuts = self.whole_words(no_indices())
        return cuts.with_parts(dict.fromkeys(self._names, cuts.rests))

    def used_up(self, cuts: _Cuts) -> _Cuts:
        strings = cuts.rests.strings
        empty = Texts(evolve(strings, end=strings.start), np.zeros(len(cuts), np.uint64))
        return evolve(cuts, rests=empty)

    def cut(self, cuts: _Cuts | None, items: tuple[Pattern, ...]) -> Iterator[_Cuts]:
        """The cuts whose rest is spelled by these items, in every way that the items allow."""
        if cuts is not None:
            if not len(cuts):
                return
            self._effort.spend(_STEPS_FOR_A_CUT * len(cuts))
            self._effort.check_found(len(cuts) * len(cuts.parts))
        if not items:
            if cuts is not None and cuts.parts.keys() == self._names:
                yield cuts.where(cuts.rests.strings.lengths == 0)
            return
        at_end = not self._is_open(items[-1], cuts)
        item, others = (items[-1], items[:-1]) if at_end else (items[0], items[1:])

        def in_its_place(*inner: Pattern) -> tuple[Pattern, ...]:
            return others + inner if at_end else inner + others

        match item:
            case patterns.Sequence():
                yield from self.cut(cuts, in_its_place(*item.items))
            case Choice():
                for option in item.options:
                    yield from self.cut(cuts, in_its_place(option))
            case Slot() | Part(maps=()):
                for shorter in self._without(item, cuts, at_end, is_last=not others):
                    yield from self.cut(shorter, others)

    def _is_open(self, item: Pattern, cuts: _Cuts | None) -> bool:
        """Whether an item is a part of any letters, and those are not known yet."""
        if not isinstance(item, Part) or item.maps or item.name in self._options:
            return False
        return cuts is None or item.name not in cuts.parts

    def _without(
        self, item: Slot | Part, cuts: _Cuts | None, at_end: bool, is_last: bool
    ) -> Iterator[_Cuts | None]:
        if isinstance(item, Slot):
            texts = _texts_of(item)
            if cuts is None and "" in texts:  # The next item may still narrow the words.
                yield None
                texts = tuple(filter(None, texts))
            if texts:
                shorter, _ = self._without_texts(texts, cuts, at_end)
                # Many optional slots reach the same rest in many ways, which must not pile up.
                yield shorter.distinct() if len(shorter) > 2 * len(self._vocabulary) else shorter
        elif cuts is not None and item.name in cuts.parts:
            yield _without_repeat(cuts, cuts.parts[item.name], at_end)
        elif item.name in self._options:
            yield self._without_listed_part(item.name, cuts, at_end)
        else:
            cuts = self.whole_words(self._vocabulary.indexed) if cuts is None else cuts
            yield from self._without_open_part(item, cuts, is_last)

    def _without_texts(
        self, texts: tuple[str, ...], cuts: _Cuts | None, at_end: bool
    ) -> tuple[_Cuts, Indices]:
        """The cuts that have one of these distinct texts at an end, without it; and which it is."""
        if cuts is None and "" in texts:
            cuts = self.whole_words(self._vocabulary.indexed)
        elif cuts is None:
            cuts = self.whole_words(self._vocabulary.likely_rows(texts, at_end))
        places, which = [no_indices()], [no_indices()]
        if "" in texts:
            places.append(np.arange(len(cuts)))
            which.append(np.full(len(cuts), texts.index("")))
        for _, found, text in cuts.rests.strings.texts_at_edge(texts, at_end):
            places.append(found)
            which.append(text)
        chosen, affixes = np.concatenate(which), _hashed(texts)
        hashes, lengths = affixes.hashes.take(chosen), affixes.strings.lengths.take(chosen)
        return cuts[np.concatenate(places)].shortened(hashes, lengths, at_end), chosen

    def _without_listed_part(self, name: str, cuts: _Cuts | None, at_end: bool) -> _Cuts:
        """Cutting off a principal part settles the lexeme, and with it all the others."""
        options = self._options[name]
        if not options.rows:
            return self.nothing()
        column = [row[options.names.index(name)] for row in options.rows]
        numbers = {text: number for number, text in enumerate(dict.fromkeys(column))}
        shorter, choices = self._without_texts(tuple(numbers), cuts, at_end)
        if len(numbers) < len(column):  # Several lexemes share this principal part.
            of_lexemes = np.array([numbers[text] for text in column])
            self._effort.check_found(
                int(np.bincount(of_lexemes).take(choices).sum()) * len(options.names)
            )
            places, choices = join(choices, of_lexemes)
            shorter = shorter[places]
        columns = self._columns[options]
        return shorter.with_parts({name: texts[choices] for name, texts in columns.items()})

    def _without_open_part(self, part: Part, cuts: _Cuts, is_last: bool) -> Iterator[_Cuts]:
        """The part takes all that is left or, if more must follow, each length in turn."""
        shortest = 0 if part.may_be_empty else 1
        cuts = cuts.where(cuts.rests.strings.lengths >= shortest)
        if is_last:
            if part != _ANYTHING:
                cuts = cuts.where(self._vocabulary.can_be_stems(cuts.rows, cuts.rests.strings))
            yield self.used_up(cuts.with_parts({part.name: cuts.rests}))
            return
        length = shortest
        while len(cuts):
            strings = cuts.rests.strings
            front = Texts.of(evolve(strings, end=strings.start + length))
            shorter = cuts.with_parts({part.name: front})
            shorter = shorter.shortened(front.hashes, np.array([length]), at_end=False)
            yield shorter.where(self._vocabulary.can_be_stems(cuts.rows, front.strings))
            length += 1
            cuts = cuts.where(strings.lengths >= length)


@lru_cache(maxsize=1024)
def _needs_punctuation(pattern: Pattern) -> bool:
    """Whether every form has a hyphen or the like. Few words do, so `~-X` need not try them all."""
    match pattern:
        case patterns.Sequence(items):
            return any(map(_needs_punctuation, items))
        case Choice(options):
            return all(map(_needs_punctuation, options))
        case Slot(pieces):
            texts = ("".join(atom for atom in piece if isinstance(atom, str)) for piece in pieces)
            return not any(all(map(is_letter, text)) for text in texts)
    return False


def _without_repeat(cuts: _Cuts, part: Texts, at_end: bool) -> _Cuts:
    """The cuts that have their own part once more at an end, without it."""
    fitting = np.flatnonzero(part.strings.lengths <= cuts.rests.strings.lengths)
    cuts, part = cuts[fitting], part[fitting]
    strings, lengths = cuts.rests.strings, part.strings.lengths
    if at_end:
        edge = evolve(strings, start=strings.end - lengths)
    else:
        edge = evolve(strings, end=strings.start + lengths)
    return cuts.shortened(part.hashes, lengths, at_end).where(edge.hashes() == part.hashes)


@lru_cache(maxsize=1024)
def _texts_of(slot: Slot, most: int = MOST_IN_A_SLOT) -> tuple[str, ...]:
    """The spellings of a slot. Only one on the right of an arrow can have more than `most`."""
    texts = (text for piece in slot.pieces for text in patterns.possible_texts(piece))
    return tuple(dict.fromkeys(islice(texts, most)))


@lru_cache(maxsize=1024)
def _hashed(texts: tuple[str, ...]) -> Texts:
    return Texts.of(Strings.of(texts))


def _columns(options: Options) -> dict[str, Texts]:
    """For each part, its text in each of the choices."""
    return {
        name: _hashed(tuple(row[place] for row in options.rows))
        for place, name in enumerate(options.names)
    }
