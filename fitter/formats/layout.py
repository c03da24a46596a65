"""Telling from its first bytes how a word2vec or GloVe file is laid out."""

import codecs
import re
from collections import Counter
from itertools import takewhile

from attrs import frozen

from morphdsl.constraints import MOST_WORDS
from morphdsl.errors import MorphError
from morphdsl.files import LONGEST_LINE, from_bytes, is_vector_heading

MOST_DIMENSIONS = 65_536
HEAD_BYTES = LONGEST_LINE

NUMBER = re.compile(rb"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
# The header is not `0 1` after a tab, which is how pandas heads two columns.
_HEADER = re.compile(rb"(?!\t0\t1\s)[ \t]*(\d{1,40})[ \t]+(\d{1,40})[ \t]*(\r\n|\r|\n|$)")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_SAMPLE_LINES = 30


@frozen
class Layout:
    binary: bool
    rows: int | None  # as the header claims
    dimensions: int
    start: int  # bytes before the first row
    first_line: int
    separator: bytes = b" "
    line_end: bytes = b"\n"


def detect_layout(name: str, head: bytes) -> Layout:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise MorphError(f"{name}: line 1 is not UTF-8 text; save the file as UTF-8")
    blank = re.match(rb"(\xef\xbb\xbf)?([ \t]*[\r\n])*", head)
    start = blank.end() if blank else 0
    if start == len(head) < HEAD_BYTES:
        raise MorphError(f"{name}: the file is empty; download or export it again")
    header = _HEADER.match(head, start)
    start = header.end() if header else start
    first_line = len(head[:start].removeprefix(codecs.BOM_UTF8).splitlines()) + 1
    line_end = b"\r" if b"\r" in head and b"\n" not in head else b"\n"
    sample = head[start:].split(line_end, _SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = [line for line in sample if line.strip()]
    if header is None and len(lines) > 1 and is_vector_heading(*map(from_bytes, lines[:2])):
        start += len(lines.pop(0)) + len(line_end)
        first_line += 1
    lines_with_tabs = sum(b"\t" in line.rstrip() for line in lines)
    separator = b"\t" if lines_with_tabs > len(lines) / 2 else b" "

    if header is None:
        rows, dimensions = None, _commonest_number_count(lines, separator)
        if not dimensions or not _number_count(lines[0], separator):
            opening = b"".join(lines[:1])[:40].decode(errors="replace")
            raise MorphError(
                f"{name}: line {first_line} is neither a header such as `50000 300` nor a word "
                f"and its numbers: it starts `{opening}`. Is this a vector file? "
                "Numbers need decimal points, and spaces or tabs between them."
            )
    else:
        rows, dimensions = int(header[1]), int(header[2])
    if not 0 < dimensions <= MOST_DIMENSIONS or (rows or 0) > MOST_WORDS:
        raise MorphError(
            f"{name}: line 1 gives {rows or 'its'} rows of {dimensions} numbers, but the limits "
            f"are {MOST_WORDS:,} rows and 1 to {MOST_DIMENSIONS:,} numbers; is the file damaged?"
        )
    binary = bool(header and lines) and _is_binary(head[start:], lines[0], dimensions)
    return Layout(binary, rows, dimensions, start, first_line, separator, line_end)


def _is_binary(body: bytes, first_line: bytes, dimensions: int) -> bool:
    """Whether the rows after a header are bytes of floats, and not decimals."""
    if _number_count(first_line, b" ") >= min(dimensions, 3):
        return False
    values = body[body.find(b" ") + 1 :][: 4 * dimensions]
    if len(first_line) > dimensions:
        # The line is long enough to be text, and then the next key need not be ASCII.
        values = values.partition(b"\n")[0]
    return bool(_NOT_TEXT.search(body[: 2**16])) or not values.isascii()


def _number_count(line: bytes, separator: bytes) -> int:
    """How many numbers end the line, after a key."""
    fields = line.partition(separator)[2].split(maxsplit=MOST_DIMENSIONS + 1)
    return sum(1 for _ in takewhile(is_number, reversed(fields)))


def is_number(field: bytes) -> bool:
    return len(field) < 400 and NUMBER.fullmatch(field) is not None


def _commonest_number_count(lines: list[bytes], separator: bytes) -> int:
    counts = Counter(_number_count(line, separator) for line in lines)
    return counts.most_common(1)[0][0] if counts else 0
