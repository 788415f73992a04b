"""Sorts, and searches in what is sorted. None of these waits."""

from typing import Any, Literal

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index
from pyblasgpu._array.base import maker
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.selection import take
from pyblasgpu._array.verbs import run
from pyblasgpu._array.views import ravel
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import promote
from pyblasgpu._functions.arguments import as_integer
from pyblasgpu._functions.verbs import INDEX, places_among, taken

_KINDS = None, "quicksort", "mergesort", "heapsort", "stable"


def sort(
    x: Any,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    descending: bool = False,
    stable: bool = True,
) -> Array:
    """Returns a copy that is sorted along an axis, or flattened first if `axis` is None.

    NaN counts as the largest, and complex numbers go by their real parts first. Every sort is
    stable, whatever `kind` and `stable` are.
    """
    array, at = _lines("sort", x, axis, kind)
    if array.dtype.kind == "c":
        return taken("sort", array, order_of("sort", array, at, descending), at)
    values: Array = maker(array.shape, array.dtype, array)()
    run("sort", lib.blasgpu_sort, array, at, int(bool(descending)), values, None)
    return values


def argsort(
    x: Any,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    descending: bool = False,
    stable: bool = True,
) -> Array:
    """Returns the index in `x` of each element of `sort(x)`. Equal elements keep their order."""
    return order_of("argsort", *_lines("argsort", x, axis, kind), descending)


def _lines(routine: str, x: Any, axis: int | None, kind: str | None) -> tuple[Array, int]:
    if kind not in _KINDS:
        raise ValueError(f"{routine}: kind is {kind!r}, but must be one of {_KINDS}")
    array = as_array(x, f"{routine}: x")
    return (ravel(array), 0) if axis is None else (array, axis_index(routine, axis, array.ndim))


def order_of(routine: str, x: Array, axis: int, descending: bool = False) -> Array:
    if x.dtype.kind != "c":
        indices: Array = maker(x.shape, INDEX, x)()
        run(routine, lib.blasgpu_sort, x, axis, int(bool(descending)), None, indices)
        return indices
    # Stable sorts, from the key that counts least.
    order = order_of(routine, x.imag, axis, descending)
    for key in (x.real, functions.isnan(x)):
        further = order_of(routine, taken(routine, key, order, axis), axis, descending)
        order = taken(routine, order, further, axis)
    return order


def searchsorted(
    x1: Any, x2: Any, /, side: Literal["left", "right"] = "left", sorter: Any = None
) -> Array:
    """Returns where each element of `x2` would go in the ascending vector `x1`.

    Args:
        x1: A real vector.
        x2: Real numbers, of any shape.
        side: Whether that is before equal elements, or after them.
        sorter: The indices that sort `x1`, if it is not sorted. Their check waits.
    """
    if side not in ("left", "right"):
        raise ValueError(f"searchsorted: side is {side!r}, but must be 'left' or 'right'")
    ascending, values = as_array(x1, "searchsorted: x1"), as_array(x2, "searchsorted: x2")
    dtype = promote(ascending.dtype, values.dtype)
    if dtype.kind == "c":
        raise TypeError(f"searchsorted: the elements are {dtype}, but must be real")
    if ascending.ndim != 1:
        raise ValueError(f"searchsorted: x1 has shape {ascending.shape}, but must be a vector")
    if sorter is not None:
        order = as_array(sorter, "searchsorted: sorter")
        if order.shape != ascending.shape:
            raise ValueError(f"searchsorted: sorter has shape {order.shape}, unlike x1")
        ascending = take(ascending, order)
    ascending, values = (x.astype(dtype, copy=False) for x in (ascending, values))
    return places_among("searchsorted", ascending, values, after=side == "right")


def partition(x: Any, /, kth: int, axis: int | None = -1) -> Array:
    """Returns a copy with element `kth` where a sort would put it. It is a whole `sort`."""
    return sort(*_lines_with("partition", x, kth, axis))


def argpartition(x: Any, /, kth: int, axis: int | None = -1) -> Array:
    """Returns indices that put element `kth` where a sort would. It is a whole `argsort`."""
    return order_of("argpartition", *_lines_with("argpartition", x, kth, axis))


def _lines_with(routine: str, x: Any, kth: int, axis: int | None) -> tuple[Array, int]:
    array, at = _lines(routine, x, axis, None)
    length = array.shape[at]
    if not -length <= as_integer(kth, f"{routine}: kth") < length:
        raise ValueError(f"{routine}: kth is {kth}, but the axis has length {length}")
    return array, at
