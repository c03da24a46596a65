"""Settling the conflicts between sources. Every pair that loses is recorded with the reason."""

from attrs import evolve

from morphdsl.arrays import Mask
from morphdsl.constraints.links import Attraction, Pairs
from morphdsl.constraints.model import Constraints, Sources, Verdict

NEVER = "never"
UNRELATED = "unrelated in the vectors"
LISTED_TO_ATTRACT = "listed as an attract pair"
ALSO_REPELS = "also a repel pair"


def resolve(sources: Sources, verdict: Verdict | None = None) -> Constraints:
    """The final constraints. Where sources disagree about a pair, the first of these wins:

    1. a pair list;
    2. a `never` line;
    3. a repel rule, unless vetting dropped the pair;
    4. an attract rule or a gold file, unless vetting dropped the pair.
    """
    verdict = _sparing_the_written(verdict, sources) if verdict else Verdict(sources.rule_attract)
    repel, dropped_repel = _final_repel(sources, verdict)
    dropped_attract = _dropped_attract(sources, verdict, repel)
    dropped = {}
    for reason in (NEVER, UNRELATED, ALSO_REPELS, LISTED_TO_ATTRACT):
        kinds = (dropped_attract, dropped_repel)
        dropped[reason] = Pairs.joined(kind[reason] for kind in kinds if reason in kind)
    return Constraints(
        sources=sources,
        attraction=Attraction.joined([verdict.attraction, sources.listed_attract]),
        repel=repel,
        barred=Pairs.joined(dropped_attract.values()),
        dropped=dropped,
    )


def resolve_among(sources: Sources, wanted: Mask) -> Constraints:
    """Constraints that are right for the pairs of two wanted words, and may lack any others."""
    repel = sources.rule_repel
    repel = repel[wanted[repel.left] | wanted[repel.right]]
    # Repulsion is passed on through a word's opposites, so their partners are needed too.
    needed = wanted.copy()
    needed[repel.left] = needed[repel.right] = True
    attract = sources.rule_attract.restricted(needed)
    return resolve(evolve(sources, rule_attract=attract, rule_repel=repel))


def _final_repel(sources: Sources, verdict: Verdict) -> tuple[Pairs, dict[str, Pairs]]:
    """The repel pairs, and by reason those of the rules that were dropped."""
    direct, never, listed = sources.rule_repel, sources.never, sources.listed_repel.distinct()
    made = direct
    if sources.transitive is not None:
        trusted = direct.without(verdict.unrelated_repel).without(never)
        not_partners = Pairs.joined([never, verdict.unrelated_attract])
        passed_on = _transitive_pairs(trusted, verdict.attraction, not_partners, sources.transitive)
        made = Pairs.joined([direct, passed_on.distinct().without(direct)]).distinct()

    remaining, dropped = made.without(listed), {}
    objections = {
        NEVER: never,
        UNRELATED: verdict.unrelated_repel,
        LISTED_TO_ATTRACT: sources.listed_attract.links,
    }
    for reason, pairs in objections.items():
        is_dropped = remaining.within(pairs)
        dropped[reason], remaining = remaining[is_dropped], remaining[~is_dropped]
    return Pairs.joined([remaining, listed]).distinct(), dropped


def _dropped_attract(sources: Sources, verdict: Verdict, repel: Pairs) -> dict[str, Pairs]:
    """By reason, the attract pairs of rules and gold files that lose."""
    asked = Attraction.joined([sources.rule_attract, sources.listed_attract])
    opposed = Pairs.joined([repel, sources.never]).without(sources.listed_attract.links)
    losing = asked.linking(opposed)
    is_never = losing.within(sources.never)
    return {
        NEVER: losing[is_never],
        ALSO_REPELS: losing[~is_never],
        UNRELATED: verdict.unrelated_attract.without(losing),
    }


def _sparing_the_written(verdict: Verdict, sources: Sources) -> Verdict:
    """Vetting cannot drop a pair that the linguist wrote out or listed."""
    unrelated = verdict.unrelated_attract
    written = Attraction.joined([sources.written_attract, sources.listed_attract])
    spared = unrelated[unrelated.within(written.linking(unrelated))]
    return Verdict(
        Attraction.joined([verdict.attraction, Attraction(spared)]),
        unrelated.without(spared),
        verdict.unrelated_repel.without(sources.written_repel),
    )


def _transitive_pairs(repel: Pairs, attraction: Attraction, barred: Pairs, origin: int) -> Pairs:
    """Each word repels the partners of its opposite."""
    opposed = repel.both_ways()
    found = attraction.partners(opposed.right)
    if len(barred):
        found = found[~Pairs(opposed.right[found.left], found.right, found.rule).within(barred)]
    return Pairs.of_rule(opposed.left[found.left], found.right, origin)
