"""A gold lexicon, laid over a vocabulary so that pairs of keys can be judged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from attrs import frozen

from morphdsl.arrays import Indices, Mask
from morphdsl.constraints.links import Attraction, Groups, Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.errors import MorphError
from morphdsl.files.frequency import frequency_bands
from morphdsl.files.gold import Inflection
from morphdsl.files.languages import list_spelling
from morphdsl.files.text import map_lines
from morphdsl.language.model import WordPair
from morphdsl.language.spelling import Spelling
from morphdsl.matching.vocabulary import Vocabulary
from morphdsl.stemming import snowball_stems

COMMON_WORDS = 5000


@frozen
class Accuracy:
    name: str
    pairs: int  # Only pairs with both words in the gold file are counted.
    precision: float | None
    recall: float
    f1: float
    common_recall: float | None  # This is None if no gold pair is known to be common.


class GoldIndex:
    """The gold words that the vocabulary has, numbered by their spelling.

    Unless a method says that it takes rows, its `Pairs` hold these numbers. So Tisch with Tische
    and tisch with tische are one pair.
    """

    def __init__(self, gold: Sequence[Inflection], vocabulary: Vocabulary, language: str) -> None:
        self.vocabulary, self.language = vocabulary, language
        written = list({entry.form for entry in gold} | {entry.lemma for entry in gold})
        spelled = dict(zip(written, vocabulary.gold_spellings(written), strict=True))
        entries = [(spelled[entry.lemma], spelled[entry.form], entry.left_out) for entry in gold]
        forms: dict[str, set[str]] = defaultdict(set)  # by lemma, which is a form of itself
        for lemma, form, left_out in entries:
            if not left_out:
                forms[lemma] |= {lemma, form}

        spellings = sorted(set(chain.from_iterable(forms.values())))
        which, rows = vocabulary.spelled(spellings)
        known, numbers_of_rows = np.unique(which, return_inverse=True)
        self.words = [spellings[at] for at in known.tolist()]
        places, rows = vocabulary.with_variants(rows)
        self._number_of_row = np.full(len(vocabulary), -1)
        self._number_of_row[rows] = numbers_of_rows[places]
        self.has_row: Mask = self._number_of_row >= 0

        numbers = {word: number for number, word in enumerate(self.words)}
        self.wanted = _lemmas_with_forms(forms, numbers)  # Recall is over these.
        if not len(self.wanted):
            raise MorphError(
                "the vocabulary has no form of the gold file together with its lemma; "
                f"is the file in the language `{language}`?"
            )
        self._paradigms = _linking_all(
            [numbers[form] for form in paradigm if form in numbers] for paradigm in forms.values()
        )
        self.left_out = _left_out(entries, set(self.words))
        # These are the wanted pairs of two common words, or None without frequencies.
        self.common = self._common_pairs()

    def _common_pairs(self) -> Pairs | None:
        """The ranks are wordfreq's, since a vocabulary may be in any order."""
        bands = frequency_bands(self.language, COMMON_WORDS)
        if bands is None:
            return None
        listed = list_spelling(self.language)
        commonest = map_lines(listed.restored, list(chain.from_iterable(bands))[:COMMON_WORDS])
        spelling = self.vocabulary.spelling.with_alike(listed.alike)
        common = set(map_lines(spelling.fold, commonest))
        is_common = np.array([word in common for word in map_lines(spelling.fold, self.words)])
        return self.wanted[is_common[self.wanted.left] & is_common[self.wanted.right]]

    def linked_rows(self, constraints: Constraints) -> Pairs:
        """The attract pairs of gold words, as rows. A pair comes again for each rule."""
        among_gold = constraints.attraction.restricted(self.has_row)
        pairs = Pairs.joined([among_gold.links, among_gold.paradigms.pairs()])
        return pairs.without(constraints.barred)

    def numbered(self, rows: Pairs) -> Pairs:
        """Those of these pairs of rows that join two different gold words."""
        pairs = Pairs(self._number_of_row[rows.left], self._number_of_row[rows.right], rows.rule)
        return pairs[(pairs.left >= 0) & (pairs.right >= 0) & (pairs.left != pairs.right)]

    def rows_of(self, pairs: Pairs) -> tuple[Indices, Indices, Indices]:
        """The pairs in each key class that has both words: which pair, and its two rows."""
        numbers = zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
        return self.vocabulary.locate([(self.words[a], self.words[b]) for a, b in numbers])

    def named(self, pairs: Pairs) -> list[WordPair]:
        shown = self.vocabulary.spelling.shown
        numbers = zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
        return [(shown(self.words[a]), shown(self.words[b])) for a, b in numbers]

    def are_right(self, pairs: Pairs) -> Mask:
        """Which pairs have a lemma in common."""
        return pairs.within(self._paradigms.linking(pairs))

    def accuracy(self, name: str, pairs: Pairs) -> Accuracy:
        pairs = pairs.distinct()
        precision = float(self.are_right(pairs).mean()) if len(pairs) else None
        recall = float(self.wanted.within(pairs).mean())
        f1 = 2 * precision * recall / (precision + recall) if precision else 0.0
        common_recall = float(self.common.within(pairs).mean()) if self.common else None
        return Accuracy(name, len(pairs), precision, recall, f1, common_recall)

    def accuracy_of_stems(self, name: str, stems: Iterable[str]) -> Accuracy:
        """The accuracy of linking all words with one stem or lemma, given for each of `words`."""
        groups = defaultdict(list)
        for number, stem in enumerate(stems):
            groups[stem].append(number)
        return self.accuracy(name, _linking_all(groups.values()).pairs())

    @cached_property
    def snowball(self) -> Accuracy | None:
        stems = snowball_stems(self.words, self.language)
        return None if stems is None else self.accuracy_of_stems("Snowball stemmer", stems)


def gold_words(gold: Iterable[Inflection], spelling: Spelling) -> list[str]:
    """A gold file's words, in lower case because rules do not link Walks with walk."""
    words = []
    for entry in gold:
        if not entry.left_out:
            words += [entry.lemma, entry.form]
    return list(dict.fromkeys(map_lines(spelling.lower, words)))


def _lemmas_with_forms(forms: dict[str, set[str]], numbers: dict[str, int]) -> Pairs:
    """Each known lemma with each of its other known forms, in alphabetical order."""
    pairs = []
    for lemma in forms.keys() & numbers.keys():
        others = forms[lemma] - {lemma}
        pairs += [(numbers[lemma], numbers[form]) for form in others if form in numbers]
    left, right = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
    return Pairs.of_rule(left, right, 0)


def _linking_all(groups: Iterable[list[int]]) -> Attraction:
    groups = [group for group in groups if len(group) > 1]
    members = np.fromiter(chain.from_iterable(groups), np.int64)
    sizes = np.fromiter(map(len, groups), np.int64)
    return Attraction(paradigms=Groups(members, sizes, np.zeros_like(sizes)))


def _left_out(entries: list[tuple[str, str, str | None]], known: set[str]) -> dict[str, int]:
    """How many distinct pairs of a lemma and another form are not counted, for each reason."""
    reasons: dict[WordPair, str | None] = {}
    for lemma, form, left_out in entries:
        if form == lemma:
            continue
        if left_out:
            reasons.setdefault((lemma, form), left_out)  # Another line may still bring it in.
        elif lemma not in known:
            reasons[lemma, form] = "whose lemma is not in the vocabulary"
        elif form not in known:
            reasons[lemma, form] = "whose form is not in the vocabulary"
        else:
            reasons[lemma, form] = None
    return dict(Counter(reason for reason in reasons.values() if reason).most_common())
