"""Counting the matcher's work, so that it can be cancelled and cannot go on without end.

How long a rule takes depends on the vocabulary, so no check of the file alone can bound it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, get_ident

from morphdsl.errors import Cancelled
from morphdsl.language.diagnostics import Diagnostic, RuleError, mistake
from morphdsl.language.model import Rule

# A step is one word or form in one pass over an array. These limits are for each word.
MOST_STEPS = 600
MOST_FOUND = 20
FEWEST_WORDS = 500_000  # A smaller vocabulary has the limits of one of this size.
STEPS_FOR_A_SEARCH = 8  # Looking for letters anywhere in a word takes a pass for each place.
_STEPS_FOR_A_PASS = 2000  # NumPy's own cost for a pass, however short.


class Effort:
    """Only what is done inside `for_rule` counts towards the limits. Any thread may call it."""

    def __init__(self, words: int, cancelled: Event) -> None:
        self._words = max(words, FEWEST_WORDS)
        self._cancelled = cancelled
        # Each thread writes only its own counts, so no lock is needed.
        self._rule_of_thread: dict[int, Rule] = {}
        self._steps: dict[int, int] = {}
        self._kept: dict[int, int] = {}
        self._refusal: list[Diagnostic] = []

    @contextmanager
    def for_rule(self, rule: Rule) -> Iterator[None]:
        if self._refusal:  # Once a limit is reached, later rules would only use up memory.
            raise RuleError(self._refusal)
        self._rule_of_thread[get_ident()] = rule
        try:
            yield
        except RuleError as error:
            self._refusal = error.diagnostics
            raise
        finally:
            del self._rule_of_thread[get_ident()]

    def spend(self, steps: int) -> None:
        """Call this before each pass over so many words or forms."""
        if self._cancelled.is_set():
            raise Cancelled
        rule = self._rule_of_thread.get(get_ident())
        if rule and _added(self._steps, steps + _STEPS_FOR_A_PASS) > MOST_STEPS * self._words:
            raise mistake(
                rule.span,
                f"by rule `{rule.name}`, matching took over {MOST_STEPS:,} steps for each word",
                "merge rules that have the same left side, give it an ending, or use fewer slots",
            )

    def check_found(self, forms: int) -> None:
        """Call this as forms are found, with the number that one entry has so far."""
        rule = self._rule_of_thread.get(get_ident())
        if rule and forms + _added(self._kept, 0) > MOST_FOUND * self._words:
            raise mistake(
                rule.span,
                f"by rule `{rule.name}`, over {MOST_FOUND * self._words:,} forms have been found",
                "each word on the left is linked with every form on the right; "
                "narrow the rule with conditions, or list the words in separate entries",
            )

    def count_linked(self, forms: int, heads: int) -> None:
        """Call this with what an entry has linked in the end. A head takes thrice the memory."""
        _added(self._kept, forms + 3 * heads)


def _added(counts: dict[int, int], more: int) -> int:
    """Add to this thread's count, and return the total of all threads."""
    thread = get_ident()
    counts[thread] = counts.get(thread, 0) + more
    return sum(list(counts.values()))
