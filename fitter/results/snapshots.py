"""Looking at a space before and after a fit.

The fit changes the matrix in place, so what to look at is chosen first, and then a small snapshot
is taken on either side of it. The summary and the report read the two.
"""

import numpy as np
from attrs import frozen

from fitter.evaluation.neighbours import Neighbour, nearest
from fitter.evaluation.ratings import Ratings
from fitter.evaluation.similarity import Evaluation, evaluate
from fitter.fitting.preparing import Preparation
from fitter.frequencies import frequency_ranks
from fitter.vectors import Floats, Vectors, pair_cosines
from morphdsl import RuleSet
from morphdsl.arrays import Indices, no_indices
from morphdsl.constraints import Constraints, Pairs, typical_pairs

# Trouble is looked for among this many common words, if they occur at least once in a million.
_INSPECTED_WORDS = 5000
_LEAST_ZIPF = 3
_SHOWN_WORDS = 3
_NEIGHBOURS = 6
_MOST_PAIRS = 50_000  # A histogram is drawn from at most this many.
_MOST_FORMS = 6  # Each side of the picture has at most this many.
_PICTURES_TRIED = 200


@frozen(eq=False)
class Selection:
    """What the snapshots look at."""

    examples: list[int]  # These rows are shown with their neighbours.
    ranks: Indices
    common: Indices
    ratings: list[Ratings]
    pairs: dict[str, Pairs]  # The report has a histogram for each of these.
    picture: tuple[Indices, Indices]  # It also draws a word's forms and those of its opposite.


@frozen
class Observation:
    """The part of a snapshot that is printed as it is."""

    neighbours: dict[str, list[Neighbour]]
    scores: list[Evaluation]


@frozen(eq=False)
class Snapshot:
    observation: Observation
    common: Floats
    cosines: dict[str, Floats]
    picture: Floats


def select(
    preparation: Preparation,
    rules: RuleSet | None,
    ratings: list[Ratings],
    for_report: bool,
) -> Selection:
    examples = _example_rows(preparation, rules)
    ranks, common = _inspected_rows(preparation)
    if not for_report:
        return Selection(examples, ranks, common, ratings, {}, (no_indices(), no_indices()))
    kinds = {"Attract": preparation.attract, "Repel": preparation.repel}
    pairs = {kind: p[:: 1 + len(p) // _MOST_PAIRS] for kind, p in kinds.items() if len(p)}
    picture = _opposed_paradigms(preparation.constraints, examples)
    return Selection(examples, ranks, common, ratings, pairs, picture)


def take_snapshot(vectors: Vectors, selection: Selection) -> Snapshot:
    rows, matrix = selection.examples, vectors.matrix
    found = nearest(vectors, matrix[rows], rows, _NEIGHBOURS)
    neighbours = {vectors.words[row]: near for row, near in zip(rows, found, strict=True)}
    scores = [evaluate(vectors, ratings) for ratings in selection.ratings]
    return Snapshot(
        observation=Observation(neighbours, scores),
        common=vectors.unit_rows(selection.common),
        cosines={k: pair_cosines(matrix, p.left, p.right) for k, p in selection.pairs.items()},
        picture=vectors.unit_rows(np.concatenate(selection.picture)),
    )


def _inspected_rows(preparation: Preparation) -> tuple[Indices, Indices]:
    """Each row's rank by frequency, and the commonest rows."""
    zipf, ranks, sources = preparation.zipf, preparation.ranks, preparation.constraints.sources
    if not zipf.any():  # The fit may have had no use for frequencies.
        zipf = sources.keys.common_zipf(sources.language, 2 * _INSPECTED_WORDS)
        ranks = frequency_ranks(zipf)
    is_common = ranks < _INSPECTED_WORDS
    if zipf.any():
        is_common &= zipf >= _LEAST_ZIPF
    return ranks, np.flatnonzero(is_common)


def _example_rows(preparation: Preparation, rules: RuleSet | None) -> list[int]:
    """A few fitted words to show. The rules' own examples come first, and an opposite foremost."""
    constraints, keys = preparation.constraints, preparation.constraints.keys
    opposites: list[str | None] = []
    forms: list[str | None] = []
    for rule in rules.rules if rules else ():
        expected = [example.words for example in rule.examples if example.expected]
        if rule.repels:
            opposites += [keys.key_for(words[0]) for words in expected]
        else:
            forms += [keys.key_for(words[1]) for words in expected]
    opposites += [left for left, _ in typical_pairs(constraints, preparation.repel, 3)]
    forms += [right for _, right in typical_pairs(constraints, preparation.attract[:1000], 3)]

    wanted = {*opposites, *forms}
    # One pass over the keys is far quicker than building their index for these few.
    rows: dict[str | None, int] = {key: row for row, key in enumerate(keys) if key in wanted}
    fitted = {key for key, row in rows.items() if preparation.lengths[row]}
    opposites = [word for word in opposites if word in fitted]
    forms = [word for word in forms if word in fitted]
    in_order = dict.fromkeys([*opposites[:1], *forms[::3], *opposites, *forms])
    return [rows[word] for word in in_order][:_SHOWN_WORDS]


def _opposed_paradigms(constraints: Constraints, examples: list[int]) -> tuple[Indices, Indices]:
    """A word with its forms, and its opposite with its own; failing that, one paradigm."""

    def forms(row: int) -> Indices:
        partners = constraints.attract_partners(np.array([row])).right
        return np.append(row, partners[:: max(1, len(partners) // _MOST_FORMS)])[:_MOST_FORMS]

    repel = constraints.repel.both_ways()
    shown = [repel[repel.left == row] for row in examples]
    direct_first = (pairs[np.argsort(pairs.rule, kind="stable")] for pairs in shown)
    tried = Pairs.joined([*direct_first, constraints.repel])[:_PICTURES_TRIED]
    if not len(tried):
        return forms(examples[0]) if examples else no_indices(), no_indices()
    linked = constraints.attract_partners(np.unique(np.r_[tried.left, tried.right]))
    sizes = np.bincount(linked.left, minlength=len(constraints.keys))
    best = np.argmax(np.minimum(sizes[tried.left], sizes[tried.right]).clip(max=2))
    own = forms(int(tried.left[best]))
    opposite = forms(int(tried.right[best]))
    return own, opposite[~np.isin(opposite, own)]
