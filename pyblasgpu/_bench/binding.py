"""Calls a BLAS routine in blasgpu or in cuBLAS, with arguments that are named as in our C header.

They are built once, so that a timed call costs about a microsecond of Python on either side.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np

from pyblasgpu._bench.foreign import CuBlas, ffi
from pyblasgpu._core.installation import NATIVE_DIR
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, lib

Start: TypeAlias = Callable[[], object]  # queues the call, and raises if it cannot
# A flag is a letter, a scalar is a float or a complex, and an array is a pointer to the device.
Values: TypeAlias = Mapping[str, Any]

# The values of each flag in CBLAS and in cuBLAS, which has no layout.
_TRANS = {"N": (111, 0), "T": (112, 1), "C": (113, 2)}
FLAGS: dict[str, Mapping[str, tuple[int, ...]]] = {
    "layout": {"R": (101,), "C": (102, 0)},
    "side": {"L": (141, 0), "R": (142, 1)},
    "uplo": {"U": (121, 1), "L": (122, 0)},
    "diag": {"N": (131, 0), "U": (132, 1)},
    "trans": _TRANS,
    "transb": _TRANS,
}
_CBLAS, _CUBLAS = range(2)
_SYNONYMS = {"transa": "trans", "ap": "a", "rows": "m", "cols": "n"}
_SCALAR_TYPES = {"float": np.float32, "double": np.float64, "c": np.complex64, "z": np.complex128}
_CUDA_DATA_TYPES = {"sgemm": 0, "cgemm": 4, "hgemm": 2, "bf16gemm": 14}
_COMPUTE_32F, _COMPUTE_32F_FAST_TF32, _GEMM_DEFAULT = 68, 77, -1


@cache
def signature(routine: str) -> dict[str, str]:
    """Returns the C type of each parameter after the context, or nothing for an unknown routine."""
    header = "".join(file.read_text() for file in (NATIVE_DIR / "include").glob("blasgpu*.h"))
    found = re.search(rf"blasgpu_status blasgpu_{routine}\([^,]*(.*?)\);", header, re.DOTALL)
    parameters = re.findall(r",\s*([^,]*?)\s*(\w+)(?=,|$)", found[1]) if found else []
    return {_SYNONYMS.get(name, name): declared for declared, name in parameters}


def bind_ours(routine: str, values: Values) -> Start:
    arguments = _arguments(routine, values, _CBLAS).values()
    call = partial(getattr(lib, f"blasgpu_{routine}"), DEFAULT_CONTEXT, *arguments)
    return lambda: check(call())


def bind_cublas(cublas: CuBlas, routine: str, values: Values, fast: bool = False) -> Start:
    """Storage must be column-major. cuBLAS's trmm is out of place, and writes into a "c"."""
    named = _arguments(routine, values, _CUBLAS)
    named.pop("layout", None)
    name, arguments = routine.capitalize() + "_v2", list(named.values())
    if routine.endswith("trmm"):
        arguments += values["c"], values["ldb"]
    elif routine.endswith("omatcopy"):  # B = alpha op(A) + 0 B, with the sizes of B
        trans, m, n, alpha, a, lda, b, ldb = arguments
        sizes, zero = (n, m) if trans else (m, n), ffi.new("double[2]")
        name, arguments = name[0] + "geam", [trans, 0, *sizes, alpha, a, lda, zero, b, ldb, b, ldb]
    elif routine.endswith("batched"):
        name = name[0] + "gemmStridedBatched"
    elif routine == "zgemm" and fast:
        name = "Zgemm3m"
    elif routine in ("hgemm", "bf16gemm") or fast:
        *first, a, lda, b, ldb, beta, c, ldc = arguments
        tag, compute = _CUDA_DATA_TYPES[routine], _COMPUTE_32F_FAST_TF32 if fast else _COMPUTE_32F
        matrices = a, tag, lda, b, tag, ldb, beta, c, tag, ldc
        name, arguments = "GemmEx", [*first, *matrices, compute, _GEMM_DEFAULT]
    # Such values lie on the device for both libraries, so that neither has to wait in a call.
    handle = cublas.device_mode_handle if {"result", "param"} & set(named) else cublas.handle
    return cublas.bind("cublas" + name, handle, *arguments)


def _arguments(routine: str, values: Values, library: int) -> dict[str, Any]:
    arguments = {}
    for name, declared in signature(routine).items():
        value = values[name]
        if name in FLAGS:
            value = FLAGS[name][value][library]
        elif isinstance(value, float | complex) and (library == _CUBLAS or "*" in declared):
            dtype = _SCALAR_TYPES[routine[0] if "*" in declared else declared]
            value = ffi.from_buffer(np.full(1, value, dtype))
        elif name.startswith("stride") and library == _CUBLAS:
            value = ffi.cast("int64_t", value)
        arguments[name] = value
    return arguments
