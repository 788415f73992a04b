"""Rewrites a batch of products, with no copy, so that it takes the fewest calls of the core."""

import itertools
from typing import NamedTuple

from pyblasgpu._core.region import Region


class _Axis(NamedTuple):
    """A dimension of the result, with each operand's stride along it."""

    length: int
    a: int
    b: int
    d: int


_NO_AXIS = _Axis(1, 0, 0, 0)


def fold(a: Region, b: Region, d: Region, keeps: str = "") -> tuple[Region, Region, Region]:
    """Gives views whose batch has as few dimensions as it can but at least one, the longest last.

    Products that share b become one taller product where their rows line up, and those that share
    a become a wider one. `keeps` may name the "rows" or "columns", whose number must not change.
    """
    dimensions = zip(d.shape[:-2], a.strides, b.strides, d.strides, strict=False)
    axes = _merge_all([_Axis(*axis) for axis in dimensions if axis[0] > 1])
    rows = _Axis(d.shape[-2], a.strides[-2], 0, d.strides[-2])
    columns = _Axis(d.shape[-1], 0, b.strides[-1], d.strides[-1])
    if axes and keeps != "rows":
        rows = _absorb(rows, axes, "b")
    if axes and keeps != "columns":
        columns = _absorb(columns, axes, "a")
    batch, a_steps, b_steps, d_steps = zip(*axes or [_NO_AXIS], strict=True)
    k = a.shape[-1]
    return (
        a.view((*batch, rows.length, k), (*a_steps, rows.a, a.strides[-1])),
        b.view((*batch, k, columns.length), (*b_steps, b.strides[-2], columns.b)),
        d.view((*batch, rows.length, columns.length), (*d_steps, rows.d, columns.d)),
    )


def _merged(first: _Axis, second: _Axis) -> _Axis | None:
    """Returns one axis that runs through both, if either steps exactly over the other."""
    for outer, inner in ((first, second), (second, first)):
        if outer.length == 1 or outer[1:] == tuple(inner.length * step for step in inner[1:]):
            return inner._replace(length=outer.length * inner.length)
    return None


def _merge_all(axes: list[_Axis]) -> list[_Axis]:
    for i, j in itertools.combinations(range(len(axes)), 2):
        if merged := _merged(axes[i], axes[j]):
            return _merge_all([merged, *axes[:i], *axes[i + 1 : j], *axes[j + 1 :]])
    return sorted(axes)


def _absorb(side: _Axis, axes: list[_Axis], shared: str) -> _Axis:
    """Lengthens a side of the matrices by axes that share an operand, and removes those."""
    for axis in reversed(axes):
        if getattr(axis, shared) == 0 and (merged := _merged(side, axis)):
            axes.remove(axis)
            return _absorb(merged, axes, shared)
    return side
