"""Element types: which ones the core knows, and which one a product is computed in."""

import functools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._core.bfloat16 import STAND_IN, bfloat16, is_bfloat16
from pyblasgpu._core.library import lib

DType: TypeAlias = np.dtype[Any]

BOOL: DType = np.dtype(np.bool_)
INT64: DType = np.dtype(np.int64)
_FLOAT32, FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)
_KINDS = "buifc"  # each can hold those before it
_CORE_TYPES: dict[DType, int] = {
    np.dtype(np.bool_): lib.BLASGPU_TYPE_BOOL,
    np.dtype(np.complex64): lib.BLASGPU_TYPE_COMPLEX_F32,
    np.dtype(np.complex128): lib.BLASGPU_TYPE_COMPLEX_F64,
    **{
        np.dtype(f"{kind}{bits // 8}"): getattr(lib, f"BLASGPU_TYPE_{kind.upper()}{bits}")
        for kind in "iuf"
        for bits in (8, 16, 32, 64)
        if (kind, bits) != ("f", 8)
    },
}


@functools.lru_cache
def core_type(dtype: DType) -> int | None:
    """Returns the `blasgpu_type` that is stored as `dtype` is, if there is one."""
    if known := _CORE_TYPES.get(dtype):
        return known
    return int(lib.BLASGPU_TYPE_BF16) if dtype.isnative and is_bfloat16(dtype) else None


def kind_of(dtype: DType) -> str:
    """NumPy's letter for the kind of a type, but with bfloat16 among the floats."""
    return "f" if is_bfloat16(dtype) else dtype.kind


def is_numeric(dtype: DType) -> bool:
    return dtype.kind in _KINDS or is_bfloat16(dtype)


def is_integral(dtype: DType) -> bool:
    return dtype.kind in "biu"


def floating(dtype: DType) -> DType:
    """The type of a quotient, a root or a norm."""
    return FLOAT64 if is_integral(dtype) else native(dtype)


def as_dtype(dtype: DTypeLike | None, label: str) -> DType:
    """Reads an argument, which `label` names in errors."""
    if isinstance(dtype, str) and dtype == "bfloat16":
        return bfloat16()
    try:
        return np.dtype(dtype)
    except (TypeError, ValueError, SyntaxError, OverflowError) as error:
        raise TypeError(f"{label} must be numeric: {error}") from None


def numeric_dtype(dtype: DTypeLike, label: str) -> DType:
    element = as_dtype(dtype, label)
    if not is_numeric(element):
        raise TypeError(f"{label} must be numeric, not {element}")
    return element


def name_of(dtype: DType) -> str:
    return "bfloat16" if dtype == STAND_IN else str(dtype)


def native(dtype: DType) -> DType:
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def host_type(dtype: DType) -> DType:
    """The type in which NumPy can use the values."""
    return _FLOAT32 if dtype == STAND_IN else dtype


def part_size(dtype: DType) -> int:
    """The bytes of a real number, or of either part of a complex one."""
    return dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize


def real_type(dtype: DType) -> DType:
    """The type of a real number, or of either part of a complex one."""
    return np.dtype(f"{dtype.byteorder}f{part_size(dtype)}") if dtype.kind == "c" else dtype


def sum_type(compute: DType) -> DType:
    """The type of a product's sums and scalars."""
    return _FLOAT32 if compute.itemsize == 2 and not is_integral(compute) else compute


@functools.lru_cache
def can_hold(output: DType, compute: DType) -> bool:
    """NumPy's same_kind rule."""
    return _KINDS.index(kind_of(output)) >= _KINDS.index(kind_of(compute))


@functools.lru_cache
def promote(a: DType, b: DType) -> DType:
    """NumPy's promotion and that of ml_dtypes."""
    for half, other in ((a, b), (b, a)):
        if is_bfloat16(half):
            fits = is_bfloat16(other) or other.itemsize == 1
            return native(half) if fits else np.promote_types(_FLOAT32, other)
    return np.promote_types(a, b)
