import numpy as np
import pytest

from fitter.axes import Axes


@pytest.mark.parametrize("count", [0, 1, 5, 12, 30])
@pytest.mark.parametrize("rank", [0, 3, 12])
def test_axes_of_rows_are_those_of_their_moment(count, rank):
    random = np.random.default_rng(0)
    rows = random.normal(size=(count, rank)) @ random.normal(size=(rank, 12))
    moment = rows.T @ rows
    axes = Axes.of_rows(rows)
    np.testing.assert_allclose(axes.variances, np.linalg.eigvalsh(moment), atol=1e-9)
    inverse = axes.scaling(1 / (axes.variances + 2))
    np.testing.assert_allclose(inverse, np.linalg.inv(moment + 2 * np.eye(12)), atol=1e-9)
