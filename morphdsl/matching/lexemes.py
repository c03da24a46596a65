"""The lexemes that attracting rules find: each is a lemma with its forms.

Every group of such a rule is a lexeme, and they are numbered in the order of the file. A rule with
`extends` makes none of its own, but adds forms to those of other rules.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices, among, distinct_pairs, join, no_indices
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
            for block in self.blocks:
                if block.rule.name == rule.name:
                    yield block.match.groups + block.first, block.match.members

    def hosts(self, rule: Rule, rows: Indices) -> tuple[Indices, Indices]:
        """The lexemes that these words have in the rules that one extends: a position, a lexeme."""
        lexemes, members = self.members_of_all([self._rules[name] for name in rule.extends])
        places, found = join(rows, members)
        return distinct_pairs(places, lexemes[found])

    def members_of_all(self, rules: Sequence[Rule]) -> tuple[Indices, Indices]:
        runs = [(no_indices(), no_indices()), *map(self.members, rules)]
        return np.concatenate([run[0] for run in runs]), np.concatenate([run[1] for run in runs])

    @cached_property
    def lemma_rows(self) -> Indices:
        """The row of each lexeme's lemma, or -1 if the vocabulary lacks it."""
        return np.concatenate([no_indices(), *map(self.lemma_rows_of, self.blocks)])

    def lemma_rows_of(self, block: Block, groups: Indices | None = None) -> Indices:
        """A lemma is what the `lemma` line spells, or the head, or else the first known form."""
        match = block.match
        groups = np.arange(len(match.heads)) if groups is None else groups
        if block.rule.lemma is None and block.entry.head is not None:
            return match.heads.rows[groups]
        pattern = block.rule.lemma or block.entry.labelled
        owners, rows = self._matcher.speller.known_forms(pattern, match.heads.stems[groups])
        if block.rule.lemma is None:  # An exception may have taken the first form out.
            is_member = among(groups[owners] << 32 | rows, match.groups << 32 | match.members)
            owners, rows = owners[is_member], rows[is_member]
        lemmas = np.full(len(groups), -1)
        _, first = np.unique(owners, return_index=True)
        lemmas[owners[first]] = rows[first]
        return lemmas

    def lemmas_of(self, block: Block, groups: Indices) -> list[str]:
        """The lemmas as keys. One that the vocabulary lacks is spelled from its `lemma` line."""
        keys = self._matcher.vocabulary.keys
        rows = self.lemma_rows_of(block, groups)
        lacking = np.flatnonzero(rows < 0)
        lemmas = [
            keys[row] for row in np.where(rows < 0, block.match.heads.rows[groups], rows).tolist()
        ]
        if len(lacking):
            assert block.rule.lemma is not None
            stems = block.match.heads.stems[groups[lacking]]
            spelled = list(self._matcher.speller.spell_out(block.rule.lemma, stems, prune=False))
            for form in reversed(spelled):  # The first spelling is written last, and so it stays.
                lemmas[lacking[form.owner]] = form.text
        return lemmas
