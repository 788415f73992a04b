"""Describes regions to the core's verbs for arrays of any rank."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from pyblasgpu._core.library import DEFAULT_CONTEXT, ffi, lib
from pyblasgpu._core.memory import pointer_to
from pyblasgpu._core.region import Region
from pyblasgpu._core.types import DType, core_type

_VIEW, _VIEWS, _LENGTHS, _DESC = map(
    ffi.typeof, ("blasgpu_view *", "blasgpu_view *[]", "int64_t[]", "blasgpu_matmul_desc *")
)
_DESC_SIZE = ffi.sizeof(_DESC.item)


# A plain tuple, which is the quickest to take apart:
# - a function of the core, and its arguments;
# - the slots of the first input, the last one and the output, where `slot[0] = pointer` aims a
#   view elsewhere, and a list of the slots of any further pointers;
# - the memory that all those point into, which a pointer in a struct does not keep alive.
Call: TypeAlias = tuple[Any, tuple[Any, ...], Any, Any, Any, list[Any], list[Any]]


def map_call(operator: int, *regions: Region) -> Call:
    """Takes the inputs, and then the output. The first of three inputs is a further pointer."""
    return _call(lib.blasgpu_map, operator, regions)


def reduce_call(reduction: int, *regions: Region) -> Call:
    return _call(lib.blasgpu_reduce, reduction, regions)


def verb_call(verb: Any, *arguments: Any) -> Call:
    """For a verb that takes its views one by one. A Region stands for a view, and None for NULL."""
    memory: list[Any] = []
    given, slots = [DEFAULT_CONTEXT], []
    for x in arguments:
        if isinstance(x, Region):
            x = _view(x, memory)
            slots.append(_slot(x))
        given.append(ffi.NULL if x is None else x)
    return verb, tuple(given), slots[0], slots[-2:][0], slots[-1], [], memory


def matmul_call(
    compute: DType,
    a: Region,
    b: Region,
    d: Region,
    scalars: list[Any],
    c: Region | None,
    bias: Region | None,
    relu: bool,
    is_gemm: bool,
) -> Call:
    """`scalars` is empty, or points at alpha and beta. Those and any bias are further pointers."""
    memory = [*scalars]
    left, right, out = _view(a, memory), _view(b, memory), _view(d, memory)
    more: list[Any] = []
    desc = ffi.NULL
    # With no desc, the core gives a thin product to dot or gemv.
    is_thin = 1 in d.shape[-2:] or len(a.shape) == 1 or len(b.shape) == 1
    if (is_gemm and is_thin) or scalars or relu or bias or d.dtype != compute:
        desc = ffi.new(_DESC)
        desc.size, desc.compute_type = _DESC_SIZE, core_type(compute)
        desc.activation = lib.BLASGPU_ACTIVATION_RELU if relu else lib.BLASGPU_ACTIVATION_NONE
    if scalars:
        desc.alpha, desc.beta = scalars
        more += _slot(desc, "alpha"), _slot(desc, "beta")
    if bias:
        desc.bias = added = _view(bias, memory)
        more.append(_slot(added))
    if c:
        desc.c = _view(c, memory)
    arguments = DEFAULT_CONTEXT, left, right, out, desc
    return lib.blasgpu_matmul, arguments, _slot(left), _slot(right), _slot(out), more, memory


def _call(verb: Any, operation: int, regions: Sequence[Region]) -> Call:
    memory: list[Any] = []
    inputs = [_view(x, memory) for x in regions[:-1]]
    out = inputs[0] if regions[-1] is regions[0] else _view(regions[-1], memory)
    arguments = DEFAULT_CONTEXT, operation, len(inputs), ffi.new(_VIEWS, inputs), out
    slots = {view: _slot(view) for view in (*inputs, out)}  # one for a view that serves twice
    more, last = [slots[view] for view in inputs[:-2]], inputs[-2:]
    return verb, arguments, slots[last[0]], slots[last[-1]], slots[out], more, memory


def _slot(struct: Any, field: str = "data") -> Any:
    return ffi.addressof(struct, field)


def _view(x: Region, memory: list[Any]) -> Any:
    rank, size = len(x.shape), x.dtype.itemsize
    lengths = ffi.new(_LENGTHS, [*x.shape, *[stride // size for stride in x.strides]])
    data = pointer_to(x.address) if x.address else ffi.NULL
    fields = data, core_type(x.dtype), x.conjugated, rank, lengths, lengths + rank
    view = ffi.new(_VIEW, fields)
    memory += lengths, view
    return view
