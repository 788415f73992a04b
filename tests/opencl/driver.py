"""Changes what the OpenCL driver answers in this process, through its table of functions."""

import ctypes
import struct
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, byref, c_int, c_size_t, c_uint, c_uint64, c_void_p

import pyblasgpu

# Each function's place in the table, which the ICD extension fixes, and its type.
_FUNCTIONS = {
    "GetDeviceInfo": (3, CFUNCTYPE(c_int, c_void_p, c_uint, c_size_t, c_void_p, c_void_p)),
    "CreateBuffer": (
        14,
        CFUNCTYPE(c_void_p, c_void_p, c_uint64, c_size_t, c_void_p, POINTER(c_int)),
    ),
    "Finish": (47, CFUNCTYPE(c_int, c_void_p)),
}
_QUERIES = {
    "kind": (0x1000, "Q"),
    "units": (0x1002, "I"),
    "largest_buffer": (0x1010, "Q"),
    "floats": (0x101B, "Q"),
    "doubles": (0x1032, "Q"),
}
GPU = 4


def _platform():
    platform = c_void_p()
    assert ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(1, byref(platform), None) == 0
    return platform


@contextmanager
def replaced(name, replacement):
    """`replacement` gets the real function, and then the arguments."""
    index, signature = _FUNCTIONS[name]
    table = ctypes.cast(_platform(), POINTER(POINTER(c_void_p)))[0]
    real = table[index]
    callback = signature(lambda *arguments: replacement(signature(real), *arguments))
    table[index] = ctypes.cast(callback, c_void_p)
    try:
        yield
    finally:
        table[index] = real


def pose(*devices):
    """Gives each device other properties, in a process that has not listed them yet."""
    seen = []

    def answer(real, device, query, room, value, size):
        seen.extend({device} - set(seen))
        for name, wanted in dict(enumerate(devices)).get(seen.index(device), {}).items():
            if _QUERIES[name][0] == query:
                ctypes.memmove(value, struct.pack(_QUERIES[name][1], wanted), room)
                return 0
        return real(device, query, room, value, size)

    with replaced("GetDeviceInfo", answer):
        return pyblasgpu.info()
