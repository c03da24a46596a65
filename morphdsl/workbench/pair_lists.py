"""Choosing the pairs that a linguist should look at first: the common and the doubtful."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from statistics import median

import numpy as np
from attrs import evolve, frozen

from morphdsl.arrays import Indices
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.keys import Keys

# It gives the cosine of two keys' vectors, or None if one of them has no vector.
Similarity = Callable[[str, str], float | None]

_RANKED_WORDS = 100_000  # Rarer words than these keep the order of their rows.
_FIRST_WORDS = 1000  # A rule's pairs are first looked for among this many of its words.
_SORTED_PAIRS = 20_000


@frozen
class ListedPair:
    left: str
    right: str
    rows: tuple[int, int]
    rule: str
    relation: str
    is_written: bool  # If so, an `expect` line or an entry of whole words has it.
    doubt: str | None = None  # This says why the pair may be wrong.


@lru_cache(maxsize=2)
def commonness_ranks(keys: Keys, language: str) -> Indices:
    """Each row's place when the commonest words come first."""
    ranks: Indices = np.arange(len(keys))
    if keys.list_spelling is None:  # wordfreq's own list is in that order already.
        order = np.argsort(-keys.common_zipf(language, _RANKED_WORDS), kind="stable")
        ranks[order] = np.arange(len(keys))
    return ranks


def pairs_of_rule(constraints: Constraints, name: str, ranks: Indices, count: int) -> Pairs:
    """The pairs that count under a rule, among enough of its commonest words to give `count`."""
    number = [origin.name for origin in constraints.origins].index(name)
    if constraints.origins[number].relation == "repel":
        return constraints.repel[constraints.repel.rule == number]
    attraction = constraints.attraction
    links, paradigms = attraction.links, attraction.paradigms
    is_own = np.zeros(len(ranks), bool)
    is_own[links.left[links.rule == number]] = True
    is_own[links.right[links.rule == number]] = True
    is_own[paradigms[paradigms.rule == number].members] = True
    own_ranks = np.sort(ranks[is_own])

    pairs, words = Pairs.joined(), 0
    while words < len(own_ranks) and len(np.union1d(pairs.left, pairs.right)) < 2 * count:
        words = min(max(_FIRST_WORDS, 4 * words), len(own_ranks))
        pairs = attraction.restricted(is_own & (ranks <= own_ranks[words - 1])).pairs()
        pairs = pairs[pairs.rule == number].without(constraints.barred)
    return pairs


def commonest_first(
    constraints: Constraints, pairs: Pairs, ranks: Indices, count: int
) -> list[ListedPair]:
    """Some of the pairs, in the order of their rarer words.

    A word is first listed with its commonest partner alone, so that one paradigm cannot fill the
    list. Its other pairs come at the end.
    """
    left, right = ranks[pairs.left], ranks[pairs.right]
    rarer, commoner = np.maximum(left, right), np.minimum(left, right)
    most = min(len(pairs), max(_SORTED_PAIRS, count))
    pool = np.argpartition(rarer, most - 1)[:most] if most else np.arange(0)
    pool = pool[np.lexsort((commoner[pool], rarer[pool]))]
    is_repeat = np.diff(rarer[pool], prepend=-1) == 0
    chosen = pairs[np.r_[pool[~is_repeat], pool[is_repeat]][:count]]

    sources = constraints.sources
    written = Pairs.joined([sources.written_attract.linking(chosen), sources.written_repel])
    is_written = chosen.within(written).tolist()
    listed = []
    for at, (one, other, rule) in enumerate(constraints.named(chosen)):
        shorter, longer = sorted((one, other), key=len)
        relation = constraints.origins[chosen.rule[at]].relation
        rows = int(chosen.left[at]), int(chosen.right[at])
        listed.append(ListedPair(shorter, longer, rows, rule, relation, is_written[at]))
    return listed


def with_doubts(
    constraints: Constraints, pairs: Sequence[ListedPair], similarity: Similarity | None
) -> list[ListedPair]:
    """Mark those pairs of one rule whose words are unusually far apart.

    Vectors tell best. Without them, two forms of one word should share most of their partners.
    """
    cosines = [similarity(pair.left, pair.right) if similarity else None for pair in pairs]
    shares = _shares_of_partners(constraints, pairs)
    usual_cosine = median([cosine for cosine in cosines if cosine is not None] or [0])
    usual_share = median(shares or [0])
    marked = []
    for pair, cosine, share in zip(pairs, cosines, shares, strict=True):
        doubt = None
        if cosine is not None and cosine <= usual_cosine / 2:
            doubt = f"unlike vectors ({cosine:.2f})"
        elif cosine is None and 0 < share <= 1 / 2 and share < usual_share:
            doubt = "linked elsewhere too"
        marked.append(pair if pair.is_written else evolve(pair, doubt=doubt))
    return marked


def _shares_of_partners(constraints: Constraints, pairs: Sequence[ListedPair]) -> list[float]:
    """Of the words that attract either word of a pair, the share that attract both."""
    rows = sorted({row for pair in pairs for row in pair.rows})
    found = constraints.attraction.partners(np.array(rows, np.int64))
    partners = {row: {row} for row in rows}
    for position, partner in zip(found.left.tolist(), found.right.tolist(), strict=True):
        partners[rows[position]].add(partner)
    shares = []
    for pair in pairs:
        one, other = partners[pair.rows[0]], partners[pair.rows[1]]
        shares.append(len(one & other) / len(one | other))
    return shares
