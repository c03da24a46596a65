"""Finding the words that an entry may match, and keeping them for the next entry or edit."""

from collections.abc import Mapping

import numpy as np

from morphdsl.arrays import distinct_pairs
from morphdsl.language.model import Entry, Template
from morphdsl.language.patterns import STEM, Part, Pattern
from morphdsl.matching.recogniser import most_words_fitting, recognise
from morphdsl.matching.speller import Speller
from morphdsl.matching.stems import Candidates
from morphdsl.matching.vocabulary import Vocabulary

# An entry is matched from its forms if it has few, and its heads are so many times as common.
_MOST_RARE_FORMS = 100
_RARITY = 6
_KEPT_FOR_A_WORD = 6  # This bounds the memory of the candidates that are kept.

# Entries share their candidates if they have one template, and one set of forms if those are rare.
Source = tuple[Template, Pattern | None]


class CandidateFinder:
    def __init__(
        self, vocabulary: Vocabulary, speller: Speller, earlier: Mapping[Source, Candidates]
    ) -> None:
        self._vocabulary = vocabulary
        self._speller = speller
        self.kept = dict(earlier)
        self._kept_size = sum(map(_size, self.kept.values()))

    def of(self, entry: Entry) -> Candidates:
        """The candidates of an entry, always in the same order."""
        is_rare = self._forms_are_rare(entry)
        source = entry.template, entry.forms if is_rare else None
        if source in self.kept:
            return self.kept[source]
        candidates = self._heads_of_forms(entry) if is_rare else self.fitting(entry.template)
        size, words = _size(candidates), len(self._vocabulary)
        if size <= words and self._kept_size < _KEPT_FOR_A_WORD * words:
            self.kept[source] = candidates
            self._kept_size += size
        return candidates

    def fitting(self, template: Template) -> Candidates:
        return recognise(self._vocabulary, template, self._speller.effort)

    def _forms_are_rare(self, entry: Entry) -> bool:
        """Whether far fewer words fit the right of the arrow than the left, as in `~ -> ~ness`."""
        size = entry.forms.measure
        if entry.head is None or size.sure_names != {STEM} or size.parts != {Part(STEM)}:
            return False
        if entry.names != {STEM} or size.forms > _MOST_RARE_FORMS:
            return False
        heads = most_words_fitting(self._vocabulary, entry.head)
        return _RARITY * most_words_fitting(self._vocabulary, entry.forms) < heads

    def _heads_of_forms(self, entry: Entry) -> Candidates:
        """The candidates that have a form, found by starting from the forms."""
        assert entry.head is not None
        stems = self.fitting(Template(entry.forms)).stems
        stems = stems[stems.first_of_each()]
        owners, rows = self._speller.found_forms(entry.head, stems)
        rows, owners = distinct_pairs(rows, owners)
        return Candidates(rows, stems[owners], np.arange(len(rows)))


def _size(candidates: Candidates) -> int:
    return len(candidates) * (1 + len(candidates.stems.parts))
