"""Serves products of plain float32 matrices, or of one and a vector, at little cost.

A small product takes about a microsecond, and so does cffi to convert the arguments of
`blasgpu_sgemm`. So each form of call keeps a descriptor, in which only the addresses change.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import _cffi_backend
import numpy as np

from pyblasgpu._array import Array, empty
from pyblasgpu._descriptor import new_descriptor
from pyblasgpu._job import Job, is_short, work_of
from pyblasgpu._library import DEFAULT_CONTEXT, check_as, ffi, lib
from pyblasgpu._operands import is_writable
from pyblasgpu._progress import this_thread
from pyblasgpu._strides import Shape, blas_layout

_FLOAT32 = np.dtype(np.float32)
_FLOAT_SIZE = _FLOAT32.itemsize
_POINTER, _SCALARS = ffi.typeof("void *"), ffi.typeof("float[2]")
_gemm_ex, _ndarray, _new_ndarray = lib.blasgpu_gemm_ex, np.ndarray, np.empty
# The same functions as `ffi` has, without its wrappers in Python.
_compiled_ffi: Any = _cffi_backend.FFI()
_cast, _from_buffer, _new = _compiled_ffi.cast, _compiled_ffi.from_buffer, _compiled_ffi.new

_Locator = Callable[[Any], Any]  # gives a pointer to an array's first element
# The descriptor, the result's shape, whether the call is short, and a locator for a, b and out.
_Plan = tuple[Any, Shape, bool, _Locator, _Locator, _Locator]

_plans: dict[object, _Plan] = {}
_MOST_PLANS = 256


class _Matrix(NamedTuple):
    rows: int
    columns: int
    row_major: bool
    leading_dimension: int
    locator: _Locator


def try_two_matrices(a: Any, b: Any, out: Any) -> Any:
    """Returns the product, or None if the call needs the general path, as any bad one does."""
    key: object
    if on_host := type(a) is type(b) is _ndarray and out is None:
        key = a.shape, a.strides, a.dtype, b.shape, b.strides, b.dtype
    else:
        key = _form(a), _form(b), out is None or _form(out)
    # Taken out while in use, so that no other thread or signal handler can change its addresses.
    plan = _plans.pop(key, None) or _make_plan(a, b, out)
    if plan is None:
        return None
    desc, shape, short, locate_a, locate_b, locate_out = plan

    target = out
    if on_host:
        target = _new_ndarray(shape, _FLOAT32)
    elif out is None:
        target = empty(shape, _FLOAT32, beside=a if type(a) is Array else b)
    elif not is_writable(out):
        return None
    desc.a, desc.b, desc.d = locate_a(a), locate_b(b), locate_out(target)

    if short and this_thread.watcher is None:
        if status := _gemm_ex(DEFAULT_CONTEXT, desc):
            check_as(status, "matmul", "out")
    else:
        sizes = desc.m, desc.n, desc.k
        job = Job("matmul", None if out is None else "out", work_of(*sizes))
        job.run(job.call, _gemm_ex, (DEFAULT_CONTEXT, desc), sizes, True)
    _plans[key] = plan
    return target


def try_short_update(routine: str, alpha: float, a: Any, b: Any, beta: float, c: Any) -> bool:
    """Does c = alpha a b + beta c on ndarrays, or returns False if that needs the general path."""
    key = routine, a.shape, a.strides, a.dtype, b.shape, b.strides, b.dtype, c.strides
    plan = _plans.pop(key, None) or _make_plan(a, b, c)
    if plan is None:
        return False
    desc, _, short, locate_a, locate_b, locate_c = plan
    if served := short and this_thread.watcher is None:
        scalars = _new(_SCALARS, (alpha, beta))
        desc.alpha, desc.beta = scalars, scalars + 1
        desc.a, desc.b, desc.ldc = locate_a(a), locate_b(b), desc.ldd
        desc.c = desc.d = locate_c(c)
        check_as(_gemm_ex(DEFAULT_CONTEXT, desc), routine, "c")
    _plans[key] = plan
    return served


def _form(x: Any) -> object:
    """Everything about an operand that a plan depends on."""
    if type(x) is _ndarray:
        return x.shape, x.strides, x.dtype
    if type(x) is Array:
        return x._shape, x._strides, x._dtype, _is_ready(x)
    return None


def _is_ready(x: Array) -> bool:
    return not x._other_stream and x._address % _FLOAT_SIZE == 0


def _make_plan(a: Any, b: Any, out: Any) -> _Plan | None:
    left, right = _as_matrix(a, vector_is_row=True), _as_matrix(b, vector_is_row=False)
    if left is None or right is None or left.columns != right.rows:
        return None
    m, n, k = left.rows, right.columns, left.columns
    shape = a.shape[:-1] + b.shape[1:]
    if not shape:  # the result is a scalar
        return None
    if out is None:
        on_host = type(a) is type(b) is _ndarray
        result = _Matrix(m, n, True, n or 1, _from_buffer if on_host else _locate_array)
    elif (given := _as_matrix(out, vector_is_row=a.ndim == 1)) and out.shape == shape:
        result = given
    else:
        return None

    # The output sets the layout, and an input that is stored the other way counts as transposed.
    desc = new_descriptor(m, n, k)
    desc.layout = lib.BLASGPU_ROW_MAJOR if result.row_major else lib.BLASGPU_COL_MAJOR
    if left.row_major != result.row_major:
        desc.transa = lib.BLASGPU_TRANS
    if right.row_major != result.row_major:
        desc.transb = lib.BLASGPU_TRANS
    desc.lda, desc.ldb = left.leading_dimension, right.leading_dimension
    desc.ldd = result.leading_dimension
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()
    return desc, shape, is_short(m, n, k), left.locator, right.locator, result.locator


def _as_matrix(x: Any, *, vector_is_row: bool) -> _Matrix | None:
    if type(x) is _ndarray:
        locator = _from_buffer if x.flags.c_contiguous else _locate_view
    elif type(x) is Array and _is_ready(x):
        locator = _locate_array
    else:
        return None
    if x.dtype != _FLOAT32 or x.ndim not in (1, 2):
        return None
    rows, columns = x.shape[0], x.shape[-1]
    if x.ndim == 1:
        rows, columns = (1, columns) if vector_is_row else (rows, 1)
    layout = blas_layout(rows, columns, x.strides[0], x.strides[-1], _FLOAT_SIZE)
    return layout and _Matrix(rows, columns, *layout, locator)


def _locate_view(x: Any) -> Any:
    # Several times quicker than x.ctypes.data.
    return _from_buffer(x[0, 0, ...] if x.ndim == 2 else x[:1])


def _locate_array(x: Array) -> Any:
    return _cast(_POINTER, x._address)
