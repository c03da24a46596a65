"""From vectors and constraints to fitted vectors."""

from pkgutil import resolve_name

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from fitter.fitting.maps import LinearMaps
from fitter.fitting.methods import METHODS
from fitter.fitting.moving_ngrams import moved_ngrams
from fitter.fitting.preparing import Preparation, prepare
from fitter.fitting.settings import Settings
from fitter.fitting.vetting_attract import COMMON_WORDS
from fitter.parallel import for_each
from fitter.progress import Progress, silent
from fitter.vectors import Vectors, copy_rows, row_blocks, unit
from morphdsl.constraints import Constraints, Pairs, Sources
from morphdsl.errors import MorphError


@frozen(eq=False)
class Fit:
    vectors: Vectors
    constraints: Constraints  # These are what vetting left, with their paradigms whole.
    attract: Pairs  # The fit used these pairs.
    repel: Pairs
    maps: LinearMaps | None  # With none, the words in no pair did not move.
    fitted_words: int  # This many words were in a pair.
    pair_visits: int
    losses: list[float]  # Each epoch has the mean hinge loss of a pair visit.

    @property
    def dropped(self) -> dict[str, Pairs]:
        """The pairs that were not used, by reason."""
        return self.constraints.dropped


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
    """Vet the constraints, and fit the vectors to them.

    `frequencies` has a Zipf frequency for each key. By default they are wordfreq's for the
    `language`, which by default is that of the rules.
    """
    if constraints.keys.texts is not vectors.words and list(constraints.keys) != vectors.words:
        raise MorphError(
            f"the constraints are for other words ({len(constraints.keys):,}) than the vectors "
            f"have ({len(vectors):,}); make them with fitter.constrain(vectors, rules)"
        )
    if in_place and not vectors.matrix.flags.writeable:
        raise MorphError(
            "the matrix is read-only, so it cannot be fitted in place; leave out in_place"
        )
    sources = evolve(constraints.sources, language=language or constraints.sources.language)
    if frequencies is None:
        frequencies = frequencies_for(sources, settings)
    elif len(frequencies) != len(vectors):
        raise MorphError(
            f"there are {len(frequencies):,} frequencies for {len(vectors):,} words; "
            "give one for each word"
        )
    progress("Fitting", 0)
    preparation = prepare(vectors.matrix, sources, settings, np.asarray(frequencies, np.float64))
    if not in_place:
        matrix = np.empty(vectors.matrix.shape, np.float32)
        vectors = evolve(vectors, matrix=copy_rows(vectors.matrix, matrix, settings.threads))
    return fit_in_place(vectors, preparation, progress)


def frequencies_for(
    sources: Sources, settings: Settings, counts: dict[str, float] | None = None
) -> NDArray[np.float64]:
    """The frequencies of the keys, for as many of them as these settings need."""
    keys, language = sources.keys, sources.language
    if METHODS[settings.method].needs_frequencies or counts is not None:
        return keys.zipf(language, counts)
    if settings.learns_from_pairs:
        # Some of wordfreq's words are not keys, so more are read than are needed.
        return keys.common_zipf(language, COMMON_WORDS * 3 // 2)
    return np.zeros(len(keys))


def fit_in_place(vectors: Vectors, preparation: Preparation, progress: Progress) -> Fit:
    matrix, settings = vectors.matrix, preparation.settings
    attract, repel = preparation.attract, preparation.repel
    losses = resolve_name(METHODS[settings.method].function)(matrix, preparation, progress)
    if settings.normalize:
        parts = row_blocks(matrix)
        for_each(lambda rows: np.copyto(matrix[rows], unit(matrix[rows])), parts, settings.threads)
    fitted = Vectors(
        vectors.words,
        matrix,
        keys=preparation.constraints.keys,
        ngrams=moved_ngrams(vectors, preparation.maps, settings.normalize),
        language=vectors.language or preparation.constraints.sources.language,
    )
    return Fit(
        vectors=fitted,
        constraints=preparation.constraints,
        attract=attract,
        repel=repel,
        maps=preparation.maps,
        fitted_words=int(np.count_nonzero(preparation.lengths)),
        pair_visits=2 * (len(attract) + len(repel)) * preparation.passes,
        losses=losses,
    )
