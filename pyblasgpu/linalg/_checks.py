"""Finds bad values and failed items where they lie, so that only the verdict is downloaded."""

import math
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from pyblasgpu._array.array import Array
from pyblasgpu._array.reducing import reduced
from pyblasgpu._array.views import broadcast_to
from pyblasgpu._core.library import lib
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.types import FLOAT64, real_type
from pyblasgpu.linalg._stacks import Stack
from pyblasgpu.linalg._workplace import Workplace, on_host

_MOST_INFOS_TO_DOWNLOAD = 1024


class Failure(NamedTuple):
    info: int
    place: str  # for the end of a message


def check_finite(work: Workplace, name: str, x: Stack) -> None:
    """Does nothing in a capture, where it cannot wait."""
    if isinstance(x, np.ndarray):
        is_finite = bool(np.isfinite(x).all())
    else:
        is_finite = is_capturing() or math.isfinite(_total(work, lib.BLASGPU_NORM_INF, _parts(x)))
    if not is_finite:
        raise ValueError(f"{work.routine}: array must not contain infs or NaNs, but {name} does")


def first_failure(work: Workplace, info: Stack | None, result: Stack | None) -> Failure | None:
    """A capture cannot wait to know, so there it makes each failed item of `result` NaN."""
    if info is None:
        return None
    if isinstance(info, Array):
        if is_capturing():
            if result is not None:
                mark_failures(work, info, result)
            return None
        if info.size > _MOST_INFOS_TO_DOWNLOAD and not _total(work, lib.BLASGPU_COUNT, info):
            return None
    infos = on_host(info)
    if not np.count_nonzero(infos):
        return None
    item = tuple(map(int, np.unravel_index(np.flatnonzero(infos)[0], infos.shape)))
    return Failure(int(infos[item]), f" (item {list(item)} of the stack)" if item else "")


def mark_failures(work: Workplace, info: Stack | None, result: Stack) -> None:
    """Makes each failed item of `result` NaN."""
    if info is not None:
        failed = info != 0
        if failed.shape != result.shape[:-2]:  # one matrix served the whole stack
            failed = broadcast_to(failed, result.shape[:-2])
        result[failed] = math.nan


def check_regular(work: Workplace, info: Stack | None, result: Stack) -> None:
    if failure := first_failure(work, info, result):
        raise LinAlgError(f"Singular matrix{failure.place}")


def _total(work: Workplace, reduction: int, x: Array) -> float:
    return float(reduced(work.routine, reduction, x, FLOAT64).get())


def _parts(x: Array) -> Array:
    """The modulus of a finite complex number may overflow."""
    if x.dtype.kind != "c":
        return x
    part = real_type(x.dtype)
    return x._view((*x.shape, 2), (*x.strides, part.itemsize), dtype=part)
