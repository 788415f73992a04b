"""Calls the core's solvers on stacks of matrices."""

import functools
import math
from typing import Any

import numpy as np

from pyblasgpu._array.preparing import pointer_of
from pyblasgpu._core.library import DEFAULT_CONTEXT, ffi, lib, query
from pyblasgpu._core.memory import HOST, pointer_to
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType, core_type
from pyblasgpu.linalg._stacks import Stack, steps_of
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
    batch = (a if b is None else b).shape[:-2]
    count = math.prod(batch)
    if (
        not count
        or 0 in a.shape
        or (b is not None and 0 in b.shape and name not in ("gesv", "solve"))
    ):
        return None
    info = None if name in _INFALLIBLE else work.new(batch, INDEX)
    # Each is a pointer, any leading dimension, and the stride.
    arrays = [_matrices(a, work.by_rows)]
    if vectors is not None:
        length = vectors.shape[-1]
        arrays.append((_pointer(vectors), length if vectors.size > length else 0))
    if b is not None:
        arrays.append(_matrices(b, work.by_rows))
    layout = lib.BLASGPU_ROW_MAJOR if work.by_rows else lib.BLASGPU_COL_MAJOR
    at_info = ffi.NULL if info is None else _pointer(info)
    is_short = (
        work.device not in (None, HOST)
        or a.size + (b.size if b is not None else 0) <= _MOST_ELEMENTS_WHEN_SHORT
    )

    def run(function: Any, share: int, *arguments: Any) -> None:
        bound = functools.partial(function, DEFAULT_CONTEXT, layout, *scalars, *arguments)
        work.job.call(bound, share, is_short, work.writes_spare)

    if count > 1 and name not in _UNBATCHED:
        arguments = [part for array in arrays for part in array]
        run(_solver(name + "_strided_batched", work.dtype), STEP, *arguments, count, at_info)
        return info
    sizes = [x.dtype.itemsize for x in (a, vectors, b) if x is not None]
    for item in range(count):
        arguments = []
        for (pointer, *leading, stride), size in zip(arrays, sizes, strict=True):
            arguments += pointer + item * stride * size, *leading
        arguments.append(at_info if info is None else at_info + item * INDEX.itemsize)
        run(_solver(name, work.dtype), STEP // count, *arguments)
    return info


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


def _matrices(x: Stack, by_rows: bool) -> tuple[Any, ...]:
    steps = steps_of(x, by_rows)
    assert steps, "a workplace gives only addressable matrices"
    return _pointer(x), *steps


def _pointer(x: Stack) -> Any:
    return pointer_to(pointer_of(x))
