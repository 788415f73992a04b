"""Takes and puts the elements that a key with arrays selects.

The indexed axes are merged into one, and the arrays into one list of places along that.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array.applying import choose
from pyblasgpu._array.base import ArrayBase, Operand, maker
from pyblasgpu._array.copying import (
    ASSIGNMENT,
    assign,
    check_update,
    check_values,
    converted,
    number_for,
    usable,
    without_leading_ones,
)
from pyblasgpu._array.indexing import out_of_bounds
from pyblasgpu._array.keys import Key, Part, read_key
from pyblasgpu._array.operands import readable
from pyblasgpu._array.reducing import places_in, reduced
from pyblasgpu._array.shaping import broadcast, permuted, reshaped, reshaped_copy, reshaped_view
from pyblasgpu._array.verbs import run
from pyblasgpu._core.library import lib
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.strides import Shape, broadcast_shape
from pyblasgpu._core.types import BOOL, FLOAT64, INT64

_LABEL = "a[...]"


class _Selection(NamedTuple):
    view: Any  # with the indexed axes side by side
    axis: int  # the first of them
    merged: Shape  # of the view, with those as one axis
    places: Any  # along that axis, with the rank of `merged`
    promises: int
    listed: Shape  # of the result, with the common shape of the indices as one axis
    shape: Shape  # of the result

    def move(self, label: str, verb: Any, source: Any, target: Any) -> None:
        if 0 not in self.listed:
            run(label, verb, source, self.axis, self.places, self.promises, target)


def checked_indices(x: ArrayBase, values: Any, axis: int, length: int) -> Any:
    """Takes at least one, and gives int64 beside `x`. A capture cannot check any on the device."""
    if not isinstance(values, ArrayBase):
        # The copy comes first, so that a vast broadcast array fails before it is walked.
        copy = converted(values, INT64, beside=x)
        _check_range(values.min(), values.max(), axis, length)
        return copy
    indices: Any = usable(values) if values.dtype == INT64 else converted(values, INT64)
    # The largest modulus settles nearly every case, with one wait where the core's check has two.
    if is_capturing() or float(reduced(_LABEL, lib.BLASGPU_NORM_INF, indices, FLOAT64)) < length:
        return indices
    _check_range(indices.min(), indices.max(), axis, length)
    return indices


def get_items(x: ArrayBase, given: object) -> Any:
    key = read_key(x, given)
    if not key.parts:
        return key.view
    selection = _select(key._replace(view=usable(readable(type(x), key.view, f"{_LABEL}: a"))))
    source = reshaped(selection.view, selection.merged)
    result = maker(selection.shape, source.dtype, source, selection.places)()
    selection.move(_LABEL, lib.blasgpu_take, source, reshaped(result, selection.listed))
    return result


def set_items(x: ArrayBase, given: object, values: Operand) -> None:
    key = read_key(x, given)
    if not key.parts:
        return assign(key.view, values)
    readable(type(x), x, f"{ASSIGNMENT}: a")
    check_update(f"{ASSIGNMENT}: a", key.view)
    if values.size == 1 and len(key.parts) == 1 and key.parts[0].values.dtype == BOOL:
        return _fill(key.view, key.parts[0], without_leading_ones(values, 0))
    selection = _select(key)
    values = without_leading_ones(values, len(selection.shape))
    check_values(selection.shape, x.dtype, values.shape, values.dtype)
    listed = reshaped(broadcast(_stored_like(x, values), selection.shape), selection.listed)
    merged = reshaped_view(selection.view, selection.merged)
    target = reshaped_copy(selection.view, selection.merged) if merged is None else merged
    selection.move(ASSIGNMENT, lib.blasgpu_put, listed, target)
    if merged is None:
        assign(selection.view, reshaped(target, selection.view.shape))


def _fill(x: Any, mask: Part, value: Operand) -> None:
    """Needs no count of the elements, and so does not wait."""
    check_values((), x.dtype, (), value.dtype)
    filling = _stored_like(x, value) if isinstance(value, ArrayBase) else number_for(x.dtype, value)
    condition = mask.values[(..., *[None] * (x.ndim - mask.axes.stop))]
    choose(type(x), condition, filling, x, x)


def _stored_like(x: ArrayBase, values: Operand) -> Any:
    if isinstance(values, ArrayBase) and values.dtype == x.dtype:
        return usable(values)
    twin = maker(values.shape, x.dtype, x)()
    assign(twin, values)
    return twin


def _select(key: Key) -> _Selection:
    x, axis = key.view, key.place
    # In the order of their strides, the axes of any packed array merge with no copy.
    parts = sorted(key.parts, key=lambda part: -abs(x.strides[part.axes.start]))
    indexed = [index for part in parts for index in part.axes]
    others = [index for index in range(x.ndim) if index not in indexed]
    view = permuted(x, [*others[:axis], *indexed, *others[axis:]])
    before, after = view.shape[:axis], view.shape[axis + len(indexed) :]
    lengths = [math.prod(x.shape[part.axes.start : part.axes.stop]) for part in parts]
    places = _combined(x, parts, lengths)
    is_one_mask = len(parts) == 1 and parts[0].values.dtype == BOOL
    return _Selection(
        view,
        axis,
        (*before, math.prod(lengths), *after),
        reshaped(places, (*[1] * len(before), places.size, *[1] * len(after))),
        lib.BLASGPU_INDICES_IN_RANGE | (lib.BLASGPU_INDICES_DISTINCT if is_one_mask else 0),
        (*before, places.size, *after),
        (*before, *places.shape, *after),
    )


def _combined(x: Any, parts: list[Part], lengths: list[int]) -> Any:
    """Gives places in C order over the axes of all the parts."""
    lists = [_places(x, part.values) for part in parts]
    common: Shape | None = ()
    for values in lists:
        common = None if common is None else broadcast_shape(common, values.shape)
    if common is None:
        shapes = " and ".join(str(values.shape) for values in lists)
        raise IndexError(f"the indices have shapes {shapes}, which do not broadcast")
    if 0 in common:  # so none is used, and NumPy checks none
        return maker(common, INT64, x)()
    each = [
        values if part.values.dtype == BOOL else checked_indices(x, values, part.given_axis, length)
        for part, values, length in zip(parts, lists, lengths, strict=True)
    ]
    if len(each) == 1:
        return each[0]
    places = each[0] % lengths[0]
    for indices, length in zip(each[1:], lengths[1:], strict=True):
        places = places * length + indices % length
    return places


def _places(x: ArrayBase, values: Any) -> Any:
    """Turns a mask into its places, on the device."""
    if values.dtype != BOOL:
        return values
    if isinstance(values, ArrayBase):
        return places_in(_LABEL, values)
    return converted(np.flatnonzero(values), INT64, beside=x)


def _check_range(least: Any, largest: Any, axis: int, length: int) -> None:
    for index in (int(least), int(largest)):
        if not -length <= index < length:
            raise out_of_bounds(index, axis, length)
