"""The keys of a space or a word list, and the word that each key stands for.

A key is the text as it is stored, such as `en_Walks` or `слово_NOUN`. Its word is what is left
without the tag. Every look-up of a word that someone typed or listed goes through `Keys`.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import overload

import numpy as np
from numpy.typing import NDArray

from morphdsl.errors import MorphError
from morphdsl.files.frequency import DefaultWords, wordfreq_frequencies
from morphdsl.files.languages import ListSpelling
from morphdsl.files.text import map_lines

# In each expression, group 1 is the language prefix or the tag's separator. It fills `{0}`.
_USUAL_PATTERNS = [
    (re.compile(r"([a-z]{2,3}[_:]|/c/[a-z]{2,3}/).+"), "{0}{{word}}"),
    (re.compile(r".+([_|/])[A-Z]+"), "{{word}}{0}{{tag}}"),
]
_SAMPLE = 2000
# These are the ways in which a key can differ from a typed word, from the least to the most.
_SAME, _OTHER_NORMAL_FORM, _OTHER_CASE, _OTHER_CAPITALS = range(4)
_FEW_TEXTS = 5
# One key with a combining mark puts its whole batch on the slow path of normalising.
_FOLDED_AT_ONCE = 256


class Keys(Sequence[str]):
    """A sequence of keys. A key's position is its row. What is derived from them is kept."""

    def __init__(self, texts: Sequence[str], pattern: str | None = None) -> None:
        # An array of NumPy or pandas lacks some methods of a sequence.
        self.texts: Sequence[str] = texts.tolist() if hasattr(texts, "tolist") else texts
        self.pattern = pattern or None
        self._expression = _compiled(pattern) if pattern else None

    @classmethod
    def of(cls, keys: Sequence[str], pattern: str | None = None) -> "Keys":
        """Keys from a caller's list. `Keys` are used as they are, unless the pattern is new."""
        if not isinstance(keys, Keys):
            return cls(keys, pattern)
        return keys if pattern in (None, keys.pattern) else cls(keys.texts, pattern)

    def __reduce__(self) -> tuple[type["Keys"], tuple[Sequence[str], str | None]]:
        # A pickle leaves the indexes out, because another process hashes strings differently.
        return Keys, (self.texts, self.pattern)

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __contains__(self, key: object) -> bool:
        return key in self.rows

    @overload
    def __getitem__(self, row: int) -> str: ...
    @overload
    def __getitem__(self, row: slice) -> Sequence[str]: ...
    def __getitem__(self, row: int | slice) -> str | Sequence[str]:
        return self.texts[row]

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of each key, exactly as it is stored."""
        return dict(zip(self.texts, range(len(self.texts)), strict=True))

    @property
    def words(self) -> Sequence[str]:
        """The word in each key. A key that does not fit the pattern has the empty word."""
        return self._words_and_tags[0]

    @property
    def words_or_texts(self) -> Sequence[str]:
        """Like `words`, but a text that does not fit the pattern is taken for a bare word."""
        if self.pattern is None:
            return self.texts
        return [word or text for word, text in zip(self.words, self.texts, strict=True)]

    @property
    def tags(self) -> Sequence[str] | None:
        """The tag in each key, or None if the pattern has no place for one."""
        return self._words_and_tags[1] if self.has_tags else None

    @property
    def list_spelling(self) -> ListSpelling | None:
        """How the keys differ from real spelling, if they are wordfreq's list."""
        return self.texts.spelling if isinstance(self.texts, DefaultWords) else None

    @property
    def has_tags(self) -> bool:
        return self.pattern is not None and "{tag}" in self.pattern

    @cached_property
    def _words_and_tags(self) -> tuple[Sequence[str], Sequence[str]]:
        if self._expression is None:
            return self.texts, ()
        matches = [self._expression.fullmatch(key) for key in self.texts]
        words = [match["word"] if match else "" for match in matches]
        if not self.has_tags:
            return words, ()
        return words, [match["tag"] if match else "" for match in matches]

    def word_in(self, text: str) -> str:
        """The word in a typed key. A text that does not fit the pattern is a word already."""
        match = self._expression.fullmatch(text) if self._expression else None
        return match["word"] if match else text

    def key_for(self, text: str) -> str | None:
        """The key that a typed word or key would have here; None if it needs a tag."""
        if self._expression is None or not text or self._expression.fullmatch(text):
            return text
        if self.pattern is None or self.has_tags:
            return None
        return self.pattern.replace("{word}", text)

    def exact_row(self, text: str) -> int | None:
        """The row of a key, or of a word that needs no tag. Only the normal form may differ."""
        for spelling in (text, _composed(text), unicodedata.normalize("NFD", text)):
            if spelling in self.rows:
                return self.rows[spelling]
            key = self.key_for(spelling)
            if key in self.rows:
                return self.rows[key]
        return None

    def find(self, texts: Iterable[str], *, exact_first: bool = True) -> dict[str, int]:
        """The row for each of these words or keys that has one.

        The same spelling comes first, and then one that differs only in case. Among equally good
        keys the earliest wins, since most spaces put the commonest first. Without `exact_first`
        case is ignored altogether, so `haus` finds Haus if that is the earlier key.

        The keys are indexed once, so later calls are cheap.
        """
        wanted = [text for text in dict.fromkeys(texts) if text]
        # A few exact keys, as typed on a command line, are found sooner than an index is built.
        is_few = len(wanted) <= _FEW_TEXTS
        if exact_first and is_few and all(text in self.texts for text in wanted):
            return {text: self.texts.index(text) for text in wanted}
        rows: dict[str, int] = {}
        distances: dict[str, int] = {}
        for index in self._caseless_indexes:
            for text, row in index.candidates(wanted):
                distance = _distance(text, index.spellings[row], exact_first)
                if distance is not None and (text not in rows or distance < distances[text]):
                    rows[text], distances[text] = row, distance
        return rows

    @cached_property
    def _caseless_indexes(self) -> list["_CaselessIndex"]:
        # A whole key that was typed beats a key's word, so the keys are searched first.
        indexes = [_CaselessIndex(self.texts)]
        if self.pattern:
            indexes.append(_CaselessIndex(self.words))
        return indexes

    def zipf(
        self, language: str | None, counts: Mapping[str, float] | None = None
    ) -> NDArray[np.float64]:
        """log10 of each key's occurrences in a billion words, by the counts or else by wordfreq."""
        if counts is not None:
            keys_and_words = zip(self.texts, self.words, strict=True)
            found = [counts.get(key) or _count_of(word, counts) for key, word in keys_and_words]
            if self.texts and not any(found):
                listed, wanted = ", ".join(islice(counts, 5)), ", ".join(self.texts[:5])
                raise MorphError(
                    f"the counts, which start with {listed}, have none of the words, such as "
                    f"{wanted}. Are they in the same language?"
                )
            shares = np.maximum(found, 0) / max(sum(counts.values()), 1e-300)
            zipf: NDArray[np.float64] = np.log10(1 + shares * 1e9)
            return zipf
        frequencies = wordfreq_frequencies(language) if language else None
        if frequencies is None:
            lacking = f"wordfreq has none for `{language}`" if language else "no language is named"
            raise MorphError(
                f"this needs word frequencies, and {lacking}; "
                "give --language CODE, or --counts FILE with a word and its count on each line"
            )
        return frequencies.of(self.words)

    def common_zipf(self, language: str | None, most_words: int) -> NDArray[np.float64]:
        """Zipf frequencies of wordfreq's commonest words alone. All other keys get 0.

        wordfreq has one figure for house, House and HOUSE. Most of it belongs to the key that comes
        first, so each later one counts as ten times as rare.
        """
        frequencies = wordfreq_frequencies(language, most_words) if language else None
        if frequencies is None:
            return np.zeros(len(self))
        return frequencies.of(self.words, penalty_per_repeat=1)

    def likely_pattern(self, language: str | None = None) -> str | None:
        """The pattern that most keys seem to follow, if they look tagged."""
        sample = self.texts[:: max(1, len(self) // _SAMPLE)]
        for expression, template in _USUAL_PATTERNS:
            matches = map(expression.fullmatch, sample)
            marks = Counter(match[1] for match in matches if match)
            if 2 * marks.total() > len(sample):
                own = [mark for mark in marks if language and language in re.split(r"[_:/]", mark)]
                return template.format(own[0] if own else marks.most_common(1)[0][0])
        return None

    def pattern_hint(self, language: str | None = None) -> str:
        """A sentence for an error message, if the keys look tagged in another way than was said."""
        likely = self.likely_pattern(language)
        if likely in (None, self.pattern):
            return ""
        return f"The keys look tagged: try --key-pattern '{likely}'."


class _CaselessIndex:
    """The rows of some spellings, by the hash of their caseless form.

    Two sorted arrays are quicker to build than a dict, and take a tenth of its memory.
    """

    def __init__(self, spellings: Sequence[str]) -> None:
        self.spellings = spellings
        hashes = _caseless_hashes(spellings)
        self._rows = np.argsort(hashes)
        self._hashes = hashes[self._rows]

    def candidates(self, texts: Sequence[str]) -> Iterator[tuple[str, int]]:
        """Each text with each row that may differ from it only in case, earliest row first."""
        hashes = _caseless_hashes(texts)
        starts = np.searchsorted(self._hashes, hashes, side="left").tolist()
        stops = np.searchsorted(self._hashes, hashes, side="right").tolist()
        for text, start, stop in zip(texts, starts, stops, strict=True):
            for row in sorted(self._rows[start:stop].tolist()):
                yield text, row


def _caseless_hashes(texts: Sequence[str]) -> NDArray[np.int64]:
    hashes = np.empty(len(texts), np.int64)
    for start in range(0, len(texts), _FOLDED_AT_ONCE):
        caseless = map_lines(_caseless, texts[start : start + _FOLDED_AT_ONCE])
        hashes[start : start + len(caseless)] = np.fromiter(map(hash, caseless), np.int64)
    return hashes


def _compiled(pattern: str) -> re.Pattern[str]:
    parts = re.split(r"(\{\w*\})", pattern)
    fields = parts[1::2]
    if sorted(fields) not in (["{word}"], ["{tag}", "{word}"]):
        raise MorphError(
            f"the key pattern `{pattern}` needs {{word}} once, and may have {{tag}} once, "
            "as in 'en_{word}' or '{word}_{tag}'"
        )
    groups = {"{word}": "(?P<word>.+)", "{tag}": "(?P<tag>.+?)"}
    return re.compile("".join(groups.get(part) or re.escape(part) for part in parts))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _count_of(word: str, counts: Mapping[str, float]) -> float:
    """The count of a word, in whichever normal form it is listed."""
    decomposed = unicodedata.normalize("NFD", word)
    return counts.get(word) or counts.get(_composed(word)) or counts.get(decomposed, 0)


def _lower(text: str) -> str:
    # Python lowers İ to i with a second dot above it, which no word has.
    return _composed(text).lower().replace("i\u0307", "i")


def _caseless(text: str) -> str:
    """Equal for all spellings that could differ only in case. I is the capital of both i and ı."""
    return _composed(text).casefold().replace("ı", "i").replace("i\u0307", "i")


def _distance(text: str, spelling: str, exact_first: bool) -> int | None:
    """How far apart two spellings with one caseless form are; None if they are different words."""
    if exact_first and text == spelling:
        return _SAME
    text, spelling = _composed(text), _composed(spelling)
    if exact_first and text == spelling:
        return _OTHER_NORMAL_FORM
    if _lower(text) == _lower(spelling):
        return _OTHER_CASE
    # IŞIK is ışık and STRASSE is Straße, but ılık is not ilik, and Masse is not Maße.
    if text == spelling.upper() or spelling == text.upper():
        return _OTHER_CAPITALS
    # Likewise Işık is ışık, where only the first letter is a capital.
    has_capital = text[:1].isupper() or spelling[:1].isupper()
    if has_capital and text[:1].upper() == spelling[:1].upper() and text[1:] == spelling[1:]:
        return _OTHER_CAPITALS
    return None
