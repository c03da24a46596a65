"""Running `expect` and `reject` lines."""

from collections.abc import Iterator

from morphdsl.constraints.compiler import rule_links, rule_sources
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.resolving import resolve
from morphdsl.language.diagnostics import Diagnostic
from morphdsl.language.model import TRANSITIVE, Example, Rule, RuleSet
from morphdsl.matching.matcher import Matcher
from morphdsl.matching.vocabulary import Vocabulary
from morphdsl.workbench.explain import explain_pair
from morphdsl.workbench.misses import nearest_miss


def failed_examples(rules: RuleSet) -> Iterator[Diagnostic]:
    examples = [(rule, example) for rule in rules.rules for example in rule.examples]
    # Words link only within a tag, so a tag for each line runs them all in one pass.
    tagged = [
        (word, str(index))
        for index, (_, example) in enumerate(examples)
        for word in dict.fromkeys(example.words + example.given)
    ]
    rows = {entry: row for row, entry in enumerate(tagged)}
    keys, tags = [word for word, _ in tagged], [tag for _, tag in tagged]
    matcher = Matcher(rules, Vocabulary(keys, rules.spelling, tags=tags))
    constraints = resolve(rule_sources(matcher))
    linked = {rule.name: _linked(matcher, constraints, rule) for rule in rules.rules}
    for index, (rule, example) in enumerate(examples):
        for left, right in example.pairs(rule.kind):
            pair = frozenset((rows[left, str(index)], rows[right, str(index)]))
            if (pair in linked[rule.name]) != example.expected:
                yield _failure(rules, rule, example, left, right)
                break


def _linked(matcher: Matcher, constraints: Constraints, rule: Rule) -> set[frozenset[int]]:
    """The rule's own pairs that survive to the end."""
    if rule.name == TRANSITIVE:
        pairs = constraints.repel
    else:
        pairs = rule_links(matcher, rule).pairs()
        pairs = pairs[pairs.within(constraints.repel if rule.repels else constraints.attract)]
    return set(map(frozenset, zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)))


def _failure(rules: RuleSet, rule: Rule, example: Example, left: str, right: str) -> Diagnostic:
    if not example.expected:
        return Diagnostic(
            example.span,
            f"rule `{rule.name}` links {left} and {right}, which this line rejects",
            f"add a condition to the rule, or `except {right}`, or `never {left} {right}`",
        )
    keys = list(dict.fromkeys(example.words + example.given))
    matcher = Matcher(rules, Vocabulary(keys, rules.spelling))
    miss = nearest_miss(matcher, keys.index(left), keys.index(right), [rule])
    reason = miss or explain_pair(rules, left, right, keys).steps[0]
    return Diagnostic(
        example.span,
        f"rule `{rule.name}` does not link {left} and {right}",
        f"{reason.text}. A test knows only its own words: add any others after `given`",
    )
