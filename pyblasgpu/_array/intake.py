"""Reads values that may need work on the device before the core can take them."""

from typing import Any

import numpy as np

from pyblasgpu._array.base import ArrayBase, maker
from pyblasgpu._array.copying import assign, converted, usable
from pyblasgpu._array.indexing import select
from pyblasgpu._array.operands import readable, to_store_as
from pyblasgpu._array.rules import common_type, is_python_number
from pyblasgpu._core.types import DType


def as_values(kind: type[ArrayBase], dtype: DType | None, x: Any, label: str) -> Any:
    """Like `to_store_as`, but a list that holds Arrays is put together on the device."""
    try:
        return to_store_as(kind, dtype, x, label)
    except TypeError:
        if not arrays_in(x):
            raise
    items = [as_values(kind, dtype, item, label) for item in x]
    if len(shapes := {item.shape for item in items}) > 1:
        raise ValueError(f"{label} holds arrays of different shapes: {sorted(shapes)}")
    stack = maker((len(items), *items[0].shape), common_type(*items), *items)()
    for index, item in enumerate(items):
        assign(stack._view(*select(stack.shape, stack.strides, index)), item)
    return stack


def arrays_in(x: Any) -> list[Any]:
    """Looks into lists and tuples."""
    if isinstance(x, list | tuple):
        return [array for item in x for array in arrays_in(item)]
    return [x] if isinstance(x, ArrayBase) else []


def as_input(kind: type[ArrayBase], x: Any, label: str) -> Any:
    """Returns a number, or an ndarray or Array that the core can read."""
    if is_python_number(x):
        return x
    operand = readable(kind, as_values(kind, None, x, label), label)
    return operand[()] if isinstance(operand, np.ndarray) and not operand.ndim else usable(operand)


def in_one_place(inputs: list[Any]) -> list[Any]:
    """Uploads the ndarrays if there is an Array among them."""
    beside = next((x for x in inputs if isinstance(x, ArrayBase)), None)
    if beside is None:
        return inputs
    return [converted(x, x.dtype, beside=beside) if type(x) is np.ndarray else x for x in inputs]
