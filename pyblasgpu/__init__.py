"""BLAS on the GPU, for NumPy arrays and device arrays. Without a GPU, it runs on the CPU."""

from pyblasgpu import _arithmetic, _comparison, blas  # noqa: F401 (Array calls them)
from pyblasgpu._array import Array
from pyblasgpu._capture import capture
from pyblasgpu._context import (
    last_fallback,
    last_kernel,
    last_transfer,
    memory_info,
    release_workspace,
    synchronize,
    workspace_size,
)
from pyblasgpu._cpu import load_openblas as _load_openblas
from pyblasgpu._creation import asarray, empty, zeros
from pyblasgpu._dot import dot, vdot
from pyblasgpu._fused import axpy_dot, axpy_nrm2, gemv_dot
from pyblasgpu._info import VERSION as _VERSION
from pyblasgpu._info import info
from pyblasgpu._library import BlasGpuError
from pyblasgpu._linear_operator import aslinearoperator
from pyblasgpu._matmul import matmul
from pyblasgpu._norm import norm
from pyblasgpu._pinned import as_pinned, pinned_empty, pinned_zeros
from pyblasgpu._progress import progress
from pyblasgpu._settings import options
from pyblasgpu._streams import use_stream

__version__ = _VERSION

_load_openblas()

__all__ = [
    "Array",
    "BlasGpuError",
    "__version__",
    "as_pinned",
    "asarray",
    "aslinearoperator",
    "axpy_dot",
    "axpy_nrm2",
    "blas",
    "capture",
    "dot",
    "empty",
    "gemv_dot",
    "info",
    "last_fallback",
    "last_kernel",
    "last_transfer",
    "matmul",
    "memory_info",
    "norm",
    "options",
    "pinned_empty",
    "pinned_zeros",
    "progress",
    "release_workspace",
    "synchronize",
    "use_stream",
    "vdot",
    "workspace_size",
    "zeros",
]
