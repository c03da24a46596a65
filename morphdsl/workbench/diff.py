"""The pairs that an edit gains and loses."""

from collections.abc import Sequence

from attrs import evolve, frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.summary import RuleCounts, count_by_rule
from morphdsl.language.model import RuleSet


@frozen
class Difference:
    gained: list[RuleCounts]  # These are under the new file's rules.
    lost: list[RuleCounts]  # These are under the old file's rules.


def diff_rules(
    old: RuleSet,
    new: RuleSet,
    keys: Sequence[str],
    *,
    key_pattern: str | None = None,
    examples: int = 5,
) -> Difference:
    analysis = Analysis(old, keys, key_pattern=key_pattern)
    before = constraints_of(analysis)
    after = constraints_of(analysis.revised(new))

    def only_in(one: Constraints, other: Constraints) -> list[RuleCounts]:
        attract, repel = one.attract.without(other.attract), one.repel.without(other.repel)
        own = evolve(one, repel=repel)
        return [entry for entry in count_by_rule(own, attract, examples) if entry.pairs]

    return Difference(only_in(after, before), only_in(before, after))
