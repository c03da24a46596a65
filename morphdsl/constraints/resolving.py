"""Settling the conflicts between sources. Every pair that loses is recorded with the reason."""

from morphdsl.constraints.links import Attraction, Pairs
from morphdsl.constraints.model import Constraints, Sources, Verdict

NEVER = "never"
UNRELATED = "unrelated in the vectors"
LISTED_TO_ATTRACT = "listed as an attract pair"
ALSO_REPELS = "also a repel pair"


def resolve(sources: Sources, verdict: Verdict | None = None) -> Constraints:
    """Apply the verdict of vetting, pass repulsion on, apply `never`, and then the lists.

    Among rules, repel wins over attract. A pair list wins over any rule.
    """
    verdict = _sparing_the_written(verdict, sources) if verdict else Verdict(sources.attraction)
    never, listed_repel = sources.never, sources.listed_repel.distinct()

    repel = sources.repel
    if sources.transitive is not None:
        trusted = repel.without(verdict.unrelated_repel).without(never)
        not_partners = Pairs.joined([never, verdict.unrelated_attract])
        passed_on = _transitive_pairs(trusted, verdict.attraction, not_partners, sources.transitive)
        repel = Pairs.joined([repel, passed_on.distinct().without(repel)]).distinct()
    repel = repel.without(listed_repel)
    never_repel = repel[repel.within(never)]
    unrelated_repel = verdict.unrelated_repel.without(never).without(listed_repel)
    repel = repel.without(never_repel).without(unrelated_repel)
    overruled = repel[repel.within(sources.listed.links)]
    repel = Pairs.joined([repel.without(overruled), listed_repel]).distinct()

    attraction = Attraction.joined([verdict.attraction, sources.listed])
    unrelated_attract = verdict.unrelated_attract.without(never)
    contested = Pairs.joined([repel, never]).without(sources.listed.links)
    lost = Attraction.joined([sources.attraction, sources.listed]).linking(contested)
    never_attract = lost[lost.within(never)]
    also_repels = lost.without(never)
    unrelated_attract = unrelated_attract.without(also_repels)
    barred = Pairs.joined([lost, unrelated_attract])

    dropped = {
        NEVER: Pairs.joined([never_attract, never_repel]),
        UNRELATED: Pairs.joined([unrelated_attract, unrelated_repel]),
        ALSO_REPELS: also_repels,
        LISTED_TO_ATTRACT: overruled,
    }
    return Constraints(sources, attraction, repel, barred, dropped)


def _sparing_the_written(verdict: Verdict, sources: Sources) -> Verdict:
    """Vetting cannot drop a pair that the linguist wrote out or listed."""
    unrelated = verdict.unrelated_attract
    written = Attraction.joined([sources.written_attract, sources.listed])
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
