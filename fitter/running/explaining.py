"""`fitter explain` as one call: why a word moved."""

import numpy as np
from attrs import frozen

from fitter.evaluation.neighbours import Neighbour, missing_word, nearest
from fitter.fitting.fit import fit_in_place
from fitter.fitting.preparing import Preparation
from fitter.progress import Progress, silent
from fitter.running.options import RunOptions
from fitter.running.plan import plan_run
from fitter.running.stages import find_sources, prepare_fit, read_vectors
from fitter.vectors import pair_cosines
from morphdsl.constraints import Pairs

_NEIGHBOURS = 10


@frozen
class Link:
    word: str
    rule: str
    before: float  # These are its cosines with the word that is explained.
    after: float
    dropped: str | None  # This is the reason, if the fit did not use the link.


@frozen
class Explanation:
    word: str
    generalised: bool  # If so, the maps moved the word, whether or not it has links.
    partners: list[Link]
    opposites: list[Link]
    neighbours_before: list[Neighbour]
    neighbours_after: list[Neighbour]


def explain(word: str, options: RunOptions, progress: Progress = silent) -> Explanation:
    """Fit as `run` would, and say what happened to one word. Nothing is written."""
    plan = plan_run(options)
    vectors = read_vectors(plan, options, progress)
    row = vectors.keys.find([word]).get(word)
    if row is None:
        raise missing_word(vectors.keys, word)
    sources, _ = find_sources(vectors, plan, progress)
    preparation = prepare_fit(vectors, sources, plan, options, progress)
    pairs, reasons = _links_of(row, preparation)

    before = pair_cosines(vectors.matrix, pairs.left, pairs.right)
    (neighbours_before,) = nearest(vectors, vectors.matrix[[row]], [row], _NEIGHBOURS)
    fit_in_place(vectors, preparation, progress)
    after = pair_cosines(vectors.matrix, pairs.left, pairs.right)
    (neighbours_after,) = nearest(vectors, vectors.matrix[[row]], [row], _NEIGHBOURS)

    links: dict[str, list[Link]] = {"attract": [], "repel": []}
    for at in np.argsort(preparation.ranks[pairs.right], kind="stable"):
        origin, other = (
            preparation.constraints.origins[pairs.rule[at]],
            vectors.words[pairs.right[at]],
        )
        link = Link(other, origin.name, float(before[at]), float(after[at]), reasons[at])
        links[origin.relation].append(link)
    return Explanation(
        word=vectors.words[row],
        generalised=preparation.maps is not None,
        partners=links["attract"],
        opposites=links["repel"],
        neighbours_before=neighbours_before,
        neighbours_after=neighbours_after,
    )


def _links_of(row: int, preparation: Preparation) -> tuple[Pairs, list[str | None]]:
    """Every pair that holds the word, with the word on the left, and why each was dropped."""

    def holding_it(pairs: Pairs) -> Pairs:
        pairs = pairs[(pairs.left == row) | (pairs.right == row)].both_ways()
        return pairs[pairs.left == row]

    constraints = preparation.constraints
    found = [constraints.attract_partners(np.array([row])), holding_it(constraints.repel)]
    reasons: list[str | None] = [None] * sum(map(len, found))
    for reason, dropped in constraints.dropped.items():
        found.append(holding_it(dropped))
        reasons += [reason] * len(found[-1])
    return Pairs.joined(found), reasons
