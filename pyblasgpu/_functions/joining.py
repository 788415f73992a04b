"""Joins arrays, with one copy for each."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import DTypeLike

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index
from pyblasgpu._array.base import has_fortran_order, maker
from pyblasgpu._array.copying import assign
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.rules import common_type
from pyblasgpu._array.views import ravel
from pyblasgpu._core.types import can_hold, native, numeric_dtype
from pyblasgpu._functions.arguments import along, as_arrays, with_length
from pyblasgpu._functions.rearranging import with_last_ones, with_rank


def concat(
    arrays: Sequence[Any], /, axis: int | None = 0, *, dtype: DTypeLike | None = None
) -> Array:
    """Joins arrays along an axis that they have, or flattens them first if `axis` is None."""
    parts = as_arrays("concat", arrays)
    if axis is None:
        return joined("concat", list(map(ravel, parts)), 0, dtype)
    return joined("concat", parts, axis, dtype)


def stack(arrays: Sequence[Any], /, axis: int = 0, *, dtype: DTypeLike | None = None) -> Array:
    """Joins arrays of one shape along a new axis."""
    parts = as_arrays("stack", arrays)
    if len(shapes := dict.fromkeys(x.shape for x in parts)) > 1:
        raise ValueError(f"stack: the arrays must have the same shape, but have {list(shapes)}")
    at = axis_index("stack", axis, parts[0].ndim + 1)
    return joined("stack", [x[along(at, None)] for x in parts], at, dtype)


def vstack(arrays: Sequence[Any], /, *, dtype: DTypeLike | None = None) -> Array:
    """Joins arrays along the first axis, where a vector is a row."""
    return joined("vstack", [with_rank(x, 2) for x in as_arrays("vstack", arrays)], 0, dtype)


def hstack(arrays: Sequence[Any], /, *, dtype: DTypeLike | None = None) -> Array:
    """Joins arrays along the second axis, or vectors and numbers end to end."""
    parts = [with_rank(x, 1) for x in as_arrays("hstack", arrays)]
    return joined("hstack", parts, 0 if parts[0].ndim == 1 else 1, dtype)


def dstack(arrays: Sequence[Any], /) -> Array:
    """Joins arrays along the third axis, where a vector is a row."""
    parts = [with_last_ones(with_rank(x, 2), 3) for x in as_arrays("dstack", arrays)]
    return joined("dstack", parts, 2)


def column_stack(arrays: Sequence[Any], /) -> Array:
    """Joins arrays along the second axis, where a vector is a column."""
    parts = [x if x.ndim > 1 else with_rank(x, 2).T for x in as_arrays("column_stack", arrays)]
    return joined("column_stack", parts, 1)


def append(x: Any, /, values: Any, axis: int | None = None) -> Array:
    """Returns a new array of `x` and then `values`, which are flattened unless `axis` is given."""
    return concat((x, values), axis)


def block(arrays: list[Any], /) -> Array:
    """Assembles nested lists: the innermost along the last axis, the next along the one before."""
    whole, depth = _assembled(arrays)
    return whole if depth else whole.copy()


def _assembled(item: Any) -> tuple[Array, int]:
    """Also returns how deeply the lists are nested."""
    if isinstance(item, tuple):
        raise TypeError("block: only lists may arrange the blocks, and not tuples")
    if not isinstance(item, list):
        return as_array(item, "block: each block"), 0
    parts = list(map(_assembled, item))
    if len({depth for _, depth in parts}) != 1:
        raise ValueError("block: every list must hold blocks, and all at the same depth")
    depth = parts[0][1] + 1
    rank = max(depth, *(x.ndim for x, _ in parts))
    return joined("block", [with_rank(x, rank) for x, _ in parts], -depth), depth


def joined(routine: str, parts: list[Array], axis: int, dtype: DTypeLike | None = None) -> Array:
    shape = parts[0].shape
    if not shape:
        raise ValueError(f"{routine}: arrays of no dimensions have no axis to join: use stack")
    at = axis_index(routine, axis, len(shape))
    for index, x in enumerate(parts):
        if x.ndim != len(shape) or with_length(x.shape, at) != with_length(shape, at):
            raise ValueError(
                f"{routine}: array 0 has shape {shape} and array {index} has shape {x.shape}, "
                f"but they may differ only along axis {at}"
            )
    common = common_type(*parts)
    element = common if dtype is None else native(numeric_dtype(dtype, f"{routine}: dtype"))
    if not can_hold(element, common):
        raise TypeError(f"{routine}: dtype is {element}, which cannot hold {common} values")
    whole = with_length(shape, at, sum(x.shape[at] for x in parts))
    fortran = all(map(has_fortran_order, parts))
    result: Array = maker(whole, element, *parts, fortran=fortran)()
    start = 0
    for x in parts:
        assign(result[along(at, slice(start, start + x.shape[at]))], x)
        start += x.shape[at]
    return result
