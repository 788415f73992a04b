"""Arrays in device memory."""

from __future__ import annotations

import functools
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._context import current_stream
from pyblasgpu._info import info
from pyblasgpu._library import ffi, lib, query
from pyblasgpu._memory import allocate
from pyblasgpu._region import Region
from pyblasgpu._settings import options
from pyblasgpu._strides import Shape, Strides, c_strides, is_fortran
from pyblasgpu._transfer import copy

_HOST = -1


class Array:
    """An array that stays in GPU memory between calls, or in host memory where there is no GPU.

    `asarray` makes one, `matmul` takes and returns them, and `get` copies one to the host.
    """

    __module__ = "pyblasgpu"
    __slots__ = (
        "__weakref__",
        "_address",
        "_dtype",
        "_other_stream",
        "_owner",
        "_shape",
        "_strides",
        "_writable",
    )

    _address: int
    _shape: Shape
    _strides: Strides
    _dtype: np.dtype[Any]
    _owner: object  # keeps the memory alive
    _writable: bool
    _other_stream: bool  # whether the owner may touch the memory from a stream other than ours

    def __init__(self) -> None:
        raise TypeError("make an Array with pyblasgpu.asarray")

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each dimension."""
        return self._shape

    @property
    def strides(self) -> tuple[int, ...]:
        """The step along each dimension, in bytes."""
        return self._strides

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements."""
        return self._dtype

    @property
    def ndim(self) -> int:
        """The number of dimensions."""
        return len(self._shape)

    @property
    def T(self) -> Array:  # noqa: N802 (NumPy's name)
        """A view of the same memory with the dimensions reversed."""
        return view(
            self._address,
            self._shape[::-1],
            self._strides[::-1],
            self._dtype,
            self._owner,
            writable=self._writable,
            other_stream=self._other_stream,
        )

    def get(self) -> NDArray[Any]:
        """Returns a copy in host memory, once the work queued on the array has finished."""
        fortran = is_fortran(self._shape, self._strides, self._dtype.itemsize)
        result = np.empty(self._shape, self._dtype, "F" if fortran else "C")
        copy(Region.of(result), region_of(self))
        return result

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if device_of(self) == _HOST and 0 not in self._shape:
            raise AttributeError("this Array is in host memory, and has no CUDA array interface")
        packed = self._strides == c_strides(self._shape, self._dtype.itemsize)
        return {
            "version": 3,
            "shape": self._shape,
            "strides": None if packed else self._strides,
            "typestr": self._dtype.str,
            "data": (self._address, not self._writable),
            "stream": current_stream(),
        }

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        # Otherwise NumPy would quietly wrap the Array in an array of one object.
        raise TypeError("an Array is never copied to the host implicitly: call .get()")

    def __reduce__(self) -> NoReturn:
        # The default would copy the address, and not the memory.
        raise TypeError("an Array cannot be pickled or copied: call .get() first")

    def __repr__(self) -> str:
        device = device_of(self)
        place = "cpu" if device == _HOST else f"cuda:{device}"
        return f"pyblasgpu.Array(shape={self._shape}, dtype={self._dtype}, device='{place}')"


def view(
    address: int,
    shape: Shape,
    strides: Strides,
    dtype: np.dtype[Any],
    owner: object,
    *,
    writable: bool = True,
    other_stream: bool = False,
) -> Array:
    """Returns an Array over memory that lives as long as `owner` does."""
    array = object.__new__(Array)
    array._address = address
    array._shape = shape
    array._strides = strides
    array._dtype = dtype
    array._owner = owner
    array._writable = writable
    array._other_stream = other_stream
    return array


def device_of(array: Array) -> int:
    """Returns the index of the GPU that holds an array, or -1 for host memory."""
    return int(query(lib.blasgpu_pointer_device, "int", ffi.cast("void *", array._address)))


def empty(shape: Shape, dtype: np.dtype[Any], beside: Array | None = None) -> Array:
    """Allocates an array in C order, on the GPU that holds `beside` if there is one."""
    if beside is not None and _several_gpus() and (device := device_of(beside)) != _HOST:
        with options(device=device):
            return empty(shape, dtype)
    memory = allocate(lib.blasgpu_malloc, shape, dtype)
    address = int(ffi.cast("uintptr_t", memory))
    return view(address, shape, c_strides(shape, dtype.itemsize), dtype, memory)


def upload(source: NDArray[Any] | Array, dtype: np.dtype[Any] | None = None) -> Array:
    """Copies an array to a new Array in native byte order. Fortran order is kept."""
    if is_fortran(source.shape, source.strides, source.dtype.itemsize):
        return upload(source.T, dtype).T
    array = empty(source.shape, (source.dtype if dtype is None else dtype).newbyteorder("="))
    copy(region_of(array), region_of(source))
    return array


def region_of(x: NDArray[Any] | Array) -> Region:
    if isinstance(x, Array):
        return Region(x._address, x._shape, x._strides, x._dtype, x._owner, on_host=False)
    return Region.of(x)


@functools.cache
def _several_gpus() -> bool:
    return len(info()["devices"]) > 1
