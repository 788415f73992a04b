"""Where one call of a function keeps its copies, and how values get there and back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import region_of
from pyblasgpu._array.copying import copy, download
from pyblasgpu._core.job import Job
from pyblasgpu._core.library import lib
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType
from pyblasgpu._core.usable import core_can_read
from pyblasgpu.linalg._stacks import Stack, is_addressable, lies_by_rows, new_stack
from pyblasgpu.linalg._verbs import map_into


@dataclass(slots=True)
class Workplace:
    routine: str
    dtype: DType
    by_rows: bool  # the layout of every matrix, which is that of the caller's, to spare a transpose
    device: int | None  # of the Arrays that it makes, or None for ndarrays
    is_for_host: bool  # whether the caller gets ndarrays
    job: Job
    spare: Stack | None  # the caller's array that may be overwritten
    writes_spare: bool = False

    def new(self, shape: Shape, dtype: DType) -> Any:
        """In C order."""
        return new_stack(shape, dtype, True, self.device)

    def new_matrices(self, shape: Shape) -> Stack:
        return new_stack(shape, self.dtype, self.by_rows, self.device)

    def copy_of(self, x: Stack, shape: Shape | None = None) -> Stack:
        """Returns matrices that may be overwritten, broadcast to `shape`."""
        if x is self.spare and self._holds(x):
            self.writes_spare = True
            return x
        return self.assign(self.new_matrices(shape or x.shape), x)

    def view_of(self, x: Stack, shape: Shape | None = None) -> Stack:
        """Like `copy_of`, for matrices that are only read."""
        return x if self.can_read(x, shape) else self.copy_of(x, shape)

    def can_read(self, x: Stack, shape: Shape | None = None) -> bool:
        """Whether `view_of` needs no copy."""
        is_ready = shape in (None, x.shape) and is_addressable(x, self.dtype, self.by_rows)
        return is_ready and self._holds(x)

    def assign(self, target: Stack, source: Stack) -> Stack:
        if isinstance(target, np.ndarray):
            np.copyto(target, on_host(source), "unsafe")
        elif isinstance(source, np.ndarray) and _needs_rearranging(target, source):
            map_into(self.routine, target, lib.BLASGPU_COPY, source)  # which the GPU then does
        else:
            copy(self.routine, target, source)
        return target

    def result(self, x: Stack, instead_of: Stack | None = None) -> Any:
        """Returns `x` as the caller gets it, in the place of `instead_of` if that is spare."""
        if not self.is_for_host or isinstance(x, np.ndarray):
            return x
        if instead_of is not None and instead_of is self.spare:
            target, self.writes_spare = instead_of, True
            self.job.begin_writing()
        else:
            target = new_stack(x.shape, x.dtype, lies_by_rows(x), None)
        copy(self.routine, target, x)
        return target

    def _holds(self, x: Stack) -> bool:
        return self.device == (x._form.device if isinstance(x, Array) else None)


def on_host(x: Stack) -> NDArray[Any]:
    return download(x) if isinstance(x, Array) else x


def _needs_rearranging(target: Array, source: NDArray[Any]) -> bool:
    to, values = region_of(target), region_of(source)
    return not to.lies_like(values) and core_can_read(values)
