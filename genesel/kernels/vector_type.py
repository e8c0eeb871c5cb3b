"""Teaches numba the type of vectors, and their operators. vectors.py has their functions.

Operators work lane by lane, and a number beside a vector stands for that number in every lane.
"""

# mypy: disable-error-code="no-untyped-def"

import operator

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

INT = ir.IntType(32)


class Vector(types.Type):
    def __init__(self, dtype: types.Type, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager, vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def spread(context, builder, value, given, vector):
    """The value as a vector, if it is not one yet."""
    if isinstance(given, Vector):
        return value
    empty = context.get_value_type(vector)(None)
    first = builder.insert_element(empty, context.cast(builder, value, given, vector.dtype), INT(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(INT, vector.lanes)(None))


def _define(function, emit, compares=False):
    """Make a function of two numbers work on vectors, by `emit(builder, dtype, a, b)`."""

    def vector_among(a, b):
        return a if isinstance(a, Vector) else b

    def typer(a, b):
        vector = vector_among(a, b)
        if isinstance(vector, Vector) and all(
            given == vector or isinstance(given, types.Number) for given in (a, b)
        ):
            return Vector(types.boolean, vector.lanes) if compares else vector

    def lower(context, builder, signature, args):
        vector = vector_among(*signature.args)
        pairs = zip(args, signature.args, strict=True)
        return emit(builder, vector.dtype, *(spread(context, builder, *p, vector) for p in pairs))

    type_callable(function)(lambda _: typer)
    for operands in (Vector, Vector), (Vector, types.Number), (types.Number, Vector):
        lower_builtin(function, *operands)(lower)


def _instruction(for_integers, for_floats=None):
    def emit(builder, dtype, a, b):
        return getattr(builder, for_floats if dtype in types.real_domain else for_integers)(a, b)

    return emit


def _comparison(sign):
    def emit(builder, dtype, a, b):
        if dtype in types.real_domain:
            return builder.fcmp_ordered(sign, a, b)
        return (builder.icmp_signed if dtype.signed else builder.icmp_unsigned)(sign, a, b)

    return emit


def _extreme(sign):
    compare = _comparison(sign)
    return lambda builder, dtype, a, b: builder.select(compare(builder, dtype, a, b), a, b)


_define(operator.add, _instruction("add", "fadd"))
_define(operator.sub, _instruction("sub", "fsub"))
_define(operator.mul, _instruction("mul", "fmul"))
_define(operator.truediv, _instruction(None, "fdiv"))
_define(operator.and_, _instruction("and_"))
_define(operator.or_, _instruction("or_"))
_define(operator.xor, _instruction("xor"))
_define(operator.lshift, _instruction("shl"))
_define(operator.rshift, _instruction("lshr"))  # brings in zeros, whatever the sign
_define(operator.eq, _comparison("=="), compares=True)
_define(operator.gt, _comparison(">"), compares=True)
_define(operator.ge, _comparison(">="), compares=True)
_define(min, _extreme("<"))
_define(max, _extreme(">"))
