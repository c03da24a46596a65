"""From pairs of spellings to pairs of keys."""

from collections.abc import Sequence

from morphdsl.constraints.links import Pairs
from morphdsl.language.model import WordPair
from morphdsl.matching.vocabulary import Vocabulary


def listed_pairs(vocabulary: Vocabulary, pairs: Sequence[WordPair]) -> Pairs:
    """The keys that these spellings stand for. `rule` is the position in `pairs`."""
    which, left, right = vocabulary.locate(pairs)
    return with_variants(vocabulary, Pairs(left, right, which))


def with_variants(vocabulary: Vocabulary, pairs: Pairs) -> Pairs:
    places, left = vocabulary.with_variants(pairs.left)
    again, right = vocabulary.with_variants(pairs.right[places])
    return Pairs(left[again], right, pairs.rule[places[again]])
