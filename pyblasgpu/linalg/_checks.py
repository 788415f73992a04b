"""Finds bad values and failed items where they lie, so that only the verdict is downloaded."""

import math
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from pyblasgpu._array.array import Array
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib, quick_ffi
from pyblasgpu._core.memory import HOST, pointer_to
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.types import FLOAT64, real_type
from pyblasgpu.linalg._stacks import Stack
from pyblasgpu.linalg._verbs import map_into, reduce_into
from pyblasgpu.linalg._workplace import Workplace, on_host

_MOST_INFOS_TO_DOWNLOAD = 1024
_INTEGER = ffi.typeof("int64_t *")


class Failure(NamedTuple):
    info: int
    place: str  # for the end of a message


def check_finite(work: Workplace, name: str, x: Stack) -> None:
    """Does nothing in a capture, where it cannot wait."""
    if isinstance(x, np.ndarray):
        is_finite = bool(np.isfinite(x).all())
    else:
        is_finite = is_capturing() or math.isfinite(_largest(work, _parts(x)))
    if not is_finite:
        raise ValueError(f"{work.routine}: array must not contain infs or NaNs, but {name} does")


def first_failure(work: Workplace, info: Stack | None, result: Stack | None) -> Failure | None:
    """A capture cannot wait to know, so there it makes each failed item of `result` NaN."""
    if info is None:
        return None
    if isinstance(info, Array):
        if is_capturing():
            if isinstance(result, Array):
                marks = work.new(info.shape, result.dtype)
                map_into(work.routine, marks, lib.BLASGPU_MASK, math.nan, info)
                map_into(work.routine, result, lib.BLASGPU_SUBTRACT, result, marks[..., None, None])
            return None
        if info.size > _MOST_INFOS_TO_DOWNLOAD:
            any_failed = _largest if work.device == HOST else _sum_on_gpu
            if not any_failed(work, info):
                return None
    infos = on_host(info)
    if not np.count_nonzero(infos):
        return None
    item = tuple(map(int, np.unravel_index(np.flatnonzero(infos)[0], infos.shape)))
    return Failure(int(infos[item]), f" (item {list(item)} of the stack)" if item else "")


def check_regular(work: Workplace, info: Stack | None, result: Stack) -> None:
    if failure := first_failure(work, info, result):
        raise LinAlgError(f"Singular matrix{failure.place}")


def _sum_on_gpu(work: Workplace, info: Array) -> int:
    """One call and one wait, since asum brings its result to the host itself.

    It reads only floats, but small integers have the bits of subnormal doubles, which add as the
    integers do. A GPU never flushes those to zero. A CPU may, so the sum is read as an integer.
    """
    total = quick_ffi.new(_INTEGER)
    status = lib.blasgpu_dasum(DEFAULT_CONTEXT, info.size, info._pointer, 1, pointer_to(total))
    if status:
        check_as(status, work.routine, None)
    return int(total[0])


def _largest(work: Workplace, x: Array) -> float:
    return float(reduce_into(work.routine, work.new((), FLOAT64), lib.BLASGPU_NORM_INF, x).get())


def _parts(x: Array) -> Array:
    """The modulus of a finite complex number may overflow."""
    if x.dtype.kind != "c":
        return x
    part = real_type(x.dtype)
    return x._view((*x.shape, 2), (*x.strides, part.itemsize), dtype=part)
