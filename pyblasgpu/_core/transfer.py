"""Copies between regions of any place, strides and type, in bounded extra memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._core.bfloat16 import STAND_IN, convert
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, lib
from pyblasgpu._core.memory import pointer_to
from pyblasgpu._core.region import Region

# The most that any one host temporary holds.
BLOCK_BYTES = 32 * 2**20


def copy(target: Region, source: Region) -> None:
    """Converts as `astype` does. The two have the same shape, and must not overlap."""
    if 0 in target.shape:
        return
    if target.on_host and source.on_host:
        _copy_on_host(target.as_numpy(), source.as_numpy())
    elif target.lies_like(source) and not target.has_gaps():
        _copy_span(target, source)
    else:
        _copy_through_mirror(target, source)


def _copy_on_host(target: NDArray[Any], source: NDArray[Any]) -> None:
    if (target.dtype == STAND_IN) == (source.dtype == STAND_IN):
        np.copyto(target, source, casting="unsafe")
    else:
        convert(target, source)


def _copy_through_mirror(target: Region, source: Region) -> None:
    """The core copies only runs of bytes, so NumPy works on a host copy of the device's bytes."""
    remote = source if target.on_host else target
    low, high = remote.span()
    if high - low > BLOCK_BYTES:
        reaches = [(n - 1) * abs(s) for n, s in zip(remote.shape, remote.strides, strict=True)]
        axis = reaches.index(max(reaches))
        half = -(-remote.shape[axis] // 2)
        for start in (0, half):
            copy(target.cut(axis, start, half), source.cut(axis, start, half))
        return

    memory = np.empty(high - low, np.uint8)
    address = memory.ctypes.data + remote.address - low
    mirror = Region(address, remote.shape, remote.strides, remote.dtype, memory, on_host=True)
    if remote is source:
        _copy_span(mirror, source)
        copy(target, mirror)
    else:
        if target.has_gaps():  # they go down and come back as they were
            _copy_span(mirror, target)
        copy(mirror, source)
        _copy_span(target, mirror)


def _copy_span(target: Region, source: Region) -> None:
    (to, _), (start, end) = target.span(), source.span()
    check(lib.blasgpu_copy(DEFAULT_CONTEXT, pointer_to(to), pointer_to(start), end - start))
