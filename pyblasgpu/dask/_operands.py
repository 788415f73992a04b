"""Checks the operands while the graph is built, and makes Dask arrays of them."""

import math
from typing import Any

import dask.array as da
import numpy as np
from dask.base import is_dask_collection

from pyblasgpu._array.array import Array
from pyblasgpu._array.operands import readable
from pyblasgpu._core.strides import broadcast_shape

ROUTINE = "dask.matmul"


def dask_operands(a: Any, b: Any) -> tuple[da.Array, da.Array]:
    """Returns the two as Dask arrays whose product exists. It computes nothing."""
    if getattr(da, "ARRAY_EXPR_ENABLED", False):
        raise ValueError(f"{ROUTINE}: Dask's setting array.query-planning must be off")
    a, b = _checked(a, "a"), _checked(b, "b")
    _check_shapes(a.shape, b.shape)
    a = _in_blocks(a, inner_axis(a, "a"), b, inner_axis(b, "b"))
    return a, _in_blocks(b, inner_axis(b, "b"), a, inner_axis(a, "a"))


def inner_axis(x: Any, name: str) -> int:
    """The axis that is summed over, counted from the end."""
    return -2 if name == "b" and x.ndim > 1 else -1


def _checked(x: Any, name: str) -> Any:
    label = f"{ROUTINE}: {name}"
    if isinstance(x, da.Array):
        if hasattr(x._meta, "nnz"):
            raise TypeError(f"{label} has sparse blocks: make them dense with map_blocks")
        readable(Array, np.empty(0, x.dtype), label)
    elif is_dask_collection(x):  # which NumPy's conversion would compute
        raise TypeError(f"{label} must be a Dask or NumPy array, not {type(x).__name__}")
    elif isinstance(x := readable(Array, x, label), Array):
        raise TypeError(f"{label} is a device array, which no worker can reach: pass a host copy")
    if not x.ndim:
        raise ValueError(f"{label} is a scalar, but must be at least 1-D")
    return x


def _check_shapes(a: tuple[Any, ...], b: tuple[Any, ...]) -> None:
    shapes = f"{ROUTINE}: a has shape {a} and b has shape {b}"
    columns, rows = a[-1], b[-2:][0]
    if any(map(math.isnan, (columns, rows, *a[:-2], *b[:-2]))):
        raise ValueError(
            f"{shapes}, but only a's rows and b's columns may have unknown chunk sizes: "
            "call compute_chunk_sizes() first"
        )
    if columns != rows:
        raise ValueError(f"{shapes}, but a's columns ({columns}) must match b's rows ({rows})")
    if broadcast_shape(a[:-2], b[:-2]) is None:
        raise ValueError(f"{shapes}, but the batches {a[:-2]} and {b[:-2]} do not broadcast")


def _in_blocks(x: Any, axis: int, other: Any, other_axis: int) -> Any:
    """Cuts a NumPy operand where the other one is cut, along the axes that they share."""
    if isinstance(x, da.Array):
        return x
    chunks: list[Any] = ["auto" if x.size else -1] * x.ndim
    if isinstance(other, da.Array) and x.size:
        chunks[axis] = tuple(filter(None, other.chunks[other_axis]))
        for batch_axis in range(-min(x.ndim, other.ndim), -2):
            if x.shape[batch_axis] == other.shape[batch_axis]:
                chunks[batch_axis] = tuple(filter(None, other.chunks[batch_axis]))
    return da.from_array(x, tuple(chunks))
