"""Eight series side by side in one SIMD value, for use inside compiled functions.

LLVM's own vectoriser keeps running sums in memory and treats a loop's remainder with other
instructions. Here every lane takes the same ones, so a result cannot depend on its neighbours.
On a processor with narrower registers, LLVM splits each value.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from xclimmem.numerics.compiling import compiled, routine

WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_PICKS = ir.VectorType(ir.IntType(32), WIDTH)
# Callers leave out the first parameter, which a type checker cannot know.
_intrinsic: Callable[..., Callable[..., Any]] = intrinsic


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @infer_global(operation)
    class _Typing(ConcreteTemplate):
        cases = (_lanes(_lanes, _lanes),)

    @lower_builtin(operation, _lanes, _lanes)
    def _lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=("contract",))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _accessors(stride: int) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """A reader and a writer of C-ordered float64 arrays, whose index counts `stride` numbers."""

    def address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        offset = builder.mul(arguments[1], arguments[1].type(stride))
        return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())

    def reader(typing: Any, array: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(address(context, builder, signature, arguments), align=8)

        return _lanes(array, types.intp), generate

    def writer(typing: Any, array: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            builder.store(arguments[2], address(context, builder, signature, arguments), align=8)

        return types.void(array, types.intp, _lanes), generate

    return _intrinsic(reader), _intrinsic(writer)


# One row of an array of `WIDTH` columns; and `WIDTH` numbers from any flat position.
load, store = _accessors(WIDTH)
load_at, store_at = _accessors(1)


def _choice(comparison: str, against_second: bool) -> Callable[..., Any]:
    """Each lane of a first value where a comparison holds, and else of a second."""

    def choose(typing: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            holds = builder.fcmp_ordered(comparison, arguments[0], arguments[against_second])
            return builder.select(holds, *arguments)

        return _lanes(_lanes, _lanes), generate

    return _intrinsic(choose)


# All three give the second value where the first is NaN.
or_else, lesser, greater = _choice("ord", False), _choice("<", True), _choice(">", True)


def _function(name: str) -> Callable[..., Any]:
    """Generates a call of one of LLVM's own functions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(arguments))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, arguments)

    return generate


@_intrinsic
def root(typing: Any, value: Any) -> Any:
    """The square root of each lane."""
    return _lanes(_lanes), _function("sqrt")


@_intrinsic
def with_sign(typing: Any, size: Any, sign: Any) -> Any:
    """The size of each lane of a first value, with the sign of a second."""
    return _lanes(_lanes, _lanes), _function("copysign")


