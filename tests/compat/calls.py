"""Calls a BLAS that ctypes has loaded. Arrays and complex scalars are NumPy's."""

import ctypes

import numpy as np

TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}


def address(array):
    return ctypes.c_void_p(array.ctypes.data)


def call_fortran(library, name, *arguments):
    values = [np.asarray(x, {str: "S", int: np.int32}.get(type(x))) for x in arguments]
    getattr(library, f"{name}_")(*map(address, values))


def call_cblas(library, name, *arguments):
    values = [x if isinstance(x, int) else np.asarray(x) for x in arguments]
    getattr(library, f"cblas_{name}")(*map(c_argument, values))


def c_argument(value):
    if isinstance(value, int):
        return value
    if value.ndim == 0 and np.isrealobj(value):
        return np.ctypeslib.as_ctypes_type(value.dtype)(value)
    return address(value)
