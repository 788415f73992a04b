"""The functions that pass over NaN, or replace it. `axis` and `keepdims` are as in `sum`."""

import math
from typing import Any

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import Axes
from pyblasgpu._array.composed import where
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.dtypes import finfo
from pyblasgpu._array.reducing import reduced
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import FLOAT64, floating, is_integral, promote, real_type


def nansum(x: Any, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Returns the sum of the elements that are not NaN."""
    array = as_array(x, "nansum: x")
    total: Array = _with_zeros(array, functions.isnan(array)).sum(axis, keepdims=keepdims)
    return total


def nanmean(x: Any, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Returns the mean of the elements that are not NaN, or NaN if all are."""
    array = as_array(x, "nanmean: x")
    return _mean(array, functions.isnan(array), axis, keepdims).astype(floating(array.dtype))


def nanvar(x: Any, /, axis: Axes = None, *, ddof: float = 0, keepdims: bool = False) -> Array:
    """Returns the variance of the elements that are not NaN, or NaN if `ddof` leaves none."""
    array = as_array(x, "nanvar: x")
    return _variance(array, axis, ddof, keepdims).astype(real_type(floating(array.dtype)))


def nanstd(x: Any, /, axis: Axes = None, *, ddof: float = 0, keepdims: bool = False) -> Array:
    """Returns the square root of `nanvar`."""
    array = as_array(x, "nanstd: x")
    return (_variance(array, axis, ddof, keepdims) ** 0.5).astype(real_type(floating(array.dtype)))


def nanmax(x: Any, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Returns the largest element, which is NaN only if all are."""
    array = as_array(x, "nanmax: x")
    return reduced("nanmax", lib.BLASGPU_LARGEST_NUMBER, array, array.dtype, axis, keepdims)


def nanmin(x: Any, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Returns the smallest element, which is NaN only if all are."""
    array = as_array(x, "nanmin: x")
    return reduced("nanmin", lib.BLASGPU_SMALLEST_NUMBER, array, array.dtype, axis, keepdims)


def nan_to_num(
    x: Any, /, *, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Array:
    """Returns a copy with numbers for NaN and Inf. By default, Inf becomes the largest number."""
    result = as_array(x, "nan_to_num: x").copy()
    if is_integral(result.dtype):
        return result
    largest = finfo(result.dtype).max
    for part in (result.real, result.imag) if result.dtype.kind == "c" else (result,):
        is_nan, is_above, is_below = functions.isnan(part), part == math.inf, part == -math.inf
        part[is_nan] = nan
        part[is_above] = largest if posinf is None else posinf
        part[is_below] = -largest if neginf is None else neginf
    return result


def _with_zeros(x: Array, is_missing: Array) -> Array:
    result: Array = x if is_integral(x.dtype) else where(is_missing, 0, x)
    return result


def _mean(x: Array, is_missing: Array, axis: Axes, keepdims: bool, lost: float = 0) -> Array:
    """In double precision, so that a large sum cannot overflow."""
    total = _with_zeros(x, is_missing).sum(axis, promote(x.dtype, FLOAT64), keepdims=keepdims)
    count = (~is_missing).sum(axis, keepdims=keepdims) - lost
    mean: Array = where(count > 0, total / count, math.nan)
    return mean


def _variance(x: Array, axis: Axes, ddof: float, keepdims: bool) -> Array:
    is_missing = functions.isnan(x)
    distances = abs(x - _mean(x, is_missing, axis, keepdims=True))
    return _mean(distances * distances, is_missing, axis, keepdims, ddof)
