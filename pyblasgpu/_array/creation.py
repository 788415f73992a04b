"""The functions that make an Array."""

from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array import array as _array
from pyblasgpu._array.array import Array, is_order_f, upload
from pyblasgpu._array.assignment import cleared
from pyblasgpu._array.operands import ShapeLike, as_shape, to_store_as
from pyblasgpu._core.types import native, numeric_dtype
from pyblasgpu._interop.loan import Loan


def asarray(x: Any, dtype: DTypeLike | None = None) -> Array:
    """Returns `x` as an Array in GPU memory, or in host memory where there is no GPU.

    Host data is copied. A device array of another library is shared, unless `dtype` converts it.

    Args:
        x: A NumPy array, anything that NumPy can make one from, or a device array.
        dtype: The type of the elements, which may be "bfloat16". The default is that of `x`.
    """
    wanted = None if dtype is None else numeric_dtype(dtype, "asarray: dtype")
    operand = to_store_as(wanted, x, "asarray: x")
    target = operand.dtype if wanted is None else wanted
    if not isinstance(operand, Array):
        return upload(operand, target)
    if operand.dtype != target:
        return operand.astype(target)
    if operand is not x and isinstance(operand._owner, Loan):
        operand._owner.prolong()
    return operand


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
    return _array.empty(lengths, element, is_order_f(order, routine))
