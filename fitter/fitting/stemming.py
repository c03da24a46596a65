"""A Snowball stemmer as a source of attract pairs."""

import numpy as np
from numpy.typing import NDArray

from morphdsl import Keys, Vocabulary, snowball_stems
from morphdsl.arrays import run_starts
from morphdsl.constraints import Attraction, Origin, Pairs, Sources
from morphdsl.errors import MorphError


def stem_sources(keys: Keys, language: str | None, zipf: NDArray[np.float64]) -> Sources:
    """Each key attracts the commonest that has the same stem, case shape and tag."""
    stems = snowball_stems(keys.words, language) if language else None
    if stems is None:
        raise MorphError("--method stem needs a --language that Snowball has, such as ru")
    numbers: dict[tuple[str, int], int] = {}
    labels = zip(stems, Vocabulary(keys).key_classes.tolist(), strict=True)
    groups = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)
    order = np.lexsort((-zipf, groups))
    commonest = order[run_starts(groups[order])][groups]
    # A key that does not fit the pattern has no word, and so no stem.
    rows = np.flatnonzero([bool(word) for word in keys.words])
    return Sources(
        keys=keys,
        language=language,
        origins=(Origin("snowball:stems", "attract", "list"),),
        listed_attract=Attraction(Pairs.of_rule(rows, commonest[rows], 0).distinct()),
    )
