"""Adds borders to an array."""

from typing import Any, Literal

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.creation import as_array, asarray, full
from pyblasgpu._functions.verbs import taken

_MODES = "constant", "edge", "reflect", "symmetric", "wrap"


def pad(
    x: Any,
    /,
    pad_width: Any,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: Any = 0,
) -> Array:
    """Returns a copy with more elements before and after each axis.

    Args:
        x: An array.
        pad_width: One number, one pair of before and after, or a pair for each axis.
        mode: What the borders hold, as in NumPy. Any but "constant" makes the call wait.
        constant_values: One value for all borders.
    """
    array, given = as_array(x, "pad: x"), np.asarray(pad_width)
    if mode not in _MODES:
        raise ValueError(f"pad: mode is {mode!r}, but must be one of {_MODES}")
    if given.dtype.kind not in "iu":
        raise TypeError(f"pad: pad_width is {pad_width!r}, but must hold integers")
    if (given < 0).any():
        raise ValueError(f"pad: pad_width is {pad_width!r}, but none may be negative")
    if np.ndim(constant_values):
        raise ValueError("pad: constant_values must be one value")
    sides = list(zip(array.shape, np.broadcast_to(given, (array.ndim, 2)).tolist(), strict=True))
    if mode == "constant" or not given.any() or not sides:
        shape = tuple(n + sum(widths) for n, widths in sides)
        result = full(shape, constant_values, array.dtype, device=array.device)
        result[tuple(slice(before, before + n) for n, (before, _) in sides)] = array
        return result
    for axis, (n, widths) in enumerate(sides):
        if any(widths):
            sources = asarray(np.pad(np.arange(n), widths, mode), device=array.device)
            array = taken("pad", array, sources, axis)
    return array
