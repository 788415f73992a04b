"""The operators of Array that go element by element, at their first call with given forms."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pyblasgpu._array.base import ArrayBase, Kind, finish_with, region_of
from pyblasgpu._array.copying import assign, check_target, converted, download, usable
from pyblasgpu._array.elementwise import (
    is_python_number,
    plan_new_result,
    result_shape,
    result_type,
)
from pyblasgpu._array.operands import looks_like_array, readable
from pyblasgpu._array.plans import find, keep
from pyblasgpu._array.preparing import (
    prepare_simple,
)
from pyblasgpu._core.calls import map_call
from pyblasgpu._core.integers import refuse_capture
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import DType, can_hold, floating, is_integral, name_of, real_type
from pyblasgpu._core.usable import core_can_read

# By its name in errors: the core's operator, and NumPy's if it keeps integers.
_OPERATORS: dict[str, tuple[int, Callable[..., Any] | None]] = {
    "a + b": (lib.BLASGPU_ADD, operator.add),
    "a - b": (lib.BLASGPU_SUBTRACT, operator.sub),
    "a * b": (lib.BLASGPU_MULTIPLY, operator.mul),
    "a / b": (lib.BLASGPU_DIVIDE, None),
    "a ** b": (lib.BLASGPU_SQUARE_ROOT, None),  # a square is a product
    "-a": (lib.BLASGPU_NEGATE, operator.neg),
    "abs": (lib.BLASGPU_ABSOLUTE, operator.abs),
}


def binary(label: str, array: ArrayBase, other: Any, reflected: bool = False) -> Any:
    """`label` is such as "a + b" or "a += b", where `array` is a unless it is reflected."""
    if not (isinstance(other, int | float | complex) or looks_like_array(other)):
        return NotImplemented
    own_name, other_name = "ba" if reflected else "ab"
    _check(label, own_name, array)
    if label == "a * b" and isinstance(other, np.matrix):
        raise TypeError(
            f"{label}: {other_name} is a numpy.matrix, for which * is the matrix product: "
            "use @, or numpy.asarray to go element by element"
        )
    if not is_python_number(other):
        other = readable(type(array), other, f"{label}: {other_name}")
        if isinstance(other, np.ndarray):
            other = converted(other, other.dtype, beside=array) if other.ndim else other[()]
    return _operate(label, (other, array) if reflected else (array, other))


def unary(label: str, array: Kind) -> Kind:
    if not find(label, array, array):
        _check(label, "a", array)
    result: Kind = _operate(label, (array,))
    return result


def on_host(label: str, function: Callable[..., Any], *inputs: Any) -> Any:
    """For a result of integers, which the core cannot write."""
    refuse_capture(label)
    try:
        values = function(*(download(x) if isinstance(x, ArrayBase) else x for x in inputs))
    except OverflowError as error:
        raise OverflowError(f"{label}: {error}") from None
    finally:
        finish_with(*inputs)
    arrays = (x for x in inputs if isinstance(x, ArrayBase))
    beside = max(arrays, key=lambda x: x._form.device)
    return converted(np.asarray(values), values.dtype, beside=beside)


def _check(label: str, name: str, array: ArrayBase) -> None:
    readable(ArrayBase, array, f"{label}: {name}")
    if "=" in label:
        check_target(f"{label}: a", array._form)
        if not core_can_read(region_of(array)):
            raise ValueError(f"{label}: a is misaligned or byte-swapped: work on its .copy()")


def _operate(label: str, inputs: tuple[Any, ...]) -> Any:
    target = inputs[0] if "=" in label else None
    if plan := find(label, inputs[0], inputs[-1]):
        return plan(inputs[0], inputs[-1], target)
    core_operator, on_integers = _OPERATORS[label.replace("=", "")]
    shape, dtype = result_shape(label, *inputs), result_type(*inputs)
    if target is not None and shape != target.shape:
        raise ValueError(f"{label}: a has shape {target.shape}, but the result has shape {shape}")
    if on_integers and is_integral(dtype):
        result = on_host(label, on_integers, *inputs)
        if target is None:
            return result
        _check_holds(label, target.dtype, result.dtype)
        assign(target, result)
        return target

    dtype = real_type(floating(dtype)) if label == "abs" else floating(dtype)
    if core_operator == lib.BLASGPU_SQUARE_ROOT and dtype.kind == "c":
        raise TypeError(f"{label}: a is {dtype}, but a square root needs a real type")
    ready = [usable(x) if isinstance(x, ArrayBase) else x for x in inputs]
    if target is None:
        plan = plan_new_result(label, core_operator, ready, shape, dtype)
    else:
        _check_holds(label, target.dtype, dtype)
        plan = prepare_simple(map_call, core_operator, ready, label, output="a")
    return keep(plan, label, ready[0], ready[-1])(ready[0], ready[-1], target)


def _check_holds(label: str, target: DType, result: DType) -> None:
    if not can_hold(target, result):
        given, needed = name_of(target), name_of(result)
        raise TypeError(f"{label}: a is {given}, which cannot hold a {needed} result")
