"""The matrix product in NumPy's convention."""

from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array import Array, empty, region_of
from pyblasgpu._context import synchronize
from pyblasgpu._fast_path import try_two_matrices
from pyblasgpu._operands import Operand, as_operand, is_writable
from pyblasgpu._product import Product, multiply
from pyblasgpu._region import Region
from pyblasgpu._strides import Shape

_Out = TypeVar("_Out")

_FLOAT32 = np.dtype(np.float32)


@overload
def matmul(a: NDArray[Any], b: NDArray[Any], out: None = None) -> NDArray[np.float32]: ...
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
        b: Likewise. The two types must promote to float32.
        out: An array of the result's shape to write into. It may overlap `a` or `b`.

    Returns:
        `out` if it is given, else an Array if either operand is a device array, else an ndarray.
    """
    if (product := try_two_matrices(a, b, out)) is not None:
        return product

    a, b = as_operand(a, "matmul: a"), as_operand(b, "matmul: b")
    _check_types(a, b)
    shape = _result_shape(a, b)
    target = _allocate(shape, a, b) if out is None else _checked_output(out, shape)
    try:
        multiply("matmul", None if out is None else "out", _as_product(a, b, target))
    finally:
        # Once we return, the other library may read, change or free its array on its own stream.
        if any(isinstance(x, Array) and x._other_stream for x in (a, b, target)):
            synchronize()
    if out is not None:
        return out
    return target if shape or isinstance(target, Array) else target[()]


def _check_types(a: Operand, b: Operand) -> None:
    promoted = np.promote_types(a.dtype, b.dtype)
    if promoted != _FLOAT32:
        culprits = " and ".join(name for name, x in (("a", a), ("b", b)) if x.dtype != _FLOAT32)
        advice = (
            "use numpy.matmul"
            if promoted.kind == "c"
            else f"convert {culprits} to float32 if single precision is enough, or use numpy.matmul"
        )
        raise TypeError(
            f"matmul: a is {a.dtype} and b is {b.dtype}, so the product would be {promoted}, "
            f"but only float32 is supported: {advice}"
        )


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


def _allocate(shape: Shape, a: Operand, b: Operand) -> Operand:
    for operand in (a, b):
        if isinstance(operand, Array):
            return empty(shape, _FLOAT32, beside=operand)
    return np.empty(shape, _FLOAT32)


def _checked_output(out: Any, shape: Shape) -> Operand:
    # Anything else would be copied by the conversion, and the result lost with the copy.
    shares_memory = hasattr(out, "__dlpack__") or hasattr(out, "__cuda_array_interface__")
    if not (shares_memory or isinstance(out, Array)):
        raise TypeError(f"matmul: out must be a NumPy or device array, not {type(out).__name__}")
    target = as_operand(out, "matmul: out")
    if target.shape != shape:
        raise ValueError(f"matmul: out has shape {target.shape}, but the product has shape {shape}")
    if target.dtype.kind not in "fc":
        raise TypeError(f"matmul: out is {target.dtype}, which cannot hold a float32 product")
    if not is_writable(target):
        raise ValueError("matmul: out is read-only")
    return target


def _as_product(a: Operand, b: Operand, target: Operand) -> Product:
    has_rows, has_columns = a.ndim > 1, b.ndim > 1
    batch = target.shape[: target.ndim - has_rows - has_columns]
    left, right = _stack(a, batch, has_rows, True), _stack(b, batch, True, has_columns)
    return Product(1, left, right, 0, None, _stack(target, batch, has_rows, has_columns))


def _stack(x: Operand, batch: Shape, has_rows: bool, has_columns: bool) -> Region:
    """Views `x` as one matrix for each index of the batch."""
    region, shape, strides = region_of(x), x.shape, x.strides
    if not has_columns:
        shape, strides = (*shape, 1), (*strides, 0)
    if not has_rows:
        shape, strides = (*shape[:-1], 1, shape[-1]), (*strides[:-1], 0, strides[-1])
    steps = [0] * (len(batch) + 2 - len(shape))
    steps += [stride if length > 1 else 0 for length, stride in zip(shape, strides, strict=True)]
    return region.view(batch + shape[-2:], tuple(steps))
