"""NumPy's rules for the result of an operation element by element: its type, shape and order."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyblasgpu._array.base import ArrayBase, has_fortran_order, maker
from pyblasgpu._array.form import check_one_gpu
from pyblasgpu._array.plans import Plan
from pyblasgpu._array.preparing import (
    prepare_simple,
)
from pyblasgpu._core.calls import map_call
from pyblasgpu._core.strides import Shape, broadcast_shape
from pyblasgpu._core.types import DType, floating, promote

_COMPLEX64 = np.dtype(np.complex64)


def is_python_number(x: object) -> bool:
    return isinstance(x, int | float | complex) and not isinstance(x, np.generic)


def result_type(*inputs: Any) -> DType:
    """As in NumPy 2, a Python number has a kind but no precision. One input must have a type."""
    types: list[DType] = [x.dtype for x in inputs if not is_python_number(x)]
    dtype = functools.reduce(promote, types)
    for number in filter(is_python_number, inputs):
        if isinstance(number, complex):
            dtype = promote(floating(dtype), _COMPLEX64)
        elif isinstance(number, float):
            dtype = floating(dtype)
    return dtype


def result_shape(label: str, *inputs: Any, names: str = "ab") -> Shape:
    """Also checks that they are on one GPU."""
    a, b = inputs[0], inputs[-1]
    a_shape, b_shape = getattr(a, "shape", ()), getattr(b, "shape", ())
    shape = broadcast_shape(a_shape, b_shape)
    if shape is None:
        raise ValueError(
            f"{label}: {names[0]} has shape {a_shape} and {names[1]} has shape {b_shape}, "
            "which do not broadcast"
        )
    if isinstance(a, ArrayBase) and isinstance(b, ArrayBase):
        check_one_gpu(label, a._form, b._form, names)
    return shape


def plan_new_result(
    label: str, operator: int, inputs: Sequence[Any], shape: Shape, dtype: DType
) -> Plan:
    """The result lies where the Arrays do, in Fortran order if all inputs of its shape have it."""
    orders = [has_fortran_order(x) for x in inputs if getattr(x, "shape", None) == shape]
    make = maker(shape, dtype, *inputs, fortran=all(orders or [False]))
    return prepare_simple(map_call, operator, inputs, label, make)
