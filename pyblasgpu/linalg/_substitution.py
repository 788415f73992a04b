"""SciPy's solves with factors that are known: lu_solve, cho_solve and solve_triangular."""

import math
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from pyblasgpu._core.library import lib
from pyblasgpu._core.strides import broadcast_shape
from pyblasgpu.linalg import _checks
from pyblasgpu.linalg._arguments import as_columns, matrices, operand, scipy_type, solution_shape
from pyblasgpu.linalg._factors import uplo
from pyblasgpu.linalg._lapack import call
from pyblasgpu.linalg._pivots import from_scipy
from pyblasgpu.linalg._placing import Problem, perform
from pyblasgpu.linalg._stacks import Stack
from pyblasgpu.linalg._workplace import Workplace

_TRANSPOSES: dict[object, int] = {
    **dict.fromkeys((0, "N"), lib.BLASGPU_NO_TRANS),
    **dict.fromkeys((1, "T"), lib.BLASGPU_TRANS),
    **dict.fromkeys((2, "C"), lib.BLASGPU_CONJ_TRANS),
}


def lu_solve(
    lu_and_piv: tuple[Any, Any],
    b: Any,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    """Returns x with `a @ x == b`, from the factors of `a`, as `scipy.linalg.lu_solve` does.

    Args:
        lu_and_piv: What `lu_factor` returned, ours or SciPy's.
        b: A vector of shape (n,), or matrices of shape (..., n, k). The stacks broadcast.
        trans: 1 solves with the transpose of `a`, and 2 with its conjugate transpose.
        overwrite_b: Allows x to take the place of `b`.
        check_finite: Raises ValueError if `b` holds Inf or NaN. Without it, nothing waits.
    """
    lu, piv = _pair("lu_solve: lu_and_piv", lu_and_piv)
    factors, pivots = matrices("lu_solve", "lu", lu, ValueError), operand("lu_solve", "piv", piv)
    if pivots.dtype.kind not in "iu" and pivots.size:
        raise TypeError(f"lu_solve: piv is {pivots.dtype}, but must hold integers")
    rows = factors.shape[:-1]
    if pivots.shape[-1:] != rows[-1:] or broadcast_shape(pivots.shape, rows) != rows:
        raise ValueError(f"lu_solve: piv has shape {pivots.shape}, but lu needs {rows}")
    flags, checked = (_transpose("lu_solve", trans),), ("b",) if check_finite else ()
    return _substitute("lu_solve", "getrs", flags, "lu", factors, pivots, b, overwrite_b, checked)


def cho_solve(
    c_and_lower: tuple[Any, bool], b: Any, overwrite_b: bool = False, check_finite: bool = True
) -> Any:
    """Returns x with `a @ x == b`, from the factor of `a`, as `scipy.linalg.cho_solve` does.

    Args:
        c_and_lower: What `cho_factor` returned, ours or SciPy's.
        b: A vector of shape (n,), or matrices of shape (..., n, k). The stacks broadcast.
        overwrite_b: Allows x to take the place of `b`.
        check_finite: Raises ValueError if `c` or `b` holds Inf or NaN. Without it, nothing waits.
    """
    c, lower = _pair("cho_solve: c_and_lower", c_and_lower)
    if isinstance(lower, np.ndarray) and lower.size and lower.all() == lower.any():
        lower = lower.all()  # SciPy's cho_factor repeats it for each item of a stack
    factor, flags = matrices("cho_solve", "c", c, ValueError), (uplo(lower),)
    checked = ("c", "b") if check_finite else ()
    return _substitute("cho_solve", "potrs", flags, "c", factor, None, b, overwrite_b, checked)


def solve_triangular(
    a: Any,
    b: Any,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    """Returns x with `a @ x == b` for a triangle `a`, as `scipy.linalg.solve_triangular` does.

    Args:
        a: Matrices of shape (..., n, n), of which one triangle is used.
        b: A vector of shape (n,), or matrices of shape (..., n, k). The stacks broadcast.
        trans: 1 or "T" solves with the transpose of `a`, and 2 or "C" with its conjugate transpose.
        lower: Whether the triangle is the lower one.
        unit_diagonal: Takes ones for the diagonal.
        overwrite_b: Allows x to take the place of `b`.
        check_finite: Raises ValueError if `a` or `b` holds Inf or NaN.

    Raises:
        LinAlgError: The diagonal holds a zero.
    """
    routine, checked = "solve_triangular", ("a", "b") if check_finite else ()
    diagonal = lib.BLASGPU_UNIT if unit_diagonal else lib.BLASGPU_NON_UNIT
    flags = uplo(lower), _transpose(routine, trans), diagonal
    triangle = matrices(routine, "a", a, ValueError)
    return _substitute(routine, "trtrs", flags, "a", triangle, None, b, overwrite_b, checked)


def _substitute(
    routine: str,
    solver: str,
    flags: tuple[int, ...],
    name: str,
    factors: Stack,
    piv: Stack | None,
    b: Any,
    overwrite_b: bool,
    checked: tuple[str, ...],
) -> Any:
    """`name` is the caller's for `factors`, and `checked` has those that must be finite."""
    right = operand(routine, "b", b)
    shape, columns = solution_shape(routine, name, factors.shape, right.shape), as_columns(right)
    is_shared = math.prod(factors.shape[:-2]) == 1
    factors_shape = factors.shape if is_shared else (*shape[:-2], *factors.shape[-2:])
    can_fail = solver == "trtrs" and flags[-1] == lib.BLASGPU_NON_UNIT

    def body(work: Workplace) -> Any:
        x, a = work.copy_of(columns, shape), work.view_of(factors, factors_shape)
        for label, values in ((name, a), ("b", x)):
            if label in checked:
                _checks.check_finite(work, label, values)
        pivots = None if piv is None else from_scipy(work, piv, factors_shape[:-1])
        info = call(work, solver, (*flags, *shape[-2:]), a, pivots, x)
        if can_fail and (failure := _checks.first_failure(work, info, x)):
            raise LinAlgError(
                f"singular matrix: resolution failed at diagonal {failure.info - 1}{failure.place}"
            )
        return work.result(x, columns)

    dtype = scipy_type(factors.dtype, right.dtype)
    operands = (factors, columns) if piv is None else (factors, piv, columns)
    problem = Problem(routine, dtype, operands, solver, shape, "b" if overwrite_b else None)
    solution = perform(problem, body)
    if solution is columns:
        return right
    return solution[..., 0] if right.ndim == 1 else solution


def _pair(label: str, given: Any) -> tuple[Any, Any]:
    try:
        first, second = given
    except (TypeError, ValueError) as error:
        raise type(error)(f"{label} must be a pair: {error}") from None
    return first, second


def _transpose(routine: str, trans: object) -> int:
    if not isinstance(trans, int | str | np.integer | np.bool_) or trans not in _TRANSPOSES:
        raise ValueError(f"{routine}: trans is {trans!r}, but must be 0, 1, 2, 'N', 'T' or 'C'")
    return _TRANSPOSES[trans]
