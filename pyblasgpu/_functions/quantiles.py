"""Statistics of sorted values. `axis` and `keepdims` are as in `sum`."""

import math
from typing import Any

import numpy as np

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import Axes, axis_tuple
from pyblasgpu._array.composed import where
from pyblasgpu._array.creation import as_array, empty, full
from pyblasgpu._array.views import permute_dims, reshape
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import FLOAT64, floating, is_integral, promote
from pyblasgpu._functions.sorting import sort


def median(x: Any, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Returns the middle value along these axes, or along all. It is NaN if any element is."""
    lines, shape = _sorted_lines("median", x, axis, keepdims)
    if not (length := lines.shape[-1]):
        return full(shape, math.nan, floating(lines.dtype), device=lines.device)
    middle = lines[..., (length - 1) // 2 : length // 2 + 1].mean(-1)
    return reshape(_spoilt_by_nan(middle, lines), shape)


def quantile(x: Any, /, q: Any, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Returns the values below which these shares of the elements lie, by linear interpolation.

    `q` is a number from 0 to 1, or an array of them, whose axes come first in the result.
    """
    return _quantiles("quantile", x, q, 1, axis, keepdims)


def percentile(x: Any, /, q: Any, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Like `quantile`, with `q` from 0 to 100."""
    return _quantiles("percentile", x, q, 100, axis, keepdims)


def _quantiles(routine: str, x: Any, q: Any, whole: int, axis: Axes, keepdims: bool) -> Array:
    shares = np.asarray(q.get() if isinstance(q, Array) else q, float) / whole
    if not ((shares >= 0) & (shares <= 1)).all():
        raise ValueError(f"{routine}: q is {q}, but must be from 0 to {whole}")
    lines, shape = _sorted_lines(routine, x, axis, keepdims)
    if lines.dtype.kind in "bc":
        raise TypeError(f"{routine}: x is {lines.dtype}, but must hold real numbers")
    if not lines.shape[-1]:
        raise IndexError(f"{routine}: x has no elements along the axis")
    dtype = floating(lines.dtype)
    if type(q) not in (int, float):
        dtype = promote(dtype, getattr(q, "dtype", FLOAT64))
    result = empty((shares.size, *lines.shape[:-1]), dtype, device=lines.device)
    for row, place in enumerate((shares.ravel() * (lines.shape[-1] - 1)).tolist()):
        values, part = lines[..., int(place)].astype(FLOAT64), place % 1
        if part:  # the halves keep the gap between two huge numbers finite
            half_gap = lines[..., int(place) + 1].astype(FLOAT64) / 2 - values / 2
            values = values + half_gap * part + half_gap * part
        result[row] = values
    return reshape(_spoilt_by_nan(result, lines), shares.shape + shape)


def _sorted_lines(routine: str, x: Any, axis: Axes, keepdims: bool) -> tuple[Array, Shape]:
    """The given axes become the last. Also gives the shape of one result for each line."""
    array = as_array(x, f"{routine}: x")
    axes = axis_tuple(routine, axis, array.ndim)
    kept = tuple(at for at in range(array.ndim) if at not in axes)
    shape, length = tuple(array.shape[at] for at in kept), math.prod(array.shape[at] for at in axes)
    with_ones = tuple(1 if at in axes else n for at, n in enumerate(array.shape))
    lines = sort(reshape(permute_dims(array, kept + axes), (*shape, length)))
    return lines, with_ones if keepdims else shape


def _spoilt_by_nan(values: Array, lines: Array) -> Array:
    last = lines[..., -1]
    return values if is_integral(last.dtype) else where(functions.isnan(last), last, values)
