"""Short ways to levels 1 and 2, for Arrays that the core can take just as they are.

A capture must hear of every Array that is used, so none is taken while there are `recordings`.
"""

from typing import Any

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import array_maker
from pyblasgpu._core.recording import recordings
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType
from pyblasgpu.blas._flags import COL_MAJOR, NO_TRANS, ROW_MAJOR
from pyblasgpu.blas._routine import Routine


def new_beside(x: Array, shape: Shape, dtype: DType, fortran: bool = True) -> Array:
    """Allocates a result where `x` is."""
    result: Array = array_maker(Array, shape, dtype, x._form.device, fortran)()
    return result


def is_plain_vector(x: Any, shape: Shape, dtype: DType) -> bool:
    if type(x) is not Array:
        return False
    form = x._form
    return form.is_plain_vector and form.dtype is dtype and form.shape == shape


def plain_layout(a: Any, dtype: DType) -> tuple[int, int] | None:
    """Returns the layout and the leading dimension of a packed matrix."""
    if type(a) is not Array or recordings:
        return None
    form = a._form
    if form.is_plain and form.dtype is dtype and len(form.shape) == 2 and form.nbytes:
        (rows, columns), size = form.shape, dtype.itemsize
        if form.strides == (columns * size, size):
            return ROW_MAJOR, columns
        if form.strides == (size, rows * size):
            return COL_MAJOR, rows
    return None


def plain_gemv(
    r: Routine, alpha: Any, a: Array, x: Any, beta: Any, y: Any, trans: Any, overwrite: Any
) -> Array | None:
    """Returns None, with nothing done, for any other call and for any bad one."""
    dtype = r.dtype
    stored = plain_layout(a, dtype)
    flag = r.choices["trans"].get(trans) if type(trans) in (int, bool) else None
    if not (stored and flag and type(overwrite) in (int, bool)):
        return None
    (layout, leading), (m, n) = stored, a._form.shape
    x_shape, y_shape = ((n,), (m,)) if flag == NO_TRANS else ((m,), (n,))
    if not is_plain_vector(x, x_shape, dtype):
        return None
    if y is None and is_zero(beta):
        y = new_beside(a, y_shape, dtype)
    elif not (overwrite and is_plain_vector(y, y_shape, dtype) and y._form.writable):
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


def is_zero(number: Any) -> bool:
    return type(number) in (int, float) and not number
