"""Running `expect` and `reject` lines."""

from collections.abc import Iterator

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of, rule_links
from morphdsl.constraints.model import Constraints
from morphdsl.keys import Keys
from morphdsl.language.diagnostics import Diagnostic
from morphdsl.language.model import TRANSITIVE, Example, Rule, RuleSet
from morphdsl.workbench.explain import describe_miss, explain_pair


def failed_examples(rules: RuleSet) -> Iterator[Diagnostic]:
    examples = [(rule, example) for rule in rules.rules for example in rule.examples]
    # Words link only within a tag, so a tag for each line runs them all in one pass.
    tagged = []
    for index, (_, example) in enumerate(examples):
        tagged += [f"{index}:{word}" for word in _words_of(example)]
    keys = Keys(tagged, "{tag}:{word}")
    analysis = Analysis(rules, keys)
    constraints = constraints_of(analysis)
    linked = {rule.name: _linked(analysis, constraints, rule) for rule in rules.rules}
    for index, (rule, example) in enumerate(examples):
        for left, right in example.pairs(rule.kind):
            pair = frozenset((keys.rows[f"{index}:{left}"], keys.rows[f"{index}:{right}"]))
            if (pair in linked[rule.name]) != example.expected:
                yield _failure(rules, rule, example, left, right)
                break


def _words_of(example: Example) -> list[str]:
    return list(dict.fromkeys(example.words + example.given))


def _linked(analysis: Analysis, constraints: Constraints, rule: Rule) -> set[frozenset[int]]:
    """The rule's own pairs that survive to the end."""
    if rule.name == TRANSITIVE:
        pairs = constraints.repel
    else:
        pairs = rule_links(analysis, rule).pairs()
        pairs = pairs[pairs.within(constraints.repel if rule.repels else constraints.attract)]
    return set(map(frozenset, zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)))


def _failure(rules: RuleSet, rule: Rule, example: Example, left: str, right: str) -> Diagnostic:
    if not example.expected:
        return Diagnostic(
            example.span,
            f"rule `{rule.name}` links {left} and {right}, which this line rejects",
            f"add a condition to the rule, or `except {right}`, or `never {left} {right}`",
        )
    words = _words_of(example)
    misses = Analysis(rules, words).near_misses(words.index(left), words.index(right), rule)
    reason = (
        describe_miss(misses[0]) if misses else explain_pair(rules, left, right, words).steps[0]
    )
    return Diagnostic(
        example.span,
        f"rule `{rule.name}` does not link {left} and {right}",
        f"{reason.text}. A test knows only its own words: add any others after `given`",
    )
