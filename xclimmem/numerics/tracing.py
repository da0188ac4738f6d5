"""Arithmetic for compiled functions that is written straight to LLVM, and so compiles quickly.

A `traced` function is plain Python. It runs once, while its caller compiles, on stand-ins that
record each operation. So its ``for`` and ``if`` cost nothing later, but they cannot depend on the
data: that takes `where`, `either`, or a loop in the caller. Indices do not wrap around.
"""

import operator
from collections.abc import Callable
from functools import cache, partialmethod
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

Function = TypeVar("Function", bound=Callable[..., Any])

FLOAT, INTEGER, LANE = ir.DoubleType(), ir.IntType(64), ir.IntType(32)
# Numba compiles one function at a time, and the last of these writes it.
_BUILDERS: list[ir.IRBuilder] = []


class _Lanes(types.Type):
    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes{width}")
        self.width = width


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(FLOAT, lanes.width))


def builder() -> ir.IRBuilder:
    """What writes the function that is being compiled."""
    return _BUILDERS[-1]


def code(value: Any) -> ir.Value:
    """A stand-in or a constant, as LLVM's value."""
    if isinstance(value, Value):
        return value.code
    return INTEGER(int(value)) if isinstance(value, int | np.integer) else FLOAT(float(value))


def cast(value: ir.Value, kind: ir.Type) -> ir.Value:
    """Widen a truth to an integer, that to a float, or that to every lane of a vector."""
    if value.type == kind:
        return value
    if isinstance(kind, ir.VectorType) and not isinstance(value.type, ir.VectorType):
        first = builder().insert_element(kind(None), cast(value, kind.element), LANE(0))
        return builder().shuffle_vector(first, first, ir.VectorType(LANE, kind.count)(None))
    source = getattr(value.type, "element", value.type)
    if not isinstance(source, ir.IntType):
        return builder().fpext(value, kind)
    if isinstance(kind, ir.IntType):
        return (builder().zext if source.width == 1 else builder().sext)(value, kind)
    return (builder().uitofp if source.width == 1 else builder().sitofp)(value, kind)


def alike(*values: Any) -> list[ir.Value]:
    """The values in the first of an integer, a float and a vector that holds them all."""
    codes = [code(value) for value in values]
    kinds = [value.type for value in codes]
    widths = [kind.count for kind in kinds if isinstance(kind, ir.VectorType)]
    whole = all(isinstance(kind, ir.IntType) for kind in kinds)
    kind = ir.VectorType(FLOAT, widths[0]) if widths else INTEGER if whole else FLOAT
    return [cast(value, kind) for value in codes]


class Value:
    """Stands for a number or a truth, or for a vector of either."""

    def __init__(self, value: ir.Value) -> None:
        self.code = value

    def _arithmetic(self, name: str, swapped: bool, other: Any) -> "Value":
        a, b = alike(other, self) if swapped else alike(self, other)
        if a.type != INTEGER:
            return Value(getattr(builder(), f"f{name}")(a, b, flags=["contract"]))
        if name == "div":
            return Value(builder().fdiv(cast(a, FLOAT), cast(b, FLOAT)))
        return Value(getattr(builder(), name)(a, b))

    def _compare(self, test: str, other: Any) -> "Value":
        a, b = alike(self, other)
        compare = builder().icmp_signed if a.type == INTEGER else builder().fcmp_ordered
        return Value(compare(test, a, b))

    def _bitwise(self, name: str, other: Any) -> "Value":
        return Value(getattr(builder(), name)(self.code, code(other)))

    def __mod__(self, other: Any) -> "Value":
        rest = self._bitwise("srem", other)
        return rest + (rest < 0) * other

    def __neg__(self) -> "Value":
        return Value(builder().fneg(self.code))

    def __bool__(self) -> bool:
        raise TypeError("a traced function cannot branch on its data. Use where or either.")

    __add__, __radd__, __sub__, __rsub__, __mul__, __rmul__, __truediv__, __rtruediv__ = (
        partialmethod(method, name, swapped)
        for method in [_arithmetic]
        for name in ("add", "sub", "mul", "div")
        for swapped in (False, True)
    )
    __lt__, __le__ = partialmethod(_compare, "<"), partialmethod(_compare, "<=")
    __gt__, __ge__ = partialmethod(_compare, ">"), partialmethod(_compare, ">=")
    __and__, __or__ = partialmethod(_bitwise, "and_"), partialmethod(_bitwise, "or_")
    __xor__, __floordiv__ = partialmethod(_bitwise, "xor"), partialmethod(_bitwise, "sdiv")
    __lshift__, __rshift__ = partialmethod(_bitwise, "shl"), partialmethod(_bitwise, "lshr")


