"""Turns what callers pass into NumPy arrays and Arrays.

A `label` such as "matmul: a" names the function and the argument in error messages.
"""

import itertools
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import Array, ConjugatedArray, borrow
from pyblasgpu._core.streams import NO_ORDER, current_stream, is_capturing
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType, core_type, is_integral, is_numeric, native
from pyblasgpu._interop.cuda_interface import from_cuda_interface
from pyblasgpu._interop.dlpack import HOST_DEVICE_TYPES, from_dlpack
from pyblasgpu._interop.loan import Loan, torch_stream

Operand: TypeAlias = NDArray[Any] | Array
ShapeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

_MOST_DIMENSIONS = 64  # as in NumPy
_PROTOCOLS = ("__array__", "__array_interface__", "__cuda_array_interface__", "__dlpack__")
# What reading a protocol raises where a part of it is missing, or of the wrong kind.
MALFORMED = (AttributeError, LookupError, OverflowError, SyntaxError)


def as_operand(x: Any, label: str, keep_conjugated: bool = False) -> Operand:
    """Returns a view of `x` where it has memory to share, and else a new array.

    A conjugated view is copied, unless the caller minds its flag.
    """
    if isinstance(x, Array):
        return x if type(x) is Array or keep_conjugated else x.astype(x._dtype)
    operand = x if type(x) is np.ndarray else _convert(x, label)
    if not is_numeric(operand.dtype):
        found = type(x).__name__ if operand.ndim == 0 else f"an array of dtype {operand.dtype}"
        raise TypeError(f"{label} must be a numeric array, not {found}")
    return operand


def to_store_as(dtype: DType | None, x: Any, label: str) -> Operand:
    """Like `as_operand`, but Python's integers go straight to an integer `dtype`, as in NumPy.

    The type that NumPy would find for them alone may round them, or hide that they do not fit.
    """
    operand = as_operand(x, label, keep_conjugated=True)
    if dtype is None or not (is_integral(dtype) and type(x) in (int, list, tuple)):
        return operand
    try:
        return operand if operand.dtype.kind == "c" else np.asarray(x, dtype)
    except (OverflowError, ValueError) as error:
        raise type(error)(f"{label} does not fit {dtype}: {error}") from None


def readable(x: Any, label: str) -> Operand:
    """Like `as_operand`, for a type that the core has. It keeps a conjugated view."""
    operand = as_operand(x, label, keep_conjugated=True)
    if core_type(native(operand.dtype)) is None:
        widest = "complex128" if operand.dtype.kind == "c" else "float64"
        raise TypeError(
            f"{label} is {operand.dtype}, but long double is not supported: "
            f"convert it to {widest} if that is precise enough, or use NumPy"
        )
    return operand


def looks_like_array(x: object) -> bool:
    return isinstance(x, list | tuple) or any(hasattr(x, name) for name in _PROTOCOLS)


def as_shape(shape: Any, label: str) -> Shape:
    try:
        given = itertools.islice(shape, _MOST_DIMENSIONS + 1) if np.iterable(shape) else [shape]
        lengths = tuple(map(operator.index, given))
    except TypeError:
        raise TypeError(
            f"{label} must be an integer or a sequence of them, not {shape!r}"
        ) from None
    if len(lengths) > _MOST_DIMENSIONS:
        raise ValueError(f"{label} has too many lengths: there may be at most {_MOST_DIMENSIONS}")
    if any(length < 0 for length in lengths):
        raise ValueError(f"{label} is {shape!r}, but no length may be negative")
    return lengths


def finish_with(*operands: object) -> None:
    """Orders our work before what another library does with an operand on a stream of its own."""
    for x in operands:
        if isinstance(x, Array) and x._other_stream:
            x._owner.hand_back()


def is_writable(operand: Operand) -> bool:
    return operand._writable if isinstance(operand, Array) else operand.flags.writeable


def is_lazy(x: Any, operation: str) -> bool:
    """Whether "conj" or "neg" is only noted on an array, as in PyTorch, and not done in memory."""
    if isinstance(x, Array):
        return operation == "conj" and type(x) is ConjugatedArray
    is_noted = getattr(x, "is_" + operation, None)
    return is_noted is not None and is_noted() is True


def _convert(x: Any, label: str) -> Operand:
    if hasattr(x, "nnz"):
        raise TypeError(f"{label} is sparse, but must be dense: convert it with .toarray()")
    if hasattr(x, "_mask") and np.ma.is_masked(x):
        raise TypeError(f"{label} has masked elements: give them values with .filled()")
    try:
        return _import(x)
    except (TypeError, BufferError, RuntimeError, *MALFORMED) as error:
        raise TypeError(f"{label} cannot be used as an array: {error}") from error
    except ValueError as error:
        raise ValueError(f"{label} cannot be used as an array: {error}") from error


def _import(x: Any) -> Operand:
    if is_lazy(x, "conj") or is_lazy(x, "neg"):
        x = x.resolve_conj().resolve_neg()
    has_dlpack = hasattr(x, "__dlpack_device__")
    if has_dlpack and (stream := torch_stream(x)):
        return _from_dlpack(x, stream)
    interface = getattr(x, "__cuda_array_interface__", None)
    # Some interfaces, such as JAX's, do not name their stream. DLPack then orders the work.
    if interface is not None and (interface.get("stream") or not has_dlpack):
        return _from_cuda_interface(x, interface)
    if has_dlpack and x.__dlpack_device__()[0] not in HOST_DEVICE_TYPES:
        return _from_dlpack(x, None, _forbids_writing(x, interface))
    if has_dlpack and not hasattr(x, "__array__"):
        return np.from_dlpack(x)
    return np.asarray(x)


def _forbids_writing(x: object, interface: Any) -> bool:
    """An unversioned capsule cannot say. JAX's interface does, but is withheld for some types."""
    if interface is None:
        return hasattr(type(x), "__cuda_array_interface__")
    return bool(interface["data"][1])


def _from_dlpack(lender: object, stream: int | None, read_only: bool = False) -> Array:
    """DLPack never tells the lender's stream. Unless we know it, the lender orders the work."""
    memory, writable = from_dlpack(
        lender, NO_ORDER if stream or is_capturing() else current_stream()
    )
    return borrow(memory, Loan(lender, stream, memory.owner), writable and not read_only)


def _from_cuda_interface(owner: object, interface: dict[str, Any]) -> Array:
    memory, writable, stream = from_cuda_interface(owner, interface)
    return borrow(memory, Loan(owner, stream), writable)
