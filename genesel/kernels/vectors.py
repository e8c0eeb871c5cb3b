"""Vectors for kernels: lanes that one instruction works on together.

They are LLVM's own vectors, so they give the same bits on any processor.
"""

# mypy: disable-error-code="no-untyped-def"

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from genesel.kernels.processor import PART_BYTES
from genesel.kernels.vector_type import INT, Vector, spread

_WORD = ir.IntType(64)


def _address(context, builder, array_type, array, index):
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _call_llvm(builder, name, result, args, fastmath=()):
    kind, module = ir.FunctionType(result, [arg.type for arg in args]), builder.module
    function = module.globals.get(name) or ir.Function(module, kind, name)
    return builder.call(function, args, fastmath=fastmath)


@intrinsic(prefer_literal=True)
def filled(_, value, lanes):
    """A vector with the value in every lane."""
    vector = Vector(types.unliteral(value), lanes.literal_value)

    def emit(context, builder, signature, args):
        return spread(context, builder, args[0], vector.dtype, vector)

    return vector(vector.dtype, lanes), emit


@intrinsic(prefer_literal=True)
def load(_, array, index, lanes):
    """The elements of a C array from a flat index on. Nothing checks the bounds."""
    return _load(array, lanes, lanes.literal_value)


@intrinsic(prefer_literal=True)
def load_part(_, array, index, lanes):
    """As `load`, but no more lanes than fill PART_BYTES."""
    return _load(array, lanes, min(lanes.literal_value, 8 * PART_BYTES // array.dtype.bitwidth))


def _load(array, lanes, n_lanes):
    vector = Vector(array.dtype, n_lanes)

    def emit(context, builder, signature, args):
        kind = context.get_value_type(vector)
        address = _address(context, builder, array, *args[:2])
        return builder.load(builder.bitcast(address, kind.as_pointer()), align=1)

    return vector(array, types.intp, lanes), emit


@intrinsic
def at(_, array, index):
    """One element of a C array by its flat index, with no test for a negative one."""

    def emit(context, builder, signature, args):
        return builder.load(_address(context, builder, array, *args))

    return array.dtype(array, types.intp), emit


@intrinsic
def store(_, array, index, vector):
    def emit(context, builder, signature, args):
        address = _address(context, builder, array, *args[:2])
        builder.store(args[2], builder.bitcast(address, args[2].type.as_pointer()), align=1)

    if array.dtype == vector.dtype:
        return types.void(array, types.intp, vector), emit


@intrinsic
def gather(_, array, indices):
    """`array[indices]`."""
    vector = Vector(array.dtype, indices.lanes)

    def emit(context, builder, signature, args):
        result = context.get_value_type(vector)(None)
        for lane in map(INT, range(vector.lanes)):
            index = builder.extract_element(args[1], lane)
            value = builder.load(_address(context, builder, array, args[0], index))
            result = builder.insert_element(result, value, lane)
        return result

    return vector(array, indices), emit


@intrinsic
def permuted(_, vector, indices):
    """The vector's lanes at the indices, which must be below their number."""

    def emit(context, builder, signature, args):
        result = args[0]
        for lane in map(INT, range(vector.lanes)):
            value = builder.extract_element(args[0], builder.extract_element(args[1], lane))
            result = builder.insert_element(result, value, lane)
        return result

    return vector(vector, indices), emit


@intrinsic
def prefetch(_, array, index):
    """Start to fetch an element into the second cache. The index may lie beyond the array."""

    def emit(context, builder, signature, args):
        pointer = context.get_value_type(types.voidptr)
        address = builder.bitcast(_address(context, builder, array, *args), pointer)
        _call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), [address, *map(INT, (0, 2, 1))])

    return types.void(array, types.intp), emit


@intrinsic
def convert(_, vector, number_class):
    """Each lane as another type, such as `np.float32`. An integer to widen must not be negative."""
    source, target = vector.dtype, number_class.instance_type
    result = Vector(target, vector.lanes)
    if target in types.real_domain:
        name = "fpext" if source in types.real_domain else "sitofp" if source.signed else "uitofp"
    elif source in types.real_domain:
        name = "fptosi"
    else:
        name = "zext" if source == types.boolean or source.bitwidth < target.bitwidth else "trunc"

    def emit(context, builder, signature, args):
        return getattr(builder, name)(args[0], context.get_value_type(result))

    return result(vector, number_class), emit


@intrinsic
def view(_, vector, number_class):
    """The same bits as lanes of another type."""
    target = number_class.instance_type
    result = Vector(target, vector.lanes * vector.dtype.bitwidth // target.bitwidth)

    def emit(context, builder, signature, args):
        return builder.bitcast(args[0], context.get_value_type(result))

    return result(vector, number_class), emit


@intrinsic
def squared(_, integers):
    """Of 64-bit lanes that would fit in 32, which processors multiply faster."""

    def emit(context, builder, signature, args):
        narrow = builder.trunc(args[0], ir.VectorType(INT, integers.lanes))
        return builder.mul(*[builder.sext(narrow, args[0].type)] * 2)

    return integers(integers), emit


@intrinsic
def multiply_add(_, a, b, c):
    """a × b + c, rounded once or twice as suits the processor: so only for exact results."""

    def emit(context, builder, signature, args):
        flags = ("contract",)
        return builder.fadd(builder.fmul(*args[:2], flags=flags), args[2], flags=flags)

    return a(a, b, c), emit


@intrinsic
def where(_, mask, chosen, other):
    vector = chosen if isinstance(chosen, Vector) else other

    def emit(context, builder, signature, args):
        pairs = zip(args[1:], signature.args[1:], strict=True)
        return builder.select(args[0], *(spread(context, builder, *p, vector) for p in pairs))

    return vector(mask, chosen, other), emit


@intrinsic
def to_bits(_, mask):
    """A word whose bit i is lane i of a comparison."""

    def emit(context, builder, signature, args):
        return builder.zext(builder.bitcast(args[0], ir.IntType(mask.lanes)), _WORD)

    return types.uint64(mask), emit


@intrinsic(prefer_literal=True)
def from_bits(_, word, lanes):
    """A mask whose lane i is bit i of the word."""
    mask = Vector(types.boolean, lanes.literal_value)

    def emit(context, builder, signature, args):
        bits = builder.trunc(args[0], ir.IntType(mask.lanes))
        return builder.bitcast(bits, context.get_value_type(mask))

    return mask(types.uint64, lanes), emit


def _reduce(operation, vector, fastmath=()):
    def emit(context, builder, signature, args):
        letter = "f" if vector.dtype in types.real_domain else "i"
        name = f"llvm.vector.reduce.{operation}.v{vector.lanes}{letter}{vector.dtype.bitwidth}"
        start = [args[0].type.element(0)] * (operation == "fadd")
        return _call_llvm(builder, name, args[0].type.element, [*start, *args], fastmath)

    return vector.dtype(vector), emit


@intrinsic
def total(_, vector):
    """The sum of the lanes, in their own type and order."""
    return _reduce("fadd" if vector.dtype in types.real_domain else "add", vector)


@intrinsic
def greatest(_, floats):
    """No lane may be NaN."""
    return _reduce("fmax", floats, fastmath=("nnan",))
