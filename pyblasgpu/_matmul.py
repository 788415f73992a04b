"""The matrix product in NumPy's convention."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array import Array, region_of, result_maker
from pyblasgpu._context import synchronize
from pyblasgpu._descriptor import Product
from pyblasgpu._fast_path import remember_matmul, repeat_matmul
from pyblasgpu._operands import Operand, as_operand, is_lazy, is_writable
from pyblasgpu._product import multiply
from pyblasgpu._region import Region
from pyblasgpu._strides import Shape
from pyblasgpu._types import DType, can_hold, core_type, name_of, native, promote

_Out = TypeVar("_Out")


@overload
def matmul(a: NDArray[Any], b: NDArray[Any], out: None = None) -> NDArray[Any]: ...
@overload
def matmul(a: Array, b: object, out: None = None) -> Array: ...
@overload
def matmul(a: NDArray[Any], b: Array, out: None = None) -> Array: ...
@overload
def matmul(a: object, b: object, out: None = None) -> Any: ...
@overload
def matmul(a: object, b: object, out: _Out) -> _Out: ...
def matmul(a: Any, b: Any, out: Any = None) -> Any:
    """Returns the matrix product of `a` and `b`, by the rules of `numpy.matmul`.

    The last two dimensions hold the matrices, and any others are a batch that broadcasts. A 1-D
    `a` is a row and a 1-D `b` is a column.

    Args:
        a: A NumPy array, an Array, or a device array of another library.
        b: Likewise. The two types promote as in NumPy, but integers alone give float64.
        out: An array of the result's shape to write into. It may overlap `a` or `b`, and have
            another precision.

    Returns:
        `out` if it is given, else an Array if either operand is a device array, else an ndarray.
    """
    product = repeat_matmul(a, b, out)
    return _multiply_afresh(a, b, out) if product is None else product


def matmul_as(routine: str, a: Any, b: Any, out: Any) -> Any:
    """`matmul`, with another name in its errors."""
    product = repeat_matmul(a, b, out, routine)
    return _multiply_afresh(a, b, out, routine) if product is None else product


def _multiply_afresh(a: Any, b: Any, out: Any, routine: str = "matmul") -> Any:
    (left, a_flag), (right, b_flag) = factor(routine, a, "a"), factor(routine, b, "b")
    compute = promote(left.dtype, right.dtype)
    shape = _result_shape(left, right)
    make = maker(shape, compute, left, right) if out is None else None
    target = make() if make else checked_output(routine, out, shape, compute)
    product = Product(compute, *_stacks(left, right, target), conjugated=a_flag + b_flag)
    try:
        descriptor = multiply(routine, None if out is None else "out", product)
    finally:
        finish_with(left, right, target)
    if descriptor and shape:
        remember_matmul(a, b, out, descriptor, make, target)
    return scalar_if_on_host(target) if out is None else out


def factor(routine: str, x: Any, name: str) -> tuple[Operand, str]:
    """Returns an operand, with its name if its conjugate is meant and else with ""."""
    conjugated = is_lazy(x, "conj")
    operand = as_operand(x.conj() if conjugated else x, f"{routine}: {name}")
    if core_type(native(operand.dtype)) is None:
        widest = "complex128" if operand.dtype.kind == "c" else "float64"
        raise TypeError(
            f"{routine}: {name} is {operand.dtype}, but long double is not supported: "
            f"convert it to {widest} if that is precise enough, or use NumPy"
        )
    return operand, name if conjugated else ""


def _result_shape(a: Operand, b: Operand) -> Shape:
    a_shape, b_shape = a.shape, b.shape
    if not (a_shape and b_shape):
        raise ValueError(f"matmul: {'b' if a_shape else 'a'} is a scalar, but must be at least 1-D")
    b_rows = b_shape[-2] if len(b_shape) > 1 else b_shape[0]
    if a_shape[-1] != b_rows:
        raise ValueError(
            f"matmul: a has shape {a_shape} and b has shape {b_shape}, "
            f"but a's columns ({a_shape[-1]}) must match b's rows ({b_rows})"
        )
    batch = a_shape[:-2]
    if batch != b_shape[:-2]:
        try:
            batch = np.broadcast_shapes(batch, b_shape[:-2])
        except ValueError:
            raise ValueError(
                f"matmul: a has shape {a_shape} and b has shape {b_shape}, "
                f"but the batches {batch} and {b_shape[:-2]} do not broadcast"
            ) from None
    return batch + a_shape[-2:-1] + (b_shape[-1:] if len(b_shape) > 1 else ())


def maker(shape: Shape, dtype: DType, *operands: Operand) -> Callable[[], Operand]:
    """Returns a function that allocates a result, which is an Array if any operand is."""
    if Array in map(type, operands):
        return result_maker(shape, dtype, *operands)
    return functools.partial(np.empty, shape, dtype)


def checked_output(routine: str, out: Any, shape: Shape, compute: DType) -> Operand:
    # Anything else would be copied by the conversion, and the result lost with the copy.
    if not (hasattr(out, "__dlpack__") or hasattr(out, "__cuda_array_interface__")):
        raise TypeError(f"{routine}: out must be a NumPy or device array, not {type(out).__name__}")
    if is_lazy(out, "conj") or is_lazy(out, "neg"):
        raise ValueError(f"{routine}: out is a conjugated or negated view, which cannot be written")
    target = as_operand(out, f"{routine}: out")
    if target.shape != shape:
        raise ValueError(
            f"{routine}: out has shape {target.shape}, but the product has shape {shape}"
        )
    if not can_hold(target.dtype, compute):
        given, needed = name_of(target.dtype), name_of(compute)
        raise TypeError(f"{routine}: out is {given}, which cannot hold a {needed} product")
    if not is_writable(target):
        raise ValueError(f"{routine}: out is read-only")
    return target


def finish_with(*operands: Operand) -> None:
    """Waits for our work, if another library may touch an operand from a stream of its own."""
    if any(isinstance(x, Array) and x._other_stream for x in operands):
        synchronize()


def scalar_if_on_host(result: Operand) -> Any:
    """As in NumPy, a host result of no dimensions becomes a scalar."""
    return result if result.shape or isinstance(result, Array) else result[()]


def _stacks(a: Operand, b: Operand, target: Operand) -> tuple[Region, Region, Region]:
    has_rows, has_columns = a.ndim > 1, b.ndim > 1
    batch = target.shape[: target.ndim - has_rows - has_columns]
    left, right = _stack(a, batch, has_rows, True), _stack(b, batch, True, has_columns)
    return left, right, _stack(target, batch, has_rows, has_columns)


def _stack(x: Operand, batch: Shape, has_rows: bool, has_columns: bool) -> Region:
    """Views `x` as one matrix for each index of the batch."""
    region, shape, strides = region_of(x), x.shape, x.strides
    if not batch and has_rows and has_columns:
        return region
    if not has_columns:
        shape, strides = (*shape, 1), (*strides, 0)
    if not has_rows:
        shape, strides = (*shape[:-1], 1, shape[-1]), (*strides[:-1], 0, strides[-1])
    steps = [0] * (len(batch) + 2 - len(shape))
    steps += [stride if length > 1 else 0 for length, stride in zip(shape, strides, strict=True)]
    return region.view(batch + shape[-2:], tuple(steps))
