"""The core's map, into an Array that is there already, and with none of NumPy's rules for types."""

from typing import Any

from pyblasgpu._array.array import Array
from pyblasgpu._array.plans import find, keep
from pyblasgpu._array.preparing import prepare_simple
from pyblasgpu._core.calls import map_call


def map_into(routine: str, out: Array, operator: int, *inputs: Any) -> Array:
    key = routine, inputs[0], inputs[-1], out, operator
    plan = find(*key) or keep(prepare_simple(map_call, operator, inputs, routine, None, out), *key)
    plan(inputs[0], inputs[-1], out)
    return out
