"""Finds the way to read whatever a caller passes as an array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._core.streams import NO_ORDER, current_stream, is_capturing
from pyblasgpu._interop import cupy, torch
from pyblasgpu._interop.cuda_interface import from_cuda_interface
from pyblasgpu._interop.dlpack import HOST_DEVICE_TYPES, from_dlpack
from pyblasgpu._interop.loan import Lent, Loan

# What reading a protocol raises where a part of it is missing, or of the wrong kind.
MALFORMED = (AttributeError, LookupError, OverflowError, SyntaxError)


def read(x: Any, label: str) -> NDArray[Any] | Lent:
    """Returns host data as an ndarray, and a device array's memory. `label` names it in errors."""
    if lent := torch.read(x) or cupy.read(x):
        return lent
    if hasattr(x, "nnz"):
        raise TypeError(f"{label} is sparse, but must be dense: convert it with .toarray()")
    if hasattr(x, "_mask") and np.ma.is_masked(x):
        raise TypeError(f"{label} has masked elements: give them values with .filled()")
    try:
        if is_lazy(x, "conj") or is_lazy(x, "neg"):
            x = x.resolve_conj().resolve_neg()
        return _by_protocol(x)
    except (TypeError, BufferError, RuntimeError, *MALFORMED) as error:
        raise TypeError(f"{label} cannot be used as an array: {error}") from error
    except ValueError as error:
        raise ValueError(f"{label} cannot be used as an array: {error}") from error


def is_lent(x: object) -> bool:
    """Whether it has a protocol that shares its memory, on the host or a device."""
    return hasattr(x, "__dlpack__") or hasattr(x, "__cuda_array_interface__")


def is_lazy(x: Any, operation: str) -> bool:
    """Whether "conj" or "neg" is only noted on an array, as in PyTorch, and not done in memory."""
    is_noted = getattr(x, "is_" + operation, None)
    return is_noted is not None and is_noted() is True


def _by_protocol(x: Any) -> NDArray[Any] | Lent:
    if torch.is_cuda_tensor(x):  # neither protocol names its stream
        memory, writable = from_dlpack(x, NO_ORDER)
        return memory, writable, Loan(x, torch.stream_of(x), torch.stream_of, memory.owner)
    has_dlpack = hasattr(x, "__dlpack_device__")
    interface = getattr(x, "__cuda_array_interface__", None)
    # Some interfaces, such as JAX's, do not name their stream. DLPack then orders the work.
    if interface is not None and (interface.get("stream") or not has_dlpack):
        memory, writable, stream = from_cuda_interface(x, interface)
        return memory, writable, Loan(x, stream, _stream_in_interface)
    if has_dlpack and x.__dlpack_device__()[0] not in HOST_DEVICE_TYPES:
        memory, writable = from_dlpack(x, NO_ORDER if is_capturing() else current_stream())
        loan = Loan(x, None, _stream_in_interface, memory.owner)
        return memory, writable and not _forbids_writing(x, interface), loan
    if has_dlpack and not hasattr(x, "__array__"):
        return np.from_dlpack(x)
    return np.asarray(x)


def _stream_in_interface(x: Any) -> Any:
    return x.__cuda_array_interface__.get("stream")


def _forbids_writing(x: object, interface: Any) -> bool:
    """An unversioned capsule cannot say. JAX's interface does, but is withheld for some types."""
    if interface is None:
        return hasattr(type(x), "__cuda_array_interface__")
    return bool(interface["data"][1])
