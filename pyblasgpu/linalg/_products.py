"""The functions of the array API's linalg that need no factorisation."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import DTypeLike

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import maker
from pyblasgpu._array.matmul import matmul
from pyblasgpu._core.strides import Shape
from pyblasgpu._functions import products
from pyblasgpu._functions.arguments import as_integer, where_it_lies
from pyblasgpu._functions.matrices import eye
from pyblasgpu.linalg._arguments import like, matrices
from pyblasgpu.linalg._stacks import transposed
from pyblasgpu.linalg._systems import inv


def _stack(routine: str, x: Any) -> Any:
    return matrices(routine, "x", where_it_lies(x, f"{routine}: x"), ValueError, square=False)


def diagonal(x: Any, /, *, offset: int = 0) -> Any:
    """Returns a view of a diagonal of each matrix, where 1 is the one above the main one."""
    return _stack("diagonal", x).diagonal(offset, -2, -1)


def trace(x: Any, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Any:
    """Returns the sum of a diagonal of each matrix."""
    return _stack("trace", x).trace(offset, -2, -1, dtype)


def matrix_transpose(x: Any, /) -> Any:
    """Returns a view with the last two axes exchanged."""
    return transposed(_stack("matrix_transpose", x))


def outer(x1: Any, x2: Any, /) -> Any:
    """Returns each element of the vector `x1` times each of the vector `x2`, as a matrix."""
    a, b = where_it_lies(x1, "outer: x1"), where_it_lies(x2, "outer: x2")
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer: the shapes are {a.shape} and {b.shape}, but both must be vectors")
    return products.outer(a, b)


def matrix_power(a: Any, n: int) -> Any:
    """Returns an integer power of each square matrix, by squaring. A negative one inverts first."""
    base = matrices("matrix_power", "a", where_it_lies(a, "matrix_power: a"))
    power = as_integer(n, "matrix_power: n")
    if power < 0:
        base, power = inv(base), -power
    if power < 2:
        result = maker(base.shape, base.dtype, base)()
        result[...] = base if power else _identity_for(base)
        return like(a, result)
    result = base
    for digit in f"{power:b}"[1:]:
        result = matmul(result, result)
        if digit == "1":
            result = matmul(result, base)
    return like(a, result)


def _identity_for(x: Any) -> Any:
    if isinstance(x, Array):
        return eye(x.shape[-1], dtype=x.dtype, device=x.device)
    return np.eye(x.shape[-1], dtype=x.dtype)


def multi_dot(arrays: Sequence[Any]) -> Any:
    """Returns the product of matrices, in the cheapest order. The two ends may be vectors."""
    factors = [where_it_lies(x, f"multi_dot: arrays[{at}]") for at, x in enumerate(arrays)]
    if len(factors) < 2:
        raise ValueError(f"multi_dot: it needs at least two arrays, but has {len(factors)}")
    first, *between, last = factors
    if {first.ndim, last.ndim} - {1, 2} or any(x.ndim != 2 for x in between):
        raise LinAlgError(f"multi_dot: the shapes {[x.shape for x in factors]} are not of matrices")
    sides = [math.prod(first.shape[:-1]), *(len(x) for x in factors[1:]), math.prod(last.shape[1:])]
    return _chained(factors, tuple(sides))


def _chained(factors: list[Any], sides: Shape) -> Any:
    if len(factors) == 1:
        return factors[0]
    _, cut = _cheapest_cut(sides)
    return matmul(_chained(factors[:cut], sides[: cut + 1]), _chained(factors[cut:], sides[cut:]))


@functools.lru_cache(1 << 14)
def _cheapest_cut(sides: Shape) -> tuple[int, int]:
    """The multiplications of a chain, and how many factors lie left of its last product."""

    def cost(cut: int) -> int:
        parts = _cheapest_cut(sides[: cut + 1])[0] + _cheapest_cut(sides[cut:])[0]
        return parts + sides[0] * sides[cut] * sides[-1]

    return min(((cost(cut), cut) for cut in range(1, len(sides) - 1)), default=(0, 0))
