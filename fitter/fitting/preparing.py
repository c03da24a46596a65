"""All that a fit decides before it changes a vector: the pairs that it uses, and the maps."""

from pkgutil import resolve_name

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from fitter.fitting.maps import LinearMaps, can_learn, learn_stretch, learn_whitening
from fitter.fitting.methods import METHODS
from fitter.fitting.settings import Settings
from fitter.fitting.vetting_attract import COMMON_WORDS, vet_attraction
from fitter.fitting.vetting_repel import related_pairs
from fitter.frequencies import frequency_ranks, pair_ranks
from fitter.parallel import single_threaded_blas
from fitter.vectors import Floats, row_lengths
from morphdsl.arrays import Indices, no_indices
from morphdsl.constraints import Attraction, Constraints, Pairs, Sources, Verdict, resolve

NO_DIRECTION = "zero vector"
ATTRACT_ONLY = "this fit uses no repel pairs"

WHITENING_WORDS = 50_000  # Rarer words have vectors too poor to learn the whitening map from.
_VALUES_COMPARED = 64  # Two vectors that agree in this many values count as copies.
_FEWEST_REPEL_PAIRS = 1000  # If the common words have fewer, the next commonest pairs are added.


@frozen(eq=False)
class Preparation:
    settings: Settings
    constraints: Constraints  # These are vetted, and their paradigms are whole.
    attract: Pairs  # The method is given these pairs.
    repel: Pairs
    lengths: Floats  # A row that is in none of those pairs has 0 here.
    maps: LinearMaps | None
    zipf: NDArray[np.float64]
    ranks: Indices

    @property
    def passes(self) -> int:
        """How often the method visits each pair."""
        return METHODS[self.settings.method].passes or self.settings.epochs or 0


def prepare(
    matrix: Floats, sources: Sources, settings: Settings, zipf: NDArray[np.float64]
) -> Preparation:
    method = METHODS[settings.method]
    if method.make_sources:
        sources = resolve_name(method.make_sources)(sources.keys, sources.language, zipf)
    settings = settings.completed(all(origin.kind == "list" for origin in sources.origins))
    ranks = frequency_ranks(zipf)
    with single_threaded_blas():
        constraints, maps = _vet_and_learn(matrix, sources, settings, ranks)

    dropped = dict(constraints.dropped)
    if method.uses_maps and settings.partners:
        attract = constraints.sampled_attract(settings.partners, settings.seed)
    else:
        attract = constraints.attract
    repel = constraints.repel
    if not method.uses_repel or settings.attract_only:
        dropped[ATTRACT_ONLY], repel = repel, Pairs.joined()

    lengths = _lengths_in_use(matrix, [attract, repel], settings.threads)
    every = Pairs.joined([attract, repel])
    without_direction = every[(lengths[every.left] == 0) | (lengths[every.right] == 0)]
    if len(without_direction):
        dropped[NO_DIRECTION] = without_direction
        attract, repel = attract.without(without_direction), repel.without(without_direction)
        lengths = _lengths_in_use(matrix, [attract, repel], settings.threads)

    barred = Pairs.joined([constraints.barred, without_direction])
    used = evolve(constraints, repel=repel, barred=barred, dropped=dropped)
    return Preparation(settings, used, attract, repel, lengths, maps, zipf, ranks)


def _vet_and_learn(
    matrix: Floats, sources: Sources, settings: Settings, ranks: Indices
) -> tuple[Constraints, LinearMaps | None]:
    """The whitening map serves vetting, and the stretch is learnt from the pairs that are left."""
    common, threads = no_indices(), settings.threads
    # A gold file holds inflections, as rules make them. A plain list may hold any relation.
    inflections = Attraction.joined([sources.rule_attract, Attraction(paradigms=sources.gold)])
    whitening = None
    if settings.learns_from_pairs and (inflections or len(sources.rule_repel)):
        common = _whitening_rows(matrix, ranks)
        is_common = np.zeros(len(matrix), bool)
        is_common[common] = True
        forms = inflections.restricted(is_common).sampled_pairs(partners=2, seed=0)
        if can_learn(matrix, len(forms) + len(sources.rule_repel)):
            whitening = learn_whitening(matrix, common, forms, threads)

    verdict = None
    if settings.vet:
        verdict = Verdict(sources.rule_attract)
        if whitening is not None:
            verdict = vet_attraction(matrix, whitening, sources.rule_attract, ranks, threads)
        related = related_pairs(matrix, sources.rule_repel, sources.rule_attract)
        verdict = evolve(verdict, unrelated_repel=sources.rule_repel[~related])
    constraints = resolve(sources, verdict)

    if whitening is None or not settings.generalise:
        return constraints, None
    if settings.attract_only:
        return constraints, whitening
    opposites = _commonest(sources.rule_repel[sources.rule_repel.within(constraints.repel)], ranks)
    return constraints, learn_stretch(whitening, matrix, common, opposites, threads)


def _whitening_rows(matrix: Floats, ranks: Indices) -> Indices:
    """The commonest words that have a vector of their own, in the order of their rows.

    In a pruned space, such as spaCy's, a rare word has a copy of a common word's vector.
    """
    rows = np.flatnonzero(ranks < WHITENING_WORDS)
    rows = rows[np.argsort(ranks[rows])]
    first_with: dict[bytes, int] = {}
    for row in rows.tolist():
        first_with.setdefault(matrix[row, :_VALUES_COMPARED].tobytes(), row)
    return np.sort(np.array(list(first_with.values()), np.int64))


def _commonest(pairs: Pairs, ranks: Indices) -> Pairs:
    rarer = pair_ranks(pairs, ranks)
    count = max(np.count_nonzero(rarer < COMMON_WORDS), _FEWEST_REPEL_PAIRS)
    return pairs[np.argsort(rarer, kind="stable")[:count]]


def _lengths_in_use(matrix: Floats, kinds: list[Pairs], threads: int | None) -> Floats:
    """The length of each row that is in a pair and has a direction; 0 for the others."""
    used = np.zeros(len(matrix), bool)
    for pairs in kinds:
        used[pairs.left] = used[pairs.right] = True
    lengths = np.zeros(len(matrix), np.float32)
    lengths[used] = row_lengths(matrix, np.flatnonzero(used), threads)
    return lengths
