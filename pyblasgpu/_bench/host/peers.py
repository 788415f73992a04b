"""Other libraries that multiply host arrays on the GPU, each in the forms that a user might try."""

import importlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import cffi
import numpy as np

from pyblasgpu._bench import nvidia
from pyblasgpu._bench.host.plan import UnavailableError
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._core.library import BlasGpuError

_XT_BLOCKS = (1024, 2048, 4096)
_XT_DECLARATIONS = """
    int cublasXtCreate(void **handle);
    int cublasXtDestroy(void *handle);
    int cublasXtDeviceSelect(void *handle, int count, int *devices);
    int cublasXtSetBlockDim(void *handle, int side);
    int cublasXtSetPinningMemMode(void *handle, int enabled);
    typedef int gemm(void *handle, int transa, int transb, size_t m, size_t n, size_t k,
                     const void *alpha, const void *a, size_t lda, const void *b, size_t ldb,
                     const void *beta, void *c, size_t ldc);
    gemm cublasXtSgemm, cublasXtDgemm;
"""


class Peer(NamedTuple):
    name: str
    # Each takes float32 or float64 in C order, and returns new memory.
    forms: Sequence[Callable[[Matrix, Matrix], Matrix]]


def load_cupy() -> Peer:
    def staged(a: Matrix, b: Matrix) -> Any:
        return (cupy.asarray(a) @ cupy.asarray(b)).get()  # asarray goes through pinned memory

    def direct(a: Matrix, b: Matrix) -> Any:
        left, right = cupy.empty(a.shape, a.dtype), cupy.empty(b.shape, b.dtype)
        left.set(a)
        right.set(b)
        return (left @ right).get()

    try:
        cupy = importlib.import_module("cupy")
        staged(*np.ones((2, 8, 8), np.float32))
    except Exception as error:  # a broken CuPy raises types of its own
        raise UnavailableError(f"CuPy cannot run: {' '.join(str(error).split())}") from error
    return Peer(f"CuPy {cupy.__version__}", [staged, direct])


def load_cublas_xt(path: str | None) -> Peer:
    """Makes a handle for each block size, with and without the pinning of the caller's arrays."""
    if path is None:
        raise UnavailableError("cuBLASXt cannot run without cuBLAS")
    ffi: Any = cffi.FFI()
    ffi.cdef(_XT_DECLARATIONS)
    library = ffi.dlopen(path, nvidia.DLOPEN_FLAGS)

    def create(block: int, pins: bool) -> Any:
        created = ffi.new("void **")
        _check(library.cublasXtCreate(created))
        handle = ffi.gc(created[0], library.cublasXtDestroy)
        _check(library.cublasXtDeviceSelect(handle, 1, ffi.new("int[]", [0])))
        _check(library.cublasXtSetBlockDim(handle, block))
        _check(library.cublasXtSetPinningMemMode(handle, pins))
        return handle

    def multiply(handle: Any, a: Matrix, b: Matrix) -> Matrix:
        (m, k), n = a.shape, b.shape[1]
        c = np.empty((m, n), a.dtype)
        gemm = library.cublasXtSgemm if a.dtype == np.float32 else library.cublasXtDgemm
        scalars = np.ones(1, a.dtype), np.zeros(1, a.dtype)
        pa, pb, pc, one, zero = map(ffi.from_buffer, (a, b, c, *scalars))
        # cuBLAS knows only column-major storage, in which this memory reads C' = B' A'.
        _check(gemm(handle, 0, 0, n, m, k, one, pb, n, pa, k, zero, pc, n))
        return c

    try:
        handles = [create(block, pins) for pins in (False, True) for block in _XT_BLOCKS]
        forms = [partial(multiply, handle) for handle in handles]
        forms[0](*np.ones((2, 256, 256), np.float32))
    except (AttributeError, BlasGpuError) as error:
        raise UnavailableError(f"cuBLASXt cannot run: {error}") from error
    return Peer("cuBLASXt", forms)


def _check(status: int) -> None:
    if status:
        raise BlasGpuError(f"cuBLASXt failed with status {status}")
