"""Opening a file that may be compressed, whatever its name says."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Literal, cast

from morphdsl.errors import MorphError

Compression = Literal["gz", "bz2", "xz", "zst"]

COMPRESSIONS: dict[Compression, bytes] = {
    "gz": b"\x1f\x8b",
    "bz2": b"BZh",
    "xz": b"\xfd7zXZ\x00",
    "zst": b"\x28\xb5\x2f\xfd",
}
# Real vectors and word lists shrink up to about 20 times.
GREATEST_EXPANSION = 200
_UNQUESTIONED_BYTES = 16 * 2**20


class Unpacked(io.RawIOBase):
    """A decompressor's output, refused if it is damaged or grows out of all proportion."""

    def __init__(self, name: str, stream: Any, packed_bytes: Callable[[], int]) -> None:
        self._name = name
        self._stream = stream
        self._packed_bytes = packed_bytes
        self._unpacked_bytes = 0

    def readable(self) -> bool:
        return True

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(2**20), b""))

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._stream.readinto(buffer)
        except Exception as error:  # each decompressor has exceptions of its own
            raise MorphError(
                f"{self._name}: the archive is truncated or damaged ({error}); download it again"
            ) from error
        self._unpacked_bytes += size
        if self._unpacked_bytes > _UNQUESTIONED_BYTES + GREATEST_EXPANSION * self._packed_bytes():
            raise MorphError(
                f"{self._name}: the archive unpacks to more than {GREATEST_EXPANSION} times its "
                "size, which real data does not; if you trust it, unpack it yourself first"
            )
        return size


def open_binary(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise MorphError(f"{path}: cannot be read: {error.strerror}; check the path") from error


@contextmanager
def unpacking(name: str, packed: "io.BufferedReader[Any]") -> Iterator[BinaryIO]:
    start = packed.peek(6)
    kind = next((kind for kind, magic in COMPRESSIONS.items() if start.startswith(magic)), None)
    if kind is None:
        yield packed
        return
    from xopen import xopen

    counted = _Counted(packed)
    with xopen(cast(BinaryIO, counted), "rb", threads=0, format=kind) as stream:
        yield io.BufferedReader(Unpacked(name, stream, lambda: counted.count))


class _Counted(io.RawIOBase):
    """Counts the bytes read, as a pipe has no `tell`."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        self.count += size
        return size
