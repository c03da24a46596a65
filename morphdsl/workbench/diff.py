"""The pairs that an edit gains and loses, and whether a gold lexicon says that it helped."""

from collections.abc import Iterable, Sequence
from math import isclose
from typing import Literal

from attrs import evolve, frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.summary import RuleCounts, count_by_rule
from morphdsl.files.gold import Inflection
from morphdsl.language.model import RuleSet, WordPair
from morphdsl.workbench.gold_index import Accuracy, GoldIndex
from morphdsl.workbench.mistakes import shorter_first, spread
from morphdsl.workbench.score import Scorer

Verdict = Literal["better", "worse", "same"]


@frozen
class SomePairs:
    count: int
    examples: list[WordPair]


@frozen
class GoldDifference:
    verdict: Verdict  # This goes by F1.
    before: Accuracy
    after: Accuracy
    right_gained: SomePairs
    wrong_gained: SomePairs
    right_lost: SomePairs
    wrong_lost: SomePairs


@frozen
class Difference:
    gained: list[RuleCounts]  # These are under the new file's rules.
    lost: list[RuleCounts]  # These are under the old file's rules.
    gold: GoldDifference | None = None


def diff_rules(
    old: RuleSet,
    new: RuleSet,
    keys: Sequence[str],
    *,
    key_pattern: str | None = None,
    examples: int = 5,
    gold: Iterable[Inflection] | None = None,
) -> Difference:
    before = Analysis(old, keys, key_pattern=key_pattern)
    for rule in before.rules.rules:
        before.matches(rule)  # The new rules reuse only what has been matched.
    scorer = None if gold is None else Scorer(gold)
    return diff_analyses(before, before.revised(new), scorer, examples=examples)


def diff_analyses(
    before: Analysis, after: Analysis, scorer: Scorer | None = None, *, examples: int = 5
) -> Difference:
    """Like `diff_rules`, for two analyses of the same keys."""
    old, new = constraints_of(before), constraints_of(after)
    gold = judge_edit(before, after, scorer, examples=examples) if scorer else None
    return Difference(_only_in(new, old, examples), _only_in(old, new, examples), gold)


def judge_edit(
    before: Analysis, after: Analysis, scorer: Scorer, *, examples: int = 5
) -> GoldDifference:
    """The gold's part of a difference. It is quick, since it looks only at the gold words."""
    # The two indexes differ if the edit changes how words are spelled, so rows are compared.
    old_gold, old_rows = scorer.index_for(before), scorer.linked_rows(before)
    new_gold, new_rows = scorer.index_for(after), scorer.linked_rows(after)
    old = old_gold.accuracy("before", old_gold.numbered(old_rows))
    new = new_gold.accuracy("after", new_gold.numbered(new_rows))
    gained = _right_and_wrong(new_gold, new_rows, old_rows, examples)
    lost = _right_and_wrong(old_gold, old_rows, new_rows, examples)
    return GoldDifference(_verdict(old, new), old, new, *gained, *lost)


def _only_in(one: Constraints, other: Constraints, examples: int) -> list[RuleCounts]:
    attract, repel = one.attract.without(other.attract), one.repel.without(other.repel)
    own = evolve(one, repel=repel)
    return [entry for entry in count_by_rule(own, attract, examples) if entry.pairs]


def _right_and_wrong(
    gold: GoldIndex, rows: Pairs, other_rows: Pairs, examples: int
) -> tuple[SomePairs, SomePairs]:
    """The right and the wrong pairs that one side has and the other lacks."""

    def some_of(pairs: Pairs) -> SomePairs:
        return SomePairs(len(pairs), shorter_first(spread(gold.named(pairs), examples)))

    own = gold.numbered(rows).distinct().without(gold.numbered(other_rows))
    is_right = gold.are_right(own)
    return some_of(own[is_right]), some_of(own[~is_right])


def _verdict(before: Accuracy, after: Accuracy) -> Verdict:
    if isclose(before.f1, after.f1):
        return "same"
    return "better" if after.f1 > before.f1 else "worse"
