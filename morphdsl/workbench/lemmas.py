"""Every form with its lemmas: a glossary, or a look-up table for another program."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from morphdsl.analysis import Analysis
from morphdsl.files.frequency import load_word_list
from morphdsl.files.overwriting import OutputKind, first_bytes
from morphdsl.files.saved_tables import to_cell
from morphdsl.language.model import RuleSet

_HEADING = "form\tlemma\tlabels\trule\n"
_START_OF_JSON = '[\n{"form": '


class LemmaRow(NamedTuple):
    """One reading of a form. It is a plain tuple, since there may be a million of them."""

    form: str
    lemma: str
    labels: tuple[str, ...]
    rule: str


def list_lemmas(
    rules: RuleSet, keys: Sequence[str] | None = None, *, key_pattern: str | None = None
) -> list[LemmaRow]:
    """The readings of these keys, or of wordfreq's words, in their order.

    A form's likeliest lemma comes first. A key that no rule links has no row.
    """
    if keys is None:
        keys = load_word_list(rules.language).words
    analysis = Analysis(rules, keys, key_pattern=key_pattern)
    found = analysis.all_readings()
    places, rows = analysis.vocabulary.with_variants(found.rows)
    order = np.lexsort((places, rows))
    places, rows = places[order], rows[order]
    names = np.array([rule.name for rule in analysis.rules.rules], object)
    columns = (
        map(analysis.keys.texts.__getitem__, rows.tolist()),
        found.lemmas[places].tolist(),
        found.labels[places].tolist(),
        names[found.rules[places]].tolist(),
    )
    return list(map(LemmaRow._make, zip(*columns, strict=True)))


def as_table(rows: list[LemmaRow]) -> str:
    """Tab-separated lines under a heading. A semicolon parts the labels of a form's cells."""

    @cache
    def end_of_line(labels: tuple[str, ...], rule: str) -> str:
        return f"{to_cell('; '.join(labels))}\t{to_cell(rule)}\n"

    lines = [_HEADING]
    for form, lemma, labels, rule in rows:
        lines.append(f"{to_cell(form)}\t{to_cell(lemma)}\t{end_of_line(labels, rule)}")
    return "".join(lines)


def as_json(rows: list[LemmaRow]) -> str:
    """A list with an object on each line. Encoding the objects whole would take much longer."""
    encode = json.JSONEncoder(ensure_ascii=False).encode

    @cache
    def end_of_line(labels: tuple[str, ...], rule: str) -> str:
        return f'"labels": {encode(labels)}, "rule": {encode(rule)}}}'

    lines = []
    for form, lemma, labels, rule in rows:
        start = f'{{"form": {encode(form)}, "lemma": {encode(lemma)}'
        lines.append(f"{start}, {end_of_line(labels, rule)}")
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _is_lemma_list(path: Path) -> bool:
    return first_bytes(path, 100).startswith((_HEADING.encode(), _START_OF_JSON.encode()))


LEMMA_LIST = OutputKind("a list of lemmas", _is_lemma_list)
