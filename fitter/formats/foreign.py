"""Formats that belong to other libraries, read through those libraries."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from fitter.vectors import Vectors
from morphdsl.errors import MorphError, import_extra

FASTTEXT_MAGIC = b"\xba\x16\x4f\x2f"
PICKLE_MAGICS = tuple(bytes([0x80, protocol]) for protocol in range(2, 6))


def read_spacy(folder: Path, limit: int | None) -> Vectors:
    """A pipeline's vectors. Keys that share a row each get their own copy of it."""
    patterns = ("vocab/key2row", "*/vocab/key2row", "key2row")
    table = next(chain.from_iterable(map(folder.glob, patterns)), None)
    if table is None:
        raise MorphError(f"{folder}: is a folder, but not a spaCy pipeline; name a vector file")
    spacy = import_extra("spacy", "spacy", f"{folder} is a spaCy pipeline, and reading it")
    with _as_bad_input(folder, "a spaCy pipeline"):
        # A StringStore also knows the built-in symbols, such as `agent`, that the file omits.
        strings = spacy.strings.StringStore().from_disk(table.parent / "strings.json")
        stored = spacy.vectors.Vectors(strings=strings).from_disk(table.parent, exclude=["strings"])
        keys = list(stored.key2row.items())[:limit]
        words, rows = [strings[key] for key, _ in keys], np.array([row for _, row in keys])
    if not words:
        raise MorphError(
            f"{folder}: this pipeline has no table of word vectors; use an md or lg one "
            "whose vectors are not floret's, which are computed from spelling"
        )
    in_order = np.array_equal(rows, np.arange(len(stored.data)))
    return Vectors.from_arrays(words, stored.data if in_order else stored.data[rows])


def read_fasttext(path: Path, limit: int | None) -> Vectors:
    purpose = f"{path} is a fastText model, and reading it"
    fasttext = import_extra("gensim.models.fasttext", "gensim", purpose)
    with _as_bad_input(path, "a fastText model"):
        model = fasttext.load_facebook_vectors(str(path.resolve()))
    return Vectors.from_arrays(model.index_to_key[:limit], model.vectors[:limit])


def read_gensim(path: Path, limit: int | None) -> Vectors:
    """Unpickles the file, which runs whatever code it holds."""
    utils = import_extra("gensim.utils", "gensim", "--format gensim")
    with _as_bad_input(path, "a gensim model"):
        model = utils.SaveLoad.load(str(path.resolve()))
        model = getattr(model, "wv", model)
        words, matrix = model.index_to_key[:limit], model.vectors[:limit]
    return Vectors.from_arrays(words, matrix)


@contextmanager
def _as_bad_input(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # These libraries raise errors of many types on a damaged file.
        raise MorphError(f"{path}: cannot be read as {what} ({error!r}); is it whole?") from error
