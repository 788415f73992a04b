# Generated from cuda_src/routines/table.py. Do not edit.

from typing import Any, TypeVar, overload

from pyblasgpu._array.array import Array

_Out = TypeVar("_Out")

# fmt: off

__all__ = [  # noqa: RUF022 (which would put log2 before log10)
    "abs",
    "acos",
    "acosh",
    "add",
    "angle",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "copysign",
    "cos",
    "cosh",
    "divide",
    "equal",
    "erf",
    "erfc",
    "exp",
    "expm1",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "greater",
    "greater_equal",
    "hypot",
    "isfinite",
    "isinf",
    "isnan",
    "less",
    "less_equal",
    "log",
    "log10",
    "log1p",
    "log2",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "pow",
    "remainder",
    "rint",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "subtract",
    "tan",
    "tanh",
    "trunc",
]

@overload
def add(x: Array, y: object, out: None = None) -> Array: ...
@overload
def add(x: object, y: object, out: None = None) -> Any: ...
@overload
def add(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x + y."""
@overload
def multiply(x: Array, y: object, out: None = None) -> Array: ...
@overload
def multiply(x: object, y: object, out: None = None) -> Any: ...
@overload
def multiply(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x times y."""
@overload
def divide(x: Array, y: object, out: None = None) -> Array: ...
@overload
def divide(x: object, y: object, out: None = None) -> Any: ...
@overload
def divide(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x over y."""
@overload
def maximum(x: Array, y: object, out: None = None) -> Array: ...
@overload
def maximum(x: object, y: object, out: None = None) -> Any: ...
@overload
def maximum(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the larger of x and y, or NaN if either is NaN."""
@overload
def sqrt(x: Array, out: None = None) -> Array: ...
@overload
def sqrt(x: object, out: None = None) -> Any: ...
@overload
def sqrt(x: object, out: _Out) -> _Out:
    """Returns, for each element, the square root of x."""
@overload
def fmax(x: Array, y: object, out: None = None) -> Array: ...
@overload
def fmax(x: object, y: object, out: None = None) -> Any: ...
@overload
def fmax(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the larger of x and y, passing over NaN."""
@overload
def subtract(x: Array, y: object, out: None = None) -> Array: ...
@overload
def subtract(x: object, y: object, out: None = None) -> Any: ...
@overload
def subtract(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x - y."""
@overload
def negative(x: Array, out: None = None) -> Array: ...
@overload
def negative(x: object, out: None = None) -> Any: ...
@overload
def negative(x: object, out: _Out) -> _Out:
    """Returns, for each element, -x."""
@overload
def abs(x: Array, out: None = None) -> Array: ...
@overload
def abs(x: object, out: None = None) -> Any: ...
@overload
def abs(x: object, out: _Out) -> _Out:
    """Returns, for each element, the modulus of x."""
@overload
def exp(x: Array, out: None = None) -> Array: ...
@overload
def exp(x: object, out: None = None) -> Any: ...
@overload
def exp(x: object, out: _Out) -> _Out:
    """Returns, for each element, e to the power x."""
@overload
def log(x: Array, out: None = None) -> Array: ...
@overload
def log(x: object, out: None = None) -> Any: ...
@overload
def log(x: object, out: _Out) -> _Out:
    """Returns, for each element, the natural logarithm of x."""
@overload
def sign(x: Array, out: None = None) -> Array: ...
@overload
def sign(x: object, out: None = None) -> Any: ...
@overload
def sign(x: object, out: _Out) -> _Out:
    """Returns, for each element, x over its modulus, or 0 for 0."""
@overload
def minimum(x: Array, y: object, out: None = None) -> Array: ...
@overload
def minimum(x: object, y: object, out: None = None) -> Any: ...
@overload
def minimum(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the smaller of x and y, or NaN if either is NaN."""
@overload
def fmin(x: Array, y: object, out: None = None) -> Array: ...
@overload
def fmin(x: object, y: object, out: None = None) -> Any: ...
@overload
def fmin(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the smaller of x and y, passing over NaN."""
@overload
def equal(x: Array, y: object, out: None = None) -> Array: ...
@overload
def equal(x: object, y: object, out: None = None) -> Any: ...
@overload
def equal(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether x equals y."""
@overload
def not_equal(x: Array, y: object, out: None = None) -> Array: ...
@overload
def not_equal(x: object, y: object, out: None = None) -> Any: ...
@overload
def not_equal(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether x differs from y."""
@overload
def less(x: Array, y: object, out: None = None) -> Array: ...
@overload
def less(x: object, y: object, out: None = None) -> Any: ...
@overload
def less(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether x < y."""
@overload
def less_equal(x: Array, y: object, out: None = None) -> Array: ...
@overload
def less_equal(x: object, y: object, out: None = None) -> Any: ...
@overload
def less_equal(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether x <= y."""
@overload
def greater(x: Array, y: object, out: None = None) -> Array: ...
@overload
def greater(x: object, y: object, out: None = None) -> Any: ...
@overload
def greater(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether x > y."""
@overload
def greater_equal(x: Array, y: object, out: None = None) -> Array: ...
@overload
def greater_equal(x: object, y: object, out: None = None) -> Any: ...
@overload
def greater_equal(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether x >= y."""
@overload
def logical_and(x: Array, y: object, out: None = None) -> Array: ...
@overload
def logical_and(x: object, y: object, out: None = None) -> Any: ...
@overload
def logical_and(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether neither x nor y is 0."""
@overload
def logical_or(x: Array, y: object, out: None = None) -> Array: ...
@overload
def logical_or(x: object, y: object, out: None = None) -> Any: ...
@overload
def logical_or(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether x or y is not 0."""
@overload
def logical_xor(x: Array, y: object, out: None = None) -> Array: ...
@overload
def logical_xor(x: object, y: object, out: None = None) -> Any: ...
@overload
def logical_xor(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, whether just one of x and y is 0."""
@overload
def logical_not(x: Array, out: None = None) -> Array: ...
@overload
def logical_not(x: object, out: None = None) -> Any: ...
@overload
def logical_not(x: object, out: _Out) -> _Out:
    """Returns, for each element, whether x is 0."""
@overload
def isnan(x: Array, out: None = None) -> Array: ...
@overload
def isnan(x: object, out: None = None) -> Any: ...
@overload
def isnan(x: object, out: _Out) -> _Out:
    """Returns, for each element, whether x, or a part of it, is NaN."""
@overload
def isinf(x: Array, out: None = None) -> Array: ...
@overload
def isinf(x: object, out: None = None) -> Any: ...
@overload
def isinf(x: object, out: _Out) -> _Out:
    """Returns, for each element, whether x, or a part of it, is infinite."""
@overload
def isfinite(x: Array, out: None = None) -> Array: ...
@overload
def isfinite(x: object, out: None = None) -> Any: ...
@overload
def isfinite(x: object, out: _Out) -> _Out:
    """Returns, for each element, whether x is finite."""
@overload
def signbit(x: Array, out: None = None) -> Array: ...
@overload
def signbit(x: object, out: None = None) -> Any: ...
@overload
def signbit(x: object, out: _Out) -> _Out:
    """Returns, for each element, whether the sign bit of x is set."""
@overload
def copysign(x: Array, y: object, out: None = None) -> Array: ...
@overload
def copysign(x: object, y: object, out: None = None) -> Any: ...
@overload
def copysign(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x with the sign of y."""
@overload
def floor(x: Array, out: None = None) -> Array: ...
@overload
def floor(x: object, out: None = None) -> Any: ...
@overload
def floor(x: object, out: _Out) -> _Out:
    """Returns, for each element, x rounded down."""
@overload
def ceil(x: Array, out: None = None) -> Array: ...
@overload
def ceil(x: object, out: None = None) -> Any: ...
@overload
def ceil(x: object, out: _Out) -> _Out:
    """Returns, for each element, x rounded up."""
@overload
def trunc(x: Array, out: None = None) -> Array: ...
@overload
def trunc(x: object, out: None = None) -> Any: ...
@overload
def trunc(x: object, out: _Out) -> _Out:
    """Returns, for each element, x rounded towards 0."""
@overload
def rint(x: Array, out: None = None) -> Array: ...
@overload
def rint(x: object, out: None = None) -> Any: ...
@overload
def rint(x: object, out: _Out) -> _Out:
    """Returns, for each element, x rounded, with ties to even."""
@overload
def bitwise_and(x: Array, y: object, out: None = None) -> Array: ...
@overload
def bitwise_and(x: object, y: object, out: None = None) -> Any: ...
@overload
def bitwise_and(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the bits set in both x and y."""
@overload
def bitwise_or(x: Array, y: object, out: None = None) -> Array: ...
@overload
def bitwise_or(x: object, y: object, out: None = None) -> Any: ...
@overload
def bitwise_or(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the bits set in x or y."""
@overload
def bitwise_xor(x: Array, y: object, out: None = None) -> Array: ...
@overload
def bitwise_xor(x: object, y: object, out: None = None) -> Any: ...
@overload
def bitwise_xor(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the bits set in just one of x and y."""
@overload
def bitwise_invert(x: Array, out: None = None) -> Array: ...
@overload
def bitwise_invert(x: object, out: None = None) -> Any: ...
@overload
def bitwise_invert(x: object, out: _Out) -> _Out:
    """Returns, for each element, x with each bit flipped."""
@overload
def bitwise_left_shift(x: Array, y: object, out: None = None) -> Array: ...
@overload
def bitwise_left_shift(x: object, y: object, out: None = None) -> Any: ...
@overload
def bitwise_left_shift(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x shifted left by y bits."""
@overload
def bitwise_right_shift(x: Array, y: object, out: None = None) -> Array: ...
@overload
def bitwise_right_shift(x: object, y: object, out: None = None) -> Any: ...
@overload
def bitwise_right_shift(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x shifted right by y bits."""
@overload
def pow(x: Array, y: object, out: None = None) -> Array: ...
@overload
def pow(x: object, y: object, out: None = None) -> Any: ...
@overload
def pow(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x to the power y."""
@overload
def floor_divide(x: Array, y: object, out: None = None) -> Array: ...
@overload
def floor_divide(x: object, y: object, out: None = None) -> Any: ...
@overload
def floor_divide(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, x over y, rounded down."""
@overload
def remainder(x: Array, y: object, out: None = None) -> Array: ...
@overload
def remainder(x: object, y: object, out: None = None) -> Any: ...
@overload
def remainder(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, what is left of x over y, with y's sign."""
@overload
def hypot(x: Array, y: object, out: None = None) -> Array: ...
@overload
def hypot(x: object, y: object, out: None = None) -> Any: ...
@overload
def hypot(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the root of the sum of the squares of x and y."""
@overload
def atan2(x: Array, y: object, out: None = None) -> Array: ...
@overload
def atan2(x: object, y: object, out: None = None) -> Any: ...
@overload
def atan2(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the angle of the point with ordinate x and abscissa y."""
@overload
def nextafter(x: Array, y: object, out: None = None) -> Array: ...
@overload
def nextafter(x: object, y: object, out: None = None) -> Any: ...
@overload
def nextafter(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, the float next to x in the direction of y."""
@overload
def logaddexp(x: Array, y: object, out: None = None) -> Array: ...
@overload
def logaddexp(x: object, y: object, out: None = None) -> Any: ...
@overload
def logaddexp(x: object, y: object, out: _Out) -> _Out:
    """Returns, for each element, log(exp(x) + exp(y)), with no overflow."""
@overload
def angle(x: Array, out: None = None) -> Array: ...
@overload
def angle(x: object, out: None = None) -> Any: ...
@overload
def angle(x: object, out: _Out) -> _Out:
    """Returns, for each element, the phase of x."""
@overload
def expm1(x: Array, out: None = None) -> Array: ...
@overload
def expm1(x: object, out: None = None) -> Any: ...
@overload
def expm1(x: object, out: _Out) -> _Out:
    """Returns, for each element, exp(x) - 1, accurate near 0."""
@overload
def log1p(x: Array, out: None = None) -> Array: ...
@overload
def log1p(x: object, out: None = None) -> Any: ...
@overload
def log1p(x: object, out: _Out) -> _Out:
    """Returns, for each element, log(1 + x), accurate near 0."""
@overload
def log2(x: Array, out: None = None) -> Array: ...
@overload
def log2(x: object, out: None = None) -> Any: ...
@overload
def log2(x: object, out: _Out) -> _Out:
    """Returns, for each element, the logarithm of x to base 2."""
@overload
def log10(x: Array, out: None = None) -> Array: ...
@overload
def log10(x: object, out: None = None) -> Any: ...
@overload
def log10(x: object, out: _Out) -> _Out:
    """Returns, for each element, the logarithm of x to base 10."""
@overload
def sin(x: Array, out: None = None) -> Array: ...
@overload
def sin(x: object, out: None = None) -> Any: ...
@overload
def sin(x: object, out: _Out) -> _Out:
    """Returns, for each element, the sine of x."""
@overload
def cos(x: Array, out: None = None) -> Array: ...
@overload
def cos(x: object, out: None = None) -> Any: ...
@overload
def cos(x: object, out: _Out) -> _Out:
    """Returns, for each element, the cosine of x."""
@overload
def tan(x: Array, out: None = None) -> Array: ...
@overload
def tan(x: object, out: None = None) -> Any: ...
@overload
def tan(x: object, out: _Out) -> _Out:
    """Returns, for each element, the tangent of x."""
@overload
def asin(x: Array, out: None = None) -> Array: ...
@overload
def asin(x: object, out: None = None) -> Any: ...
@overload
def asin(x: object, out: _Out) -> _Out:
    """Returns, for each element, the inverse sine of x."""
@overload
def acos(x: Array, out: None = None) -> Array: ...
@overload
def acos(x: object, out: None = None) -> Any: ...
@overload
def acos(x: object, out: _Out) -> _Out:
    """Returns, for each element, the inverse cosine of x."""
@overload
def atan(x: Array, out: None = None) -> Array: ...
@overload
def atan(x: object, out: None = None) -> Any: ...
@overload
def atan(x: object, out: _Out) -> _Out:
    """Returns, for each element, the inverse tangent of x."""
@overload
def sinh(x: Array, out: None = None) -> Array: ...
@overload
def sinh(x: object, out: None = None) -> Any: ...
@overload
def sinh(x: object, out: _Out) -> _Out:
    """Returns, for each element, the hyperbolic sine of x."""
@overload
def cosh(x: Array, out: None = None) -> Array: ...
@overload
def cosh(x: object, out: None = None) -> Any: ...
@overload
def cosh(x: object, out: _Out) -> _Out:
    """Returns, for each element, the hyperbolic cosine of x."""
@overload
def tanh(x: Array, out: None = None) -> Array: ...
@overload
def tanh(x: object, out: None = None) -> Any: ...
@overload
def tanh(x: object, out: _Out) -> _Out:
    """Returns, for each element, the hyperbolic tangent of x."""
@overload
def asinh(x: Array, out: None = None) -> Array: ...
@overload
def asinh(x: object, out: None = None) -> Any: ...
@overload
def asinh(x: object, out: _Out) -> _Out:
    """Returns, for each element, the inverse hyperbolic sine of x."""
@overload
def acosh(x: Array, out: None = None) -> Array: ...
@overload
def acosh(x: object, out: None = None) -> Any: ...
@overload
def acosh(x: object, out: _Out) -> _Out:
    """Returns, for each element, the inverse hyperbolic cosine of x."""
@overload
def atanh(x: Array, out: None = None) -> Array: ...
@overload
def atanh(x: object, out: None = None) -> Any: ...
@overload
def atanh(x: object, out: _Out) -> _Out:
    """Returns, for each element, the inverse hyperbolic tangent of x."""
@overload
def erf(x: Array, out: None = None) -> Array: ...
@overload
def erf(x: object, out: None = None) -> Any: ...
@overload
def erf(x: object, out: _Out) -> _Out:
    """Returns, for each element, the error function of x."""
@overload
def erfc(x: Array, out: None = None) -> Array: ...
@overload
def erfc(x: object, out: None = None) -> Any: ...
@overload
def erfc(x: object, out: _Out) -> _Out:
    """Returns, for each element, 1 - erf(x), accurate for a large x."""
