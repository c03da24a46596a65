"""The paradigm of a reading as tables, laid out as the rule wrote them. They are plain data."""

from collections.abc import Iterable, Iterator

import numpy as np
from attrs import frozen

from morphdsl.analysis import Analysis, Reading
from morphdsl.arrays import among
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints
from morphdsl.constraints.never import never_line
from morphdsl.constraints.resolving import ALSO_REPELS, NEVER
from morphdsl.language.model import Entry, Rule
from morphdsl.language.patterns import Label, label_text
from morphdsl.matching.matches import Match
from morphdsl.workbench.steps import Step, quotation

_MOST_FORMS = 120  # A larger paradigm shows only its known forms.
_MOST_ROWS = 24  # So does one with a longer table, if most of its forms are unknown.


@frozen
class TableForm:
    form: str
    known: bool
    kept_out: Step | None = None  # This says what keeps a known form out of the paradigm.


@frozen
class TableRow:
    label: str
    cells: list[list[TableForm]]  # There is a cell for each column.


@frozen
class Table:
    title: str
    columns: list[str]  # A table without a heading has one column, whose name is empty.
    rows: list[TableRow]
    rule: str
    is_added: bool  # Its rule adds these forms with `extends`.
    is_complete: bool  # If it is not, it has only the forms that the vocabulary has.


@frozen
class Paradigm:
    """One reading of a word, with all the forms of its lemma."""

    lemma: str
    stem: str
    parts: dict[str, str]
    labels: list[str]  # These are the word's own.
    rule: str
    place: str
    tables: list[Table]


@frozen(eq=False)
class _Group:
    """A matched word with its forms."""

    rule: Rule
    entry: Entry
    match: Match
    number: int

    @property
    def head(self) -> int:
        return int(self.match.heads.rows[self.number])


def paradigms_of(
    analysis: Analysis, constraints: Constraints, row: int, known_keys: int
) -> list[Paradigm]:
    """A paradigm for each reading of a word, the likeliest first.

    Only the first `known_keys` keys are the user's. Any others were added to answer the question.
    """
    paradigms = []
    for reading in analysis.readings(row):
        lemma_row = int(analysis.lexemes.lemma_rows[reading.lexemes[0]])
        speller = _TableSpeller(analysis, constraints, known_keys, row, lemma_row)
        tables: list[Table] = []
        for groups in _groups_by_rule(analysis, reading):
            tables += speller.tables(groups, tables)
        rule, labels = reading.rule, list(reading.labels)
        paradigms.append(
            Paradigm(
                reading.lemma,
                reading.stem,
                reading.parts,
                labels,
                rule.name,
                str(rule.span),
                tables,
            )
        )
    return paradigms


def forms_in(tables: Iterable[Table]) -> Iterator[TableForm]:
    for table in tables:
        for row in table.rows:
            for cell in row.cells:
                yield from cell


def _groups_by_rule(analysis: Analysis, reading: Reading) -> Iterator[list[_Group]]:
    """The groups of a reading's lexemes, and then those of each rule that extends them."""
    by_rule: dict[str, list[_Group]] = {}
    for lexeme in reading.lexemes:
        block = analysis.lexemes.block_of(lexeme)
        group = _Group(block.rule, block.entry, block.match, lexeme - block.first)
        by_rule.setdefault(block.rule.name, []).append(group)
    yield from by_rule.values()

    for rule in analysis.rules.rules:
        if not rule.extends or rule.name in analysis.rules.left_out:
            continue
        lexemes, rows = analysis.lexemes.extended_by(rule)
        hosts = np.sort(rows[among(lexemes, np.sort(reading.lexemes))])
        groups = []
        for entry, match in zip(rule.entries, analysis.matches(rule), strict=True):
            for number in np.flatnonzero(among(match.heads.rows, hosts)).tolist():
                groups.append(_Group(rule, entry, match, number))
        if groups:
            yield sorted(groups, key=lambda group: group.head)