@_intrinsic
def splat(typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.Constant(_VECTOR, None)
        for lane in range(WIDTH):
            vector = builder.insert_element(vector, arguments[0], ir.IntType(32)(lane))
        return vector

    return _lanes(types.float64), generate


@_intrinsic
def at_least(typing: Any, integers: Any, bound: Any) -> Any:
    """1 in the lanes for which an array of `WIDTH` int64 reaches a bound, and 0 in the others."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, vector = (
            context.make_array(integers)(context, builder, arguments[0]).data,
            _VECTOR(None),
        )
        for lane in map(ir.IntType(32), range(WIDTH)):
            holds = builder.icmp_signed(">=", builder.load(builder.gep(data, [lane])), arguments[1])
            vector = builder.insert_element(vector, builder.uitofp(holds, ir.DoubleType()), lane)
        return vector

    return _lanes(integers, types.int64), generate


@_intrinsic
def load_skewed(typing: Any, array: Any, row: Any, skews: Any, skewed: Any) -> Any:
    """As `load`; but if ``skewed``, lane ``i`` comes from ``skews[i]`` rows further on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, shifts = (
            context.make_array(signature.args[i])(context, builder, arguments[i]).data
            for i in (0, 2)
        )
        number = arguments[1].type
        start = builder.gep(data, [builder.mul(arguments[1], number(WIDTH))])
        level, entry = (
            builder.load(builder.bitcast(start, _VECTOR.as_pointer()), align=8),
            builder.block,
        )
        with builder.if_then(arguments[3], likely=False):
            picked, branch = level, builder.block
            for lane in range(WIDTH):
                shift = builder.load(builder.gep(shifts, [number(lane)]))
                index = builder.add(builder.mul(shift, number(WIDTH)), number(lane))
                value = builder.load(builder.gep(start, [index]))
                picked = builder.insert_element(picked, value, number(lane))
        result = builder.phi(_VECTOR)
        result.add_incoming(level, entry)
        result.add_incoming(picked, branch)
        return result

    return _lanes(array, types.intp, skews, types.boolean), generate


@_intrinsic
def load_across(typing: Any, array: Any, offsets: Any, shift: Any) -> Any:
    """Read `WIDTH` floats from each of as many places in memory, and transpose them.

    Lane ``i`` of value ``j`` is the number ``offsets[i] + shift + j`` after the array's first.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        stored = ir.VectorType(context.get_data_type(array.dtype), WIDTH)
        rows = []
        for i in range(WIDTH):
            index = builder.add(builder.extract_value(arguments[1], i), arguments[2])
            address = builder.bitcast(builder.gep(data, [index]), stored.as_pointer())
            row = builder.load(address, align=1)
            rows.append(row if stored == _VECTOR else builder.fpext(row, _VECTOR))
        # Each round swaps one bit of the value's number with the same bit of the lane's.
        for bit in (1, 2, 4):
            picks = [(k & ~bit) + WIDTH * bool(k & bit) for k in range(WIDTH)]
            rows = [
                builder.shuffle_vector(
                    rows[i & ~bit], rows[i | bit], _PICKS([k + (i & bit) for k in picks])
                )
                for i in range(WIDTH)
            ]
        return context.make_tuple(builder, signature.return_type, rows)

    result = types.UniTuple(_lanes, WIDTH)
    return result(array, types.UniTuple(types.intp, WIDTH), types.intp), generate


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


@compiled
def copy_columns(raw: np.ndarray, out: np.ndarray) -> None:
    """Copy floats whose first axis is contiguous to a C-ordered array, `WIDTH` or more a side."""
    (n_rows, n_steps), d = raw.shape, raw.strides[1] // raw.itemsize
    offsets = (0, d, 2 * d, 3 * d, 4 * d, 5 * d, 6 * d, 7 * d)
    for step in range(0, n_steps, WIDTH):
        t = min(step, n_steps - WIDTH)
        for row in range(0, n_rows, WIDTH):
            first = min(row, n_rows - WIDTH)
            block = load_across(raw, offsets, t * d + first)
            for j in range(WIDTH):
                store_at(out, (first + j) * n_steps + t, block[j])


@routine
def interleave(flat: np.ndarray, at: np.ndarray, length: int, block: np.ndarray) -> None:
    """Put the series that start at the first `WIDTH` positions ``at`` side by side in ``block``."""
    offsets = (at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7])
    whole = length - length % WIDTH
    for t in range(0, whole, WIDTH):
        steps = load_across(flat, offsets, t)
        for j in range(WIDTH):
            store(block, t + j, steps[j])
    for t in range(whole, length):
        for lane in range(WIDTH):
            block[t * WIDTH + lane] = flat[offsets[lane] + t]


@routine
def separate(block: np.ndarray, out: np.ndarray) -> None:
    """Copy the first lanes of ``block`` to the rows of a C-ordered array."""
    n_rows, length = out.shape
    whole = length - length % WIDTH
    for t in range(0, whole, WIDTH):
        rows = load_across(block, (0, 8, 16, 24, 32, 40, 48, 56), t * WIDTH)
        for lane in range(n_rows):
            store_at(out, lane * length + t, rows[lane])
    for t in range(whole, length):
        for lane in range(n_rows):
            out[lane, t] = block[t * WIDTH + lane]
