"""The principal axes of some rows, and matrices that scale a vector along them."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

_LEAST_SHARE = 1e-10  # A variance below this share of the largest is a rounding error.


@frozen(eq=False)
class Axes:
    """The eigenvalues and eigenvectors of a second moment, from the least variance up.

    There is a variance for every dimension, but the axes of the first ones, which are 0, may be
    left out.
    """

    variances: Doubles
    columns: Doubles  # Each column is an axis.

    @classmethod
    def of_moment(cls, moment: Doubles) -> "Axes":
        return cls(*np.linalg.eigh(moment))

    @classmethod
    def of_rows(cls, rows: Doubles) -> "Axes":
        """The axes of `rows.T @ rows`, from the smaller of that matrix and `rows @ rows.T`."""
        count, dimensions = rows.shape
        if count >= dimensions:
            return cls.of_moment(rows.T @ rows)
        variances, mixtures = np.linalg.eigh(rows @ rows.T)
        kept = variances > _LEAST_SHARE * variances.max(initial=0)
        columns = rows.T @ (mixtures[:, kept] / np.sqrt(variances[kept]))
        return cls(np.r_[np.zeros(dimensions - columns.shape[1]), variances[kept]], columns)

    def scaling(self, gains: Doubles) -> Doubles:
        """The square matrix that multiplies each axis by its gain. Equal variances gain alike."""
        left_out = len(self.variances) - self.columns.shape[1]
        base = gains[0] if left_out else 0.0
        matrix: Doubles = (self.columns * (gains[left_out:] - base)) @ self.columns.T
        matrix[np.diag_indices_from(matrix)] += base
        return matrix
