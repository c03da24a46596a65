"""word2vec binary: a key, a space, little-endian floats, and perhaps a line end."""

import re
from collections.abc import Iterator

import numpy as np

from fitter.formats.layout import Layout
from fitter.formats.rows import Block, written_blocks
from fitter.vectors import Vectors, first_unusable_row
from morphdsl.errors import MorphError
from morphdsl.files import from_bytes, to_bytes

LONGEST_KEY = 2**16


def read_binary_rows(name: str, chunks: Iterator[bytes], layout: Layout) -> Iterator[Block]:
    size = 4 * layout.dimensions
    # A match is a key and its values or, in the third group, the start of an unfinished row.
    record = re.compile(rb"\n?+([^ ]{0,%d}+) (.{%d})|(.+)" % (LONGEST_KEY, size), re.DOTALL)
    unfinished, done = b"", 0
    for chunk in chunks:
        records = record.findall(unfinished + chunk)
        unfinished = b""
        if records and records[-1][2]:
            _, _, unfinished = records.pop()
        if records:
            keys, values, _ = zip(*records, strict=True)
            words = from_bytes(b" ".join(keys)).split(" ")
            rows = np.frombuffer(b"".join(values), "<f4").reshape(len(words), -1)
            bad = first_unusable_row(rows)
            yield words[:bad], rows[:bad]
            if bad is not None:
                raise MorphError(
                    f"{name}: row {done + bad + 1} (`{words[bad][:40]}`) holds NaN or infinity; "
                    "the file is damaged, or its training diverged"
                )
            done += len(words)
        if len(unfinished) > LONGEST_KEY + size + 2:
            raise MorphError(
                f"{name}: the key of row {done + 1} is longer than {LONGEST_KEY:,} bytes; "
                "the file is damaged"
            )
    if unfinished.strip():
        raise MorphError(
            f"{name}: the file ends inside row {done + 1}; it was cut short, so download it again"
        )


def binary_chunks(vectors: Vectors) -> Iterator[bytes]:
    for rows in written_blocks(vectors):
        values = np.ascontiguousarray(vectors.matrix[rows], "<f4")
        # A row is three parts: its key and a space, its values, and a line end.
        parts = [b"\n"] * (3 * len(values))
        keys = to_bytes(" \n".join(vectors.words[rows]) + " ").split(b"\n")
        row_bytes = values.view(f"V{4 * vectors.dimensions}").ravel().tolist()
        parts[0::3], parts[1::3] = keys, row_bytes
        yield b"".join(parts)
