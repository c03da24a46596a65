"""Reading any vector file, by its content."""

from collections.abc import Generator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Literal, cast

from fitter.arguments import as_builtin
from fitter.formats import foreign
from fitter.formats.archives import open_vectors
from fitter.formats.assembly import assemble
from fitter.formats.binary import read_binary_rows
from fitter.formats.layout import HEAD_BYTES, detect_layout
from fitter.formats.rows import Block
from fitter.progress import Progress, silent
from fitter.vectors import Vectors
from morphdsl.errors import MorphError

_CHUNK_BYTES = 2**21


def load_vectors(
    path: str | Path,
    *,
    limit: int | None = None,
    format: Literal["auto", "gensim"] = "auto",
    threads: int | None = None,
    progress: Progress = silent,
) -> Vectors:
    """Read a vector file, archive or spaCy pipeline; with `limit`, only its first rows.

    gensim's own files are pickles, which can run code, so they need `format="gensim"`.
    """
    path, name, limit = Path(path), str(path), as_builtin(limit)
    if limit is not None and limit < 1:
        raise MorphError(f"the limit is {limit}, but it must be at least 1")
    progress("Reading", None)
    if format == "gensim":
        return foreign.read_gensim(path, limit)
    if path.is_dir():
        return foreign.read_spacy(path, limit)
    with open_vectors(path) as stream:
        head = stream.read(HEAD_BYTES)
        if head.startswith(foreign.FASTTEXT_MAGIC):
            return foreign.read_fasttext(path, limit)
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
