"""Which arrays the core's views can describe, and copies of those that they cannot."""

import numpy as np

from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import has_whole_steps, is_nested
from pyblasgpu._core.transfer import copy
from pyblasgpu._core.types import DType, core_type, part_size


def core_can_read(x: Region, compute: DType | None = None) -> bool:
    """It has no long double or swapped bytes, and converts nothing from complex to real."""
    if core_type(x.dtype) is None or (not x.on_host and x.address % part_size(x.dtype)):
        return False
    keeps_kind = compute is None or compute.kind in "bc" or x.dtype.kind != "c"
    return keeps_kind and has_whole_steps(x.shape, x.strides, x.dtype.itemsize)


def core_can_write(x: Region) -> bool:
    """It writes no elements that may share memory."""
    is_distinct = 0 in x.shape or is_nested(x.shape, x.strides, x.dtype.itemsize)
    return is_distinct and core_can_read(x)


def host_array_like(x: Region, dtype: DType) -> Region:
    """Allocates a packed array, whose matrices lie as those of `x` do, for a quick copy."""
    if len(x.shape) > 1 and abs(x.strides[-2]) < abs(x.strides[-1]):
        return host_array_like(x.with_matrices_transposed(), dtype).with_matrices_transposed()
    return Region.of(np.empty(x.shape, dtype))


def host_copy(x: Region, dtype: DType) -> Region:
    converted = host_array_like(x, dtype)
    copy(converted, x)
    return converted.conj() if x.conjugated else converted
