"""Kernels between rows of text and rows of float32.

A library would be shorter, but a whole text-to-text `fitter run` takes 1.4 times the CPU time with
polars, and 1.8 times with pyarrow. `benchmarks/text_libraries.py` measures that.

Eight characters are handled at once, as the bytes of a uint64 whose lowest byte comes first in the
text. An index is cast to `np.uint64`, so that Numba need not test it for being negative.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitter.intrinsics import leading_zeros, load_uint64, store_uint64, trailing_zeros
from fitter.jit import exact_kernel
from fitter.vectors import Floats
from morphdsl.arrays import Indices

Bytes = NDArray[np.uint8]

PADDING = 16  # bytes that a buffer needs beyond its text
LONGEST_NUMBER = 16  # with its separator

_TAB, _LF, _CR, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _E, _I, _N = b"\t\n\r +-.09ein"
_LOWER_CASE = 32  # the bit that makes an ASCII letter lower case
_EIGHT_ZEROS = np.uint64(int.from_bytes(b"00000000", "little"))
_ZERO_POINT_ZEROS = np.uint64(int.from_bytes(b"0.000000", "little"))
_UNUSUAL = -1  # in place of the end of a number that is left to `split_row`
_TENS = 10.0 ** np.arange(100)
_WHOLE_TENS = 10 ** np.arange(9)
_LARGEST = 3.4028235677973366e38  # From here on, a number rounds to infinity as a float32.

_LOG_OF_TWO = round(np.log10(2) * 2**18)
_LEAST_EXPONENT, _GREATEST_EXPONENT = -46, 38  # Only zero and infinity lie beyond these.
_SIGNED_TENS = np.array([float(f"1e{power}") for power in range(-64, 64)])


@exact_kernel
def parse_rows(
    data: Bytes, at: int, end: int, separator: int, rows: Floats, keys: Bytes
) -> tuple[int, int]:
    """Parse lines until one is unusual. Return where it starts, and the bytes used in `keys`.

    Each key is copied with a line end after it. The data ends with a line end and padding.
    """
    row = key_bytes = 0
    while at < end and row < len(rows):
        key_end = _find_key_end(data, at, separator)
        if key_end == _UNUSUAL:
            break
        line_end = _parse_values(data, key_end, rows, row)
        if line_end == _UNUSUAL:
            break
        for place in range(at, key_end):
            keys[np.uint64(key_bytes)] = _byte(data, place)
            key_bytes += 1
        keys[np.uint64(key_bytes)] = _LF
        key_bytes += 1
        at, row = line_end + 1, row + 1
    return at, key_bytes


@exact_kernel
def _find_key_end(data: Bytes, start: int, separator: int) -> int:
    """A key runs up to the first tab or, where spaces separate, to what may be a number."""
    at = start
    while _byte(data, at) != _LF:
        if _byte(data, at) == separator:
            if at == start:
                break
            following = _byte(data, at + 1)
            # Signs and the point come before the digits in ASCII. The letters start inf and nan.
            if separator == _TAB or following <= _NINE or (following | _LOWER_CASE) in (_I, _N):
                return at
        at += 1
    return _UNUSUAL


@exact_kernel
def _parse_values(data: Bytes, at: int, rows: Floats, row: int) -> int:
    """Fill a row from the text after a key, and return where the line ends.

    A plain number is read in place, as a call would count a reference to `data` for each one.
    """
    for column in range(rows.shape[1]):
        if _byte(data, at) != _SPACE and _byte(data, at) != _TAB:
            return _UNUSUAL
        negative = _byte(data, at + 1) == _MINUS
        at += 1 + negative  # Signs cannot be predicted, so arithmetic is faster than a branch.

        if _byte(data, at + 1) == _POINT and _is_digit(_byte(data, at)):
            mantissa, digits = _byte(data, at) - _ZERO, 1
        else:
            mantissa, digits = _leading_digits(load_uint64(data, at))
        at += digits

        decimals = 0
        if _byte(data, at) == _POINT:
            high, high_digits = _leading_digits(load_uint64(data, at + 1))
            at += 1 + high_digits
            low, low_digits = _leading_digits(load_uint64(data, at))
            at += low_digits
            decimals = high_digits + low_digits
            mantissa = mantissa * _WHOLE_TENS[np.uint64(high_digits)] + high
            mantissa = mantissa * _WHOLE_TENS[np.uint64(low_digits)] + low
        if not 0 < digits + decimals <= 18:  # More digits would overflow the mantissa.
            return _UNUSUAL

        value = float(mantissa)
        if _byte(data, at) > _SPACE:
            value, decimals, at = _parse_tail(data, at, value, decimals)
            if at == _UNUSUAL:
                return _UNUSUAL
        value /= _TENS[np.uint64(decimals)]
        rows[np.uint64(row), np.uint64(column)] = -value if negative else value
    while _byte(data, at) in (_SPACE, _TAB, _CR):
        at += 1
    return at if _byte(data, at) == _LF else _UNUSUAL


@exact_kernel
def _parse_tail(data: Bytes, at: int, value: float, decimals: int) -> tuple[float, int, int]:
    """Continue `value / 10**decimals` with any further decimals, and an exponent."""
    while 16 <= decimals < 50 and _is_digit(_byte(data, at)):
        value = value * 10 + (_byte(data, at) - _ZERO)
        at, decimals = at + 1, decimals + 1
    if (_byte(data, at) | _LOWER_CASE) == _E:
        sign = _byte(data, at + 1)
        at += 2 if sign in (_MINUS, _PLUS) else 1
        exponent, exponent_digits = _leading_digits(load_uint64(data, at))
        if exponent_digits == 0 or exponent >= 50:
            return 0.0, 0, _UNUSUAL
        at += exponent_digits
        decimals += exponent if sign == _MINUS else -exponent
    if decimals < 0:
        value, decimals = value * _TENS[np.uint64(-decimals)], 0
    if _byte(data, at) > _SPACE or value >= _LARGEST * _TENS[np.uint64(decimals)]:
        return 0.0, 0, _UNUSUAL
    return value, decimals, at


@exact_kernel
def _leading_digits(characters: np.uint64) -> tuple[Any, Any]:
    """The value and the count of the digits that eight characters start with."""
    digits = characters ^ _EIGHT_ZEROS
    # Adding 0x76 sets the top bit of each byte that is over 9.
    not_digits = (digits | (digits + np.uint64(0x7676767676767676))) & np.uint64(0x8080808080808080)
    count = trailing_zeros(not_digits) // np.uint64(8)
    # The other characters are shifted out in two steps, as one shift cannot be by 64.
    half_shift = (np.uint64(8) - count) * np.uint64(4)
    digits = digits << half_shift << half_shift
    # Each multiplication joins neighbours: into numbers of two digits, then four, then eight.
    twos = (digits * np.uint64(10 * 2**8 + 1) >> np.uint64(8)) & np.uint64(0x00FF00FF00FF00FF)
    fours = (twos * np.uint64(100 * 2**16 + 1) >> np.uint64(16)) & np.uint64(0x0000FFFF0000FFFF)
    value = fours * np.uint64(10_000 * 2**32 + 1) >> np.uint64(32)
    return np.int64(value), np.int64(count)


@exact_kernel
def _byte(data: Bytes, at: int) -> Any:
    return data[np.uint64(at)]


@exact_kernel
def _is_digit(character: int) -> Any:
    return np.uint64(character - _ZERO) < 10


@exact_kernel
def format_rows(
    keys: Bytes,
    key_ends: Indices,
    rows: Floats,
    bits: NDArray[np.int32],
    separator: int,
    digits: NDArray[np.int64],
    out: Bytes,
) -> int:
    """Write lines that read back to the same bits, and return their length.

    `bits` is a view of `rows`, and `digits` is room for three numbers for each column.
    """
    firsts, rests, exponents = digits[0], digits[1], digits[2]
    at = key_start = 0
    for row in range(len(rows)):
        for place in range(key_start, key_ends[row]):
            out[np.uint64(at)] = _byte(keys, place)
            at += 1
        key_start = key_ends[row] + 1
        # The digits of a whole row are found first, in a loop that compiles to vector instructions.
        for column in range(rows.shape[1]):
            value = abs(np.float64(rows[row, column]))
            first, rest, exponent = _shortest_digits(value, bits[row, column])
            firsts[column], rests[column], exponents[column] = first, rest, exponent
        for column in range(rows.shape[1]):
            out[np.uint64(at)] = separator
            out[np.uint64(at + 1)] = _MINUS
            # A positive number overwrites the sign, which saves a branch.
            at += 1 + ((bits[row, column] >> 31) & 1)
            at = _write_number(out, at, firsts[column], np.uint64(rests[column]), exponents[column])
        out[np.uint64(at)] = _LF
        at += 1
    return at


@exact_kernel
def _write_number(out: Bytes, at: int, first: int, rest: np.uint64, exponent: int) -> int:
    """Write a number and return where it ends. Bytes after that end may be overwritten.

    `rest` has a digit in each byte.
    """
    rest_count: Any = 8 - np.int64(leading_zeros(rest) // np.uint64(8))
    first, rest = first + _ZERO, rest | _EIGHT_ZEROS
    if -5 < exponent <= 0:
        # 0.0123 and 1.23 share a path, as a branch between them would often be mispredicted.
        below_one = exponent < 0
        store_uint64(out, at, _ZERO_POINT_ZEROS)
        out[np.uint64(at + below_one - exponent)] = first
        store_uint64(out, at + 2 - exponent, rest)
        return at + 2 - exponent + max(rest_count, 1 - below_one)
    out[np.uint64(at)] = first
    if 0 < exponent < 8:  # as in 123.4
        store_uint64(out, at + 1, rest)
        out[np.uint64(at + exponent + 1)] = _POINT
        store_uint64(out, at + exponent + 2, rest >> np.uint64(8 * exponent))
        return at + 2 + max(rest_count, exponent + 1)
    out[np.uint64(at + 1)] = _POINT  # as in 1.23e-07
    store_uint64(out, at + 2, rest)
    at += 2 + max(rest_count, 1)
    out[np.uint64(at)] = _E
    out[np.uint64(at + 1)] = _MINUS if exponent < 0 else _PLUS
    out[np.uint64(at + 2)] = _ZERO + abs(exponent) // 10
    out[np.uint64(at + 3)] = _ZERO + abs(exponent) % 10
    return at + 4


@exact_kernel
def _shortest_digits(value: float, bits: int) -> tuple[Any, Any, Any]:
    """The first digit, eight more, and the decimal exponent.

    Up to three last digits are 0, if that reads back.
    """
    # As a float64 no value is subnormal, so its exponent tells its size.
    binary_exponent = int(np.float64(value).view(np.int64) >> 52) - 1023
    exponent = min(max(binary_exponent * _LOG_OF_TWO >> 18, _LEAST_EXPONENT), _GREATEST_EXPONENT)
    exponent += value >= _power_of_ten(exponent + 1)
    scale = _power_of_ten(8 - exponent)
    scaled = value * scale
    # Digits read back as the value if they are within half the gap to the next float32. Below a
    # power of two that gap is half as wide. Both shares leave a margin for rounding here.
    share = 0.99999 if bits & 0x7FFFFF else 0.49999
    half_gap = np.int64((max(binary_exponent, -126) - 24 + 1023) << 52).view(np.float64)
    tolerance = half_gap * scale * share
    best = np.rint(scaled)
    for step, inverse in ((10.0, 0.1), (100.0, 0.01), (1000.0, 0.001)):
        rounded = np.rint(scaled * inverse) * step
        best = rounded if abs(rounded - scaled) < tolerance else best
    exponent += best >= 1e9
    best = 1e8 if best >= 1e9 else best
    first = np.floor((best + 0.5) * 1e-8)
    return np.int64(first), _eight_digits(best - first * 1e8), exponent if value else 0


@exact_kernel
def _power_of_ten(exponent: int) -> Any:
    return _SIGNED_TENS[np.uint64(exponent + 64)]


@exact_kernel
def _eight_digits(number: float) -> Any:
    """A whole number with one digit in each byte."""
    # Each step splits every part in two. Multiplying and shifting divides them all at once,
    # first by 100 and then by 10.
    high = np.floor((number + 0.5) * 1e-4)
    fours = np.int64(np.int32(high)) | np.int64(np.int32(number - high * 1e4)) << 32
    hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F
    twos = hundreds | (fours - hundreds * 100) << 16
    tens = (twos * 103 >> 10) & 0x000F000F000F000F
    return tens | (twos - tens * 10) << 8
