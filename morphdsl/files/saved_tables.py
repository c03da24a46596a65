"""Keys in the tables of a constraints folder, which must stay text in a spreadsheet.

A key that a spreadsheet would take for a formula, a number or a date gets an apostrophe in front.
So does a key with a tab or a line end, which is then written with backslashes.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from morphdsl.errors import MorphError
from morphdsl.files.cells import unquoted
from morphdsl.files.overwriting import first_bytes

_FORMULA = r"\s*[-=+@＝＋－＠]"
# A short whole number needs no apostrophe, since a spreadsheet writes it back as it was.
_FIGURE = r"(?!(0|[1-9][0-9]{0,10})$)[$(.]?[0-9][-+0-9.,:/%)eE ]*$"
_NOT_A_ROW = "# |sep=|\ufeff"
# Apostrophes before such a key get one more, so that every cell has only one reading.
_NEEDS_APOSTROPHE = re.compile(rf"'*({_FORMULA}|{_FIGURE}|{_NOT_A_ROW})|'.*\\|.*[\t\r\n]")
_FORMULA_AS_TEXT = re.compile(f"'+{_FORMULA}")
_ESCAPES = {"\\": r"\\", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_VERSION_1 = re.compile(rb'"format_version":\s*1\b')


def to_cell(key: str) -> str:
    if key.isalpha():
        return key
    if _NEEDS_APOSTROPHE.match(key):
        key = "'" + key.translate(str.maketrans(_ESCAPES))
    if '"' in key:
        return '"' + key.replace('"', '""') + '"'
    return key


def from_cell(cell: str) -> str:
    text = unquoted(cell) if cell.startswith('"') else cell
    if text.startswith("'") and _NEEDS_APOSTROPHE.match(text):
        return re.sub(r"\\[\\trn]", lambda escape: _UNESCAPES[escape[0]], text[1:])
    return text


def without_formula_mark(word: str) -> str:
    """A word of any pair list, which may be a copy of a saved table.

    Only the apostrophe before a formula goes, since that of '90 belongs to the word.
    """
    return word[1:] if word.startswith("'") and _FORMULA_AS_TEXT.match(word) else word


def is_saved_table(path: Path) -> bool:
    """Whether a file is a table in a constraints folder, and so holds the keys of vectors."""
    is_table = path.name.startswith(("attract", "repel", "dropped")) and ".tsv" in path.suffixes
    return is_table and (path.with_name("resolved.morph").is_file() or bool(_summary(path)))


def _summary(table: Path) -> bytes:
    """The start of the folder's summary, if it has one."""
    path = table.with_name("summary.json")
    head = first_bytes(path, 100) if path.is_file() else b""
    return head if b'"format_version"' in head else b""


def read_saved_pairs(path: Path, lines: Iterable[str]) -> list[tuple[str, str]]:
    """The first two cells of each line. Someone may have added comments or a heading."""
    has_bare_keys = _VERSION_1.search(_summary(path)) is not None
    pairs = []
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        is_heading = number == 1 and cells[:2] == ["word1", "word2"] and ":" not in cells[-1]
        if is_heading or not line.strip(" \t") or (line.startswith("# ") and len(cells) < 3):
            continue
        if len(cells) < 2 or not cells[0] or not cells[1]:
            raise MorphError(
                f"{path}: line {number} has one word where a pair has two, with a tab between; "
                "correct or remove it"
            )
        if has_bare_keys:
            pairs.append((cells[0], cells[1]))
        else:
            pairs.append((from_cell(cells[0]), from_cell(cells[1])))
    return pairs
