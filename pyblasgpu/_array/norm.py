"""The norms that the core computes, in NumPy's convention."""

import math
from numbers import Real
from typing import Any, overload

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import Operand, maker
from pyblasgpu._array.copying import usable
from pyblasgpu._array.multiplying import factor
from pyblasgpu._array.plans import find, form_key, keep, plans
from pyblasgpu._array.preparing import prepare_simple
from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._core.calls import reduce_call
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import floating, real_type

_Order = float | str | None
_Axes = int | tuple[int, ...] | None
_REDUCTIONS: dict[_Order, int] = {1: lib.BLASGPU_NORM_1, math.inf: lib.BLASGPU_NORM_INF}
_plans = plans["norm"]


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
        form = x._form if type(x) is Array else form_key(x)
        try:  # `find`, spelt out for the commonest call
            known = _plans[form][form]
        except KeyError:
            pass
        else:
            return known(x, x, None)
    if type(x) is not np.ndarray and has_own_rules(x):
        return np.linalg.norm(x, ord, axis, keepdims)  # type: ignore[arg-type]
    operand, _ = factor(Array, "norm", x, "x")  # conjugation changes no norm
    _check_axes(operand, axis)
    _check_order(operand, ord)
    operand, shape = usable(operand), (1,) * operand.ndim if keepdims else ()
    reduction = _REDUCTIONS.get(ord, lib.BLASGPU_NORM_2)
    is_usual = reduction == lib.BLASGPU_NORM_2 and not shape
    key = "norm", operand, operand, None, None if is_usual else (reduction, shape)
    if not (plan := find(*key)):
        make = maker(shape, real_type(floating(operand.dtype)), operand)
        plan = keep(prepare_simple(reduce_call, reduction, [operand], "norm", make), *key)
    return plan(operand, operand, None)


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
