"""What keeps pairs of words from being linked. `check` and `score` ask about many at once."""

from typing import Literal

import numpy as np
from attrs import field, frozen

from morphdsl.analysis import Analysis
from morphdsl.arrays import Indices
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.resolving import ALSO_REPELS, NEVER
from morphdsl.language.diagnostics import Span
from morphdsl.language.model import Condition, Excepted, Rule
from morphdsl.matching.near_misses import NearMiss

Cause = Literal["never", "repel", "condition", "exception", "missing head"]

_LONGEST_QUOTATION = 60


@frozen
class Obstacle:
    """A rule would link two words, and this is what stops it."""

    cause: Cause
    rule: Rule = field(eq=lambda rule: rule.name)  # This is the rule that would link them.
    span: Span  # This is the line to blame.
    stopped_by: Condition | Excepted | None = field(default=None, eq=False)

    @property
    def quotation(self) -> str:
        text = " ".join(self.span.text.partition("\n")[0].split())
        return text if len(text) <= _LONGEST_QUOTATION else f"{text[:_LONGEST_QUOTATION]}..."


def find_obstacles(
    analysis: Analysis,
    constraints: Constraints,
    left: Indices,
    right: Indices,
    rule: Rule | None = None,
) -> list[Obstacle | None]:
    """For pairs of rows that are not linked, the nearest obstacle; None if no rule comes close.

    The question is about one rule or, without it, about all the rules that attract.
    """
    asked = Pairs.of_rule(left, right, 0)
    relation = rule.relation if rule else "attract"
    overruled = _overruled(analysis, constraints, asked, relation)
    found = [overruled.get(code) for code in asked.codes().tolist()]
    rest = np.flatnonzero([obstacle is None for obstacle in found])
    if not len(rest):
        return found
    near_misses = analysis.near_misses_of(left[rest], right[rest], rule)
    for at, misses in zip(rest.tolist(), near_misses, strict=True):
        for miss in misses:
            if miss.rule.relation == relation and miss.rule.name not in analysis.rules.left_out:
                found[at] = _obstacle_of(miss)
                break
    return found


def _obstacle_of(miss: NearMiss) -> Obstacle:
    if miss.stopped_by is None:
        return Obstacle("missing head", miss.rule, miss.rule.span)
    cause: Cause = "condition" if isinstance(miss.stopped_by, Condition) else "exception"
    return Obstacle(cause, miss.rule, miss.stopped_by.span, miss.stopped_by)


def _overruled(
    analysis: Analysis, constraints: Constraints, asked: Pairs, relation: str
) -> dict[int, Obstacle]:
    """The pairs that a rule does make, but that `never` or a repel rule drops, by their codes."""
    rules = analysis.rules
    never_lines = [*rules.never.values(), *rules.never_forms.values()]
    never = _origins(constraints.sources.never, asked)
    repel = _origins(constraints.repel, asked)
    found = {}
    for reason in (NEVER, ALSO_REPELS):
        for code, number in _origins(constraints.dropped[reason], asked).items():
            maker = rules.rules[number]
            if maker.relation != relation:
                continue
            if reason == NEVER:
                found[code] = Obstacle("never", maker, never_lines[never[code]])
            else:
                found[code] = Obstacle("repel", maker, rules.rules[repel[code]].span)
    return found


def _origins(pairs: Pairs, asked: Pairs) -> dict[int, int]:
    """Where each of the pairs that were asked about came from, by its code."""
    pairs = pairs[pairs.within(asked)]
    return dict(zip(pairs.codes().tolist(), pairs.rule.tolist(), strict=True))
