"""The words that the rules nearly link with a word."""

import numpy as np
from attrs import frozen

from morphdsl.analysis import Analysis
from morphdsl.arrays import Indices
from morphdsl.constraints.model import Constraints
from morphdsl.language.diagnostics import Span
from morphdsl.language.model import Rule

_LONGEST_ENDING = 4
_SHORTEST_STEM = 3
_MOST_TRIED = 1500


@frozen
class MissedLink:
    word: str
    rule: Rule
    stopped_by: Span  # This is the condition or the exception.


def missed_links(
    analysis: Analysis, constraints: Constraints, word: str, ranks: Indices
) -> list[MissedLink]:
    """The commonest come first. Only words that hold the start of this one are tried."""
    row = analysis.row_of(word)
    if row is None:
        return []
    words = analysis.keys.words
    start = words[row][: max(_SHORTEST_STEM, len(words[row]) - _LONGEST_ENDING)]
    start = start[: max(1, len(words[row]) - 1)]
    others = np.array([at for at, other in enumerate(words) if start in other], np.int64)
    repel = constraints.repel.both_ways()
    partners = constraints.attraction.partners(np.array([row])).right
    others = np.setdiff1d(others, [row, *partners, *repel.right[repel.left == row]])
    others = others[np.argsort(ranks[others])][:_MOST_TRIED]

    found = []
    all_misses = analysis.near_misses_of(np.full(len(others), row), others)
    for other, misses in zip(others.tolist(), all_misses, strict=True):
        if misses and misses[0].stopped_by is not None:
            line = misses[0].stopped_by.span
            found.append(MissedLink(analysis.keys[other], misses[0].rule, line))
    return found
