"""What the rules do with one word, or with two."""

from collections.abc import Iterator, Sequence
from unicodedata import normalize

import numpy as np
from attrs import frozen

from morphdsl.constraints.compiler import listed_pairs, rule_sources
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.resolving import resolve
from morphdsl.errors import MorphError
from morphdsl.keys import Keys
from morphdsl.language.model import TRANSITIVE, Rule, RuleSet
from morphdsl.matching.keys import split_keys
from morphdsl.matching.matcher import Matcher
from morphdsl.matching.vocabulary import Vocabulary
from morphdsl.workbench.misses import Step, nearest_miss
from morphdsl.workbench.score import ending_change

MOST_UNKNOWN_FORMS = 120  # of a larger pattern, only the known forms are shown


@frozen
class Form:
    form: str
    rule: str
    place: str
    known: bool
    relation: str | None  # to the word, in the final constraints


@frozen
class WordExplanation:
    word: str
    known: bool  # if not, the forms are those that it would have
    forms: list[Form]


@frozen
class PairExplanation:
    words: tuple[str, str]
    relation: str | None
    steps: list[Step]


def explain_word(
    rules: RuleSet, word: str, keys: Sequence[str], *, key_pattern: str | None = None
) -> WordExplanation:
    """A word's paradigms and opposites, with the forms that the vocabulary lacks."""
    matcher, (row,) = _matcher_for(rules, [word], keys, key_pattern)
    constraints = resolve(rule_sources(matcher))
    partners = _partners(constraints, row)
    forms: dict[str, Form] = {}
    for rule, text, found in _generated(matcher, row):
        relation, number = partners.get(found if found is not None else -1, (None, None))
        form = text if found is None else constraints.keys[found]
        rule = rule if number is None else rules.rules[number]
        known = found is not None and found < len(keys)
        forms.setdefault(form, Form(form, rule.name, str(rule.span), known, relation))
    for other, (relation, number) in partners.items():
        form, rule = constraints.keys[other], rules.rules[number]
        forms.setdefault(form, Form(form, rule.name, str(rule.span), True, relation))
    return WordExplanation(constraints.keys[row], row < len(keys), list(forms.values()))


def explain_pair(
    rules: RuleSet, first: str, second: str, keys: Sequence[str], *, key_pattern: str | None = None
) -> PairExplanation:
    """The rule or chain that links two words, or else what keeps them apart."""
    matcher, (left, right) = _matcher_for(rules, [first, second], keys, key_pattern)
    constraints = resolve(rule_sources(matcher))
    words = constraints.keys[left], constraints.keys[right]
    relation, number = _partners(constraints, left).get(right, (None, 0))
    if relation is None:
        steps = [_why_not(matcher, left, right)]
    elif rules.rules[number].name == TRANSITIVE:
        steps = _chain(matcher, constraints, left, right, rules.rules[number])
    else:
        steps = [_link(rules.rules[number], *words)]
    if unknown := [constraints.keys[row] for row in (left, right) if row >= len(keys)]:
        lacking = Step(f"the vocabulary lacks {' and '.join(unknown)}; otherwise:")
        return PairExplanation(words, None, [lacking, *steps])
    return PairExplanation(words, relation, steps)


def _matcher_for(
    rules: RuleSet, words: list[str], keys: Sequence[str], key_pattern: str | None
) -> tuple[Matcher, list[int]]:
    """A matcher on the keys and these words, and the row of each word."""
    vocabulary = Vocabulary(Keys.of(keys, key_pattern), rules.spelling)
    rows = [_row_of(vocabulary, word) for word in words]
    unknown = [word for word, row in zip(words, rows, strict=True) if row is None]
    if not unknown:
        return Matcher(rules, vocabulary), [row or 0 for row in rows]
    if key_pattern and "{tag}" in key_pattern and not all(split_keys(unknown, key_pattern)[0]):
        raise MorphError(f"the vocabulary lacks {unknown[0]}; to ask anyway, give it with a tag")

    def as_key(word: str) -> str:
        if key_pattern and split_keys([word], key_pattern)[0][0]:
            return word
        is_cased = vocabulary.families.any() and not key_pattern
        return (key_pattern or "{word}").replace("{word}", word if is_cased else word.lower())

    added = list(dict.fromkeys(map(as_key, unknown)))
    every = [
        len(keys) + added.index(as_key(w)) if r is None else r
        for w, r in zip(words, rows, strict=True)
    ]
    return Matcher(rules, Vocabulary(Keys.of([*keys, *added], key_pattern), rules.spelling)), every


