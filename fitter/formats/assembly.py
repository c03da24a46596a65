"""Gathering blocks of rows into one matrix, in little more than its own memory."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from fitter.formats.rows import Block
from fitter.parallel import blocks
from fitter.progress import Progress
from fitter.vectors import Floats, Vectors
from morphdsl.arrays import Indices
from morphdsl.constraints import MOST_WORDS
from morphdsl.errors import MorphError


def assemble(
    name: str,
    parts: Iterable[Block],
    claimed: int | None,
    dimensions: int,
    limit: int | None,
    progress: Progress,
) -> Vectors:
    """`claimed` is the header's row count. Of duplicate keys the first wins."""
    wanted = min(limit or MOST_WORDS + 1, MOST_WORDS + 1)
    matrix = np.empty((0, dimensions), np.float32)
    # Untouched memory costs nothing. If a header claims more than can be had, the rows will tell.
    with suppress(MemoryError):
        matrix = np.empty((min(claimed or 0, wanted), dimensions), np.float32)
    words: list[str] = []
    for keys, rows in parts:
        keys = keys[: wanted - len(words)]
        total = len(words) + len(keys)
        if total > len(matrix):
            # Some headers count one row too few. Any other file may have many more rows to come.
            spare = 0 if total == (claimed or 0) + 1 else total // 8
            matrix.resize((total + spare, dimensions), refcheck=False)
        matrix[len(words) : total] = rows[: len(keys)]
        words += keys
        progress("Reading", total / min(claimed, wanted) if claimed else None)
        if total == wanted:
            break

    notes = []
    if len(words) > MOST_WORDS:
        raise MorphError(f"{name}: has more than {MOST_WORDS:,} rows; take the first with --limit")
    if claimed is not None and len(words) < min(claimed, wanted):
        raise MorphError(
            f"{name}: the header on line 1 says {claimed} rows, but the file has {len(words)}; "
            "it was cut short, so download it again, or else correct the header"
        )
    if not words:
        raise MorphError(f"{name}: the file is empty of vectors; download or export it again")
    if claimed is not None and len(words) > claimed:
        notes.append(f"the header says {claimed} rows, but {len(words)} were there and were read")
    if repeats := len(words) - len(set(words)):
        words, example = _drop_repeats(words, matrix)
        notes.append(f"{repeats} duplicate keys, such as `{example}`, were dropped; the first wins")
    matrix.resize((len(words), dimensions), refcheck=False)
    return Vectors(words, matrix, tuple(notes))


def _drop_repeats(words: list[str], matrix: Floats) -> tuple[list[str], str]:
    """Keep the first row of each key. Return the keys, and one that was repeated."""
    first: dict[str, int] = {}
    for row, word in enumerate(words):
        first.setdefault(word, row)
    kept = np.fromiter(first.values(), np.int64, len(first))
    example = next(word for row, word in enumerate(words) if first[word] != row)
    return keep_rows(words, matrix, kept), example


def keep_rows(words: list[str], matrix: Floats, kept: Indices) -> list[str]:
    """Move these rows, which are in order, to the top of the matrix; return their words."""
    for rows in blocks(len(kept), 1024):
        matrix[rows] = matrix[kept[rows]]
    return [words[row] for row in kept.tolist()]
