"""The functions that make an Array."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyblasgpu._array import copying
from pyblasgpu._array.array import Array
from pyblasgpu._array.base import (
    allocate,
    finish_with,
    has_fortran_order,
    is_packed_by_columns,
    region_of,
)
from pyblasgpu._array.copying import cleared, converted, usable
from pyblasgpu._array.intake import as_values
from pyblasgpu._array.operands import ShapeLike, as_operand, as_shape, is_order_f, readable
from pyblasgpu._core import transfer
from pyblasgpu._core.memory import HOST, place_named
from pyblasgpu._core.pool import DEFAULT_PLACE
from pyblasgpu._core.types import can_hold, native, numeric_dtype
from pyblasgpu._interop.loan import Loan

_Order: TypeAlias = Literal["C", "F"]
_Type: TypeAlias = DTypeLike | None


def asarray(
    x: Any, dtype: _Type = None, *, device: str | None = None, copy: bool | None = None
) -> Array:
    """Returns `x` as an Array in GPU memory, or in host memory where there is no GPU.

    Host data is copied. A device array of another library is shared, unless `dtype` converts it.

    Args:
        x: A NumPy array, anything that NumPy can make one from, or a device array.
        dtype: The type of the elements, which may be "bfloat16". The default is that of `x`.
        device: "cpu", or a GPU such as "cuda:0". By default, a device array stays where it is.
        copy: True always copies, and False raises ValueError where a copy is needed.
    """
    if type(x) is Array and dtype is device is None and not copy:
        return x
    wanted = None if dtype is None else numeric_dtype(dtype, "asarray: dtype")
    place = _place("asarray", device)
    operand = as_values(Array, wanted, x, "asarray: x")
    target = operand.dtype if wanted is None else wanted
    is_there = isinstance(operand, Array) and place in (DEFAULT_PLACE, operand._form.device)
    if is_there and operand.dtype == target and not copy:
        return _kept(operand, x)
    if copy is False:
        raise ValueError("asarray: copy is False, but x is host data or has another type or device")
    if is_there:
        twin: Array = converted(operand, target)
        return twin
    array = allocate(Array, operand.shape, native(target), has_fortran_order(operand), place)
    if isinstance(operand, Array):
        _move(array, converted(operand, target))
    elif not operand.shape and array._form.device != HOST and can_hold(target, operand.dtype):
        copying.assign(array, operand)  # which does not wait, unlike an upload
    else:
        copying.copy("asarray", array, operand)
    return array


asarray.__module__ = "pyblasgpu"  # which pickles name


def as_array(x: Any, label: str) -> Array:
    """Returns an Array that the core can read."""
    if type(x) is Array and x._form.is_usable:
        return x
    operand = readable(Array, as_values(Array, None, x, label), label)
    return usable(_kept(operand, x)) if isinstance(operand, Array) else asarray(operand)


def array(
    x: Any, dtype: _Type = None, *, device: str | None = None, copy: bool | None = True
) -> Array:
    """Like `asarray`, but by default it always copies."""
    return asarray(x, dtype, device=device, copy=copy)


def copy(x: Any) -> Array:
    """Returns a new Array with the values of `x`. Fortran order is kept."""
    return asarray(x, copy=True)


def ascontiguousarray(x: Any, dtype: _Type = None) -> Array:
    """Like `asarray`, but the result is packed in C order, and has at least one dimension."""
    return _packed(asarray(x, dtype), "C")


def asfortranarray(x: Any, dtype: _Type = None) -> Array:
    """Like `ascontiguousarray`, in Fortran order."""
    return _packed(asarray(x, dtype), "F")


def asnumpy(x: Any) -> NDArray[Any]:
    """Returns an ndarray, as CuPy's function does. For a device array it waits, and copies."""
    values = as_values(Array, None, x, "asnumpy: x")
    return values.get() if isinstance(values, Array) else values


def from_dlpack(x: Any, /, *, device: str | None = None, copy: bool | None = None) -> Array:
    """Like `asarray`, for an array that has `__dlpack__`. A needed but forbidden copy raises."""
    if not hasattr(x, "__dlpack__"):
        raise AttributeError(f"from_dlpack: x is {type(x).__name__}, which has no __dlpack__")
    if copy is False and not isinstance(as_operand(Array, x, "from_dlpack: x"), Array):
        raise BufferError("from_dlpack: copy is False, but host data is always copied")
    return asarray(x, device=device, copy=copy)


