"""What the rules do with one word, or with two."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from attrs import frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.never import never_line
from morphdsl.errors import MorphError
from morphdsl.files.frequency import DefaultWords
from morphdsl.keys import Keys
from morphdsl.language.model import TRANSITIVE, Rule, RuleSet
from morphdsl.workbench.list_limits import limit_on_word
from morphdsl.workbench.misses import near_miss_steps
from morphdsl.workbench.paradigms import Paradigm, forms_in, paradigms_of
from morphdsl.workbench.steps import Step, quotation
from morphdsl.workbench.suggesting import suggest_rule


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
    forms: list[Form]  # These are its paradigms and its opposites, as one list.
    readings: list[Paradigm]  # The likeliest comes first.
    limit: str | None = None  # This says why the default list cannot hold the word.


@frozen
class PairExplanation:
    words: tuple[str, str]
    relation: str | None
    steps: list[Step]
    suggestion: str | None = None  # This line would link them, at the end of the rule file.


def explain_word(
    rules: RuleSet, word: str, keys: Sequence[str], *, key_pattern: str | None = None
) -> WordExplanation:
    """A word's paradigms and opposites, with the forms that the vocabulary lacks."""
    return explain_word_in(Analysis(rules, keys, key_pattern=key_pattern), word)


def explain_word_in(analysis: Analysis, word: str) -> WordExplanation:
    """Like `explain_word`, for an analysis that is kept."""
    rules, keys = analysis.written_rules, analysis.keys
    row = analysis.row_of(word)
    if row is None:
        analysis, (row,) = _with_words_added(analysis, [word], [None])
    constraints = constraints_of(analysis)
    readings = paradigms_of(analysis, constraints, row, len(keys))

    places = {rule.name: str(rule.span) for rule in rules.rules}
    forms: dict[str, Form] = {}
    for reading in readings:
        for table in reading.tables:
            for form in forms_in([table]):
                listed = Form(form.form, table.rule, places[table.rule], form.known, None)
                forms.setdefault(form.form, listed)
    word_key, known = analysis.keys[row], row < len(keys)
    for reading in readings:
        forms.setdefault(word_key, Form(word_key, reading.rule, reading.place, known, None))
    partners = _partners(constraints, row)
    for other in sorted(partners, key=lambda other: partners[other][1]):
        relation, number = partners[other]
        key, name = analysis.keys[other], rules.rules[number].name
        forms[key] = Form(key, name, places[name], True, relation)
    limit = None if known else limit_on_word(word, keys)
    return WordExplanation(word_key, known, list(forms.values()), readings, limit)


def explain_pair(
    rules: RuleSet, first: str, second: str, keys: Sequence[str], *, key_pattern: str | None = None
) -> PairExplanation:
    """The rule or chain that links two words, or else what keeps them apart."""
    return explain_pair_in(Analysis(rules, keys, key_pattern=key_pattern), first, second)


def explain_pair_in(analysis: Analysis, first: str, second: str) -> PairExplanation:
    """Like `explain_pair`, for an analysis that is kept."""
    keys = analysis.keys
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
    suggestion = None
    if not steps:
        suggestion = suggest_rule(analysis, left, right)
        steps = [_no_rule(analysis, left, right, suggestion)]
    unknown = [word for word, row in zip(words, found, strict=True) if row is None]
    if unknown:
        lacking = Step(f"the vocabulary lacks {' and '.join(unknown)}; otherwise:")
        limits = [limit_on_word(word, keys) for word in unknown]
        reasons = [Step(limit) for limit in limits if limit]
        return PairExplanation(words, None, [*reasons, lacking, *steps], suggestion)
    return PairExplanation(
        words, relation, steps if left == right else [*notes, *steps], suggestion
    )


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
        keys, texts = analysis.keys, [*analysis.keys, *added]
        if keys.list_spelling:
            texts = DefaultWords(texts, keys.list_spelling)
        analysis = Analysis(analysis.written_rules, Keys(texts, keys.pattern))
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
    """How the constraints link two rows, and the reasons. There are none if no rule comes close."""
    constraints = constraints_of(analysis)
    partners = _partners(constraints, left)
    if right not in partners:
        return None, _why_not(analysis, left, right)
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


def _why_not(analysis: Analysis, left: int, right: int) -> list[Step]:
    vocabulary = analysis.vocabulary
    if vocabulary.key_classes[left] != vocabulary.key_classes[right]:
        return [Step("they differ in their capitals or their tag, and only like keys are linked")]
    if left == right:
        return [Step("to the rules they are one and the same word")]
    steps = []
    if span := never_line(analysis, left, right):
        is_of_forms = span in analysis.rules.never_forms.values()
        keyword = "never forms of" if is_of_forms else "never"
        steps.append(Step(f"a `{keyword}` line keeps them apart", place=str(span)))
    if vocabulary.spelling_of(left) == vocabulary.spelling_of(right):
        text = "the rules spell them alike, but only a paradigm links such keys, and none has them"
        return steps or [Step(text)]
    steps = steps or _shared_lemmas(analysis, left, right)
    return steps + near_miss_steps(analysis, left, right)


def _shared_lemmas(analysis: Analysis, left: int, right: int) -> list[Step]:
    """Two forms of one lemma are linked only if one paradigm has them both."""
    steps = []
    for one, other in product(analysis.readings(left), analysis.readings(right)):
        if one.lemma != other.lemma or one.lemma in (analysis.keys[left], analysis.keys[right]):
            continue
        if one.rule.name != other.rule.name:
            reason = f"one by rule `{one.rule.name}` and one by rule `{other.rule.name}`"
        elif one.rule.kind == "attract":
            reason = f"rule `{one.rule.name}` is no `paradigm`, so it links each only with that"
        else:
            reason = f"in different entries of rule `{one.rule.name}`"
        text = f"both are forms of {one.lemma}, but {reason}"
        steps.append(Step(text, one.rule.name, str(one.rule.span)))
    return steps


def _no_rule(analysis: Analysis, left: int, right: int, suggestion: str | None) -> Step:
    if suggestion:
        return Step(f"no rule has this change; one that would is `{suggestion}`")
    for row in (left, right):
        if span := analysis.ignoring_line(row):
            text = f"no rule may link {analysis.keys[row]}, because of {quotation(span)}"
            return Step(text, place=str(span))
    return Step("no rule has this change")
