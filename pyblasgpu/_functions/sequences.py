"""Evenly spaced values, and differences between neighbours."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index
from pyblasgpu._array.creation import as_array, asarray, empty, full
from pyblasgpu._array.ranges import arange
from pyblasgpu._array.verbs import run
from pyblasgpu._array.views import broadcast_to, reshape
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import floating, numeric_dtype, real_type
from pyblasgpu._functions.arguments import along, as_integer, with_length
from pyblasgpu._functions.joining import joined


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
) -> Any:
    """Returns `num` evenly spaced values from `start`, which end at `stop` or else one step short.

    Arrays for the two ends broadcast, and the values then run along a new first axis. With
    `retstep`, the result is a pair of the values and the step.
    """
    count = as_integer(num, "linspace: num", least=0)
    wanted = None if dtype is None else numeric_dtype(dtype, "linspace: dtype")
    gaps = count - 1 if endpoint else count
    first, last = (_as_end(end, device) for end in (start, stop))
    step = (last - first) / max(gaps, 1)
    if type(step) is float:
        values = empty(count, wanted if wanted == np.float32 else float, device=device)
        run("linspace", lib.blasgpu_range, first, step, values)
    else:
        size = step if isinstance(step, Array) else full((), step, device=device)
        numbers = arange(count, dtype=real_type(size.dtype), device=size.device)
        values = reshape(numbers, (count, *[1] * size.ndim)) * size + first
    if endpoint and gaps > 0:
        values[-1] = last
    if wanted is not None:
        whole = functions.floor(values) if wanted.kind in "iu" else values
        values = whole.astype(wanted, copy=False)
    return (values, step if gaps > 0 else math.nan) if retstep else values


def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
) -> Array:
    """Returns `base` to the power of each value of `linspace`."""
    return asarray(base ** linspace(start, stop, num, endpoint, device=device), dtype)


def _as_end(x: Any, device: str | None) -> Any:
    if isinstance(x, int | float | complex):
        return complex(x) if isinstance(x, complex) else float(x)
    array = as_array(x, "linspace: each end")
    return asarray(array, floating(array.dtype), device=device)


def diff(x: Any, /, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """Returns the differences between neighbours along an axis, taken `n` times.

    `prepend` and `append` are joined to `x` first. For bools, a difference is whether they differ.
    """
    array, times = as_array(x, "diff: x"), as_integer(n, "diff: n", least=0)
    if not times:
        return array
    at = axis_index("diff", axis, array.ndim)
    if prepend is not None or append is not None:
        parts = [as_array(y, "diff: each end") for y in (prepend, array, append) if y is not None]
        layer = with_length(array.shape, at, 1)
        array = joined("diff", [y if y.ndim else broadcast_to(y, layer) for y in parts], at)
    subtract = functions.not_equal if array.dtype == np.bool_ else functions.subtract
    for _ in range(min(times, array.shape[at])):
        array = subtract(array[along(at, slice(1, None))], array[along(at, slice(-1))])
    return array
