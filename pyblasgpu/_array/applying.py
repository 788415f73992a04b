"""What a function from the operator table does, such as `exp`, by the rules of NumPy's ufuncs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import region_of
from pyblasgpu._array.copying import copy, usable
from pyblasgpu._array.elementwise import (
    is_python_number,
    plan_new_result,
    result_shape,
    result_type,
)
from pyblasgpu._array.operands import as_output, check_output, readable
from pyblasgpu._array.plans import find, keep
from pyblasgpu._array.preparing import prepare_simple
from pyblasgpu._array.subclasses import has_own_rules, subclassed, wrapped
from pyblasgpu._core.calls import map_call
from pyblasgpu._core.types import is_integral, promote, real_type
from pyblasgpu._core.usable import core_can_write

_LEAST_FLOAT = np.dtype(np.float16)


@dataclass(frozen=True)
class Function:
    name: str  # which is NumPy's too
    operator: int
    needs_real: bool = False
    gives_real: bool = False

    def apply(self, out: Any, *given: Any) -> Any:
        if plan := find(self.name, given[0], given[-1], out):
            return plan(given[0], given[-1], out)
        if has_own_rules(*given):
            return getattr(np, self.name)(*given, out=out)
        # A number beside an array has no precision of its own.
        has_array = not all(map(is_python_number, given))
        inputs = [
            x if has_array and is_python_number(x) else self._array(x, name)
            for x, name in zip(given, "xy", strict=False)
        ]
        if out is None:
            return wrapped(self._run(inputs, None), *subclassed(*given))
        self._run(inputs, as_output(Array, out, self.name))
        return out

    def _array(self, x: Any, name: str) -> Any:
        return usable(readable(Array, x, f"{self.name}: {name}"))

    def _run(self, inputs: list[Any], out: Any) -> Any:
        name, operands = self.name, (inputs[0], inputs[-1], out)
        if plan := find(name, *operands):
            return plan(*operands)
        shape, dtype = result_shape(name, *inputs, names="xy"), result_type(*inputs)
        if self.needs_real and dtype.kind == "c":
            raise TypeError(f"{name}: the input is {dtype}, but must be real")
        if is_integral(dtype):
            dtype = promote(dtype, _LEAST_FLOAT)
        if self.gives_real:
            dtype = real_type(dtype)
        if out is None:
            plan = plan_new_result(name, self.operator, inputs, shape, dtype)
        else:
            check_output(name, out, shape, dtype, "result")
            if not core_can_write(region_of(out)):
                result = self._run(inputs, None)
                return copy(name, out, result if isinstance(result, Array) else np.asarray(result))
            plan = prepare_simple(map_call, self.operator, inputs, name, None, out, "out")
        return keep(plan, name, *operands)(*operands)
