"""`dot` and `vdot` in NumPy's convention."""

import math
from typing import Any, TypeVar, overload

import numpy as np

from pyblasgpu._array import vectors as _vectors
from pyblasgpu._array.array import Array, region_of
from pyblasgpu._array.matmul import checked_output, factors, maker, matmul_as, scalar_if_on_host
from pyblasgpu._array.operands import Operand, finish_with
from pyblasgpu._array.product import multiply
from pyblasgpu._array.subclasses import has_own_rules, wrapped
from pyblasgpu._array.vector_products import CONJUGATING_DOT, DOT, vector_product
from pyblasgpu._core.descriptor import Product
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import LETTERS, DType, promote, real_type
from pyblasgpu.blas._lookup import ROUTINES

_Out = TypeVar("_Out")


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
    if out is None and isinstance(a, Array) and isinstance(b, Array):
        product = vector_product("dot", a, b)
        if product is not None:
            return product
    if out is None and (letter := _vectors.plain_letter(a, b)):
        return a.dtype.type(ROUTINES[DOT[letter]](a, b))
    (left, a_flag), (right, b_flag) = factors("dot", a, b)
    is_converted = left is not a or right is not b  # as any subclass is
    if is_converted and has_own_rules(a, b):
        return np.dot(a, b, out=out)
    shape, dimensions = _result_shape(left, right), (left.ndim, right.ndim)
    if shape and 0 not in dimensions and (left.ndim == 1 or right.ndim <= 2):
        result = matmul_as("dot", a if a_flag else left, b if b_flag else right, out)
        return wrapped(result, a, b) if is_converted and out is None else result

    compute, output = promote(left.dtype, right.dtype), None if out is None else "out"
    if out is None:
        target = maker(shape, compute, left, right)()
    else:
        target = checked_output("dot", out, shape, compute)
    x, y, d, conjugated = region_of(left), region_of(right), region_of(target), a_flag + b_flag
    try:
        if dimensions == (1, 1):
            _sum_products("dot", output, Product(compute, x, y, d, conjugated=conjugated))
        else:
            multiply("dot", output, _as_batch(Product(compute, x, y, d, conjugated=conjugated)))
    finally:
        finish_with(left, right, target)
    if out is not None:
        return out
    return wrapped(scalar_if_on_host(target), a, b) if is_converted else scalar_if_on_host(target)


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
    if isinstance(a, Array) and isinstance(b, Array):
        product = vector_product("vdot", a, b)
        if product is not None:
            return product
    if letter := _vectors.plain_letter(a, b):
        return a.dtype.type(ROUTINES[CONJUGATING_DOT[letter]](a, b))
    (left, a_flag), (right, b_flag) = factors("vdot", a, b)
    if (left is not a or right is not b) and has_own_rules(a, b):
        return np.vdot(a, b)
    if math.prod(left.shape) != math.prod(right.shape):
        raise ValueError(
            f"vdot: a has shape {left.shape} and b has shape {right.shape}, "
            "but they must have the same number of elements"
        )
    compute = promote(left.dtype, right.dtype)
    target = maker((), compute, left, right)()
    conjugated = ("a" if left.dtype.kind == "c" and not a_flag else "") + b_flag
    x, y = region_of(left), region_of(right)
    if left.shape == right.shape and left.ndim > 1:
        x, y = _vectors.in_memory_order(x, y)
    try:
        x, y = _flattened(x, compute, left), _flattened(y, compute, right)
        _sum_products(
            "vdot", None, Product(compute, x, y, region_of(target), conjugated=conjugated)
        )
    finally:
        finish_with(left, right)
    return scalar_if_on_host(target)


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


def _flattened(x: Region, compute: DType, place: Operand) -> Region:
    dtype = compute if x.dtype.kind == "c" else real_type(compute)
    return _vectors.as_vector(x) or _vectors.packed(x, dtype, place)


def _sum_products(routine: str, output: str | None, product: Product) -> None:
    """Multiplies two vectors. What level 1 cannot take is a row times a column, with no copy."""
    (compute, a, b, d, *_), conjugated = product, product.conjugated
    if conjugated != "ab" and all(_vectors.suits_blas(x, compute) for x in (a, b, d)):
        name = (CONJUGATING_DOT if conjugated else DOT)[LETTERS[compute]]
        vectors = (b, a) if conjugated == "b" else (a, b)
        _vectors.call(routine, name, d, *vectors)
    else:
        row, column = a.view((1, *a.shape), (0, *a.strides)), b.view((*b.shape, 1), (*b.strides, 0))
        multiply(routine, output, product._replace(a=row, b=column, d=d.view((1, 1), (0, 0))))


def _as_batch(product: Product) -> Product:
    """Describes a product with a scalar, or of each matrix of `a` with each of `b`."""
    (compute, a, b, d, *_), conjugated = product, product.conjugated
    if not b.shape:
        return _vectors.scaling(compute, a, b, d)._replace(conjugated=conjugated)
    if not a.shape:
        exchanged = conjugated.translate(str.maketrans("ab", "ba"))
        return _vectors.scaling(compute, b, a, d)._replace(conjugated=exchanged)
    outer, inner = len(a.shape) - 2, len(b.shape) - 2
    batch, steps = a.shape[:-2] + b.shape[:-2], d.strides[:outer] + d.strides[outer + 1 : -1]
    return product._replace(
        a=a.view(batch + a.shape[-2:], a.strides[:-2] + (0,) * inner + a.strides[-2:]),
        b=b.view(batch + b.shape[-2:], (0,) * outer + b.strides),
        d=d.view((*batch, a.shape[-2], b.shape[-1]), (*steps, d.strides[outer], d.strides[-1])),
    )
