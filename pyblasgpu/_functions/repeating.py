"""Repeats and shifts. Each writes its result once."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index
from pyblasgpu._array.base import has_fortran_order, maker
from pyblasgpu._array.copying import assign
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.operands import ShapeLike, as_shape
from pyblasgpu._array.views import broadcast_to, ravel, reshape
from pyblasgpu._core.strides import Shape
from pyblasgpu._functions.arguments import along, as_integer, with_length
from pyblasgpu._functions.joining import stack
from pyblasgpu._functions.rearranging import with_rank
from pyblasgpu._functions.verbs import INDEX, counting, places_among, taken


def tile(x: Any, /, reps: ShapeLike) -> Array:
    """Returns copies of `x` side by side, so many along each of the last axes."""
    counts = as_shape(reps, "tile: reps")
    array = with_rank(as_array(x, "tile: x"), len(counts))
    pairs = list(zip((1,) * (array.ndim - len(counts)) + counts, array.shape, strict=True))
    spread = array[(None, slice(None)) * array.ndim]
    return _repeated(spread, tuple(itertools.chain(*pairs)), tuple(map(math.prod, pairs)))


def repeat(x: Any, /, repeats: Any, axis: int | None = None) -> Array:
    """Repeats each element along an axis, or of the flattened array if `axis` is None.

    `repeats` is one count, or one for each element. An array of them makes the call wait.
    """
    array = as_array(x, "repeat: x")
    array = ravel(array) if axis is None or not array.ndim else array
    at = axis_index("repeat", 0 if axis is None else axis, array.ndim)
    shape, length = array.shape, array.shape[at]
    if not isinstance(repeats, int | np.integer):
        sources = _sources(as_array(repeats, "repeat: repeats"), length)
        return taken("repeat", array, sources, at)
    count = as_integer(repeats, "repeat: repeats", least=0)
    wide, merged = with_length(shape, at, length, count), with_length(shape, at, length * count)
    return _repeated(array[along(at + 1, None)], wide, merged)


def _repeated(x: Array, wide: Shape, merged: Shape) -> Array:
    """Broadcasts `x` to `wide`, in a new array whose own shape has neighbouring axes merged."""
    result: Array = maker(merged, x.dtype, x)()
    assign(reshape(result, wide), x)
    return result


def _sources(counts: Array, length: int) -> Array:
    """The index of the element that each place of the result repeats."""
    if counts.dtype.kind not in "biu" and counts.size:
        raise TypeError(f"repeat: repeats is {counts.dtype}, but must hold integers")
    if counts.shape not in ((), (1,), (length,)):
        raise ValueError(f"repeat: repeats has shape {counts.shape}, but the axis has {length}")
    if not length:
        return counting("repeat", 0, counts)
    counts = broadcast_to(counts.astype(INDEX, copy=False), (length,))
    ends = counts.cumsum()
    least, total = stack((counts.min(), ends[-1])).get().tolist()
    if least < 0:
        raise ValueError(f"repeat: repeats holds {least}, but no count may be negative")
    return places_among("repeat", ends, counting("repeat", total, ends), after=True)


def roll(x: Any, /, shift: int | Sequence[int], axis: int | Sequence[int] | None = None) -> Array:
    """Shifts elements cyclically along these axes, or in C order if `axis` is None."""
    array = as_array(x, "roll: x")
    if axis is None:
        return reshape(roll(ravel(array), shift, 0), array.shape)
    shift = shift.get() if isinstance(shift, Array) else shift
    shifts = [0] * array.ndim
    for amount, given in np.broadcast(np.array(shift, object), np.array(axis, object)):
        shifts[axis_index("roll", given, array.ndim)] += as_integer(amount, "roll: shift")
    result: Array = maker(array.shape, array.dtype, array, fortran=has_fortran_order(array))()
    for moves in itertools.product(*map(_moves, shifts, array.shape)):
        assign(result[tuple(to for to, _ in moves)], array[tuple(source for _, source in moves)])
    return result


def _moves(shift: int, length: int) -> list[tuple[slice, slice]]:
    """Where the pieces of one axis go, and where they come from."""
    cut = shift % length if length else 0
    if not cut:
        return [(slice(None), slice(None))]
    return [(slice(cut, None), slice(-cut)), (slice(cut), slice(-cut, None))]


def meshgrid(
    *arrays: Any, indexing: Literal["xy", "ij"] = "xy", sparse: bool = False, copy: bool = True
) -> list[Array]:
    """Returns the coordinates of each point in the grid that these vectors span.

    Args:
        arrays: The values along each axis.
        indexing: "ij" gives each its axis in order, and "xy" swaps the first two.
        sparse: Leaves the other axes of each result with length 1.
        copy: If false, the results are views.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing is {indexing!r}, but must be 'xy' or 'ij'")
    vectors = [ravel(as_array(x, f"meshgrid: argument {at}")) for at, x in enumerate(arrays)]
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    shape, ones = tuple(len(vectors[axis]) for axis in axes), (1,) * len(axes)
    grids = [reshape(x, with_length(ones, at, len(x))) for x, at in zip(vectors, axes, strict=True)]
    grids = grids if sparse else [broadcast_to(x, shape) for x in grids]
    return [x.copy() for x in grids] if copy else grids
