"""Distinct values, membership and equality. The length of a set costs one wait."""

from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.base import maker
from pyblasgpu._array.creation import as_array, full
from pyblasgpu._array.selection import flatnonzero
from pyblasgpu._array.views import ravel, reshape
from pyblasgpu._core.types import is_integral, promote
from pyblasgpu._functions.sorting import order_of, sort
from pyblasgpu._functions.verbs import INDEX, places_among, scattered, taken


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def unique_values(x: Any, /) -> Array:
    """Returns the distinct elements in ascending order. Each NaN is distinct."""
    return _unique("unique_values", x)[0]


def unique_counts(x: Any, /) -> UniqueCountsResult:
    """Returns `unique_values(x)`, and how often each occurs."""
    return UniqueCountsResult(*_unique("unique_counts", x, counts=True))


def unique_inverse(x: Any, /) -> UniqueInverseResult:
    """Returns `unique_values(x)`, and the index among them of each element of `x`."""
    return UniqueInverseResult(*_unique("unique_inverse", x, inverse=True))


def unique_all(x: Any, /) -> UniqueAllResult:
    """Returns the distinct values, where each first occurs, the inverse indices and the counts."""
    return UniqueAllResult(*_unique("unique_all", x, index=True, inverse=True, counts=True))


def unique(
    x: Any,
    /,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    *,
    equal_nan: bool = True,
) -> Any:
    """Returns the distinct values, or a tuple with those parts of `unique_all` that are asked for.

    As in NumPy, all NaNs count as one value unless `equal_nan` is false.
    """
    parts = _unique("unique", x, return_index, return_inverse, return_counts, equal_nan)
    return tuple(parts) if len(parts) > 1 else parts[0]


def _unique(
    routine: str,
    x: Any,
    index: bool = False,
    inverse: bool = False,
    counts: bool = False,
    equal_nan: bool = False,
) -> list[Array]:
    array = as_array(x, f"{routine}: x")
    flat = ravel(array)
    if index or inverse:
        order = order_of(routine, flat, 0)
        ascending = taken(routine, flat, order)
    else:
        ascending = sort(flat)
    # Whether a run of equal values begins at each place. One more marks the end.
    begins: Array = maker((len(flat) + 1,), np.dtype(bool), flat)()
    begins[:: max(len(flat), 1)] = True
    functions.not_equal(ascending[1:], ascending[:-1], out=begins[1:-1])
    if equal_nan and flat.dtype.kind not in "biu":
        begins[1:-1] &= ~functions.isnan(ascending[:-1])
    edges = flatnonzero(begins)
    parts = [taken(routine, ascending, edges[:-1])]
    if index:
        parts.append(taken(routine, order, edges[:-1]))
    if inverse:
        begins[0] = False
        parts.append(reshape(scattered(routine, begins[:-1].cumsum(), order), array.shape))
    if counts:
        parts.append(edges[1:] - edges[:-1])
    return parts


def isin(x1: Any, x2: Any, /, assume_unique: bool = False, invert: bool = False) -> Array:
    """Returns whether each element of `x1` equals any of `x2`, or with `invert` none.

    It does not wait. `assume_unique` changes nothing.
    """
    values, members = as_array(x1, "isin: x1"), ravel(as_array(x2, "isin: x2"))
    dtype = promote(values.dtype, members.dtype)
    if not members.size:
        found = full(values.shape, False, device=values.device)
    elif dtype.kind == "c":  # which the core cannot search
        found = (values[..., None] == members).any(-1)
    elif is_integral(values.dtype) and is_integral(members.dtype) and not is_integral(dtype):
        # Doubles would round. Only a value below 2^63 can be both a uint64 and signed.
        wrapped = values.astype(INDEX, copy=False)
        found = _is_among(wrapped, members.astype(INDEX, copy=False)) & (wrapped >= 0)
    else:
        found = _is_among(values.astype(dtype, copy=False), members.astype(dtype, copy=False))
    return ~found if invert else found


def _is_among(values: Array, members: Array) -> Array:
    ascending = sort(members)
    places = places_among("isin", ascending[:-1], values)  # so that none lies beyond the last
    return functions.equal(reshape(taken("isin", ascending, ravel(places)), values.shape), values)


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    """Returns whether the shapes and all the elements are equal. It waits."""
    x, y = as_array(a1, "array_equal: a1"), as_array(a2, "array_equal: a2")
    if x.shape != y.shape:
        return False
    return bool(((x == y) | ((x != x) & (y != y)) if equal_nan else x == y).all())
