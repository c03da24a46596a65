"""Reading the vectors of a spaCy pipeline."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve

from fitter.formats.floret import FloretTable
from fitter.formats.foreign import as_bad_input
from fitter.progress import Progress
from fitter.vectors import Floats, Vectors, first_unusable_row
from morphdsl.errors import MorphError, import_extra
from morphdsl.files import load_word_list, read_words

_WHAT = "a spaCy pipeline"


def read_spacy(
    folder: Path, vocab: Path | None, limit: int | None, threads: int | None, progress: Progress
) -> Vectors:
    """A pipeline's vectors. If they are floret's, `vocab` lists the words to make them for."""
    patterns = ("vocab/key2row", "*/vocab/key2row", "key2row")
    key_file = next(chain.from_iterable(map(folder.glob, patterns)), None)
    if key_file is None:
        raise MorphError(f"{folder}: is a folder, but not a spaCy pipeline; name a vector file")
    store = key_file.parent
    with as_bad_input(folder, _WHAT):
        settings = _read_json(store / "vectors.cfg")
        language = str(_read_json(store / ".." / "meta.json").get("lang", "")) or None
    if settings.pop("mode", None) != "floret":
        return evolve(_read_word_table(folder, store, limit), language=language)

    with as_bad_input(folder, _WHAT):
        table = FloretTable(rows=_read_rows(store), **settings)
    if not table.rows.size or first_unusable_row(table.rows) is not None:
        raise MorphError(f"{folder}: its floret table is empty or holds NaN; install it again")
    words, source = _floret_words(folder, language, vocab)
    if limit is not None:
        del words[limit:]  # A slice would forget that the words are in wordfreq's spelling.
    matrix = table.matrix_for(words, threads, progress)
    note = f"floret vectors list no words, so they were made for {len(words):,} from {source}"
    return Vectors(words, matrix, (note,), ngrams=table, language=language)


def _read_word_table(folder: Path, store: Path, limit: int | None) -> Vectors:
    """Keys that share a row each get their own copy of it."""
    spacy = import_extra("spacy", "spacy", f"{folder} is a spaCy pipeline, and reading it")
    with as_bad_input(folder, _WHAT):
        # A StringStore also knows the built-in symbols, such as `agent`, that the file omits.
        strings = spacy.strings.StringStore().from_disk(store / "strings.json")
        stored = spacy.vectors.Vectors(strings=strings)
        stored.from_disk(store, exclude=["strings", "vectors"])
        keys = list(stored.key2row.items())[:limit]
        words, rows = [strings[key] for key, _ in keys], np.array([row for _, row in keys])
    if not words:
        raise MorphError(f"{folder}: this pipeline has no word vectors; use an md or lg one")
    with as_bad_input(folder, _WHAT):
        matrix = _read_rows(store)
        if not np.array_equal(rows, np.arange(len(matrix))):
            matrix = matrix[rows]
    return Vectors.from_arrays(words, matrix)


def _floret_words(folder: Path, language: str | None, vocab: Path | None) -> tuple[list[str], str]:
    """The words, and where they are from."""
    if vocab is not None:
        words = read_words(vocab).words
        if not words:
            raise MorphError(f"{vocab}: holds no words; list them one a line")
        return words, str(vocab)
    if language is None:
        raise MorphError(
            f"{folder}: floret vectors list no words, and this pipeline names no language; "
            "give the words, one a line, with --vocab FILE"
        )
    return load_word_list(language).words, "wordfreq's list, in lower case; --vocab names others"


def _read_rows(store: Path) -> Floats:
    # Mapping the file fails if it is shorter than its header says, before any memory is taken.
    rows, dimensions = np.load(store / "vectors", mmap_mode="r").shape
    return np.ascontiguousarray(np.load(store / "vectors"), np.float32).reshape(rows, dimensions)


def _read_json(path: Path) -> dict[str, Any]:
    """An older pipeline lacks some files, and a bare `vocab` folder has no meta.json."""
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
