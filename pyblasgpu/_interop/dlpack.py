"""Shares arrays with other libraries through DLPack, in both directions."""

import contextlib
import ctypes
from typing import Any

import numpy as np

from pyblasgpu._core.bfloat16 import bfloat16, is_bfloat16
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import c_strides

CPU, CUDA = 1, 2
HOST_DEVICE_TYPES = (CPU, 3)  # ordinary and pinned memory
_CUDA_DEVICE_TYPES = (CUDA, 13)  # device and managed memory
_BFLOAT = 4
_VERSIONED = b"dltensor_versioned"
_NUMPY_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
_READ_ONLY, _IS_COPIED = 1, 2


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("type_code", ctypes.c_uint8),
        ("type_bits", ctypes.c_uint8),
        ("type_lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


# Prototypes of our own: those on ctypes.pythonapi are shared with every other library.
_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _request(producer: Any, stream: int) -> object:
    """Asks for a capsule. The producer makes the stream that we name wait for its own work."""
    try:
        return producer.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # a producer from before DLPack 1.0
        return producer.__dlpack__(stream=stream)


def _open(capsule: object) -> tuple[_Tensor, bool]:
    """Returns the tensor in a capsule, and whether it may be written."""
    if type(capsule).__name__ != "PyCapsule":
        raise TypeError(f"its __dlpack__ gives {type(capsule).__name__}, and not a capsule")
    name = _capsule_name(capsule)
    address = _capsule_pointer(capsule, name)
    if name == b"dltensor":
        return _Tensor.from_address(address), True
    if name == _VERSIONED:
        versioned = _VersionedTensor.from_address(address)
        if versioned.major == 1:
            return versioned.tensor, not versioned.flags & _READ_ONLY
    raise TypeError("its DLPack capsule is used up, or of an unknown version")


def _dtype(tensor: _Tensor) -> np.dtype[Any]:
    code, bits = tensor.type_code, tensor.type_bits
    if tensor.type_lanes == 1:
        if (code, bits) == (_BFLOAT, 16):
            return bfloat16()
        if code in _NUMPY_KINDS and bits % 8 == 0:
            with contextlib.suppress(TypeError):  # a complex number of two halves, for one
                return np.dtype(f"{_NUMPY_KINDS[code]}{bits // 8}")
    raise TypeError("NumPy has no counterpart of its element type; convert it to one that it has")


def from_dlpack(producer: Any, stream: int) -> tuple[Region, bool]:
    """Returns a CUDA array's memory, ready for work on `stream`, and whether it is writable."""
    device_type = int(producer.__dlpack_device__()[0])
    if device_type not in _CUDA_DEVICE_TYPES:
        raise TypeError(f"it is not on a CUDA device (its DLPack device type is {device_type})")
    capsule = _request(producer, stream)
    tensor, writable = _open(capsule)
    dtype = _dtype(tensor)
    shape = tuple(tensor.shape[axis] for axis in range(tensor.ndim))
    if tensor.strides:
        strides = tuple(tensor.strides[axis] * dtype.itemsize for axis in range(tensor.ndim))
    else:
        strides = c_strides(shape, dtype.itemsize)
    # A capsule that keeps its name releases the tensor when it dies, so it can be the owner.
    address = tensor.data + tensor.byte_offset
    memory = Region(address, shape, strides, dtype, capsule, on_host=False)
    memory.check_is_possible()
    return memory, writable


def to_capsule(
    x: Region,
    writable: bool,
    is_copy: bool,
    device: tuple[int, int],
    max_version: tuple[int, int] | None,
) -> object:
    """Has NumPy export the memory, which it never touches, and corrects what NumPy cannot know.

    So the capsule's destructors are NumPy's. Ours would be Python, which is not safe to run from
    wherever a consumer lets go.
    """
    array: Any = np.empty(x.shape, x.dtype) if 0 in x.shape else x.as_numpy()
    if is_bfloat16(x.dtype):
        array = array.view(np.uint16)
    if not writable:
        array.flags.writeable = False
    try:
        capsule = array.__dlpack__(max_version=max_version)
    except TypeError:  # NumPy before 2.1
        capsule = array.__dlpack__()
    except OverflowError:
        raise ValueError(f"max_version is {max_version}, which is no version of DLPack") from None
    tensor, _ = _open(capsule)
    tensor.device_type, tensor.device_id = device
    if device[0] == CUDA:
        tensor.data = x.address
    if is_bfloat16(x.dtype):
        tensor.type_code = _BFLOAT
    if is_copy and _capsule_name(capsule) == _VERSIONED:
        _VersionedTensor.from_address(_capsule_pointer(capsule, _VERSIONED)).flags |= _IS_COPIED
    return capsule
