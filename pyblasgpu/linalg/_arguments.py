"""NumPy's and SciPy's rules for the types and shapes of arguments."""

import functools
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from pyblasgpu._array.array import Array
from pyblasgpu._array.operands import as_operand
from pyblasgpu._array.subclasses import subclassed, wrapped
from pyblasgpu._core.strides import Shape, broadcast_shape
from pyblasgpu._core.types import DType
from pyblasgpu.blas._lookup import find_best_blas_type
from pyblasgpu.linalg._stacks import Stack


def operand(routine: str, name: str, x: Any) -> Stack:
    return x if type(x) is Array else as_operand(Array, x, f"{routine}: {name}")


def matrices(
    routine: str, name: str, x: Any, error: type[Exception] = LinAlgError, square: bool = True
) -> Stack:
    """NumPy raises LinAlgError for a bad shape, and SciPy a plain ValueError."""
    stack = operand(routine, name, x)
    shape = stack.shape
    if len(shape) < 2:
        raise error(f"{routine}: {name} has shape {shape}, but must be at least two-dimensional")
    if square and shape[-1] != shape[-2]:
        raise error(f"{routine}: {name} has shape {shape}, but its matrices must be square")
    return stack


@functools.lru_cache(1024)
def solution_shape(routine: str, name: str, a: Shape, b: Shape) -> Shape:
    """Only a `b` of one dimension is a vector, and here it counts as a column."""
    if not b:
        raise ValueError(f"{routine}: b is a scalar, but must be at least one-dimensional")
    both = f"{routine}: {name} has shape {a} and b has shape {b}"
    rows, columns = b[-2:] if len(b) > 1 else (b[0], 1)
    if rows != a[-1]:
        raise ValueError(f"{both}, which are incompatible: b must have {a[-1]} rows, not {rows}")
    batch = broadcast_shape(a[:-2], b[:-2])
    if batch is None:
        raise ValueError(f"{both}, but the stacks {a[:-2]} and {b[:-2]} do not broadcast")
    return *batch, rows, columns


def as_columns(b: Stack) -> Stack:
    return b[:, None] if b.ndim == 1 else b


@functools.lru_cache
def numpy_type(routine: str, *dtypes: DType) -> DType:
    """Single precision needs every operand to be single."""
    for dtype in dtypes:
        if dtype.char in "egG":
            raise TypeError(
                f"{routine}: array type {dtype.name} is unsupported in linalg: "
                "convert it with .astype()"
            )
    letter = "f" if all(dtype.char in "fF" for dtype in dtypes) else "d"
    return np.dtype(letter.upper() if any(dtype.kind == "c" for dtype in dtypes) else letter)


@functools.lru_cache
def scipy_type(*dtypes: DType) -> DType:
    return find_best_blas_type([np.empty(0, dtype) for dtype in dtypes])[1]


def like(given: object, result: Any) -> Any:
    """Gives a host result the class of an argument, such as `numpy.matrix`."""
    return wrapped(result, *subclassed(given)) if type(result) is np.ndarray else result
