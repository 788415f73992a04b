"""Everything about an Array but its address, as one object that a plan can be looked up by."""

import functools
import math
from dataclasses import dataclass, field
from typing import TypeVar

from pyblasgpu._core.memory import HOST, size_in_bytes
from pyblasgpu._core.strides import Shape, Strides, c_strides
from pyblasgpu._core.types import DType

_Key = TypeVar("_Key")
_Plan = TypeVar("_Plan")
_MOST_PLANS = 1024


@dataclass(slots=True, eq=False)
class Form:
    """Compared and hashed by identity, which is quick. Never change one."""

    shape: Shape
    strides: Strides
    dtype: DType
    device: int
    writable: bool
    other_stream: bool
    aligned: bool  # as the core needs it on a GPU
    conjugated: bool
    nbytes: int = field(init=False)

    def __post_init__(self) -> None:
        self.nbytes = math.prod(self.shape) * self.dtype.itemsize


# Equal forms are one object. One that is forgotten and made again only costs new plans.
form_of = functools.lru_cache(4096)(Form)


@functools.lru_cache(1024)
def packed_form(shape: Shape, dtype: DType, device: int, fortran: bool = False) -> Form:
    """The form of a new array, in C order or Fortran's."""
    size_in_bytes(shape, dtype)
    order = -1 if fortran else 1
    strides = c_strides(shape[::order], dtype.itemsize)[::order]
    return form_of(shape, strides, dtype, device, True, False, True, False)


def common_device(label: str, a: Form, b: Form) -> int:
    if a.device != b.device and HOST not in (a.device, b.device):
        raise ValueError(
            f"{label}: a is on GPU {a.device} and b is on GPU {b.device}, but they must be on one"
        )
    return max(a.device, b.device)


def keep_plan(plans: dict[_Key, _Plan], key: _Key, plan: _Plan) -> _Plan:
    """Adds to a table, which must not grow for ever in a loop over new shapes."""
    if len(plans) >= _MOST_PLANS:
        plans.clear()
    plans[key] = plan
    return plan
