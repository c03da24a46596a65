"""The lemmas of words, the likeliest first. One word and a whole vocabulary go the same way."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from morphdsl.arrays import (
    Indices,
    Mask,
    among,
    distinct,
    distinct_pairs,
    join,
    offsets,
    ranges,
    run_starts,
)
from morphdsl.language.model import Entry, Rule, RuleSet
from morphdsl.language.patterns import label_text
from morphdsl.matching.bars import are_barred
from morphdsl.matching.lexemes import Lexemes
from morphdsl.matching.matcher import Matcher
from morphdsl.matching.matches import Match

Objects = NDArray[np.object_]

# By Zipf's law, the word in row n of a list in order of frequency has about 1 / (n + 10) of a text.
_RANK_OFFSET = 10
# The lemma's own frequency has this small a power, so that it decides only between close paradigms.
_POWER_OF_LEMMA = 0.1


@frozen(eq=False)
class _Cells:
    """The places that words have in paradigms. A word may fill several cells of one."""

    owners: Indices  # These are the groups of one entry, or else lexemes.
    rows: Indices
    labels: Indices  # These are numbers from `_Labels`.

    @classmethod
    def of(cls, owners: Indices, rows: Indices, label: int = 0) -> "_Cells":
        return cls(owners, rows, np.full(len(rows), label))

    @classmethod
    def joined(cls, runs: Sequence["_Cells"]) -> "_Cells":
        runs = [cls.of(np.empty(0, np.int64), np.empty(0, np.int64)), *runs]
        return cls(
            np.concatenate([run.owners for run in runs]),
            np.concatenate([run.rows for run in runs]),
            np.concatenate([run.labels for run in runs]),
        )

    def __getitem__(self, which: Indices | Mask) -> "_Cells":
        return _Cells(self.owners[which], self.rows[which], self.labels[which])


class _Labels:
    """Numbers for the texts of labels. A million forms share a few, so each is worded only once."""

    def __init__(self) -> None:
        self._numbers = {"": 0}

    def number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))

    def stacked(self, firsts: Indices, seconds: Indices) -> Indices:
        """The number of each first label with the second after it."""
        texts = list(self._numbers)
        pairs, places = _different_pairs(firsts, seconds)
        numbers = [self.number(f"{texts[one]} {texts[other]}".strip()) for one, other in pairs]
        return np.array(numbers, np.int64)[places]

    def of_runs(self, labels: Indices, sizes: Indices) -> Objects:
        """A tuple of the different texts in each run. All tuples grow by a label at a time."""
        texts, starts = list(self._numbers), offsets(sizes)
        tuples: list[tuple[str, ...]] = [()]
        tuple_of_run = np.zeros(len(sizes), np.int64)
        growing = np.arange(len(sizes))
        for step in range(sizes.max(initial=0)):
            growing = growing[sizes[growing] > step]
            pairs, places = _different_pairs(tuple_of_run[growing], labels[starts[growing] + step])
            tuple_of_run[growing] = len(tuples) + places
            for number, label in pairs:
                so_far, text = tuples[number], texts[label]
                tuples.append((*so_far, text) if text and text not in so_far else so_far)
        return np.fromiter(tuples, object, len(tuples))[tuple_of_run]


def _different_pairs(left: Indices, right: Indices) -> tuple[list[tuple[int, int]], Indices]:
    """Each pair once, and for every pair its position among those."""
    lefts, rights = distinct_pairs(left, right)
    places = np.searchsorted(lefts << 32 | rights, left << 32 | right)
    return list(zip(lefts.tolist(), rights.tolist(), strict=True)), places


@frozen(eq=False)
class RankedReadings:
    """Readings in the order of their rows. Each is one word, one lemma and one rule."""

    rows: Indices
    lemmas: Objects
    rules: Indices  # These are positions among the rules.
    labels: Objects  # Each is a tuple of texts.
    lexemes: Indices  # The lexemes of reading n start at `starts[n]`, and they may repeat.
    starts: Indices

    def lexemes_of(self, reading: int) -> tuple[int, ...]:
        """A reading has several if several entries of its rule give the word that lemma."""
        return tuple(dict.fromkeys(np.split(self.lexemes, self.starts[1:])[reading].tolist()))


class Readings:
    def __init__(self, rules: RuleSet, matcher: Matcher, lexemes: Lexemes) -> None:
        self._rules = rules
        self._matcher = matcher
        self._lexemes = lexemes
        self._labels = _Labels()
        self._in_use = [
            rule for rule in rules.rules if not rule.repels and rule.name not in rules.left_out
        ]

    def ranked(self, is_wanted: Mask) -> RankedReadings:
        """The readings of some words. Later variants have none of their own."""
        runs = [self._cells(rule, is_wanted, with_hosts=False) for rule in self._in_use]
        cells = _Cells.joined(runs)
        positions = np.array([self._rules.numbers[rule.name] for rule in self._in_use], np.int64)
        rules = positions.repeat([len(run.rows) for run in runs])
        allowed = np.flatnonzero(~self._are_barred(cells))
        cells, rules = cells[allowed], rules[allowed]

        # Each word's cells with one lemma and one rule are brought together as one reading.
        lemmas, lemma_numbers = self._lexemes.lemmas(cells.owners)
        readings = lemma_numbers * len(self._rules.rules) + rules
        order = np.lexsort((readings, cells.rows))
        starts = np.flatnonzero(run_starts(cells.rows[order]) | run_starts(readings[order]))
        sizes = np.diff(starts, append=len(order))

        lexemes, firsts = cells.owners[order], order[starts]
        is_listed = np.logical_or.reduceat(self._is_listed[lexemes], starts)
        weights = np.maximum.reduceat(self._weights[lexemes], starts)
        ranking = np.lexsort((-weights, ~is_listed, cells.rows[firsts]))

        order = order[ranges(starts[ranking], sizes[ranking])]
        firsts, sizes = firsts[ranking], sizes[ranking]
        labels = self._labels.of_runs(cells.labels[order], sizes)
        return RankedReadings(
            cells.rows[firsts],
            lemmas[firsts],
            rules[firsts],
            labels,
            cells.owners[order],
            offsets(sizes),
        )

    def _cells(self, rule: Rule, is_wanted: Mask, with_hosts: bool) -> _Cells:
        """The cells in which a rule has these words, with their lexemes as the owners."""
        runs = []
        if not rule.extends:
            for block in self._lexemes.blocks_of(rule):
                cells = self._cells_of_entry(block.entry, block.match, is_wanted)
                runs.append(evolve(cells, owners=cells.owners + block.first))
            return _Cells.joined(runs)
        for entry, match in zip(rule.entries, self._matcher.matches(rule.name), strict=True):
            cells = self._cells_of_entry(entry, match, is_wanted)
            runs.append(evolve(cells, owners=match.heads.rows[cells.owners]))
        added = _Cells.joined(runs)
        return self._in_lexemes_of_hosts(
            rule, added if with_hosts else added[added.owners != added.rows]
        )

    def _in_lexemes_of_hosts(self, rule: Rule, added: _Cells) -> _Cells:
        """Each of these forms is owned by its host, and gets the lexemes and labels of that."""
        is_host = self._matcher.vocabulary.mask(added.owners)
        extended = [other for other in self._in_use if other.name in rule.extends]
        hosts = _Cells.joined([self._cells(other, is_host, with_hosts=True) for other in extended])
        places, found = join(added.owners, hosts.rows)
        labels = self._labels.stacked(hosts.labels[found], added.labels[places])
        return _Cells(hosts.owners[found], added.rows[places], labels)

    def _cells_of_entry(self, entry: Entry, match: Match, is_wanted: Mask) -> _Cells:
        wanted = np.flatnonzero(is_wanted.take(match.members))
        members = _Cells.of(match.groups[wanted], match.members[wanted])
        if not entry.labelled.measure.has_labels or not len(wanted):
            return members
        groups = distinct(members.owners)
        forms = self._matcher.speller.labelled_forms(entry.labelled, match.heads.stems[groups])
        runs = []
        for labels, owners, rows in forms:
            runs.append(_Cells.of(groups[owners], rows, self._labels.number(label_text(labels))))
        cells = _Cells.joined(runs)
        codes, member_codes = cells.owners << 32 | cells.rows, members.owners << 32 | members.rows
        has_cell = among(member_codes, np.sort(codes))  # A lemma need not be in its own table.
        return _Cells.joined([cells[among(codes, member_codes)], members[~has_cell]])

    def _are_barred(self, cells: _Cells) -> Mask:
        lemmas = self._lexemes.lemma_rows[cells.owners]
        return are_barred(
            self._rules,
            self._matcher.vocabulary,
            lambda rule: self._matcher.matches(rule.name),
            np.where(lemmas < 0, cells.rows, lemmas),  # No line bars an unknown lemma.
            cells.rows,
        )

    @cached_property
    def _is_listed(self) -> Mask:
        """For each lexeme, whether the linguist wrote its words out."""
        blocks = self._lexemes.blocks
        listed = np.array([block.entry.is_written_out for block in blocks], bool)
        return listed.repeat([len(block.match.heads) for block in blocks])

    @cached_property
    def _weights(self) -> NDArray[np.float64]:
        """For each lexeme, how common all the forms of its lemma are together.

        A word's frequency is guessed from its row. In an alphabetical list the forms of a lemma
        have nearly equal rows, and so this counts them.
        """
        words = len(self._matcher.vocabulary)
        lemma_rows = self._lexemes.lemma_rows
        # Each lemma that the vocabulary lacks gets a number of its own, and counts as the rarest.
        lemmas = np.where(lemma_rows < 0, words + np.arange(len(lemma_rows)), lemma_rows)
        lexemes, rows = self._lexemes.members_of_all(self._in_use)
        owners, rows = distinct_pairs(lemmas[lexemes], rows)
        totals = np.bincount(owners, _frequencies(rows), minlength=words + len(lemmas))
        return totals[lemmas] * _frequencies(np.minimum(lemmas, words)) ** _POWER_OF_LEMMA


def _frequencies(rows: Indices) -> NDArray[np.float64]:
    return 1 / (rows + _RANK_OFFSET)
