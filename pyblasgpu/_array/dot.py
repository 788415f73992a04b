"""`dot` and `vdot` in NumPy's convention."""

import functools
from typing import Any, TypeVar, overload

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import ArrayBase, Operand, finish_with, maker, region_of
from pyblasgpu._array.copying import usable
from pyblasgpu._array.multiplying import factors, multiply, plan_plain, regions_of
from pyblasgpu._array.operands import as_output, check_output
from pyblasgpu._array.plans import find, keep, plans
from pyblasgpu._array.preparing import giving_scalars, prepare
from pyblasgpu._array.shaping import reshaped
from pyblasgpu._array.subclasses import has_own_rules, wrapped
from pyblasgpu._core.calls import reduce_call
from pyblasgpu._core.integers import multiply_any
from pyblasgpu._core.library import lib
from pyblasgpu._core.product import Product
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import is_integral, promote

_Out = TypeVar("_Out")
_plans = plans["dot"]


@overload
def dot(a: Array, b: object, out: None = None) -> Array: ...
@overload
def dot(a: object, b: object, out: None = None) -> Any: ...
@overload
def dot(a: object, b: object, out: _Out) -> _Out: ...
def dot(a: Any, b: Any, out: Any = None) -> Any:
    """Returns the product of `a` and `b`, by the rules of `numpy.dot`.

    It sums over the last axis of `a` and the last but one of `b`, or its only one. The result has
    the other axes of `a`, and then those of `b`. A scalar multiplies every element.

    Args:
        a: A NumPy array, an Array, or a device array of another library.
        b: Likewise. The two types promote as in NumPy, and integers wrap as they do there.
        out: An array of the result's shape to write into, as for `matmul`.

    Returns:
        `out` if it is given, else an Array if either operand is a device array, else an ndarray or
        a NumPy scalar.
    """
    if out is None and type(a) is type(b) is Array:
        try:  # `find`, spelt out for the commonest call
            known = _plans[a._form][b._form]
        except KeyError:
            pass
        else:
            return known(a, b, None)
    plan = find("dot", a, b, out)
    if not plan and out is None and type(a) is type(b) is np.ndarray:
        plan = plan_plain("dot", a, b)
    if plan:
        return plan(a, b, out)
    left, right, conjugated = factors(Array, "dot", a, b)
    is_converted = left is not a or right is not b  # as any subclass is
    if is_converted and has_own_rules(a, b):
        return np.dot(a, b, out=out)
    shape = _result_shape(left, right)
    target = None if out is None else as_output(Array, out, "dot")
    if left.ndim and right.ndim and (left.ndim == 1 or right.ndim <= 2):
        result = multiply("dot", left, right, conjugated, target)
    else:
        result = _unlike_matmul(left, right, conjugated, shape, target)
    if out is not None:
        return out
    return wrapped(result, a, b) if is_converted else result


@overload
def vdot(a: Array, b: object) -> Array: ...
@overload
def vdot(a: object, b: object) -> Any: ...
def vdot(a: Any, b: Any) -> Any:
    """Returns the sum of ``conj(a) * b`` over all elements, by the rules of `numpy.vdot`.

    Args:
        a: A NumPy array, an Array, or a device array of another library, of any shape.
        b: Likewise, with as many elements. They are paired in C order. The two types promote as in
            NumPy, and integers wrap as they do there.

    Returns:
        An Array of no dimensions if either operand is a device array, else a NumPy scalar.
    """
    if plan := find("vdot", a, b):
        return plan(a, b, None)
    left, right, conjugated = factors(Array, "vdot", a, b)
    if (left is not a or right is not b) and has_own_rules(a, b):
        return np.vdot(a, b)
    if left.size != right.size:
        raise ValueError(
            f"vdot: a has shape {left.shape} and b has shape {right.shape}, "
            "but they must have the same number of elements"
        )
    dtype = promote(left.dtype, right.dtype)
    if is_integral(dtype):
        return multiply("vdot", _reshaped(left, (left.size,)), _reshaped(right, (left.size,)))
    shape = max(left.shape, right.shape, key=len)
    left, right = usable(_reshaped(left, shape)), usable(_reshaped(right, shape))
    key = "vdot", left, right, None, conjugated or None
    if not (plan := find(*key)):
        make, (x, y) = maker((), dtype, left, right), regions_of(left, right, conjugated)
        result = make()
        layouts = (region.without_memory() for region in (x.conj(), y, region_of(result)))
        describe = functools.partial(reduce_call, lib.BLASGPU_SUM_OF_PRODUCTS, *layouts)
        plan = prepare(describe, (left, right, result), make, "vdot", None)
        plan = keep(giving_scalars(plan, result), *key)
    return plan(left, right, None)


def _result_shape(a: Operand, b: Operand) -> Shape:
    if not (a.shape and b.shape):
        return a.shape + b.shape
    axis = max(b.ndim - 2, 0)
    if a.shape[-1] != b.shape[axis]:
        raise ValueError(
            f"dot: a has shape {a.shape} and b has shape {b.shape}, "
            f"but a's last axis ({a.shape[-1]}) must match b's axis {axis} ({b.shape[axis]})"
        )
    return a.shape[:-1] + b.shape[:axis] + b.shape[axis + 1 :]


def _reshaped(x: Operand, shape: Shape) -> Operand:
    return reshaped(x, shape) if isinstance(x, ArrayBase) else x.reshape(shape)


def _unlike_matmul(a: Operand, b: Operand, conjugated: str, shape: Shape, out: Any) -> Any:
    compute = promote(a.dtype, b.dtype)
    if out is not None:
        check_output("dot", out, shape, compute)
    result = maker(shape, compute, a, b)() if out is None else out
    try:
        batch = _as_batch(*regions_of(a, b, conjugated), region_of(result))
        multiply_any("dot", None if out is None else "out", Product(compute, *batch))
    finally:
        finish_with(a, b, result)
    return result if shape or isinstance(result, ArrayBase) else result[()]


def _as_batch(a: Region, b: Region, d: Region) -> tuple[Region, Region, Region]:
    """Describes a product with a scalar, or of each matrix of `a` with each of `b`."""
    if not (a.shape and b.shape):
        x, number = (b, a) if b.shape else (a, b)
        return x.with_new_axis(-1), number.with_new_axis(-1), d
    outer, inner = len(a.shape) - 2, len(b.shape) - 2
    batch, steps = a.shape[:-2] + b.shape[:-2], d.strides[:outer] + d.strides[outer + 1 : -1]
    a_shape = a.shape[:-2] + (1,) * inner + a.shape[-2:]
    return (
        a.view(a_shape, a.strides[:-2] + (0,) * inner + a.strides[-2:]),
        b,
        d.view((*batch, a.shape[-2], b.shape[-1]), (*steps, d.strides[outer], d.strides[-1])),
    )
