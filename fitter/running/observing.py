"""Looking at a space before and after a fit. The fit is in place, so there is no going back."""

import numpy as np
from attrs import frozen

from fitter.evaluation.neighbours import Neighbour, nearest
from fitter.evaluation.similarity import Evaluation, evaluate
from fitter.running.plan import Plan
from fitter.vectors import Vectors
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.summary import typical_pairs
from morphdsl.language.model import RuleSet

_SHOWN_WORDS = 3
_NEIGHBOURS = 6


@frozen
class Observation:
    neighbours: dict[str, list[Neighbour]]
    scores: list[Evaluation]


def observe(vectors: Vectors, rows: list[int], plan: Plan) -> Observation:
    found = nearest(vectors, vectors.matrix[rows], rows, _NEIGHBOURS)
    return Observation(
        {vectors.words[row]: near for row, near in zip(rows, found, strict=True)},
        [evaluate(vectors, ratings, key_pattern=plan.key_pattern) for ratings in plan.ratings],
    )


def showcase_rows(constraints: Constraints, rules: RuleSet | None) -> list[int]:
    """A few constrained words to show: the rules' own examples first, an opposite foremost."""
    keys, attraction = constraints.keys, constraints.attraction
    members = attraction.paradigms.members[:1000]
    linked = Pairs.joined([attraction.links[:1000], Pairs.of_rule(members, members, 0)])
    wishes: list[list[str]] = []
    for repels, pairs in ((True, constraints.repel), (False, linked)):
        own = [rule for rule in (rules.rules if rules else ()) if rule.repels == repels]
        words = [e.words[not repels] for rule in own for e in rule.examples if e.expected]
        wishes.append(words + [pair[not repels] for pair in typical_pairs(constraints, pairs, 3)])

    constrained = np.zeros(len(keys), bool)
    for rows in (constraints.repel.left, constraints.repel.right, attraction.paradigms.members):
        constrained[rows] = True
    constrained[attraction.links.left] = constrained[attraction.links.right] = True
    wanted = {word for words in wishes for word in words}
    found = {key: row for row, key in enumerate(keys) if key in wanted and constrained[row]}
    opposites, forms = ([found[word] for word in words if word in found] for words in wishes)
    return list(dict.fromkeys([*opposites[:1], *forms[::3], *opposites, *forms]))[:_SHOWN_WORDS]
