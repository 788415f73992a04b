"""NumPy's lstsq. A QR leaves a square triangle with the same singular values, for NumPy's SVD."""

from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.copying import converted
from pyblasgpu._array.reducing import reduced
from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._core.library import lib
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.types import FLOAT64, DType, promote, real_type
from pyblasgpu.linalg._arguments import as_columns, like, numpy_type, operand
from pyblasgpu.linalg._lapack import call
from pyblasgpu.linalg._placing import Problem, perform
from pyblasgpu.linalg._qr import factor_qr
from pyblasgpu.linalg._stacks import Stack
from pyblasgpu.linalg._triangles import triangle_of
from pyblasgpu.linalg._workplace import Workplace, on_host

_Answer: TypeAlias = tuple[Stack, NDArray[Any], Any, NDArray[Any]]


def lstsq(a: Any, b: Any, rcond: float | None = None) -> tuple[Any, Any, Any, Any]:
    """Returns the shortest x that minimises `norm(a @ x - b)`, as `numpy.linalg.lstsq` does.

    As there, the work is in double precision. It waits, and so cannot be captured.

    Args:
        a: A matrix of shape (m, n), of any rank.
        b: A vector of shape (m,), or a matrix of shape (m, k).
        rcond: Singular values up to this share of the largest count as 0. The default is max(m, n)
            times the precision of a double.

    Returns:
        x; the squared norm of each residual, or none unless m > n and the rank is n; the rank,
        which is a number on the host; and the singular values of `a`.

    Raises:
        LinAlgError: The shapes do not fit, or `a` holds Inf or NaN.
    """
    if has_own_rules(a, b):
        return np.linalg.lstsq(a, b, rcond)
    left, right = operand("lstsq", "a", a), operand("lstsq", "b", b)
    if left.ndim != 2 or right.ndim not in (1, 2) or len(left) != len(right):
        raise LinAlgError(
            f"lstsq: Incompatible dimensions: a has shape {left.shape} and b has shape "
            f"{right.shape}, but they must be (m, n), and (m,) or (m, k)"
        )
    if not isinstance(rcond, Real | None):
        raise TypeError(f"lstsq: rcond must be a real number or None, not {rcond!r}")
    dtype, (m, n) = numpy_type("lstsq", left.dtype, right.dtype), left.shape
    arrays = [x for x in (left, right) if isinstance(x, Array)]
    if arrays and is_capturing():
        raise ValueError("lstsq finds the rank on the host, which a capture cannot record: use qr")
    # LAPACK treats all values outside 0 to 1 alike, and a huge integer would not convert.
    cutoff = np.finfo(FLOAT64).eps.item() * max(m, n) if rcond is None else min(max(rcond, -1), 1)
    columns, double = as_columns(right), promote(dtype, FLOAT64)
    tall = left if m >= n else left.T

    def body(work: Workplace) -> _Answer:
        return (_tall if m > n else _wide)(work, tall, columns, float(cutoff))

    answer: _Answer
    if m == n or not (m and n):  # which no QR makes any smaller
        matrix, sides = (on_host(x).astype(double, copy=False) for x in (left, columns))
        answer = _by_svd(matrix, sides, float(cutoff))
    else:
        shape = max(m, n), columns.shape[1]
        answer = perform(Problem("lstsq", double, (tall, columns), "gels", shape, steps=2), body)

    def placed(x: Stack, dtype: DType) -> Any:
        return converted(x, dtype, beside=max(arrays, key=lambda x: x._form.device, default=None))

    x, residuals, rank, values = answer
    solution, real = placed(x[:, 0] if right.ndim == 1 else x, dtype), real_type(dtype)
    return like(b, solution), like(b, placed(residuals, real)), rank, placed(values, real)


def _tall(work: Workplace, a: Stack, b: Stack, cutoff: float) -> _Answer:
    """With a = Q R, the first rows of Q^H b are for R to match, and the others are left over."""
    n = a.shape[1]
    (factors, tau), rotated = factor_qr(work, a), work.copy_of(b)
    adjoint = lib.BLASGPU_CONJ_TRANS if work.dtype.kind == "c" else lib.BLASGPU_TRANS
    call(work, "ormqr", (lib.BLASGPU_LEFT, adjoint, *b.shape, n), factors, tau, rotated)
    x, _, rank, values = _by_svd(_triangle(work, factors), on_host(rotated[:n]), cutoff)
    return x, _squared_norms(rotated[n:]) if rank == n else np.empty(0), rank, values


def _wide(work: Workplace, transpose: Stack, b: Stack, cutoff: float) -> _Answer:
    """With a^T = Q R, x is conj(Q) y, where y is the answer for R^T."""
    (n, m), columns = transpose.shape, b.shape[1]
    factors, tau = factor_qr(work, transpose)
    y, _, rank, values = _by_svd(_triangle(work, factors).T, on_host(b).astype(work.dtype), cutoff)
    padded = np.zeros((n, columns), work.dtype)
    padded[:m] = on_host(y).conj()
    conjugate = work.copy_of(padded)
    scalars = lib.BLASGPU_LEFT, lib.BLASGPU_NO_TRANS, n, columns, m
    call(work, "ormqr", scalars, factors, tau, conjugate)
    return work.result(conjugate).conj(), np.empty(0), rank, values


def _triangle(work: Workplace, factors: Stack) -> NDArray[Any]:
    return on_host(triangle_of(work, factors[: factors.shape[1]], lower=False))


def _by_svd(a: NDArray[Any], b: NDArray[Any], cutoff: float) -> _Answer:
    if not np.isfinite(a).all():  # LAPACK would print a complaint, or never end
        raise LinAlgError("SVD did not converge in Linear Least Squares: a holds Inf or NaN")
    return np.linalg.lstsq(a, b, cutoff)


def _squared_norms(x: Stack) -> NDArray[Any]:
    if isinstance(x, Array):  # one row, with the same norms
        x = reduced("lstsq", lib.BLASGPU_NORM_2, x, FLOAT64, 0, keepdims=True).get()
    with np.errstate(over="ignore"):
        squares: NDArray[Any] = (np.abs(x) ** 2).sum(0)
    return squares
