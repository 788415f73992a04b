"""NumPy's statistics beyond the reductions."""

import math
from collections.abc import Sequence
from typing import Any

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_tuple
from pyblasgpu._array.base import conjugate_view
from pyblasgpu._array.composed import where
from pyblasgpu._array.creation import as_array, full, zeros
from pyblasgpu._array.views import permute_dims, reshape, squeeze
from pyblasgpu._core.types import FLOAT64, floating, promote
from pyblasgpu._functions.arguments import as_integer
from pyblasgpu._functions.joining import stack
from pyblasgpu._functions.rearranging import with_rank
from pyblasgpu._functions.sorting import order_of, sort
from pyblasgpu._functions.verbs import INDEX, counting, places_among, taken


def median(x: Any, /, axis: int | Sequence[int] | None = None, *, keepdims: bool = False) -> Array:
    """Returns the middle value along these axes, or along all. It is NaN if any element is."""
    array = as_array(x, "median: x")
    axes = axis_tuple("median", axis, array.ndim)
    kept = tuple(at for at in range(array.ndim) if at not in axes)
    shape, length = tuple(array.shape[at] for at in kept), math.prod(array.shape[at] for at in axes)
    if length:
        lines = sort(reshape(permute_dims(array, kept + axes), (*shape, length)))
        middle, last = lines[..., (length - 1) // 2 : length // 2 + 1].mean(-1), lines[..., -1]
        if middle.dtype == last.dtype:
            middle = where(functions.isnan(last), last, middle)
    else:
        middle = full(shape, math.nan, floating(array.dtype), device=array.device)
    with_ones = tuple(1 if at in axes else n for at, n in enumerate(array.shape))
    return reshape(middle, with_ones if keepdims else shape)


def cov(x: Any, /, *, rowvar: bool = True, bias: bool = False, ddof: int | None = None) -> Array:
    """Returns the covariance matrix of the rows, or of the columns, in double precision.

    The sums are divided by the number of observations less `ddof`, which is 1, or 0 with `bias`.
    """
    array = as_array(x, "cov: x")
    if array.ndim > 2:
        raise ValueError(f"cov: x has shape {array.shape}, but may have at most 2 dimensions")
    rows = with_rank(array if rowvar else array.T, 2)
    lost = int(not bias) if ddof is None else as_integer(ddof, "cov: ddof")
    centred = rows - rows.mean(1, promote(rows.dtype, FLOAT64), keepdims=True)
    return squeeze(centred @ conjugate_view(centred.T) / max(rows.shape[1] - lost, 0))


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Array:
    """Returns how often each integer from 0 up occurs in a vector, or the sum of its weights.

    It waits to learn the largest.
    """
    labels, length = as_array(x, "bincount: x"), as_integer(minlength, "bincount: minlength", 0)
    if labels.dtype.kind not in "biu":
        raise TypeError(f"bincount: x is {labels.dtype}, but must hold integers")
    if labels.ndim != 1:
        raise ValueError(f"bincount: x has shape {labels.shape}, but must be a vector")
    if weights is None:
        edges = _edges(sort(labels), length)
        return functions.subtract(edges[1:], edges[:-1])
    terms = as_array(weights, "bincount: weights")
    if terms.dtype.kind == "c":
        raise TypeError(f"bincount: weights is {terms.dtype}, but must be real")
    if terms.shape != labels.shape:
        raise ValueError(f"bincount: weights has shape {terms.shape}, but x has {labels.shape}")
    if not labels.size:
        return zeros(length, INDEX, device=labels.device)  # NumPy's type for no weights
    order = order_of("bincount", labels, 0)
    ascending = taken("bincount", labels, order)
    edges = _edges(ascending, length)
    totals = _totals_to_the_ends(ascending, taken("bincount", terms, order).astype(FLOAT64))
    sums: Array = where(edges[1:] > edges[:-1], taken("bincount", totals, edges[:-1]), 0.0)
    return sums


def _edges(ascending: Array, least_count: int) -> Array:
    """Where each label begins, and where the last ends."""
    labels, count = ascending.astype(INDEX, copy=False), least_count
    if labels.size:
        first, last = stack((labels[0], labels[-1])).get().tolist()
        if min(first, last) < 0:
            raise ValueError(f"bincount: x holds {min(first, last)}, but none may be negative")
        count = max(count, last + 1)
    return places_among("bincount", labels, counting("bincount", count + 1, labels))


def _totals_to_the_ends(labels: Array, terms: Array) -> Array:
    """Adds to each term the later ones of its label, in place.

    Differences of one running sum would be quicker, but a huge term would spoil the later labels.
    """
    reach = 1
    while reach < len(terms):
        terms[:-reach] += where(labels[reach:] == labels[:-reach], terms[reach:], 0.0)
        reach *= 2
    return terms
