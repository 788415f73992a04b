"""Reads another library's `__cuda_array_interface__`, and refuses one that is malformed."""

import operator
from typing import Any

import numpy as np

from pyblasgpu._core.bfloat16 import bfloat16
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import c_strides

_ADDRESSES = range(2**64)


def from_cuda_interface(owner: object, interface: Any) -> tuple[Region, bool, int | None]:
    """Returns the memory, whether it is writable, and its stream if that is named."""
    if interface.get("mask") is not None:
        raise TypeError("it has a mask")
    for field in ("shape", "typestr", "data"):
        if interface.get(field) is None:
            raise TypeError(f"its __cuda_array_interface__ has no {field}")
    dtype = np.dtype(interface["typestr"])
    if dtype == "V2" and "bfloat16" in str(getattr(owner, "dtype", "")):
        dtype = bfloat16()  # which the interface has no name for
    shape = tuple(map(operator.index, interface["shape"]))
    strides = tuple(
        map(operator.index, interface.get("strides") or c_strides(shape, dtype.itemsize))
    )
    (address, read_only), stream = interface["data"], interface.get("stream")
    if stream is not None and operator.index(stream) not in _ADDRESSES:
        raise ValueError(f"its stream is {stream}, which is not a cudaStream_t")
    memory = Region(operator.index(address or 0), shape, strides, dtype, owner, on_host=False)
    memory.check_is_possible()
    return memory, not read_only, stream
