"""The matrix product in NumPy's convention."""

import functools
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import Array, conjugate_view, region_of, result_maker
from pyblasgpu._array.epilogue import check_activation, epilogue_for
from pyblasgpu._array.fast_path import remember_matmul, repeat_matmul
from pyblasgpu._array.form import common_device
from pyblasgpu._array.integers import is_small_product
from pyblasgpu._array.operands import (
    Operand,
    as_operand,
    finish_with,
    is_lazy,
    is_writable,
    readable,
)
from pyblasgpu._array.product import multiply
from pyblasgpu._array.subclasses import has_own_rules, subclassed, wrapped
from pyblasgpu._array.vector_products import vector_product
from pyblasgpu._core.descriptor import Product
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import Shape, broadcast_shape, broadcast_strides
from pyblasgpu._core.types import DType, can_hold, is_integral, name_of, promote

_Out = TypeVar("_Out")
_Activation: TypeAlias = Literal["relu"] | None
_Host: TypeAlias = NDArray[Any]


@overload
def matmul(
    a: _Host,
    b: _Host,
    out: None = None,
    *,
    bias: _Host | None = None,
    activation: _Activation = None,
) -> _Host: ...
@overload
def matmul(
    a: Array, b: object, out: None = None, *, bias: object = None, activation: _Activation = None
) -> Array: ...
@overload
def matmul(
    a: _Host, b: Array, out: None = None, *, bias: object = None, activation: _Activation = None
) -> Array: ...
@overload
def matmul(
    a: object, b: object, out: None = None, *, bias: object = None, activation: _Activation = None
) -> Any: ...
@overload
def matmul(
    a: object, b: object, out: _Out, *, bias: object = None, activation: _Activation = None
) -> _Out: ...
def matmul(a: Any, b: Any, out: Any = None, *, bias: Any = None, activation: Any = None) -> Any:
    """Returns the matrix product of `a` and `b`, by the rules of `numpy.matmul`.

    The last two dimensions hold the matrices, and any others are a batch that broadcasts. A 1-D
    `a` is a row and a 1-D `b` is a column.

    Args:
        a: A NumPy array, an Array, or a device array of another library.
        b: Likewise. The two types promote as in NumPy, and integers wrap as they do there.
        out: An array of the result's shape to write into. It may overlap `a` or `b`, and have
            another precision.
        bias: Is added to each (m, n) matrix of the product: to every row if its shape is (n,) or
            (1, n), and to every column if it is (m, 1). It does not change a float result's
            type, and promotes an integer one.
        activation: "relu" then sets negative elements to 0. Both steps are fused into the product.

    Returns:
        `out` if it is given, else an Array if any operand is a device array, else an ndarray.
    """
    if bias is activation is None:
        if isinstance(a, Array) and isinstance(b, Array) and (out is None or type(out) is Array):
            product = vector_product("matmul", a, b, out)
            if product is not None:
                return product
    else:
        check_activation(activation)
    product = repeat_matmul(a, b, out, "matmul", bias, activation)
    return _multiply_afresh(a, b, out, "matmul", bias, activation) if product is None else product


def matmul_as(routine: str, a: Any, b: Any, out: Any) -> Any:
    """`matmul`, with another name in its errors."""
    product = repeat_matmul(a, b, out, routine)
    return _multiply_afresh(a, b, out, routine) if product is None else product


def _multiply_afresh(
    a: Any, b: Any, out: Any, routine: str = "matmul", bias: Any = None, activation: Any = None
) -> Any:
    is_bare = bias is activation is None
    if is_bare and out is None and is_small_product(a, b):
        return a @ b
    (left, a_flag), (right, b_flag) = factors(routine, a, b)
    is_converted = left is not a or right is not b  # as any subclass is
    if is_converted and has_own_rules(a, b):
        if not is_bare:
            raise TypeError(
                "matmul: an array's class overrides NumPy's functions, and so allows no bias or "
                "activation: pass its values, from numpy.asarray"
            )
        return np.matmul(a, b, out=out)
    addend = None if bias is None else as_operand(bias, f"{routine}: bias")
    compute, shape = promote(left.dtype, right.dtype), _result_shape(left, right)
    dtype = compute
    if addend is not None and is_integral(compute) and addend.dtype.kind != "c":
        dtype = promote(compute, addend.dtype)
    make = maker(shape, dtype, left, right, addend) if out is None else None
    target = make() if make else checked_output(routine, out, shape, dtype)
    epilogue, descriptor = None, None
    try:
        if addend is not None or activation:
            epilogue = epilogue_for(left, right, dtype, addend, activation)
        if epilogue or not _ran_as_gemv(routine, (left, a_flag), (right, b_flag), target):
            stacks = _stacks(left, right, target)
            product = Product(compute, *stacks, conjugated=a_flag + b_flag, epilogue=epilogue)
            descriptor = multiply(routine, None if out is None else "out", product)
    finally:
        finish_with(left, right, target, addend)
    if descriptor and shape:
        remember_matmul((a, b, out, bias, activation), compute, descriptor, make, target)
    if out is not None:
        return out
    result = scalar_if_on_host(target)
    return wrapped(result, *subclassed(a, b)) if is_converted else result


def _ran_as_gemv(
    routine: str, a: tuple[Operand, str], b: tuple[Operand, str], target: Operand
) -> bool:
    """Gives other libraries' device arrays the road that Arrays take."""
    arrays = [conjugate_view(x) if flag else x for x, flag in (a, b) if isinstance(x, Array)]
    if len(arrays) < 2 or not isinstance(target, Array) or target.ndim != 1:
        return False
    return vector_product(routine, arrays[0], arrays[1], target) is not None


def factors(routine: str, a: Any, b: Any) -> tuple[tuple[Operand, str], tuple[Operand, str]]:
    left, right = factor(routine, a, "a"), factor(routine, b, "b")
    if isinstance(left[0], Array) and isinstance(right[0], Array):
        common_device(routine, left[0]._form, right[0]._form)
    return left, right


def factor(routine: str, x: Any, name: str) -> tuple[Operand, str]:
    """Returns an operand, with its name if its conjugate is meant and else with ""."""
    if not is_lazy(x, "conj"):
        return readable(x, f"{routine}: {name}"), ""
    stored = conjugate_view(x) if isinstance(x, Array) else x.conj()
    return readable(stored, f"{routine}: {name}"), name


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
    batch = broadcast_shape(a_shape[:-2], b_shape[:-2])
    if batch is None:
        raise ValueError(
            f"matmul: a has shape {a_shape} and b has shape {b_shape}, "
            f"but the batches {a_shape[:-2]} and {b_shape[:-2]} do not broadcast"
        )
    return batch + a_shape[-2:-1] + (b_shape[-1:] if len(b_shape) > 1 else ())


def maker(shape: Shape, dtype: DType, *operands: object) -> Callable[[], Operand]:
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
    wider = batch + shape[-2:]
    return region.view(wider, broadcast_strides(shape, strides, wider))
