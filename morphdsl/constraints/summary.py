"""What each rule gave."""

import numpy as np
from attrs import frozen

from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints

_EXAMPLE_POOL = 400


@frozen
class Yield:
    """A pair that several rules make is counted under the first."""

    rule: str
    relation: str
    pairs: int
    examples: list[tuple[str, str]]


def yields(constraints: Constraints, attract: Pairs, examples: int = 3) -> list[Yield]:
    """One entry for each rule or pair file, in order."""
    found = []
    for number, (name, relation, _) in enumerate(constraints.origins):
        pairs = attract if relation == "attract" else constraints.repel
        own = pairs[np.flatnonzero(pairs.rule == number)]
        found.append(Yield(name, relation, len(own), typical_pairs(constraints, own, examples)))
    return found


def typical_pairs(constraints: Constraints, pairs: Pairs, count: int) -> list[tuple[str, str]]:
    """Pairs spread over the earliest rows, which in most lists are the commonest words."""
    later = np.maximum(pairs.left, pairs.right)
    size = min(len(pairs), max(_EXAMPLE_POOL, count))
    pool = np.argpartition(later, size - 1)[:size] if size else later
    pool = pool[np.lexsort((pool, later[pool]))]
    picked = pool[::-1][:: max(1, size // count)][:count][::-1]
    return [
        (left, right) if len(left) <= len(right) else (right, left)
        for left, right, _ in constraints.named(pairs[picked])
    ]
