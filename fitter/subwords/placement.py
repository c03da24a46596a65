"""Putting a predicted direction where the vectors of a space lie."""

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from fitter.axes import Axes
from fitter.parallel import blocks
from fitter.vectors import Floats, unit
from morphdsl.arrays import Mask

_WORDS_AT_ONCE = 2**10
_RADIUS = 1.2  # This multiplies the known words' typical distance from the centre.
_WHITENING_POWER = 0.3
_LEAST_VARIANCE = 0.2  # An axis below this share of the mean variance is raised no further.


@frozen(eq=False)
class Placement:
    """Directions are seen from `centre`, the mean of the space's unit vectors."""

    length: float  # of every new vector
    radius: float  # how far from the centre a new vector is put, before it is scaled to `length`
    centre: Floats = field(repr=False)
    whitening: NDArray[np.float16] = field(repr=False)  # a square matrix

    @classmethod
    def plain(cls, length: float, dimensions: int) -> "Placement":
        return cls(
            length, 1.0, np.zeros(dimensions, np.float32), np.eye(dimensions, dtype=np.float16)
        )

    @classmethod
    def whitened(cls, length: float, units: Floats) -> "Placement":
        """A placement that partly whitens directions, given a sample of the space's unit vectors.

        Least squares recovers a space's few strong axes well and the rest faintly, so that all
        predictions look alike. Whitening gives the weak axes their share back.
        """
        centre = units.mean(axis=0, dtype=np.float64)
        centred = units - centre
        axes = Axes.of_rows(centred)
        relative_variances = axes.variances / (axes.variances.mean() or 1)
        gains = np.maximum(relative_variances, _LEAST_VARIANCE) ** -_WHITENING_POWER
        whitening = axes.scaling(gains)
        # Rounding hides the last bits, which depend on the number of BLAS threads.
        # Adding zero turns -0.0 into 0.0, for the same reason.
        whitening.round(3, out=whitening)
        whitening += 0.0
        radius = _RADIUS * float(np.sqrt(centred.var(axis=0).sum()))
        return cls(
            length, round(radius, 4), centre.astype(np.float32), whitening.astype(np.float16)
        )

    def place(self, rows: Floats, has_evidence: Mask) -> None:
        """Turn directions into vectors, in place. Rows without evidence become zero."""
        whitening = self.whitening.astype(np.float32)
        for part in blocks(len(rows), _WORDS_AT_ONCE):
            # Unlike BLAS, einsum gives a row the same bytes in any batch.
            whitened = np.einsum("ij,jk->ik", rows[part], whitening)
            rows[part] = unit(self.radius * unit(whitened) + self.centre) * np.float32(self.length)
        rows[~has_evidence] = 0
