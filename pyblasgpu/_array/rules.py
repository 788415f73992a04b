"""NumPy's rules for the type and shape of a result that goes element by element."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array.base import ArrayBase
from pyblasgpu._array.form import check_one_gpu
from pyblasgpu._core.library import lib, load_generated
from pyblasgpu._core.strides import Shape, broadcast_shape
from pyblasgpu._core.types import (
    BOOL,
    INT64,
    DType,
    floating,
    is_integral,
    kind_of,
    name_of,
    promote,
    real_type,
)

_INT8, _FLOAT16, _COMPLEX64 = map(np.dtype, "beF")

# By a function's name: its operator, the kinds of value that it takes, and what it gives.
_ROWS: dict[str, tuple[int, str, str]] = {
    **load_generated("operator_rows").ROWS,
    "positive": (lib.BLASGPU_COPY, "biufc", "same"),
    "square": (lib.BLASGPU_MULTIPLY, "biufc", "same"),
}
_FEWER_KINDS = {"ceil": "biuf", "floor": "biuf", "trunc": "biuf", "rint": "fc"}  # than the core's
_REFUSING_BOOLS = ("negative", "positive", "sign", "subtract")
_WIDENING_BOOLS = (
    "bitwise_left_shift",
    "bitwise_right_shift",
    "floor_divide",
    "pow",
    "remainder",
    "square",
)


class Rule(NamedTuple):
    operator: int
    work: DType  # to which NumPy would convert the inputs
    result: DType


def rule_for(label: str, name: str, inputs: Sequence[Any]) -> Rule:
    """`name` is the function's, and `label` is what errors call it."""
    operator, kinds, gives = _ROWS[name]
    work, kinds = common_type(*inputs), _FEWER_KINDS.get(name, kinds)
    if is_integral(work) and "i" not in kinds:
        work = floating(work) if name == "divide" else _least_float(inputs, work)
    if kind_of(work) not in kinds:
        wanted = "real" if "f" in kinds else "an integer type"
        raise TypeError(f"{label}: the input is {name_of(work)}, but must be {wanted}")
    if work == BOOL:
        if name in _REFUSING_BOOLS:
            raise TypeError(f"{label}: the input is bool: use ~ or ^, or convert it with .astype()")
        if name in _WIDENING_BOOLS:
            work = _INT8
        elif name == "bitwise_invert":
            operator = lib.BLASGPU_LOGICAL_NOT
    return Rule(operator, work, {"same": work, "real": real_type(work), "bool": BOOL}[gives])


def is_python_number(x: object) -> bool:
    return isinstance(x, int | float | complex) and not isinstance(x, np.generic)


def common_type(*inputs: Any) -> DType:
    """Of arrays, types and numbers. As in NumPy 2, a Python number has a kind but no precision."""
    types: list[DType] = [getattr(x, "dtype", x) for x in inputs if not is_python_number(x)]
    # Floats go first, for one may hold each of two integer types, but not their common type.
    dtype = functools.reduce(promote, sorted(types, key=is_integral), BOOL)
    for number in filter(is_python_number, inputs):
        if isinstance(number, complex):
            dtype = promote(floating(dtype), _COMPLEX64)
        elif isinstance(number, float):
            dtype = floating(dtype)
        elif dtype == BOOL and not isinstance(number, bool):
            dtype = INT64
    return dtype


def _least_float(inputs: Sequence[Any], common: DType) -> DType:
    """One that holds each input, though perhaps not their common type."""
    types = [common if is_python_number(x) else x.dtype for x in inputs]
    return functools.reduce(promote, types, _FLOAT16)


def common_shape(label: str, inputs: Sequence[Any], names: Sequence[str]) -> Shape:
    """Also checks that they are on one GPU."""
    named = list(zip(names, inputs, strict=False))
    shape: Shape = ()
    for at, (name, x) in enumerate(named):
        own = getattr(x, "shape", ())
        for earlier, other in named[:at]:
            if broadcast_shape(getattr(other, "shape", ()), own) is None:
                raise ValueError(
                    f"{label}: {earlier} has shape {other.shape} and {name} has shape {own}, "
                    "which do not broadcast"
                )
            if isinstance(other, ArrayBase) and isinstance(x, ArrayBase):
                check_one_gpu(label, other._form, x._form, (earlier, name))
        shape = broadcast_shape(shape, own) or ()
    return shape
