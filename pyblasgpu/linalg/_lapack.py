"""Calls the core's solvers on stacks of matrices."""

import functools
import math
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.plans import Plan, find, keep
from pyblasgpu._array.preparing import pointer_of
from pyblasgpu._core.library import DEFAULT_CONTEXT, ffi, lib, query
from pyblasgpu._core.memory import HOST, pointer_to
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType, core_type
from pyblasgpu.linalg._stacks import Stack, stack_maker, steps_of
from pyblasgpu.linalg._workplace import Workplace

INDEX = np.dtype(np.int64)
STEP = 2**40  # a solver's share of a job's work, which the items of a stack may divide

_LETTERS = {"f": "s", "d": "d", "F": "c", "D": "z"}
_COMPLEX_NAMES = {"orgqr": "ungqr", "ormqr": "unmqr"}
_UNBATCHED = ("trtrs", "geqrf", "orgqr", "ormqr")
_INFALLIBLE = ("getrs", "potrs", "geqrf", "orgqr", "ormqr")
_MOST_ELEMENTS_WHEN_SHORT = 2**14


def call(
    work: Workplace,
    name: str,
    scalars: tuple[int, ...],
    a: Stack,
    vectors: Stack | None = None,
    b: Stack | None = None,
) -> Stack | None:
    """Calls a solver, and returns its `info` for each item, or None if none can have failed.

    `vectors` holds packed pivots or tau. An input has as many items as the output, or one for all.
    """
    key = name, a, b, vectors, (scalars, work.dtype, work.by_rows, work.device)
    plan = find(*key) or keep(prepare(work, name, scalars, a, vectors, b), *key)
    info: Stack | None = plan(work, a, vectors, b)
    return info


def prepare(
    work: Workplace,
    name: str,
    scalars: tuple[int, ...],
    a: Stack,
    vectors: Stack | None,
    b: Stack | None,
) -> Plan:
    """Does the part of `call` that depends only on forms. The plan keeps none of the arrays."""
    batch = (a if b is None else b).shape[:-2]
    count = math.prod(batch)
    if (
        not count
        or 0 in a.shape
        or (b is not None and 0 in b.shape and name not in ("gesv", "solve"))
    ):
        return lambda *_: None
    # For each of the three that is given: its index, then any leading dimension and the stride.
    steps: dict[int, tuple[int, ...]] = {0: _steps(a, work.by_rows)}
    if vectors is not None:
        length = vectors.shape[-1]
        steps[1] = (length if vectors.size > length else 0,)
    if b is not None:
        steps[2] = _steps(b, work.by_rows)
    layout = lib.BLASGPU_ROW_MAJOR if work.by_rows else lib.BLASGPU_COL_MAJOR
    is_short = (
        work.device not in (None, HOST)
        or a.size + (b.size if b is not None else 0) <= _MOST_ELEMENTS_WHEN_SHORT
    )
    make_info = None if name in _INFALLIBLE else stack_maker(batch, INDEX, True, work.device)
    is_batched = count > 1 and name not in _UNBATCHED
    solver = _solver(name + "_strided_batched" * is_batched, work.dtype)
    first = DEFAULT_CONTEXT, layout, *scalars

    def all_at_once(work: Workplace, *stacks: Any) -> Stack | None:
        info = make_info() if make_info else None
        arguments = [*first]
        for index, its_steps in steps.items():
            arguments += _pointer(stacks[index]), *its_steps
        bound = functools.partial(solver, *arguments, count, _pointer(info))
        work.job.call(bound, STEP, is_short, work.writes_spare)
        return info

    def one_by_one(work: Workplace, *stacks: Any) -> Stack | None:
        info = make_info() if make_info else None
        for item in range(count):
            arguments = [*first]
            for index, (*leading, stride) in steps.items():
                x = stacks[index]
                arguments += _pointer(x) + item * stride * x.dtype.itemsize, *leading
            at_info = ffi.NULL if info is None else _pointer(info) + item * INDEX.itemsize
            bound = functools.partial(solver, *arguments, at_info)
            work.job.call(bound, STEP // count, is_short, work.writes_spare)
        return info

    return all_at_once if is_batched else one_by_one


def gpu_for(name: str, dtype: DType, a: Shape, b: Shape | None) -> int | None:
    """Returns the GPU that the settings choose for a solver on host arrays, if any."""
    b = b or (*a[:-2], 0, 0)
    count, columns = math.prod(b[:-2]), b[-1]
    if name in _UNBATCHED:
        count = 1
    elif math.prod(a[:-2]) == 1:  # which is uploaded and factored once
        count, columns = 1, count * columns
    sizes = *a[-2:], columns, count
    function, solver = lib.blasgpu_get_solver_device, name.encode()
    gpu: int = query(function, "int", DEFAULT_CONTEXT, solver, core_type(dtype), *sizes)
    return None if gpu == HOST else gpu


@functools.cache
def _solver(name: str, dtype: DType) -> Any:
    name = _COMPLEX_NAMES.get(name, name) if dtype.kind == "c" else name
    return getattr(lib, f"blasgpu_{_LETTERS[dtype.char]}{name}")


def _steps(x: Stack, by_rows: bool) -> tuple[int, int]:
    steps = steps_of(x, by_rows)
    assert steps, "a workplace gives only addressable matrices"
    return steps


def _pointer(x: Stack | None) -> Any:
    if isinstance(x, Array):
        return x._pointer
    return ffi.NULL if x is None else pointer_to(pointer_of(x))
