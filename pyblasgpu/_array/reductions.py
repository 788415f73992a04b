"""Reductions and running totals, with NumPy's arguments.

`axis` is one axis, a tuple of them, or None for all. `keepdims` leaves those with length 1. `out`
is an array of the result's shape to copy it into. Floats are added in double precision.
"""

import builtins
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import Axes, axis_index, axis_tuple
from pyblasgpu._array.base import maker
from pyblasgpu._array.copying import copy
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.operands import as_output, check_output
from pyblasgpu._array.reducing import reduced, scan
from pyblasgpu._array.shaping import reshaped
from pyblasgpu._array.views import diagonal
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import (
    BOOL,
    INT64,
    DType,
    can_hold,
    floating,
    native,
    numeric_dtype,
    real_type,
    sum_type,
)

_Type: TypeAlias = DTypeLike | None
_WIDEST: dict[str, DType] = {"b": INT64, "i": INT64, "u": np.dtype(np.uint64)}


def sum(
    x: Any, axis: Axes = None, dtype: _Type = None, out: Any = None, keepdims: bool = False
) -> Array:
    """Returns the sum along axes, or of all elements. Integers are added in 64 bits."""
    array, total = _terms("sum", x, dtype)
    return _into("sum", out, reduced("sum", lib.BLASGPU_SUM, array, total, axis, keepdims))


def prod(
    x: Any, axis: Axes = None, dtype: _Type = None, out: Any = None, keepdims: bool = False
) -> Array:
    """Returns the product along axes, or of all elements. Integers are multiplied in 64 bits."""
    array, total = _terms("prod", x, dtype)
    return _into("prod", out, reduced("prod", lib.BLASGPU_PRODUCT, array, total, axis, keepdims))


def mean(
    x: Any, axis: Axes = None, dtype: _Type = None, out: Any = None, keepdims: bool = False
) -> Array:
    """Returns the mean along axes, or of all elements. Integers give float64."""
    array, total = _terms("mean", x, dtype)
    total = floating(total) if dtype is None else total
    return _into("mean", out, reduced("mean", lib.BLASGPU_MEAN, array, total, axis, keepdims))


