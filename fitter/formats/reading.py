"""Reading any vector file, by its content."""

from collections.abc import Generator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Literal, cast

from attrs import evolve

from fitter.arguments import as_builtin
from fitter.formats import fasttext_model, foreign
from fitter.formats.archives import open_vectors
from fitter.formats.assembly import assemble
from fitter.formats.binary import read_binary_rows
from fitter.formats.fasttext_reading import read_fasttext, refuse_earliest_format
from fitter.formats.floret import FloretTable
from fitter.formats.layout import HEAD_BYTES, detect_layout
from fitter.formats.rows import Block
from fitter.formats.spacy_reading import read_spacy
from fitter.progress import Progress, silent
from fitter.vectors import Vectors
from morphdsl.errors import MorphError

_CHUNK_BYTES = 2**21


def load_vectors(
    path: str | Path,
    *,
    limit: int | None = None,
    format: Literal["auto", "gensim"] = "auto",
    vocab: str | Path | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> Vectors:
    """Read a vector file, fastText model or spaCy pipeline; with `limit`, only its first rows.

    A floret pipeline lists no words, so it gets those of the file `vocab`, or else wordfreq's.
    gensim's own files are pickles, which can run code, so they need `format="gensim"`.
    """
    path, limit = Path(path), as_builtin(limit)
    if limit is not None and limit < 1:
        raise MorphError(f"the limit is {limit}, but it must be at least 1")
    progress("Reading", None)
    if format == "gensim":
        vectors = foreign.read_gensim(path, limit)
    elif path.is_dir():
        vectors = read_spacy(path, Path(vocab) if vocab else None, limit, threads, progress)
    else:
        vectors = _read_file(path, limit, threads, progress)
    if vocab and not isinstance(vectors.ngrams, FloretTable):
        note = "these vectors list their own words, so --vocab was not used"
        return evolve(vectors, notes=(*vectors.notes, note))
    return vectors


def _read_file(path: Path, limit: int | None, threads: int | None, progress: Progress) -> Vectors:
    name = str(path)
    with open_vectors(path) as stream:
        head = stream.read(HEAD_BYTES)
        if head.startswith(fasttext_model.MAGIC):
            return read_fasttext(name, head, stream, limit, threads, progress)
        refuse_earliest_format(name, head)
        if head.startswith(foreign.PICKLE_MAGICS):
            raise MorphError(
                f"{path}: is a Python pickle, as gensim's save() writes, and loading one can run "
                "code; if you trust the file, add --format gensim"
            )
        layout = detect_layout(name, head)
        chunks = chain([head[layout.start :]], iter(partial(stream.read, _CHUNK_BYTES), b""))
        if layout.binary:
            parts = read_binary_rows(name, chunks, layout)
        else:
            from fitter.formats.text import read_text_rows  # Only text needs Numba.

            parts = read_text_rows(name, chunks, layout, threads)
        with closing(cast(Generator[Block, None, None], parts)):
            return assemble(name, parts, layout.rows, layout.dimensions, limit, progress)
