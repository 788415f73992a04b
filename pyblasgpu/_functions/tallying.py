"""Adds up terms by their labels. A sort orders them, so that the bits repeat."""

import math
from typing import Any

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.composed import where
from pyblasgpu._array.creation import as_array, full, zeros
from pyblasgpu._array.intake import as_values
from pyblasgpu._array.keys import as_indices
from pyblasgpu._array.rules import common_type, is_python_number
from pyblasgpu._array.views import ravel, reshape
from pyblasgpu._core.types import FLOAT64, can_hold
from pyblasgpu._functions.arguments import as_integer, as_target
from pyblasgpu._functions.joining import stack
from pyblasgpu._functions.rearranging import with_last_ones
from pyblasgpu._functions.sorting import order_of, sort
from pyblasgpu._functions.verbs import INDEX, counting, places_among, taken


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
    terms = taken("bincount", terms, order).astype(FLOAT64)
    return _totals("bincount", ascending, terms, _edges(ascending, length))


def add_at(x: Array, key: Any, values: Any, /) -> None:
    """Like ``x[key] += values``, but an element that the key repeats gets each of its values."""
    label = "add.at"
    target = as_target(x, f"{label}: x")
    given = values if is_python_number(values) else as_values(Array, None, values, label)
    if not can_hold(target.dtype, common := common_type(target, given)):
        raise TypeError(f"{label}: x is {target.dtype}, which cannot hold {common} sums")
    indexed = target.shape[:1] if _selects_rows(key) else target.shape
    count, rest = math.prod(indexed), target.shape[len(indexed) :]
    labels = reshape(counting(label, count, target), indexed)[key]
    terms = full(labels.shape + rest, given, target.dtype, device=target.device)
    if terms.size:
        order = order_of(label, ravel(labels), 0)
        ascending = taken(label, ravel(labels), order)
        terms = taken(label, reshape(terms, (labels.size, *rest)), order)
        edges = places_among(label, ascending, counting(label, count + 1, target))
        target += reshape(_totals(label, ascending, terms, edges), target.shape)


def _selects_rows(key: Any) -> bool:
    """Whole rows then share a label, which spares most of the sort."""
    is_array = hasattr(key, "__len__") and not isinstance(key, tuple)
    return is_array and as_indices(Array, key, "add.at: key").dtype.kind in "iu"


def _edges(ascending: Array, least_count: int) -> Array:
    """Where each label begins, and where the last ends."""
    labels, count = ascending.astype(INDEX, copy=False), least_count
    if labels.size:
        first, last = stack((labels[0], labels[-1])).get().tolist()
        if min(first, last) < 0:
            raise ValueError(f"bincount: x holds {min(first, last)}, but none may be negative")
        count = max(count, last + 1)
    return places_among("bincount", labels, counting("bincount", count + 1, labels))


def _totals(routine: str, ascending: Array, terms: Array, edges: Array) -> Array:
    """Adds to each term the later ones of its label, in place, and gives the first of each label.

    Differences of one running sum would be quicker, but a huge term would spoil the later labels.
    """
    zero = False  # which widens no type
    labels, reach = with_last_ones(ascending, terms.ndim), 1
    while reach < len(terms):
        terms[:-reach] += where(labels[reach:] == labels[:-reach], terms[reach:], zero)
        reach *= 2
    occurs = with_last_ones(edges[1:] > edges[:-1], terms.ndim)
    firsts = functions.minimum(edges[:-1], len(terms) - 1)
    totals: Array = where(occurs, taken(routine, terms, firsts), zero)
    return totals
