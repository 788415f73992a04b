"""The core's map and reduce, into an Array that is there already."""

from collections.abc import Callable
from typing import Any

from pyblasgpu._array.array import Array
from pyblasgpu._array.plans import find, keep
from pyblasgpu._array.preparing import prepare_simple
from pyblasgpu._core.calls import Call, map_call, reduce_call


def map_into(routine: str, out: Array, operator: int, *inputs: Any) -> Array:
    return _apply(routine, map_call, operator, inputs, out)


def reduce_into(routine: str, out: Array, reduction: int, x: Array) -> Array:
    """Reduces along each axis that `out` lacks, or along which its length is 1."""
    return _apply(routine, reduce_call, reduction, (x,), out)


def _apply(
    routine: str, verb: Callable[..., Call], operation: int, inputs: tuple[Any, ...], out: Array
) -> Array:
    key = routine, inputs[0], inputs[-1], out, (verb, operation)
    plan = find(*key) or keep(prepare_simple(verb, operation, inputs, routine, None, out), *key)
    plan(inputs[0], inputs[-1], out)
    return out
