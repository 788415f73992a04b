"""Memory from the core, freed with the last reference to it."""

import functools
import math
import re
from typing import Any

import numpy as np

from pyblasgpu._core.library import DEFAULT_CONTEXT, ffi, lib, query
from pyblasgpu._core.strides import Shape

HOST: int = lib.BLASGPU_HOST  # in place of a GPU's index

_POINTER, _ADDRESS = map(ffi.typeof, ("void *", "uintptr_t"))
# Runs no Python code, so it works while the interpreter exits, and cannot swallow a Ctrl+C.
_free = functools.partial(lib.blasgpu_free, DEFAULT_CONTEXT)


def size_in_bytes(shape: Shape, dtype: np.dtype[Any]) -> int:
    size = math.prod(shape) * dtype.itemsize
    if size >= 2**63:
        raise MemoryError(f"an array of shape {shape} would need {size} bytes")
    if not size and math.prod(filter(None, shape)) * dtype.itemsize >= 2**63:
        raise ValueError(f"the strides of an array of shape {shape} would not fit in 64 bits")
    return size


def allocate(malloc: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
    """Returns a pointer that owns room for an array. `malloc` is one of the core's allocators."""
    size = size_in_bytes(shape, dtype)
    return owning(query(lambda result: malloc(DEFAULT_CONTEXT, result, size), "void *"))


def owning(pointer: Any) -> Any:
    """Returns a pointer that frees the memory when it dies, after all work on the GPU."""
    return ffi.gc(pointer, _free)


def address_of(pointer: Any) -> int:
    return int(ffi.cast(_ADDRESS, pointer))


def pointer_to(address: int) -> Any:
    return ffi.cast(_POINTER, address)


def device_at(pointer: Any) -> int:
    """Returns the index of the GPU that a pointer leads to, or HOST."""
    return int(query(lib.blasgpu_pointer_device, "int", pointer))


def name_of_place(device: int) -> str:
    return "cpu" if device == HOST else f"cuda:{device}"


def place_named(device: object, label: str) -> int:
    """Reads what `name_of_place` gives."""
    if device == "cpu":
        return HOST
    if isinstance(device, str) and (gpu := re.fullmatch(r"cuda:(\d{1,4})", device)):
        return int(gpu[1])
    raise ValueError(f"{label} is {device!r}, but must be 'cpu', or a GPU such as 'cuda:0'")
