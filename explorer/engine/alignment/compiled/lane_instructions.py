"""Tells numba how to compile the operations of `lanes.py`.

LLVM turns them into whatever vector instructions the machine has. None are fused or reordered, so they round
as numpy's do.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model, type_callable

from explorer.engine.alignment.compiled import lanes
from explorer.engine.alignment.compiled.lanes import LANES

_INTEGER = ir.IntType(32)
_VECTOR, _INDICES = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INTEGER, LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, type_: models.PrimitiveModel(manager, type_, _VECTOR))


def _compiles(plain: Any, result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], None]:
    """Makes a function of the builder and the arguments stand for `plain`. An array comes as its address."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, given: Any, _: Any) -> Any:
            return result(*(g if p is types.Array else p for g, p in zip(given, parameters, strict=True)))

    def register(generate: Callable[..., Any]) -> None:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = (
                context.make_array(t)(context, builder, each).data if isinstance(t, types.Array) else each
                for t, each in zip(signature.args, arguments, strict=True)
            )
            return generate(builder, *values) or context.get_dummy_value()

        infer_global(plain)(Typing)
        lower_builtin(plain, *parameters)(lower)

    return register


def _address(builder: Any, array: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(array, [start]), _VECTOR.as_pointer())


def _repeated(builder: Any, value: Any, type_: Any) -> Any:
    one = builder.insert_element(type_(None), value, _INTEGER(0))
    return builder.shuffle_vector(one, one, _INDICES(None))


def _folded(builder: Any, sums: Any, count: int) -> list[Any]:
    """Adds a vector's halves until `count` numbers are left."""
    while (half := sums.type.count // 2) >= count:
        halves = (ir.VectorType(_INTEGER, half)([*range(start, start + half)]) for start in (0, half))
        sums = builder.fadd(*(builder.shuffle_vector(sums, sums, each) for each in halves))
    return [builder.extract_element(sums, _INTEGER(lane)) for lane in range(count)]


@_compiles(lanes.load, _lanes, types.Array, types.int64)
def _load(builder: Any, array: Any, start: Any) -> Any:
    return builder.load(_address(builder, array, start), align=4, typ=_VECTOR)


@_compiles(lanes.store, types.none, types.Array, types.int64, _lanes)
def _store(builder: Any, array: Any, start: Any, values: Any) -> None:
    builder.store(values, _address(builder, array, start), align=4)


@_compiles(lanes.spread, _lanes, types.float32)
def _spread(builder: Any, number: Any) -> Any:
    return _repeated(builder, number, _VECTOR)


@_compiles(lanes.first, _lanes, _lanes, types.int32, _lanes)
def _first(builder: Any, values: Any, count: Any, rest: Any) -> Any:
    kept = builder.icmp_signed("<", _INDICES([*range(LANES)]), _repeated(builder, count, _INDICES))
    return builder.select(kept, values, rest)


@_compiles(lanes.transpose, types.none, types.Array)
def _transpose(builder: Any, tile: Any) -> None:
    addresses = [_address(builder, tile, ir.IntType(64)(n * LANES)) for n in range(LANES)]
    rows, half = [builder.load(address, align=4, typ=_VECTOR) for address in addresses], LANES // 2
    zips = [_INDICES([start + n // 2 + n % 2 * LANES for n in range(LANES)]) for start in (0, half)]
    for _ in range(4):  # Each round moves one bit of a number's row into its column.
        rows = [builder.shuffle_vector(rows[n], rows[n + half], z) for n in range(half) for z in zips]
    for row, address in zip(rows, addresses, strict=True):
        builder.store(row, address, align=4)


@_compiles(lanes.total, types.float32, _lanes)
def _total(builder: Any, values: Any) -> Any:
    return _folded(builder, values, 1)[0]


@_compiles(lanes.mix, types.UniTuple(types.float32, 2), *[types.float32] * 3, *(types.Array, types.int64) * 2)
def _mix(builder: Any, a: Any, b: Any, c: Any, left: Any, i: Any, right: Any, j: Any) -> Any:
    eight = ir.VectorType(ir.FloatType(), 8)
    terms = eight([1.0] * 8)
    for lane, number in enumerate((a, a, b, b, c, c)):
        terms = builder.insert_element(terms, number, _INTEGER(lane))
    for array, n in ((left, i), (right, j)):
        row = builder.gep(builder.bitcast(array, eight.as_pointer()), [n])
        terms = builder.fmul(terms, builder.load(row, align=4, typ=eight))
    return cgutils.pack_array(builder, _folded(builder, terms, 2))


@_compiles(lanes.prefetch, types.none, types.Array, types.int64)
def _prefetch(builder: Any, array: Any, start: Any) -> None:
    address = _address(builder, array, start)
    type_ = ir.FunctionType(ir.VoidType(), [address.type, _INTEGER, _INTEGER, _INTEGER])
    fetch = cgutils.get_or_insert_function(builder.module, type_, "llvm.prefetch.p0")
    builder.call(fetch, [address, _INTEGER(0), _INTEGER(3), _INTEGER(1)])  # data to read, into every cache


def _define(instruction: str, *operators: Any) -> None:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    for each in operators:
        type_callable(each)(lambda _: lambda left, right: _lanes if left == right == _lanes else None)
        lower_builtin(each, _LanesType, _LanesType)(generate)


_define("fadd", operator.add, operator.iadd)
_define("fmul", operator.mul)
_define("fdiv", operator.truediv)
