"""Opening the vectors inside a compressed file or a zip archive."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from fitter.formats import fasttext_model
from fitter.formats.layout import detect_layout
from morphdsl.errors import MorphError
from morphdsl.files import Unpacked, open_binary, unpacking

_MOST_MEMBERS = 200
_SNIFFED_BYTES = 2**18


def file_on_disk(path: Path) -> Path:
    """The archive, if the path names a member as in `glove.zip/glove.50d.txt`."""
    return next((parent for parent in path.parents if parent.is_file()), path)


@contextmanager
def open_vectors(path: Path) -> Iterator[BinaryIO]:
    outer = file_on_disk(path)
    with open_binary(outer) as packed:
        if not packed.peek(4).startswith(b"PK\x03\x04") and outer == path:
            with unpacking(str(path), packed) as stream:
                yield stream
            return
        wanted = path.relative_to(outer).as_posix() if outer != path else None
        with ExitStack() as opened:
            try:
                archive = opened.enter_context(zipfile.ZipFile(packed))
                member = _choose_member(outer, archive, wanted)
                stream = opened.enter_context(_open_member(outer, archive, member))
            except (MorphError, MemoryError):
                raise
            except Exception as error:  # zipfile raises errors of many types on a damaged file.
                raise MorphError(
                    f"{outer}: the zip archive is truncated, damaged or locked ({error}); "
                    "download it again, or unpack it yourself"
                ) from error
            yield stream


@contextmanager
def _open_member(
    path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo
) -> Iterator[BinaryIO]:
    """Open a member, which may itself be compressed. `Unpacked` limits how far it may grow."""
    name = f"{path}/{member.filename}"
    size = min(member.compress_size, path.stat().st_size)
    with archive.open(member) as raw:
        inner = io.BufferedReader(Unpacked(name, raw, lambda: size))
        with unpacking(name, inner) as stream:
            if stream is inner:
                yield stream
            else:
                yield io.BufferedReader(Unpacked(name, stream, lambda: size))


def _choose_member(path: Path, archive: zipfile.ZipFile, wanted: str | None) -> zipfile.ZipInfo:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not PurePosixPath(member.filename).name.startswith(".")
        and wanted in (None, member.filename)
    ]
    if len(members) == 1:
        return members[0]
    # One model is often there twice, as model.bin and model.txt. The binary one reads faster.
    models: dict[object, zipfile.ZipInfo] = {}
    fasttext_models: list[zipfile.ZipInfo] = []
    for member in members[:_MOST_MEMBERS]:
        with _open_member(path, archive, member) as stream:
            head = stream.read(_SNIFFED_BYTES)
        if head.startswith(fasttext_model.MAGIC):
            fasttext_models.append(member)
            continue
        try:
            layout = detect_layout(member.filename, head)
        except MorphError:
            continue
        first_key = head[layout.start :].split(maxsplit=1)[:1]
        model = (_stem(member), layout.rows, layout.dimensions, *first_key)
        if layout.binary or model not in models:
            models[model] = member
    # fastText's wiki.de.zip has wiki.de.bin, and the same words without n-grams as wiki.de.vec.
    stems = set(map(_stem, fasttext_models))
    tables = [member for member in models.values() if _stem(member) not in stems]
    names = [member.filename for member in (*fasttext_models, *tables)]
    if len(names) == 1:
        return archive.getinfo(names[0])
    if names:
        raise MorphError(
            f"{path}: holds several vector files ({', '.join(names)}); "
            f"name the one you want, as in {path}/{names[0]}"
        )
    listing = ", ".join(archive.namelist()[:10])
    raise MorphError(f"{path}: holds no {wanted or 'vector file'}; its members are: {listing}")


def _stem(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename).with_suffix("")
