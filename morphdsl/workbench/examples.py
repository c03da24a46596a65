"""Running `expect` and `reject` lines."""

from collections.abc import Iterator
from threading import Event

from attrs import evolve

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of, rule_links
from morphdsl.constraints.links import Pairs
from morphdsl.keys import Keys
from morphdsl.language.diagnostics import Diagnostic, warning
from morphdsl.language.model import TRANSITIVE, Example, Rule, RuleSet
from morphdsl.workbench.explain import explain_pair
from morphdsl.workbench.misses import describe_miss

_MOST_EXPLAINED = 10  # Finding why a test fails takes a run of all the rules.


def check_examples(rules: RuleSet, cancelled: Event | None = None) -> Iterator[Diagnostic]:
    """An error for each test that fails, and a warning for each `reject` that cannot fail."""
    examples = [(rule, example) for rule in rules.rules for example in rule.examples]
    # Words link only within a tag, so a tag for each test runs them all in one pass.
    tagged = []
    for index, (_, example) in enumerate(examples):
        tagged += [f"{index}:{word}" for word in _words_of(example)]
    keys = Keys(tagged, "{tag}:{word}")
    analysis = Analysis(rules, keys, cancelled=cancelled)
    constraints = constraints_of(analysis)
    final = {"attract": _unordered(constraints.attract), "repel": _unordered(constraints.repel)}
    linked = {rule.name: _linked(analysis, final[rule.relation], rule) for rule in rules.rules}
    possible = _linked_without_conditions(analysis)
    failures = 0
    for index, (rule, example) in enumerate(examples):
        pairs = set()
        for left, right in example.pairs(rule.kind):
            pair = frozenset((keys.rows[f"{index}:{left}"], keys.rows[f"{index}:{right}"]))
            if (pair in linked[rule.name]) != example.expected:
                failures += 1
                explained = failures <= _MOST_EXPLAINED and not analysis.cancelled.is_set()
                yield _failure(rules, rule, example, left, right, explained)
                break
            pairs.add(pair)
        else:
            if _must_be_able_to_fail(rule, example) and pairs.isdisjoint(possible[rule.name]):
                yield _idle_reject(rule, example)


def _must_be_able_to_fail(rule: Rule, example: Example) -> bool:
    return not example.expected and "rejects-nothing" not in rule.allowed


def _linked_without_conditions(analysis: Analysis) -> dict[str, set[frozenset[int]]]:
    """What each rule with a `reject` would link with no conditions, exceptions or `never` lines."""
    tested = set()
    for rule in analysis.rules.rules:
        if any(_must_be_able_to_fail(rule, example) for example in rule.examples):
            tested.add(rule.name)
    if TRANSITIVE in tested:  # That one builds on all the others.
        tested = {rule.name for rule in analysis.rules.rules}
    needed = tested.union(*(rule.extends for rule in analysis.rules.rules))
    bare_rules = tuple(_bare(rule) for rule in analysis.rules.rules if rule.name in needed)
    unconditional = evolve(analysis.rules, rules=bare_rules, never={}, never_forms={})
    bare = analysis.revised(unconditional, analysis.cancelled)
    possible = {rule.name: _unordered(rule_links(bare, rule).pairs()) for rule in bare_rules}
    if TRANSITIVE in tested:
        possible[TRANSITIVE] = _unordered(constraints_of(bare).repel)
    return possible


def _bare(rule: Rule) -> Rule:
    entries = tuple(evolve(entry, conditions=()) for entry in rule.entries)
    return evolve(rule, entries=entries, conditions=(), exceptions=())


def _words_of(example: Example) -> list[str]:
    return list(dict.fromkeys(example.words + example.given))


def _linked(analysis: Analysis, final: set[frozenset[int]], rule: Rule) -> set[frozenset[int]]:
    """The rule's own pairs that survive to the end."""
    if rule.name == TRANSITIVE:
        return final
    return _unordered(rule_links(analysis, rule).pairs()) & final


def _unordered(pairs: Pairs) -> set[frozenset[int]]:
    return set(map(frozenset, zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)))


def _idle_reject(rule: Rule, example: Example) -> Diagnostic:
    first, *others = example.words
    return warning(
        "rejects-nothing",
        example.span,
        f"rule `{rule.name}` would not link {first} and {' or '.join(others)} "
        "even with no conditions or exceptions",
        "reject words that fit the rule's pattern, and add any that it needs after `given`; "
        "to test the pattern itself, add `allow rejects-nothing`",
    )


def _failure(
    rules: RuleSet, rule: Rule, example: Example, left: str, right: str, explained: bool
) -> Diagnostic:
    if not example.expected:
        return Diagnostic(
            example.span,
            f"rule `{rule.name}` links {left} and {right}, which this line rejects",
            f"add a condition to the rule, or `except {right}`, or `never {left} {right}`",
        )
    message = f"rule `{rule.name}` does not link {left} and {right}"
    if not explained:
        return Diagnostic(example.span, message, "mend the tests above first")
    words = _words_of(example)
    misses = Analysis(rules, words).near_misses(words.index(left), words.index(right), rule)
    reason = (
        describe_miss(misses[0]) if misses else explain_pair(rules, left, right, words).steps[0]
    )
    return Diagnostic(
        example.span,
        message,
        f"{reason.text}. A test knows only its own words: add any others after `given`",
    )
