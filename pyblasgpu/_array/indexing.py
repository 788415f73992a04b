"""NumPy's basic indexing, which always gives a view."""

import operator
from typing import Any

import numpy as np

from pyblasgpu._core.strides import Shape, Strides

_BASIC = {int, np.intp, slice, type(None), type(...)}


def is_basic(key: object) -> bool:
    """A quick test, which misses the less usual integers."""
    return type(key) in _BASIC or (type(key) is tuple and _BASIC.issuperset(map(type, key)))


def select(shape: Shape, strides: Strides, key: object) -> tuple[Shape, Strides, int]:
    """Returns the shape and strides of `array[key]`, and its offset in bytes."""
    lengths, steps, offset, axis = [], [], 0, 0
    for index in _spelt_out(key, len(shape)):
        if index is None:
            lengths.append(1)
            steps.append(0)
            continue
        if isinstance(index, slice):
            taken = range(shape[axis])[index]
            lengths.append(len(taken))
            steps.append(strides[axis] * (taken.step if len(taken) > 1 else 1))
            offset += strides[axis] * taken.start
        else:
            offset += strides[axis] * _position(index, axis, shape[axis])
        axis += 1
    return tuple(lengths), tuple(steps), 0 if 0 in lengths else offset


def _spelt_out(key: object, dimensions: int) -> tuple[object, ...]:
    """Gives an index for every dimension, and no ellipsis."""
    indices = key if isinstance(key, tuple) else (key,)
    ellipses = [at for at, index in enumerate(indices) if index is ...]
    if len(ellipses) > 1:
        raise IndexError("an index can have only one ellipsis (...)")
    given = sum(index is not None for index in indices) - len(ellipses)
    if given > dimensions:
        raise IndexError(f"there are {given} indices, but the Array has {dimensions} dimensions")
    at = ellipses[0] if ellipses else len(indices)
    return (*indices[:at], *[slice(None)] * (dimensions - given), *indices[at + 1 :])


def _position(index: Any, axis: int, length: int) -> int:
    position = operator.index(index)
    if not -length <= position < length:
        raise out_of_bounds(position, axis, length)
    return position % length


def out_of_bounds(index: int, axis: int, length: int) -> IndexError:
    return IndexError(f"index {index} is out of bounds for axis {axis} of length {length}")
