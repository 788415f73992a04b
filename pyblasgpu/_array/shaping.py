"""The same elements in another shape. The arguments are already checked."""

from collections.abc import Sequence

from pyblasgpu._array.base import Kind
from pyblasgpu._array.copying import converted
from pyblasgpu._core.strides import Shape, broadcast_strides, c_strides, reshaped_strides


def reshaped_view(x: Kind, shape: Shape) -> Kind | None:
    """Returns None where only a copy can have that shape."""
    strides = reshaped_strides(x.shape, x.strides, shape, x.dtype.itemsize)
    return None if strides is None else x._view(shape, strides)


def reshaped_copy(x: Kind, shape: Shape) -> Kind:
    packed: Kind = converted(x, x.dtype, fortran=False)
    return packed._view(shape, c_strides(shape, x.dtype.itemsize))


def reshaped(x: Kind, shape: Shape) -> Kind:
    view = reshaped_view(x, shape)
    return reshaped_copy(x, shape) if view is None else view


def permuted(x: Kind, axes: Sequence[int]) -> Kind:
    shape, strides = x.shape, x.strides
    return x._view(tuple(shape[i] for i in axes), tuple(strides[i] for i in axes))


def broadcast(x: Kind, shape: Shape) -> Kind:
    return x._view(shape, broadcast_strides(x.shape, x.strides, shape), writable=False)
