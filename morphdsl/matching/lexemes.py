"""The lexemes that attracting rules find: each is a lemma with its forms.

Every group of such a rule is a lexeme, and they are numbered in the order of the file. A rule with
`extends` makes none of its own, but adds forms to those of other rules.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from morphdsl.arrays import Indices, among, distinct, distinct_pairs, join, no_indices
from morphdsl.language.model import Entry, Rule
from morphdsl.matching.matcher import Matcher
from morphdsl.matching.matches import Match


@frozen(eq=False)
class Block:
    """The lexemes of one entry. Group `n` of its match is lexeme `first + n`."""

    rule: Rule
    entry: Entry
    match: Match
    first: int


class Lexemes:
    def __init__(self, rules: Sequence[Rule], matcher: Matcher) -> None:
        self._rules = {rule.name: rule for rule in rules if not rule.repels}
        self._matcher = matcher
        self._members: dict[str, tuple[Indices, Indices]] = {}

    @cached_property
    def blocks(self) -> list[Block]:
        blocks, first = [], 0
        for rule in self._rules.values():
            if not rule.extends:
                for entry, match in zip(
                    rule.entries, self._matcher.matches(rule.name), strict=True
                ):
                    blocks.append(Block(rule, entry, match, first))
                    first += len(match.heads)
        return blocks

    def block_of(self, lexeme: int) -> Block:
        return next(block for block in reversed(self.blocks) if block.first <= lexeme)

    def blocks_of(self, rule: Rule) -> list[Block]:
        return [block for block in self.blocks if block.rule.name == rule.name]

    def fullest(self, lexemes: Sequence[int]) -> tuple[int, ...]:
        """These lexemes, less each that another of its entry includes.

        With an optional prefix, aufmachen is both auf + mach and aufmach. The first is meant, since
        it has more forms or else the shorter stem.
        """
        blocks, members, ranks = {}, {}, {}
        for lexeme in lexemes:
            block = blocks[lexeme] = self.block_of(lexeme)
            group = lexeme - block.first
            members[lexeme] = set(block.match.members_of(group).tolist())
            ranks[lexeme] = -len(members[lexeme]), len(block.match.heads.stems.strings.text(group))
        kept: list[int] = []
        for lexeme in sorted(lexemes, key=ranks.__getitem__):
            rivals = [other for other in kept if blocks[other] is blocks[lexeme]]
            if not any(members[lexeme] <= members[other] for other in rivals):
                kept.append(lexeme)
        return tuple(kept)

    def members(self, rule: Rule) -> tuple[Indices, Indices]:
        """The words that a rule puts into lexemes: the lexeme of each, and its row."""
        if rule.name not in self._members:
            lexemes, rows = [no_indices()], [no_indices()]
            for their_lexemes, their_rows in self._members_by_entry(rule):
                lexemes.append(their_lexemes)
                rows.append(their_rows)
            self._members[rule.name] = np.concatenate(lexemes), np.concatenate(rows)
        return self._members[rule.name]

    def _members_by_entry(self, rule: Rule) -> Iterator[tuple[Indices, Indices]]:
        if rule.extends:
            for match in self._matcher.matches(rule.name):
                places, lexemes = self.hosts(rule, match.heads.rows[match.groups])
                yield distinct_pairs(lexemes, match.members[places])
        else:
            for block in self.blocks_of(rule):
                yield block.match.groups + block.first, block.match.members

    def hosts(self, rule: Rule, rows: Indices) -> tuple[Indices, Indices]:
        """The lexemes that these words have in the rules that one extends: a position, a lexeme."""
        lexemes, members = self.extended_by(rule)
        places, found = join(rows, members)
        return distinct_pairs(places, lexemes[found])

    def extended_by(self, rule: Rule) -> tuple[Indices, Indices]:
        """The members of the rules that one extends."""
        return self.members_of_all([self._rules[name] for name in rule.extends])

    def members_of_all(self, rules: Sequence[Rule]) -> tuple[Indices, Indices]:
        runs = [(no_indices(), no_indices()), *map(self.members, rules)]
        return np.concatenate([run[0] for run in runs]), np.concatenate([run[1] for run in runs])

    @cached_property
    def lemma_rows(self) -> Indices:
        """The row of each lexeme's lemma, or -1 if the vocabulary lacks it."""
        return np.concatenate([no_indices(), *map(self._lemma_rows_of, self.blocks)])

    def _lemma_rows_of(self, block: Block) -> Indices:
        """A lemma is what the `lemma` line spells, or the head, or else the first known form."""
        match = block.match
        if block.rule.lemma is None and block.entry.head is not None:
            return match.heads.rows
        pattern = block.rule.lemma or block.entry.labelled
        owners, rows = self._matcher.speller.known_forms(pattern, match.heads.stems)
        if block.rule.lemma is None:  # An exception may have taken the first form out.
            is_member = among(owners << 32 | rows, match.groups << 32 | match.members)
            owners, rows = owners[is_member], rows[is_member]
        lemmas = np.full(len(match.heads), -1)
        _, first = np.unique(owners, return_index=True)
        lemmas[owners[first]] = rows[first]
        return lemmas

    def lemmas(self, lexemes: Indices) -> tuple[NDArray[np.object_], Indices]:
        """The lemma of each of these lexemes as a key, and a number that equal lemmas share.

        That number is the lemma's row, if it has one.
        """
        keys = self._matcher.vocabulary.keys.texts
        texts, numbers = np.empty(len(self.lemma_rows), object), self.lemma_rows.copy()
        wanted = distinct(lexemes)
        known, lacking = wanted[numbers[wanted] >= 0], wanted[numbers[wanted] < 0]
        texts[known] = [keys[row] for row in numbers[known].tolist()]
        for block in self.blocks:
            end = block.first + len(block.match.heads)
            own = lacking[(lacking >= block.first) & (lacking < end)]
            if len(own):
                texts[own] = self._unknown_lemmas(block, own - block.first)
        numbers[lacking] = len(keys) + np.unique(texts[lacking], return_inverse=True)[1]
        return texts[lexemes], numbers[lexemes]

    def _unknown_lemmas(self, block: Block, groups: Indices) -> list[str]:
        """The first spelling of the `lemma` line. Where it spells nothing, the head stands in."""
        assert block.rule.lemma is not None
        vocabulary, heads = self._matcher.vocabulary, block.match.heads[groups]
        rows = heads.rows.tolist()
        lemmas = [vocabulary.keys[row] for row in rows]
        spelled = list(self._matcher.speller.spell_out(block.rule.lemma, heads.stems, prune=False))
        for form in reversed(spelled):  # The first spelling is written last, and so it stays.
            lemmas[form.owner] = vocabulary.key_like(rows[form.owner], form.text)
        return lemmas
