"""What one line of text vectors means, including the unusual ones that the kernel passes over."""

from statistics import median_high

import numpy as np

from fitter.formats.layout import is_number
from fitter.parallel import blocks
from fitter.vectors import Floats, Vectors
from morphdsl.files import LONGEST_LINE, from_bytes

Block = tuple[list[str], Floats]  # some keys, and their rows

_VALUES_AT_ONCE = 2**18


def cached_blocks(rows: int, dimensions: int) -> list[slice]:
    """Blocks of rows that are small enough to stay in the processor's cache."""
    return blocks(rows, max(1, _VALUES_AT_ONCE // dimensions))


def written_blocks(vectors: Vectors) -> list[slice]:
    """The blocks of rows that are written at once."""
    return cached_blocks(len(vectors), vectors.dimensions)


def split_row(line: bytes, dimensions: int, separator: bytes) -> tuple[str, Floats]:
    """The values are the last fields, and the key is all before them.

    Raises ValueError with the rest of a sentence that starts with the line's number.
    """
    if len(line) > LONGEST_LINE:
        raise ValueError(f"is longer than {LONGEST_LINE:,} bytes; is this a vector file?")
    parts = line.rsplit(maxsplit=dimensions)
    fields = parts[-dimensions:]
    if len(parts) > dimensions:
        key = parts[0]
        if separator == b"\t" and b"\t" in line:
            key = line.partition(b"\t")[0]
        extra_fields = parts[0][len(key) :].split()
    elif len(parts) == dimensions and line[:1].isspace():
        # The key is empty or all spaces. The last space before the numbers is the separator.
        indent = len(line) - len(line.lstrip())
        key, extra_fields = line[: indent - 1], []
    else:
        raise ValueError(
            f"has {len(parts) - 1} of the {dimensions} numbers that a row needs; "
            "if the file was cut short, download or export it again"
        )
    for field in fields:
        if not is_number(field):
            raise ValueError(
                f"does not end in {dimensions} numbers: it has `{from_bytes(field[:40])}`; "
                "correct or remove the line"
            )
    if extra_fields or (b"\t" not in line and _holds_values(key, fields)):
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


def ends_in_cut_number(last_line: bytes, line_before: bytes, dimensions: int) -> bool:
    """Whether a last line that has no line end may stop inside its last number.

    A cut shows in an unfinished exponent, or in fewer decimals than most numbers near it have.
    """
    fields = last_line.rsplit(maxsplit=dimensions)
    if len(fields) <= dimensions or last_line[-1:].isspace() or not is_number(fields[-1]):
        return False  # The number is whole, or else `split_row` refuses the line.
    numbers = line_before.split()[-dimensions:] + fields[1:]
    lengths = [len(number.partition(b".")[2]) for number in numbers]
    return lengths[-1] < median_high(lengths) or fields[-1].lower().endswith((b"e-0", b"e+0"))


def _holds_values(key: bytes, values: list[bytes]) -> bool:
    """Whether the numbers in a key with spaces are really surplus values of the row.

    A whole number is taken as part of the key, as in `route 12`, if no value is a whole number.
    """
    numbers = [part for part in key.split()[1:] if is_number(part)]
    if not numbers:
        return False
    if not all(number.isdigit() for number in numbers):
        return True
    return any(value.isdigit() for value in values)
