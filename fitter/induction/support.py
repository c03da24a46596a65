"""How far the vectors bear out a set of word pairs."""

import numpy as np
from attrs import evolve, frozen

from fitter.vectors import Floats, unit
from morphdsl.arrays import Indices
from morphdsl.constraints import Pairs

FEWEST_PAIRS = 5

_SAMPLED_PAIRS = 200
_SAMPLED_WORDS = 5_000
# Both bounds are in standard deviations of the cosines between unrelated words.
_CHANCE = 1.5  # No score below this counts, however many pairs have it.
_CHANCE_OF_ONE = 5.0  # A single pair would need this. The bound falls as pairs are added.


@frozen(eq=False)
class Support:
    """Vectors are centred first, so that unrelated words score about 0 in any space."""

    matrix: Floats
    centre: Floats
    deviation: float = 0.0

    @classmethod
    def of(cls, matrix: Floats, rows: Indices) -> "Support":
        centred = cls(matrix, matrix[rows[_spread(len(rows), _SAMPLED_WORDS)]].mean(axis=0))
        left, right = np.random.default_rng(0).choice(rows, (2, _SAMPLED_WORDS))
        unrelated = Pairs.of_rule(left, right, 0)[left != right]
        return evolve(centred, deviation=float(centred.cosines(unrelated).std()))

    @property
    def chance(self) -> float:
        return _CHANCE * self.deviation

    def cosines(self, pairs: Pairs) -> Floats:
        left, right = (unit(self.matrix[rows] - self.centre) for rows in (pairs.left, pairs.right))
        cosines: Floats = np.einsum("ij,ij->i", left, right)
        return cosines

    def score(self, pairs: Pairs) -> float:
        """The median cosine of a sample of the pairs, or 0 if there are none."""
        sample = pairs[_spread(len(pairs), _SAMPLED_PAIRS)]
        return float(np.median(self.cosines(sample))) if len(sample) else 0.0

    def beats_chance(self, pairs: Pairs) -> bool:
        """The fewer the pairs, the closer they must be."""
        if len(pairs) < FEWEST_PAIRS:
            return False
        least = max(self.chance, _CHANCE_OF_ONE * self.deviation / len(pairs) ** 0.5)
        return bool(self.score(pairs) > least)


def _spread(count: int, most: int) -> Indices:
    """At most so many positions, evenly spaced."""
    size = min(count, most)
    return np.arange(size) * count // max(size, 1)
