"""Eight numbers side by side in one SIMD register. Only this file knows Numba's insides.

Each operation is an ordinary NumPy function, which says what it means and is what runs without
compiling. Below it stands the same operation as LLVM's vector instructions. Lanes take ``+ - * /``
and comparisons, also with plain numbers, but no ``+=``, which in NumPy would change their aliases.

LLVM's own vectoriser treats a loop's remainder with other instructions. Here every lane takes the
same ones, so a series' result cannot depend on its neighbours. On a processor with narrower
registers, LLVM splits each value.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from xclimmem.numerics.compiling import Function, compiled

WIDTH = 8
Lanes: TypeAlias = np.ndarray
# Eight offsets, or the spacing of even ones.
Offsets: TypeAlias = np.ndarray | int

_FLOAT, _INTEGER, _INDEX, _TRUTH = ir.DoubleType(), ir.IntType(64), ir.IntType(32), ir.IntType(1)


def kernel(function: Function) -> Function:
    """Compile a loop over lanes. It can allocate nothing, and so counts no references."""
    return compiled(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A part of a `kernel`, which becomes one function with it so that lanes stay in registers."""
    return compiled(function, _nrt=False, forceinline=True, no_cpython_wrapper=True, cache=False)


# How Numba's types and values become LLVM's.


class _Vector(types.Type):
    def __init__(self, element: ir.Type, width: int) -> None:
        super().__init__(f"Lanes({width} x {element})")
        self.llvm, self.width = ir.VectorType(element, width), width


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


_EIGHT, _PAIR = _Vector(_FLOAT, WIDTH), _Vector(_FLOAT, 2)


def _instructions_of(plain: Callable[..., Any], returns: Callable[..., Any]) -> Callable[..., Any]:
    """Compile calls of ``plain`` with ``write(builder, *values)``, to the type ``returns(*types)``.

    An array arrives as the address of its data, and every integer with 64 bits.
    """

    def register(write: Callable[..., Any]) -> None:
        def lower(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
            values = map(partial(_value, context, builder), signature.args, arguments)
            return write(builder, *values) or context.get_dummy_value()

        type_callable(plain)(lambda context: returns)
        if getattr(operator, plain.__name__, None) is plain:
            for kinds in [(_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)]:
                lower_builtin(plain, *kinds)(lower)
        else:
            lower_builtin(plain, types.VarArg(types.Any))(lower)

    return register


def _value(context: Any, builder: ir.IRBuilder, kind: types.Type, value: ir.Value) -> ir.Value:
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value).data
    if isinstance(kind, types.Integer):
        return context.cast(builder, value, kind, types.int64)
    return value


def _as_lanes(builder: ir.IRBuilder, value: ir.Value, width: int) -> ir.Value:
    """Convert to float64, and repeat a plain number in every lane."""
    if not isinstance(value.type, ir.VectorType):
        first = builder.insert_element(ir.VectorType(value.type, width)(None), value, _INDEX(0))
        value = builder.shuffle_vector(first, first, ir.VectorType(_INDEX, width)(None))
    convert = builder.sitofp if isinstance(value.type.element, ir.IntType) else builder.fpext
    return convert(value, ir.VectorType(_FLOAT, width))


def _address(builder: ir.IRBuilder, data: ir.Value, index: ir.Value, width: int) -> ir.Value:
    vector = ir.VectorType(data.type.pointee, width)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _read(builder: ir.IRBuilder, data: ir.Value, index: ir.Value, width: int) -> ir.Value:
    return _as_lanes(builder, builder.load(_address(builder, data, index, width), align=1), width)


def _write(builder: ir.IRBuilder, data: ir.Value, index: ir.Value, value: ir.Value) -> None:
    builder.store(value, _address(builder, data, index, value.type.count), align=8)


def _positions(builder: ir.IRBuilder, first: ir.Value, offsets: ir.Value) -> list[ir.Value]:
    lanes = map(_INTEGER, range(WIDTH))
    if offsets.type == _INTEGER:
        return [builder.add(first, builder.mul(offsets, lane)) for lane in lanes]
    return [builder.add(first, builder.load(builder.gep(offsets, [lane]))) for lane in lanes]


# Memory. Arrays are contiguous and have one dimension; compiled code checks no index.


def load(array: np.ndarray, index: int) -> Lanes:
    """Eight numbers from this position on, as float64."""
    return array[index : index + WIDTH].astype(np.float64)


def load_pair(array: np.ndarray, index: int) -> Lanes:
    """Only two."""
    return array[index : index + 2].astype(np.float64)


def store(array: np.ndarray, index: int, value: Lanes) -> None:
    """Write lanes from this position on."""
    array[index : index + len(value)] = value


_instructions_of(load, lambda array, index: _EIGHT)(partial(_read, width=WIDTH))
_instructions_of(load_pair, lambda array, index: _PAIR)(partial(_read, width=2))
_instructions_of(store, lambda array, index, value: types.none)(_write)


def gather(array: np.ndarray, index: int, offsets: np.ndarray) -> Lanes:
    """Each lane from its own offset beyond a position."""
    return array[index + offsets]


