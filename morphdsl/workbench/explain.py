"""What the rules do with one word, or with two."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.never import never_line
from morphdsl.errors import MorphError
from morphdsl.keys import Keys
from morphdsl.language.model import TRANSITIVE, Rule, RuleSet
from morphdsl.matching.near_misses import NearMiss
from morphdsl.workbench.changes import ending_change
from morphdsl.workbench.list_limits import limit_on_word

_LONGEST_QUOTATION = 80
_HEADS_SHOWN = 3


@frozen
class Step:
    """One sentence of an explanation, with the rule and the `file:line:column` behind it."""

    text: str
    rule: str | None = None
    place: str | None = None


@frozen
class Form:
    form: str
    rule: str
    place: str
    known: bool
    relation: str | None  # This is how the final constraints link it with the word.


@frozen
class WordExplanation:
    word: str
    known: bool  # If it is not, the forms are those that it would have.
    forms: list[Form]
    limit: str | None = None  # This says why the default list cannot hold the word.


@frozen
class PairExplanation:
    words: tuple[str, str]
    relation: str | None
    steps: list[Step]


def explain_word(
    rules: RuleSet, word: str, keys: Sequence[str], *, key_pattern: str | None = None
) -> WordExplanation:
    """A word's paradigms and opposites, with the forms that the vocabulary lacks."""
    analysis = Analysis(rules, keys, key_pattern=key_pattern)
    row = analysis.row_of(word)
    if row is None:
        analysis, (row,) = _with_words_added(analysis, [word], [None])
    partners = _partners(constraints_of(analysis), row)

    forms: dict[str, Form] = {}

    def add(text: str, other: int | None, rule: Rule) -> None:
        relation = None
        if other is not None:
            text = analysis.keys[other]
            if other in partners:
                relation, number = partners[other]
                rule = rules.rules[number]
        known = other is not None and other < len(keys)
        forms.setdefault(text, Form(text, rule.name, str(rule.span), known, relation))

    for rule, text, other in analysis.forms(row):
        add(text, other, rule)
    for other, (_, number) in partners.items():
        add(analysis.keys[other], other, rules.rules[number])
    known = row < len(keys)
    limit = None if known else limit_on_word(word, Keys.of(keys))
    return WordExplanation(analysis.keys[row], known, list(forms.values()), limit)


def explain_pair(
    rules: RuleSet, first: str, second: str, keys: Sequence[str], *, key_pattern: str | None = None
) -> PairExplanation:
    """The rule or chain that links two words, or else what keeps them apart."""
    analysis = Analysis(rules, keys, key_pattern=key_pattern)
    typed = [first, second]
    found = [analysis.row_of(word) for word in typed]
    rows, notes = list(found), []
    if found[0] is not None and found[0] == found[1]:
        # wordfreq's list has masse for both Maße and Masse. A space has a key for each.
        stored = analysis.keys[found[0]]
        for at, word in enumerate(typed):
            if _is_another_spelling(analysis, word, found[0]):
                rows[at] = None
                notes.append(Step(f"the vocabulary has {word} only as {stored}; as two keys:"))
    analysis, (left, right) = _with_words_added(analysis, typed, rows)
    words = analysis.keys[left], analysis.keys[right]
    relation, steps = _relation(analysis, left, right)
    unknown = [word for word, row in zip(words, found, strict=True) if row is None]
    if unknown:
        lacking = Step(f"the vocabulary lacks {' and '.join(unknown)}; otherwise:")
        limits = [limit_on_word(word, Keys.of(keys)) for word in unknown]
        reasons = [Step(limit) for limit in limits if limit]
        return PairExplanation(words, None, [*reasons, lacking, *steps])
    return PairExplanation(words, relation, steps if left == right else [*notes, *steps])


def describe_miss(miss: NearMiss) -> Step:
    name = miss.rule.name
    if miss.stopped_by is None:
        heads = " or ".join(miss.missing_heads[:_HEADS_SHOWN])
        text = f"rule `{name}` would link them, but the vocabulary lacks {heads}"
        return Step(text, name, str(miss.rule.span))
    span = miss.stopped_by.span
    line = " ".join(span.text.split())[:_LONGEST_QUOTATION]
    on_stem = f" on the stem `{miss.stem}`" if miss.stem else ""
    return Step(f"rule `{name}` would link them{on_stem}, but `{line}` stops it", name, str(span))


def _is_another_spelling(analysis: Analysis, word: str, row: int) -> bool:
    """Whether a typed word differs from the key in a row by more than its case or normal form."""
    lower = analysis.rules.spelling.lower
    return lower(analysis.keys.word_in(word)) != lower(analysis.keys.words[row])


def _with_words_added(
    analysis: Analysis, words: list[str], rows: Sequence[int | None]
) -> tuple[Analysis, list[int]]:
    """An analysis that has a key for each word without a row, and the row of every word."""
    added: list[str] = []
    all_rows = []
    for word, row in zip(words, rows, strict=True):
        if row is None:
            key = _new_key(analysis, word)
            if key not in added:
                added.append(key)
            row = len(analysis.keys) + added.index(key)
        all_rows.append(row)
    if added:
        analysis = Analysis(analysis.rules, Keys([*analysis.keys, *added], analysis.keys.pattern))
    return analysis, all_rows


def _new_key(analysis: Analysis, word: str) -> str:
    keys = analysis.keys
    if not analysis.vocabulary.has_capitals and keys.word_in(word) == word:
        word = analysis.rules.spelling.lower(word)
    key = keys.key_for(word)
    if key is None:
        raise MorphError(f"the vocabulary lacks {word}; to ask anyway, give it with a tag")
    return key


def _relation(analysis: Analysis, left: int, right: int) -> tuple[str | None, list[Step]]:
    """How the constraints link two rows, and the reason."""
    constraints = constraints_of(analysis)
    partners = _partners(constraints, left)
    if right not in partners:
        return None, [_why_not(analysis, left, right)]
    relation, number = partners[right]
    rule = analysis.rules.rules[number]
    if rule.name == TRANSITIVE:
        return relation, _chain(analysis.rules, constraints, left, right, rule)
    return relation, [_link(rule, analysis.keys[left], analysis.keys[right])]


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


def _link(rule: Rule, left: str, right: str) -> Step:
    return Step(
        f"{left} and {right} {rule.relation} by rule `{rule.name}`", rule.name, str(rule.span)
    )


def _chain(
    rule_set: RuleSet, constraints: Constraints, left: int, right: int, transitive: Rule
) -> list[Step]:
    """The opposite of one word that attracts the other, which is why the two repel."""
    keys, rules, never = constraints.keys, rule_set.rules, constraints.sources.never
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


def _why_not(analysis: Analysis, left: int, right: int) -> Step:
    vocabulary = analysis.vocabulary
    one, other = vocabulary.spelling_of(left), vocabulary.spelling_of(right)
    if span := never_line(analysis, left, right):
        return Step("a `never` line keeps them apart", place=str(span))
    if vocabulary.key_classes[left] != vocabulary.key_classes[right]:
        return Step("they differ in their capitals or their tag, and only like keys are linked")
    if left == right:
        return Step("to the rules they are one and the same word")
    if one == other:
        return Step(
            "the rules spell them alike, but only a paradigm links such keys, and none has them"
        )
    if misses := analysis.near_misses(left, right):
        return describe_miss(misses[0])
    change = ending_change(*sorted((one, other), key=len))
    return Step(f"no rule has this change; one that would is `attract NAME: {change}`")
