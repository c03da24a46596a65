"""Rows of fields, as they come from editors, scripts and spreadsheets."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice

Row = tuple[int, list[str]]  # line number, fields

_SAMPLE_LINES = 200
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def split_rows(text: Iterable[str], columns: int, *, most: int = -1) -> Iterator[Row]:
    """The rows that are not empty, cut at whichever separator gives them `columns` fields.

    Only ASCII separates: a no-break space is part of a word. Past `most` fields, the rest
    of a line may be left uncut.
    """
    lines = enumerate(text, 1)
    sample = list(islice(lines, _SAMPLE_LINES))
    separator = _separator([line for _, line in sample if line.strip(" \t")], columns)
    for number, line in chain(sample, lines):
        if (fields := _split(line, separator, most)) and not line.startswith(("# ", "sep=")):
            yield number, fields


def _separator(lines: list[str], columns: int) -> str:
    def fitting(separator: str) -> int:
        return sum(separator in line and len(_split(line, separator)) >= columns for line in lines)

    best = max("\t;,|", key=fitting)
    return best if 2 * fitting(best) > len(lines) else " "


def _split(line: str, separator: str, most: int = -1) -> list[str]:
    if separator in " \t":
        cut = "\t" if "\t" in line else " "
        if cut not in line and '"' not in line:
            return [line] if line else []
        fields = line.lstrip(" \t").split(cut, most)
        if '"' in line:
            fields = [_unquoted(field) for field in fields]
    else:
        try:
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:  # a field beyond the module's size limit
            fields = line.split(separator)
    return [field for field in (field.strip(" \t") for field in fields) if field]


def _unquoted(field: str) -> str:
    quoted = len(field) > 2 and field[0] == field[-1] == '"' and field.strip('"')
    return field[1:-1].replace('""', '"') if quoted else field


def number_in(field: str) -> float | None:
    """The number that a field spells, with a decimal point or comma."""
    field = unicodedata.normalize("NFKC", field)
    if not _NUMBER.fullmatch(field):
        return None
    return float(field.replace(",", ".").replace("−", "-"))
