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
from pyblasgpu._core.types import BOOL, INT64

_LABEL = "a[...]"
_IN_RANGE, _DISTINCT = lib.BLASGPU_INDICES_IN_RANGE, lib.BLASGPU_INDICES_DISTINCT


class Indices(NamedTuple):
    """Integers on the device, along one axis."""

    values: Any
    promises: int
    axis: int  # for errors
    length: int

    def check(self) -> None:
        if not self.promises & _IN_RANGE and self.values.size:
            for extreme in (lib.BLASGPU_SMALLEST, lib.BLASGPU_LARGEST):
                index = int(reduced(_LABEL, extreme, self.values, INT64))
                _check_index(index, self.axis, self.length)

    def run(self, label: str, verb: Any, x: Any, axis: int, out: Any) -> None:
        """Calls take or put, whose own check is quicker, but does not raise an IndexError."""
        if not (x.size and out.size):
            return self.check()
        try:
            run(label, verb, x, axis, self.values, self.promises, out)
        except ValueError:
            self.check()
            raise


class _Selection(NamedTuple):
    view: Any  # with the indexed axes side by side
    axis: int  # the first of them
    merged: Shape  # of the view, with those as one axis
    indices: Indices  # along that axis, with the rank of `merged`
    listed: Shape  # of the result, with the common shape of the indices as one axis
    shape: Shape  # of the result


def indices_for(x: ArrayBase, values: Any, axis: int, length: int) -> Indices:
    """Those on the host are checked at once. A capture cannot wait to check the others."""
    if isinstance(values, ArrayBase):
        ready = usable(values) if values.dtype == INT64 else converted(values, INT64)
        return Indices(ready, _IN_RANGE if is_capturing() else 0, axis, length)
    for index in (values.min(), values.max()) if values.size else ():
        _check_index(int(index), axis, length)
    return Indices(converted(values, INT64, beside=x), _IN_RANGE, axis, length)


def get_items(x: ArrayBase, given: object) -> Any:
    key = read_key(x, given)
    if not key.parts:
        return key.view
    selection = _select(key._replace(view=usable(readable(type(x), key.view, f"{_LABEL}: a"))))
    source = reshaped(selection.view, selection.merged)
    result = maker(selection.shape, source.dtype, source, selection.indices.values)()
    listed = reshaped(result, selection.listed)
    selection.indices.run(_LABEL, lib.blasgpu_take, source, selection.axis, listed)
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
    selection.indices.run(ASSIGNMENT, lib.blasgpu_put, listed, selection.axis, target)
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
    indices = _combined(x, parts)
    common, count = indices.values.shape, indices.values.size
    listed = reshaped(indices.values, (*[1] * len(before), count, *[1] * len(after)))
    return _Selection(
        view,
        axis,
        (*before, indices.length, *after),
        indices._replace(values=listed),
        (*before, count, *after),
        (*before, *common, *after),
    )


def _combined(x: Any, parts: list[Part]) -> Indices:
    """Gives places in C order over the axes of all the parts."""
    lengths = [math.prod(x.shape[part.axes.start : part.axes.stop]) for part in parts]
    lists = [_places(part.values) for part in parts]
    common: Shape | None = ()
    for values in lists:
        common = None if common is None else broadcast_shape(common, values.shape)
    if common is None:
        shapes = " and ".join(str(values.shape) for values in lists)
        raise IndexError(f"the indices have shapes {shapes}, which do not broadcast")
    if 0 in common:  # so none is used, and NumPy checks none
        return Indices(maker(common, INT64, x)(), _IN_RANGE, 0, math.prod(lengths))
    each = []
    for part, values, length in zip(parts, lists, lengths, strict=True):
        indices = indices_for(x, values, part.given_axis, length)
        is_mask = part.values.dtype == BOOL
        each.append(indices._replace(promises=_IN_RANGE | _DISTINCT) if is_mask else indices)
    if len(each) == 1:
        return each[0]
    for indices in each:
        indices.check()
    places = each[0].values % each[0].length
    for indices in each[1:]:
        places = places * indices.length + indices.values % indices.length
    return Indices(places, _IN_RANGE, 0, math.prod(lengths))


def _places(values: Any) -> Any:
    if values.dtype != BOOL:
        return values
    return places_in(_LABEL, values) if isinstance(values, ArrayBase) else np.flatnonzero(values)


def _check_index(index: int, axis: int, length: int) -> None:
    if not -length <= index < length:
        raise out_of_bounds(index, axis, length)
