"""The LU and Cholesky factorisations: NumPy's cholesky, and SciPy's lu_factor and cho_factor."""

import warnings
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._core.library import lib
from pyblasgpu.linalg import _checks
from pyblasgpu.linalg._arguments import like, matrices, numpy_type, operand, scipy_type
from pyblasgpu.linalg._lapack import INDEX, call
from pyblasgpu.linalg._pivots import to_scipy
from pyblasgpu.linalg._placing import Problem, perform
from pyblasgpu.linalg._stacks import Stack
from pyblasgpu.linalg._triangles import triangle_of
from pyblasgpu.linalg._workplace import Workplace


def factor_lu(
    work: Workplace, a: Stack, check_finite: bool = False
) -> tuple[Stack, Stack, Stack | None]:
    """Returns the factors, the core's pivots and `info`."""
    factors, sizes = work.copy_of(a), a.shape[-2:]
    if check_finite:
        _checks.check_finite(work, "a", factors)
    pivots = work.new((*a.shape[:-2], min(sizes)), INDEX)
    return factors, pivots, call(work, "getrf", sizes, factors, pivots)


def uplo(lower: bool) -> int:
    return int(lib.BLASGPU_LOWER if lower else lib.BLASGPU_UPPER)


def lu_factor(a: Any, overwrite_a: bool = False, check_finite: bool = True) -> tuple[Any, Any]:
    """Returns `(lu, piv)` for `lu_solve`, as `scipy.linalg.lu_factor` does.

    `lu` holds U, and below it L without its unit diagonal. Row i was swapped with row `piv[i]`,
    which counts from 0. A singular matrix gives a warning: SciPy's LinAlgWarning, or without SciPy
    its base class, RuntimeWarning.

    Args:
        a: Matrices of shape (..., m, n).
        overwrite_a: Allows `lu` to take the place of `a`.
        check_finite: Raises ValueError if `a` holds Inf or NaN.
    """
    stack = matrices("lu_factor", "a", a, ValueError, square=False)
    checks, overwrites = bool(check_finite), "a" if overwrite_a else None

    def body(work: Workplace) -> tuple[Any, Any, _checks.Failure | None]:
        factors, pivots, info = factor_lu(work, stack, checks)
        piv, failure = to_scipy(work, pivots), _checks.first_failure(work, info, None)
        return work.result(factors, stack), piv, failure

    problem = Problem("lu_factor", scipy_type(stack.dtype), (stack,), "getrf", None, overwrites)
    lu, piv, failure = perform(problem, body)
    if failure:
        message = f"Diagonal number {failure.info} is exactly zero. Singular matrix{failure.place}."
        warnings.warn(message, _warning_class(), stacklevel=2)
    return lu, piv


def _warning_class() -> type[Warning]:
    try:
        from scipy.linalg import LinAlgWarning  # type: ignore[import-untyped]
    except ImportError:
        return RuntimeWarning
    found: type[Warning] = LinAlgWarning
    return found


def cholesky(a: Any, /, *, upper: bool = False) -> Any:
    """Returns L with `L @ L.conj().mT == a`, as `numpy.linalg.cholesky` does.

    Args:
        a: Hermitian matrices of shape (..., n, n), of which one triangle is read.
        upper: Reads the upper triangle instead of the lower, and returns U, which is L's adjoint.

    Raises:
        LinAlgError: A matrix is not positive definite, or not square.
    """
    if has_own_rules(a):
        return np.linalg.cholesky(a, upper=True) if upper else np.linalg.cholesky(a)
    stack, lower = matrices("cholesky", "a", a), not upper

    def body(work: Workplace) -> Any:
        values = work.view_of(stack)
        factor = triangle_of(work, values, lower, in_place=values is not stack)
        info = call(work, "potrf", (uplo(lower), stack.shape[-1]), factor)
        if failure := _checks.first_failure(work, info, factor):
            raise LinAlgError(f"Matrix is not positive definite{failure.place}")
        return work.result(factor)

    dtype = numpy_type("cholesky", stack.dtype)
    return like(a, perform(Problem("cholesky", dtype, (stack,), "potrf"), body))


def cho_factor(
    a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Any, bool]:
    """Returns `(c, lower)` for `cho_solve`, as `scipy.linalg.cho_factor` does.

    One triangle of `c` holds the Cholesky factor, and the other what `a` has there.

    Args:
        a: Hermitian matrices of shape (..., n, n), of which one triangle is used.
        lower: Whether that is the lower one.
        overwrite_a: Allows `c` to take the place of `a`, which is then lost if the call fails.
        check_finite: Raises ValueError if `a` holds Inf or NaN.

    Raises:
        LinAlgError: A matrix is not positive definite.
    """
    given = operand("cho_factor", "a", a)
    given = given[(None,) * (2 - given.ndim)] if given.ndim < 2 else given
    stack, triangle = matrices("cho_factor", "a", given, ValueError), uplo(lower)
    checks, overwrites = bool(check_finite), "a" if overwrite_a else None

    def body(work: Workplace) -> Any:
        factor = work.copy_of(stack)
        if checks:
            _checks.check_finite(work, "a", factor)
        info = call(work, "potrf", (triangle, stack.shape[-1]), factor)
        if failure := _checks.first_failure(work, info, factor):
            raise LinAlgError(
                f"{failure.info}-th leading minor of the array is not positive definite"
                f"{failure.place}"
            )
        return work.result(factor, stack)

    problem = Problem("cho_factor", scipy_type(stack.dtype), (stack,), "potrf", None, overwrites)
    return perform(problem, body), lower
