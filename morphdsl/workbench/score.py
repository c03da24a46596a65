"""Precision and recall of attract pairs against a gold lexicon."""

from collections.abc import Iterable, Sequence

import numpy as np
from attrs import asdict, frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import sources_of
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.resolving import resolve_among
from morphdsl.files.gold import Inflection
from morphdsl.language.model import RuleSet, WordPair
from morphdsl.workbench.gold_index import COMMON_WORDS, Accuracy, GoldIndex, gold_words
from morphdsl.workbench.mistakes import (
    Change,
    Missing,
    commonest_changes,
    shorter_first,
    sort_missing,
    spread,
)

ALL_RULES = "all rules"


@frozen
class Contribution:
    """The pairs that no other rule makes, and the recall that would go with them."""

    right: int
    wrong: int
    recall: float


@frozen
class RuleAccuracy(Accuracy):
    alone: Contribution


@frozen
class CommonPairs:
    """The gold pairs with both words among wordfreq's commonest."""

    words: int
    gold_pairs: int
    missing: int
    examples: list[WordPair]  # These are some of the missing pairs.


@frozen
class Score:
    gold_pairs: int
    overall: Accuracy
    snowball: Accuracy | None
    rules: list[RuleAccuracy]
    wrong: list[Change]
    missing: list[Change]
    why_missing: Missing | None  # This is None if the causes were not sought.
    common: CommonPairs | None  # This is None if wordfreq lacks the language.
    left_out: dict[str, int]  # the number of the other gold pairs, by the reason


class Scorer:
    """Scores one analysis after another. The gold is indexed again only for a new vocabulary."""

    def __init__(self, gold: Iterable[Inflection]) -> None:
        self._gold = list(gold)
        self._index: GoldIndex | None = None

    def index_for(self, analysis: Analysis) -> GoldIndex:
        index, language = self._index, analysis.rules.language
        if not (index and index.vocabulary is analysis.vocabulary and index.language == language):
            index = self._index = GoldIndex(self._gold, analysis.vocabulary, language)
        return index

    def linked_rows(self, analysis: Analysis) -> Pairs:
        gold = self.index_for(analysis)
        return gold.linked_rows(_among_gold(analysis, gold))

    def accuracy(self, analysis: Analysis) -> Accuracy:
        """The overall figures alone, which take little time once the rules are matched."""
        gold = self.index_for(analysis)
        return gold.accuracy(ALL_RULES, gold.numbered(self.linked_rows(analysis)))

    def score(self, analysis: Analysis, most: int = 10, *, causes: bool = True) -> Score:
        """`most` is the length of each list of mistakes.

        Finding the `causes` of the missing pairs takes about as long as matching all the rules.
        """
        gold = self.index_for(analysis)
        constraints = _among_gold(analysis, gold)
        linked = gold.numbered(gold.linked_rows(constraints))
        by_rule = _pairs_by_rule(analysis.rules, linked)
        wrong: list[tuple[str | None, WordPair]] = []
        for name, pairs in by_rule.items():
            named = gold.named(pairs[~gold.are_right(pairs)])
            wrong += [(name, pair) for pair in shorter_first(named)]
        missing = gold.wanted.without(linked)
        why_missing = sort_missing(analysis, constraints, gold, missing, most) if causes else None
        return Score(
            gold_pairs=len(gold.wanted),
            overall=gold.accuracy(ALL_RULES, linked),
            snowball=gold.snowball,
            rules=_rule_accuracies(gold, by_rule),
            wrong=commonest_changes(wrong, most),
            missing=commonest_changes(((None, pair) for pair in gold.named(missing)), most),
            why_missing=why_missing,
            common=_common_pairs(gold, linked, most),
            left_out=gold.left_out,
        )


def score_rules(
    rules: RuleSet,
    gold: Iterable[Inflection],
    keys: Sequence[str] | None = None,
    *,
    key_pattern: str | None = None,
    most: int = 10,
) -> Score:
    """Precision counts pairs that share a lemma; recall counts (lemma, form) pairs.

    Without keys, the vocabulary is the gold file's own words.
    """
    gold = list(gold)
    if keys is None:
        keys = gold_words(gold, rules.spelling)
    return Scorer(gold).score(Analysis(rules, keys, key_pattern=key_pattern), most)


def _among_gold(analysis: Analysis, gold: GoldIndex) -> Constraints:
    return resolve_among(sources_of(analysis), gold.has_row)


def _pairs_by_rule(rules: RuleSet, linked: Pairs) -> dict[str, Pairs]:
    """A rule that `extends` others links whole paradigms again. Only its new pairs count for it."""
    by_rule: dict[str, Pairs] = {}
    bases: dict[str, set[str]] = {}  # These are the rules that start each rule's paradigms.
    for number, rule in enumerate(rules.rules):
        if rule.repels:
            continue
        pairs = linked[linked.rule == number].distinct()
        own_bases = {rule.name}
        if rule.extends:
            own_bases = set().union(*(bases[name] for name in rule.extends))
            related = [by_rule[name] for name in by_rule if bases[name] & own_bases]
            pairs = pairs.without(Pairs.joined(related))
        by_rule[rule.name], bases[rule.name] = pairs, own_bases
    return by_rule


def _rule_accuracies(gold: GoldIndex, by_rule: dict[str, Pairs]) -> list[RuleAccuracy]:
    every = Pairs.joined(by_rule.values())
    _, first_places, makers = np.unique(every.codes(), return_index=True, return_counts=True)
    of_one_rule = every[first_places[makers == 1]]
    found = []
    for name, pairs in by_rule.items():
        own = pairs[pairs.within(of_one_rule)]
        right = int(gold.are_right(own).sum())
        alone = Contribution(right, len(own) - right, float(gold.wanted.within(own).mean()))
        found.append(RuleAccuracy(**asdict(gold.accuracy(name, pairs)), alone=alone))
    return found


def _common_pairs(gold: GoldIndex, linked: Pairs, most: int) -> CommonPairs | None:
    if gold.common is None:
        return None
    missing = gold.named(gold.common.without(linked))
    return CommonPairs(COMMON_WORDS, len(gold.common), len(missing), spread(missing, most))
