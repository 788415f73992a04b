"""The norms that BLAS can compute, in NumPy's convention."""

import math
from numbers import Real
from typing import Any, overload

import numpy as np

from pyblasgpu._array import vectors as _vectors
from pyblasgpu._array.array import Array, region_of, result_maker
from pyblasgpu._array.elementwise import kernel_for
from pyblasgpu._array.form import Form, form_of
from pyblasgpu._array.matmul import factor, maker, scalar_if_on_host
from pyblasgpu._array.operands import Operand, finish_with
from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._array.vector_products import EUCLIDEAN_NORM, vector_product
from pyblasgpu._core import transfer as _transfer
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib
from pyblasgpu._core.memory import pointer_to
from pyblasgpu._core.region import Region
from pyblasgpu._core.types import LETTERS, DType, floating, number_packer, real_type, sum_type
from pyblasgpu.blas._lookup import ROUTINES

_Order = float | str | None
_Axes = int | tuple[int, ...] | None


@overload
def norm(x: Array, ord: _Order = None, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@overload
def norm(x: object, ord: _Order = None, axis: _Axes = None, keepdims: bool = False) -> Any: ...
def norm(x: Any, ord: _Order = None, axis: _Axes = None, keepdims: bool = False) -> Any:
    """Returns a norm of `x`, by the rules of `numpy.linalg.norm`, but safe from overflow.

    Args:
        x: A NumPy array, an Array, or a device array of another library. Integers give float64.
        ord: None for the Euclidean norm of all the elements, which is also 2 for a vector and
            "fro" for a matrix. A real vector also has the norms 1 and inf.
        axis: None, or all the axes of `x`.
        keepdims: Gives the result as many dimensions as `x` has, each of length 1.

    Returns:
        An Array if `x` is a device array, else a NumPy scalar. It is real, in the precision of `x`.
    """
    if ord is axis is None and not keepdims:
        if isinstance(x, Array) and (length := vector_product("norm", x, x)) is not None:
            return length
        if letter := _vectors.plain_letter(x, x):
            return x.real.dtype.type(ROUTINES[EUCLIDEAN_NORM[letter]](x))
    if type(x) is not np.ndarray and has_own_rules(x):
        return np.linalg.norm(x, ord, axis, keepdims)  # type: ignore[arg-type]
    operand, _ = factor("norm", x, "x")  # conjugation changes no norm
    _check_axes(operand, axis)
    _check_order(operand, ord)
    dtype = floating(operand.dtype)
    compute, shape = sum_type(dtype), (1,) * operand.ndim if keepdims else ()
    result = maker(shape, real_type(compute), operand)()
    try:
        vector, letter = _ascending_vector(operand, compute), LETTERS[compute]
        if ord == math.inf and isinstance(operand, Array):
            vector = _largest_on_device(vector, operand)
        elif ord == math.inf:
            vector = _largest(vector, letter)
        name = letter + "asum" if ord in (1, math.inf) else EUCLIDEAN_NORM[letter]
        _vectors.call("norm", name, region_of(result), vector)
        if dtype != compute:
            result = _narrowed(result, dtype)
    finally:
        finish_with(operand)
    return scalar_if_on_host(result)


def magnitude(z: Array) -> Array:
    """`abs` of one float or complex element, which is the norm of its parts."""
    dtype, is_complex = real_type(z._dtype), z._dtype.kind == "c"
    parts = z._view((1 + is_complex,), (dtype.itemsize,), dtype=dtype)
    length = norm(parts)
    if is_complex:
        _make_infinite_if_any_is(length, parts)
    return length._view(z._shape, (dtype.itemsize,) * z.ndim) if z._shape else length


def _make_infinite_if_any_is(length: Array, parts: Array) -> None:
    """A norm is NaN beside NaN, but a modulus is not. This decides without a wait."""
    dtype = length._dtype
    marks = parts * float(np.finfo(dtype).tiny)  # at most 4 in size, if finite
    marks *= marks
    marks -= 17
    marks **= 0.5  # Inf for an infinite part, and NaN for any other
    number = length._form
    function, desc = kernel_for(lib.BLASGPU_MAXIMUM_NUMBER, number, number, number)
    for mark in (marks._pointer, marks._pointer + dtype.itemsize):
        operands = ffi.NULL, length._pointer, ffi.NULL, mark, length._pointer
        check_as(function(DEFAULT_CONTEXT, desc, *operands), "abs", None)


def _check_axes(x: Operand, axis: _Axes) -> None:
    if axis is None:
        return
    axes = axis if isinstance(axis, tuple) else (axis,)
    if not all(isinstance(index, int | np.integer) for index in axes):
        raise TypeError(f"norm: axis must be None, an integer or a tuple of them, not {axis!r}")
    if sorted(index + x.ndim * (index < 0) for index in axes) != list(range(x.ndim)):
        raise ValueError(
            f"norm: axis is {axis}, but must be None or all {x.ndim} axes of x: "
            "for norms along an axis, use numpy.linalg.norm"
        )


def _check_order(x: Operand, ord: _Order) -> None:
    allowed: tuple[_Order, ...]
    if x.ndim == 1 and x.dtype.kind == "c":
        what, allowed = "a complex vector", (None, 2)
    elif x.ndim == 1:
        what, allowed = "a real vector", (None, 1, 2, math.inf)
    elif x.ndim == 2:
        what, allowed = "a matrix", (None, "fro")
    else:
        what, allowed = f"an array of {x.ndim} dimensions", (None,)
    if not isinstance(ord, Real | str | None) or ord not in allowed:
        raise ValueError(
            f"norm: ord is {ord!r}, but for {what} it must be {' or '.join(map(repr, allowed))}: "
            "for other norms, use numpy.linalg.norm"
        )


def _ascending_vector(operand: Operand, compute: DType) -> Region:
    """Returns the elements in any order, with the positive increment that asum and iamax need."""
    x = region_of(operand)
    x = x.view(x.shape, tuple(map(abs, x.strides)), x.span()[0] - x.address)
    if len(x.shape) > 1:
        (x,) = _vectors.in_memory_order(x)
    vector = _vectors.as_vector(x)
    if vector and vector.strides[0] and _vectors.suits_blas(vector, compute):
        return vector
    return _vectors.packed(x, compute, operand)


def _narrowed(wide: Operand, dtype: DType) -> Operand:
    if isinstance(wide, Array):
        return wide.astype(dtype)
    narrow = np.empty(wide.shape, dtype)
    _transfer.copy(Region.of(narrow), Region.of(wide))
    return narrow


def _largest_on_device(vector: Region, whole: Array) -> Region:
    """Like `_largest`, but by halving: the host would have to wait for the index of iamax."""
    (length,), dtype = vector.shape, vector.dtype
    if length < 2:
        return vector
    best = result_maker((length,), dtype, whole)()
    given = form_of((length,), vector.strides, dtype, best._device, False, False, True, False)
    source = pointer_to(vector.address)
    _maximum(given, source, number_packer(dtype)(-1), source, best)
    while length > 1:
        half = length // 2
        length -= half
        front = best[:half]
        _maximum(front._form, front._pointer, ffi.NULL, best[length:]._pointer, front)
    return region_of(best[:1])


def _maximum(inputs: Form, a: Any, beta: Any, b: Any, target: Array) -> None:
    function, desc = kernel_for(lib.BLASGPU_MAXIMUM, inputs, inputs, target._form)
    check_as(function(DEFAULT_CONTEXT, desc, ffi.NULL, a, beta, b, target._pointer), "norm", None)


def _largest(vector: Region, letter: str) -> Region:
    """Returns a part of the vector whose sum of magnitudes is the largest magnitude, or NaN."""
    total, index = np.empty((), vector.dtype), np.empty((), np.int64)
    _vectors.call("norm", letter + "asum", Region.of(total), vector)
    if not total > 0:  # iamax passes over NaN
        return vector
    _vectors.call("norm", f"i{letter}amax", Region.of(index), vector)
    return vector.cut(0, int(index), 1)
