"""The functions that find elements, and take them by their indices."""

from typing import Any

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index
from pyblasgpu._array.base import maker
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.gathering import checked_indices
from pyblasgpu._array.keys import as_indices
from pyblasgpu._array.reducing import places_in
from pyblasgpu._array.shaping import reshaped
from pyblasgpu._array.verbs import run
from pyblasgpu._core.library import lib
from pyblasgpu._core.strides import Shape, broadcast_shape
from pyblasgpu._core.types import INT64, is_integral, name_of


def flatnonzero(x: Any) -> Array:
    """Returns the places, in C order, of the elements that are not 0. It waits for their number."""
    return places_in("flatnonzero", as_array(x, "flatnonzero: x"))


def nonzero(x: Any) -> tuple[Array, ...]:
    """Returns, for each axis, the indices of the elements that are not 0. It waits too."""
    array = as_array(x, "nonzero: x")
    if not array.ndim:
        raise ValueError("nonzero: x has no dimensions")
    return unravelled(places_in("nonzero", array), array.shape)


def unravelled(places: Array, shape: Shape) -> tuple[Array, ...]:
    """Turns places in C order into an index for each axis."""
    indices = []
    for length in shape[:0:-1]:
        places, index = divmod(places, length)
        indices.append(index)
    return (places, *reversed(indices))[: len(shape)]


def take(x: Any, indices: Any, axis: int | None = None) -> Array:
    """Returns the elements at `indices` along an axis, or by default of all in C order."""
    array, places = as_array(x, "take: x"), as_indices(Array, indices, "take: indices")
    if not is_integral(places.dtype):
        raise TypeError(f"take: indices is {name_of(places.dtype)}, but must hold integers")
    if axis is None:
        array, axis = reshaped(array, (array.size,)), 0
    before = (slice(None),) * axis_index("take", axis, array.ndim)
    taken = array[(*before, places.astype(INT64, copy=False))]
    return taken.copy() if taken._owner is array._owner else taken  # as for a single index


def take_along_axis(x: Any, indices: Any, axis: int | None = -1) -> Array:
    """Returns elements of each line of `x` along an axis, by the same line of `indices`.

    The two have one number of dimensions, and broadcast on the other axes.
    """
    label = "take_along_axis"
    array, places = as_array(x, f"{label}: x"), as_indices(Array, indices, f"{label}: indices")
    if axis is None:
        array, axis = reshaped(array, (array.size,)), 0
    axis = axis_index(label, axis, array.ndim)
    if places.dtype.kind not in "iu":
        raise IndexError(f"{label}: indices is {name_of(places.dtype)}, but must hold integers")
    shapes = f"{label}: x has shape {array.shape} and indices has shape {places.shape}"
    if places.ndim != array.ndim:
        raise ValueError(f"{shapes}, but they must have one number of dimensions")
    shape = broadcast_shape((*array.shape[:axis], 1, *array.shape[axis + 1 :]), places.shape)
    if shape is None:
        raise IndexError(f"{shapes}, which do not broadcast")
    result: Array = maker(shape, array.dtype, array, places)()
    if result.size:
        checked = checked_indices(array, places, axis, array.shape[axis])
        run(label, lib.blasgpu_take, array, axis, checked, lib.BLASGPU_INDICES_IN_RANGE, result)
    return result
