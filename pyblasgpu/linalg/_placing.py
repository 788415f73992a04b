"""Chooses the workplace of a call, and runs it there."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from numpy.linalg import LinAlgError

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import finish_with, is_writable, region_of
from pyblasgpu._array.creation import empty
from pyblasgpu._core.job import Job
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.settings import get_setting
from pyblasgpu._core.strides import Shape, is_nested
from pyblasgpu._core.types import DType
from pyblasgpu.linalg._lapack import STEP, gpu_for
from pyblasgpu.linalg._stacks import Stack, is_addressable, lies_by_rows
from pyblasgpu.linalg._workplace import Workplace

_Result = TypeVar("_Result")


class Problem(NamedTuple):
    routine: str
    dtype: DType
    operands: tuple[Stack, ...]  # the first gives the layout, and the last may be overwritten
    solver: str  # the core's whose cost is most like the whole, by which `auto` chooses
    b_shape: Shape | None = None  # of the right-hand sides, or of another array that it makes
    overwrites: str | None = None  # the name of the last operand, if the caller allows that
    steps: int = 1  # how many of the core's solvers it calls


def perform(problem: Problem, body: Callable[[Workplace], _Result]) -> _Result:
    """Works beside any device operand. Host operands go to the GPU once, for all the steps."""
    if arrays := [x for x in problem.operands if isinstance(x, Array)]:
        try:
            return _run(_workplace(problem, _device_of(problem.routine, arrays), False), body)
        finally:
            finish_with(*arrays)
    if (gpu := _gpu_for_host_arrays(problem)) is not None:
        work = _workplace(problem, gpu, True)
        try:
            return _run(work, body)
        except MemoryError:
            if work.writes_spare:
                raise
    return _run(_workplace(problem, None, True), body)


def perform_again(like: Workplace, body: Callable[..., _Result]) -> Callable[..., _Result]:
    """Returns `perform` for Arrays of the forms that gave this workplace, with nothing to choose.

    It is for one step that overwrites nothing, and calls `body(*arrays, work)`.
    """
    routine, facts = like.routine, (like.dtype, like.by_rows, like.device)

    def plan(*arrays: Array) -> _Result:
        work = Workplace(routine, *facts, False, Job(routine, None, STEP), None)
        try:
            return _run(work, functools.partial(body, *arrays))
        finally:
            finish_with(*arrays)

    return plan


def _device_of(routine: str, arrays: list[Array]) -> int:
    # Another library's empty array has no place.
    devices = {x._form.device for x in arrays if x._pointer} or {empty(0)._form.device}
    if len(gpus := devices - {HOST}) > 1:
        raise ValueError(f"{routine}: the arrays are on GPUs {sorted(gpus)}, but must be on one")
    return max(devices)


def _gpu_for_host_arrays(problem: Problem) -> int | None:
    """With none, the core gets host arrays, and streams them if it still uses a GPU."""
    a_shape = problem.operands[0].shape
    gpu = gpu_for(problem.solver, problem.dtype, a_shape, problem.b_shape)
    if gpu is None or (limit := get_setting("memory_limit")) == "none":
        return gpu
    elements = math.prod(a_shape) + math.prod(problem.b_shape or (0,))
    # As much again is left for the core's workspace.
    return gpu if 2 * elements * problem.dtype.itemsize <= int(limit) else None


def _workplace(problem: Problem, device: int | None, is_for_host: bool) -> Workplace:
    routine, dtype, operands, _, _, overwrites, steps = problem
    by_rows, last = lies_by_rows(operands[0]), operands[-1]
    is_in_place = is_for_host or (isinstance(last, Array) and last._form.device == device)
    spare = last if overwrites and is_in_place and _can_hold_result(problem, by_rows) else None
    job = Job(routine, None if spare is None else overwrites, STEP * steps)
    return Workplace(routine, dtype, by_rows, device, is_for_host, job, spare)


def _run(work: Workplace, body: Callable[[Workplace], _Result]) -> _Result:
    outcome: list[_Result | LinAlgError] = []

    def attempt() -> None:
        try:
            outcome.append(body(work))
        except LinAlgError as error:  # an answer, which needs no note that the call was stopped
            outcome.append(error)

    work.job.run(attempt)
    if isinstance(outcome[0], LinAlgError):
        raise outcome.pop()  # type: ignore[misc]
    return outcome[0]


def _can_hold_result(problem: Problem, by_rows: bool) -> bool:
    *others, x = problem.operands
    fits = problem.b_shape in (None, x.shape) and is_addressable(x, problem.dtype, by_rows)
    if not (fits and is_writable(x) and is_nested(x.shape, x.strides, x.dtype.itemsize)):
        return False
    return not any(region_of(x).may_overlap(region_of(other)) for other in others)
