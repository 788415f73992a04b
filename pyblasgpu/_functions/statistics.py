"""NumPy's statistics beyond the reductions."""

from typing import Any

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import Axes, axis_index
from pyblasgpu._array.base import conjugate_view
from pyblasgpu._array.composed import clip
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.reductions import mean, sum
from pyblasgpu._array.views import diagonal, reshape, squeeze
from pyblasgpu._core.types import FLOAT64, is_integral, promote
from pyblasgpu._functions.arguments import as_integer, with_length
from pyblasgpu._functions.joining import vstack
from pyblasgpu._functions.rearranging import with_rank


def average(
    x: Any, /, axis: int | None = None, weights: Any = None, *, keepdims: bool = False
) -> Array:
    """Returns the mean along an axis, or of all elements, with weights.

    Those have the shape of `x`, or are a vector along the axis. If their sum is 0, the result is
    Inf or NaN.
    """
    array = as_array(x, "average: x")
    if weights is None:
        return mean(array, axis, keepdims=keepdims)
    factors = as_array(weights, "average: weights")
    if factors.shape != array.shape:
        shapes = f"average: x has shape {array.shape} and weights has shape {factors.shape}"
        if axis is None:
            raise TypeError(f"{shapes}, which needs an axis")
        at = axis_index("average", axis, array.ndim)
        if factors.shape != (array.shape[at],):
            raise ValueError(f"{shapes}, but must have the same, or the length of axis {at}")
        factors = reshape(factors, with_length((1,) * array.ndim, at, len(factors)))
    dtype = promote(array.dtype, factors.dtype)
    factors = factors.astype(promote(dtype, FLOAT64) if is_integral(array.dtype) else dtype)
    return sum(array * factors, axis, keepdims=keepdims) / sum(factors, axis, keepdims=keepdims)


def ptp(x: Any, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Returns the largest element less the smallest, along axes or of all."""
    array = as_array(x, "ptp: x")
    width: Array = array.max(axis, keepdims=keepdims) - array.min(axis, keepdims=keepdims)
    return width


def cov(
    x: Any, /, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: int | None = None
) -> Array:
    """Returns the covariance matrix of the rows, or of the columns, in double precision.

    `y` holds more variables. The sums are divided by the number of observations less `ddof`, which
    is 1, or 0 with `bias`.
    """
    rows = _variables("x", x, rowvar)
    if y is not None:
        rows = vstack((rows, _variables("y", y, rowvar)))
    lost = int(not bias) if ddof is None else as_integer(ddof, "cov: ddof")
    centred = rows - rows.mean(1, promote(rows.dtype, FLOAT64), keepdims=True)
    return squeeze(centred @ conjugate_view(centred.T) / max(rows.shape[1] - lost, 0))


def corrcoef(x: Any, /, y: Any = None, rowvar: bool = True) -> Array:
    """Returns the correlation coefficients of the variables that `cov` takes."""
    result = cov(x, y, rowvar)
    if not result.ndim:
        return result / result
    deviations = functions.sqrt(diagonal(result).real)
    result = result / deviations[:, None] / deviations
    for part in (result.real, result.imag) if result.dtype.kind == "c" else (result,):
        clip(part, -1, 1, part)  # since rounding may pass them
    return result


def _variables(name: str, x: Any, rowvar: bool) -> Array:
    array = as_array(x, f"cov: {name}")
    if array.ndim > 2:
        raise ValueError(f"cov: {name} has shape {array.shape}, but may have at most 2 dimensions")
    return with_rank(array if rowvar else array.T, 2)
