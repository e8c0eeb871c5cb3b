# mypy: disable-error-code="no-untyped-def"
"""Eight int64 values that kernels handle as one.

LLVM maps them to the widest registers that the processor has. Its own vectoriser will not keep
several running minima in registers, which is what nearest neighbours need.
"""

import operator

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8

_VECTOR = ir.VectorType(ir.IntType(64), WIDTH)
_HALVES = ir.VectorType(ir.IntType(32), WIDTH)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context, builder, signature, args):
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(array.data, [args[1]]), _VECTOR.as_pointer())


def _splat(builder, value):
    first = builder.insert_element(_VECTOR(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _HALVES(None))


@intrinsic
def load(_, array, start):
    """The lanes at a flat position of a C array."""

    def build(context, builder, signature, args):
        return builder.load(_address(context, builder, signature, args), align=8, typ=_VECTOR)

    return _LANES(array, types.int64), build


@intrinsic
def store(_, array, start, lanes):
    def build(context, builder, signature, args):
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.none(array, types.int64, lanes), build


@intrinsic
def prefetch(_, array, start):
    """Start fetching lanes that will soon be needed. Any position is safe."""

    def build(context, builder, signature, args):
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (0, 2, 1)]  # read, keep in L2, data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *flags])

    return types.none(array, types.int64), build


@intrinsic
def splat(_, value):
    return _LANES(types.int64), lambda _, builder, __, args: _splat(builder, args[0])


@intrinsic
def splat_at(_, array, position):
    """One element of a C array in every lane, with no test for a negative index."""

    def build(context, builder, signature, args):
        data = context.make_array(array)(context, builder, args[0]).data
        return _splat(builder, builder.load(builder.gep(data, [args[1]])))

    return _LANES(array, types.int64), build


def _operation(build):
    @intrinsic
    def apply(_, a, b):
        return _LANES(_LANES, _LANES), lambda _, builder, __, args: build(builder, *args)

    return apply


def _squared_difference(builder, a, b):
    narrow = builder.sext(builder.trunc(builder.sub(a, b), _HALVES), _VECTOR)
    return builder.mul(narrow, narrow)


minimum = _operation(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
maximum = _operation(lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
squared_difference = _operation(_squared_difference)  # of values less than 2**31 apart


@intrinsic
def if_equal(_, a, b, then, otherwise):
    def build(context, builder, signature, args):
        return builder.select(builder.icmp_signed("==", args[0], args[1]), args[2], args[3])

    return _LANES(_LANES, _LANES, _LANES, _LANES), build


def _define(symbol, build):
    apply = _operation(build)
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _LANES else None)


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.and_, ir.IRBuilder.and_)
