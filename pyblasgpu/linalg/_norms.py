"""Norms of vectors and matrices, and the condition number."""

import math
import sys
from numbers import Real
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.linalg import LinAlgError

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_tuple
from pyblasgpu._array.base import maker
from pyblasgpu._array.composed import where
from pyblasgpu._array.copying import usable
from pyblasgpu._array.multiplying import factor
from pyblasgpu._array.plans import find, form_key, keep, plans
from pyblasgpu._array.preparing import prepare_simple
from pyblasgpu._array.reducing import reduced
from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._core.calls import reduce_call
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import DType, floating, real_type
from pyblasgpu._functions.arguments import where_it_lies
from pyblasgpu.linalg._arguments import matrices
from pyblasgpu.linalg._singular_values import singular_values
from pyblasgpu.linalg._systems import inverse_or_nan

_Order: TypeAlias = float | str | None
_Axes: TypeAlias = int | tuple[int, ...] | None
_REDUCTIONS: dict[float, int] = {
    0: lib.BLASGPU_COUNT,
    1: lib.BLASGPU_NORM_1,
    2: lib.BLASGPU_NORM_2,
    math.inf: lib.BLASGPU_NORM_INF,
}
_FROBENIUS = None, "fro", "f"
# A matrix norm is this vector norm of the sums of its columns or rows, or of its singular values.
_OF_COLUMNS: dict[_Order, float] = {1: math.inf, -1: -math.inf}
_OF_ROWS: dict[_Order, float] = {math.inf: math.inf, -math.inf: -math.inf}
_OF_SINGULAR_VALUES: dict[_Order, float] = {2: math.inf, -2: -math.inf, "nuc": 1}
_MATRIX_ORDERS = *_FROBENIUS, *_OF_COLUMNS, *_OF_ROWS, *_OF_SINGULAR_VALUES
_plans = plans["norm"]


@overload
def norm(x: Array, ord: _Order = None, axis: _Axes = None, keepdims: bool = False) -> Array: ...
@overload
def norm(x: object, ord: _Order = None, axis: _Axes = None, keepdims: bool = False) -> Any: ...
def norm(x: Any, ord: _Order = None, axis: _Axes = None, keepdims: bool = False) -> Any:
    """Returns a norm of `x`, by the rules of `numpy.linalg.norm`.

    Args:
        x: A NumPy array, an Array, or a device array of another library. Integers give float64.
        ord: As for `vector_norm` or `matrix_norm`. None is the Euclidean norm of the elements,
            which is safe from overflow.
        axis: That of the vectors, the pair of the matrices, or None for all.
        keepdims: Leaves those axes in the result, with length 1.

    Returns:
        An Array if `x` is a device array, else NumPy's kind. It is real, in the precision of `x`.
    """
    is_usual = ord is axis is None and not keepdims
    if is_usual:
        form = x._form if type(x) is Array else form_key(x)
        try:  # `find`, spelt out for the commonest call
            known = _plans[form][form]
        except KeyError:
            pass
        else:
            return known(x, x, None)
    if type(x) is not np.ndarray and has_own_rules(x):
        return np.linalg.norm(x, ord, axis, keepdims)  # type: ignore[arg-type]
    operand = usable(factor(Array, "norm", x, "x")[0])  # conjugation changes no norm
    if is_usual:
        return _usual_plan(operand)(operand, operand, None)
    axes = axis_tuple("norm", axis, operand.ndim)
    if len(axes) == 1 or (ord is None and len(axes) == operand.ndim):
        return _of_vectors("norm", operand, 2 if ord is None else ord, axes, keepdims)
    if len(axes) != 2:
        raise ValueError(f"norm: ord is {ord!r}, which is for 1 or 2 axes, and not for {len(axes)}")
    return _of_matrices("norm", operand, ord, axes, keepdims)


def _usual_plan(x: Any) -> Any:
    if plan := find("norm", x, x):
        return plan
    make = maker((), _norm_type(x), x)
    return keep(prepare_simple(reduce_call, lib.BLASGPU_NORM_2, [x], "norm", make), "norm", x, x)


def vector_norm(x: Any, /, *, axis: _Axes = None, keepdims: bool = False, ord: float = 2) -> Any:
    """Returns the p-norm along these axes, or of all elements. `ord` 0 counts those not 0."""
    operand = where_it_lies(x, "vector_norm: x")
    axes = axis_tuple("vector_norm", axis, operand.ndim)
    return _of_vectors("vector_norm", operand, ord, axes, keepdims)


