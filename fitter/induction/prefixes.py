"""Productive prefixes. Which of them negate is for the linguist to say."""

from attrs import field, frozen

from fitter.induction.affixes import Cuts
from fitter.induction.support import Support
from morphdsl.constraints import Pairs

MOST_PREFIXES = 15

_TRIED_PREFIXES = 300


@frozen(eq=False)
class Prefix:
    letters: str
    pairs: Pairs = field(repr=False)
    score: float


def productive_prefixes(cuts: Cuts, support: Support) -> list[Prefix]:
    """Those that link many words to related ones, the most productive first."""
    if "" not in cuts.affixes:
        return []
    bare = cuts.affixes.index("")
    found = []
    for number, letters in enumerate(cuts.affixes[:_TRIED_PREFIXES]):
        _, pairs = cuts.pairs(bare, number)
        if letters and support.beats_chance(pairs):
            found.append(Prefix(letters, pairs, support.score(pairs)))
    found.sort(key=lambda prefix: len(prefix.pairs) * (prefix.score - support.chance), reverse=True)
    return found[:MOST_PREFIXES]
