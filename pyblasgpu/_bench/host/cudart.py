"""CUDA's runtime, for the measurements that must not depend on blasgpu's own transfers."""

from typing import Any

import cffi

from pyblasgpu._bench import nvidia
from pyblasgpu._bench.host.plan import UnavailableError

_DECLARATIONS = """
    int cudaMalloc(void **pointer, size_t bytes);
    int cudaMallocHost(void **pointer, size_t bytes);
    int cudaFree(void *pointer);
    int cudaFreeHost(void *pointer);
    int cudaStreamCreate(void **stream);
    int cudaStreamDestroy(void *stream);
    int cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, void *stream);
    int cudaDeviceSynchronize(void);
"""

HOST_TO_DEVICE, DEVICE_TO_HOST = 1, 2


class Runtime:
    def __init__(self, path: str) -> None:
        self.path = path
        self._ffi: Any = cffi.FFI()
        self._ffi.cdef(_DECLARATIONS)
        self._library = self._ffi.dlopen(path, nvidia.DLOPEN_FLAGS)
        self.call("cudaDeviceSynchronize")  # fails if the driver is too old for this runtime

    def call(self, function: str, *arguments: Any) -> None:
        if status := getattr(self._library, function)(*arguments):
            raise UnavailableError(f"{function} of {self.path} failed with status {status}")

    def create(self, function: str, *arguments: Any) -> Any:
        """Calls a function whose first argument receives a pointer, and returns that pointer."""
        pointer = self._ffi.new("void **")
        self.call(function, pointer, *arguments)
        return pointer[0]


def load() -> Runtime:
    problem = "CUDA's runtime was not found (`pip install nvidia-cuda-runtime` has it)"
    for path in nvidia.candidates("cudart"):
        try:
            return Runtime(path)
        except UnavailableError as error:
            problem = str(error)
        except OSError:
            continue
    raise UnavailableError(problem)
