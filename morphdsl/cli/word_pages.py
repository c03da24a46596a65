"""What `morphdsl explain` prints for one word."""

from collections.abc import Iterator

from morphdsl.cli.drawing import in_place, table_lines, wrapped
from morphdsl.errors import counted
from morphdsl.workbench.explain import WordExplanation
from morphdsl.workbench.paradigms import Paradigm, Table, TableForm, forms_in
from morphdsl.workbench.steps import Step, listed_parts

_MOST_LINES = 60  # A reading that is longer is cut short, unless all of it is asked for.
_MOST_PARTNERS = 40


def word_lines(found: WordExplanation, show_all: bool) -> Iterator[str]:
    word = in_place(found.word)
    if found.limit:
        yield f"{found.limit}."
    if not found.known:
        yield f"The vocabulary lacks {word}. If it had it:"
    if not found.forms:
        yield f"No rule links {word}. Add a second word to see what stops the pair."
        return
    sections = []
    for number, reading in enumerate(found.readings):
        lines = list(_heading_lines(word, reading))
        if any(reading.tables == earlier.tables for earlier in found.readings[:number]):
            lines.append("  Its paradigm is shown above.")
        else:
            lines += _paradigm_lines(reading, show_all)
        sections.append(lines)
    shown = [form for reading in found.readings for form in forms_in(reading.tables)]
    texts = {form.form for form in shown} | {reading.lemma for reading in found.readings}
    sections.append(list(_partner_lines(found, texts, show_all)))
    if not all(form.known for form in shown):
        sections.append(["Forms in round brackets are not in the vocabulary."])
    for number, lines in enumerate(filter(None, sections)):
        yield from ["", *lines] if number else lines


def _heading_lines(word: str, reading: Paradigm) -> Iterator[str]:
    facts = [f"lemma {in_place(reading.lemma)}"]
    if reading.stem:
        facts.append(f"stem {in_place(reading.stem)}")
    if reading.parts:
        facts.append(listed_parts({name: in_place(text) for name, text in reading.parts.items()}))
    origin = f"{', '.join(facts)}, rule `{reading.rule}`  ({reading.place})"
    if reading.labels:
        yield f"{word}: {'; '.join(map(in_place, reading.labels))}"
        yield f"  {origin}"
    else:
        yield f"{word}: {origin}"


def _paradigm_lines(reading: Paradigm, show_all: bool) -> Iterator[str]:
    lines = list(_tables_lines(reading.tables))
    # A few lines more are better than a note that they are left out.
    if not show_all and len(lines) > _MOST_LINES * 1.25:
        more = counted(len(lines) - _MOST_LINES, "more line")
        lines = [*lines[:_MOST_LINES], f"... and {more}, which --all shows"]
    if not all(table.is_complete for table in reading.tables):
        lines.append("Large tables leave out the forms that the vocabulary lacks.")
    lines += _kept_out_lines(list(forms_in(reading.tables)))
    for line in lines:
        yield f"  {line}" if line else ""


def _tables_lines(tables: list[Table]) -> Iterator[str]:
    rule = None
    for table in tables:
        yield ""
        if table.is_added and table.rule != rule:
            yield f"Rule `{table.rule}` adds:"
        rule = table.rule
        yield from table_lines(table)


def _kept_out_lines(forms: list[TableForm]) -> Iterator[str]:
    by_reason: dict[Step, list[str]] = {}
    for form in dict.fromkeys(forms):
        if form.kept_out:
            by_reason.setdefault(form.kept_out, []).append(f"[{in_place(form.form)}]")
    for step, texts in by_reason.items():
        *lines, last = wrapped(texts)
        yield from lines
        yield f"{last}: {step.text}  ({step.place})"


def _partner_lines(found: WordExplanation, shown: set[str], show_all: bool) -> Iterator[str]:
    """The word's opposites, and any words that attract it from outside its paradigms."""
    by_rule: dict[tuple[str, str, str], list[str]] = {}
    for form in found.forms:
        if form.relation == "repel" or (form.relation and form.form not in shown):
            by_rule.setdefault((form.relation, form.rule, form.place), []).append(form.form)
    for (relation, rule, place), partners in by_rule.items():
        heading = "Opposites" if relation == "repel" else "Other partners"
        yield f"{heading}, by rule `{rule}`  ({place})"
        texts = list(map(in_place, partners))
        if not show_all and len(texts) > _MOST_PARTNERS:
            texts[_MOST_PARTNERS:] = [
                f"and {len(texts) - _MOST_PARTNERS:,} more, which --all shows"
            ]
        for line in wrapped(texts):
            yield f"  {line}"
