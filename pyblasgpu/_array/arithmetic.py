"""The operators of Array that go element by element.

The checks and the description of a call depend only on its operands' forms. So they are made once,
into a plan: a function of the two operands that does little but call the core.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from pyblasgpu._array import integers as _integers
from pyblasgpu._array.array import Array, new_array, upload
from pyblasgpu._array.assignment import addressable, apart_from, assign, check_target
from pyblasgpu._array.elementwise import CORE_DIMENSIONS, core_can_address, kernel_for
from pyblasgpu._array.form import Form, common_device, keep_plan, packed_form
from pyblasgpu._array.operands import finish_with, looks_like_array, readable
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib
from pyblasgpu._core.strides import Shape, broadcast_shape, is_fortran
from pyblasgpu._core.types import (
    DType,
    can_hold,
    floating,
    is_integral,
    name_of,
    number_packer,
    promote,
)

_Plan: TypeAlias = Callable[[Any, Any], Array]  # takes the method's `self` and `other`

_NULL = ffi.NULL
_COMPLEX64 = np.dtype(np.complex64)
_OPERATORS = {
    "+": lib.BLASGPU_ADD,
    "-": lib.BLASGPU_ADD,
    "*": lib.BLASGPU_MULTIPLY,
    "/": lib.BLASGPU_DIVIDE,
    "**": lib.BLASGPU_SQUARE_ROOT,  # a square is a product
}
# Those that keep integers, and what NumPy does for them.
_ON_INTEGERS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def operate(
    symbol: str, reflected: bool, array: Array, other: Any, plans: dict[Any, _Plan]
) -> Array:
    """Returns `array symbol other`, or the reverse, and keeps the plan."""
    if not (isinstance(other, int | float | complex) or looks_like_array(other)):
        return NotImplemented  # type: ignore[no-any-return]
    label, in_place = f"a {symbol} b", symbol.endswith("=")
    own_name, other_name = "ba" if reflected else "ab"
    readable(array, f"{label}: {own_name}")
    if in_place:
        check_target(f"{label}: a", array._form)
        if not core_can_address(array._form):
            raise ValueError(f"{label}: a is misaligned or byte-swapped: work on its .copy()")
    if symbol == "*" and isinstance(other, np.matrix):
        raise TypeError(
            f"{label}: {other_name} is a numpy.matrix, for which * is the matrix product: "
            "use @, or numpy.asarray to go element by element"
        )
    given = _as_array_or_number(other, f"{label}: {other_name}", array)
    if is_integral(array._dtype) and _keeps_integers(symbol, array, given):
        return _on_integers(symbol, reflected, array, given)
    takes_many_calls = in_place and array.ndim > CORE_DIMENSIONS
    try:
        own, second = addressable(array), given
        if isinstance(given, Array):
            second = apart_from(array, given) if takes_many_calls else given
            second = addressable(second)
        theirs = second._form if isinstance(second, Array) else type(second)
        key: tuple[object, ...] = own._form, theirs
        if takes_many_calls or own._other_stream or getattr(theirs, "other_stream", False):
            key += ("not for the method itself",)
        plan = plans.get(key) or keep_plan(plans, key, _plan(symbol, reflected, own._form, theirs))
        return plan(own, second)
    finally:
        finish_with(array, given)


def _keeps_integers(symbol: str, array: Array, given: Any) -> bool:
    if symbol.removesuffix("=") not in _ON_INTEGERS:
        return False
    if isinstance(given, Array | np.generic):
        return is_integral(promote(array._dtype, given.dtype))
    return isinstance(given, int)


def _on_integers(symbol: str, reflected: bool, array: Array, given: Any) -> Array:
    label, in_place = f"a {symbol} b", symbol.endswith("=")
    operands = (given, array) if reflected else (array, given)
    a, b = (x._form if isinstance(x, Array) else None for x in operands)
    _result_form(label, in_place, a, b, array._dtype)  # for its checks of shapes and places
    result = _integers.elementwise(label, _ON_INTEGERS[symbol.removesuffix("=")], *operands)
    if not in_place:
        return result
    _check_holds(label, array._dtype, result._dtype)
    assign(array, result)
    return array


def update_arguments(symbol: str, form: Form) -> tuple[Any, Any] | None:
    """Returns the core's desc and beta for two Arrays of this form, if they need nothing else."""
    if form.other_stream or len(form.shape) > CORE_DIMENSIONS or is_integral(form.dtype):
        return None
    operation = symbol.removesuffix("=")
    return kernel_for(_OPERATORS[operation], form, form, form).desc, _sign(operation, form.dtype)


