"""Converts between the core's pivots, which count from 1, and SciPy's, which count from 0."""

from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.copying import copy, usable
from pyblasgpu._core.library import lib
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType
from pyblasgpu.linalg._lapack import INDEX
from pyblasgpu.linalg._stacks import Stack
from pyblasgpu.linalg._verbs import map_into
from pyblasgpu.linalg._workplace import Workplace, on_host

_SCIPY_INDEX = np.dtype(np.int32)


def to_scipy(work: Workplace, pivots: Stack) -> Stack:
    if _is_on_gpu(pivots) and not work.is_for_host:
        return shifted(work, pivots, -1, pivots.shape, _SCIPY_INDEX)
    values = (on_host(pivots) - 1).astype(_SCIPY_INDEX)
    return values if work.is_for_host else _placed(work, values, values.shape)


def from_scipy(work: Workplace, pivots: Stack, shape: Shape) -> Stack:
    """Also broadcasts them to `shape`."""
    if _is_on_gpu(pivots):
        return shifted(work, usable(pivots), 1, shape, INDEX)
    values, order = on_host(pivots), shape[-1]
    if values.size and not 0 <= values.min() <= values.max() < order:
        raise ValueError(f"{work.routine}: piv must hold row numbers from 0 to {order - 1}")
    return _placed(work, values.astype(INDEX) + 1, shape)


def shifted(work: Workplace, x: Stack, shift: int, shape: Shape, dtype: DType) -> Array:
    return map_into(work.routine, work.new(shape, dtype), lib.BLASGPU_ADD, x, np.int64(shift))


def _is_on_gpu(x: Stack) -> bool:
    return isinstance(x, Array) and x._form.device != HOST


def _placed(work: Workplace, values: Any, shape: Shape) -> Stack:
    result: Stack = work.new(shape, values.dtype)
    copy(work.routine, result, values)
    return result
