"""Stems, and the words that they were cut from."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from morphdsl.arrays import Hashes, Indices, Mask
from morphdsl.matching.hashing import HashIndex, numbered_by_count, with_key_classes
from morphdsl.matching.strings import Strings


@frozen(eq=False)
class Stems:
    """Each stem has the key class of its word, and its forms are sought in that class."""

    strings: Strings
    hashes: Hashes
    key_classes: Indices

    @classmethod
    def of(cls, strings: Strings, key_classes: Indices) -> "Stems":
        return cls(strings, strings.hashes(), key_classes)

    @classmethod
    def joined(cls, parts: Sequence["Stems"]) -> "Stems":
        """The parts end to end. All must have been cut from one vocabulary."""
        start = np.concatenate([part.strings.start for part in parts])
        end = np.concatenate([part.strings.end for part in parts])
        return cls(
            Strings(parts[0].strings.letters, start, end),
            np.concatenate([part.hashes for part in parts]),
            np.concatenate([part.key_classes for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, which: Indices | Mask | slice) -> "Stems":
        return Stems(self.strings[which], self.hashes[which], self.key_classes[which])

    def among(self, strings: Strings) -> Mask:
        """Which stems are spelled as one of these strings."""
        found, _ = HashIndex(strings.hashes()).find(self.hashes)
        mask = np.zeros(len(self), bool)
        mask[found] = True
        return mask

    def first_of_each(self) -> Indices:
        """The position where each stem first occurs in its key class."""
        is_first = np.ones(len(self), bool)
        is_first[HashIndex(with_key_classes(self.hashes, self.key_classes)).repeats] = False
        return np.flatnonzero(is_first)

    def numbered(self) -> Indices:
        """A number for each stem, which the equal stems of its key class share."""
        numbers, _ = numbered_by_count(with_key_classes(self.hashes, self.key_classes))
        return numbers


@frozen(eq=False)
class Candidates:
    """Words that fit an entry, each with the stem that is left without its affixes."""

    rows: Indices
    stems: Stems
    ids: Indices  # Each one's position among the entry's candidates, before any was filtered out.

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Indices | Mask | slice) -> "Candidates":
        return Candidates(self.rows[which], self.stems[which], self.ids[which])
