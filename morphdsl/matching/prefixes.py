"""Finding forms that have many possible prefixes.

A form is spelled from left to right and given up when no word starts with it. That is no help
before the stem, where every stem would be tried after every prefix. So the prefixes are cut off the
vocabulary instead, once, and only the rest of each form is spelled and looked up.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from morphdsl.arrays import Hashes, Indices, join
from morphdsl.language.entries import MOST_IN_A_SLOT
from morphdsl.language.patterns import (
    EMPTY,
    Choice,
    Part,
    Pattern,
    Sequence,
    choice,
    sequence,
    slots_in,
)
from morphdsl.matching.continuations import Continuations
from morphdsl.matching.effort import Effort
from morphdsl.matching.hashing import HashIndex, with_key_classes
from morphdsl.matching.recogniser import without_prefixes
from morphdsl.matching.vocabulary import Vocabulary


class UnprefixedWords:
    """The words that start with a form of a pattern, indexed by what follows it."""

    def __init__(self, vocabulary: Vocabulary, prefixes: Pattern, effort: Effort) -> None:
        self._rows, self._rests = without_prefixes(vocabulary, prefixes, effort)
        key_classes = vocabulary.key_classes.take(self._rows)
        self._index = HashIndex(with_key_classes(self._rests.hashes, key_classes))

    def find(self, hashes: Hashes, key_classes: Indices) -> tuple[Indices, Indices]:
        """Which of the forms are words after a prefix, and their rows. A form may be several."""
        found, firsts = self._index.find(with_key_classes(hashes, key_classes))
        again, repeats = join(firsts, self._index.originals)
        rests = np.concatenate([firsts, self._index.repeats[repeats]])
        return np.r_[found, found[again]], self._rows.take(rests)

    @cached_property
    def continuations(self) -> Continuations:
        return Continuations(self._rests.strings)


def split_at_prefixes(pattern: Pattern, fewest: int) -> Iterator[tuple[Pattern, Pattern]]:
    """The pattern as alternatives, each cut into its prefixes and the rest.

    An alternative with under `fewest` prefixes is left whole, after the empty prefix.
    """
    whole = []
    for option in pattern.options if isinstance(pattern, Choice) else (pattern,):
        items = option.items if isinstance(option, Sequence) else (option,)
        start = next((at for at, item in enumerate(items) if item.measure.parts), 0)
        prefixes, rest = sequence(list(items[:start])), sequence(list(items[start:]))
        if prefixes.measure.forms >= fewest and _can_be_cut_off(prefixes, items[start], rest):
            yield prefixes, rest
        else:
            whole.append(option)
    yield EMPTY, choice(whole)


def _can_be_cut_off(prefixes: Pattern, first: Pattern, rest: Pattern) -> bool:
    """Whether no letter depends on which prefix a form has."""
    if prefixes.measure.letters:
        return False
    if any(len(slot.pieces) > MOST_IN_A_SLOT for slot in slots_in(prefixes)):
        return False
    # An `after` letter sees only the stem, as long as the stem cannot be empty.
    hides_prefix = isinstance(first, Part) and not first.may_be_empty and not first.maps
    return all(letter.adjacent and hides_prefix for letter in rest.measure.letters)
