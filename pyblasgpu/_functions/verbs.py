"""The core's verbs for indices, where these functions know them to be in range. None waits."""

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import maker
from pyblasgpu._array.verbs import run
from pyblasgpu._array.views import reshape
from pyblasgpu._core.library import lib
from pyblasgpu._functions.arguments import with_length

INDEX = np.dtype(np.int64)


def counting(routine: str, length: int, beside: Array) -> Array:
    """Returns 0, 1, 2 and so on."""
    numbers: Array = maker((length,), INDEX, beside)()
    run(routine, lib.blasgpu_range, 0.0, 1.0, numbers)
    return numbers


def taken(routine: str, x: Array, indices: Array, axis: int = 0) -> Array:
    """`indices` is a vector, or has the rank of `x` and its own indices for each line."""
    if indices.ndim != x.ndim:
        indices = reshape(indices, with_length((1,) * x.ndim, axis, len(indices)))
    result: Array = maker(with_length(x.shape, axis, indices.shape[axis]), x.dtype, x, indices)()
    run(routine, lib.blasgpu_take, x, axis, indices, lib.BLASGPU_INDICES_IN_RANGE, result)
    return result


def scattered(routine: str, values: Array, permutation: Array) -> Array:
    """Returns the vector in which element `permutation[i]` is `values[i]`."""
    result: Array = maker(values.shape, values.dtype, values)()
    promises = lib.BLASGPU_INDICES_IN_RANGE | lib.BLASGPU_INDICES_DISTINCT
    run(routine, lib.blasgpu_put, values, 0, permutation, promises, result)
    return result


def places_among(routine: str, ascending: Array, x: Array, after: bool = False) -> Array:
    """Both have one type."""
    places: Array = maker(x.shape, INDEX, ascending, x)()
    run(routine, lib.blasgpu_search, ascending, x, int(after), places)
    return places
