"""Gold lexicons: CoNLL-U treebanks and UniMorph tables."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from attrs import evolve, frozen

from morphdsl.errors import MorphError, counted
from morphdsl.files.headings import cell_at, named_pair
from morphdsl.files.tables import Table, log_reading, read_table
from morphdsl.files.text import read_lines

_CONLLU_COLUMNS = 10
_INFLECTING = ("NOUN", "VERB", "ADJ")
_OTHER_CLASS = "not a noun, verb or adjective"
_COMPOUND_MARKS = "#_=+"  # Treebanks write lemmas such as koti#sivu and web_site.
# Unicode gives the combining classes 10 to 36 to the vowel points of Hebrew, Arabic and Syriac.
_NO_POINTS = {c: None for c in range(0x590, 0x900) if 10 <= unicodedata.combining(chr(c)) <= 36}
_UNIMORPH_FEATURES = re.compile(r"(.*[;.])?(N|V|ADJ)([;.].*)?")
_UNIMORPH_CLASSES = {"N", "PROPN", "V", "ADJ", "ADV", "PRO", "DET", "ART", "NUM", "AUX", "ADP"}


@frozen
class Token:
    form: str
    lemma: str
    upos: str
    features: tuple[str, ...]  # such as "Case=Nom"


@frozen
class Inflection:
    form: str
    lemma: str
    category: str
    left_out: str | None = None  # This says why the form is not used, if it is not.


def read_conllu(path: Path, lines: Iterable[str] | None = None) -> Iterator[list[Token]]:
    """The sentences of a treebank, without multi-word tokens and empty nodes."""
    sentence: list[Token] = []
    for number, line in enumerate(read_lines(path) if lines is None else lines, 1):
        fields = line.strip(" ").split("\t")
        if not line.strip():
            if sentence:
                yield sentence
            sentence = []
        elif line.startswith("#"):
            continue
        elif len(fields) < _CONLLU_COLUMNS:
            raise MorphError(
                f"{path}: line {number} has {len(fields)} tab-separated fields, "
                f"but CoNLL-U has {_CONLLU_COLUMNS}"
            )
        elif fields[0].isdecimal():
            features = () if fields[5] == "_" else tuple(fields[5].split("|"))
            sentence.append(Token(fields[1], fields[2], fields[3], features))
    if sentence:
        yield sentence


def is_gold(path: Path, lines: list[str]) -> bool:
    return _is_conllu(lines) or _is_unimorph(path, lines)


def read_gold(path: str | Path, lines: list[str] | None = None) -> list[Inflection]:
    """The distinct forms of nouns, verbs and adjectives, without negated ones and typos."""
    return [entry for entry in read_all_forms(path, lines) if not entry.left_out]


def read_all_forms(path: str | Path, lines: list[str] | None = None) -> list[Inflection]:
    """Like `read_gold`, but with the forms that are left out, so that they can be counted."""
    path = Path(path)
    lines = list(read_lines(path)) if lines is None else lines  # once, as it may be a pipe
    if not any(line.strip() for line in lines):
        raise MorphError(f"{path}: is empty")
    if not is_gold(path, lines):
        raise MorphError(
            f"{path}: is neither CoNLL-U (ten tab-separated columns) "
            "nor UniMorph (lemma, form and features such as N;PL, in that order)"
        )
    read = _from_conllu if _is_conllu(lines) else _from_unimorph
    inflections = list(dict.fromkeys(read(path, lines)))
    kind = "a CoNLL-U treebank" if read is _from_conllu else "a UniMorph table"
    used = sum(not entry.left_out for entry in inflections)
    log_reading(path, f"{counted(used, 'form')} from {kind}")
    return inflections


def without_points(word: str) -> str:
    """A word without the vowel points that dictionaries write and most texts do not."""
    return word.translate(_NO_POINTS)


def _is_conllu(lines: list[str]) -> bool:
    rows = (line for line in lines if line.strip() and not line.startswith("#"))
    return any(re.match(r"1(-\d+)?(\t[^\t]*){9}", line) for line in islice(rows, 5))


def _is_unimorph(path: Path, lines: list[str]) -> bool:
    table = read_table(path, lines, columns=3, words=2)
    cells = table.column(_unimorph_columns(table)[2])
    return 2 * sum(map(_are_features, cells)) > len(cells)


def _are_features(cell: str) -> bool:
    """Whether a cell is such as N;PL, and not a note that happens to hold a semicolon."""
    features = re.split(r"[;|.]", cell.upper())
    return len(features) > 1 and not _UNIMORPH_CLASSES.isdisjoint(features)


def _unimorph_columns(table: Table) -> list[int]:
    """The columns of the lemma, the form and the features."""
    texts = table.text_columns()
    if len(texts) < 3:
        return [0, 1, 2]
    lemma, form = named_pair(table.names) or texts[:2]
    return [lemma, form, next(column for column in texts if column not in (lemma, form))]


def _from_conllu(path: Path, lines: list[str]) -> Iterator[Inflection]:
    tokens = dict.fromkeys(token for sentence in read_conllu(path, lines) for token in sentence)
    entries = [_inflection_of(token) for token in tokens]
    pointed_forms = sum(entry.form != without_points(entry.form) for entry in entries)
    pointed_lemmas = sum(entry.lemma != without_points(entry.lemma) for entry in entries)
    # Points that the lemmas have and the text mostly lacks are no part of the spelling.
    drop_points = pointed_lemmas > 2 * pointed_forms
    for entry in entries:
        if drop_points:
            yield evolve(entry, form=without_points(entry.form), lemma=without_points(entry.lemma))
        else:
            yield entry


def _inflection_of(token: Token) -> Inflection:
    form = token.form.strip("_") or token.form  # An underscore marks where a clitic was cut off.
    lemma = token.lemma
    for mark in _COMPOUND_MARKS:
        if mark not in form:  # In a word such as C#, the mark is part of the spelling.
            lemma = lemma.replace(mark, "")
    left_out = None
    if token.upos not in _INFLECTING:
        left_out = _OTHER_CLASS
    elif not lemma or token.lemma == "_":
        left_out = "without a lemma"
    elif "Typo=Yes" in token.features:
        left_out = "marked as a typo"
    elif "Polarity=Neg" in token.features:
        left_out = "negated"
    return Inflection(form, lemma, token.upos, left_out)


def _from_unimorph(path: Path, lines: list[str]) -> Iterator[Inflection]:
    table = read_table(path, lines, columns=3, words=2)
    columns = _unimorph_columns(table)
    for number, cells in table.rows:
        lemma, form, features = (cell_at(cells, column) for column in columns)
        if not (lemma and form and features):
            raise table.fault(number, "lacks one of lemma, form and features")
        features = features.upper().replace("|", ";")  # Files of segmentations have N|PL.
        found = _UNIMORPH_FEATURES.fullmatch(features)
        left_out = None
        if not found:
            left_out = _OTHER_CLASS
        elif "NEG" in features.split(";"):
            left_out = "negated"
        elif " " in form:
            left_out = "of several words"
        yield Inflection(form, lemma, found[2] if found else "", left_out)
