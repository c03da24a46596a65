"""One state of a rule file that is being edited, and what can be said about it."""

from functools import cached_property
from pathlib import Path
from threading import Event

from morphdsl.analysis import Analysis
from morphdsl.constraints.compiler import constraints_of
from morphdsl.constraints.summary import RuleCounts, count_by_rule
from morphdsl.errors import Cancelled, MorphError
from morphdsl.language.checker import parse_rules
from morphdsl.language.diagnostics import MOST_SHOWN, RuleError, Source, Span, mistake
from morphdsl.language.loader import LARGEST_RULE_FILE, Loader, bundled_folder
from morphdsl.language.model import Rule, RuleSet
from morphdsl.language.nodes import Include
from morphdsl.language.parser import parse
from morphdsl.workbench.check import CheckResult, check_analysis, check_without_vocabulary
from morphdsl.workbench.document import Document

_SAMPLE_PAIRS = 8


class Revision:
    def __init__(self, text: str, path: Path, document: Document) -> None:
        self.text = text
        self.path = path.absolute()
        self.document = document
        self._analysis: Analysis | None = None
        self._cancelled = Event()

    def cancel(self) -> None:
        """Stop the matching for this text, since a newer one has come. Any thread may call it."""
        self._cancelled.set()

    def stop_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def quick_check(self) -> CheckResult:
        """All that `morphdsl check` finds without a vocabulary."""
        try:
            return check_without_vocabulary(self.rules, self._cancelled)
        except RuleError as error:
            return CheckResult(0, error.diagnostics[:MOST_SHOWN])
        except MorphError as error:
            return CheckResult(0, [], f"not checked: {error}")

    def full_check(self) -> CheckResult:
        try:
            return check_analysis(self.analysis())
        except RuleError as error:  # The file has a mistake, or a rule has reached a limit.
            return CheckResult(0, error.diagnostics[:MOST_SHOWN])
        except MorphError as error:
            quick = self.quick_check()
            if quick.skipped:
                return quick
            skipped = f"not tried on a vocabulary: {error}"
            return CheckResult(quick.tests, quick.diagnostics, skipped)

    def rule_at(self, line: int) -> Rule | None:
        """The rule written on this line, counted from 1, if the file has no syntax errors."""
        try:
            own = [rule for rule in self.rules.rules if self.holds(rule.span)]
        except MorphError:
            return None
        for rule in own:
            if rule.span.line <= line <= rule.span.line + rule.span.text.count("\n"):
                return rule
        return None

    def describe(self, rule: Rule) -> str:
        """Markdown: the pairs that `morphdsl compile` counts under a rule."""
        try:
            made = self._yields[rule.name]
        except MorphError as error:
            return f"**{rule.name}**: no pairs to show: {error}"
        heading = (
            f"**{rule.name}**: {made.pairs:,} {made.relation} pair{'' if made.pairs == 1 else 's'}"
            f" among the {len(self.analysis().keys):,} words of `{self.document.vocabulary_name}`"
        )
        return "\n".join([heading, "", *(f"- `{a}` – `{b}`" for a, b in made.examples)])

    def holds(self, span: Span) -> bool:
        """Whether a place is in this file, and not in one that it includes."""
        return span.source.name == str(self.path)

    def include_of(self, span: Span) -> Span:
        """The `include` line that leads to a place in another file."""
        return self._includes.get(file_of(span).resolve(), Span(self.source, 0, 0))

    @cached_property
    def source(self) -> Source:
        text = self.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return Source(str(self.path), text)

    @cached_property
    def _includes(self) -> dict[Path, Span]:
        leads: dict[Path, Span] = {}
        for statement in parse(self.source, []):
            if isinstance(statement, Include):
                loader = Loader()
                loader.load(Source(str(self.path), statement.span.text), self.path)
                leads = dict.fromkeys(loader.files, statement.span) | leads
        return leads

    @cached_property
    def rules(self) -> RuleSet:
        if len(self.source.text) > LARGEST_RULE_FILE:
            message = f"the file is longer than {LARGEST_RULE_FILE:,} characters"
            raise mistake(Span(self.source, 0, 0), message, "is it a rule file?")
        return parse_rules(self.text, self.path)

    @cached_property
    def _yields(self) -> dict[str, RuleCounts]:
        made = constraints_of(self.analysis())
        return {found.rule: found for found in count_by_rule(made, made.attract, _SAMPLE_PAIRS)}

    def analysis(self) -> Analysis:
        if self._analysis is None:
            self._analysis = self.document.analyse(self.rules, self._cancelled)
        return self._analysis


def file_of(span: Span) -> Path:
    """Bundled files go by their short names, and all others by an absolute path."""
    return bundled_folder() / span.source.name
