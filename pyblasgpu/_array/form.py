"""Everything about an Array but its address, as one object that a plan can be looked up by."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pyblasgpu._core.memory import HOST, size_in_bytes
from pyblasgpu._core.strides import Shape, Strides, c_strides, has_whole_steps
from pyblasgpu._core.types import DType, core_type


@dataclass(slots=True, eq=False)
class Form:
    """Compared and hashed by identity, which is quick. Never change one."""

    shape: Shape
    strides: Strides
    dtype: DType
    device: int
    writable: bool
    other_stream: bool  # whether the owner may touch the memory from a stream other than ours
    aligned: bool  # as the core needs it on a GPU
    conjugated: bool
    nbytes: int = field(init=False)
    is_usable: bool = field(init=False)  # whether the core's views can describe it
    is_plain: bool = field(init=False)  # whether BLAS may take its pointer, with no more ado
    is_plain_vector: bool = field(init=False)  # and it is a vector with no gaps

    def __post_init__(self) -> None:
        if self.dtype.isnative and self.dtype.kind in "fc":
            # The short ways know a type by its identity, which a pickled or swapped one has lost.
            self.dtype = np.dtype(self.dtype.char)
        self.nbytes = math.prod(self.shape) * self.dtype.itemsize
        is_known = self.aligned and core_type(self.dtype) is not None
        self.is_usable = is_known and has_whole_steps(self.shape, self.strides, self.dtype.itemsize)
        self.is_plain = self.aligned and not (self.other_stream or self.conjugated)
        self.is_plain_vector = self.is_plain and self.strides == (self.dtype.itemsize,)


# Equal forms are one object. One that is forgotten and made again only costs new plans.
form_of = functools.lru_cache(4096)(Form)


@functools.lru_cache(1024)
def packed_form(shape: Shape, dtype: DType, device: int, fortran: bool = False) -> Form:
    """The form of a new array, in C order or Fortran's."""
    size_in_bytes(shape, dtype)
    order = -1 if fortran else 1
    strides = c_strides(shape[::order], dtype.itemsize)[::order]
    return form_of(shape, strides, dtype, device, True, False, True, False)


def check_one_gpu(label: str, a: Form, b: Form, names: Sequence[str] = "ab") -> None:
    if a.device != b.device and HOST not in (a.device, b.device):
        raise ValueError(
            f"{label}: {names[0]} is on GPU {a.device} and {names[1]} is on GPU {b.device}, "
            "but they must be on one"
        )
