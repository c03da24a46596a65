"""Reading a fastText model in one pass, so that it may come from any archive."""

import re
from collections.abc import Iterator
from struct import Struct
from typing import Any, BinaryIO

import numpy as np
from attrs import evolve

from fitter.formats.assembly import assemble
from fitter.formats.binary import LONGEST_KEY
from fitter.formats.fasttext_model import (
    ARGUMENTS,
    DICTIONARY,
    ENTRY,
    MATRIX,
    SIGNATURE,
    SUPERVISED,
    VERSION,
    Arguments,
    FastTextTable,
)
from fitter.formats.layout import MOST_DIMENSIONS
from fitter.formats.rows import Block, cached_blocks
from fitter.ngram_table import LONGEST_NGRAM
from fitter.parallel import ordered_map
from fitter.progress import Progress
from fitter.vectors import Floats, Vectors, first_unusable_row
from morphdsl.arrays import Indices
from morphdsl.constraints import MOST_WORDS
from morphdsl.errors import MorphError
from morphdsl.files import from_bytes

_OLDER_VERSION = 11
_CHUNK_BYTES = 2**21
# A match is a key and its count or, in the third group, the start of an unfinished entry.
_ENTRIES = re.compile(rb"([^\0]{0,%d}+)\0(.{8})[\0\1]|(.+)" % LONGEST_KEY, re.DOTALL)


class _ModelFile:
    """A stream that gives as many bytes as are asked for, or else says where it was cut short."""

    def __init__(self, name: str, head: bytes, stream: BinaryIO) -> None:
        self.name = name
        self.part = "header"  # This part of the model is being read.
        self._ahead = memoryview(head)  # These bytes come before the rest of the stream.
        self._stream = stream

    def read_up_to(self, size: int) -> bytes:
        if self._ahead:
            data, self._ahead = bytes(self._ahead[:size]), self._ahead[size:]
        else:
            data = self._stream.read(size)
        if not data:
            raise MorphError(
                f"{self.name}: this fastText model ends inside its {self.part}; "
                "it was cut short, so download it again"
            )
        return data

    def read(self, size: int) -> bytes:
        data = self.read_up_to(size)
        while len(data) < size:
            data += self.read_up_to(size - len(data))
        return data

    def put_back(self, data: bytes) -> None:
        self._ahead = memoryview(data + self._ahead)

    def unpack(self, fields: Struct) -> tuple[Any, ...]:
        return fields.unpack(self.read(fields.size))

    def rows(self, count: int, dimensions: int) -> Floats:
        rows = np.frombuffer(self.read(4 * count * dimensions), "<f4").reshape(count, dimensions)
        if first_unusable_row(rows) is not None:
            raise MorphError(
                f"{self.name}: the {self.part} of this fastText model hold NaN or infinity; "
                "the file is damaged, or its training diverged"
            )
        return rows

    def skip(self, size: int) -> None:
        while size:
            size -= len(self.read_up_to(min(size, _CHUNK_BYTES)))

    def finish(self) -> None:
        """An archive compares its checksum only when it is read to the end."""
        self._stream.read(1)

    def damaged(self, sign: str) -> MorphError:
        return MorphError(
            f"{self.name}: this fastText model is damaged: {sign}; download or save it again"
        )


def refuse_earliest_format(name: str, head: bytes) -> None:
    """fastText's first models have no magic number, and start with their arguments."""
    if len(head) < ARGUMENTS.size:
        return
    arguments = Arguments(*ARGUMENTS.unpack_from(head))
    are_known = arguments.loss in (1, 2, 3) and arguments.model in (1, 2, 3)
    if are_known and 0 < arguments.dim <= MOST_DIMENSIONS:
        raise MorphError(
            f"{name}: is a fastText model in its earliest format, which fastText itself no longer "
            "loads; use the model's .vec file"
        )


def read_fasttext(
    name: str,
    head: bytes,
    stream: BinaryIO,
    limit: int | None,
    threads: int | None,
    progress: Progress,
) -> Vectors:
    """The vectors of the model's words, with its n-gram table. `head` was read from the stream."""
    file = _ModelFile(name, head, stream)
    arguments = _read_arguments(file)
    words, counts = _read_dictionary(file)
    dimensions, buckets = arguments.dim, arguments.bucket
    _check_input_matrix(file, len(words) + buckets, dimensions)

    file.part = "word rows"
    kept = words[:limit]
    own_rows = _word_rows(file, kept, dimensions)
    vectors = assemble(name, own_rows, len(kept), dimensions, None, progress)
    file.skip(4 * (len(words) - len(kept)) * dimensions)

    file.part = "n-gram rows"
    table = None
    if buckets and arguments.maxn >= max(arguments.minn, 1):
        rows = _read_ngram_rows(file, buckets, dimensions, progress)
        table = FastTextTable(
            rows=rows, arguments=arguments, words=kept, word_counts=counts[:limit]
        )
    else:
        file.skip(4 * buckets * dimensions)  # A classifier may keep n-grams of whole words here.
    _skip_output_matrix(file, dimensions)

    if table is not None:
        _add_ngrams(vectors, table, threads, progress)
        if first_unusable_row(vectors.matrix) is not None:
            raise file.damaged("its numbers are too large to add up")
    notes = vectors.notes
    if arguments.model == SUPERVISED:
        notes += ("this is a supervised model; its word vectors were read, but not its classifier",)
    return evolve(vectors, ngrams=table, notes=notes)