def _sign(operation: str, dtype: DType) -> Any:
    """The factor of the second operand."""
    return number_packer(dtype)(-1) if operation == "-" else _NULL


def _as_array_or_number(x: Any, label: str, beside: Array) -> Any:
    if isinstance(x, int | float | complex) and not isinstance(x, np.generic):
        return x
    operand = readable(x, label)
    if isinstance(operand, Array):
        return operand
    return upload(operand, operand.dtype, beside) if operand.ndim else operand[()]


def _plan(symbol: str, reflected: bool, own: Form, theirs: Form | type) -> _Plan:
    label, in_place, operation = f"a {symbol} b", symbol.endswith("="), symbol.removesuffix("=")
    other = theirs if isinstance(theirs, Form) else None
    a, b = (other, own) if reflected else (own, other)
    result = _result_form(label, in_place, a, b, floating(_result_type(own.dtype, theirs)))
    if operation == "**" and result.dtype.kind == "c":
        raise TypeError(f"{label}: a is {result.dtype}, but a square root needs a real type")
    function, desc = kernel_for(_OPERATORS[operation], a, b, result)
    sign, output = _sign(operation, result.dtype), "a" if in_place else None
    pack = number_packer(result.dtype, negates=operation == "-" and not reflected)

    def of_arrays(x: Array, y: Array) -> Array:
        d = x if in_place else new_array(result)
        if status := function(
            DEFAULT_CONTEXT, desc, _NULL, x._pointer, sign, y._pointer, d._pointer
        ):
            check_as(status, label, output)
        return d

    def number_last(x: Array, y: complex) -> Array:
        d = x if in_place else new_array(result)
        if status := function(DEFAULT_CONTEXT, desc, _NULL, x._pointer, pack(y), _NULL, d._pointer):
            check_as(status, label, output)
        return d

    def number_first(y: Array, x: complex) -> Array:
        d = new_array(result)
        if status := function(DEFAULT_CONTEXT, desc, pack(x), _NULL, sign, y._pointer, d._pointer):
            check_as(status, label, output)
        return d

    if other is None:
        return number_first if reflected else number_last
    return (lambda y, x: of_arrays(x, y)) if reflected else of_arrays


def _result_type(own: DType, theirs: Form | type) -> DType:
    """As in NumPy 2, a Python number has a kind but no precision."""
    if isinstance(theirs, Form):
        return promote(own, theirs.dtype)
    if issubclass(theirs, np.generic):
        return promote(own, np.dtype(theirs))
    return promote(floating(own), _COMPLEX64) if issubclass(theirs, complex) else own


def _result_form(label: str, in_place: bool, a: Form | None, b: Form | None, dtype: DType) -> Form:
    arrays = [x for x in (a, b) if x]
    shape, device = _broadcast(label, *(x.shape if x else () for x in (a, b))), arrays[0].device
    if a and b:
        device = common_device(label, a, b)
    if not in_place:
        matrices = [x for x in arrays if x.shape == shape]
        in_fortran_order = [is_fortran(x.shape, x.strides, x.dtype.itemsize) for x in matrices]
        return packed_form(shape, dtype, device, all(in_fortran_order or [False]))
    target = arrays[0]
    if shape != target.shape:
        raise ValueError(f"{label}: a has shape {target.shape}, but the result has shape {shape}")
    _check_holds(label, target.dtype, dtype)
    return target


def _check_holds(label: str, target: DType, result: DType) -> None:
    if not can_hold(target, result):
        given, needed = name_of(target), name_of(result)
        raise TypeError(f"{label}: a is {given}, which cannot hold a {needed} result")


def _broadcast(label: str, a: Shape, b: Shape) -> Shape:
    shape = broadcast_shape(a, b)
    if shape is None:
        raise ValueError(f"{label}: a has shape {a} and b has shape {b}, which do not broadcast")
    return shape
