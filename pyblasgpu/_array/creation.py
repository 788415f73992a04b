"""The functions that make an Array of a given shape."""

from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import allocate
from pyblasgpu._array.copying import cleared
from pyblasgpu._array.operands import ShapeLike, as_shape, is_order_f
from pyblasgpu._core.types import native, numeric_dtype


def empty(shape: ShapeLike, dtype: DTypeLike = np.float64, order: Literal["C", "F"] = "C") -> Array:
    """Returns an uninitialised Array in GPU memory, or in host memory where there is no GPU.

    Args:
        shape: A length, or a sequence of them.
        dtype: A numeric type, which may be "bfloat16".
        order: "C" or "F".
    """
    return _new("empty", shape, dtype, order)


def zeros(shape: ShapeLike, dtype: DTypeLike = np.float64, order: Literal["C", "F"] = "C") -> Array:
    """Like `empty`, but filled with zeros."""
    return cleared(_new("zeros", shape, dtype, order))


def _new(routine: str, shape: ShapeLike, dtype: DTypeLike, order: str) -> Array:
    lengths = as_shape(shape, f"{routine}: shape")
    element = native(numeric_dtype(dtype, f"{routine}: dtype"))
    return allocate(Array, lengths, element, is_order_f(order, routine))
