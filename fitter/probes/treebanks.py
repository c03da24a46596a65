"""Tagged sentences, from CoNLL-U."""

from pathlib import Path

from attrs import frozen

from fitter.datasets import known_datasets
from fitter.probes.splits import find_split, read_splits
from morphdsl.errors import MorphError
from morphdsl.files import Token, read_conllu

Sentence = list[Token]


@frozen
class Treebank:
    train: list[Sentence]
    dev: list[Sentence]
    test: list[Sentence]
    notes: tuple[str, ...] = ()


def load_treebank(
    language: str | None = None,
    *,
    train: str | Path | None = None,
    dev: str | Path | None = None,
    test: str | Path | None = None,
) -> Treebank:
    """Each part is a file or a dataset's name; by default, the language's named treebank."""
    notes = []
    if train is None:
        own_dev = find_split("ud", language, "dev")
        train = f"ud-{language}-train".lower()
        if train in known_datasets():
            dev = dev or own_dev
        else:
            notes.append(f"There is no dataset {train}, so its dev split stands in.")
            train = own_dev
    test = test or find_split("ud", language, "test")
    parts, split_notes = read_splits(_read_tagged, train, dev, test, "sentence")
    return Treebank(*parts, (*notes, *split_notes))


def _read_tagged(path: Path) -> list[Sentence]:
    sentences = list(read_conllu(path))
    if {token.upos for sentence in sentences for token in sentence} == {"_"}:
        raise MorphError(f"{path}: no word has a part of speech; give a file with a UPOS column")
    return sentences
