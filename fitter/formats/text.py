"""Vectors as text: word2vec, GloVe, fastText's .vec, and tab-separated."""

import re
from collections.abc import Iterator

import numpy as np

from fitter.formats.decimals import LONGEST_NUMBER, PADDING, Bytes, format_rows, parse_rows
from fitter.formats.layout import Layout
from fitter.formats.rows import Block, ends_in_cut_number, split_row, written_blocks
from fitter.parallel import ordered_map
from fitter.vectors import Vectors
from morphdsl.errors import MorphError
from morphdsl.files import LONGEST_LINE, from_bytes, to_bytes

_BLANK_LINES = re.compile(rb"[ \t\r\n]*\n")
_CUT_NUMBER = (
    "has no line end, and its last number looks unfinished; if the file was cut short, "
    "download or export it again, and if it is whole, add a line end"
)


def read_text_rows(
    name: str, chunks: Iterator[bytes], layout: Layout, threads: int | None
) -> Iterator[Block]:
    line = layout.first_line

    def parse(text: bytes | None) -> tuple[Block, int, str | None]:
        if text is None:
            return ([], np.empty((0, layout.dimensions), np.float32)), 0, _CUT_NUMBER
        return _parse_lines(layout, text)

    for block, lines, fault in ordered_map(parse, _whole_lines(chunks, layout), threads):
        yield block  # These rows come before any fault, since the caller may want no more.
        line += lines
        if fault:
            raise MorphError(f"{name}: line {line} {fault}")


def _whole_lines(chunks: Iterator[bytes], layout: Layout) -> Iterator[bytes | None]:
    """Cut the chunks at line ends, and add the padding that `parse_rows` needs.

    None stands for a last line that may have lost the end of its last number.
    """
    unfinished = lines = b""
    for chunk in chunks:
        if layout.line_end != b"\n":
            chunk = chunk.replace(layout.line_end, b"\n")
        cut = chunk.rfind(b"\n") + 1
        if cut:
            lines = b"".join((unfinished, memoryview(chunk)[:cut], bytes(PADDING)))
            yield lines
            unfinished = b""
        unfinished += chunk[cut:]
        if len(unfinished) > LONGEST_LINE:
            break  # The parser will refuse this line, and give its number.
    line_before = lines[:-PADDING].rstrip().rpartition(b"\n")[2]
    if ends_in_cut_number(unfinished, line_before, layout.dimensions):
        yield None
    elif unfinished:
        yield unfinished + b"\n" + bytes(PADDING)


def _parse_lines(layout: Layout, text: bytes) -> tuple[Block, int, str | None]:
    """The rows, the number of lines that held them, and what is wrong with the next line."""
    data, end = np.frombuffer(text, np.uint8), len(text) - PADDING
    most_rows = end // (2 * layout.dimensions) + 1  # A number takes at least two bytes.
    rows = np.empty((most_rows, layout.dimensions), np.float32)
    keys = np.empty(end, np.uint8)
    words: list[str] = []
    at = blank = 0
    while at < end:
        at, size = parse_rows(data, at, end, ord(layout.separator), rows[len(words) :], keys)
        words += from_bytes(keys[:size].tobytes()).split("\n")[:-1]
        # The kernel stops at a blank or unusual line. Python reads that, and the kernel goes on.
        if gap := _BLANK_LINES.match(text, at):
            at, blank = gap.end(), blank + gap[0].count(b"\n")
        elif at < end:
            line = text[at : text.index(b"\n", at)]
            try:
                word, rows[len(words)] = split_row(line, layout.dimensions, layout.separator)
            except ValueError as fault:
                return (words, rows[: len(words)]), len(words) + blank, str(fault)
            words.append(word)
            at += len(line) + 1
    return (words, rows[: len(words)]), len(words) + blank, None


def text_chunks(vectors: Vectors, separator: bytes, threads: int | None) -> Iterator[Bytes]:
    """The lines of a text file after its header, block by block."""

    def format_block(rows: slice) -> Bytes:
        keys = np.frombuffer(to_bytes("\n".join([*vectors.words[rows], ""])), np.uint8)
        values = np.ascontiguousarray(vectors.matrix[rows], np.float32)
        out = np.empty(len(keys) + LONGEST_NUMBER * values.size + PADDING, np.uint8)
        ends = np.flatnonzero(keys == ord("\n"))
        digits = np.empty((3, vectors.dimensions), np.int64)
        size = format_rows(keys, ends, values, values.view(np.int32), ord(separator), digits, out)
        return out[:size]

    return ordered_map(format_block, written_blocks(vectors), threads)