def max(x: Any, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Array:
    """Returns the largest element along axes, or of all. It is NaN if any is."""
    return _reduce("max", lib.BLASGPU_LARGEST, x, None, axis, out, keepdims)


def min(x: Any, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Array:
    """Returns the smallest element along axes, or of all. It is NaN if any is."""
    return _reduce("min", lib.BLASGPU_SMALLEST, x, None, axis, out, keepdims)


amax, amin = max, min


def argmax(x: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the index of the first largest element along an axis, or of all in C order."""
    return _index_of("argmax", lib.BLASGPU_INDEX_OF_LARGEST, x, axis, out, keepdims)


def argmin(x: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Array:
    """Returns the index of the first smallest element along an axis, or of all in C order."""
    return _index_of("argmin", lib.BLASGPU_INDEX_OF_SMALLEST, x, axis, out, keepdims)


def any(x: Any, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Array:
    """Returns whether any element is not 0, along axes or of all."""
    return _reduce("any", lib.BLASGPU_COUNT, x, BOOL, axis, out, keepdims)


def all(x: Any, axis: Axes = None, out: Any = None, keepdims: bool = False) -> Array:
    """Returns whether no element is 0, along axes or of all."""
    return _reduce("all", lib.BLASGPU_ALL, x, BOOL, axis, out, keepdims)


def count_nonzero(x: Any, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Returns the number of elements that are not 0, along axes or of all."""
    return _reduce("count_nonzero", lib.BLASGPU_COUNT, x, INT64, axis, None, keepdims)


def trace(
    x: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: _Type = None, out: Any = None
) -> Array:
    """Returns the sum of each `diagonal`."""
    return sum(diagonal(x, offset, axis1, axis2), -1, dtype, out)


def var(
    x: Any,
    axis: Axes = None,
    dtype: _Type = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float = 0,
) -> Array:
    """Returns the variance along axes, or of all elements.

    The squared distances from the mean are divided by their number, less `ddof` or `correction`.
    """
    variance, result = _variance("var", x, axis, dtype, (ddof, correction), keepdims)
    return _into("var", out, variance.astype(result, copy=False))


def std(
    x: Any,
    axis: Axes = None,
    dtype: _Type = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float = 0,
) -> Array:
    """Returns the standard deviation, which is the square root of `var`."""
    variance, result = _variance("std", x, axis, dtype, (ddof, correction), keepdims)
    variance **= 0.5
    return _into("std", out, variance.astype(result, copy=False))


def cumulative_sum(
    x: Any, *, axis: int | None = None, dtype: _Type = None, include_initial: bool = False
) -> Array:
    """Returns the running sums along an axis, which a vector need not name.

    With `include_initial`, a 0 comes before them.
    """
    return _running("cumulative_sum", lib.BLASGPU_SUM, x, axis, dtype, include_initial)


def cumulative_prod(
    x: Any, *, axis: int | None = None, dtype: _Type = None, include_initial: bool = False
) -> Array:
    """Like `cumulative_sum`, for products. The initial one is 1."""
    return _running("cumulative_prod", lib.BLASGPU_PRODUCT, x, axis, dtype, include_initial)


def cumsum(x: Any, axis: int | None = None, dtype: _Type = None, out: Any = None) -> Array:
    """Returns the running sums along an axis, or of all elements in C order."""
    terms = _flat("cumsum", x) if axis is None else x
    return _into("cumsum", out, _running("cumsum", lib.BLASGPU_SUM, terms, axis, dtype))


def cumprod(x: Any, axis: int | None = None, dtype: _Type = None, out: Any = None) -> Array:
    """Returns the running products along an axis, or of all elements in C order."""
    terms = _flat("cumprod", x) if axis is None else x
    return _into("cumprod", out, _running("cumprod", lib.BLASGPU_PRODUCT, terms, axis, dtype))


def _terms(name: str, x: Any, dtype: _Type) -> tuple[Array, DType]:
    """Also gives the type of their total. Terms of a later kind are converted first."""
    array = as_array(x, f"{name}: x")
    given = array._form.dtype
    if dtype is None:
        return array, _WIDEST.get(given.kind, given)
    total = native(numeric_dtype(dtype, f"{name}: dtype"))
    return array if can_hold(total, given) else array.astype(total), total


def _reduce(
    name: str, reduction: int, x: Any, dtype: DType | None, axis: Any, out: Any, keepdims: bool
) -> Array:
    array = as_array(x, f"{name}: x")
    result = array._form.dtype if dtype is None else dtype
    return _into(name, out, reduced(name, reduction, array, result, axis, keepdims))


def _index_of(name: str, reduction: int, x: Any, axis: Any, out: Any, keepdims: bool) -> Array:
    if isinstance(axis, tuple | list):
        raise TypeError(f"{name}: axis must be an integer or None, not {axis!r}")
    return _reduce(name, reduction, x, INT64, axis, out, keepdims)


def _into(name: str, out: Any, result: Array) -> Array:
    if out is None:
        return result
    target = as_output(Array, out, name)
    check_output(name, target, result.shape, result.dtype, "result")
    copy(name, target, result)
    given: Array = out
    return given


def _variance(
    name: str, x: Any, axis: Axes, dtype: _Type, corrections: tuple[float, float], keepdims: bool
) -> tuple[Array, DType]:
    """Takes two passes, so that a large mean costs no accuracy. Also gives the result's type."""
    if builtins.all(corrections):
        raise ValueError(f"{name}: give either ddof or correction, which mean the same")
    array = as_array(x, f"{name}: x")
    axes = axis_tuple(name, axis, array.ndim)
    result = real_type(array.dtype if dtype is None else numeric_dtype(dtype, f"{name}: dtype"))
    result = floating(result)
    work = np.promote_types(sum_type(floating(array.dtype)), sum_type(result))
    mean = reduced(name, lib.BLASGPU_MEAN, array, work, axes, keepdims=True)
    distance = lib.BLASGPU_SQUARED_DISTANCE
    total = reduced(name, distance, array, real_type(work), axes, keepdims, mean)
    count = math.prod(array.shape[index] for index in axes)
    total /= float(builtins.max(count - builtins.sum(corrections), 0))
    return total, result


def _flat(name: str, x: Any) -> Array:
    array = as_array(x, f"{name}: x")
    return reshaped(array, (array.size,))


def _running(
    name: str, reduction: int, x: Any, axis: int | None, dtype: _Type, has_initial: bool = False
) -> Array:
    array, total = _terms(name, x, dtype)
    array = array if array.ndim else array[None]
    if axis is None and array.ndim > 1:
        raise ValueError(f"{name}: x has {array.ndim} dimensions, so it needs an axis")
    axis = 0 if axis is None else axis_index(name, axis, array.ndim)
    shape = tuple(n + bool(has_initial and i == axis) for i, n in enumerate(array.shape))
    result: Array = maker(shape, total, array)()
    totals = result
    if has_initial:
        before = (slice(None),) * axis
        result[(*before, 0)] = int(reduction == lib.BLASGPU_PRODUCT)
        totals = result[(*before, slice(1, None))]
    scan(name, reduction, array, axis, totals)
    return result