def _read_arguments(file: _ModelFile) -> Arguments:
    _, version = file.unpack(SIGNATURE)
    if version not in (_OLDER_VERSION, VERSION):
        raise MorphError(
            f"{file.name}: is a fastText model of format version {version}, but only "
            f"{_OLDER_VERSION} and {VERSION} are known; use its .vec file"
        )
    arguments = Arguments(*file.unpack(ARGUMENTS))
    if not 0 < arguments.dim <= MOST_DIMENSIONS:
        raise file.damaged(f"its header gives {arguments.dim:,} dimensions")
    if arguments.bucket < 0:
        raise file.damaged(f"its header gives {arguments.bucket:,} buckets")
    if not 0 <= arguments.maxn <= LONGEST_NGRAM or arguments.minn < 0:
        raise file.damaged(f"its header gives n-grams of {arguments.minn} to {arguments.maxn}")
    if version == _OLDER_VERSION and arguments.model == SUPERVISED:
        return arguments._replace(maxn=0)  # These did not use the n-grams that they declare.
    return arguments


def _read_dictionary(file: _ModelFile) -> tuple[list[str], Indices]:
    """The words and their counts. A classifier's labels come after them, and are left out."""
    entries, word_count, _, _, pruned_ngrams = file.unpack(DICTIONARY)
    if pruned_ngrams > 0:
        raise _quantised(file)
    if not 0 <= word_count <= entries <= MOST_WORDS:
        raise file.damaged(f"its header gives {word_count:,} words among {entries:,} entries")
    file.part = "list of words"
    words: list[str] = []
    counts = bytearray()
    unfinished = b""
    while len(words) < entries:
        if len(unfinished) > LONGEST_KEY + ENTRY.size:
            raise file.damaged(f"entry {len(words) + 1:,} of its list of words cannot be read")
        text = unfinished + file.read_up_to(_CHUNK_BYTES)
        # After the last entry come numbers, which may look like more entries.
        found = _ENTRIES.findall(text)[: entries - len(words)]
        keys = [key for key, count, _ in found if count]
        if keys:
            words += from_bytes(b"\0".join(keys)).split("\0")
            counts += b"".join(count for _, count, _ in found)
        unfinished = text[sum(map(len, keys)) + len(keys) * (1 + ENTRY.size) :]
    file.put_back(unfinished)
    return words[:word_count], np.frombuffer(counts, "<i8")[:word_count]


def _check_input_matrix(file: _ModelFile, rows: int, dimensions: int) -> None:
    is_quantised, *shape = file.unpack(MATRIX)
    if is_quantised:
        raise _quantised(file)
    if shape != [rows, dimensions]:
        raise file.damaged(
            f"its header asks for {rows:,} rows of {dimensions:,} numbers, but its matrix has "
            f"{shape[0]:,} rows of {shape[1]:,}"
        )


def _quantised(file: _ModelFile) -> MorphError:
    return MorphError(
        f"{file.name}: is a quantised fastText model (.ftz), which keeps only rough codes of its "
        "vectors and cannot be read; use the .bin model that it was made from"
    )


def _word_rows(file: _ModelFile, words: list[str], dimensions: int) -> Iterator[Block]:
    for block in cached_blocks(len(words), dimensions):
        yield words[block], file.rows(block.stop - block.start, dimensions)


def _read_ngram_rows(file: _ModelFile, buckets: int, dimensions: int, progress: Progress) -> Floats:
    try:
        rows = np.empty((buckets, dimensions), np.float32)  # Untouched memory costs nothing.
    except MemoryError:
        file.skip(4 * buckets * dimensions)  # This tells a false header from a large model.
        raise
    for block in cached_blocks(buckets, dimensions):
        rows[block] = file.rows(block.stop - block.start, dimensions)
        progress("Reading n-grams", block.stop / buckets)
    return rows


def _skip_output_matrix(file: _ModelFile, dimensions: int) -> None:
    """Only training needs this matrix, but a model without all of it was cut short."""
    file.part = "output matrix"
    _, rows, columns = file.unpack(MATRIX)
    if rows < 0 or columns != dimensions:
        raise file.damaged(f"its output matrix has {rows:,} rows of {columns:,} numbers")
    file.skip(4 * rows * columns)
    file.finish()


def _add_ngrams(
    vectors: Vectors, table: FastTextTable, threads: int | None, progress: Progress
) -> None:
    """Turn each word's own row into its vector."""

    def add(block: slice) -> int:
        sums, counts = table.sums(vectors.words[block])
        with np.errstate(over="ignore"):  # The caller refuses such a model.
            sums += vectors.matrix[block]
        vectors.matrix[block] = sums / (counts + 1).astype(np.float32)[:, None]
        return int(block.stop)

    for done in ordered_map(add, cached_blocks(len(vectors), vectors.dimensions), threads):
        progress("Adding up n-grams", done / len(vectors))
