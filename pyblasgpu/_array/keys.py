"""Reads a key that holds integer arrays or masks, by NumPy's rules."""

import operator
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array.base import ArrayBase
from pyblasgpu._array.indexing import select
from pyblasgpu._array.intake import as_values
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.types import BOOL, INT64, is_integral, name_of


class Part(NamedTuple):
    """An array in a key."""

    values: Any  # integers or a mask, on the host or the device
    axes: range  # that it indexes in the view
    given_axis: int  # the first of those in the whole array, for errors


class Key(NamedTuple):
    view: Any  # with the integers and slices applied
    parts: list[Part]
    place: int  # of the parts' common shape, among the axes of the result


def read_key(x: ArrayBase, key: object) -> Key:
    indices = [_read(type(x), index) for index in (key if isinstance(key, tuple) else (key,))]
    spare = max(x.ndim - sum(map(_width, indices)), 0)
    basic: list[object] = []
    parts, axis, given_axis = [], 0, 0
    for index in indices:
        width = spare if index is ... else _width(index)
        if isinstance(index, np.ndarray | ArrayBase):
            # A mask of no dimensions indexes a new axis.
            basic += [slice(None)] * width if width else [None]
            values: Any = index
            axes = range(axis, axis + (width or 1))
            parts.append(Part(values if width else values[None], axes, given_axis))
            axis = axes.stop
        else:
            basic.append(index)
            axis += 1 if index is None else 0 if isinstance(index, int) else width
        given_axis += width
    view = x._view(*select(x.shape, x.strides, tuple(basic)))
    for part in parts:
        lengths = view.shape[part.axes.start : part.axes.stop]
        if part.values.dtype == BOOL and part.values.shape != lengths:
            raise IndexError(
                f"a mask has shape {part.values.shape}, but from axis {part.given_axis} "
                f"the Array has shape {lengths}"
            )
    # The common shape comes first if anything separates the arrays and integers.
    at = [i for i, index in enumerate(indices) if isinstance(index, int | np.ndarray | ArrayBase)]
    is_together = parts and at[-1] - at[0] == len(at) - 1
    return Key(view, parts, parts[0].axes.start if is_together else 0)


def as_indices(kind: type[ArrayBase], x: Any, label: str) -> Any:
    """Returns an ndarray or an Array. An empty list holds integers."""
    values = as_values(kind, None, x, label)
    return (
        values.astype(INT64) if isinstance(x, list | tuple | range) and not values.size else values
    )


def _read(kind: type[ArrayBase], index: Any) -> Any:
    if index is None or index is ... or isinstance(index, slice):
        return index
    is_bool_or_array = isinstance(index, bool | np.bool_) or hasattr(index, "__len__")
    if hasattr(index, "__index__") and not is_bool_or_array:
        return operator.index(index)
    try:
        values = as_indices(kind, index, "an index")
    except TypeError:
        values = None
    if values is None or not is_integral(values.dtype):
        what = type(index).__name__ if values is None else name_of(values.dtype)
        raise IndexError(
            "an Array takes integers, slices, ..., None, and arrays of integers or bools as "
            f"indices, not {what}"
        )
    if values.ndim or values.dtype == BOOL or (isinstance(values, ArrayBase) and is_capturing()):
        return values
    # It may come from argmax, where NumPy has an integer. Checking it would wait in any case.
    return operator.index(values)


def _width(index: Any) -> int:
    """The number of the array's axes that an index takes."""
    if index is None or index is ...:
        return 0
    is_mask = isinstance(index, np.ndarray | ArrayBase) and index.dtype == BOOL
    return int(index.ndim) if is_mask else 1
