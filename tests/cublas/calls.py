"""Calls the library by cuBLAS's documented signatures and numbers, apart from our headers."""

import ctypes

import numpy as np
from routines.case import Call
from routines.catalog import FLAGS

from pyblasgpu._core.installation import NATIVE_DIR
from pyblasgpu._core.library import check, ffi, lib, query, text

OUR_PATH = str(NATIVE_DIR / "lib" / "libblasgpu_cublas.so")
SUCCESS, NOT_INITIALIZED, INVALID_VALUE, NOT_SUPPORTED = 0, 1, 7, 15
HOST, DEVICE = 0, 1
N, T, C = 0, 1, 2
LOWER, UPPER = 0, 1
# In the order of each enum's values.
LETTERS = {
    "trans": "NTC",
    "transa": "NTC",
    "transb": "NTC",
    "uplo": "LU",
    "diag": "NU",
    "side": "LR",
}


def address(pointer):
    return int(ffi.cast("uintptr_t", pointer))


class DeviceArray:
    """A copy of an array in column-major order, from the allocator of the test's back end."""

    def __init__(self, values):
        self._like = np.asfortranarray(values)
        block = query(lambda x: lib.blasgpu_malloc(ffi.NULL, x, self._like.nbytes), "void *")
        self._block = ffi.gc(block, lambda x: lib.blasgpu_free(ffi.NULL, x))
        self.address = address(block)
        self._copy(block, ffi.from_buffer(self._like.T))

    def _copy(self, destination, source):
        check(lib.blasgpu_copy(ffi.NULL, destination, source, self._like.nbytes))

    def get(self):
        values = np.empty_like(self._like)
        self._copy(ffi.from_buffer(values.T), self._block)
        return values


def c_value(value):
    """Integers go as 64 bits, whose lower half is what a narrower parameter reads."""
    if isinstance(value, DeviceArray):
        return ctypes.c_void_p(value.address)
    if isinstance(value, ffi.CData):
        return ctypes.c_void_p(address(value))
    if isinstance(value, np.ndarray):
        return ctypes.c_void_p(value.ctypes.data)
    return ctypes.c_int64(value) if isinstance(value, int) else value


class Library:
    """Ours, or another that has cuBLAS's names."""

    def __init__(self, path):
        self.is_ours, self._opened = path == OUR_PATH, ctypes.CDLL(path)

    def find(self, symbol):
        return self._opened[symbol]

    def call(self, name, *arguments, returns=ctypes.c_int):
        function = self.find(f"cublas{name}")
        function.restype = returns
        return function(*map(c_value, arguments))


OURS = Library(OUR_PATH)
call = OURS.call


class Handle:
    def __init__(self, backend, library=OURS):
        self.backend, self.library, self._mode = backend, library, HOST
        self._pointer = ctypes.c_void_p()
        assert library.call("Create_v2", ctypes.byref(self._pointer)) == SUCCESS

    def __enter__(self):
        return self

    def __exit__(self, *_):
        assert self.status("Destroy_v2") == SUCCESS

    def status(self, name, *arguments):
        return self.library.call(name, self._pointer, *arguments)

    def run(self, name, *arguments):
        assert self.status(name, *arguments) == SUCCESS

    def set_pointer_mode(self, mode):
        self.run("SetPointerMode_v2", mode)
        self._mode = mode

    def scalar(self, value, dtype):
        """In the memory that the pointer mode names."""
        values = np.array([value], dtype)
        return DeviceArray(values) if self._mode == DEVICE else values

    @property
    def _context(self):
        """It is the handle's first field."""
        return ffi.cast("blasgpu_context **", self._pointer.value)[0]

    def option(self, name):
        value = query(
            lambda x: lib.blasgpu_get_option(self._context, name.encode(), x), "const char *"
        )
        return text(value)

    def assert_ran(self):
        if not self.library.is_ours:
            return
        kernel = text(lib.blasgpu_last_kernel(self._context))
        assert kernel.startswith(self.backend + " "), f"it ran as {kernel}"


class CublasCall(Call):
    def __init__(self, case, pool, library):
        self._library = library
        super().__init__(case, pool)

    def _write(self, name, operand):
        super()._write(name, operand)
        # NVIDIA's multiplies by 0 much that BLAS promises not to read.
        if not self._library.is_ours:
            parts = operand.cells.view(np.finfo(operand.dtype).dtype)
            parts[np.isnan(parts)] = 0


class HandleCall(CublasCall):
    """A case of the routines' tests, made with a handle."""

    def __init__(self, case, pool, handle, suffix):
        super().__init__(case, pool, handle.library)
        self._handle, self._name = handle, f"{case.routine.name.capitalize()}_v2{suffix}"

    def status(self, **replaced):
        arguments = {
            name: LETTERS[name].index(self.case.args[name]) if name in FLAGS else value
            for name, value in self.arguments.items()
            if name != "layout"
        }
        if self.case.routine.family == "trmm":
            arguments |= {"c": arguments["b"], "ldc": arguments["ldb"]}
        return self._handle.status(self._name, *(arguments | replaced).values())

    def assert_ran_on(self, backend):
        if not self.case.returns_at_once:
            self._handle.assert_ran()


def by_value(dtype):
    real = np.ctypeslib.as_ctypes_type(np.finfo(dtype).dtype)
    pair = type("Complex", (ctypes.Structure,), {"_fields_": [("x", real), ("y", real)]})
    return pair if dtype.kind == "c" else real


class LegacyCall(CublasCall):
    """Flags are letters, scalars go by value, and a result comes back as the function's."""

    def _passed(self, name):
        routine, value = self.case.routine, self.case.args.get(name)
        if name in FLAGS:
            return ord(value.lower() if self.case.args["n"] % 2 else value)
        if name not in routine.scalars:
            return self.arguments[name]
        if routine.takes_complex(name):
            return by_value(routine.dtype)(value.real, value.imag)
        return by_value(np.finfo(routine.dtype).dtype)(value)

    def status(self):
        routine, result = self.case.routine, self.arguments.get("result")
        arguments = [self._passed(x) for x in routine.arguments if x not in ("layout", "result")]
        returns = by_value(routine.result_dtype) if result else None
        value = self._library.call(routine.name.capitalize(), *arguments, returns=returns)
        if result:
            bits = bytes(value if isinstance(value, returns) else returns(value))
            ffi.memmove(result, bits, len(bits))
        return self._library.call("GetError")

    def assert_ran_on(self, backend):
        """The test reads the log, since the legacy interface shows no handle."""
