"""Copies and conversions into Arrays and out of them, on the device wherever the core can."""

import functools
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.base import (
    ArrayBase,
    Kind,
    Operand,
    conjugate_view,
    finish_with,
    has_fortran_order,
    maker,
    region_of,
)
from pyblasgpu._array.form import Form, check_one_gpu
from pyblasgpu._array.plans import find, keep
from pyblasgpu._array.preparing import prepare_simple
from pyblasgpu._core import transfer
from pyblasgpu._core.calls import map_call
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.region import Region
from pyblasgpu._core.settings import options
from pyblasgpu._core.strides import Shape, broadcast_shape, broadcast_strides, byte_span, is_nested
from pyblasgpu._core.types import DType, host_type, is_integral, name_of, native
from pyblasgpu._core.usable import core_can_read, core_can_write

ASSIGNMENT = "a[...] = b"
_COPY = "copy"  # tells such a plan from those of the function that the label names
_Operand = TypeVar("_Operand", bound=Operand)
_FLOAT32 = np.dtype(np.float32)
_MOST_WASTED_BYTES = 2**20  # in the gaps of a view that is downloaded whole


def check_target(label: str, x: Form) -> None:
    if x.conjugated:
        raise ValueError(f"{label} is a conjugated view, which cannot be written")
    if not x.writable:
        raise ValueError(f"{label} is read-only")
    if x.nbytes and not is_nested(x.shape, x.strides, x.dtype.itemsize):
        raise ValueError(f"{label} has strides {x.strides}, so its elements may share memory")


def check_update(label: str, x: ArrayBase) -> None:
    """For a change that only the core can make."""
    check_target(label, x._form)
    if not x._form.is_usable:
        raise ValueError(f"{label} is misaligned or byte-swapped: work on its .copy()")


def assign(target: ArrayBase, source: Operand) -> None:
    """Does `target[...] = source`, with NumPy's broadcasting."""
    if source.ndim > target.ndim:
        source = without_leading_ones(source, target.ndim)
    _check_assignment(target._form, source.shape, source.dtype)
    if isinstance(source, ArrayBase):
        check_one_gpu(ASSIGNMENT, target._form, source._form)
        # It is the same view in the last step of `x[i] += y`.
        if source._form is not target._form or source._pointer != target._pointer:
            copy(ASSIGNMENT, target, source)
    elif source.size == 1 and core_can_write(region_of(target)):  # a graph can record this
        _map_copy(ASSIGNMENT, target, number_for(target.dtype, source))
    else:
        copy(ASSIGNMENT, target, converted(source, target.dtype, beside=target))


def without_leading_ones(x: _Operand, rank: int) -> _Operand:
    """As in NumPy, a value may have more axes than its target, if they have length 1."""
    extra = max(x.ndim - rank, 0)
    if x.shape[:extra] != (1,) * extra:
        return x
    if isinstance(x, ArrayBase):
        return x._view(x.shape[extra:], x.strides[extra:])
    return cast(_Operand, x.reshape(x.shape[extra:]))


def number_for(dtype: DType, x: NDArray[Any]) -> Any:
    """The only element of `x`, as a number that the core will store in that type as NumPy would."""
    if is_integral(dtype):
        return x.astype(dtype).flat[0]
    number = x.astype(host_type(native(x.dtype))).item()
    return complex(number) if x.dtype.kind == "c" else float(number)


def check_values(target: Shape, target_type: DType, shape: Shape, dtype: DType) -> None:
    if dtype.kind == "c" and target_type.kind != "c":
        given = name_of(target_type)
        raise TypeError(f"{ASSIGNMENT}: a is {given}, which cannot hold {dtype} values")
    if broadcast_shape(shape, target) != target:
        raise ValueError(
            f"{ASSIGNMENT}: a has shape {target} and b has shape {shape}, "
            "which does not broadcast to it"
        )


@functools.lru_cache(1024)
def _check_assignment(target: Form, shape: Shape, dtype: DType) -> None:
    check_target(f"{ASSIGNMENT}: a", target)
    check_values(target.shape, target.dtype, shape, dtype)


def converted(x: Operand, dtype: DType, fortran: bool | None = None, beside: object = None) -> Any:
    """Returns a packed copy, on the host if there is no Array. The default order is that of x."""
    fortran = has_fortran_order(x) if fortran is None else fortran
    result = maker(x.shape, native(dtype), x, beside, fortran=fortran)()
    copy("copy", result, x)
    return result


def usable(x: _Operand) -> _Operand:
    """Returns `x`, or a copy if the core cannot read it where it lies."""
    is_usable = x._form.is_usable if isinstance(x, ArrayBase) else core_can_read(region_of(x))
    return x if is_usable else converted(x, x.dtype)


def cleared(x: Kind) -> Kind:
    """Sets every byte of a new Array to 0. It counts as floats, which is quick for any type."""
    if x.nbytes:
        _map_copy("zeros", x._view((-(-x.nbytes // 4),), (4,), dtype=_FLOAT32), 0.0)
    return x


def copy(label: str, target: Operand, source: Operand) -> None:
    """Converts and broadcasts. The core does that between Arrays if it can, and else NumPy."""
    if isinstance(target, ArrayBase) and isinstance(source, ArrayBase):
        if plan := find(label, source, source, target, _COPY):
            plan(source, source, target)
            return
        if core_can_write(region_of(target)) and core_can_read(region_of(source), target.dtype):
            _map_copy(label, target, source)
            return
    try:
        to, values = region_of(target), region_of(source)
        if isinstance(source, ArrayBase) and values.conjugated:
            values = Region.of(download(source))
        elif values.may_overlap(to):
            values = region_of(converted(source, source.dtype))
        strides = broadcast_strides(values.shape, values.strides, to.shape)
        transfer.copy(to, values.view(to.shape, strides))
    finally:
        finish_with(target, source)


def _map_copy(label: str, target: ArrayBase, source: object) -> None:
    if not (plan := find(label, source, source, target, _COPY)):
        output = "a" if label == ASSIGNMENT else None
        plan = prepare_simple(map_call, lib.BLASGPU_COPY, [source], label, None, target, output)
        keep(plan, label, source, source, target, _COPY)
    plan(source, source, target)


def download(x: ArrayBase) -> NDArray[Any]:
    form = x._form
    result = np.empty(form.shape, host_type(form.dtype), "F" if has_fortran_order(x) else "C")
    if form.dtype.kind != "V" and result.strides == form.strides:  # as for a solver's residual
        at_result = ffi.from_buffer(result.ravel("K"))
        status = lib.blasgpu_copy(DEFAULT_CONTEXT, at_result, x._pointer, result.nbytes)
        check_as(status, "get", None)
    else:
        transfer.copy(Region.of(result), region_of(_without_wide_gaps(x)))
    if form.conjugated:
        np.conjugate(result, out=result)
    return result


def _without_wide_gaps(x: ArrayBase) -> ArrayBase:
    """A download takes the gaps between the elements along, so a thin view is packed first."""
    low, high = byte_span(x.shape, x.strides, x.dtype.itemsize)
    is_thin = high - low > 2 * x.nbytes + _MOST_WASTED_BYTES
    if not (is_thin and x._form.device != HOST and core_can_write(region_of(x))):
        return x
    with options(backend="cuda", device=x._form.device):
        packed: ArrayBase = converted(conjugate_view(x) if x._form.conjugated else x, x.dtype)
    return packed
