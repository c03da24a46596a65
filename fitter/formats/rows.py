"""What one line of text vectors means, including the unusual ones that the kernel passes over."""

import re

import numpy as np

from fitter.formats.layout import is_number
from fitter.parallel import blocks
from fitter.vectors import Floats, Vectors
from morphdsl.files.text import LONGEST_LINE, from_bytes

Block = tuple[list[str], Floats]  # some keys, and their rows

_WHOLE_NUMBER = re.compile(rb"\d+")
_VALUES_AT_ONCE = 2**18


def written_blocks(vectors: Vectors) -> list[slice]:
    return blocks(len(vectors), max(1, _VALUES_AT_ONCE // vectors.dimensions))


def split_row(line: bytes, dimensions: int, separator: bytes) -> tuple[str, Floats]:
    """The values are the last fields, and the key is all before them.

    Raises ValueError with the rest of a sentence that starts with the line's number.
    """
    if len(line) > LONGEST_LINE:
        raise ValueError(f"is longer than {LONGEST_LINE:,} bytes; is this a vector file?")
    parts = line.rsplit(maxsplit=dimensions)
    fields = parts[-dimensions:]
    if len(parts) > dimensions:
        key = line.partition(b"\t")[0] if separator == b"\t" and b"\t" in line else parts[0]
        spare = parts[0][len(key) :].split()
    elif len(parts) == dimensions and line[:1].isspace():
        key, spare = line[: len(line) - len(line.lstrip()) - 1], []  # a key of spaces, or none
    else:
        raise ValueError(
            f"has {len(parts) - 1} of the {dimensions} numbers that a row needs; "
            "if the file was cut short, download or export it again"
        )
    if stray := next((field for field in fields if not is_number(field)), None):
        raise ValueError(
            f"does not end in {dimensions} numbers: it has `{from_bytes(stray[:40])}`; "
            "correct or remove the line"
        )
    if spare or (b"\t" not in line and _holds_values(key, fields)):
        raise ValueError(
            f"has more than the {dimensions} numbers of a row; correct the line or, "
            "if the key itself ends in a number, separate the fields with tabs"
        )
    with np.errstate(over="ignore"):
        values = np.array([float(field) for field in fields]).astype(np.float32)
    if not np.isfinite(values).all():
        stray = fields[int(np.argmin(np.isfinite(values)))]
        raise ValueError(
            f"has `{stray[:40].decode()}`, which is not a finite 32-bit number; "
            "remove the line, or train the vectors again"
        )
    return from_bytes(key), values


def _holds_values(key: bytes, values: list[bytes]) -> bool:
    """Whether a key with spaces has swallowed values. `route 12` among decimals has not."""
    numbers = [part for part in key.split()[1:] if is_number(part)]
    whole = _WHOLE_NUMBER.fullmatch
    return bool(numbers) and (not all(map(whole, numbers)) or any(map(whole, values)))