@frozen
class _TableSpeller:
    analysis: Analysis
    constraints: Constraints
    known_keys: int
    word: int
    lemma: int  # This is -1 if the vocabulary lacks the lemma.

    def tables(self, groups: list[_Group], above: list[Table]) -> list[Table]:
        """The tables of some groups of one rule."""
        rule = groups[0].rule
        is_complete = sum(group.entry.forms.measure.forms for group in groups) <= _MOST_FORMS
        linked_above = {form.form for form in forms_in(above) if not form.kept_out}
        forms = []
        for group in groups:
            for labels, text, row in self._spelled(group, is_complete):
                form = self._form(group, text, row)
                # A form that is in the paradigm already cannot be kept out of it.
                if not (form.kept_out and form.form in linked_above):
                    forms.append((labels, form))
        laid_out = _laid_out(forms)
        is_sparse = 2 * sum(form.known for _, form in forms) < len(forms)
        if is_sparse and any(len(rows) > _MOST_ROWS for rows in laid_out.values()):
            is_complete, word = False, self.analysis.keys[self.word]
            laid_out = _laid_out(pair for pair in forms if pair[1].known or pair[1].form == word)
        return [
            Table(title, list(columns), rows, rule.name, bool(rule.extends), is_complete)
            for (title, columns), rows in laid_out.items()
        ]

    def _form(self, group: _Group, text: str, row: int | None) -> TableForm:
        if row is None:
            return TableForm(self.analysis.vocabulary.key_like(group.head, text), False)
        return TableForm(self.analysis.keys[row], row < self.known_keys, self._kept_out(group, row))

    def _spelled(
        self, group: _Group, is_complete: bool
    ) -> list[tuple[tuple[Label, ...], str, int | None]]:
        """Each form's labels, spelling and row. Added forms are labelled with their host."""
        stem = group.match.heads.stems[group.number : group.number + 1]
        head = self.analysis.keys[group.head]
        start = (Label(head),) if group.rule.extends else ()
        forms = []
        for form in self.analysis.speller.spell_out(group.entry.labelled, stem, not is_complete):
            is_host = group.rule.extends and form.row == group.head
            if (is_complete or form.row is not None) and not is_host:
                forms.append(((*start, *form.labels), form.text, form.row))
        # The lemma stands above a table, and so it needs no place among labelled forms.
        is_above = group.head == self.lemma and group.entry.labelled.measure.has_labels
        if not (group.rule.extends or is_above or any(row == group.head for _, _, row in forms)):
            forms.insert(0, ((), head, group.head))
        return forms

    def _kept_out(self, group: _Group, row: int) -> Step | None:
        candidate = group.match.heads.ids[group.number]
        for exception, removed in zip(group.rule.exceptions, group.match.removed, strict=True):
            if row in removed.rows[removed.candidate_ids == candidate]:
                text = f"kept out by {quotation(exception.span)}"
                return Step(text, group.rule.name, str(exception.span))
        for other in dict.fromkeys((self.lemma, self.word)):
            if other >= 0 and other != row and (step := self._kept_apart(other, row)):
                return step
        return None

    def _kept_apart(self, other: int, row: int) -> Step | None:
        start = f"kept apart from {self.analysis.keys[other]} by"
        if len(_pairs_of(self.constraints.dropped[NEVER], other, row)):
            return Step(f"{start} `never`", place=str(never_line(self.analysis, other, row)))
        if len(_pairs_of(self.constraints.dropped[ALSO_REPELS], other, row)):
            (number,) = _pairs_of(self.constraints.repel, other, row).rule
            rule = self.analysis.rules.rules[number]
            return Step(f"{start} `repel {rule.name}`", rule.name, str(rule.span))
        return None


def _pairs_of(pairs: Pairs, left: int, right: int) -> Pairs:
    return pairs[pairs.within(Pairs.of_rule(np.array([left]), np.array([right]), 0))]


def _laid_out(
    forms: Iterable[tuple[tuple[Label, ...], TableForm]],
) -> dict[tuple[str, tuple[str, ...]], list[TableRow]]:
    """The rows under each title and heading, in the order in which they were written."""
    tables: dict[tuple[str, tuple[str, ...]], dict[str, list[dict[TableForm, None]]]] = {}
    for labels, form in forms:
        title, row, column, columns = _place(labels)
        rows = tables.setdefault((title, columns), {})
        cells = rows.setdefault(row, [{} for _ in columns])
        cells[columns.index(column)][form] = None
    laid_out = {}
    for heading, rows in tables.items():
        laid_out[heading] = [TableRow(row, list(map(list, cells))) for row, cells in rows.items()]
    return laid_out


def _place(labels: tuple[Label, ...]) -> tuple[str, str, str, tuple[str, ...]]:
    """A form's title, row and column, and all the columns of its table.

    The first label that has columns gives the table. Earlier labels join its title, and later ones
    its row.
    """
    for at, label in enumerate(labels):
        if label.columns:
            title = f"{label_text(labels[:at])} {label.title}".strip()
            row = f"{label.row} {label_text(labels[at + 1 :])}".strip()
            return title, row, label.column, label.columns
    return "", label_text(labels), "", ("",)
