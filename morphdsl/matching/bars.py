"""The pairs that `never` lines and repel rules bar, although an attracting rule finds them."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from morphdsl.arrays import Indices, Mask, among
from morphdsl.language.model import Rule, RuleSet
from morphdsl.matching.matches import Match, forms_of
from morphdsl.matching.vocabulary import Vocabulary

Matches = Callable[[Rule], list[Match]]


def are_barred(
    rules: RuleSet, vocabulary: Vocabulary, matches: Matches, lemmas: Indices, forms: Indices
) -> Mask:
    """Which lemmas a `never` line or a repel rule keeps from their forms.

    `repel transitively` bars nothing here. A form that two opposites share would lose both lemmas.
    """
    _, left, right = vocabulary.locate(list(rules.never))
    barred = [left << 32 | right, right << 32 | left]
    for rule in rules.rules:
        if rule.repels and rule.name not in rules.left_out:
            for match in matches(rule):
                heads = match.heads.rows[match.groups]
                barred += [heads << 32 | match.members, match.members << 32 | heads]
    is_lemma = vocabulary.mask(lemmas)
    for _, ones, others in lexemes_kept_apart(rules, vocabulary, matches):
        barred += [lemma << 32 | others for lemma in ones[is_lemma[ones]]]
        barred += [lemma << 32 | ones for lemma in others[is_lemma[others]]]
    is_barred = among(lemmas << 32 | forms, np.sort(np.concatenate(barred)))
    is_barred[lemmas == forms] = False
    return is_barred


def lexemes_kept_apart(
    rules: RuleSet, vocabulary: Vocabulary, matches: Matches
) -> Iterator[tuple[int, Indices, Indices]]:
    """For each pair of lemmas in `never forms of`: its position, and the forms of either."""
    if not rules.never_forms:
        return
    which, left, right = vocabulary.locate(list(rules.never_forms))
    attracting = [rule for rule in rules.rules if not rule.repels]
    owners, rows = forms_of(np.r_[left, right], attracting, matches)
    forms: dict[int, set[int]] = defaultdict(set)
    for owner, row in zip(owners.tolist(), rows.tolist(), strict=True):
        forms[owner].add(row)
    for at, number in enumerate(which.tolist()):
        ones, others = _told_apart(int(left[at]), forms[at], int(right[at]), forms[len(left) + at])
        yield number, np.array(sorted(ones), np.int64), np.array(sorted(others), np.int64)


def _told_apart(
    one: int, ones: set[int], other: int, others: set[int]
) -> tuple[set[int], set[int]]:
    """The forms that belong to each of two lemmas and not to the other.

    If a rule takes Kohle for a form of Kohl, it does so with Kohlen too, so the forms that they
    share are Kohle's. Where neither or each is taken for the other's form, shared forms stay free.
    """
    if other in ones and one not in others:
        return ones - others, others
    if one in others and other not in ones:
        return ones, others - ones
    return (ones - others) | {one}, (others - ones) | {other}
