"""Reading text: UTF-8, or UTF-16 with its byte order mark, with any line ends."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import cast

from morphdsl.errors import MorphError
from morphdsl.files.compression import open_binary, unpacking

LONGEST_LINE = 4 * 2**20

_BLOCK = 2**18
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# The first bytes of a UTF-8 character, at the end of a key.
_CUT_CHARACTER = re.compile("([\udce0-\udcf4][\udc80-\udcbf]{0,2}|[\udcc2-\udcdf])(?=[ \t]|$)")


def read_text(path: Path, largest: int) -> str:
    lines, size = [], 0
    for line in read_lines(path):
        size += len(line) + 1
        if size > largest:
            raise MorphError(f"{path}: longer than {largest:,} characters; is it the right file?")
        lines.append(line)
    return "\n".join(lines)


def read_lines(path: Path, *, holds_keys: bool = False) -> Iterator[str]:
    """The lines of a file, which may be compressed. Only CR and LF end a line.

    With `holds_keys`, a word may end inside a character, as the keys of some vectors do.
    """
    return checked_lines(path, read_blocks(path), holds_keys=holds_keys)


def read_blocks(path: Path) -> Iterator[list[str]]:
    """The lines of a file, many at a time. They have yet to pass through `checked_lines`."""
    with open_binary(path) as packed, unpacking(str(path), packed) as stream:
        is_utf16 = cast(io.BufferedReader, stream).peek(2).startswith(_UTF16_MARKS)
        if is_utf16:
            text = io.TextIOWrapper(stream, encoding="utf-16")
        else:
            text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        done, unfinished = 0, ""
        try:
            while block := text.read(_BLOCK):
                *lines, unfinished = (unfinished + block).split("\n")
                done += len(lines)
                if len(unfinished) > LONGEST_LINE:
                    raise MorphError(
                        f"{path}: line {done + 1} is longer than {LONGEST_LINE:,} characters; "
                        "is it the right file?"
                    )
                if lines:
                    yield lines
            yield [unfinished]
        except UnicodeError as error:
            raise MorphError(
                f"{path}: starts as UTF-16 text, but is cut short or damaged; save it again"
            ) from error
        finally:
            text.detach()


def checked_lines(path: Path, blocks: Iterable[list[str]], *, holds_keys: bool) -> Iterator[str]:
    """The lines of the blocks. A line that is not text is refused."""
    done = 0
    for lines in blocks:
        if not _is_text("".join(lines)):
            for number, line in enumerate(lines, done + 1):
                if not _is_text(_CUT_CHARACTER.sub("", line) if holds_keys else line):
                    raise _not_text(path, number, line)
        done += len(lines)
        yield from lines


def _not_text(path: Path, number: int, line: str) -> MorphError:
    cause = ", as it holds a zero byte" if "\0" in line else ""
    return MorphError(
        f"{path}: line {number} is not UTF-8 text{cause}; save the file as plain text in UTF-8 "
        "(for binary vectors, `fitter words` lists the keys)"
    )


def _is_text(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return "\0" not in text


def to_bytes(text: str) -> bytes:
    """UTF-8, with any undecodable bytes of the input restored."""
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def map_lines(function: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    """Apply a function that keeps line ends to many short texts, in one quick call."""
    joined = "\n".join(texts)
    changed = function(joined)
    if changed == joined:  # This is common, and saves making each text anew.
        return list(texts)
    results = changed.split("\n")
    if len(results) == len(texts):
        return results
    return [function(text) for text in texts]  # Some text holds a line end of its own.
