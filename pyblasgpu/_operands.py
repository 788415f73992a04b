"""Turns what callers pass into NumPy arrays and Arrays.

A `label` such as "matmul: a" names the function and the argument in error messages.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyblasgpu._array import Array, upload, view
from pyblasgpu._context import current_stream, wait_for_stream
from pyblasgpu._dlpack import HOST_DEVICE_TYPES, from_dlpack
from pyblasgpu._strides import c_strides

Operand: TypeAlias = NDArray[Any] | Array

_NUMERIC_KINDS = "biufc"


def asarray(x: Any, dtype: DTypeLike | None = None) -> Array:
    """Returns `x` as an Array in GPU memory, or in host memory where there is no GPU.

    Host data is copied. A device array of another library is shared, unless `dtype` converts it.

    Args:
        x: A NumPy array, anything that NumPy can make one from, or a device array.
        dtype: The type of the elements. The default is that of `x`.
    """
    operand = as_operand(x, "asarray: x")
    target = operand.dtype if dtype is None else numeric_dtype(dtype, "asarray: dtype")
    if isinstance(operand, Array) and operand.dtype == target:
        return operand
    return upload(operand, target)


def as_operand(x: Any, label: str) -> Operand:
    """Returns a view of `x` where it has memory to share, and else a new NumPy array."""
    if type(x) is Array:
        return x
    operand = x if type(x) is np.ndarray else _convert(x, label)
    if operand.dtype.kind not in _NUMERIC_KINDS:
        found = type(x).__name__ if operand.ndim == 0 else f"an array of dtype {operand.dtype}"
        raise TypeError(f"{label} must be a numeric array, not {found}")
    return operand


def numeric_dtype(dtype: DTypeLike, label: str) -> np.dtype[Any]:
    try:
        element = np.dtype(dtype)
    except TypeError as error:
        raise TypeError(f"{label} must be numeric: {error}") from None
    if element.kind not in _NUMERIC_KINDS:
        raise TypeError(f"{label} must be numeric, not {element}")
    return element


def is_writable(operand: Operand) -> bool:
    return operand._writable if isinstance(operand, Array) else operand.flags.writeable


def _convert(x: Any, label: str) -> Operand:
    if hasattr(x, "nnz"):
        raise TypeError(f"{label} is sparse, but must be dense: convert it with .toarray()")
    if hasattr(x, "_mask") and np.ma.is_masked(x):
        raise TypeError(f"{label} has masked elements: give them values with .filled()")
    try:
        return _import(x)
    except (TypeError, BufferError, RuntimeError) as error:
        raise TypeError(f"{label} cannot be used as an array: {error}") from error
    except ValueError as error:
        raise ValueError(f"{label} cannot be used as an array: {error}") from error


def _import(x: Any) -> Operand:
    interface = getattr(x, "__cuda_array_interface__", None)
    has_dlpack = hasattr(x, "__dlpack_device__")
    # Some interfaces, such as PyTorch's, do not name their stream. DLPack then orders the work.
    if interface is not None and (interface.get("stream") or not has_dlpack):
        return _from_cuda_interface(x, interface)
    if has_dlpack and x.__dlpack_device__()[0] not in HOST_DEVICE_TYPES:
        return from_dlpack(x)
    if has_dlpack and not hasattr(x, "__array__"):
        return np.from_dlpack(x)
    return np.asarray(x)


def _from_cuda_interface(owner: object, interface: dict[str, Any]) -> Array:
    if interface.get("mask") is not None:
        raise TypeError("it has a mask")
    dtype = np.dtype(interface["typestr"])
    shape = tuple(map(int, interface["shape"]))
    strides = tuple(map(int, interface.get("strides") or c_strides(shape, dtype.itemsize)))
    address, read_only = interface["data"]
    stream = interface.get("stream")
    other_stream = stream != current_stream()
    if other_stream and stream is not None:
        wait_for_stream(stream)
    return view(
        address or 0,
        shape,
        strides,
        dtype,
        owner,
        writable=not read_only,
        other_stream=other_stream,
    )
