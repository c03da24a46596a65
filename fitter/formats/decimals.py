"""Kernels between rows of text and rows of float32, eight digits at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

from fitter.jit import exact_kernel, intrinsic
from fitter.vectors import Floats
from morphdsl.arrays import Indices

Bytes = NDArray[np.uint8]

PADDING = 16  # bytes that a buffer needs beyond its text
LONGEST_NUMBER = 16  # with its separator

_TAB, _LF, _CR, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _E = b"\t\n\r +-.0e"
_U: Any = np.uint64
_S: Any = np.int64
_leading_zeros: Any = numbers.leading_zeros
_trailing_zeros: Any = numbers.trailing_zeros
_ZEROS = _U(0x3030303030303030)
_TENS = 10.0 ** np.arange(100)
_WHOLE_TENS = 10 ** np.arange(9)
_LARGEST = 3.4028235677973366e38  # from here on, a number rounds to infinity

# By a float32's biased exponent: its least decimal exponent, and half the gap to its neighbour.
_DECIMAL_EXPONENTS = np.floor((np.arange(256) - 127) * np.log10(2)).astype(np.int64)
_HALF_GAPS = 2.0 ** (np.maximum(np.arange(256), 1) - 151)
_POWERS = np.array([float(f"1e{power}") for power in range(-64, 64)])


def _word_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), ir.IntType(64).as_pointer())


@intrinsic
def _load8(_: Any, data: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_word_pointer(context, builder, signature, arguments), align=1)

    return types.uint64(data, types.int64), generate


@intrinsic
def _store8(_: Any, data: Any, at: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _word_pointer(context, builder, signature, arguments), align=1)

    return types.void(data, types.int64, types.uint64), generate


@exact_kernel
def _leading_digits(data: Bytes, at: int) -> tuple[int, int]:
    """The value and the count of up to eight digits."""
    word = _load8(data, at) ^ _ZEROS
    others = (word | word + _U(0x7676767676767676)) & _U(0x8080808080808080)
    count = _trailing_zeros(others) >> _U(3)
    half_shift = (_U(8) - count) * _U(4)  # in two steps, as one shift cannot be by 64
    word = word << half_shift << half_shift
    word = (word * _U(2561) >> _U(8)) & _U(0x00FF00FF00FF00FF)
    word = (word * _U(6553601) >> _U(16)) & _U(0x0000FFFF0000FFFF)
    return _S(word * _U(42949672960001) >> _U(32)), _S(count)


@exact_kernel
def _parse_number(data: Bytes, at: int) -> tuple[float, int]:
    """The number at a place, and where it ends; -1 if it is not a plain, finite one."""
    negative = data[_U(at)] == _MINUS
    at += negative
    if data[_U(at + 1)] == _POINT and _U(data[_U(at)] - _ZERO) < 10:
        mantissa, digits = _S(data[_U(at)] - _ZERO), 1
    else:
        mantissa, digits = _leading_digits(data, at)
    at += digits
    places = 0
    if data[_U(at)] == _POINT:
        high, places = _leading_digits(data, at + 1)
        at += 1 + places
        low, more = _leading_digits(data, at)
        at += more
        if digits + places + more > 18:
            return 0.0, -1
        mantissa = (mantissa * _WHOLE_TENS[_U(places)] + high) * _WHOLE_TENS[_U(more)] + low
        places += more
    if digits + places == 0:
        return 0.0, -1
    value = float(mantissa)
    if data[_U(at)] > _SPACE:
        while places >= 16 and _U(data[_U(at)] - _ZERO) < 10 and places < 50:
            value = value * 10 + (data[_U(at)] - _ZERO)
            at, places = at + 1, places + 1
        if data[_U(at)] | 32 == _E:
            sign = data[_U(at + 1)]
            at += 1 + (sign in (_MINUS, _PLUS))
            exponent, count = _leading_digits(data, at)
            if count == 0 or exponent > 49:
                return 0.0, -1
            at += count
            places += exponent if sign == _MINUS else -exponent
        if places < 0:
            value, places = value * _TENS[_U(-places)], 0
        if data[_U(at)] > _SPACE or value >= _LARGEST * _TENS[_U(places)]:
            return 0.0, -1
    value /= _TENS[_U(places)]
    return -value if negative else value, at


@exact_kernel
def parse_rows(
    data: Bytes, at: int, end: int, separator: int, rows: Floats, keys: Bytes
) -> tuple[int, int, int]:
    """Parse lines until one is unusual. Returns where it starts, the rows and the key bytes.

    Each key is copied with a line end after it. The data ends with a line end and padding.
    """
    row = key_bytes = 0
    while at < end and row < len(rows):
        key_end = at
        while True:  # a key runs up to the first number
            while data[_U(key_end)] != separator and data[_U(key_end)] != _LF:
                key_end += 1
            if key_end == at or data[_U(key_end)] == _LF:
                return at, row, key_bytes
            following = data[_U(key_end + 1)]
            if separator == _TAB or following <= _ZERO + 9 or following | 32 in (105, 110):
                break  # a digit, a sign, or the start of "inf" or "nan"
            key_end += 1
        place = key_end
        for column in range(rows.shape[1]):
            if data[_U(place)] != _SPACE and data[_U(place)] != _TAB:
                return at, row, key_bytes
            value, place = _parse_number(data, place + 1)
            if place < 0:
                return at, row, key_bytes
            rows[_U(row), _U(column)] = value
        while data[_U(place)] in (_SPACE, _TAB, _CR):
            place += 1
        if data[_U(place)] != _LF:
            return at, row, key_bytes
        for offset in range(key_end - at):
            keys[_U(key_bytes + offset)] = data[_U(at + offset)]
        key_bytes += key_end - at + 1
        keys[_U(key_bytes - 1)] = _LF
        at, row = place + 1, row + 1
    return at, row, key_bytes


@exact_kernel
def _shortest_digits(value: float, bits: int) -> tuple[int, int]:
    """Nine digits, as many of them zero as still read back as the value, and the exponent."""
    biased = bits >> 23 & 255
    exponent = _DECIMAL_EXPONENTS[_U(biased)]
    while biased == 0 and value < _POWERS[_U(exponent + 64)]:
        exponent -= 1
    exponent += value >= _POWERS[_U(exponent + 65)]
    scale = _POWERS[_U(72 - exponent)]
    scaled = value * scale
    # Below a power of two the gap is half as wide. The rest is a margin for rounding here.
    reach = _HALF_GAPS[_U(biased)] * scale * (0.99999 if bits & 0x7FFFFF else 0.49999)
    best = np.rint(scaled)
    for step, inverse in ((10.0, 0.1), (100.0, 0.01), (1000.0, 0.001)):
        rounded = np.rint(scaled * inverse) * step
        best = rounded if abs(rounded - scaled) < reach else best
    if best >= 1e9:
        return 100_000_000, exponent + 1
    return _S(best), exponent


@exact_kernel
def _write_number(out: Bytes, at: int, value: float, bits: int) -> int:
    out[_U(at)] = _MINUS
    at += bits >> 31 & 1
    if value == 0:
        _store8(out, at, _U(0x302E30))  # 0.0
        return at + 3
    digits, exponent = _shortest_digits(abs(value), bits)
    first, rest = _U(digits) // _U(100_000_000), _U(digits) % _U(100_000_000)
    rest = rest // _U(10_000) | rest % _U(10_000) << _U(32)
    upper = (rest * _U(10486) >> _U(20)) & _U(0x0000007F0000007F)
    rest = upper | (rest - upper * _U(100)) << _U(16)
    upper = (rest * _U(103) >> _U(10)) & _U(0x000F000F000F000F)
    rest = upper | (rest - upper * _U(10)) << _U(8)
    more = 8 - _S(_leading_zeros(rest) >> _U(3))  # digits after the first, without end zeros
    first, rest = first + _U(_ZERO), rest | _ZEROS
    if -5 < exponent <= 0:  # one path for 0.01 and 1.0, as a branch would be mispredicted
        _store8(out, at, _U(0x3030303030302E30))  # 0.000000
        small = exponent < 0
        out[_U(at + small - exponent)] = first
        _store8(out, at + 2 - exponent, rest)
        return at + 2 - exponent + max(more, 1 - small)
    out[_U(at)] = first
    if 0 < exponent < 8:
        _store8(out, at + 1, rest)
        out[_U(at + exponent + 1)] = _POINT
        _store8(out, at + exponent + 2, rest >> _U(8 * exponent))
        return at + 2 + max(more, exponent + 1)
    out[_U(at + 1)] = _POINT
    _store8(out, at + 2, rest)
    at += 2 + max(more, 1)
    out[_U(at)] = _E
    out[_U(at + 1)] = _MINUS if exponent < 0 else _PLUS
    out[_U(at + 2)] = _ZERO + abs(exponent) // 10
    out[_U(at + 3)] = _ZERO + abs(exponent) % 10
    return at + 4


@exact_kernel
def format_rows(
    keys: Bytes,
    key_ends: Indices,
    rows: Floats,
    bits: NDArray[np.int32],
    separator: int,
    out: Bytes,
) -> int:
    """Write lines that read back to the same bits, and return their length."""
    at = key_start = 0
    for row in range(len(rows)):
        for place in range(key_start, key_ends[row]):
            out[_U(at)] = keys[_U(place)]
            at += 1
        key_start = key_ends[row] + 1
        for column in range(rows.shape[1]):
            out[_U(at)] = separator
            at = _write_number(out, at + 1, np.float64(rows[row, column]), bits[row, column])
        out[_U(at)] = _LF
        at += 1
    return at
