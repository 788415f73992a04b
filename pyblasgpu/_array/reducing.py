"""The core's reductions and running totals along axes of an Array that it can read."""

import functools
from collections.abc import Sequence
from typing import Any

from pyblasgpu._array.axes import axis_tuple
from pyblasgpu._array.base import Kind, maker, region_of
from pyblasgpu._array.copying import download
from pyblasgpu._array.plans import Plan, find, keep
from pyblasgpu._array.preparing import prepare
from pyblasgpu._array.verbs import run
from pyblasgpu._core.calls import reduce_call, verb_call
from pyblasgpu._core.library import lib
from pyblasgpu._core.strides import c_strides
from pyblasgpu._core.types import INT64, DType

_NEEDING_A_TERM = (
    lib.BLASGPU_LARGEST,
    lib.BLASGPU_SMALLEST,
    lib.BLASGPU_LARGEST_NUMBER,
    lib.BLASGPU_SMALLEST_NUMBER,
    lib.BLASGPU_INDEX_OF_LARGEST,
    lib.BLASGPU_INDEX_OF_SMALLEST,
)


def reduced(
    label: str,
    reduction: int,
    x: Kind,
    dtype: DType,
    axis: Any = None,
    keepdims: bool = False,
    y: Kind | None = None,
) -> Kind:
    """`y` is for a reduction of two inputs, and broadcasts to `x`."""
    if not (axis is None or type(axis) is int):  # a plan's key cannot tell 1 from True
        axis = axis_tuple(label, axis, x.ndim)
    second = x if y is None else y
    key = label, x, second, None, (reduction, dtype, axis, keepdims)
    if not (plan := find(*key)):
        inputs = (x,) if y is None else (x, y)
        plan = keep(_plan_reduction(label, reduction, inputs, dtype, axis, keepdims), *key)
    result: Kind = plan(x, second, None)
    return result


def scan(label: str, reduction: int, x: Kind, axis: int, out: Kind) -> None:
    key = label, x, x, out, (reduction, axis)
    if not (plan := find(*key)):
        terms, totals = (region_of(array).without_memory() for array in (x, out))
        describe = functools.partial(verb_call, lib.blasgpu_scan, reduction, terms, axis, totals)
        plan = keep(prepare(describe, (x, x, out), None, label, None), *key)
    plan(x, x, out)


def places_in(label: str, x: Kind) -> Kind:
    """Of the elements that are not 0, in C order. It waits to know how many there are."""
    count = int(download(reduced(label, lib.BLASGPU_COUNT, x, INT64)))
    places: Kind = maker((count,), INT64, x)()
    if count:
        run(label, lib.blasgpu_find, x, places)
    return places


def _plan_reduction(
    label: str, reduction: int, inputs: Sequence[Kind], dtype: DType, axis: Any, keepdims: bool
) -> Plan:
    x = inputs[0]
    axes = axis_tuple(label, axis, x.ndim)
    if reduction in _NEEDING_A_TERM:
        if x.dtype.kind == "c":
            raise TypeError(f"{label}: x is {x.dtype}, but must be real")
        if any(x.shape[index] == 0 for index in axes):
            raise ValueError(f"{label}: x has shape {x.shape}, so there is no element to choose")
    kept = tuple(1 if index in axes else length for index, length in enumerate(x.shape))
    rest = tuple(length for index, length in enumerate(x.shape) if index not in axes)
    make = maker(kept if keepdims else rest, dtype, x)
    result = make()
    terms = [region_of(array).without_memory() for array in inputs]
    totals = region_of(result).without_memory().view(kept, c_strides(kept, dtype.itemsize))
    describe = functools.partial(reduce_call, reduction, *terms, totals)
    return prepare(describe, (x, inputs[-1], result), make, label, None)
