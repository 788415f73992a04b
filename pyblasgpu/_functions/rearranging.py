"""Views with other axes. None of these launches anything."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index, axis_tuple
from pyblasgpu._array.creation import as_array
from pyblasgpu._array.views import broadcast_to, permute_dims
from pyblasgpu._functions.arguments import along, as_integer


def expand_dims(x: Any, /, axis: int | Sequence[int] = 0) -> Array:
    """Returns a view with a new axis of length 1 at each of these places in the result."""
    array = as_array(x, "expand_dims: x")
    places = tuple(axis) if isinstance(axis, tuple | list) else (axis,)
    rank = array.ndim + len(places)
    new = axis_tuple("expand_dims", places, rank)
    return array[tuple(None if place in new else slice(None) for place in range(rank))]


def flip(x: Any, /, axis: int | Sequence[int] | None = None) -> Array:
    """Returns a view in which these axes, or all, run backwards."""
    array = as_array(x, "flip: x")
    axes = axis_tuple("flip", axis, array.ndim)
    return array[tuple(slice(None, None, -1 if at in axes else 1) for at in range(array.ndim))]


def flipud(x: Any, /) -> Array:
    """Returns a view in which the first axis runs backwards."""
    return flip(x, 0)


def fliplr(x: Any, /) -> Array:
    """Returns a view in which the second axis runs backwards."""
    return flip(x, 1)


def moveaxis(x: Any, /, source: int | Sequence[int], destination: int | Sequence[int]) -> Array:
    """Returns a view in which some axes have new places, and the others keep their order."""
    array = as_array(x, "moveaxis: x")
    moved, places = (axis_tuple("moveaxis", axes, array.ndim) for axes in (source, destination))
    if len(moved) != len(places):
        raise ValueError(
            f"moveaxis: source is {source} and destination is {destination}, "
            "but they must have as many axes"
        )
    order = [axis for axis in range(array.ndim) if axis not in moved]
    for place, axis in sorted(zip(places, moved, strict=True)):
        order.insert(place, axis)
    return permute_dims(array, tuple(order))


def broadcast_arrays(*arrays: Any) -> list[Array]:
    """Returns a view of each in the shape to which they all broadcast."""
    given = [as_array(x, f"broadcast_arrays: argument {index}") for index, x in enumerate(arrays)]
    shape = np.broadcast_shapes(*(x.shape for x in given))
    return [x if x.shape == shape else broadcast_to(x, shape) for x in given]


def atleast_1d(*arrays: Any) -> Any:
    """Returns a view of each with at least one axis. Several come in a tuple."""
    return _with_least_rank("atleast_1d", arrays, 1)


def atleast_2d(*arrays: Any) -> Any:
    """Returns a view of each with at least two axes, in which a vector is a row."""
    return _with_least_rank("atleast_2d", arrays, 2)


def _with_least_rank(routine: str, arrays: Sequence[Any], rank: int) -> Any:
    views = tuple(with_rank(as_array(x, f"{routine}: x"), rank) for x in arrays)
    return views[0] if len(views) == 1 else views


def with_rank(x: Array, rank: int) -> Array:
    """Adds any missing axes in front."""
    return x if x.ndim >= rank else x[(None,) * (rank - x.ndim)]


def with_last_ones(x: Any, rank: int) -> Any:
    """Adds any missing axes at the end."""
    return x[(..., *[None] * (rank - x.ndim))]


def unstack(x: Any, /, *, axis: int = 0) -> tuple[Array, ...]:
    """Returns a view for each index along an axis, which the views lack."""
    array = as_array(x, "unstack: x")
    at = axis_index("unstack", axis, array.ndim)
    return tuple(array[along(at, index)] for index in range(array.shape[at]))


def split(x: Any, /, indices_or_sections: int | Sequence[int], axis: int = 0) -> list[Array]:
    """Returns views of so many equal parts, or of the parts between these indices."""
    return _split("split", x, indices_or_sections, axis, must_be_equal=True)


def array_split(x: Any, /, indices_or_sections: int | Sequence[int], axis: int = 0) -> list[Array]:
    """Like `split`, but the first parts are longer by one if the length does not divide."""
    return _split("array_split", x, indices_or_sections, axis, must_be_equal=False)


def hsplit(x: Any, /, indices_or_sections: int | Sequence[int]) -> list[Array]:
    """Like `split`, along the second axis, or along a vector."""
    array = as_array(x, "hsplit: x")
    return _split("hsplit", array, indices_or_sections, int(array.ndim > 1), must_be_equal=True)


def vsplit(x: Any, /, indices_or_sections: int | Sequence[int]) -> list[Array]:
    """Like `split`, along the first axis."""
    return _split("vsplit", x, indices_or_sections, 0, must_be_equal=True)


def _split(routine: str, x: Any, cuts: Any, axis: int, must_be_equal: bool) -> list[Array]:
    array = as_array(x, f"{routine}: x")
    at = axis_index(routine, axis, array.ndim)
    length, cuts = array.shape[at], cuts.get() if isinstance(cuts, Array) else cuts
    if np.ndim(cuts):
        edges = [0, *cuts, length]
    else:
        count = as_integer(cuts, f"{routine}: the number of sections", least=1)
        each, longer = divmod(length, count)
        if longer and must_be_equal:
            raise ValueError(f"{routine}: a length of {length} has no {count} equal parts")
        edges = [part * each + min(part, longer) for part in range(count + 1)]
    return [array[along(at, slice(*ends))] for ends in itertools.pairwise(edges)]
