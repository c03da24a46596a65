"""Sending a model's n-gram rows through the learnt maps, so that unseen words follow the fit.

The maps turn a vector x towards (x - |x| centre) @ A, for one matrix A. A word's vector is the
mean of its rows, and only an affine map does to a mean what it does to each row. The length |x|
is all that is not affine. It is estimated from how far x reaches along the centre.
"""

import numpy as np

from fitter.fitting.maps import LinearMaps
from fitter.ngram_table import AffineMap, NgramTable
from fitter.parallel import single_threaded_blas
from fitter.vectors import Floats, Vectors, lengths_of, usable_lengths

_SAMPLE_WORDS = 5000


def moved_ngrams(vectors: Vectors, maps: LinearMaps | None, normalize: bool) -> NgramTable | None:
    """The space's n-grams after a fit. Unseen words keep about their length, or get about 1."""
    table = vectors.ngrams
    if table is None or (maps is None and not normalize):
        return table
    with single_threaded_blas():
        # Listed words stand in for unseen ones, since their own rows are left out here.
        sample, _ = table.means(vectors.words[:: 1 + len(vectors) // _SAMPLE_WORDS])
        sample = sample[usable_lengths(sample) > 0]
        if not len(sample):
            return table
        if maps is None:
            identity = np.eye(vectors.dimensions, dtype=np.float32)
            turn = AffineMap(identity, np.zeros_like(identity[0]))
        else:
            turn = _nearest_affine(maps, sample)
        wanted = 1 if normalize else lengths_of(sample).mean()
        scale = wanted / lengths_of(turn.apply(sample)).mean()
        return table.followed_by(AffineMap(scale * turn.weights, scale * turn.offset))


def _nearest_affine(maps: LinearMaps, sample: Floats) -> AffineMap:
    """An affine map that turns vectors like these as the maps do."""
    linear = maps.to_lexical @ maps.stretch + maps.to_grammar @ maps.from_grammar
    predictors = np.column_stack([sample @ maps.centre, np.ones(len(sample))])
    slope, intercept = np.linalg.lstsq(predictors, lengths_of(sample))[0].tolist()
    mapped_centre = maps.centre @ linear
    weights = linear - slope * np.outer(maps.centre, mapped_centre)
    return AffineMap(weights, -intercept * mapped_centre)
