"""From vectors and constraints to fitted vectors."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fitter.fitting import baselines
from fitter.fitting.attract_repel import attract_repel
from fitter.fitting.settings import Settings
from fitter.frequencies import zipf_frequencies
from fitter.parallel import for_each
from fitter.progress import Progress, silent
from fitter.vectors import Floats, Vectors, copy_rows, row_blocks, row_lengths, unit
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.errors import MorphError

NO_DIRECTION = "zero vector"
ATTRACT_ONLY = "this fit uses no repel pairs"


@frozen(eq=False)
class Fit:
    vectors: Vectors
    attract: Pairs  # the pairs that were used
    repel: Pairs
    dropped: dict[str, Pairs]  # those that were not, by reason
    fitted_words: int
    pair_visits: int
    losses: list[float]  # of each epoch: the mean hinge loss of a pair visit


def fit(
    vectors: Vectors,
    constraints: Constraints,
    settings: Settings = Settings(),  # noqa: B008 - frozen
    *,
    language: str | None = None,
    frequencies: NDArray[np.float64] | None = None,
    in_place: bool = False,
    progress: Progress = silent,
) -> Fit:
    """Fit vectors to constraints on their keys. Rows in no constraint stay as they are.

    `morph-fix` and `stem` need each key's frequency; by default, wordfreq's for the `language`.
    """
    if constraints.keys is not vectors.words and list(constraints.keys) != vectors.words:
        raise MorphError(
            f"the constraints are for other words ({len(constraints.keys):,}) than the vectors "
            f"have ({len(vectors):,}); make them with fitter.constrain(vectors, rules)"
        )
    progress("Fitting", 0)
    matrix = vectors.matrix
    if not in_place:
        matrix = copy_rows(matrix, np.empty(matrix.shape, np.float32), settings.threads)
    dropped = dict(constraints.dropped)
    method, zipf = settings.method, np.empty(0)
    if settings.needs_frequencies:
        zipf = zipf_frequencies(vectors.words, language) if frequencies is None else frequencies
    if method == "stem":
        attract = baselines.stem_pairs(vectors.words, language, zipf)
    elif method == "attract-repel" and settings.partners:
        attract = constraints.sampled_attract(settings.partners, settings.seed)
    else:
        attract = constraints.attract
    repels = method in ("attract-repel", "counter-fit") and not settings.attract_only
    repel = constraints.repel if repels else Pairs.joined()
    if len(repel) < len(constraints.repel):
        dropped[ATTRACT_ONLY] = constraints.repel

    lengths = _lengths_in_use(matrix, [attract, repel], settings.threads)
    usable = [(lengths[pairs.left] > 0) & (lengths[pairs.right] > 0) for pairs in (attract, repel)]
    if not all(mask.all() for mask in usable):
        dropped[NO_DIRECTION] = Pairs.joined([attract[~usable[0]], repel[~usable[1]]])
        attract, repel = attract[usable[0]], repel[usable[1]]
        lengths = _lengths_in_use(matrix, [attract, repel], settings.threads)

    losses, rounds = [], baselines.ROUNDS
    if method == "attract-repel":
        losses = attract_repel(matrix, lengths, attract, repel, settings, progress)
        rounds = settings.epochs
    elif method == "retrofit":
        baselines.retrofit(matrix, lengths, attract, progress)
    elif method == "counter-fit":
        baselines.counter_fit(matrix, lengths, attract, repel, settings.seed, progress)
    else:
        baselines.morph_fix(matrix, lengths, attract, zipf)
        rounds = 1
    if settings.normalize:
        parts = row_blocks(matrix)
        for_each(lambda rows: np.copyto(matrix[rows], unit(matrix[rows])), parts, settings.threads)
    visits = 2 * (len(attract) + len(repel)) * rounds
    fitted = Vectors(vectors.words, matrix)
    return Fit(fitted, attract, repel, dropped, int(np.count_nonzero(lengths)), visits, losses)


def _lengths_in_use(matrix: Floats, kinds: list[Pairs], threads: int | None) -> Floats:
    """The length of each row that is in a pair and has a direction; 0 for the others."""
    used = np.zeros(len(matrix), bool)
    for pairs in kinds:
        used[pairs.left] = used[pairs.right] = True
    lengths = np.zeros(len(matrix), np.float32)
    lengths[used] = row_lengths(matrix, np.flatnonzero(used), threads)
    lengths[(lengths < 1e-18) | np.isinf(lengths)] = 0  # their squares are beyond float32
    return lengths