@_instructions_of(gather, lambda array, index, offsets: _EIGHT)
def _gather(builder: ir.IRBuilder, data: ir.Value, index: ir.Value, offsets: ir.Value) -> ir.Value:
    vector = _EIGHT.llvm(None)
    for lane, position in enumerate(_positions(builder, index, offsets)):
        number = builder.load(builder.gep(data, [position]))
        vector = builder.insert_element(vector, number, _INDEX(lane))
    return vector


def transpose(
    source: np.ndarray, at: int, rows: Offsets, target: np.ndarray, to: int, columns: Offsets
) -> None:
    """Read a square whose ``rows`` start beyond ``at``, and write its ``columns`` beyond ``to``."""
    reads, writes = (o if np.ndim(o) else o * np.arange(WIDTH) for o in (rows, columns))
    square = np.array([load(source, at + offset) for offset in np.asarray(reads)])
    for offset, column in zip(np.asarray(writes), square.T, strict=True):
        store(target, to + offset, column)


@_instructions_of(transpose, lambda source, at, rows, target, to, columns: types.none)
def _transpose(builder: ir.IRBuilder, *values: ir.Value) -> None:
    source, at, rows, target, to, columns = values
    square = [_read(builder, source, start, WIDTH) for start in _positions(builder, at, rows)]
    # Each round swaps one bit of the row's number with the same bit of the lane's.
    for bit in (1, 2, 4):
        picks = [(lane & ~bit) + WIDTH * bool(lane & bit) for lane in range(WIDTH)]
        square = [
            builder.shuffle_vector(
                square[row & ~bit],
                square[row | bit],
                ir.VectorType(_INDEX, WIDTH)([pick + (row & bit) for pick in picks]),
            )
            for row in range(WIDTH)
        ]
    for start, column in zip(_positions(builder, to, columns), square, strict=True):
        _write(builder, target, start, column)


# Arithmetic and comparisons.


def splat(number: float) -> Lanes:
    """The same number in all eight lanes."""
    return np.full(WIDTH, number, np.float64)


_instructions_of(splat, lambda number: _EIGHT)(partial(_as_lanes, width=WIDTH))


def _binary(operation: Callable[..., Any], element: ir.Type, write: Callable[..., Any]) -> None:
    def returns(a: types.Type, b: types.Type) -> _Vector | None:
        widths = {kind.width for kind in (a, b) if isinstance(kind, _Vector)}
        return _Vector(element, *widths) if len(widths) == 1 else None

    @_instructions_of(operation, returns)
    def _(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
        width = (a if isinstance(a.type, ir.VectorType) else b).type.count
        return write(builder, lhs=_as_lanes(builder, a, width), rhs=_as_lanes(builder, b, width))


# "contract" lets a product and a sum fuse into one instruction.
_binary(operator.add, _FLOAT, partial(ir.IRBuilder.fadd, flags=["contract"]))
_binary(operator.sub, _FLOAT, partial(ir.IRBuilder.fsub, flags=["contract"]))
_binary(operator.mul, _FLOAT, partial(ir.IRBuilder.fmul, flags=["contract"]))
_binary(operator.truediv, _FLOAT, ir.IRBuilder.fdiv)
_binary(operator.lt, _TRUTH, partial(ir.IRBuilder.fcmp_ordered, cmpop="<"))
_binary(operator.le, _TRUTH, partial(ir.IRBuilder.fcmp_ordered, cmpop="<="))
_binary(operator.gt, _TRUTH, partial(ir.IRBuilder.fcmp_ordered, cmpop=">"))
_binary(operator.ge, _TRUTH, partial(ir.IRBuilder.fcmp_ordered, cmpop=">="))
_binary(operator.eq, _TRUTH, partial(ir.IRBuilder.fcmp_ordered, cmpop="=="))
_binary(operator.ne, _TRUTH, partial(ir.IRBuilder.fcmp_unordered, cmpop="!="))


def where(condition: Lanes, a: Lanes, b: Lanes) -> Lanes:
    """``a`` in the lanes where the condition holds, and ``b`` in the others."""
    return np.where(condition, a, b)


_instructions_of(where, lambda condition, a, b: a)(ir.IRBuilder.select)


# A comparison as the bits of an integer.


def bits(condition: Lanes) -> int:
    """Bit ``i`` is set where the condition holds in lane ``i``."""
    return sum(1 << lane for lane, holds in enumerate(condition) if holds)


@_instructions_of(bits, lambda condition: types.int64)
def _bits(builder: ir.IRBuilder, condition: ir.Value) -> ir.Value:
    return builder.zext(builder.bitcast(condition, ir.IntType(condition.type.count)), _INTEGER)


def count_bits(word: int) -> int:
    """How many bits of a number that is not negative are set."""
    return int(word).bit_count()


def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set, or 64 if none is."""
    return int(word & -word).bit_length() - 1 if word else 64


_instructions_of(count_bits, lambda word: types.int64)(ir.IRBuilder.ctpop)
_instructions_of(lowest_bit, lambda word: types.int64)(partial(ir.IRBuilder.cttz, flag=_TRUTH(0)))
