"""The functions that give an Array another shape, with no copy wherever NumPy needs none."""

import math
import operator
from typing import Any, Literal

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index, axis_tuple
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.operands import ShapeLike, as_integers, as_shape, is_order_f
from pyblasgpu._array.shaping import broadcast, permuted, reshaped_copy, reshaped_view
from pyblasgpu._core.memory import size_in_bytes
from pyblasgpu._core.strides import Shape, broadcast_shape


def reshape(
    x: Any, shape: ShapeLike, order: Literal["C", "F"] = "C", *, copy: bool | None = None
) -> Array:
    """Returns the elements of `x` in another shape, as a view if the strides allow.

    Args:
        x: An array.
        shape: One length may be -1, for whatever keeps the number of elements.
        order: "C" counts the elements with the last axis fastest, and "F" with the first.
        copy: True always copies, and False raises ValueError where a copy is needed.
    """
    array = _viewable(x, "reshape")
    lengths = _completed(array, as_integers(shape, "reshape: shape"))
    if is_order_f(order, "reshape"):
        return reshape(array.T, lengths[::-1], copy=copy).T
    view = None if copy else reshaped_view(array, lengths)
    if view is None and copy is False:
        raise ValueError(f"reshape: copy is False, but no view of x has shape {lengths}")
    return reshaped_copy(array, lengths) if view is None else view


def ravel(x: Any, order: Literal["C", "F"] = "C") -> Array:
    """Returns the elements of `x` in one dimension, as a view if they lie side by side."""
    array = _viewable(x, "ravel")
    array = array.T if is_order_f(order, "ravel") else array
    view = reshaped_view(array, (array.size,))
    is_packed = view is not None and (view.size < 2 or view.strides == (view.itemsize,))
    return view if view is not None and is_packed else reshaped_copy(array, (array.size,))


def permute_dims(x: Any, axes: Any = None) -> Array:
    """Returns a view with the axes in the given order, or by default reversed."""
    array = _viewable(x, "permute_dims")
    if axes is None:
        return array.T
    order = axis_tuple("permute_dims", as_integers(axes, "permute_dims: axes"), array.ndim)
    if len(order) != array.ndim:
        raise ValueError(f"permute_dims: axes is {axes}, but x has {array.ndim} dimensions")
    return permuted(array, order)


transpose = permute_dims


def matrix_transpose(x: Any) -> Array:
    """Returns a view with the last two axes exchanged."""
    return _viewable(x, "matrix_transpose").mT


def swapaxes(x: Any, axis1: int, axis2: int) -> Array:
    """Returns a view with two axes exchanged."""
    array = _viewable(x, "swapaxes")
    first, second = (axis_index("swapaxes", axis, array.ndim) for axis in (axis1, axis2))
    order = list(range(array.ndim))
    order[first], order[second] = second, first
    return permuted(array, order)


def squeeze(x: Any, axis: int | tuple[int, ...] | None = None) -> Array:
    """Returns a view without the given axes of length 1, or by default without any."""
    array = _viewable(x, "squeeze")
    axes = axis_tuple("squeeze", axis, array.ndim)
    dropped = [index for index in axes if array.shape[index] == 1]
    if axis is not None and len(dropped) < len(axes):
        raise ValueError(f"squeeze: x has shape {array.shape}, so axis {axis} is not of length 1")
    return permuted(array, [index for index in range(array.ndim) if index not in dropped])


def broadcast_to(x: Any, shape: ShapeLike) -> Array:
    """Returns a read-only view in which `x` repeats itself to fill a shape."""
    array, lengths = _viewable(x, "broadcast_to"), as_shape(shape, "broadcast_to: shape")
    if broadcast_shape(array.shape, lengths) != lengths:
        raise ValueError(
            f"broadcast_to: x has shape {array.shape}, which does not broadcast to {lengths}"
        )
    size_in_bytes(lengths, array.dtype)
    return broadcast(array, lengths)


def diagonal(x: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """Returns a view of the diagonals of the matrices in two axes, as its last axis.

    An `offset` above 0 chooses one above the main diagonal.
    """
    array, offset = _viewable(x, "diagonal"), operator.index(offset)
    if array.ndim < 2:
        raise ValueError(f"diagonal: x has shape {array.shape}, but needs at least 2 dimensions")
    pair = axis_tuple("diagonal", (axis1, axis2), array.ndim)
    matrices = permuted(
        array, [*(index for index in range(array.ndim) if index not in pair), *pair]
    )
    corner = matrices[..., max(-offset, 0) :, max(offset, 0) :]
    *batch, rows, columns = corner.shape
    *steps, down, along = corner.strides
    return corner._view((*batch, min(rows, columns)), (*steps, down + along))


def _viewable(x: Any, routine: str) -> Array:
    return x if isinstance(x, Array) else as_array(x, f"{routine}: x")


def _completed(x: Array, shape: Shape) -> Shape:
    """Finds the length that -1 stands for."""
    lengths, known = shape, math.prod(length for length in shape if length != -1)
    if shape.count(-1) == 1 and known:
        lengths = tuple(x.size // known if length == -1 else length for length in shape)
    if min(lengths, default=0) < 0 or math.prod(lengths) != x.size:
        raise ValueError(f"reshape: x has shape {x.shape}, whose elements cannot fill {shape}")
    size_in_bytes(lengths, x.dtype)
    return lengths
