"""Plans that send a solver's products of Arrays to levels 1 and 2, at little cost for each call.

Each function returns None for operands that those routines cannot take where they lie.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from pyblasgpu._array.array import Array, new_array
from pyblasgpu._array.elementwise import core_can_address
from pyblasgpu._array.form import Form, keep_plan, packed_form
from pyblasgpu._array.operands import finish_with
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, lib
from pyblasgpu._core.strides import blas_layout
from pyblasgpu._core.types import LETTERS, number_packer, real_type

DOT = {"s": "sdot", "d": "ddot", "c": "cdotu", "z": "zdotu"}
CONJUGATING_DOT = DOT | {"c": "cdotc", "z": "zdotc"}
EUCLIDEAN_NORM = {"s": "snrm2", "d": "dnrm2", "c": "scnrm2", "z": "dznrm2"}

_Plan: TypeAlias = Callable[[Array, Array, Any], Array]
_plans: dict[object, _Plan | None] = {}


def vector_product(routine: str, a: Array, b: Array, out: Array | None = None) -> Array | None:
    """`routine` is "matmul", "dot" or "vdot", or "norm" with `a` given twice."""
    key = routine, a._form, b._form, None if out is None else out._form
    try:
        plan = _plans[key]
    except KeyError:
        plan = keep_plan(_plans, key, _plan(*key))
    return None if plan is None else plan(a, b, out)


def _plan(routine: str, a: Form, b: Form, out: Form | None) -> _Plan | None:
    forms = [x for x in (a, b, out) if x]
    alike = all((x.dtype, x.device) == (a.dtype, a.device) and x.nbytes for x in forms)
    if not (alike and a.dtype in LETTERS and all(map(core_can_address, forms))):
        return None
    if out and (out.conjugated or not out.writable):
        return None
    dimensions, plan = (len(a.shape), len(b.shape)), None
    if dimensions == (1, 1) and a.shape == b.shape and not out:
        plan = _norm_plan(a) if routine == "norm" else _dot_plan(routine, a, b)
    elif dimensions in ((2, 1), (1, 2)) and routine != "vdot":
        plan = _gemv_plan(routine, a, b, out)
    return _handing_back(plan) if plan and any(x.other_stream for x in forms) else plan


def _handing_back(plan: _Plan) -> _Plan:
    def run(a: Array, b: Array, out: Array | None) -> Array:
        try:
            return plan(a, b, out)
        finally:
            finish_with(a, b, out)

    return run


def _walk(x: Form) -> tuple[int, int]:
    """Returns a vector's increment, and the offset of its lowest element, which BLAS asks for."""
    (length,), (stride,) = x.shape, x.strides
    return stride // x.dtype.itemsize if length > 1 else 1, min(stride * (length - 1), 0)


def _norm_plan(x: Form) -> _Plan | None:
    (n,), (step, offset) = x.shape, _walk(x)
    if offset or not step:
        return None
    nrm2 = getattr(lib, "blasgpu_" + EUCLIDEAN_NORM[LETTERS[x.dtype]])
    number = packed_form((), real_type(x.dtype), x.device)

    def run(a: Array, _: Array, out: None) -> Array:
        result = new_array(number)
        if status := nrm2(DEFAULT_CONTEXT, n, a._pointer, step, result._pointer):
            check_as(status, "norm", None)
        return result

    return run


def _dot_plan(routine: str, x: Form, y: Form) -> _Plan | None:
    (n,), (x_step, x_offset), (y_step, y_offset) = x.shape, _walk(x), _walk(y)
    if x_offset or y_offset or y.conjugated:
        return None
    names = CONJUGATING_DOT if x.conjugated != (routine == "vdot") else DOT
    dot = getattr(lib, "blasgpu_" + names[LETTERS[x.dtype]])
    number = packed_form((), x.dtype, x.device)

    def run(a: Array, b: Array, out: None) -> Array:
        d = new_array(number)
        if status := dot(DEFAULT_CONTEXT, n, a._pointer, x_step, b._pointer, y_step, d._pointer):
            check_as(status, routine, None)
        return d

    return run


def _gemv_plan(routine: str, left: Form, right: Form, given: Form | None) -> _Plan | None:
    matrix_first = len(left.shape) == 2
    matrix, x, order = (left, right, 1) if matrix_first else (right, left, -1)
    (m, k), (down, along) = matrix.shape[::order], matrix.strides[::order]
    y = given or packed_form((m,), x.dtype, x.device)
    stored = blas_layout(m, k, down, along, x.dtype.itemsize)
    if not stored or x.shape != (k,) or y.shape != (m,) or x.conjugated:
        return None
    (by_rows, lda), (incx, x_offset), (incy, y_offset) = stored, _walk(x), _walk(y)
    if not (incx and incy):
        return None
    trans, rows, columns = lib.BLASGPU_NO_TRANS, m, k
    if matrix.conjugated:  # which BLAS offers only with a transpose
        trans, rows, columns, by_rows = lib.BLASGPU_CONJ_TRANS, k, m, not by_rows
    layout = lib.BLASGPU_ROW_MAJOR if by_rows else lib.BLASGPU_COL_MAJOR
    gemv = getattr(lib, f"blasgpu_{LETTERS[x.dtype]}gemv")
    one, zero = map(number_packer(x.dtype) if x.dtype.kind == "c" else float, (1, 0))

    def run(a: Array, b: Array, out: Array | None) -> Array:
        d = new_array(y) if out is None else out
        if not matrix_first:
            a, b = b, a
        source = b._pointer + x_offset if x_offset else b._pointer
        target = d._pointer + y_offset if y_offset else d._pointer
        if status := gemv(
            DEFAULT_CONTEXT, layout, trans, rows, columns,
            one, a._pointer, lda, source, incx, zero, target, incy,
        ):  # fmt: skip
            check_as(status, routine, None if out is None else "out")
        return d

    return run
