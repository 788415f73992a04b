"""The general matrix product in SciPy's convention."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyblasgpu._fast_path import try_short_update
from pyblasgpu._product import Product, multiply
from pyblasgpu._region import Region
from pyblasgpu.blas._arguments import as_matrix, host_array, is_transposed, real_scalar, switch

_FLOAT32_MAX = float(np.finfo(np.float32).max)


def sgemm(
    alpha: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    beta: ArrayLike | None = 0.0,
    c: ArrayLike | None = None,
    trans_a: int = 0,
    trans_b: int = 0,
    overwrite_c: int = 0,
) -> NDArray[np.float32]:
    """Returns ``alpha * op(a) @ op(b) + beta * c`` in single precision and Fortran order.

    Arrays of any numeric type are rounded to float32, and a vector counts as a column.

    Args:
        alpha: Scales the product. If it is 0, `a` and `b` are not read.
        a: A matrix, m x k after `trans_a`.
        b: A matrix, k x n after `trans_b`.
        beta: Scales `c`. If it is 0, `c` is not read.
        c: An m x n matrix. The default is zeros.
        trans_a: 0 uses `a` as it is, and 1 or 2 transposes it.
        trans_b: Likewise for `b`.
        overwrite_c: Allows the result to replace `c`, if that is float32 in Fortran order.
    """
    alpha = real_scalar(alpha, "sgemm: alpha")
    beta = 0.0 if beta is None else real_scalar(beta, "sgemm: beta")
    left = _operation(a, trans_a, "a")
    right = _operation(b, trans_b, "b")
    (m, k), n = left.shape, right.shape[1]
    if k != len(right):
        raise ValueError(
            f"sgemm: a is {m} x {k} and b is {len(right)} x {n} after trans_a and trans_b, "
            f"but a's columns ({k}) must match b's rows ({len(right)})"
        )
    overwrite = switch(overwrite_c, "sgemm: overwrite_c")
    given = None if c is None else _checked_c(c, (m, n))
    if given is not None and overwrite and _can_hold_result(given):
        result = given
    else:
        result = np.empty((m, n) if given is None else given.shape, np.float32, order="F")

    addend = _addend(beta, given, (m, n))
    d = as_matrix(result)
    is_update = addend is None or result is given
    if is_update and try_short_update(
        "sgemm", alpha, left, right, 0 if addend is None else beta, d
    ):
        return result

    c_region = None if addend is None else Region.of(addend)
    a_region, b_region, d_region = map(Region.of, (left, right, d))
    product = Product(alpha, a_region, b_region, beta if c_region else 0, c_region, d_region)
    multiply("sgemm", "c" if result is given else None, product)
    return result


def _operation(value: ArrayLike, flag: int, name: str) -> NDArray[Any]:
    matrix = as_matrix(host_array(value, f"sgemm: {name}"))
    return matrix.T if is_transposed(flag, f"sgemm: trans_{name}") else matrix


def _checked_c(c: ArrayLike, shape: tuple[int, int]) -> NDArray[Any]:
    given = host_array(c, "sgemm: c")
    if as_matrix(given).shape != shape:
        raise ValueError(f"sgemm: c has shape {given.shape}, but the product has shape {shape}")
    return given


def _can_hold_result(c: NDArray[Any]) -> bool:
    return c.dtype == np.float32 and c.flags.f_contiguous and c.flags.behaved


def _addend(beta: float, c: NDArray[Any] | None, shape: tuple[int, int]) -> NDArray[Any] | None:
    """Returns the matrix that beta scales, or None if that would add nothing."""
    if c is not None:
        return as_matrix(c) if beta else None
    if abs(beta) <= _FLOAT32_MAX:
        return None
    return np.broadcast_to(np.float32(0), shape)  # Inf or NaN times 0 is NaN
