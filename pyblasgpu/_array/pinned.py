"""NumPy arrays in pinned host memory, which a GPU reads and writes directly."""

import math
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyblasgpu._array.base import ArrayBase, has_fortran_order
from pyblasgpu._array.copying import copy
from pyblasgpu._array.operands import ShapeLike, as_shape, is_order_f, to_store_as
from pyblasgpu._core.bfloat16 import STAND_IN
from pyblasgpu._core.library import ffi, lib
from pyblasgpu._core.memory import allocate
from pyblasgpu._core.types import host_type, native, numeric_dtype
from pyblasgpu._core.warning import pass_on_warnings

_Order: TypeAlias = Literal["C", "F"]


def pinned_empty(
    shape: ShapeLike, dtype: DTypeLike = np.float32, order: _Order = "C"
) -> NDArray[Any]:
    """Returns an uninitialised ndarray in pinned memory, or in ordinary memory with no GPU.

    Pinned data of a product's own type crosses the link with no copy on the host. Pinning is slow,
    so it pays for arrays that are used many times. The memory is freed with the last view of it.

    Args:
        shape: A length, or a sequence of them.
        dtype: A numeric type.
        order: "C" or "F".
    """
    return _new("pinned_empty", shape, dtype, order)


def pinned_zeros(
    shape: ShapeLike, dtype: DTypeLike = np.float32, order: _Order = "C"
) -> NDArray[Any]:
    """Like `pinned_empty`, but filled with zeros."""
    array = _new("pinned_zeros", shape, dtype, order)
    array.fill(0)
    return array


def as_pinned(x: Any, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Returns a copy of `x` in pinned memory: see `pinned_empty`. Fortran order is kept.

    Args:
        x: A NumPy array, anything that NumPy can make one from, or a device array.
        dtype: The type of the elements. The default is that of `x`, in native byte order.
    """
    wanted = None if dtype is None else numeric_dtype(dtype, "as_pinned: dtype")
    source = to_store_as(ArrayBase, wanted, x, "as_pinned: x")
    if dtype is None:
        dtype = native(host_type(source.dtype))
    array = _new("as_pinned", source.shape, dtype, "F" if has_fortran_order(source) else "C")
    copy("as_pinned", array, source)
    return array


def _new(routine: str, shape: ShapeLike, dtype: DTypeLike, order: _Order) -> NDArray[Any]:
    lengths = as_shape(shape, f"{routine}: shape")
    element = numeric_dtype(dtype, f"{routine}: dtype")
    if element == STAND_IN:
        raise TypeError(f"{routine}: NumPy has no bfloat16 unless ml_dtypes is installed")
    is_order_f(order, routine)
    if 0 in lengths:
        return np.empty(lengths, element, order)
    memory = allocate(lib.blasgpu_malloc_pinned, lengths, element)
    pass_on_warnings()
    # Every view holds the buffer, and the buffer holds the memory.
    buffer = ffi.buffer(memory, math.prod(lengths) * element.itemsize)
    return np.ndarray(lengths, element, buffer, order=order)
