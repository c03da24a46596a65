"""Putting a predicted direction where the vectors of a space lie."""

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from fitter.parallel import blocks
from fitter.vectors import Floats, unit
from morphdsl.arrays import Mask

_WORDS_AT_ONCE = 2**10
_REACH = 1.2  # times the known words' own distance from the centre
_WHITENING = 0.3
_LEAST_VARIANCE = 0.2  # of the mean; weaker axes are not raised any further


@frozen(eq=False)
class Placement:
    """Directions are seen from `centre`, the mean of the space's unit vectors."""

    length: float
    reach: float  # how far from the centre a new vector is put, before it takes that length
    centre: Floats = field(repr=False)
    balance: NDArray[np.float16] = field(repr=False)  # a square matrix

    @classmethod
    def plain(cls, length: float, dimensions: int) -> "Placement":
        return cls(
            length, 1.0, np.zeros(dimensions, np.float32), np.eye(dimensions, dtype=np.float16)
        )

    @classmethod
    def balanced(cls, length: float, units: Floats) -> "Placement":
        """Least squares recovers a space's few strong axes well and the rest faintly, so that all
        predictions look alike. Partial whitening gives the weak axes their share back.
        """
        centre = units.mean(axis=0, dtype=np.float64)
        spread = units - centre
        variances, axes = np.linalg.eigh(spread.T @ spread)
        gains = np.maximum(variances / (variances.mean() or 1), _LEAST_VARIANCE) ** -_WHITENING
        # Rounding hides the last bits, which depend on the number of BLAS threads.
        balance = ((axes * gains) @ axes.T).round(3) + 0.0
        reach = _REACH * float(np.sqrt(spread.var(axis=0).sum()))
        return cls(length, round(reach, 4), centre.astype(np.float32), balance.astype(np.float16))

    def place(self, rows: Floats, wanted: Mask) -> None:
        """Turn directions into vectors, in place. Rows that are not wanted become zero."""
        balance = self.balance.astype(np.float32)
        for part in blocks(len(rows), _WORDS_AT_ONCE):
            # Unlike BLAS, einsum gives a row the same bytes in any batch.
            balanced = np.einsum("ij,jk->ik", rows[part], balance)
            rows[part] = unit(self.reach * unit(balanced) + self.centre) * np.float32(self.length)
        rows[~wanted] = 0
