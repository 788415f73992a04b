"""Copies and conversions into Arrays and out of them, on the device wherever the core can."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import (
    Array,
    conjugate_view,
    has_fortran_order,
    region_of,
    result_maker,
    upload,
)
from pyblasgpu._array.elementwise import CORE_DIMENSIONS, core_can_address, kernel_for
from pyblasgpu._array.form import Form, common_device, packed_form
from pyblasgpu._array.operands import Operand, finish_with, to_store_as
from pyblasgpu._core import transfer as _transfer
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib, quick_ffi
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.region import Region
from pyblasgpu._core.settings import options
from pyblasgpu._core.strides import Shape, broadcast_strides, byte_span, is_nested
from pyblasgpu._core.types import DType, host_type, kind_of, name_of, native, number_packer

_NULL = ffi.NULL
_LABEL = "a[...] = b"
_FLOAT32 = np.dtype(np.float32)
_MOST_WASTED_BYTES = 2**20  # in the gaps of a view that is downloaded whole


def check_target(label: str, x: Form) -> None:
    if x.conjugated:
        raise ValueError(f"{label} is a conjugated view, which cannot be written")
    if not x.writable:
        raise ValueError(f"{label} is read-only")
    if x.nbytes and not is_nested(x.shape, x.strides, x.dtype.itemsize):
        raise ValueError(f"{label} has strides {x.strides}, so its elements may share memory")


def addressable(x: Array) -> Array:
    """Returns `x`, or a copy if the core cannot read it where it lies."""
    return x if core_can_address(x._form) else x.astype(x._dtype)


def apart_from(target: Array, x: Array) -> Array:
    """Returns `x`, or a copy if writing to `target` may change it."""
    return x.copy() if region_of(x).may_overlap(region_of(target)) else x


def assign(target: Array, value: Any) -> None:
    """Does `target[...] = value`, with NumPy's broadcasting."""
    source: Operand = value
    if not isinstance(value, Array):
        source = to_store_as(target._dtype, value, f"{_LABEL}: b")
    _check_assignment(target._form, source.shape, source.dtype)
    if not isinstance(source, Array):
        if source.size == 1 and _core_can_write(target._form):  # a graph can record this
            _fill(target._form, target, source.astype(host_type(native(source.dtype))).item())
            finish_with(target)
            return
        source = upload(source, target._dtype, target)
    common_device(_LABEL, target._form, source._form)
    if source._form is target._form and source._pointer == target._pointer:
        return  # the last step of `x[i] += y`
    minds_overlap = target.ndim <= CORE_DIMENSIONS and _core_can_copy(target._form, source._form)
    _copy(_LABEL, target, source if minds_overlap else apart_from(target, source))


@functools.lru_cache(1024)
def _check_assignment(target: Form, shape: Shape, dtype: DType) -> None:
    check_target(f"{_LABEL}: a", target)
    if dtype.kind == "c" and target.dtype.kind != "c":
        raise TypeError(f"{_LABEL}: a is {name_of(target.dtype)}, which cannot hold {dtype} values")
    lengths = zip(reversed(shape), reversed(target.shape), strict=False)
    if len(shape) > len(target.shape) or any(ours not in (1, theirs) for ours, theirs in lengths):
        raise ValueError(
            f"{_LABEL}: a has shape {target.shape} and b has shape {shape}, "
            "which does not broadcast to it"
        )


def converted(x: Array, dtype: DType, fortran: bool) -> Array:
    """Returns a packed copy beside `x`."""
    result = result_maker(x._shape, native(dtype), x, fortran=fortran)()
    _copy("copy", result, x)
    return result


def cleared(x: Array) -> Array:
    """Sets every byte of a new Array to 0. It counts as floats, for the core writes no integers."""
    if x.size:
        words = packed_form((-(-x.nbytes // 4),), _FLOAT32, x._device)
        _fill(words, x, 0)
    return x


def download(x: Array) -> NDArray[Any]:
    result = np.empty(x._shape, host_type(x._dtype), "F" if has_fortran_order(x) else "C")
    if x._dtype.kind != "V" and result.strides == x._strides:  # as for a solver's residual
        at_result = quick_ffi.from_buffer(result.ravel("K"))
        status = lib.blasgpu_copy(DEFAULT_CONTEXT, at_result, x._pointer, result.nbytes)
        check_as(status, "get", None)
    else:
        _transfer.copy(Region.of(result), region_of(_without_wide_gaps(x)))
    if x._form.conjugated:
        np.conjugate(result, out=result)
    return result


def _without_wide_gaps(x: Array) -> Array:
    """A download takes the gaps between the elements along, so a thin view is packed first."""
    low, high = byte_span(x._shape, x._strides, x._dtype.itemsize)
    is_thin = high - low > 2 * x.nbytes + _MOST_WASTED_BYTES
    if not (is_thin and x._device != HOST and _core_can_write(x._form)):
        return x
    with options(backend="cuda", device=x._device):
        return (conjugate_view(x) if x._form.conjugated else x).copy()


def _core_can_write(x: Form) -> bool:
    return kind_of(x.dtype) in "fc" and core_can_address(x)


@functools.lru_cache(1024)
def _core_can_copy(target: Form, source: Form) -> bool:
    keeps_kind = target.dtype.kind == "c" or source.dtype.kind != "c"
    return keeps_kind and _core_can_write(target) and core_can_address(source)


def _fill(form: Form, target: Array, number: complex) -> None:
    function, desc = kernel_for(lib.BLASGPU_MULTIPLY, None, None, form)
    packed = number_packer(form.dtype)(number)
    status = function(DEFAULT_CONTEXT, desc, packed, _NULL, _NULL, _NULL, target._pointer)
    check_as(status, _LABEL, "a")


def _copy(label: str, target: Array, source: Array) -> None:
    try:
        if _core_can_copy(target._form, source._form):
            function, desc = kernel_for(lib.BLASGPU_MULTIPLY, source._form, None, target._form)
            operands = _NULL, source._pointer, _NULL, _NULL, target._pointer
            check_as(function(DEFAULT_CONTEXT, desc, *operands), label, None)
        else:
            values = region_of(source.get() if source._form.conjugated else source)
            strides = broadcast_strides(values.shape, values.strides, target._shape)
            _transfer.copy(region_of(target), values.view(target._shape, strides))
    finally:
        finish_with(target, source)
