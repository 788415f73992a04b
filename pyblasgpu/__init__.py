"""BLAS on the GPU, for NumPy arrays and device arrays. Without a GPU, it runs on the CPU."""

import importlib as _importlib
import typing as _typing

from pyblasgpu import blas
from pyblasgpu._array import functions as _functions
from pyblasgpu._array.array import Array, asarray
from pyblasgpu._array.capture import capture
from pyblasgpu._array.creation import empty, zeros
from pyblasgpu._array.dot import dot, vdot
from pyblasgpu._array.functions import *  # noqa: F403 (from the operator table)
from pyblasgpu._array.linear_operator import aslinearoperator
from pyblasgpu._array.matmul import matmul
from pyblasgpu._array.norm import norm
from pyblasgpu._array.pinned import as_pinned, pinned_empty, pinned_zeros
from pyblasgpu._core.context import (
    last_fallback,
    last_kernel,
    last_transfer,
    memory_info,
    release_workspace,
    synchronize,
    workspace_size,
)
from pyblasgpu._core.cpu import load_openblas as _load_openblas
from pyblasgpu._core.info import VERSION as _VERSION
from pyblasgpu._core.info import info
from pyblasgpu._core.library import BlasGpuError
from pyblasgpu._core.progress import progress
from pyblasgpu._core.settings import options
from pyblasgpu._core.streams import use_stream
from pyblasgpu.blas._fused import axpy_dot, axpy_nrm2, gemv_dot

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
    "linalg",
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
__all__ += _functions.__all__

if _typing.TYPE_CHECKING:
    from pyblasgpu import linalg
else:

    def __getattr__(name: str) -> object:
        """Imports `linalg` at its first use, so that other programs start no later."""
        if name != "linalg":
            raise AttributeError(f"module 'pyblasgpu' has no attribute {name!r}")
        return _importlib.import_module("pyblasgpu.linalg")

    def __dir__() -> list[str]:
        return sorted({*globals(), "linalg"})
