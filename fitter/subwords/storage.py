"""A subword model's file: two lines of text, then arrays that are mapped and never copied.

docs/files.md gives the layout. Every later release must read every earlier version.
The `radius` of a `Placement` is stored under the key `reach`.
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from attrs import asdict

from fitter.parallel import blocks
from fitter.subwords.fingerprint import PROJECTIONS, Fingerprint
from fitter.subwords.model import SubwordModel
from fitter.subwords.ngrams import LONGEST_READ, Splitter
from fitter.subwords.placement import Placement
from morphdsl.errors import MorphError
from morphdsl.files import OutputKind, first_bytes, replacing

FORMAT_VERSION = 2

_MAGIC = b"morphdsl subwords "
_ALIGNMENT = 64
_LONGEST_HEADER = 2**16
_BYTES_AT_ONCE = 2**24

MODEL = OutputKind("a subword model", lambda path: first_bytes(path, len(_MAGIC)) == _MAGIC)


def _layout(dimensions: int, ngrams: int, rows: int) -> list[tuple[str, tuple[int, ...]]]:
    """The types and shapes of centre, whitening, hashes, rows, weights and table."""
    return [
        ("<f4", (dimensions,)),
        ("<f2", (dimensions, dimensions)),
        ("<u8", (ngrams,)),
        ("<i4", (ngrams,)),
        ("<f4", (ngrams,)),
        ("<f2", (rows, dimensions)),
    ]


def _fingerprint_layout(sampled: int, key_bytes: int) -> list[tuple[str, tuple[int, ...]]]:
    """The types and shapes of the fingerprint's keys and projections, which version 1 lacks."""
    return [("u1", (key_bytes,)), ("<f4", (sampled, PROJECTIONS))]


def fixed_bytes(splitter: Splitter, dimensions: int) -> int:
    """An upper bound on the size of a file with no n-grams and no fingerprint."""
    return 1024 + len(json.dumps(asdict(splitter))) + 2 * dimensions * (dimensions + 2)


def save_subwords(model: SubwordModel, path: str | Path) -> None:
    """Write the model; the file appears only when it is complete."""
    placement = model.placement
    sizes = {"dimensions": model.dimensions, "ngrams": len(model.hashes), "rows": len(model.table)}
    scales = {"length": placement.length, "reach": placement.radius}
    keys = np.frombuffer(model.fingerprint.encoded_keys(), np.uint8)
    sample_sizes = {"sampled": len(model.fingerprint.keys), "key_bytes": len(keys)}
    header = json.dumps(sizes | sample_sizes | scales | asdict(model.splitter))
    layout = _fingerprint_layout(**sample_sizes) + _layout(**sizes)
    arrays = [keys, model.fingerprint.projections, placement.centre, placement.whitening]
    arrays += [model.hashes, model.rows, model.weights, model.table]
    with replacing(Path(path)) as file:
        file.write(b"%s%d\n%s\n" % (_MAGIC, FORMAT_VERSION, header.encode()))
        for array, (kind, _) in zip(arrays, layout, strict=True):
            file.write(bytes(-file.tell() % _ALIGNMENT))
            data = np.ascontiguousarray(array, kind).reshape(-1).view(np.uint8)
            for part in blocks(len(data), _BYTES_AT_ONCE):
                file.write(data[part].data)


def load_subwords(path: str | Path) -> SubwordModel:
    """Open a saved model. Only the rows of the n-grams asked for are ever read from the disk."""
    try:
        with Path(path).open("rb") as file:
            version = _read_version(path, file.readline(_ALIGNMENT))
            line, start = file.readline(_LONGEST_HEADER), file.tell()
            content = np.memmap(file, np.uint8, "r")
    except OSError as error:
        raise MorphError(
            f"{path}: cannot be read: {error.strerror}; `fitter extend --save-model` writes a model"
        ) from error
    try:
        return _parse_model(version, json.loads(line), content, start)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise MorphError(
            f"{path}: the model is damaged or was cut short; copy it again, or make it anew with "
            "`fitter extend --save-model`"
        ) from error


def _read_version(path: str | Path, line: bytes) -> int:
    found = re.fullmatch(_MAGIC + rb"([1-9]\d*)\n", line)
    if not found:
        raise MorphError(
            f"{path}: is not a subword model; `fitter extend --save-model` writes one. "
            "If it is compressed, unpack it"
        )
    if int(found[1]) > FORMAT_VERSION:
        raise MorphError(
            f"{path}: has format version {int(found[1])}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade morphdsl"
        )
    return int(found[1])


def _parse_model(version: int, header: dict[str, Any], content: Any, start: int) -> SubwordModel:
    layout = _layout(header["dimensions"], header["ngrams"], header["rows"])
    if version == 1:
        arrays = list(_arrays(layout, content, start))
        fingerprint = Fingerprint([], np.empty((0, PROJECTIONS), np.float32))
    else:
        layout = _fingerprint_layout(header["sampled"], header["key_bytes"]) + layout
        keys, projections, *arrays = _arrays(layout, content, start)
        fingerprint = Fingerprint.decoded(keys.tobytes(), projections)
    centre, whitening, hashes, rows, weights, table = arrays
    splitter = Splitter(
        header["shortest"], header["longest"], header["folded"], header["key_pattern"]
    )
    if not (
        isinstance(splitter.shortest + splitter.longest, int)
        and 1 <= splitter.shortest <= splitter.longest <= LONGEST_READ
        and isinstance(splitter.folded, bool)
        and isinstance(splitter.key_pattern, str | None)
        and 0 < header["length"] < math.inf
        and 0 <= header["reach"] < math.inf
        and ((rows >= 0) & (rows < len(table))).all()
        and all(np.isfinite(array).all() for array in (centre, whitening, weights))
    ):
        raise ValueError("a value is out of range")
    placement = Placement(header["length"], header["reach"], centre, whitening)
    return SubwordModel(splitter, placement, hashes, rows, weights, table, fingerprint)


def _arrays(layout: list[tuple[str, tuple[int, ...]]], content: Any, start: int) -> Iterator[Any]:
    for kind, shape in layout:
        start += -start % _ALIGNMENT
        end = start + np.dtype(kind).itemsize * math.prod(shape)
        yield content[start:end].view(kind).reshape(shape)
        start = end
    if start != len(content):
        raise ValueError("the file has the wrong length")
