"""What is kept for an open file from one edit to the next."""

from functools import lru_cache
from threading import Event, Lock

from attrs import evolve

from morphdsl.analysis import Analysis
from morphdsl.keys import Keys
from morphdsl.language.model import RuleSet
from morphdsl.workbench.key_source import KeySource


class Document:
    """Keeps the latest analysis, so that an edit redoes only the rules that it affects."""

    def __init__(self, source: KeySource) -> None:
        self._source = source
        self._latest: Analysis | None = None
        self._lock = Lock()
        self.vocabulary_name = ""

    def analyse(self, rules: RuleSet, cancelled: Event | None = None) -> Analysis:
        path = self._source.path
        with self._lock:  # An edit that comes while the keys are being indexed waits for them.
            modified = path.stat().st_mtime_ns if path and path.exists() else 0
            keys, self.vocabulary_name = _load(self._source, rules.language, modified)
            if self._latest is not None and self._latest.keys is keys:
                self._latest = self._latest.revised(rules, cancelled)
            else:
                self._latest = Analysis(rules, keys, cancelled=cancelled)
            return self._latest


@lru_cache(maxsize=4)
def _load(source: KeySource, language: str, modified: int) -> tuple[Keys, str]:
    """The time of modification is an argument so that an edited file is read again."""
    return evolve(source).load(language)  # A copy has not yet read the file.
