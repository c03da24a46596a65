"""Reading UTF-8 text, with any line ends."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from morphdsl.errors import MorphError
from morphdsl.files.unpacking import open_binary, unpacking

LONGEST_LINE = 4 * 2**20

# Bytes that are not UTF-8. A key cut off inside its last character is real, and is kept.
_NOT_TEXT = re.compile(
    "([\udce0-\udcf4][\udc80-\udcbf]{0,2}|[\udcc2-\udcdf])(?=[ \t\n]|$)|(?P<bad>[\0\udc80-\udcff])"
)


def read_text(path: Path, largest: int) -> str:
    lines, size = [], 0
    for line in read_lines(path):
        size += len(line) + 1
        if size > largest:
            raise MorphError(f"{path}: longer than {largest:,} characters; is it the right file?")
        lines.append(line)
    return "\n".join(lines)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file, which may be compressed. Only CR and LF end a line."""
    with open_binary(path) as packed, unpacking(str(path), packed) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        done, unfinished = 0, ""
        while block := text.read(2**20):
            block = unfinished + block
            _refuse_other_encodings(path, block, done)
            *lines, unfinished = block.split("\n")
            done += len(lines)
            if len(unfinished) > LONGEST_LINE:
                raise MorphError(
                    f"{path}: line {done + 1} is longer than {LONGEST_LINE:,} characters; "
                    "is it the right file?"
                )
            yield from lines
        yield unfinished
        text.detach()


def _refuse_other_encodings(path: Path, block: str, lines_before: int) -> None:
    if _is_unicode(block) and "\0" not in block:
        return
    for found in _NOT_TEXT.finditer(block):
        if found["bad"]:
            line = lines_before + block.count("\n", 0, found.start()) + 1
            raise MorphError(
                f"{path}: line {line} is not UTF-8 text; save the file as plain text in UTF-8 "
                "(for binary vectors, `fitter words` lists the keys)"
            )


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def to_bytes(text: str) -> bytes:
    """UTF-8, with any undecodable bytes of the input restored."""
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def map_lines(function: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    """Apply a function that keeps line ends to many short texts, in one quick call."""
    results = function("\n".join(texts)).split("\n")
    if len(results) == len(texts):
        return results
    return [function(text) for text in texts]  # Some text holds a line end of its own.
