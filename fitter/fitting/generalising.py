"""The default method: ATTRACT-REPEL, between the two maps if there are any."""

import numpy as np

from fitter.fitting.attract_repel import attract_repel
from fitter.fitting.blending import blend
from fitter.fitting.preparing import Preparation
from fitter.parallel import single_threaded_blas
from fitter.progress import Progress
from fitter.vectors import Floats, row_lengths


def fit_between_maps(matrix: Floats, preparation: Preparation, progress: Progress) -> list[float]:
    settings, maps = preparation.settings, preparation.maps
    attract, repel = preparation.attract, preparation.repel
    if maps is None:
        return attract_repel(matrix, preparation.lengths, attract, repel, settings, progress)

    with single_threaded_blas():
        aside = maps.split(matrix, settings.threads)
        # The rows now hold lexical parts, which have lengths of their own.
        paired, lengths = np.flatnonzero(preparation.lengths), np.zeros(len(matrix), np.float32)
        lengths[paired] = row_lengths(matrix, paired, settings.threads)
        blend(matrix, lengths, preparation)
        losses = attract_repel(matrix, lengths, attract, repel, settings, progress)
        maps.join(matrix, aside, settings.threads)
    return losses
