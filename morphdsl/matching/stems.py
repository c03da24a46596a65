"""Stems and parts, and the words that they were cut from."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import field, frozen

from morphdsl.arrays import Hashes, Indices, Mask
from morphdsl.language.model import NO_TEXT, Entry
from morphdsl.language.patterns import STEM
from morphdsl.language.spelling import Spelling
from morphdsl.matching.hashing import HashIndex, combined, numbered_by_count, with_key_classes
from morphdsl.matching.strings import Strings


@frozen(eq=False)
class Texts:
    """Strings with their hashes."""

    strings: Strings
    hashes: Hashes

    @classmethod
    def of(cls, strings: Strings) -> "Texts":
        return cls(strings, strings.hashes())

    @classmethod
    def joined(cls, runs: Sequence["Texts"]) -> "Texts":
        """The runs end to end. All must be slices of the same letters."""
        start = np.concatenate([run.strings.start for run in runs])
        end = np.concatenate([run.strings.end for run in runs])
        hashes = np.concatenate([run.hashes for run in runs])
        return cls(Strings(runs[0].strings.letters, start, end), hashes)

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, which: Indices | Mask | slice) -> "Texts":
        return Texts(self.strings[which], self.hashes[which])

    def among(self, others: "Texts") -> Mask:
        """Which of these are spelled as one of the others."""
        found, _ = HashIndex(others.hashes).find(self.hashes)
        mask = np.zeros(len(self), bool)
        mask[found] = True
        return mask


@frozen(eq=False)
class Stems:
    """Each stem has the key class of its word, and its forms are sought in that class.

    If its entry has parts, it also has what each of them stands for. Whole words have empty stems.
    """

    strings: Strings
    hashes: Hashes
    key_classes: Indices
    parts: Mapping[str, Texts] = field(factory=dict)

    @classmethod
    def of(cls, strings: Strings, key_classes: Indices) -> "Stems":
        return cls(strings, strings.hashes(), key_classes)

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, which: Indices | Mask | slice) -> "Stems":
        parts = {name: texts[which] for name, texts in self.parts.items()}
        return Stems(self.strings[which], self.hashes[which], self.key_classes[which], parts)

    def part(self, name: str) -> Texts:
        return Texts(self.strings, self.hashes) if name == STEM else self.parts[name]

    def shown(self, position: int, entry: Entry, spelling: Spelling) -> tuple[str, dict[str, str]]:
        """One stem as people write it, and by name those of its parts that have letters."""
        parts = {}
        written = [name for options in entry.template.options for name in options.names]
        for name in dict.fromkeys([*written, *self.parts]):
            text = self.part(name).strings.text(position)
            if text and text != NO_TEXT:
                parts[name] = spelling.shown(text)
        return spelling.shown(self.strings.text(position)), parts

    def identities(self) -> Hashes:
        """Hashes that are equal only where the stem, the parts and the key class are."""
        hashes = with_key_classes(self.hashes, self.key_classes)
        for texts in self.parts.values():
            hashes = combined(hashes, texts.hashes)
        return hashes

    def first_of_each(self) -> Indices:
        """The position where each stem first occurs with its parts, in its key class."""
        return HashIndex(self.identities()).firsts()

    def numbered(self) -> Indices:
        """A number for each stem, which the equal stems of its key class share."""
        numbers, _ = numbered_by_count(self.identities())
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
