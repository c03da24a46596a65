"""Operations that Numba's Python cannot express, written in LLVM's own terms for kernels to call.

Each is given its arguments' types, and returns its signature and a function that emits its code.
None of them checks bounds, even under NUMBA_BOUNDSCHECK.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

SHORT_LANES = 32  # the int16 values in a cache line
FLOAT_LANES = 16  # the float32 values in a cache line
TILE = 4  # `score_tile` multiplies this many rows by as many others

_INT8, _INT16, _INT32, _INT64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], cast(Any, extending.intrinsic)(definition))


def _array(context: Any, builder: Any, array_type: Any, value: Any) -> Any:
    """An array argument, with its `data` and `shape` as attributes."""
    return cast(Any, cgutils).create_struct_proxy(array_type)(context, builder, value=value)


@_intrinsic
def leading_zeros(typing: Any, bits: Any) -> Any:
    """The number of zero bits above the highest one of a uint64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], ir.IntType(1)(0))

    return types.uint64(types.uint64), generate


@_intrinsic
def trailing_zeros(typing: Any, bits: Any) -> Any:
    """The number of zero bits below the lowest one of a uint64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.uint64(types.uint64), generate


@_intrinsic
def load_uint64(typing: Any, data: Any, at: Any) -> Any:
    """The eight bytes `data[at : at + 8]` as one number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_uint64_pointer(context, builder, signature, arguments), align=1)

    return types.uint64(data, types.int64), generate


@_intrinsic
def store_uint64(typing: Any, data: Any, at: Any, value: Any) -> Any:
    """Set the eight bytes `data[at : at + 8]` from one number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _uint64_pointer(context, builder, signature, arguments)
        builder.store(arguments[2], pointer, align=1)

    return types.void(data, types.int64, types.uint64), generate


def _uint64_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = _array(context, builder, signature.args[0], arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _INT64.as_pointer())


def _prefetcher(locality: int) -> Callable[..., Any]:
    def prefetch(typing: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            pointer = _INT8.as_pointer()
            function_type = ir.FunctionType(ir.VoidType(), [pointer, _INT32, _INT32, _INT32])
            function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], function_type)
            for_reading, as_data = _INT32(0), _INT32(1)
            start = builder.inttoptr(arguments[0], pointer)
            builder.call(function, [start, for_reading, _INT32(locality), as_data])

        return types.void(types.int64), generate

    return _intrinsic(prefetch)


# These start to bring the memory at an address into the processor's first or second cache.
prefetch_to_l1 = _prefetcher(locality=3)
prefetch_to_l2 = _prefetcher(locality=2)


@_intrinsic
def add_lanes(typing: Any, target: Any, factor: Any, source: Any) -> Any:
    """Add `factor` times the FLOAT_LANES floats at the address `source` to those at `target`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target, factor, source = arguments
        floats = ir.VectorType(ir.FloatType(), FLOAT_LANES)
        target = builder.inttoptr(target, floats.as_pointer())
        source = builder.inttoptr(source, floats.as_pointer())
        factors = floats(None)
        for lane in range(FLOAT_LANES):
            factors = builder.insert_element(factors, factor, _INT32(lane))
        product = builder.fmul(factors, builder.load(source, align=4))
        builder.store(builder.fadd(builder.load(target, align=4), product), target, align=4)

    return types.void(types.int64, types.float32, types.int64), generate


