"""Turns what callers pass into NumPy arrays and Arrays.

A `label` such as "matmul: a" names the function and the argument in error messages. `kind` is the
class to give another library's device array.
"""

import itertools
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.base import ArrayBase, Kind, borrow, is_writable
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import (
    DType,
    can_hold,
    core_type,
    is_integral,
    is_numeric,
    name_of,
    native,
)
from pyblasgpu._interop.reading import is_lazy, is_lent, read

ShapeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

MOST_DIMENSIONS = 64  # as in NumPy


def as_operand(kind: type[Kind], x: Any, label: str) -> NDArray[Any] | Kind:
    """Returns a view of `x` where it has memory to share, and else a new array."""
    if isinstance(x, kind):
        return x
    found = x if type(x) is np.ndarray else read(x, label)
    operand = found if isinstance(found, np.ndarray) else borrow(kind, *found)
    if not is_numeric(operand.dtype):
        what = type(x).__name__ if operand.ndim == 0 else f"an array of dtype {operand.dtype}"
        raise TypeError(f"{label} must be a numeric array, not {what}")
    return operand


def to_store_as(kind: type[Kind], dtype: DType | None, x: Any, label: str) -> NDArray[Any] | Kind:
    """Like `as_operand`, but Python's numbers go straight to an integer `dtype`, as in NumPy.

    The type that NumPy would find for them alone may round them, or hide that they do not fit.
    """
    is_number = type(x) in (int, float)
    if dtype is None or not is_number:
        operand = as_operand(kind, x, label)
        is_list = type(x) in (list, tuple) and operand.dtype.kind != "c"
        if dtype is None or not (is_list and is_integral(dtype)):
            return operand
    try:
        return np.asarray(x, dtype if is_integral(dtype) or dtype.char in "gG" else float)
    except (OverflowError, ValueError) as error:
        raise type(error)(f"{label} does not fit {dtype}: {error}") from None


def readable(kind: type[Kind], x: Any, label: str) -> NDArray[Any] | Kind:
    """Like `as_operand`, for a type that the core has."""
    operand = as_operand(kind, x, label)
    if (dtype := operand.dtype).char in "gG" and core_type(native(dtype)) is None:
        widest = "complex128" if dtype.kind == "c" else "float64"
        raise TypeError(
            f"{label} is {dtype}, but long double is not supported: "
            f"convert it to {widest} if that is precise enough, or use NumPy"
        )
    return operand


def as_output(kind: type[Kind], out: Any, routine: str) -> NDArray[Any] | Kind:
    if not is_lent(out):  # it would be copied by the conversion, and the result lost with the copy
        raise TypeError(f"{routine}: out must be a NumPy or device array, not {type(out).__name__}")
    is_conjugated = isinstance(out, ArrayBase) and out._form.conjugated
    if is_conjugated or is_lazy(out, "conj") or is_lazy(out, "neg"):
        raise ValueError(f"{routine}: out is a conjugated or negated view, which cannot be written")
    target = as_operand(kind, out, f"{routine}: out")
    if not is_writable(target):
        raise ValueError(f"{routine}: out is read-only")
    return target


def check_output(routine: str, out: Any, shape: Shape, dtype: DType, what: str = "product") -> None:
    if out.shape != shape:
        raise ValueError(f"{routine}: out has shape {out.shape}, but the {what} has shape {shape}")
    if not can_hold(out.dtype, dtype):
        given, needed = name_of(out.dtype), name_of(dtype)
        raise TypeError(f"{routine}: out is {given}, which cannot hold a {needed} {what}")


def looks_like_array(x: object) -> bool:
    has_protocol = is_lent(x) or hasattr(x, "__array__") or hasattr(x, "__array_interface__")
    return has_protocol or isinstance(x, list | tuple)


def as_integers(given: Any, label: str) -> tuple[int, ...]:
    """Reads lengths or axes."""
    try:
        items = itertools.islice(given, MOST_DIMENSIONS + 1) if np.iterable(given) else [given]
        integers = tuple(map(operator.index, items))
    except TypeError:
        raise TypeError(
            f"{label} must be an integer or a sequence of them, not {given!r}"
        ) from None
    if len(integers) > MOST_DIMENSIONS:
        raise ValueError(f"{label} has too many lengths: there may be at most {MOST_DIMENSIONS}")
    return integers


def as_shape(shape: Any, label: str) -> Shape:
    lengths = as_integers(shape, label)
    if any(length < 0 for length in lengths):
        raise ValueError(f"{label} is {shape!r}, but no length may be negative")
    return lengths


def is_order_f(order: object, routine: str) -> bool:
    if order not in ("C", "F"):
        raise ValueError(f"{routine}: order is {order!r}, but must be 'C' or 'F'")
    return order == "F"
