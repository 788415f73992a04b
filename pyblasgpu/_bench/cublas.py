"""cuBLAS as the benchmark's peer. Nothing else in the package loads it."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import cffi

from pyblasgpu._bench import nvidia
from pyblasgpu._bench.contenders import Job, Operands, device_result, pointer, sample_device_result
from pyblasgpu._bench.product import Product
from pyblasgpu._context import synchronize
from pyblasgpu._library import BlasGpuError

_DECLARATIONS = """
    int cublasCreate_v2(void **handle);
    int cublasGetVersion_v2(void *handle, int *version);
    int cublasSgemm_v2(void *handle, int transa, int transb, int m, int n, int k,
                       const float *alpha, const float *a, int lda, const float *b, int ldb,
                       const float *beta, float *c, int ldc);
"""


class CuBlas:
    """cublasSgemm in its default mode, which does not use TF32.

    A new handle works on CUDA's default stream, as our default context does. So one wait serves
    both, and no CUDA runtime has to be found.
    """

    name = "cuBLAS"

    def __init__(self, path: str) -> None:
        ffi: Any = cffi.FFI()
        ffi.cdef(_DECLARATIONS)
        self.path = path
        # Its companion lies in the same folder, which the loader may not search.
        folder, filename = os.path.split(path)
        companion = Path(folder, filename.replace("libcublas", "libcublasLt"))
        if folder and companion.is_file():
            ffi.dlopen(str(companion), nvidia.DLOPEN_FLAGS)
        self._library = ffi.dlopen(path, nvidia.DLOPEN_FLAGS)

        handle, version = ffi.new("void **"), ffi.new("int *")
        _check(self._library.cublasCreate_v2(handle))
        self._handle = handle[0]
        _check(self._library.cublasGetVersion_v2(self._handle, version))
        self.version = f"{version[0] // 10000}.{version[0] // 100 % 100}.{version[0] % 100}"
        self._one, self._zero = ffi.new("float *", 1.0), ffi.new("float *", 0.0)

    def prepare(self, product: Product, operands: Operands) -> Job:
        (a, b), c = operands.device, device_result(product)
        sample = partial(sample_device_result, product, c)
        if product.row_major:  # cuBLAS knows only column-major storage
            product, a, b = product.transposed(), b, a
        lda, ldb, ldc = product.leading_dimensions
        call = partial(
            self._library.cublasSgemm_v2,
            self._handle,
            *(int(product.transa), int(product.transb)),
            *(product.m, product.n, product.k),
            *(self._one, pointer(a), lda, pointer(b), ldb),
            *(self._zero, pointer(c), ldc),
        )
        return Job(lambda: _check(call()), synchronize, sample)


def _check(status: int) -> None:
    if status:
        raise BlasGpuError(f"cuBLAS failed with status {status}")


def load() -> CuBlas:
    """Returns the first cuBLAS that starts, or raises BlasGpuError to say why none does."""
    failures = []
    for path in nvidia.candidates("cublas"):
        try:
            return CuBlas(path)
        except (OSError, BlasGpuError) as error:
            if os.path.dirname(path) or isinstance(error, BlasGpuError):
                failures.append(f"{path} does not start: {error}")
    raise BlasGpuError(
        failures[0] if failures else "cuBLAS was not found (`pip install nvidia-cublas` has it)"
    )
