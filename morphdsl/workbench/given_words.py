"""Finding the words that a test must be `given`, since a test knows only its own."""

from bisect import bisect_left
from collections.abc import Callable
from difflib import SequenceMatcher

import numpy as np
from attrs import evolve

from morphdsl.analysis import Analysis
from morphdsl.constraints.model import Constraints
from morphdsl.language.model import Example, RuleSet
from morphdsl.workbench.examples import check_examples

_MOST_RELATIVES = 2000
_MOST_GIVEN = 12


def relatives(analysis: Analysis, constraints: Constraints, pair: tuple[int, int]) -> list[str]:
    """The spellings that a rule may have looked up to link two rows, the likeliest first."""
    vocabulary, rows = analysis.vocabulary, np.array(pair)
    repel = constraints.repel.both_ways()
    opposites = repel.right[np.isin(repel.left, rows)]
    partners = constraints.attraction.partners(rows).right
    further = constraints.attraction.partners(np.r_[partners, opposites]).right
    linked = [*np.sort(partners).tolist(), *opposites.tolist(), *np.sort(further).tolist()]

    # A condition may ask for a form that no rule links. Its stem may end in another letter.
    words = analysis.keys.words
    shared = _shared_letters(words[pair[0]], words[pair[1]])
    start = shared[: max(2, len(shared) - 2)]
    alike = [row for row, word in enumerate(words) if start in word] if start else []
    alike.sort(key=lambda row: (not words[row].startswith(shared), len(words[row])))

    found = []
    for row in dict.fromkeys([*linked, *alike]):
        if row not in pair and vocabulary.key_classes[row] == vocabulary.key_classes[pair[0]]:
            found.append(analysis.rules.spelling.lower(words[row]))
    return list(dict.fromkeys(found))[:_MOST_RELATIVES]


def words_to_give(rules: RuleSet, name: str, test: Example, pool: list[str]) -> list[str] | None:
    """The few words of the pool with which a test of the rule `name` passes without a warning."""

    def severities(given: list[str]) -> list[str]:
        tested = []
        for rule in rules.rules:
            examples = (evolve(test, given=tuple(given)),) if rule.name == name else ()
            tested.append(evolve(rule, examples=examples))
        return [found.severity for found in check_examples(evolve(rules, rules=tuple(tested)))]

    # A `reject` first needs the words that let it fail, and then those that stop the rule.
    first = _fewest_needed(pool, lambda given: "warning" not in severities(given))
    if first is None:
        return None
    second = _fewest_needed(pool, lambda given: not severities(first + given))
    return None if second is None else first + second


def _fewest_needed(words: list[str], suffice: Callable[[list[str]], bool]) -> list[str] | None:
    needed: list[str] = []
    while not suffice(needed):
        length = _shortest_run(words, needed, suffice)
        if length is None or len(needed) == _MOST_GIVEN:
            return None
        # The last word of the shortest run that suffices is needed, and no later word is.
        needed.insert(0, words[length - 1])
        words = words[: length - 1]
    return needed


def _shortest_run(
    words: list[str], needed: list[str], suffice: Callable[[list[str]], bool]
) -> int | None:
    """The likeliest words come first, so short runs are tried before long ones."""

    def is_enough(length: int) -> bool:
        return suffice([*words[:length], *needed])

    too_short = 0
    while too_short < len(words):
        length = min(4 * too_short + 1, len(words))
        if is_enough(length):
            return bisect_left(range(length), True, lo=too_short + 1, key=is_enough)
        too_short = length
    return None


def _shared_letters(one: str, other: str) -> str:
    """The longest run of letters that two words have in common."""
    start, _, size = SequenceMatcher(None, one, other, autojunk=False).find_longest_match()
    return one[start : start + size]
