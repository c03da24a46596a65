"""Writing results so that a failure leaves the earlier ones whole."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from morphdsl.errors import MorphError
from morphdsl.files.text import to_bytes


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    target = path.resolve()  # write through a link, not over it
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as stream:
            with suppress(FileNotFoundError):
                partial.chmod(target.stat().st_mode)
            yield stream
            sync(stream)
        partial.replace(target)
    except OSError as error:
        raise MorphError(
            f"{path}: cannot be written: {error.strerror}; any earlier file is unchanged"
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def sync(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(to_bytes(text))


def check_output(path: Path, inputs: Iterable[Path] = (), *, force: bool = False) -> None:
    """Refuse, before any work is done, an output that cannot or should not be written."""
    folder = Path(os.path.realpath(path)).parent
    if path.is_symlink() and Path(os.path.realpath(path)).is_symlink():
        raise MorphError(f"{path}: is a link to itself; remove it")
    if path.exists() and not path.is_file():
        raise MorphError(f"{path}: is a folder or a device; name a file to write")
    if not folder.is_dir():
        raise MorphError(f"{path}: cannot be written: there is no folder {path.parent}; create it")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise MorphError(f"{path}: cannot be written: permission denied; choose another place")
    if force or not path.exists():
        return
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise MorphError(f"{path}: is also an input; choose another name, or add --force")
    if ".morph" in (path.suffix.lower(), path.resolve().suffix.lower()):
        raise MorphError(f"{path}: is a rule file; choose another name, or add --force")