@_intrinsic
def score_tile(typing: Any, units: Any, words: Any, top: Any, left: Any, scores: Any) -> Any:
    """Set `scores[a, b]` and `scores[b, a]` to `units[words[a]] @ units[words[b]]`.

    `a` takes TILE values from `top`, and `b` from `left`. The vector instructions are spelled out,
    because LLVM's own vectoriser reaches under half of this speed.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        units = _array(context, builder, signature.args[0], arguments[0])
        words = _array(context, builder, signature.args[1], arguments[1])
        scores = _array(context, builder, signature.args[4], arguments[4])
        top, left = arguments[2], arguments[3]

        rows = []
        for first in (top, left):
            for step in range(TILE):
                word = builder.load(builder.gep(words.data, [builder.add(first, _INT64(step))]))
                rows.append(_cell(builder, units, builder.sext(word, _INT64), _INT64(0)))
        products = _dot_products(builder, rows, width=builder.extract_value(units.shape, 1))

        for step in range(TILE):
            tile_row = range(step * TILE, (step + 1) * TILE)
            tile_column = range(step, TILE * TILE, TILE)
            for row, column, lanes in ((top, left, tile_row), (left, top, tile_column)):
                values = _pick_lanes(builder, products, products, lanes)
                cell = _cell(builder, scores, builder.add(row, _INT64(step)), column)
                builder.store(values, builder.bitcast(cell, values.type.as_pointer()), align=4)

    return types.void(units, words, types.int64, types.int64, scores), generate


def _dot_products(builder: Any, rows: list[Any], width: Any) -> Any:
    """One vector that holds each of the first TILE rows times each of the other TILE."""
    shorts, ints = ir.VectorType(_INT16, SHORT_LANES), ir.VectorType(_INT32, SHORT_LANES)
    zeros = ir.VectorType(_INT32, SHORT_LANES // 2)(None)
    totals = [_variable(builder, zeros) for _ in range(TILE * TILE)]
    with _loop(builder, stop=width, step=SHORT_LANES) as column:
        values = []
        for row in rows:
            pointer = builder.bitcast(builder.gep(row, [column]), shorts.as_pointer())
            values.append(builder.sext(builder.load(pointer, align=2), ints))
        for cell, total in enumerate(totals):
            # On x86, multiplying and then adding neighbours is one instruction.
            products = builder.mul(values[cell // TILE], values[TILE + cell % TILE])
            paired = _add_neighbours(builder, products, products)
            builder.store(builder.add(builder.load(total), paired), total)

    # Each pass halves both the number of vectors and the lanes that a total is spread over.
    sums = [builder.load(total) for total in totals]
    while len(sums) > 1:
        sums = [_add_neighbours(builder, sums[at], sums[at + 1]) for at in range(0, len(sums), 2)]
    return sums[0]


def _add_neighbours(builder: Any, first: Any, second: Any) -> Any:
    """Add lane 0 to 1, 2 to 3 and so on, in the first SHORT_LANES of two vectors end to end."""
    even = _pick_lanes(builder, first, second, range(0, SHORT_LANES, 2))
    odd = _pick_lanes(builder, first, second, range(1, SHORT_LANES, 2))
    return builder.add(even, odd)


def _pick_lanes(builder: Any, first: Any, second: Any, lanes: range) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT32, len(lanes))(list(lanes)))


def _cell(builder: Any, matrix: Any, row: Any, column: Any) -> Any:
    """A pointer to `matrix[row, column]`."""
    row_start = builder.mul(row, builder.extract_value(matrix.shape, 1))
    return builder.gep(matrix.data, [builder.add(row_start, column)])


def _variable(builder: Any, initial: Any) -> Any:
    with builder.goto_entry_block():  # LLVM keeps only the entry block's variables in registers.
        variable = builder.alloca(initial.type)
    builder.store(initial, variable)
    return variable


@contextmanager
def _loop(builder: Any, stop: Any, step: int) -> Iterator[Any]:
    """Emit `for index in range(0, stop, step)`, where `stop` is positive."""
    counter = _variable(builder, _INT64(0))
    body, after = builder.append_basic_block("body"), builder.append_basic_block("after")
    builder.branch(body)
    builder.position_at_end(body)
    index = builder.load(counter)
    yield index
    following = builder.add(index, _INT64(step))
    builder.store(following, counter)
    builder.cbranch(builder.icmp_signed("<", following, stop), body, after)
    builder.position_at_end(after)
