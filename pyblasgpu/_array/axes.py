"""Reads the `axis` of a function, by NumPy's rules."""

import operator
from typing import Any, TypeAlias

import numpy as np

Axes: TypeAlias = int | tuple[int, ...] | None

_AxisError: Any = getattr(np, "exceptions", np).AxisError  # it moved in NumPy 1.25


def axis_index(label: str, axis: Any, ndim: int) -> int:
    """Returns the axis counted from the first."""
    if isinstance(axis, bool) or not hasattr(axis, "__index__"):
        raise TypeError(f"{label}: an axis must be an integer, not {axis!r}")
    index = operator.index(axis)
    if not -ndim <= index < ndim:
        raise _AxisError(index, ndim, label)
    return index % ndim


def axis_tuple(label: str, axis: Any, ndim: int) -> tuple[int, ...]:
    """Takes one axis, several, or None for all. They keep their order."""
    if axis is None:
        return tuple(range(ndim))
    given = axis if isinstance(axis, tuple | list | range) else (axis,)
    axes = tuple(axis_index(label, index, ndim) for index in given)
    if len(set(axes)) < len(axes):
        raise ValueError(f"{label}: the axes {axis} repeat one")
    return axes
