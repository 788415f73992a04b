"""Presents arrays of any shape, strides and place as the vectors of level 1 BLAS."""

import math
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array, part_of, region_of
from pyblasgpu._array.assignment import converted
from pyblasgpu._array.operands import Operand
from pyblasgpu._core import transfer as _transfer
from pyblasgpu._core.descriptor import Product
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib, quick_ffi
from pyblasgpu._core.region import Region
from pyblasgpu._core.types import LETTERS, DType, part_size

_POINTER = ffi.typeof("void *")


def plain_letter(a: Any, b: Any) -> str | None:
    """The type letter of two packed host vectors of one type and length, which need no planning."""
    if type(a) is type(b) is np.ndarray and a.shape == b.shape and a.dtype == b.dtype:
        is_packed = a.ndim == 1 and a.flags.carray and b.flags.carray
        return LETTERS.get(a.dtype) if is_packed else None
    return None


def call(routine: str, name: str, result: Region, *vectors: Region) -> None:
    """Runs the BLAS function `name` on vectors of one length. Errors name `routine`."""
    length = vectors[0].shape[0]
    arguments: list[Any] = [length]
    for vector in vectors:
        stride = vector.strides[0] if length > 1 else vector.dtype.itemsize
        lowest = vector.address + min(stride * (length - 1), 0) if length else 0
        arguments += quick_ffi.cast(_POINTER, lowest), stride // vector.dtype.itemsize
    function = getattr(lib, "blasgpu_" + name)
    status = function(DEFAULT_CONTEXT, *arguments, quick_ffi.cast(_POINTER, result.address))
    check_as(status, routine, None)


def suits_blas(x: Region, dtype: DType) -> bool:
    """Whether a routine of that type can take a vector or a number where it lies."""
    is_aligned = x.address % part_size(dtype) == 0 and math.gcd(*x.strides) % dtype.itemsize == 0
    return x.dtype == dtype and dtype in LETTERS and is_aligned


def in_memory_order(*regions: Region) -> list[Region]:
    """Sorts the axes of regions of one shape alike, by the strides of the first."""
    shape, strides = regions[0].shape, regions[0].strides
    axes = sorted(range(len(shape)), key=lambda axis: -abs(strides[axis]))
    shape = tuple(shape[axis] for axis in axes)
    return [x.view(shape, tuple(x.strides[axis] for axis in axes)) for x in regions]


def as_vector(x: Region) -> Region | None:
    """Returns a view of the elements in C order, if they are evenly spaced."""
    length, step = 1, x.dtype.itemsize
    for extent, stride in zip(reversed(x.shape), reversed(x.strides), strict=True):
        if extent > 1 and length == 1:
            step = stride
        elif extent > 1 and stride != step * length and 0 not in x.shape:
            return None
        length *= extent
    return x.view((length,), (step,))


def packed(x: Region, dtype: DType, whole: Operand) -> Region:
    """Copies the elements in C order to a new vector, beside the array that `x` is part of."""
    if isinstance(whole, Array):
        target = region_of(converted(part_of(whole, x), dtype, fortran=False))
    else:
        target = Region.of(np.empty(x.shape, dtype))
        _transfer.copy(target, x)
    return target.view((math.prod(x.shape),), (dtype.itemsize,))


def scaling(compute: DType, x: Region, number: Region, target: Region) -> Product:
    """Describes `x` times a number as products of columns and a 1 x 1 matrix."""
    shape = x.shape or (1,)
    factor = number.view((*shape[:-1], 1, 1), (0,) * (len(shape) + 1))
    a, d = (y.view((*shape, 1), (*(y.strides or (0,)), 0)) for y in (x, target))
    return Product(compute, a, factor, d)
