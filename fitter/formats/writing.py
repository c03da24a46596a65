"""Writing vectors in the format that the file's name asks for, or for fastText or spaCy."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal, cast, get_args

import numpy as np
from attrs import evolve, frozen

from fitter.formats.archives import file_on_disk
from fitter.formats.assembly import keep_rows
from fitter.formats.binary import LONGEST_KEY, binary_chunks
from fitter.formats.fasttext_model import FastTextTable
from fitter.formats.fasttext_writing import fasttext_chunks, is_written_fasttext
from fitter.formats.layout import detect_layout, is_number
from fitter.formats.rows import split_row, written_blocks
from fitter.formats.spacy_writing import check_pipeline_folder, save_spacy
from fitter.parallel import blocks, ordered_map, single_threaded_blas
from fitter.progress import Progress, silent
from fitter.vectors import Vectors
from morphdsl import Keys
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

Library = Literal["fasttext", "spacy"]  # `--to` names one of these.

_SEPARATORS = {".vec": b" ", ".txt": b" ", ".tsv": b"\t", ".bin": b" "}
_KEY_LIMITS = {
    None: "Text and .tsv hold spaces inside a key, and no table of vectors holds line ends",
    "fasttext": "In a fastText model, a zero byte ends a key",
    "spacy": "spaCy holds no empty key, and none that is cut inside a character",
}
_WRITE_BACK_BYTES = 2**24
_SNIFFED_BYTES = 2**20  # This holds a row of the greatest length.
_AWKWARD = re.compile("[ \t\n\r\v\f\0\ud800-\udfff]")
_CUT_CHARACTER = re.compile("[\ud800-\udfff]")


@frozen
class OutputFormat:
    kind: str  # This is a suffix such as `.vec`, or a library.
    compression: Compression | None

    @classmethod
    def of(cls, path: Path, to: Library | None = None) -> "OutputFormat":
        _, suffix, compression = _split_name(path)
        if to is not None:
            _check_name(path, to)
            return cls(to, compression)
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
            # Only a few characters or an odd length can spoil a key, so most blocks pass at once.
            has_odd_length = not all(keys) or max(map(len, keys)) > LONGEST_KEY // 4
            if has_odd_length or _AWKWARD.search("".join(keys)):
                rows += [block.start + at for at, key in enumerate(keys) if not self._holds(key)]
        return rows

    def _holds(self, word: str) -> bool:
        key = to_bytes(word)
        if len(key) > LONGEST_KEY:
            return False
        if self.kind == "fasttext":
            return b"\0" not in key
        if self.kind == "spacy":
            return bool(word) and not _CUT_CHARACTER.search(word)
        if b"\n" in key:
            return False
        if self.kind == ".bin":
            return b" " not in key
        separator = _SEPARATORS[self.kind]
        try:
            return b"\t" not in key and split_row(key + separator + b"0.0", 1, separator)[0] == word
        except ValueError:
            return False


def _check_name(path: Path, to: Library) -> None:
    """Refuse a name that promises another format."""
    if to not in get_args(Library):
        raise MorphError(f"`to` is {to!r}, but it must be 'fasttext' or 'spacy'")
    _, suffix, compression = _split_name(path)
    is_zip = path.suffix.lower() == ".zip"
    if to == "fasttext" and (is_zip or suffix.lower() not in ("", ".bin")):
        raise MorphError(f"{path}: --to fasttext writes a binary model; end its name in .bin")
    if to == "spacy" and (is_zip or suffix or compression):
        raise MorphError(f"{path}: --to spacy writes a folder; leave out the {path.suffix}")


def _split_name(path: Path) -> tuple[str, str, Compression | None]:
    """`de.vec.gz` gives `de`, `.vec` and `gz`. The suffix is empty if we cannot write it."""
    compression = next((kind for kind in COMPRESSIONS if path.suffix.lower() == f".{kind}"), None)
    inner = Path(path.stem) if compression or path.suffix.lower() == ".zip" else Path(path.name)
    if inner.suffix.lower() in _SEPARATORS:
        return inner.stem, inner.suffix, compression
    return inner.name, "", compression


def marked_name(source: Path, mark: str, to: Library | None = None) -> Path:
    """`de.vec.gz` gives `de.fitted.vec.gz`, in the working folder."""
    stem, suffix, compression = _split_name(Path(os.path.abspath(source)))  # noqa: PTH100 - a link keeps its name
    if to == "spacy":
        return Path(f"{stem}.{mark}")
    if to == "fasttext":
        return Path(f"{stem}.{mark}.bin")  # fastText cannot load a compressed model.
    name = f"{stem}.{mark}{suffix or '.vec'}"
    return Path(f"{name}.{compression}" if compression else name)


def check_target(
    path: Path, inputs: Iterable[Path], *, to: Library | None = None, force: bool = False
) -> None:
    """Refuse a name of no known format, or a file or folder that vectors should not replace."""
    inputs = map(file_on_disk, inputs)
    if to == "spacy":
        check_pipeline_folder(path, inputs, force)
    else:
        name = "a fastText model" if to else "a vector file"
        kind = OutputKind(f"{name} as fitter writes them", partial(_is_written_vectors, to=to))
        check_output(path, kind, inputs, force=force)
    OutputFormat.of(path, to)


def _is_written_vectors(path: Path, to: Library | None) -> bool:
    """Whether a file starts as `save_vectors` would start a file of its name."""
    suffix = OutputFormat.of(path, to).kind
    try:
        with open_binary(path) as packed, unpacking(str(path), packed) as stream:
            head = stream.read(_SNIFFED_BYTES)
        if to == "fasttext" and is_written_fasttext(head):
            return True
        layout = detect_layout(str(path), head)
    except MorphError:
        return False
    if suffix in (".bin", "fasttext"):  # A run with `--to` added may replace the one without.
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


def as_written(vectors: Vectors, to: Library | None) -> Vectors:
    """Drop the n-grams if the output has no place for them, and note what the output lacks."""
    has_fasttext_ngrams = isinstance(vectors.ngrams, FastTextTable)
    if has_fasttext_ngrams and to == "fasttext":
        return vectors
    notes = list(vectors.notes)
    no_unseen_words = "the output has no vectors for unseen words"
    if has_fasttext_ngrams:
        notes.append(f"{no_unseen_words}; --to fasttext keeps the model's n-grams")
    elif vectors.ngrams is not None:
        notes.append(f"{no_unseen_words}, since it holds words and not floret's n-grams")
    elif to == "fasttext":
        notes.append(f"{no_unseen_words}, since the input has no fastText n-grams")
    if to == "spacy":
        notes.append(
            "the output has a tokenizer and the vectors, but no trained components, because they "
            "would get worse on new vectors; train them with `spacy train --paths.vectors`"
        )
    return evolve(vectors, ngrams=None, notes=tuple(notes))


def make_writable(
    vectors: Vectors, path: Path, *, to: Library | None = None, skip: bool = False
) -> Vectors:
    """Refuse keys that the file could not hold or, with `skip`, drop their rows in place."""
    words = vectors.words
    if not skip:
        _check_writable(words, path, to)
        return vectors
    lost = OutputFormat.of(path, to).unwritable(words)
    if not lost:
        return vectors
    which = _some_keys(words, lost)
    words = keep_rows(words, vectors.matrix, np.delete(np.arange(len(words)), lost))
    return evolve(
        vectors,
        words=words,
        matrix=vectors.matrix[: len(words)],
        notes=(*vectors.notes, f"left out {which}, which {path} cannot hold"),
        keys=Keys(words, vectors.keys.pattern),
    )


def _check_writable(keys: list[str], path: Path, to: Library | None) -> None:
    lost = OutputFormat.of(path, to).unwritable(keys)
    if lost:
        raise MorphError(
            f"{path}: this format cannot hold {_some_keys(keys, lost)}. {_KEY_LIMITS[to]}; "
            "to leave such keys out, add --skip-unwritable"
        )


def _some_keys(keys: list[str], rows: list[int]) -> str:
    examples = ", ".join(repr(keys[row][:40]) for row in rows[:3])
    return f"{len(rows):,} of the keys, such as {examples}"


def save_vectors(
    vectors: Vectors,
    path: str | Path,
    *,
    to: Library | None = None,
    language: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> None:
    """Write vectors; the file appears only when it is complete.

    With `to`, write a fastText model, or a spaCy pipeline with the tokenizer of `language`.
    """
    path = Path(path)
    layout = OutputFormat.of(path, to)
    _check_writable(vectors.words, path, to)
    if to == "spacy":
        save_spacy(vectors, path, language or vectors.language, progress)
    elif to == "fasttext":
        with single_threaded_blas():
            chunks, count = fasttext_chunks(vectors, threads)
            _write(path, chunks, count, layout.compression, threads, progress)
    else:
        lines, count = _table_chunks(vectors, layout.kind, threads)
        _write(path, lines, count, layout.compression, threads, progress)


def _table_chunks(vectors: Vectors, suffix: str, threads: int | None) -> tuple[Iterable[Any], int]:
    """A file of words and their vectors, piece by piece, and how many pieces there are."""
    chunks: Iterable[Any]
    if suffix == ".bin":
        chunks = binary_chunks(vectors)
    else:
        from fitter.formats.text import text_chunks  # Only text needs Numba.

        chunks = text_chunks(vectors, _SEPARATORS[suffix], threads)
    count = len(written_blocks(vectors))
    if suffix == ".tsv":
        return chunks, count
    header = b"%d %d\n" % (len(vectors), vectors.dimensions)
    return chain([header], chunks), count + 1


def _write(
    path: Path,
    chunks: Iterable[Any],
    count: int,
    compression: Compression | None,
    threads: int | None,
    progress: Progress,
) -> None:
    if compression:
        # Each of these formats may be a series of streams, so threads can share the work.
        chunks = ordered_map(partial(_compressed, compression), chunks, threads)
    with replacing(path) as file:
        flushed = 0
        for done, chunk in enumerate(chunks, 1):
            file.write(cast(bytes, chunk))
            progress("Writing", done / count)
            if hasattr(os, "posix_fadvise") and file.tell() - flushed > _WRITE_BACK_BYTES:
                # This makes the system start writing, so that the final sync has little left.
                # It also frees the pages that are on the disk, so the next chunks reuse them.
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                flushed = file.tell()


def _compressed(kind: Compression, chunk: Any) -> bytes:
    from xopen import xopen

    packed = io.BytesIO()
    with xopen(packed, "wb", threads=0, format=kind, compresslevel=1) as stream:
        stream.write(chunk)
    return packed.getvalue()