def astype(x: Any, dtype: DTypeLike, /, *, copy: bool = True, device: str | None = None) -> Array:
    """Returns `x` in another type. If `copy` is false, one that has the type is the result."""
    return asarray(x, numeric_dtype(dtype, "astype: dtype"), device=device, copy=copy or None)


def empty(
    shape: ShapeLike, dtype: _Type = np.float64, order: _Order = "C", *, device: str | None = None
) -> Array:
    """Returns an uninitialised Array in GPU memory, or in host memory where there is no GPU.

    Args:
        shape: A length, or a sequence of them.
        dtype: A numeric type, which may be "bfloat16".
        order: "C" or "F".
        device: "cpu", or a GPU such as "cuda:0". By default, the settings choose.
    """
    return _new("empty", shape, dtype, order, device)


def zeros(
    shape: ShapeLike, dtype: _Type = np.float64, order: _Order = "C", *, device: str | None = None
) -> Array:
    """Like `empty`, but filled with zeros."""
    return cleared(_new("zeros", shape, dtype, order, device))


def ones(
    shape: ShapeLike, dtype: _Type = np.float64, order: _Order = "C", *, device: str | None = None
) -> Array:
    """Like `empty`, but filled with ones."""
    return _filled(_new("ones", shape, dtype, order, device), 1)


def full(
    shape: ShapeLike,
    fill_value: Any,
    dtype: _Type = None,
    order: _Order = "C",
    *,
    device: str | None = None,
) -> Array:
    """Like `empty`, but filled with a value, whose type is the default."""
    if dtype is None:
        dtype = as_values(Array, None, fill_value, "full: fill_value").dtype
    return _filled(_new("full", shape, dtype, order, device), fill_value)


def empty_like(x: Any, dtype: _Type = None, *, device: str | None = None) -> Array:
    """Like `empty`, with the shape and order of `x`, and by default its type and device."""
    return _new_like("empty_like", x, dtype, device)


def zeros_like(x: Any, dtype: _Type = None, *, device: str | None = None) -> Array:
    """Like `empty_like`, but filled with zeros."""
    return cleared(_new_like("zeros_like", x, dtype, device))


def ones_like(x: Any, dtype: _Type = None, *, device: str | None = None) -> Array:
    """Like `empty_like`, but filled with ones."""
    return _filled(_new_like("ones_like", x, dtype, device), 1)


def full_like(x: Any, fill_value: Any, dtype: _Type = None, *, device: str | None = None) -> Array:
    """Like `empty_like`, but filled with a value."""
    return _filled(_new_like("full_like", x, dtype, device), fill_value)


def _kept(operand: Array, given: object) -> Array:
    """A view of another library's memory may outlast the call."""
    if operand is not given and isinstance(operand._owner, Loan):
        operand._owner.prolong()
    return operand


def _packed(x: Array, order: _Order) -> Array:
    is_packed = is_packed_by_columns(x.T if order == "C" else x) and x._form.is_usable
    packed = x if is_packed and not x._form.conjugated else x.copy(order)
    return packed if packed.ndim else packed[None]


def _place(routine: str, device: object) -> int:
    return DEFAULT_PLACE if device is None else place_named(device, f"{routine}: device")


def _new(routine: str, shape: ShapeLike, dtype: Any, order: str, device: str | None) -> Array:
    lengths = as_shape(shape, f"{routine}: shape")
    element = native(numeric_dtype(dtype, f"{routine}: dtype"))
    return allocate(Array, lengths, element, is_order_f(order, routine), _place(routine, device))


def _new_like(routine: str, x: Any, dtype: _Type, device: str | None) -> Array:
    model = as_values(Array, None, x, f"{routine}: x")
    if device is None and isinstance(model, Array) and model._pointer:
        device = model.device
    order = "F" if has_fortran_order(model) else "C"
    return _new(routine, model.shape, model.dtype if dtype is None else dtype, order, device)


def _filled(x: Array, value: Any) -> Array:
    x[...] = value
    return x


def _move(target: Array, source: Array) -> None:
    """Between packed Arrays that lie alike, in any two places."""
    try:
        transfer.copy(region_of(target), region_of(source))
    finally:
        finish_with(target, source)
