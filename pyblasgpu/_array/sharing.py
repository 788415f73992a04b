"""Lends an Array's memory to other libraries, through DLPack or `__cuda_array_interface__`."""

import operator
from typing import Any

from pyblasgpu._array.base import ArrayBase, region_of
from pyblasgpu._array.copying import converted, download
from pyblasgpu._core.bfloat16 import is_bfloat16
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.pool import share_block
from pyblasgpu._core.region import Region
from pyblasgpu._core.streams import DEFAULT_STREAM, NO_ORDER, current_stream, finish_before
from pyblasgpu._core.strides import c_strides
from pyblasgpu._interop import dlpack
from pyblasgpu._interop.loan import Loan

_ON_HOST = (dlpack.CPU, 0)


def dlpack_device(x: ArrayBase) -> tuple[int, int]:
    return _ON_HOST if x._form.device == HOST else (dlpack.CUDA, x._form.device)


def to_dlpack(
    x: ArrayBase,
    device: tuple[int, int],
    stream: int | None,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> object:
    if not isinstance(dl_device, tuple | list | None):
        raise TypeError(f"__dlpack__: dl_device must be a pair, not {type(dl_device).__name__}")
    if stream is not None and not NO_ORDER <= (stream := operator.index(stream)) < 2**64:
        raise ValueError(f"__dlpack__: stream is {stream}, which is not a cudaStream_t")
    # A consumer that works on a GPU names its stream, as PyTorch and CuPy do. One that names
    # neither a stream nor a device, as NumPy does, can be sure to read a copy only on the host.
    if dl_device is None and stream is None and copy:
        dl_device = _ON_HOST
    if dl_device is not None and tuple(dl_device) != device:
        if tuple(dl_device) != _ON_HOST or copy is False:
            raise BufferError(
                f"__dlpack__: dl_device is {dl_device}, but an Array on {x.device} can only "
                "be shared there, or copied to the host"
            )
        return dlpack.to_capsule(Region.of(download(x)), True, True, _ON_HOST, max_version)
    if copy:
        x = converted(x, x.dtype)
    _share(x)
    if device[0] == dlpack.CUDA and stream != NO_ORDER:
        finish_before(stream or DEFAULT_STREAM)
    return dlpack.to_capsule(region_of(x), x._form.writable, bool(copy), device, max_version)


def cuda_array_interface(x: ArrayBase) -> dict[str, Any]:
    if x._form.device == HOST and x._pointer:
        raise AttributeError("this Array is in host memory, and has no CUDA array interface")
    _share(x)
    return {
        "version": 3,
        "shape": x.shape,
        "strides": None if x.strides == c_strides(x.shape, x.dtype.itemsize) else x.strides,
        "typestr": "<V2" if is_bfloat16(x.dtype) else x.dtype.str,  # as in PyTorch
        "data": (x._address if x.size else 0, not x._form.writable),
        "stream": current_stream(),
    }


def _share(x: ArrayBase) -> None:
    if x._form.conjugated:
        raise BufferError("no protocol can share a conjugated view: share its .copy()")
    if not isinstance(x._owner, Loan):
        share_block(x._owner)
