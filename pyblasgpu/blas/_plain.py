"""Short ways to `gemv` and `gemm`, for Arrays that the core can take just as they are.

Each returns None, with nothing done, for any other call and for any bad one.
"""

from typing import Any

from pyblasgpu._array.array import Array, new_array
from pyblasgpu._array.form import packed_form
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType
from pyblasgpu.blas._flags import COL_MAJOR, CONJ_TRANS, MIRRORED, NO_TRANS, ROW_MAJOR
from pyblasgpu.blas._routine import Routine


def new_beside(x: Array, shape: Shape, dtype: DType, fortran: bool = True) -> Array:
    """Allocates a result where `x` is."""
    return new_array(packed_form(shape, dtype, x._device, fortran))


def is_plain_vector(x: Any, shape: Shape, dtype: DType) -> bool:
    return (
        type(x) is Array
        and x._dtype is dtype
        and x._shape == shape
        and x._strides == (dtype.itemsize,)
        and not x._other_stream
    )


def plain_layout(a: Any, dtype: DType) -> tuple[int, int] | None:
    """Returns the layout and the leading dimension of a packed matrix."""
    if type(a) is Array and a._dtype is dtype and len(a._shape) == 2 and not a._other_stream:
        (rows, columns), size = a._shape, dtype.itemsize
        if rows and columns and a._strides == (columns * size, size):
            return ROW_MAJOR, columns
        if rows and columns and a._strides == (size, rows * size):
            return COL_MAJOR, rows
    return None


def plain_gemv(
    r: Routine, alpha: Any, a: Array, x: Any, beta: Any, y: Any, trans: Any, overwrite: Any
) -> Array | None:
    dtype = r.dtype
    stored, flag = plain_layout(a, dtype), _flag(r, trans)
    if not (stored and flag and type(overwrite) in (int, bool)):
        return None
    (layout, leading), (m, n) = stored, a._shape
    x_shape, y_shape = ((n,), (m,)) if flag == NO_TRANS else ((m,), (n,))
    if not is_plain_vector(x, x_shape, dtype):
        return None
    if y is None and _is_zero(beta):
        y = new_beside(a, y_shape, dtype)
    elif not (overwrite and is_plain_vector(y, y_shape, dtype) and y._writable):
        return None
    call = r.call
    if not (type(alpha) in r.by_value and type(beta) in r.by_value):
        alpha, beta, call = r.point_at(alpha), r.point_at(beta), r.call_with_pointers
        if not (alpha and beta):
            return None
    try:
        call(layout, flag, m, n, alpha, a._pointer, leading, x._pointer, 1, beta, y._pointer, 1)
    except OverflowError:  # of an integer scalar, which the long way names
        return None
    result: Array = y
    return result


def plain_gemm(
    r: Routine, alpha: Any, a: Array, b: Any, beta: Any, c: Any, *flags: Any
) -> Array | None:
    trans_a, trans_b, overwrite = flags
    output = (COL_MAJOR, 0) if c is None else plain_layout(c, r.dtype)
    if not (output and type(overwrite) in (int, bool)):
        return None
    layout, ldc = output
    left, right = _factor(r, a, trans_a, layout), _factor(r, b, trans_b, layout)
    if not (left and right):
        return None
    (a_flag, m, k, lda), (b_flag, rows, n, ldb) = left, right
    if k != rows:
        return None
    if c is None and _is_zero(beta):
        c, ldc = new_beside(a, (m, n), r.dtype), m
    elif c is None or not (overwrite and c._writable and c._shape == (m, n)):
        return None
    if not (type(alpha) in r.by_value and type(beta) in r.by_value):
        alpha, beta = r.point_at(alpha), r.point_at(beta)
        if not (r.is_complex and alpha and beta):
            return None
    factors = a._pointer, lda, b._pointer, ldb
    try:
        r.call(layout, a_flag, b_flag, m, n, k, alpha, *factors, beta, c._pointer, ldc)
    except OverflowError:
        return None
    result: Array = c
    return result


def _is_zero(number: Any) -> bool:
    return type(number) in (int, float) and not number


def _flag(r: Routine, trans: Any) -> int | None:
    return r.choices["trans"].get(trans) if type(trans) in (int, bool) else None


def _factor(r: Routine, x: Any, trans: Any, layout: int) -> tuple[int, int, int, int] | None:
    """Returns the flag for a call in that layout, the shape after it, and the leading dimension."""
    stored, flag = plain_layout(x, r.dtype), _flag(r, trans)
    if not (stored and flag) or (stored[0] != layout and flag == CONJ_TRANS):
        return None
    rows, columns = x._shape if flag == NO_TRANS else x._shape[::-1]
    return flag if stored[0] == layout else MIRRORED[flag], rows, columns, stored[1]
