"""Products of vectors and tensors. As with `matmul`, host operands give a result on the host."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index, axis_tuple
from pyblasgpu._array.base import conjugate_view, maker
from pyblasgpu._array.matmul import matmul
from pyblasgpu._array.plans import find, keep
from pyblasgpu._array.preparing import prepare_simple
from pyblasgpu._core.calls import reduce_call
from pyblasgpu._core.library import lib
from pyblasgpu._core.strides import Shape, broadcast_shape
from pyblasgpu._core.types import is_integral, promote
from pyblasgpu._functions.arguments import as_integer, where_it_lies


def _operands(routine: str, x1: Any, x2: Any) -> tuple[Any, Any]:
    return where_it_lies(x1, f"{routine}: x1"), where_it_lies(x2, f"{routine}: x2")


def _shapes(routine: str, a: Any, b: Any) -> str:
    return f"{routine}: x1 has shape {a.shape} and x2 has shape {b.shape}"


def tensordot(x1: Any, x2: Any, /, axes: int | Sequence[Any] = 2) -> Any:
    """Sums products over pairs of axes, as one matrix product.

    `axes` is a pair that lists those of `x1` and those of `x2`, or else a count of the last of `x1`
    and the first of `x2`. The result has the other axes of `x1`, and then those of `x2`.
    """
    a, b = _operands("tensordot", x1, x2)
    if not isinstance(axes, Sequence):
        count = as_integer(axes, "tensordot: axes", least=0)
        axes = range(-count, 0), range(count)
    if len(axes) != 2:
        raise ValueError(f"tensordot: axes is {axes}, but must be a count or a pair")
    a_summed, b_summed = (
        axis_tuple("tensordot", axes[0], a.ndim),
        axis_tuple("tensordot", axes[1], b.ndim),
    )
    if _lengths(a, a_summed) != _lengths(b, b_summed):
        raise ValueError(f"{_shapes('tensordot', a, b)}, which differ on the axes {axes}")
    a_kept, b_kept = _other_axes(a, a_summed), _other_axes(b, b_summed)
    product = matmul(_as_matrix(a, a_kept, a_summed), _as_matrix(b, b_summed, b_kept))
    return product.reshape(_lengths(a, a_kept) + _lengths(b, b_kept))


def inner(x1: Any, x2: Any, /) -> Any:
    """Sums products over the last axis of each, with no conjugate. A number multiplies."""
    a, b = _operands("inner", x1, x2)
    return tensordot(a, b, (-1, -1)) if a.ndim and b.ndim else a * b


def _lengths(x: Any, axes: tuple[int, ...]) -> Shape:
    return tuple(x.shape[axis] for axis in axes)


def _other_axes(x: Any, axes: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(axis for axis in range(x.ndim) if axis not in axes)


def _as_matrix(x: Any, down: tuple[int, ...], along: tuple[int, ...]) -> Any:
    shape = math.prod(_lengths(x, down)), math.prod(_lengths(x, along))
    return x.transpose(down + along).reshape(shape)


def _vectors_last(routine: str, x1: Any, x2: Any, axis: int) -> tuple[Any, Any, Shape]:
    """Also returns the shape to which the other axes broadcast."""
    given = _operands(routine, x1, x2)
    places = [(axis_index(routine, axis, x.ndim),) for x in given]
    a, b = (x.transpose(_other_axes(x, at) + at) for x, at in zip(given, places, strict=True))
    batch = broadcast_shape(a.shape[:-1], b.shape[:-1])
    if batch is None or a.shape[-1] != b.shape[-1]:
        raise ValueError(
            f"{_shapes(routine, *given)}, but they must agree on axis {axis}, "
            "and broadcast on the others"
        )
    return a, b, batch


def vecdot(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    """Returns the sums of `conj(x1) * x2` along an axis. The other axes broadcast."""
    a, b, _ = _vectors_last("vecdot", x1, x2, axis)
    return summed_products("vecdot", conjugate_view(a) if isinstance(a, Array) else a.conj(), b)


def summed_products(routine: str, a: Any, b: Any) -> Any:
    """Along the last axis, and in one pass for floats."""
    dtype = promote(a.dtype, b.dtype)
    if is_integral(dtype):
        return (a * b).sum(axis=-1, dtype=dtype)
    if not (plan := find(routine, a, b)):
        make = maker((*np.broadcast_shapes(a.shape, b.shape)[:-1], 1), dtype, a, b)
        plan = prepare_simple(reduce_call, lib.BLASGPU_SUM_OF_PRODUCTS, (a, b), routine, make)
        keep(plan, routine, a, b)
    return plan(a, b, None)[..., 0][()]  # on the host, a lone sum is a scalar


def cross(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    """Returns the cross products of vectors of length 3 along an axis. The others broadcast."""
    a, b, batch = _vectors_last("cross", x1, x2, axis)
    if a.shape[-1] != 3:
        raise ValueError(f"cross: the vectors have length {a.shape[-1]}, but must have 3")
    at = axis_index("cross", axis, len(batch) + 1)
    result = maker((*batch[:at], 3, *batch[at:]), promote(a.dtype, b.dtype), a, b)()
    vectors = result.transpose((*_other_axes(result, (at,)), at))
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        vectors[..., i] = a[..., j] * b[..., k] - a[..., k] * b[..., j]
    return result


def outer(x1: Any, x2: Any, /) -> Any:
    """Returns each element of `x1` times each of `x2`, as a matrix. Both are flattened."""
    a, b = _operands("outer", x1, x2)
    return a.reshape((a.size, 1)) * b.reshape((1, b.size))


def kron(x1: Any, x2: Any, /) -> Any:
    """Returns the Kronecker product, in which each element of `x1` multiplies a block `x2`."""
    a, b = _operands("kron", x1, x2)
    rank = max(a.ndim, b.ndim)
    a, b = (x.reshape((1,) * (rank - x.ndim) + x.shape) for x in (a, b))
    blocks = a[(slice(None), None) * rank] * b[(None, slice(None)) * rank]
    return blocks.reshape(tuple(map(operator.mul, a.shape, b.shape)))
