"""Telling true opposites (regular, irregular) from look-alikes (tent, intent).

Opposites occur in the same contexts, so their vectors are related; look-alikes are no nearer than
chance. What chance is differs from space to space, and so it is measured.
"""

from functools import partial

import numpy as np

from fitter.vectors import Floats, pair_cosines, unit
from morphdsl.arrays import Mask, distinct, offsets
from morphdsl.constraints import Attraction, Pairs

CHANCE_PERCENTILE = 95
SHARE_OF_INFLECTION = 0.7
FEWEST_WORDS = 20  # A smaller space cannot show what chance is.

_SAMPLE = 2000
_ENOUGH_WORDS = 200


def related_pairs(matrix: Floats, repel: Pairs, attraction: Attraction) -> Mask:
    """Which repel pairs are nearer, by mean-centred cosine, than words paired at random."""
    if len(matrix) < FEWEST_WORDS or not len(repel):
        return np.ones(len(repel), bool)
    random = np.random.default_rng(0)
    anywhere = random.integers(len(matrix), size=_SAMPLE)
    centre = unit(matrix[anywhere]).mean(axis=0)
    cosines = partial(pair_cosines, matrix, centre=centre)
    # Chance is measured on the rules' own words if there are enough, as they are more alike.
    words = distinct(np.r_[repel.left, repel.right])
    left, right = random.choice(words if len(words) >= _ENOUGH_WORDS else anywhere, (2, _SAMPLE))
    differ = left != right
    bar = np.percentile(cosines(left[differ], right[differ]), CHANCE_PERCENTILE)
    # In a noisy space even a word's own forms are hardly nearer than chance, so the bar is lowered.
    inflections = _some_inflections(attraction)
    if len(inflections):
        typical = np.median(cosines(inflections.left, inflections.right))
        bar = min(bar, SHARE_OF_INFLECTION * typical)
    related: Mask = cosines(repel.left, repel.right) >= bar
    return related


def _some_inflections(attraction: Attraction) -> Pairs:
    """A sample of the direct links, and of the first and last member of each paradigm."""
    groups = attraction.paradigms
    first = offsets(groups.sizes)
    ends = Pairs(groups.members[first], groups.members[first + groups.sizes - 1], groups.rule)
    pairs = Pairs.joined([attraction.links, ends])
    return pairs[:: max(1, len(pairs) // _SAMPLE)]
