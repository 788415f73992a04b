"""How a stack of matrices lies in memory. It is an ndarray or an Array, of any number of axes."""

import functools
import itertools
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import array_maker
from pyblasgpu._core.strides import Shape, Strides
from pyblasgpu._core.types import DType

Stack: TypeAlias = NDArray[Any] | Array


def lies_by_rows(x: Stack) -> bool:
    return x.ndim < 2 or abs(x.strides[-1]) <= abs(x.strides[-2])


def new_stack(shape: Shape, dtype: DType, by_rows: bool, device: int | None) -> Stack:
    """Allocates packed matrices, one after another. With no device, it is an ndarray."""
    return stack_maker(shape, dtype, by_rows, device)()


def stack_maker(
    shape: Shape, dtype: DType, by_rows: bool, device: int | None
) -> Callable[[], Stack]:
    if not by_rows and len(shape) > 2:
        make = stack_maker(_swapped(shape), dtype, True, device)
        return lambda: transposed(make())
    if device is None:
        return lambda: np.empty(shape, dtype, "C" if by_rows else "F")
    return array_maker(Array, shape, dtype, device, not by_rows)


def _swapped(axes: tuple[int, ...]) -> tuple[int, ...]:
    return *axes[:-2], axes[-1], axes[-2]


def transposed(x: Stack) -> Stack:
    if isinstance(x, Array):
        return x._view(_swapped(x.shape), _swapped(x.strides))
    return x.swapaxes(-1, -2)


def is_addressable(x: Stack, dtype: DType, by_rows: bool) -> bool:
    """Whether a solver of that type and layout can take `x` where it lies."""
    is_plain = (
        x._form.aligned and not x._form.conjugated if isinstance(x, Array) else x.flags.aligned
    )
    return is_plain and x.dtype == dtype and steps_of(x, by_rows) is not None


def steps_of(x: Stack, by_rows: bool) -> tuple[int, int] | None:
    """Returns the leading dimension and the stride between matrices, if there are such."""
    return _steps(x.shape, x.strides, x.dtype.itemsize, by_rows)


@functools.lru_cache(1024)
def _steps(shape: Shape, strides: Strides, size: int, by_rows: bool) -> tuple[int, int] | None:
    if not by_rows:
        return _steps(_swapped(shape), _swapped(strides), size, True)
    (rows, columns), (down, along) = shape[-2:], strides[-2:]
    if 0 in shape:
        return max(columns, 1), 0
    down = down if rows > 1 else columns * size
    batch = [axis for axis in zip(shape[:-2], strides[:-2], strict=True) if axis[0] > 1]
    stride = batch[-1][1] if batch else 0
    is_even = all(outer == n * inner for (_, outer), (n, inner) in itertools.pairwise(batch))
    has_rows = (columns == 1 or along == size) and down >= columns * size
    if is_even and has_rows and stride >= 0 and down % size == stride % size == 0:
        return down // size, stride // size
    return None
