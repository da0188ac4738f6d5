"""Eight series side by side in one SIMD value, for use inside compiled and traced functions.

LLVM's own vectoriser keeps running sums in memory and treats a loop's remainder with other
instructions. Here every lane takes the same ones, so a result cannot depend on its neighbours.
On a processor with narrower registers, LLVM splits each value.
"""

from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from xclimmem.numerics.compiling import kernel, routine
from xclimmem.numerics.tracing import (
    FLOAT,
    LANE,
    Value,
    alike,
    builder,
    cast,
    code,
    either,
    traced,
    where,
)

WIDTH, _BYTES = 8, 8


def empty(rows: int) -> np.ndarray:
    """Room for some rows of lanes, each within one cache line."""
    room = np.empty((rows + 1) * WIDTH)
    return room[-room.ctypes.data // 8 % WIDTH :][: rows * WIDTH]


def zeros(rows: int) -> np.ndarray:
    """The same, cleared."""
    room = empty(rows)
    room[:] = 0
    return room


def row_starts(shape: tuple[int, ...]) -> np.ndarray:
    """Where the rows of a C-ordered array start. The last is repeated to fill its block."""
    return np.arange(shape[0] + -shape[0] % WIDTH).clip(max=shape[0] - 1) * shape[1]


@traced
def load_at(array: Any, index: Any, width: int = WIDTH) -> Any:
    """The numbers from any position of a C-ordered array, as floats."""
    stored = builder().load(array.address(index, width), align=1)
    return Value(cast(stored, ir.VectorType(FLOAT, width)))


@traced
def store_at(array: Any, index: Any, value: Any) -> None:
    """Write lanes there."""
    builder().store(code(value), array.address(index, code(value).type.count), align=8)


@traced
def load(array: Any, row: Any) -> Any:
    """One row of an array of `WIDTH` columns."""
    return load_at(array, row * WIDTH)


@traced
def store(array: Any, row: Any, value: Any) -> None:
    """Write such a row."""
    store_at(array, row * WIDTH, value)


@traced
def load_part(array: Any, at: Any, n: Any) -> Any:
    """Up to ``n`` of float64 from a flat position, and NaN in the other lanes."""

    def part() -> Any:
        room = _parked(splat(np.nan))
        cgutils.raw_memcpy(builder(), room, array.address(at), code(n), _BYTES)
        return Value(builder().load(room))

    return either(n >= WIDTH, lambda: load_at(array, at), part)


@traced
def store_part(array: Any, at: Any, n: Any, value: Any) -> None:
    """Write up to ``n`` of the lanes there."""

    def part() -> None:
        cgutils.raw_memcpy(builder(), array.address(at), _parked(value), code(n), _BYTES)

    either(n >= WIDTH, lambda: store_at(array, at, value), part)


def _parked(value: Any) -> ir.Value:
    """The address of a copy on the stack."""
    room = cgutils.alloca_once(builder(), code(value).type)
    builder().store(code(value), room)
    return room


@traced
def splat(number: Any) -> Any:
    """The same number in every lane."""
    return Value(cast(code(number), ir.VectorType(FLOAT, WIDTH)))


@traced
def ramp(width: int = WIDTH) -> Any:
    """The lanes' own numbers."""
    return Value(ir.VectorType(FLOAT, width)([*map(float, range(width))]))


def joined(values: list[Any]) -> Any:
    """Lanes of these numbers."""
    vector = ir.VectorType(FLOAT, len(values))(None)
    for i, value in enumerate(values):
        vector = builder().insert_element(vector, cast(code(value), FLOAT), LANE(i))
    return Value(vector)


def numbers(value: Any) -> list[Any]:
    """The number in each lane."""
    lanes = map(LANE, range(code(value).type.count))
    return [Value(builder().extract_element(code(value), lane)) for lane in lanes]


@traced
def total(value: Any) -> Any:
    """The sum of the lanes."""
    return reduce(lambda a, b: a + b, numbers(value))


@traced
def is_number(value: Any) -> Any:
    """Where a value is not NaN."""
    return Value(builder().fcmp_ordered("ord", code(value), code(value)))


@traced
def or_else(first: Any, second: Any) -> Any:
    """Each lane of a first value, or of a second where that is NaN."""
    return where(is_number(first), first, second)


@traced
def counted(value: Any) -> Any:
    """1 in the lanes that are not NaN, and 0 in the others."""
    return where(is_number(value), 1.0, 0.0)


@traced
def lesser(first: Any, second: Any) -> Any:
    """It is the second where the first is NaN."""
    return where(first < second, first, second)


@traced
def greater(first: Any, second: Any) -> Any:
    """It is the second where the first is NaN."""
    return where(first > second, first, second)


@traced
def least(value: Any) -> Any:
    """The least of the lanes."""
    return reduce(lesser, numbers(value))


@traced
def greatest(value: Any) -> Any:
    """The greatest of the lanes."""
    return reduce(greater, numbers(value))


@traced
def root(value: Any) -> Any:
    """The square root."""
    return _call("sqrt", value)


@traced
def with_sign(size: Any, sign: Any) -> Any:
    """The size of a first value, with the sign of a second."""
    return _call("copysign", size, sign)


@traced
def multiply_add(a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``, for where it matters which of two products is fused with their sum."""
    return _call("fmuladd", a, b, c)


@traced
def circle(first: Any, step: Any) -> Any:
    """The cosines and sines of `WIDTH` angles that rise by ``step``, and what `turned` needs."""
    angles = first + ramp() * step
    return tuple(_call(name, angle) for angle in (angles, WIDTH * step) for name in ("cos", "sin"))


@traced
def turned(wave: Any) -> Any:
    """The `circle` of the next `WIDTH` angles."""
    cosine, sine, along, across = wave
    return cosine * along - sine * across, sine * along + cosine * across, along, across


def _call(name: str, *values: Any) -> Value:
    arguments = alike(*values)
    kind = arguments[0].type
    name = f"llvm.{name}." + (f"v{kind.count}f64" if kind != FLOAT else "f64")
    signature = ir.FunctionType(kind, [kind] * len(values))
    function = cgutils.get_or_insert_function(builder().module, signature, name)
    return Value(builder().call(function, arguments))


def transposed(rows: list[Any]) -> list[Any]:
    """Lane i of value j is lane j of row i."""
    # Each round swaps one bit of the value's number with the same bit of the lane's.
    values, choice = [*map(code, rows)], ir.VectorType(LANE, WIDTH)
    for bit in (1, 2, 4):
        picks = [(k & ~bit) + WIDTH * bool(k & bit) for k in range(WIDTH)]
        values = [
            builder().shuffle_vector(
                values[i & ~bit], values[i | bit], choice([k + (i & bit) for k in picks])
            )
            for i in range(WIDTH)
        ]
    return [*map(Value, values)]


@traced
def _transpose(source: Any, at: Any, apart: Any, target: Any, to: Any, spaced: Any) -> None:
    """Copy a square of `WIDTH` rows that lie ``apart`` to as many columns that are ``spaced``."""
    rows = [load_at(source, at + i * apart) for i in range(WIDTH)]
    for i, column in enumerate(transposed(rows)):
        store_at(target, to + i * spaced, column)


@kernel
def copy_columns(raw: np.ndarray, out: np.ndarray) -> None:
    """Copy floats whose first axis is contiguous to a C-ordered array, `WIDTH` or more a side."""
    (n_rows, n_steps), apart = raw.shape, raw.strides[1] // raw.itemsize
    for step in range(0, n_steps, WIDTH):
        t = lesser(step, n_steps - WIDTH)
        for row in range(0, n_rows, WIDTH):
            first = lesser(row, n_rows - WIDTH)
            _transpose(raw, t * apart + first, apart, out, first * n_steps + t, n_steps)


@traced
def _gather_square(flat: Any, at: Any, t: Any, block: Any) -> None:
    for i, step in enumerate(transposed([load_at(flat, at[k] + t) for k in range(WIDTH)])):
        store(block, t + i, step)


@traced
def _gather_step(flat: Any, at: Any, t: Any, block: Any) -> None:
    store(block, t, joined([flat[at[k] + t] for k in range(WIDTH)]))


@routine
def interleave(flat: np.ndarray, at: np.ndarray, length: int, block: np.ndarray) -> None:
    """Put the series that start at the first `WIDTH` positions ``at`` side by side in ``block``."""
    whole = length & -WIDTH
    for t in range(0, whole, WIDTH):
        _gather_square(flat, at, t, block)
    for t in range(whole, length):
        _gather_step(flat, at, t, block)


@traced
def _scatter_square(block: Any, t: Any, out: Any) -> None:
    """Lanes that have no row are written first, to the last one."""
    rows = transposed([load(block, t + i) for i in range(WIDTH)])
    for lane, row in reversed([*enumerate(rows)]):
        store_at(out, (lesser(lane, out.shape[0] - 1), t), row)


@routine
def separate(block: np.ndarray, out: np.ndarray) -> None:
    """Copy the first lanes of ``block`` to the rows of a C-ordered array."""
    n_rows, length = out.shape
    whole = length & -WIDTH
    for t in range(0, whole, WIDTH):
        _scatter_square(block, t, out)
    for t in range(whole, length):
        for lane in range(n_rows):
            out[lane, t] = block[t * WIDTH + lane]
