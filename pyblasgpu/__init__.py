"""BLAS on the GPU, for NumPy arrays and device arrays. Without a GPU, it runs on the CPU."""

import builtins as _builtins
import functools as _functools
import importlib as _importlib
import os as _os
import threading as _threading
import typing as _typing

from pyblasgpu._array import namespace as _namespace
from pyblasgpu._array.array import API_VERSIONS as _API_VERSIONS
from pyblasgpu._array.array import Array
from pyblasgpu._array.capture import capture
from pyblasgpu._array.dot import dot, vdot
from pyblasgpu._array.dtypes import __array_namespace_info__
from pyblasgpu._array.linear_operator import aslinearoperator
from pyblasgpu._array.matmul import matmul
from pyblasgpu._array.namespace import *  # noqa: F403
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
from pyblasgpu._core.warning import RoundTripWarning

__version__ = _VERSION
__array_api_version__ = _API_VERSIONS[-1]

_load_openblas()

__all__ = [
    "Array",
    "BlasGpuError",
    "RoundTripWarning",
    "__array_api_version__",
    "__array_namespace_info__",
    "__version__",
    "as_pinned",
    "aslinearoperator",
    "axpy_dot",
    "axpy_nrm2",
    "blas",
    "capture",
    "dot",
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
]
__all__ += _namespace.__all__

if _typing.TYPE_CHECKING:
    from pyblasgpu import _functions, blas, linalg
    from pyblasgpu import random as random
    from pyblasgpu._array import functions as _operators
    from pyblasgpu._array.functions import *  # noqa: F403 (from the operator table)
    from pyblasgpu._functions import *  # noqa: F403
    from pyblasgpu.blas._fused import axpy_dot, axpy_nrm2, gemv_dot
    from pyblasgpu.linalg import norm

    __all__ += _operators.__all__
    __all__ += _functions.__all__
else:
    # Those are imported at their first use, so that other programs start sooner.
    _MODULES = "blas", "linalg", "random"
    _HOMES = {"norm": "linalg"} | dict.fromkeys(
        ["axpy_dot", "axpy_nrm2", "gemv_dot"], "blas._fused"
    )
    _LISTED = globals().pop("__all__")  # which is whole only with the functions

    # A fork waits for these imports, since its child would wait for ever on one that is half done.
    _importing = _threading.RLock()
    _os.register_at_fork(
        before=_importing.acquire,
        after_in_parent=_importing.release,
        after_in_child=_importing.release,
    )

    @_functools.cache
    def _import_functions() -> None:
        with _importing:
            from pyblasgpu import _functions
            from pyblasgpu._array import functions

        found = {name: vars(x)[name] for x in (functions, _functions) for name in x.__all__}
        # `from pyblasgpu import *` leaves Python's own sum, max and the like alone.
        names = [name for name in (*_LISTED, *found) if not hasattr(_builtins, name)]
        globals().update(found, __all__=names)

    def __getattr__(name: str) -> object:
        if name in (*_MODULES, *_HOMES):
            with _importing:
                module = _importlib.import_module(f"pyblasgpu.{_HOMES.get(name, name)}")
            globals()[name] = getattr(module, name) if name in _HOMES else module
        elif name == "__all__" or not name.startswith("_"):
            _import_functions()
        if name not in globals():
            raise AttributeError(f"module 'pyblasgpu' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _import_functions()
        return sorted({*globals(), *_MODULES, *_HOMES})
