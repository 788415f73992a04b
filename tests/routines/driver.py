"""The CUDA driver plays another library."""

import ctypes

import numpy as np

from pyblasgpu._core.library import ffi

_NON_BLOCKING, _GLOBAL_MODE, _GLOBAL = 1, 0, 1
_ALLOCATORS = {"managed": "cuMemAllocManaged", "pinned": "cuMemHostAlloc"}


class ForeignStream:
    """A stream that the default one does not await."""

    def __init__(self):
        self._driver, self._libc = ctypes.CDLL("libcuda.so.1"), ctypes.CDLL(None)
        context, self._stream = ctypes.c_void_p(), ctypes.c_void_p()
        self._call("cuInit", 0)
        self._call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self._call("cuCtxSetCurrent", context)
        self._call("cuStreamCreate", ctypes.byref(self._stream), _NON_BLOCKING)
        self.stream = ffi.cast("void *", self._stream.value)
        self._gate = (ctypes.c_int64 * 8)()  # room for a sem_t

    def _call(self, function, *arguments):
        status = getattr(self._driver, function)(*arguments)
        assert status == 0, f"{function} gave {status}"

    def hold(self):
        self._libc.sem_init(self._gate, 0, 0)
        self._call("cuLaunchHostFunc", self._stream, self._libc.sem_wait, self._gate)

    def release(self):
        self._libc.sem_post(self._gate)

    def delay(self):
        """Unlike `hold`, it lets a call wait for the stream."""
        self._call("cuLaunchHostFunc", self._stream, self._libc.usleep, ctypes.c_size_t(100_000))

    def synchronize(self):
        self._call("cuStreamSynchronize", self._stream)

    def copy_bytes(self, to, origin, size):
        self._call("cuMemcpyAsync", *map(ctypes.c_size_t, (to, origin, size)), self._stream)

    def copy(self, destination, source):
        to, origin = (int(ffi.cast("size_t", x.pointer)) for x in (destination, source))
        self.copy_bytes(to, origin, source.cells.nbytes)

    def doubles(self, kind, count):
        """Managed or pinned ones, which last as long as the process."""
        memory, function = ctypes.c_void_p(), _ALLOCATORS[kind]
        self._call(function, ctypes.byref(memory), ctypes.c_size_t(8 * count), _GLOBAL)
        return np.frombuffer((ctypes.c_double * count).from_address(memory.value))

    def begin_capture(self):
        """In the mode that forbids most."""
        self._call("cuStreamBeginCapture_v2", self._stream, _GLOBAL_MODE)

    def end_capture(self):
        """Keeps the executable graph alone, as CuPy and PyTorch may."""
        graph, executable, flags = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint64(0)
        self._call("cuStreamEndCapture", self._stream, ctypes.byref(graph))
        self._call("cuGraphInstantiateWithFlags", ctypes.byref(executable), graph, flags)
        self._call("cuGraphDestroy", graph)
        return executable

    def launch(self, graph):
        self._call("cuGraphLaunch", graph, self._stream)

    def destroy(self, graph):
        self._call("cuGraphExecDestroy", graph)
