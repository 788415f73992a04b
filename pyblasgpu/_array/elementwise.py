"""Describes arrays of any shape to `blasgpu_elementwise`."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array.form import Form
from pyblasgpu._core.library import ffi, lib, quick_ffi
from pyblasgpu._core.strides import Shape, broadcast_strides, has_whole_steps
from pyblasgpu._core.types import core_type

_DESCRIPTOR = ffi.typeof("blasgpu_elementwise_desc *")
CORE_DIMENSIONS = 3  # more take several calls, so an output must then overlap no input


class _Axis(NamedTuple):
    """A dimension of the result, with each operand's stride along it in bytes."""

    length: int
    a: int
    b: int
    d: int


class Kernel(NamedTuple):
    """Run it as `function(context, desc, alpha, a, beta, b, d)`, for a status."""

    function: Callable[..., int]
    desc: Any


def core_can_address(x: Form) -> bool:
    steps_fit = has_whole_steps(x.shape, x.strides, x.dtype.itemsize)
    return x.aligned and steps_fit and core_type(x.dtype) is not None


@functools.lru_cache(1024)
def kernel_for(operator: int, a: Form | None, b: Form | None, d: Form) -> Kernel:
    """The inputs broadcast to the shape of `d`. None stands for ones."""
    desc = quick_ffi.new(_DESCRIPTOR)
    desc.size, desc.op = ffi.sizeof(_DESCRIPTOR.item), operator
    desc.conjugate_a, desc.conjugate_b = (x is not None and x.conjugated for x in (a, b))
    axes = _axes(d.shape, a, b, d)
    # The core gets the longest axes, still in the order of the output's memory.
    outer = sorted(axes)[:-CORE_DIMENSIONS]
    inner = [axis for axis in axes if axis not in outer]
    desc.dimensions, desc.shape = len(inner), [axis.length for axis in inner]
    for name, x in (("a", a or d), ("b", b or d), ("d", d)):
        setattr(desc, name + "_type", core_type(x.dtype))
        steps = [getattr(axis, name) // x.dtype.itemsize for axis in inner]
        setattr(desc, name + "_strides", steps)
    function = functools.partial(_loop, outer) if outer else lib.blasgpu_elementwise
    return Kernel(function, desc)


def _axes(shape: Shape, *operands: Form | None) -> list[_Axis]:
    """Gives as few axes as reach every element, with the output's smallest stride last."""
    if 0 in shape:
        return [_Axis(0, 0, 0, 0)]
    still = (0,) * len(shape)
    strides = [broadcast_strides(x.shape, x.strides, shape) if x else still for x in operands]
    axes = [_Axis(*axis) for axis in zip(shape, *strides, strict=True) if axis[0] > 1]
    merged: list[_Axis] = []
    for axis in sorted(axes, key=lambda axis: -abs(axis.d)):
        if merged and merged[-1][1:] == tuple(axis.length * step for step in axis[1:]):
            axis = axis._replace(length=axis.length * merged.pop().length)
        merged.append(axis)
    return merged


def _loop(
    axes: list[_Axis], context: Any, desc: Any, alpha: Any, a: Any, beta: Any, b: Any, d: Any
) -> int:
    lengths, *strides = zip(*axes, strict=True)
    for index in np.ndindex(lengths):
        to_a, to_b, to_d = (sum(map(int.__mul__, index, steps)) for steps in strides)
        operands = alpha, a + to_a, beta, b + to_b, d + to_d
        if status := lib.blasgpu_elementwise(context, desc, *operands):
            return int(status)
    return 0
