"""Gold lexicons: CoNLL-U treebanks and UniMorph tables."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from attrs import frozen

from morphdsl.errors import MorphError
from morphdsl.files.tables import read_rows
from morphdsl.files.text import read_lines

_CONLLU_COLUMNS = 10
_INFLECTING = ("NOUN", "VERB", "ADJ")
_UNIMORPH_FEATURES = re.compile(r"(.*[;.])?(N|V|ADJ)([;.].*)?")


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


def read_conllu(path: Path) -> Iterator[list[Token]]:
    """The sentences of a treebank, without multi-word tokens and empty nodes."""
    sentence: list[Token] = []
    for number, line in enumerate(read_lines(path), 1):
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


def is_gold(path: Path) -> bool:
    return _is_conllu(path) or _is_unimorph(path)


def read_gold(path: Path) -> list[Inflection]:
    """The distinct forms of nouns, verbs and adjectives, without negated ones."""
    if not is_gold(path):
        raise MorphError(
            f"{path}: is neither CoNLL-U (ten tab-separated columns) "
            "nor UniMorph (lemma, form, features such as N;PL)"
        )
    return list(dict.fromkeys(_from_conllu(path) if _is_conllu(path) else _from_unimorph(path)))


def _is_conllu(path: Path) -> bool:
    lines = (line for line in read_lines(path) if line.strip() and not line.startswith("#"))
    return any(re.match(r"1(-\d+)?(\t[^\t]*){9}", line) for line in islice(lines, 5))


def _is_unimorph(path: Path) -> bool:
    rows = [fields for _, fields in islice(read_rows(path, columns=3), 50)]
    tagged = sum(len(row) > 2 and bool(re.match(r"[A-Z0-9.]+;", row[2].upper())) for row in rows)
    return 2 * tagged > len(rows)


def _from_conllu(path: Path) -> Iterator[Inflection]:
    for sentence in read_conllu(path):
        for token in sentence:
            negated = "Polarity=Neg" in token.features
            if token.upos in _INFLECTING and not negated and token.lemma != "_":
                yield Inflection(token.form, token.lemma, token.upos)


def _from_unimorph(path: Path) -> Iterator[Inflection]:
    for number, fields in read_rows(path, columns=3):
        if len(fields) < 3:
            raise MorphError(f"{path}: line {number} lacks one of lemma, form and features")
        lemma, form, features = fields[0], fields[1], fields[2].upper()
        found = _UNIMORPH_FEATURES.fullmatch(features)
        if found and "NEG" not in features.split(";") and " " not in form:
            yield Inflection(form, lemma, found[2])
