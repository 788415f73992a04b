"""Evenly spaced values."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array.array import Array
from pyblasgpu._array.creation import empty
from pyblasgpu._array.verbs import run
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import FLOAT64, INT64, is_integral, numeric_dtype

_EXACT_IN_DOUBLES = 2**52  # so that the difference of two is too


def arange(
    start: Any,
    stop: Any = None,
    step: Any = 1,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
) -> Array:
    """Returns evenly spaced values from `start` to before `stop`, or else from 0 to before `start`.

    The default type is int64 if the three are integers, and otherwise float64.
    """
    given = (0, start, step) if stop is None else (start, stop, step)
    start, stop, step = numbers = [x.item() if hasattr(x, "item") else x for x in given]
    if not all(isinstance(x, int | float) for x in numbers):
        raise TypeError(f"arange: start, stop and step must be real numbers, not {given}")
    if step == 0:
        raise ZeroDivisionError("arange: step is 0")
    is_whole = all(isinstance(x, int) for x in numbers)
    if not (is_whole or math.isfinite((stop - start) / step)):
        raise ValueError(f"arange: there is no range from {start} to {stop} in steps of {step}")
    length = max(-((start - stop) // step) if is_whole else math.ceil((stop - start) / step), 0)
    default = INT64 if is_whole else FLOAT64
    element = default if dtype is None else numeric_dtype(dtype, "arange: dtype")
    result = empty(length, element, device=device)
    second = start + step
    if is_integral(result.dtype):  # as in NumPy, the first two values give the step
        start, second = int(start), int(second)
        if max(abs(start), abs(second), abs(stop)) > _EXACT_IN_DOUBLES and length:
            # Products and sums wrap, so a step beyond the type's range does no harm.
            places = arange(length, dtype=result.dtype, device=device)
            places *= np.uint64((second - start) % 2**64).astype(result.dtype)
            places += start
            return places
    run("arange", lib.blasgpu_range, start, second - start, result)
    return result
