"""Arrays of indices, and the functions that change an array by them."""

import math
from typing import Any

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index
from pyblasgpu._array.creation import as_array, ones
from pyblasgpu._array.keys import as_indices
from pyblasgpu._array.operands import ShapeLike, as_shape
from pyblasgpu._array.ranges import arange
from pyblasgpu._array.selection import flatnonzero, nonzero, unravelled
from pyblasgpu._array.views import ravel, reshape
from pyblasgpu._core.types import BOOL
from pyblasgpu._functions.arguments import as_integer, as_target, with_length
from pyblasgpu._functions.joining import stack
from pyblasgpu._functions.matrices import tril, triu
from pyblasgpu._functions.verbs import INDEX, counting, taken


def argwhere(x: Any, /) -> Array:
    """Returns a row of indices for each element that is not 0. It waits for their number."""
    array = as_array(x, "argwhere: x")
    return stack(nonzero(array), 1) if array.ndim else flatnonzero(array)[:, None][:, :0]


def unravel_index(indices: Any, shape: ShapeLike) -> tuple[Array, ...]:
    """Returns, for each axis, the indices of these places in C order. Their check waits."""
    places, lengths = _integers("unravel_index", indices), as_shape(shape, "unravel_index: shape")
    if places.dtype == BOOL:
        raise TypeError("unravel_index: indices is bool, but must hold integers")
    if ((places < 0) | (places >= math.prod(lengths))).any():
        raise ValueError(f"unravel_index: an index is out of bounds for the shape {lengths}")
    return unravelled(places.astype(INDEX), lengths)


def ix_(*vectors: Any) -> tuple[Array, ...]:
    """Returns the key that selects every combination of these indices or masks."""
    key = []
    for axis, vector in enumerate(vectors):
        indices = _integers("ix_", vector)
        if indices.ndim != 1:
            raise ValueError(f"ix_: argument {axis} has shape {indices.shape}, but is no vector")
        places = flatnonzero(indices) if indices.dtype == BOOL else indices
        key.append(reshape(places, with_length((1,) * len(vectors), axis, len(places))))
    return tuple(key)


def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    """Returns the key that selects the main diagonal of an array with `ndim` sides of `n`."""
    return (arange(as_integer(n, "diag_indices: n")),) * as_integer(ndim, "diag_indices: ndim")


def diag_indices_from(x: Any, /) -> tuple[Array, ...]:
    """Returns `diag_indices` for an array whose sides are equal."""
    array = as_array(x, "diag_indices_from: x")
    if array.ndim < 2 or len(set(array.shape)) > 1:
        raise ValueError(f"diag_indices_from: x has shape {array.shape}, but must be square")
    return (counting("diag_indices_from", len(array), array),) * array.ndim


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    """Returns the key that selects what `tril` keeps of an `n` by `m` matrix. It waits."""
    return nonzero(tril(ones((n, n if m is None else m), BOOL), k))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    """Returns the key that selects what `triu` keeps of an `n` by `m` matrix. It waits."""
    return nonzero(triu(ones((n, n if m is None else m), BOOL), k))


def delete(x: Any, /, obj: Any, axis: int | None = None) -> Array:
    """Returns a copy without these indices along an axis, or of all in C order. It waits."""
    array = as_array(x, "delete: x")
    array, at = (ravel(array), 0) if axis is None else (array, axis)
    at = axis_index("delete", at, array.ndim)
    is_kept = ones(array.shape[at], BOOL, device=array.device)
    is_kept[list(obj) if isinstance(obj, tuple) else obj] = False
    return taken("delete", array, flatnonzero(is_kept), at)


def put_along_axis(x: Array, /, indices: Any, values: Any, axis: int) -> None:
    """Assigns to the elements that `take_along_axis` would return."""
    label = "put_along_axis"
    target, places = as_target(x, f"{label}: x"), _integers(label, indices)
    at = axis_index(label, axis, target.ndim)
    if places.dtype == BOOL:
        raise IndexError(f"{label}: indices is bool, but must hold integers")
    if places.ndim != target.ndim:
        raise ValueError(
            f"{label}: x has shape {target.shape} and indices has shape {places.shape}, "
            "but they must have one number of dimensions"
        )
    every = ix_(*(counting(label, length, target) for length in target.shape))
    target[(*every[:at], places, *every[at + 1 :])] = values


def _integers(routine: str, x: Any) -> Array:
    """Or bools."""
    label = f"{routine}: indices"
    indices = as_array(as_indices(Array, x, label), label)
    if indices.dtype.kind not in "biu":
        raise TypeError(f"{label} is {indices.dtype}, but must hold integers")
    return indices
