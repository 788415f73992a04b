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
    """PyTorch's current stream on the tensor's GPU. The public function builds an object for it."""
    raw: int = sys.modules["torch"]._C._cuda_getCurrentRawStream(x.get_device())
    return raw or DEFAULT_STREAM


def read(x: Any) -> Lent | None:
    """Returns None for all but an ordinary CUDA tensor. DLPack serves or refuses the others."""
    torch = sys.modules.get("torch")
    if not (torch and type(x) is torch.Tensor and x.is_cuda) or torch.version.hip:
        return None
    dtype = _numpy_type(x.dtype)
    if dtype is None or x.requires_grad or x.layout is not torch.strided:
        return None
    strides = tuple([step * dtype.itemsize for step in x.stride()])
    storage = x.untyped_storage()  # the tensor may be given another
    memory = Region(x.data_ptr(), tuple(x.shape), strides, dtype, storage, on_host=False)
    return memory, True, Loan(x, stream_of(x), stream_of, storage)


@functools.cache
def _numpy_type(dtype: object) -> DType | None:
    name = str(dtype).removeprefix("torch.")
    if name == "bfloat16":
        return bfloat16()
    return np.dtype(name) if name in _NUMPY_NAMES else None