class Array:
    """Stands for a C-ordered array. A single index counts through all of its entries."""

    def __init__(self, kind: types.Array, value: ir.Value) -> None:
        context = cpu_target.target_context
        model, self.entry = context.data_model_manager[kind], context.get_data_type(kind.dtype)
        self.data, shape = (model.get(builder(), value, name) for name in ("data", "shape"))
        self.shape = tuple(map(Value, cgutils.unpack_tuple(builder(), shape)))

    def address(self, index: Any, width: int = 0) -> ir.Value:
        """Of one entry, or of a vector of so many."""
        flat, *further = index if isinstance(index, tuple) else [index]
        for size, position in zip(self.shape[1:], further, strict=False):
            flat = flat * size + position
        address = builder().gep(self.data, [code(flat)])
        vector = ir.VectorType(self.entry, width)
        return builder().bitcast(address, vector.as_pointer()) if width else address

    def __getitem__(self, index: Any) -> Value:
        kind = INTEGER if isinstance(self.entry, ir.IntType) else FLOAT
        return Value(cast(builder().load(self.address(index)), kind))

    def __setitem__(self, index: Any, value: Any) -> None:
        given, convert = code(value), cast
        if isinstance(self.entry, ir.IntType):
            convert = builder().fptosi if given.type == FLOAT else builder().trunc
        builder().store(convert(given, self.entry), self.address(index))


def where(condition: Any, a: Any, b: Any) -> Any:
    """``a`` where the condition holds, and else ``b``. Both are computed."""
    values = alike(a, b)
    if _is_wide(condition):
        values = [cast(value, ir.VectorType(FLOAT, code(condition).type.count)) for value in values]
    return Value(builder().select(code(condition), *values))


def either(condition: Any, usual: Callable[[], Any], rare: Callable[[], Any] = tuple) -> Any:
    """The result of one of two functions: a value, a tuple of them, or None. Only that one runs."""
    found = []
    with builder().if_else(code(condition), likely=True) as branches:
        for branch, function in zip(branches, (usual, rare), strict=True):
            with branch:
                result = function()
                values = (
                    result if isinstance(result, tuple) else () if result is None else (result,)
                )
                found.append([(code(value), builder().block) for value in values])
    merged = []
    for pair in zip(*found, strict=True):
        merged.append(Value(phi := builder().phi(pair[0][0].type)))
        for value, block in pair:
            phi.add_incoming(value, block)
    return merged[0] if len(merged) == 1 and not isinstance(result, tuple) else tuple(merged)


def traced(function: Function) -> Function:
    """Let compiled code call a function of numbers, lanes, arrays and tuples of those."""

    @cache
    def signature(*kinds: types.Type) -> Any:
        values = map(cpu_target.target_context.get_value_type, kinds)
        scratch = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), [*values]), "scratch")
        writer = ir.IRBuilder(scratch.append_basic_block())
        return _kind_of(_run(function, writer, kinds, scratch.args))(*kinds)

    class Typing(AbstractTemplate):
        key = function

        def generic(self, kinds: tuple[types.Type, ...], named: object) -> Any:
            return signature(*kinds)

    def lower(context: Any, writer: ir.IRBuilder, called: Any, arguments: Any) -> Any:
        if not context.enable_nrt:
            # Such a caller is vectorised by hand, and unrolling it would only cost time to compile.
            writer.function.attributes.add("optsize")
        return _packed(context, writer, _run(function, writer, called.args, arguments))

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(lower)
    return function


def _run(function: Callable[..., Any], writer: ir.IRBuilder, kinds: Any, arguments: Any) -> Any:
    _BUILDERS.append(writer)
    try:
        return function(*map(_stand_in, kinds, arguments))
    finally:
        _BUILDERS.pop()


def _stand_in(kind: types.Type, value: ir.Value) -> Any:
    if isinstance(kind, types.Tuple | types.UniTuple | types.NamedTuple | types.NamedUniTuple):
        members = map(_stand_in, kind, cgutils.unpack_tuple(builder(), value))
        return getattr(getattr(kind, "instance_class", None), "_make", tuple)(members)
    return Array(kind, value) if isinstance(kind, types.Array) else Value(value)


def _is_wide(value: Any) -> bool:
    return isinstance(code(value).type, ir.VectorType)


def _kind_of(result: Any) -> types.Type:
    if result is None:
        return types.none
    if isinstance(result, tuple):
        return types.Tuple([*map(_kind_of, result)])
    kind = code(result).type
    if _is_wide(result):
        return _Lanes(kind.count)
    return {FLOAT: types.float64, INTEGER: types.int64, ir.IntType(1): types.boolean}[kind]


def _packed(context: Any, writer: ir.IRBuilder, result: Any) -> ir.Value:
    if isinstance(result, tuple):
        members = [_packed(context, writer, member) for member in result]
        return context.make_tuple(writer, _kind_of(result), members)
    return context.get_dummy_value() if result is None else code(result)


def _define(operation: Callable[..., Any]) -> None:
    """Compiled code, too, can do arithmetic on lanes, and on lanes with numbers."""

    @infer_global(operation)
    class Typing(AbstractTemplate):
        def generic(self, kinds: tuple[types.Type, ...], named: object) -> Any:
            lanes = [kind for kind in kinds if isinstance(kind, _Lanes)]
            return lanes[0](*kinds) if lanes else None

    for kinds in [(_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)]:
        lower_builtin(operation, *kinds)(
            lambda _, writer, called, given: _run(operation, writer, called.args, given).code
        )


for _operation in (operator.add, operator.sub, operator.mul, operator.truediv):
    _define(_operation)