def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: _Order = "fro") -> Any:
    """Returns a norm of each matrix in the last two axes.

    `ord` is "fro" for the Euclidean norm of the elements, 1 for the largest sum of the moduli in a
    column, inf for that in a row, 2 for the largest singular value, and "nuc" for the sum of those.
    -1, -inf and -2 give the smallest instead. Singular values make a round trip.
    """
    operand = where_it_lies(x, "matrix_norm: x")
    axes = axis_tuple("matrix_norm", (-2, -1), operand.ndim)
    return _of_matrices("matrix_norm", operand, ord, axes, keepdims)


def _norm_type(x: Any) -> DType:
    return real_type(floating(x.dtype))


def _of_vectors(routine: str, x: Any, order: Any, axes: tuple[int, ...], keepdims: bool) -> Any:
    is_huge = isinstance(order, int) and abs(order) > sys.float_info.max
    if is_huge or not isinstance(order, Real):
        raise ValueError(f"{routine}: ord is {order!r}, but for a vector it must fit a float")
    power, dtype = float(order), _norm_type(x)
    if power in _REDUCTIONS:
        result = reduced(routine, _REDUCTIONS[power], x, dtype, axes, keepdims)
        return result if isinstance(result, Array) else result[()]
    moduli = abs(x.astype(floating(x.dtype), copy=False))
    if power == -math.inf:
        return moduli.min(axes, keepdims=keepdims)
    moduli **= power
    return moduli.sum(axes, keepdims=keepdims) ** (1 / power)


def _of_matrices(routine: str, x: Any, order: Any, axes: tuple[int, ...], keepdims: bool) -> Any:
    _check_matrix_order(routine, "ord", order)
    down, along = axes
    if order in _FROBENIUS:
        return _of_vectors(routine, x, 2, axes, keepdims)
    if order in _OF_COLUMNS:
        sums = _of_vectors(routine, x, 1, (down,), keepdims=True)
        return _of_vectors(routine, sums, _OF_COLUMNS[order], axes, keepdims)
    if order in _OF_ROWS:
        sums = _of_vectors(routine, x, 1, (along,), keepdims=True)
        return _of_vectors(routine, sums, _OF_ROWS[order], axes, keepdims)
    others = [axis for axis in range(x.ndim) if axis not in axes]
    values = singular_values(routine, x.transpose((*others, down, along)))
    result = _of_vectors(routine, values, _OF_SINGULAR_VALUES[order], (len(others),), False)
    shape = tuple(1 if axis in axes else length for axis, length in enumerate(x.shape))
    return result.reshape(shape) if keepdims else result


def _check_matrix_order(routine: str, name: str, order: Any) -> None:
    # By its hash, as the tables look it up: a timedelta64 is Real, and can equal 1.
    if not isinstance(order, Real | str | None) or order not in {*_MATRIX_ORDERS}:
        raise ValueError(
            f"{routine}: {name} is {order!r}, but for a matrix it must be one of {_MATRIX_ORDERS}"
        )


def cond(x: Any, p: _Order = None) -> Any:
    """Returns the norm of each matrix times that of its inverse, which is Inf if it is singular.

    `p` is the `ord` of `matrix_norm`. The default is 2, for which the matrices need not be square.
    """
    _check_matrix_order("cond", "p", p)
    is_spectral = p in (None, 2, -2)
    stack = matrices("cond", "x", where_it_lies(x, "cond: x"), square=not is_spectral)
    if 0 in stack.shape[-2:]:
        raise LinAlgError(f"cond: x has shape {stack.shape}, but an empty matrix has no condition")
    axes = stack.ndim - 2, stack.ndim - 1
    with np.errstate(all="ignore"):
        if is_spectral or p == "nuc":
            values = singular_values("cond", stack)
            largest, smallest = values[..., 0], values[..., -1]
            ratio = smallest / largest if p == -2 else largest / smallest
            ratio = values.sum(-1) * (1 / values).sum(-1) if p == "nuc" else ratio
        else:
            own, other = (
                _of_matrices("cond", y, p, axes, False)
                for y in (stack, inverse_or_nan("cond", stack))
            )
            ratio = own * other
    return where((ratio != ratio) & (stack == stack).all(axes), math.inf, ratio)[()]
