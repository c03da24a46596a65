"""Writing a fastText model in which each listed word has exactly its vector."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from fitter.formats.fasttext_model import (
    ARGUMENTS,
    DICTIONARY,
    ENTRY,
    MAGIC,
    MATRIX,
    NOT_PRUNED,
    SIGNATURE,
    SUPERVISED,
    VERSION,
    Arguments,
    FastTextTable,
)
from fitter.formats.rows import cached_blocks
from fitter.parallel import ordered_map
from fitter.vectors import Floats, Vectors
from morphdsl.files import to_bytes

# A loaded model makes no use of `lr_update_rate`. This value there marks a model as our output,
# which may be replaced, unlike one that took days to train.
_OUR_MARK = int.from_bytes(b"fitt", "little")


def is_written_fasttext(head: bytes) -> bool:
    if not head.startswith(MAGIC) or len(head) < SIGNATURE.size + ARGUMENTS.size:
        return False
    return Arguments(*ARGUMENTS.unpack_from(head, SIGNATURE.size)).lr_update_rate == _OUR_MARK


def fasttext_chunks(vectors: Vectors, threads: int | None) -> tuple[Iterator[bytes], int]:
    """The file, piece by piece, and how many pieces there are."""
    table = vectors.ngrams if isinstance(vectors.ngrams, FastTextTable) else None
    arguments = _arguments(table, vectors.dimensions)
    words, dimensions = vectors.words, vectors.dimensions
    word_blocks = cached_blocks(len(words), dimensions)
    ngram_blocks = cached_blocks(arguments.bucket, dimensions)

    def chunks() -> Iterator[bytes]:
        counts = _word_counts(words, table)
        yield SIGNATURE.pack(MAGIC, VERSION) + ARGUMENTS.pack(*arguments)
        tokens = min(sum(counts), np.iinfo(np.int64).max)
        yield DICTIONARY.pack(len(words), len(words), 0, tokens, NOT_PRUNED)
        for block in word_blocks:
            entries = zip(words[block], counts[block], strict=True)
            yield b"".join(to_bytes(key) + b"\0" + ENTRY.pack(count, 0) for key, count in entries)

        yield MATRIX.pack(False, len(words) + arguments.bucket, dimensions)
        yield from ordered_map(partial(_own_rows, vectors, table), word_blocks, threads)
        if table is not None:
            yield from ordered_map(partial(_ngram_rows, table), ngram_blocks, threads)

        # The old output matrix belongs to the old space. Zeros are what training starts from.
        yield MATRIX.pack(False, len(words), dimensions)
        for block in word_blocks:
            yield bytes(vectors.matrix[block].nbytes)

    return chunks(), 4 + 3 * len(word_blocks) + len(ngram_blocks)


def _arguments(table: FastTextTable | None, dimensions: int) -> Arguments:
    if table is None:
        return Arguments(dimensions, lr_update_rate=_OUR_MARK)
    read = table.arguments
    if read.model == SUPERVISED:  # Without its classifier, this is a model of words.
        read = Arguments(dimensions, bucket=read.bucket, minn=read.minn, maxn=read.maxn)
    return read._replace(lr_update_rate=_OUR_MARK)


def _word_counts(words: list[str], table: FastTextTable | None) -> list[int]:
    """The counts of the model that was read. Without one, each word is rarer than the last."""
    if table is None:
        return list(range(len(words), 0, -1))
    counts: list[int] = table.word_counts.clip(min=1).tolist()
    if words == table.words:
        return counts
    count_of = dict(zip(table.words, counts, strict=True))
    return [count_of.get(word, 1) for word in words]


def _own_rows(vectors: Vectors, table: FastTextTable | None, block: slice) -> bytes:
    """The rows that make the mean of each word's row and its n-gram rows equal to its vector."""
    wanted = vectors.matrix[block]
    if table is None:
        return _as_bytes(wanted)
    means, counts = table.means(vectors.words[block])
    return _as_bytes(wanted + counts.astype(np.float32)[:, None] * (wanted - means))


def _ngram_rows(table: FastTextTable, block: slice) -> bytes:
    return _as_bytes(table.mapped(table.rows[block]))


def _as_bytes(rows: Floats) -> bytes:
    return rows.astype("<f4", copy=False).tobytes()
