"""Diagonals and triangles."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import has_fortran_order, maker
from pyblasgpu._array.creation import as_array, zeros
from pyblasgpu._array.verbs import run
from pyblasgpu._array.views import diagonal, ravel
from pyblasgpu._core.library import lib
from pyblasgpu._functions.arguments import as_integer, as_target
from pyblasgpu._functions.repeating import tile


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    k: int = 0,
    dtype: DTypeLike | None = None,
    *,
    device: str | None = None,
) -> Array:
    """Returns a matrix with ones on diagonal `k`, where 1 is the one above the main one."""
    rows = as_integer(n_rows, "eye: n_rows", least=0)
    columns = rows if n_cols is None else as_integer(n_cols, "eye: n_cols", least=0)
    result = zeros((rows, columns), dtype, device=device)
    diagonal(result, as_integer(k, "eye: k"))[...] = 1
    return result


def identity(n: int, dtype: DTypeLike | None = None) -> Array:
    """Returns the identity matrix of order `n`."""
    return eye(n, dtype=dtype)


def diag(x: Any, /, k: int = 0) -> Array:
    """Returns a square matrix with a vector on diagonal `k`, or a view of that of a matrix."""
    array, offset = as_array(x, "diag: x"), as_integer(k, "diag: k")
    if array.ndim == 2:
        return diagonal(array, offset)
    if array.ndim != 1:
        raise ValueError(f"diag: x has shape {array.shape}, but must be a vector or a matrix")
    result = zeros((len(array) + abs(offset),) * 2, array.dtype, device=array.device)
    diagonal(result, offset)[...] = array
    return result


def fill_diagonal(x: Array, /, val: Any) -> None:
    """Sets the main diagonal of a matrix in place. The values are repeated or cut to fit."""
    if as_target(x, "fill_diagonal: x").ndim != 2:
        raise ValueError(f"fill_diagonal: x has shape {x.shape}, but must be a matrix")
    target = diagonal(x)
    if np.isscalar(val):
        target[...] = val
    elif length := len(values := ravel(as_array(val, "fill_diagonal: val"))):
        copies = -(-len(target) // length)
        target[...] = (tile(values, copies) if copies > 1 else values)[: len(target)]


def tril(x: Any, /, k: int = 0) -> Array:
    """Returns a copy with zeros above diagonal `k` of each matrix. A vector is every row."""
    return _triangle("tril", lib.BLASGPU_LOWER, x, k)


def triu(x: Any, /, k: int = 0) -> Array:
    """Returns a copy with zeros below diagonal `k` of each matrix. A vector is every row."""
    return _triangle("triu", lib.BLASGPU_UPPER, x, k)


def _triangle(routine: str, side: int, x: Any, k: int) -> Array:
    array, offset = as_array(x, f"{routine}: x"), as_integer(k, f"{routine}: k")
    if not array.ndim:
        raise ValueError(f"{routine}: x has no dimensions, but must have at least one")
    shape = array.shape * 2 if array.ndim == 1 else array.shape
    result: Array = maker(shape, array.dtype, array, fortran=has_fortran_order(array))()
    run(routine, lib.blasgpu_triangle, side, min(max(offset, -shape[-2]), shape[-1]), array, result)
    return result
