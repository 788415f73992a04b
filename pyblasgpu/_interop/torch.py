"""Reads a CUDA tensor of PyTorch directly, since its protocols take longer than a small product."""

import functools
import sys
from typing import Any

import numpy as np

from pyblasgpu._core.bfloat16 import bfloat16
from pyblasgpu._core.region import Region
from pyblasgpu._core.streams import DEFAULT_STREAM
from pyblasgpu._core.types import DType
from pyblasgpu._interop.loan import Lent, Loan

_NUMPY_NAMES = {np.dtype(code).name for code in "?bhilBHILefdFD"}


def is_cuda_tensor(x: Any) -> bool:
    torch = sys.modules.get("torch")
    return bool(torch and isinstance(x, torch.Tensor) and x.is_cuda)


def stream_of(x: Any) -> int:
    """PyTorch's current stream on the tensor's GPU."""
    return _stream_on(x.get_device())


def _stream_on(device: int) -> int:
    """The public function would build an object for it."""
    raw: int = sys.modules["torch"]._C._cuda_getCurrentRawStream(device)
    return raw or DEFAULT_STREAM


def read(x: Any) -> Lent | None:
    """Returns None for all but an ordinary CUDA tensor. DLPack serves or refuses the others."""
    torch = sys.modules.get("torch")
    if not (torch and type(x) is torch.Tensor and x.is_cuda) or torch.version.hip:
        return None
    dtype = _numpy_type(x.dtype)
    if dtype is None or x.requires_grad or x.layout is not torch.strided:
        return None
    if x.is_nested or x.is_neg() or (dtype.kind == "c" and x.is_conj()):
        return None
    try:
        storage, address = x.untyped_storage(), x.data_ptr()  # it may be given another storage
    except RuntimeError:  # as inside vmap
        return None
    strides = tuple(map(dtype.itemsize.__mul__, x.stride()))
    memory = Region(address, tuple(x.shape), strides, dtype, storage, False)
    device = x.get_device()
    stream = _stream_on(device)
    return memory, True, Loan(x, stream, stream_of, storage, device if address else None)


@functools.cache
def _numpy_type(dtype: object) -> DType | None:
    name = str(dtype).removeprefix("torch.")
    if name == "bfloat16":
        return bfloat16()
    return np.dtype(name) if name in _NUMPY_NAMES else None
