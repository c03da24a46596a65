"""What each rule gave."""

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices
from morphdsl.constraints.links import MOST_ORIGINS, Pairs
from morphdsl.constraints.model import Constraints

_EXAMPLE_POOL = 400


@frozen
class RuleCounts:
    """A pair that several rules make is counted under the first."""

    rule: str
    relation: str
    pairs: int
    examples: list[tuple[str, str]]


def count_by_rule(constraints: Constraints, attract: Pairs, examples: int = 3) -> list[RuleCounts]:
    """One entry for each rule or pair file, in order."""
    by_origin = {"attract": _by_origin(attract), "repel": _by_origin(constraints.repel)}
    found = []
    for number, (name, relation, _) in enumerate(constraints.origins):
        pairs = attract if relation == "attract" else constraints.repel
        own = pairs[by_origin[relation][number]]
        found.append(
            RuleCounts(name, relation, len(own), typical_pairs(constraints, own, examples))
        )
    return found


def _by_origin(pairs: Pairs) -> list[Indices]:
    """The positions of each origin's pairs. NumPy sorts 16-bit numbers in linear time."""
    order = np.argsort(pairs.rule.astype(np.uint16), kind="stable")
    return np.split(order, np.cumsum(np.bincount(pairs.rule, minlength=MOST_ORIGINS)))


def typical_pairs(constraints: Constraints, pairs: Pairs, count: int) -> list[tuple[str, str]]:
    """Pairs spread over the earliest rows, which in most lists are the commonest words."""
    if not len(pairs):
        return []
    later_rows = np.maximum(pairs.left, pairs.right)
    size = min(len(pairs), max(_EXAMPLE_POOL, count))
    pool = np.argpartition(later_rows, size - 1)[:size]
    pool = pool[np.lexsort((pool, later_rows[pool]))]
    # Even steps back from the end of the pool pass over the very commonest, often irregular, words.
    step = max(1, size // count)
    places = np.arange(size - 1, -1, -step)[:count]
    examples = []
    for left, right, _ in constraints.named(pairs[pool[np.sort(places)]]):
        examples.append((left, right) if len(left) <= len(right) else (right, left))
    return examples
