"""Arithmetic on shapes and strides. Strides are in bytes, as in NumPy."""

import functools
import itertools
import math

Shape = tuple[int, ...]
Strides = tuple[int, ...]


def c_strides(shape: Shape, itemsize: int) -> Strides:
    """Returns the strides of a packed array in C order."""
    strides = []
    for length in reversed(shape):
        strides.append(itemsize)
        itemsize *= max(length, 1)
    return tuple(reversed(strides))


def broadcast_shape(a: Shape, b: Shape) -> Shape | None:
    """Returns None if they do not broadcast. NumPy's function also refuses a huge result."""
    lengths = []
    for ours, theirs in itertools.zip_longest(reversed(a), reversed(b), fillvalue=1):
        if ours != theirs and 1 not in (ours, theirs):
            return None
        lengths.append(theirs if ours == 1 else ours)
    return tuple(reversed(lengths))


def broadcast_strides(shape: Shape, strides: Strides, wider: Shape) -> Strides:
    """Returns the strides with which an array repeats itself to fill a wider shape."""
    own = (stride if length > 1 else 0 for length, stride in zip(shape, strides, strict=True))
    return (*[0] * (len(wider) - len(shape)), *own)


@functools.lru_cache(1024)
def reshaped_strides(shape: Shape, strides: Strides, new: Shape, itemsize: int) -> Strides | None:
    """Returns those that give the elements a new shape in C order, or None if no strides can."""
    if 0 in shape:
        return c_strides(new, itemsize)
    runs: list[tuple[int, int]] = []  # the length and step of evenly spaced elements
    for length, stride in zip(shape, strides, strict=True):
        if runs and runs[-1][1] == length * stride:
            runs[-1] = runs[-1][0] * length, stride
        elif length > 1:
            runs.append((length, stride))
    steps, left, step = [], 1, itemsize
    for length in reversed(new):
        if left == 1 and length > 1:
            left, step = runs.pop()
        if left % length:
            return None
        steps.append(step)
        left, step = left // length, step * length
    return tuple(reversed(steps))


def has_whole_steps(shape: Shape, strides: Strides, itemsize: int) -> bool:
    """Whether the strides that count are multiples of the item size."""
    if math.gcd(*strides) % itemsize == 0:  # the usual case, found quickly
        return True
    return not any(s % itemsize and n > 1 for n, s in zip(shape, strides, strict=True))


def byte_span(shape: Shape, strides: Strides, itemsize: int) -> tuple[int, int]:
    """Returns the offsets, from the first element, of an array's lowest byte and of its end."""
    if 0 in shape:
        return 0, 0
    low, high = 0, itemsize
    for length, stride in zip(shape, strides, strict=True):
        if stride < 0:
            low += (length - 1) * stride
        else:
            high += (length - 1) * stride
    return low, high


def is_nested(shape: Shape, strides: Strides, itemsize: int) -> bool:
    """Whether each stride steps over all of the smaller ones, so that no two elements meet."""
    extent = itemsize
    for step, length in sorted(zip(map(abs, strides), shape, strict=True)):
        if length > 1:
            if step < extent:
                return False
            extent += step * (length - 1)
    return True


def is_fortran(shape: Shape, strides: Strides, itemsize: int) -> bool:
    """Whether an array is packed in Fortran order, and not in C order too."""
    packed = c_strides(shape[::-1], itemsize)[::-1]
    matches = [s == p for length, s, p in zip(shape, strides, packed, strict=True) if length > 1]
    return len(matches) > 1 and all(matches)


def blas_layout(
    rows: int, columns: int, row_stride: int, column_stride: int, itemsize: int
) -> tuple[bool, int] | None:
    """Returns (row-major?, leading dimension), or None if BLAS cannot address such a matrix.

    The stride of a side of length 1 is never used, so it may be anything.
    """
    if rows == 0 or columns == 0:
        return True, max(columns, 1)
    if columns == 1 or column_stride == itemsize:
        if rows == 1:
            return True, columns
        if row_stride >= columns * itemsize and row_stride % itemsize == 0:
            return True, row_stride // itemsize
    if rows == 1 or row_stride == itemsize:
        if columns == 1:
            return False, rows
        if column_stride >= rows * itemsize and column_stride % itemsize == 0:
            return False, column_stride // itemsize
    return None
