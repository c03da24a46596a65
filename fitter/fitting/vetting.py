"""Telling true opposites (regular, irregular) from look-alikes (tent, intent)."""

from fitter.fitting.geometry import pair_cosines
from fitter.vectors import Floats
from morphdsl.arrays import Mask
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Attraction


def related_pairs(matrix: Floats, repel: Pairs, attraction: Attraction) -> Mask:
    centre = matrix[:: max(1, len(matrix) // 5000)].mean(axis=0)
    return pair_cosines(matrix, repel.left, repel.right, centre) > 0.4
