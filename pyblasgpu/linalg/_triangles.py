"""Copies one triangle of each matrix, and zeros in the place of the other."""

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.verbs import run
from pyblasgpu._core.library import lib
from pyblasgpu.linalg._stacks import Stack
from pyblasgpu.linalg._workplace import Workplace

_ROWS_AT_ONCE = 256  # so that NumPy's mask stays small


def triangle_of(work: Workplace, x: Stack, lower: bool, in_place: bool = False) -> Stack:
    """`x` is of the workplace. Whatever the other triangle holds, even NaN, is dropped."""
    result = x if in_place else work.new_matrices(x.shape)
    if 0 in x.shape:
        return result
    if isinstance(result, Array):
        side = lib.BLASGPU_LOWER if lower else lib.BLASGPU_UPPER
        run(work.routine, lib.blasgpu_triangle, side, 0, x, result)
        return result
    if not in_place:
        work.assign(result, x)
    if not work.by_rows:
        lower = not lower
    by_rows = result if work.by_rows else result.swapaxes(-1, -2)
    rows, columns = by_rows.shape[-2:]
    for start in range(0, rows, _ROWS_AT_ONCE):
        block = by_rows[..., start : start + _ROWS_AT_ONCE, :]
        on_or_below = np.tri(block.shape[-2], columns, start if lower else start - 1, bool)
        np.copyto(block, 0, where=~on_or_below if lower else on_or_below)
    return result
