"""Reads the arguments that several of these functions share."""

import operator
from typing import Any

from pyblasgpu._array.array import Array
from pyblasgpu._array.copying import usable
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.intake import as_values
from pyblasgpu._array.operands import readable
from pyblasgpu._array.subclasses import has_own_rules


def as_integer(value: Any, label: str, least: int | None = None) -> int:
    try:
        integer = operator.index(value)
    except TypeError:
        raise TypeError(f"{label} must be an integer, not {value!r}") from None
    if least is not None and integer < least:
        raise ValueError(f"{label} is {integer}, but must be at least {least}")
    return integer


def as_arrays(routine: str, arrays: Any) -> list[Array]:
    """Reads a sequence that is not empty."""
    if not hasattr(arrays, "__getitem__") or getattr(arrays, "ndim", 1) == 0:
        raise TypeError(f"{routine}: arrays must be a sequence, not {type(arrays).__name__}")
    found = [as_array(x, f"{routine}: arrays[{index}]") for index, x in enumerate(arrays)]
    if not found:
        raise ValueError(f"{routine}: arrays is empty, but must hold at least one array")
    return found


def as_target(x: Any, label: str) -> Array:
    """For a function that works in place, where an upload would lose the result."""
    if not isinstance(x, Array):
        raise TypeError(f"{label} must be an Array, not {type(x).__name__}")
    return x


def where_it_lies(x: Any, label: str) -> Any:
    """Like `as_array`, but host data stays there, as an ndarray."""
    if type(x) is not Array:
        if has_own_rules(x):
            raise TypeError(f"{label} is a {type(x).__name__}, whose rules only NumPy follows")
        operand = readable(Array, as_values(Array, None, x, label), label)
        if not isinstance(operand, Array):
            return usable(operand)
    return as_array(x, label)


def along(axis: int, key: int | slice | None) -> tuple[Any, ...]:
    """The index that applies `key` to one axis, which counts from 0."""
    return (*[slice(None)] * axis, key)


def with_length(shape: tuple[int, ...], axis: int, *lengths: int) -> tuple[int, ...]:
    """Puts these in the place of one axis, which counts from 0."""
    return (*shape[:axis], *lengths, *shape[axis + 1 :])
