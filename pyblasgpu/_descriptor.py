"""Describes regions to `blasgpu_gemm_ex`, which reads and writes them where they lie."""

import math
from typing import Any

import numpy as np

from pyblasgpu._library import ffi, lib
from pyblasgpu._region import Region
from pyblasgpu._strides import is_nested

_OUTPUT_TYPES: dict[np.dtype[Any], int] = {
    np.dtype(np.float32): lib.BLASGPU_TYPE_F32,
    np.dtype(np.float64): lib.BLASGPU_TYPE_F64,
}
_INPUT_TYPES: dict[np.dtype[Any], int] = {
    **_OUTPUT_TYPES,
    np.dtype(np.float16): lib.BLASGPU_TYPE_F16,
    np.dtype(np.bool_): lib.BLASGPU_TYPE_U8,
    **{
        np.dtype(f"{kind}{bits // 8}"): getattr(lib, f"BLASGPU_TYPE_{kind.upper()}{bits}")
        for kind in "iu"
        for bits in (8, 16, 32, 64)
    },
}

_DESCRIPTOR = ffi.typeof("blasgpu_gemm_desc *")
_DESCRIPTOR_SIZE = ffi.sizeof(_DESCRIPTOR.item)
_POINTER, _STRIDES, _SCALARS = map(ffi.typeof, ("void *", "int64_t[2]", "float[2]"))


def core_can_read(x: Region) -> bool:
    """Whether the core takes each matrix of `x` as an input."""
    if 0 in x.shape:
        return True
    itemsize = x.dtype.itemsize
    if x.dtype not in _INPUT_TYPES or (x.address % itemsize and not x.on_host):
        return False
    if math.gcd(*x.strides) % itemsize == 0:  # the usual case, found quickly
        return True
    return not any(s % itemsize and n > 1 for n, s in zip(x.shape, x.strides, strict=True))


def core_can_write(x: Region) -> bool:
    if 0 in x.shape:
        return True
    nested = is_nested(x.shape[-2:], x.strides[-2:], x.dtype.itemsize)
    return nested and x.dtype in _OUTPUT_TYPES and core_can_read(x)


def new_descriptor(m: int, n: int, k: int) -> Any:
    """Returns a `blasgpu_gemm_desc *` for single precision, with every other field's default."""
    desc = ffi.new(_DESCRIPTOR)
    desc.size, desc.compute_type = _DESCRIPTOR_SIZE, lib.BLASGPU_TYPE_F32
    desc.m, desc.n, desc.k = m, n, k
    return desc


class Descriptor:
    """d = alpha a b + beta c, for the first matrix of each region."""

    def __init__(
        self, alpha: float, a: Region, b: Region, beta: float, c: Region | None, d: Region
    ) -> None:
        # A pointer in a struct does not keep its target alive, so these attributes do.
        self._scalars = ffi.new(_SCALARS, (alpha, beta))
        self._strides: list[Any] = []
        self.sizes = a.shape[-2], b.shape[-1], a.shape[-1]
        self.pointer = desc = new_descriptor(*self.sizes)
        desc.alpha, desc.beta = self._scalars, self._scalars + 1
        desc.a_type, desc.a_strides = self._describe(a)
        desc.b_type, desc.b_strides = self._describe(b)
        desc.d_type, desc.d_strides = self._describe(d)
        self.move_to(a.address, b.address, d.address)
        if c:
            desc.c_type, desc.c_strides = self._describe(c)
            desc.c = ffi.cast(_POINTER, c.address)

    def move_to(self, a: int, b: int, d: int) -> None:
        """Points at other matrices of the same form."""
        desc, cast = self.pointer, ffi.cast
        desc.a, desc.b, desc.d = cast(_POINTER, a), cast(_POINTER, b), cast(_POINTER, d)

    def _describe(self, x: Region) -> tuple[int, Any]:
        if 0 in x.shape:
            return lib.BLASGPU_TYPE_DEFAULT, ffi.NULL
        steps = [stride // x.dtype.itemsize for stride in x.strides[-2:]]
        self._strides.append(ffi.new(_STRIDES, steps))
        return _INPUT_TYPES[x.dtype], self._strides[-1]
