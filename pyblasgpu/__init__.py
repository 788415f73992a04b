"""BLAS on the GPU, for NumPy arrays and device arrays. Without a GPU, it runs on the CPU."""

from pyblasgpu import blas
from pyblasgpu._array import Array
from pyblasgpu._context import (
    last_fallback,
    last_kernel,
    last_transfer,
    release_workspace,
    synchronize,
    workspace_size,
)
from pyblasgpu._dot import dot, vdot
from pyblasgpu._info import VERSION as _VERSION
from pyblasgpu._info import info
from pyblasgpu._library import BlasGpuError
from pyblasgpu._matmul import matmul
from pyblasgpu._norm import norm
from pyblasgpu._operands import asarray
from pyblasgpu._pinned import as_pinned, pinned_empty, pinned_zeros
from pyblasgpu._progress import progress
from pyblasgpu._settings import options

__version__ = _VERSION

__all__ = [
    "Array",
    "BlasGpuError",
    "__version__",
    "as_pinned",
    "asarray",
    "blas",
    "dot",
    "info",
    "last_fallback",
    "last_kernel",
    "last_transfer",
    "matmul",
    "norm",
    "options",
    "pinned_empty",
    "pinned_zeros",
    "progress",
    "release_workspace",
    "synchronize",
    "vdot",
    "workspace_size",
]
