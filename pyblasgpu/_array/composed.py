"""The functions that go element by element but have no operator of their own in the core.

Like the others, they give an ndarray for host inputs.
"""

import operator
from typing import Any

import numpy as np

from pyblasgpu._array import functions
from pyblasgpu._array.applying import apply, choose, limit
from pyblasgpu._array.array import Array
from pyblasgpu._array.intake import as_input
from pyblasgpu._array.rules import common_type, is_python_number
from pyblasgpu._array.selection import nonzero
from pyblasgpu._core.types import BOOL, FLOAT64, is_integral


def positive(x: Any, out: Any = None) -> Any:
    """Returns a copy of each element."""
    return apply(Array, "positive", out, x)


def square(x: Any, out: Any = None) -> Any:
    """Returns each element times itself."""
    return apply(Array, "square", out, x, x)


def reciprocal(x: Any, out: Any = None) -> Any:
    """Returns 1 over each element. As in NumPy, that of an integer loses its fraction."""
    values = _typed(x, "reciprocal")
    if is_integral(values.dtype):
        return functions.multiply(values, functions.abs(values) == 1, out)
    return functions.divide(1, values, out)


def real(x: Any) -> Any:
    """Returns a view of the real parts."""
    return _typed(x, "real").real


def imag(x: Any) -> Any:
    """Returns a view of the imaginary parts, or zeros for a real type."""
    return _typed(x, "imag").imag


def conj(x: Any, out: Any = None) -> Any:
    """Returns the conjugate of each element."""
    values = _typed(x, "conj")
    if isinstance(values, Array):
        return _copy(values.H.T, out)
    return _copy(values.conj(), out)


def round(x: Any, decimals: int = 0, out: Any = None) -> Any:
    """Returns each element rounded to that many decimals, with ties to even."""
    values, decimals = _typed(x, "round"), operator.index(decimals)
    if is_integral(values.dtype):
        if decimals < 0:
            values = round(values.astype(FLOAT64), decimals).astype(values.dtype)
        return _copy(values, out)
    if not decimals:
        return functions.rint(values, out)
    scale = 10.0 ** abs(decimals)
    there, back = (functions.multiply, functions.divide)[:: 1 if decimals > 0 else -1]
    return back(functions.rint(there(values, scale)), scale, out)


def clip(x: Any, min: Any = None, max: Any = None, out: Any = None) -> Any:
    """Returns each element raised to `min` and then lowered to `max`. Either may be None."""
    values = _typed(x, "clip")
    if values.dtype.kind in "iu":  # a limit beyond the type's range limits nothing
        limits = np.iinfo(values.dtype)
        min = None if type(min) is int and min <= limits.min else min
        max = None if type(max) is int and max >= limits.max else max
    if max is None:
        return _copy(values, out) if min is None else functions.maximum(values, min, out)
    if min is None:
        return functions.minimum(values, max, out)
    return limit(Array, values, min, max, out)


def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    """Returns `x` where `condition` is not 0, and elsewhere `y`. The three broadcast.

    With neither `x` nor `y`, it is `nonzero`.
    """
    if x is None and y is None:
        return nonzero(condition)
    if x is None or y is None:
        raise ValueError("where: give both x and y, or neither")
    return choose(Array, condition, x, y)


def isclose(x: Any, y: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Any:
    """Returns, for each element, whether x equals y or is within ``atol + rtol * abs(y)`` of it."""
    x, y = as_input(Array, x, "isclose: x"), as_input(Array, y, "isclose: y")
    if not is_python_number(y):
        y = y.astype(common_type(y, 1.0), copy=False)
    is_near = functions.abs(functions.subtract(x, y)) <= atol + rtol * abs(y)
    is_close = is_near & functions.isfinite(y) | functions.equal(x, y)
    return is_close | functions.isnan(x) & functions.isnan(y) if equal_nan else is_close


def allclose(
    x: Any, y: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Returns whether `isclose` holds for every element. It waits for the answer."""
    return bool(isclose(x, y, rtol, atol, equal_nan).all())


def _typed(x: Any, name: str) -> Any:
    """Returns an array or a NumPy scalar."""
    values = x if isinstance(x, Array) else as_input(Array, x, f"{name}: x")
    return np.asarray(values)[()] if is_python_number(values) else values


def _copy(x: Any, out: Any) -> Any:
    return functions.logical_or(x, x, out) if x.dtype == BOOL else positive(x, out)


# NumPy's other names
absolute, power, mod, true_divide = (
    functions.abs,
    functions.pow,
    functions.remainder,
    functions.divide,
)
arccos, arcsin, arctan, arctan2 = functions.acos, functions.asin, functions.atan, functions.atan2
arccosh, arcsinh, arctanh = functions.acosh, functions.asinh, functions.atanh
invert = bitwise_not = functions.bitwise_invert
left_shift, right_shift = functions.bitwise_left_shift, functions.bitwise_right_shift
around, conjugate = round, conj