def _row_of(vocabulary: Vocabulary, word: str) -> int | None:
    """The key as typed, or else the first that the rules spell the same; its case if possible."""
    _, leaders = vocabulary.spelled([vocabulary.spelling.fold(word)])
    rows = sorted(vocabulary.with_variants(leaders)[1].tolist())
    if not rows:
        return vocabulary.keys.index(word) if word in vocabulary.keys else None

    def distance(row: int) -> tuple[bool, bool]:
        key = vocabulary.words[row]
        return key != word, normalize("NFC", key) != normalize("NFC", word)

    best: int = min(rows, key=distance)
    return best


def _partners(constraints: Constraints, row: int) -> dict[int, tuple[str, int]]:
    """The relation and the rule that link a row with each of its partners."""
    repel = constraints.repel.both_ways()
    linked = {
        "attract": constraints.attract_partners(np.array([row])),
        "repel": repel[repel.left == row],
    }
    return {
        other: (relation, rule)
        for relation, pairs in linked.items()
        for other, rule in zip(pairs.right.tolist(), pairs.rule.tolist(), strict=True)
    }


def _generated(matcher: Matcher, row: int) -> Iterator[tuple[Rule, str, int | None]]:
    """Every form that shares a paradigm with a row or is made from it, with its own row."""
    row = matcher.vocabulary.leader(row)
    for rule in matcher.rules.rules:
        for entry, match in zip(rule.entries, matcher.matches(rule), strict=True):
            heads = match.heads[match.groups[match.members == row]]
            if rule.kind != "paradigm":
                heads = heads[heads.rows == row]
            for index in range(len(heads)):
                head = int(heads.rows[index])
                yield rule, "", head
                large = entry.forms.measure.forms > MOST_UNKNOWN_FORMS
                forms = matcher.speller.spell_out(
                    entry.forms, heads.stems[index : index + 1], large
                )
                for text, found in forms.items():
                    if found is not None or not large:
                        yield rule, text, found


def _link(rule: Rule, left: str, right: str) -> Step:
    return Step(
        f"{left} and {right} {rule.relation} by rule `{rule.name}`", rule.name, str(rule.span)
    )


def _chain(
    matcher: Matcher, constraints: Constraints, left: int, right: int, transitive: Rule
) -> list[Step]:
    keys, rules = constraints.keys, matcher.rules.rules
    never = listed_pairs(matcher.vocabulary, list(matcher.rules.never))
    for one, other in ((left, right), (right, left)):
        opposites = {
            row: rules[number]
            for row, (relation, number) in _partners(constraints, one).items()
            if relation == "repel" and rules[number].name != TRANSITIVE
        }
        friends = constraints.attraction.partners(np.array([other]))
        friends = Pairs(np.full(len(friends), other), friends.right, friends.rule).without(never)
        for middle, number in zip(friends.right.tolist(), friends.rule.tolist(), strict=True):
            if middle in opposites:
                conclusion = f"so {keys[one]} and {keys[other]} repel, by `repel transitively`"
                return [
                    _link(opposites[middle], keys[one], keys[middle]),
                    _link(rules[number], keys[middle], keys[other]),
                    Step(conclusion, TRANSITIVE, str(transitive.span)),
                ]
    raise AssertionError("a transitive pair has no chain")


def _why_not(matcher: Matcher, left: int, right: int) -> Step:
    vocabulary, rules = matcher.vocabulary, matcher.rules
    one, other = vocabulary.strings.text(left), vocabulary.strings.text(right)
    if span := rules.never.get((one, other)) or rules.never.get((other, one)):
        return Step("a `never` line keeps them apart", place=str(span))
    if vocabulary.families[left] != vocabulary.families[right]:
        return Step("they differ in their capitals or their tag, and only like keys are linked")
    if one == other:
        return Step("to the rules they are one and the same word")
    if miss := nearest_miss(matcher, left, right, rules.rules):
        return miss
    change = ending_change(*sorted((one, other), key=len))
    return Step(f"no rule has this change; one that would is `attract NAME: {change}`")
