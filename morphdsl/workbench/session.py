"""A rule file that is being edited, with the results of its latest text that could be read."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock

from attrs import evolve, field, frozen

from morphdsl.analysis import Analysis
from morphdsl.arrays import Indices
from morphdsl.constraints.compiler import links_by_rule, sources_of
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Sources
from morphdsl.constraints.resolving import resolve
from morphdsl.errors import MorphError
from morphdsl.keys import Keys
from morphdsl.language.diagnostics import MOST_SHOWN, RuleError
from morphdsl.workbench.check import CheckResult, check_links
from morphdsl.workbench.document import Document
from morphdsl.workbench.key_source import KeySource
from morphdsl.workbench.missed_links import MissedLink, missed_links
from morphdsl.workbench.pair_lists import (
    ListedPair,
    Similarity,
    commonest_first,
    commonness_ranks,
    pairs_of_rule,
    with_doubts,
)
from morphdsl.workbench.revision import Revision
from morphdsl.workbench.tally import Changes, Tally

_INSPECTED_PAIRS = 400  # Doubtful pairs are looked for among this many of a rule's commonest.


@frozen(eq=False)
class Results:
    """What one text of the rules makes of the vocabulary."""

    revision: Revision
    vocabulary_name: str
    tally: Tally
    changes: Changes | None  # This is None if no earlier text differs from this one.
    earlier: "Results | None"
    lock: Lock = field(factory=Lock)  # Hold this while putting questions to the analysis.

    @property
    def analysis(self) -> Analysis:
        return self.revision.analysis()

    def pairs(
        self, rule: str, count: int, similarity: Similarity | None = None
    ) -> list[ListedPair]:
        """At least `count` of a rule's pairs if it has so many, with the doubtful ones marked."""
        constraints, count = self.tally.constraints, max(count, _INSPECTED_PAIRS)
        pairs = pairs_of_rule(constraints, rule, self._ranks, count)
        listed = commonest_first(constraints, pairs, self._ranks, count)
        return with_doubts(constraints, listed, similarity)

    def gained(self, count: int) -> list[ListedPair]:
        pairs = self.changes.gained if self.changes else Pairs.joined()
        return commonest_first(self.tally.constraints, pairs, self._ranks, count)

    def lost(self, count: int) -> list[ListedPair]:
        if self.changes is None or self.earlier is None:
            return []
        earlier = self.earlier.tally.constraints
        return commonest_first(earlier, self.changes.lost, self._ranks, count)

    def words_that_start(self, start: str, count: int) -> list[str]:
        """The commonest keys whose words start with a text."""
        keys = self.analysis.keys
        rows = [row for row, word in enumerate(keys.words) if word.startswith(start)]
        return [keys[rows[at]] for at in self._ranks[rows].argsort()[:count]]

    def near_misses(self, word: str) -> list[MissedLink]:
        return missed_links(self.analysis, self.tally.constraints, word, self._ranks)

    @property
    def _ranks(self) -> Indices:
        return commonness_ranks(self.analysis.keys, self.analysis.rules.language)


@frozen(kw_only=True)
class _GivenKeys(KeySource):
    """Keys that have been read already, and that serve for any language."""

    keys: Keys
    name: str

    def load(self, language: str) -> tuple[Keys, str]:
        return self.keys, self.name


class Session:
    """Each new text cancels the work on the one before. Any thread may call any method."""

    def __init__(self, path: Path, keys: Keys | None = None, keys_name: str = "") -> None:
        """Without keys, the rules are tried on wordfreq's list for their language."""
        source = KeySource() if keys is None else _GivenKeys(keys=keys, name=keys_name)
        self.path = path
        self.results: Results | None = None  # They stay while later texts have mistakes.
        self._document = Document(source)
        self._lock = Lock()
        self._parsing = Lock()
        self._unfinished: Revision | None = None
        self._edit = ""
        self._before_edit: Results | None = None

    def revise(self, text: str, edit: str) -> Revision:
        """Take a new text, at once. Texts with the same name for their `edit` count as one edit."""
        with self._lock:
            self.cancel()
            is_new = self.results is None or self.results.revision.text != text
            if is_new and edit != self._edit:
                self._edit = edit
                # The copy forgets the edit before, so that old results are freed.
                self._before_edit = self.results and evolve(self.results, earlier=None)
            self._unfinished = Revision(text, self.path, self._document)
            return self._unfinished

    def cancel(self) -> None:
        if revision := self._unfinished:
            revision.cancel()

    def quick_check(self, text: str) -> tuple[Revision, CheckResult]:
        """What can be said about a text without waiting for the vocabulary."""
        revision = Revision(text, self.path, self._document)
        return revision, revision.quick_check()

    def check(self, revision: Revision) -> tuple[CheckResult, Results | None]:
        """Do the slow work for a text. It raises `Cancelled` if a newer one comes."""
        try:
            checked, results = self._check_and_count(revision)
        except RuleError as error:
            return CheckResult(0, error.diagnostics[:MOST_SHOWN]), None
        except MorphError as error:  # There is no word list, or there are too many pairs.
            checked = revision.quick_check()
            return evolve(checked, skipped=f"not tried on a vocabulary: {error}"), None
        with self._lock:
            revision.stop_if_cancelled()
            self.results, self._unfinished = results, None
            self._before_edit = self._before_edit or results
        return checked, results

    def _check_and_count(self, revision: Revision) -> tuple[CheckResult, Results]:
        with self._parsing:  # Texts that go out of date while they wait here are never parsed.
            revision.stop_if_cancelled()
            analysis = revision.analysis()
        links = links_by_rule(analysis)
        sources = sources_of(analysis, links)
        revision.stop_if_cancelled()
        # The tests run mostly in Python and the counting in NumPy, so two threads save time.
        with ThreadPoolExecutor(1) as pool:
            counting = pool.submit(self._count, revision, sources)
            return check_links(analysis, links, sources), counting.result()

    def _count(self, revision: Revision, sources: Sources) -> Results:
        before, name = self._before_edit, self._document.vocabulary_name
        constraints = resolve(sources)
        revision.stop_if_cancelled()
        if before is None or before.tally.constraints.keys is not constraints.keys:
            return Results(revision, name, Tally.of(constraints), None, None)
        tally, changes = before.tally.revised(constraints, revision.stop_if_cancelled)
        is_edited = revision.rules.text != before.revision.rules.text
        return Results(revision, name, tally, changes if is_edited else None, before)
