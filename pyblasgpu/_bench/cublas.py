"""cuBLAS as the benchmark's peer. Nothing else in the package loads it."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import cffi

from pyblasgpu._bench import nvidia
from pyblasgpu._bench.contenders import OnDevice, UnsupportedError, gemm_arguments, scalar_pointers
from pyblasgpu._bench.product import Product
from pyblasgpu._core.library import BlasGpuError

_DECLARATIONS = """
    typedef int gemm(void *handle, int transa, int transb, int m, int n, int k, const void *alpha,
                     const void *a, int lda, const void *b, int ldb, const void *beta,
                     void *c, int ldc);
    typedef int batched(void *handle, int transa, int transb, int m, int n, int k,
                        const void *alpha, const void *a, int lda, long long stridea,
                        const void *b, int ldb, long long strideb, const void *beta,
                        void *c, int ldc, long long stridec, int count);

    int cublasCreate_v2(void **handle);
    int cublasGetVersion_v2(void *handle, int *version);
    int cublasSetPointerMode_v2(void *handle, int mode);
    gemm cublasSgemm_v2, cublasDgemm_v2, cublasCgemm_v2, cublasZgemm_v2, cublasZgemm3m;
    batched cublasSgemmStridedBatched, cublasDgemmStridedBatched;
    batched cublasCgemmStridedBatched, cublasZgemmStridedBatched;
    int cublasGemmEx(void *handle, int transa, int transb, int m, int n, int k, const void *alpha,
                     const void *a, int a_type, int lda, const void *b, int b_type, int ldb,
                     const void *beta, void *c, int c_type, int ldc, int compute, int algorithm);
"""

_OPS = {"N": 0, "T": 1, "C": 2}  # cublasOperation_t
_DATA_TYPES = {"s": 0, "c": 4, "h": 2, "bf16": 14}  # cudaDataType
_COMPUTE_32F, _COMPUTE_32F_FAST_TF32 = 68, 77
_GEMM_DEFAULT = -1
_POINTER_MODE_DEVICE = 1
_ARCH_MISMATCH, _NOT_SUPPORTED = 8, 15


class CuBlas(OnDevice):
    """cuBLAS in its default mode, which uses TF32 only where a call asks for it.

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

        self._ffi = ffi
        self._handle, version = self._create_handle(), ffi.new("int *")
        _check(self._library.cublasGetVersion_v2(self._handle, version))
        self.version = f"{version[0] // 10000}.{version[0] // 100 % 100}.{version[0] % 100}"

    def bind(
        self, function: str, arguments: Sequence[Any], scalars_on_device: bool = False
    ) -> Callable[[], object]:
        """Returns a call of a function that takes a handle, and then only ints and pointers."""
        types = ", ".join("int" if isinstance(x, int) else "void *" for x in arguments)
        if function not in dir(self._library):
            self._ffi.cdef(f"int {function}(void *handle, {types});")
        handle = self._device_mode_handle if scalars_on_device else self._handle
        call = partial(getattr(self._library, function), handle, *arguments)
        return lambda: _check(call())

    def _create_handle(self) -> Any:
        handle = self._ffi.new("void **")
        _check(self._library.cublasCreate_v2(handle))
        return handle[0]

    @cached_property
    def _device_mode_handle(self) -> Any:
        handle = self._create_handle()
        _check(self._library.cublasSetPointerMode_v2(handle, _POINTER_MODE_DEVICE))
        return handle

    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Callable[[], object]:
        if product.row_major:  # cuBLAS knows only column-major storage
            product, a, b = product.transposed(), b, a
        name, tag, methods = _routine(product)
        call = partial(
            getattr(self._library, name),
            self._handle,
            *(_OPS[op] for op in product.ops),
            *gemm_arguments(product, scalar_pointers(product), (a, b, c), tag),
            *methods,
        )
        return lambda: _check(call())


def _routine(product: Product) -> tuple[str, list[int], list[int]]:
    """Returns a function's name, the argument that follows each matrix, and its last ones."""
    plain = f"cublas{product.type.upper()}gemm"
    if not product.fast and not product.precision.is_half:
        return plain + ("StridedBatched" if product.batch > 1 else "_v2"), [], []
    if product.batch > 1:
        raise UnsupportedError("batches are compared in s, d, c and z, and not under fast")
    if product.type not in _DATA_TYPES:
        return plain + ("3m" if product.type == "z" else "_v2"), [], []
    compute = _COMPUTE_32F if product.precision.is_half else _COMPUTE_32F_FAST_TF32
    return "cublasGemmEx", [_DATA_TYPES[product.type]], [compute, _GEMM_DEFAULT]


def _check(status: int) -> None:
    if status:
        error = UnsupportedError if status in (_ARCH_MISMATCH, _NOT_SUPPORTED) else BlasGpuError
        raise error(f"cuBLAS failed with status {status}")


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
