"""Writing vectors in the format that the file's name asks for."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, cast

import numpy as np
from attrs import frozen

from fitter.formats.archives import file_on_disk
from fitter.formats.assembly import keep_rows
from fitter.formats.binary import LONGEST_KEY, binary_chunks
from fitter.formats.layout import detect_layout, is_number
from fitter.formats.rows import split_row, written_blocks
from fitter.parallel import blocks, ordered_map
from fitter.progress import Progress, silent
from fitter.vectors import Vectors
from morphdsl.errors import MorphError
from morphdsl.files import (
    COMPRESSIONS,
    Compression,
    OutputKind,
    check_output,
    open_binary,
    replacing,
    to_bytes,
    unpacking,
)

_SEPARATORS = {".vec": b" ", ".txt": b" ", ".tsv": b"\t", ".bin": b" "}
_WRITE_BACK_BYTES = 2**25
_SNIFFED_BYTES = 2**20  # This holds a row of the greatest length.


@frozen
class OutputFormat:
    suffix: str
    compression: Compression | None

    @classmethod
    def of(cls, path: Path) -> "OutputFormat":
        _, suffix, compression = _split_name(path)
        if not suffix:
            raise MorphError(
                f"{path}: the name must end in .vec or .txt (word2vec text), .bin (word2vec "
                "binary) or .tsv, and then perhaps .gz, .bz2, .xz or .zst"
            )
        return cls(suffix.lower(), compression)

    def unwritable(self, words: Sequence[str]) -> list[int]:
        """The rows whose keys would not read back from this format."""
        rows = []
        for block in blocks(len(words), 4096):
            keys = words[block]
            # Only whitespace or a great length can spoil a key, so most blocks pass at once.
            if re.search(r"[ \t\n\r\v\f]", "".join(keys)) or max(map(len, keys)) > LONGEST_KEY // 4:
                rows += [block.start + at for at, key in enumerate(keys) if not self._holds(key)]
        return rows

    def _holds(self, word: str) -> bool:
        key, separator = to_bytes(word), _SEPARATORS[self.suffix]
        if b"\n" in key or len(key) > LONGEST_KEY:
            return False
        if self.suffix == ".bin":
            return b" " not in key
        try:
            return b"\t" not in key and split_row(key + separator + b"0.0", 1, separator)[0] == word
        except ValueError:
            return False


def _split_name(path: Path) -> tuple[str, str, Compression | None]:
    """`de.vec.gz` gives `de`, `.vec` and `gz`. The suffix is empty if we cannot write it."""
    compression = next((kind for kind in COMPRESSIONS if path.suffix.lower() == f".{kind}"), None)
    inner = Path(path.stem) if compression or path.suffix.lower() == ".zip" else Path(path.name)
    if inner.suffix.lower() in _SEPARATORS:
        return inner.stem, inner.suffix, compression
    return inner.name, "", compression


def marked_name(source: Path, mark: str) -> Path:
    """`de.vec.gz` gives `de.fitted.vec.gz`, in the working folder."""
    stem, suffix, compression = _split_name(Path(os.path.abspath(source)))  # noqa: PTH100 - a link keeps its name
    name = f"{stem}.{mark}{suffix or '.vec'}"
    return Path(f"{name}.{compression}" if compression else name)


def check_target(path: Path, inputs: Iterable[Path], *, force: bool = False) -> None:
    """Refuse a name of no known format, or a file that vectors should not replace."""
    kind = OutputKind("a vector file as fitter writes them", _is_written_vectors)
    check_output(path, kind, map(file_on_disk, inputs), force=force)
    OutputFormat.of(path)


def _is_written_vectors(path: Path) -> bool:
    """Whether a file starts as `save_vectors` would start a file of its name."""
    suffix = OutputFormat.of(path).suffix
    try:
        with open_binary(path) as packed, unpacking(str(path), packed) as stream:
            head = stream.read(_SNIFFED_BYTES)
        layout = detect_layout(str(path), head)
    except MorphError:
        return False
    if suffix == ".bin":
        return layout.binary
    if suffix == ".tsv":
        # One number after each word is a list of counts or scores.
        if layout.rows is not None or layout.dimensions < 2:
            return False
    elif layout.rows is None:
        return False
    first_row = head[layout.start :].partition(b"\n")[0].rstrip(b"\r")
    key, *values = first_row.rsplit(_SEPARATORS[suffix], layout.dimensions)
    are_decimals = all(b"." in value and is_number(value) for value in values)
    return are_decimals and len(values) == layout.dimensions and b"\t" not in key


def make_writable(vectors: Vectors, path: Path, *, skip: bool = False) -> Vectors:
    """Refuse keys that the file could not hold or, with `skip`, drop their rows in place."""
    words = vectors.words
    if not skip:
        _check_writable(words, path)
        return vectors
    lost = OutputFormat.of(path).unwritable(words)
    if not lost:
        return vectors
    which = _some_keys(words, lost)
    words = keep_rows(words, vectors.matrix, np.delete(np.arange(len(words)), lost))
    note = f"left out {which}, which {path} cannot hold"
    kept = Vectors(words, vectors.matrix[: len(words)], (*vectors.notes, note))
    return kept.with_pattern(vectors.keys.pattern)


def _check_writable(keys: list[str], path: Path) -> None:
    lost = OutputFormat.of(path).unwritable(keys)
    if lost:
        raise MorphError(
            f"{path}: this format cannot hold {_some_keys(keys, lost)}. Text and .tsv hold spaces "
            "inside a key, and no format holds line ends or tabs; to leave such keys out, add "
            "--skip-unwritable"
        )


def _some_keys(keys: list[str], rows: list[int]) -> str:
    examples = ", ".join(repr(keys[row][:40]) for row in rows[:3])
    return f"{len(rows):,} of the keys, such as {examples}"


def save_vectors(
    vectors: Vectors, path: str | Path, *, threads: int | None = None, progress: Progress = silent
) -> None:
    """Write vectors; the file appears only when it is complete."""
    path = Path(path)
    layout = OutputFormat.of(path)
    _check_writable(vectors.words, path)
    chunks: Iterable[Any]
    if layout.suffix == ".bin":
        chunks = binary_chunks(vectors)
    else:
        from fitter.formats.text import text_chunks  # Only text needs Numba.

        chunks = text_chunks(vectors, _SEPARATORS[layout.suffix], threads)
    count = len(written_blocks(vectors))
    if layout.suffix != ".tsv":
        header = b"%d %d\n" % (len(vectors), vectors.dimensions)
        chunks = chain([header], chunks)
        count += 1
    if layout.compression:
        # Each of these formats may be a series of streams, so threads can share the work.
        chunks = ordered_map(partial(_compressed, layout.compression), chunks, threads)
    with replacing(path) as file:
        flushed = 0
        for done, chunk in enumerate(chunks, 1):
            file.write(cast(bytes, chunk))
            progress("Writing", done / count)
            if hasattr(os, "posix_fadvise") and file.tell() - flushed > _WRITE_BACK_BYTES:
                # This makes the system start writing, so that the final sync has little left.
                os.posix_fadvise(file.fileno(), flushed, 0, os.POSIX_FADV_DONTNEED)
                flushed = file.tell()


def _compressed(kind: Compression, chunk: Any) -> bytes:
    from xopen import xopen

    packed = io.BytesIO()
    with xopen(packed, "wb", threads=0, format=kind, compresslevel=1) as stream:
        stream.write(chunk)
    return packed.getvalue()
