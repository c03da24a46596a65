"""Sorting wrong and missing pairs into groups that one edit could mend."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from attrs import frozen

from morphdsl.analysis import Analysis
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.language.model import WordPair
from morphdsl.workbench.changes import ending_change
from morphdsl.workbench.gold_index import GoldIndex
from morphdsl.workbench.obstacles import Obstacle, find_obstacles

NO_RULE = "no rule"
OTHER_CASE = "case or tag"

_EXAMPLES = 3


@frozen
class Change:
    """Pairs that differ in the same way."""

    change: str
    count: int
    examples: list[WordPair]
    rule: str | None = None


@frozen
class Stopped:
    """Gold pairs that a rule would link, but for one line."""

    cause: str  # This is one of `obstacles.Cause`.
    rule: str
    file: str
    line: int
    text: str
    count: int
    examples: list[WordPair]


@frozen
class Missing:
    """The gold pairs that are not linked, by their cause."""

    counts: dict[str, int]
    no_rule: list[Change]
    stopped: list[Stopped]
    other_case: list[WordPair]  # The vocabulary has these only with unlike capitals or tags.


def sort_missing(
    analysis: Analysis, constraints: Constraints, gold: GoldIndex, missing: Pairs, most: int
) -> Missing:
    which, left, right = gold.rows_of(missing)
    obstacles = find_obstacles(analysis, constraints, left, right)
    # A pair may be there in several case shapes. The earliest keys are likely the commonest.
    obstacle_of: dict[int, Obstacle | None] = {}
    for at in left.argsort(kind="stable").tolist():
        pair = int(which[at])
        obstacle_of[pair] = obstacle_of.get(pair) or obstacles[at]

    no_rule, other_case = [], []
    stopped: dict[Obstacle, list[WordPair]] = defaultdict(list)
    for pair, words in enumerate(gold.named(missing)):
        obstacle = obstacle_of.get(pair)
        if obstacle:
            stopped[obstacle].append(words)
        elif pair in obstacle_of:
            no_rule.append(words)
        else:
            other_case.append(words)

    lines = [_stopped(obstacle, pairs) for obstacle, pairs in stopped.items()]
    lines.sort(key=lambda line: -line.count)
    counts = Counter({NO_RULE: len(no_rule), OTHER_CASE: len(other_case)})
    for line in lines:
        counts[line.cause] += line.count
    return Missing(
        {cause: count for cause, count in counts.most_common() if count},
        commonest_changes(((None, pair) for pair in no_rule), most),
        lines[:most],
        spread(other_case, most),
    )


def _stopped(obstacle: Obstacle, pairs: list[WordPair]) -> Stopped:
    return Stopped(
        cause=obstacle.cause,
        rule=obstacle.rule.name,
        file=obstacle.span.source.name,
        line=obstacle.span.line,
        text=obstacle.quotation,
        count=len(pairs),
        examples=spread(pairs),
    )


def commonest_changes(pairs: Iterable[tuple[str | None, WordPair]], most: int) -> list[Change]:
    """The largest groups of pairs that have the same rule and differ in the same way."""
    groups: dict[tuple[str | None, str], list[WordPair]] = defaultdict(list)
    for rule, pair in sorted(pairs, key=lambda item: item[1]):
        groups[rule, ending_change(*pair)].append(pair)
    sizes = Counter({key: len(group) for key, group in groups.items()})
    changes = []
    for (rule, change), count in sizes.most_common(most):
        changes.append(Change(change, count, spread(groups[rule, change]), rule))
    return changes


def spread(pairs: list[WordPair], most: int = _EXAMPLES) -> list[WordPair]:
    """Some of the pairs, at even steps through the list."""
    count = min(most, len(pairs))
    return [pairs[step * len(pairs) // count] for step in range(count)]


def shorter_first(pairs: Iterable[WordPair]) -> list[WordPair]:
    return [(one, other) if len(one) <= len(other) else (other, one) for one, other in pairs]
