"""Writing a spaCy pipeline that holds a tokenizer and vectors.

Its files take their places together, as any other results do. No folder is ever removed or
replaced, so whatever else is in it stays.
"""

import json
import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np

from fitter.formats.rows import written_blocks
from fitter.progress import Progress
from fitter.vectors import Vectors
from morphdsl.errors import MorphError, import_extra
from morphdsl.files import base_language, writing_together

_ANY_LANGUAGE = "xx"
_DESCRIPTION = "Word vectors written by morphdsl's fitter, with no trained components."


def check_pipeline_folder(folder: Path, inputs: Iterable[Path], force: bool) -> None:
    """Without `force`, only an empty folder or an earlier output may be written into."""
    _import_spacy()
    _check_place(folder)
    if force or not folder.exists() or not any(folder.iterdir()):
        return
    remedy = "choose another name, or add --force"
    for source in inputs:
        if source.exists() and source.resolve().is_relative_to(folder.resolve()):
            raise MorphError(f"{folder}: is also an input, or holds one; {remedy}")
    if not _is_written_pipeline(folder):
        raise MorphError(f"{folder}: exists and is not a pipeline as fitter writes them; {remedy}")


def _check_place(folder: Path) -> None:
    if (folder / "vocab").is_symlink():
        raise MorphError(f"{folder / 'vocab'}: is a link to other vectors; choose another name")
    for path in (folder, folder / "vocab"):
        if os.path.lexists(path) and not path.is_dir():
            raise MorphError(f"{path}: is a file, but a spaCy pipeline needs a folder there")
    if not folder.parent.is_dir():
        raise MorphError(f"{folder}: cannot be written: there is no folder {folder.parent}")
    if not os.access(folder if folder.exists() else folder.parent, os.W_OK):
        raise MorphError(f"{folder}: cannot be written: permission denied; choose another place")


def _is_written_pipeline(folder: Path) -> bool:
    """A pipeline of ours that someone has added components to is theirs."""
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        return bool(meta["description"] == _DESCRIPTION and not meta["components"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def save_spacy(vectors: Vectors, folder: Path, language: str | None, progress: Progress) -> None:
    _check_place(folder)
    progress("Writing", None)
    pipeline = _pipeline(vectors, language)
    with TemporaryDirectory() as scratch, writing_together() as outputs:
        # spaCy writes the small files. The matrix goes straight to its place, without a copy.
        draft = Path(scratch)
        pipeline.to_disk(draft, exclude=["vectors"])
        pipeline.vocab.vectors.to_disk(draft / "vocab", exclude=["strings", "vectors"])
        # Leaving out `vectors` leaves out this file too.
        (draft / "vocab" / "vectors.cfg").write_text(json.dumps({"mode": "default"}))
        for path in (folder, folder / "vocab"):
            if not path.exists():
                outputs.cleanup.callback(_remove_if_empty, path)
                path.mkdir()
        for path in sorted(filter(Path.is_file, draft.rglob("*"))):
            with outputs.open(folder / path.relative_to(draft)) as stream:
                stream.write(path.read_bytes())
        with outputs.open(folder / "vocab" / "vectors") as stream:
            _write_matrix(vectors, stream, progress)


def _write_matrix(vectors: Vectors, stream: BinaryIO, progress: Progress) -> None:
    """This writes what `np.save` does, but it heeds Ctrl-C, and its errors give their cause."""
    header = {"descr": "<f4", "fortran_order": False, "shape": vectors.matrix.shape}
    np.lib.format.write_array_header_1_0(stream, header)
    for rows in written_blocks(vectors):
        stream.write(vectors.matrix[rows].astype("<f4", copy=False).tobytes())
        progress("Writing", rows.stop / len(vectors))


def _pipeline(vectors: Vectors, language: str | None) -> Any:
    pipeline = _blank_pipeline(language)
    pipeline.meta.update(name="vectors", description=_DESCRIPTION)
    strings = pipeline.vocab.strings
    pipeline.vocab.vectors = _import_spacy().vectors.Vectors(
        strings=strings,
        data=vectors.matrix,
        keys=[strings.add(word) for word in vectors.words],
        name=f"{pipeline.lang}_vectors.vectors",
    )
    return pipeline


def _blank_pipeline(language: str | None) -> Any:
    spacy = _import_spacy()
    reason = "no language is named (--language names one)"
    if language:
        try:
            return spacy.blank(base_language(language))
        except ImportError:  # spaCy lacks the language, or a package that its tokenizer needs.
            reason = f"spaCy has no tokenizer installed for `{language}`"
    logging.getLogger("fitter").warning(
        f"warning: {reason}, so the pipeline has spaCy's tokenizer for any language"
    )
    return spacy.blank(_ANY_LANGUAGE)


def _import_spacy() -> ModuleType:
    return import_extra("spacy", "spacy", "Writing a spaCy pipeline")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
