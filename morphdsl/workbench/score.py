"""Precision and recall of attract pairs against a gold lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import ceil

import numpy as np
from attrs import frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of
from morphdsl.constraints.links import Pairs
from morphdsl.errors import MorphError
from morphdsl.files.gold import Inflection
from morphdsl.files.text import map_lines
from morphdsl.language.model import RuleSet, WordPair
from morphdsl.language.spelling import Spelling
from morphdsl.matching.vocabulary import Vocabulary
from morphdsl.stemming import snowball_stems
from morphdsl.workbench.changes import ending_change

_EXAMPLES = 3


@frozen
class Accuracy:
    name: str
    pairs: int  # Only pairs with both words in the gold file are counted.
    precision: float | None
    recall: float
    f1: float


@frozen
class Change:
    """Pairs that differ in the same way."""

    change: str
    count: int
    examples: list[WordPair]
    rule: str | None = None


@frozen
class Score:
    gold_pairs: int
    overall: Accuracy
    snowball: Accuracy | None
    rules: list[Accuracy]
    wrong: list[Change]
    missing: list[Change]
    left_out: dict[str, int]  # the number of the other gold pairs, by the reason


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
        keys = _own_words(gold, rules.spelling)
    analysis = Analysis(rules, keys, key_pattern=key_pattern)
    spellings = map_lines(analysis.rules.spelling.fold, analysis.keys.words)
    vocabulary = set(spellings)
    gold = _respelled(gold, analysis.vocabulary)
    lemmas: dict[str, set[str]] = defaultdict(set)
    for entry in gold:
        if not entry.left_out:
            lemmas[entry.form].add(entry.lemma)
            lemmas[entry.lemma].add(entry.lemma)
    in_gold = np.array([word in lemmas for word in spellings], bool)
    known = vocabulary.intersection(lemmas)
    wanted: list[WordPair] = []
    for form in known:
        wanted += [(lemma, form) for lemma in lemmas[form] & known if lemma != form]
    if not wanted:
        raise MorphError(
            "the vocabulary has no form of the gold file together with its lemma; "
            f"is the file in the language `{rules.language}`?"
        )

    constraints = constraints_of(analysis)
    among_gold = constraints.attraction.restricted(in_gold)
    linked = Pairs.joined([among_gold.links, among_gold.paradigms.pairs()])
    linked = linked.without(constraints.barred)
    by_rule: dict[str, set[WordPair]] = {r.name: set() for r in rules.rules if not r.repels}
    for left, right, rule in zip(linked.left, linked.right, linked.rule, strict=True):
        if spellings[left] != spellings[right]:
            by_rule[rules.rules[rule].name].add(_ordered(spellings[left], spellings[right]))

    def accuracy(name: str, pairs: set[WordPair]) -> Accuracy:
        right = sum(not lemmas[a].isdisjoint(lemmas[b]) for a, b in pairs)
        precision = right / len(pairs) if pairs else None
        recall = sum(_ordered(*pair) in pairs for pair in wanted) / len(wanted)
        f1 = 2 * precision * recall / (precision + recall) if precision else 0.0
        return Accuracy(name, len(pairs), precision, recall, f1)

    every = set().union(*by_rule.values())
    stemmed = _same_stem(sorted(known), rules.language)
    wrong: list[tuple[str | None, WordPair]] = []
    for name, pairs in by_rule.items():
        for one, other in pairs:
            if lemmas[one].isdisjoint(lemmas[other]):
                shorter_first = (one, other) if len(one) <= len(other) else (other, one)
                wrong.append((name, shorter_first))
    return Score(
        len(wanted),
        accuracy("all rules", every),
        None if stemmed is None else accuracy("Snowball stemmer", stemmed),
        [accuracy(name, pairs) for name, pairs in by_rule.items()],
        _commonest(wrong, most),
        _commonest(((None, pair) for pair in wanted if _ordered(*pair) not in every), most),
        _left_out(gold, vocabulary),
    )


def _own_words(gold: list[Inflection], spelling: Spelling) -> list[str]:
    """They are in lower case, because rules do not link Walks with walk."""
    words = []
    for entry in gold:
        if not entry.left_out:
            words += [entry.lemma, entry.form]
    return list(dict.fromkeys(map_lines(spelling.lower, words)))


def _respelled(gold: list[Inflection], vocabulary: Vocabulary) -> list[Inflection]:
    words = list({entry.form for entry in gold} | {entry.lemma for entry in gold})
    spelled = dict(zip(words, vocabulary.gold_spellings(words), strict=True))
    return [Inflection(spelled[e.form], spelled[e.lemma], e.category, e.left_out) for e in gold]


def _left_out(gold: list[Inflection], vocabulary: set[str]) -> dict[str, int]:
    """How many distinct pairs of a lemma and another form are not counted, for each reason."""
    reasons: dict[WordPair, str | None] = {}
    for entry in gold:
        if entry.form == entry.lemma:
            continue
        pair = entry.lemma, entry.form
        if entry.left_out:
            reasons.setdefault(pair, entry.left_out)  # Another line may still bring the pair in.
        elif entry.lemma not in vocabulary:
            reasons[pair] = "whose lemma is not in the vocabulary"
        elif entry.form not in vocabulary:
            reasons[pair] = "whose form is not in the vocabulary"
        else:
            reasons[pair] = None
    return dict(Counter(reason for reason in reasons.values() if reason).most_common())


def _ordered(left: str, right: str) -> WordPair:
    return (left, right) if left < right else (right, left)


def _same_stem(words: list[str], language: str) -> set[WordPair] | None:
    stems = snowball_stems(words, language)
    if stems is None:
        return None
    groups = defaultdict(list)
    for word, stem in zip(words, stems, strict=True):
        groups[stem].append(word)
    return {pair for group in groups.values() for pair in combinations(group, 2)}


def _commonest(pairs: Iterable[tuple[str | None, WordPair]], most: int) -> list[Change]:
    groups: dict[tuple[str | None, str], list[WordPair]] = defaultdict(list)
    for rule, pair in sorted(pairs, key=lambda item: item[1]):
        groups[rule, ending_change(*pair)].append(pair)
    sizes = Counter({key: len(group) for key, group in groups.items()})
    changes = []
    for (rule, change), count in sizes.most_common(most):
        step = ceil(count / _EXAMPLES)
        changes.append(Change(change, count, groups[rule, change][::step], rule))
    return changes
