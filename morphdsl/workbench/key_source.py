"""Where a command gets the keys that it tries rules on."""

from functools import cached_property
from pathlib import Path

from attrs import frozen

from morphdsl.files.frequency import load_word_list
from morphdsl.files.lists import WordList, read_words
from morphdsl.keys import Keys


@frozen
class KeySource:
    """A vocabulary file or, without one, wordfreq's list; and the pattern of its keys."""

    path: Path | None = None
    pattern: str | None = None

    def __attrs_post_init__(self) -> None:
        Keys((), self.pattern)  # A bad pattern is refused now, before any file is read.

    def load(self, language: str) -> tuple[Keys, str]:
        """The keys, and the name by which messages call them."""
        words = self._listed or load_word_list(language)
        return Keys(words.words, self.pattern), words.name

    @cached_property
    def _listed(self) -> WordList | None:
        """The file is read once for all rule files, since it may be a pipe."""
        return read_words(self.path) if self.path else None
