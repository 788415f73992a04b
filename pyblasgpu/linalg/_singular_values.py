"""NumPy's svd, and what follows from it. Only a QR and the products run on the GPU."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import conjugate_view
from pyblasgpu._array.matmul import matmul
from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._functions.arguments import where_it_lies
from pyblasgpu.linalg._arguments import like, matrices, numpy_type, operand
from pyblasgpu.linalg._qr import qr
from pyblasgpu.linalg._round_trip import by_numpy, check_can_wait
from pyblasgpu.linalg._stacks import Stack, transposed

# From this ratio of the sides, LAPACK begins with a QR too, and so chooses the same signs.
_LEAST_RATIO_FOR_QR = 2
_LEAST_ELEMENTS_IN_A_STACK = 2**14  # of each matrix, since each takes a call of its own


class SVDResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any


def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """Returns `(U, S, Vh)` with `a == (U * S) @ Vh`, as `numpy.linalg.svd` does.

    A tall or wide matrix is reduced to a square triangle first, and only that makes a round trip.

    Args:
        a: Matrices of shape (..., m, n). Below, k is the lesser of m and n.
        full_matrices: Makes U (m, m) and Vh (n, n), instead of (m, k) and (k, n).
        compute_uv: If false, the result is only S, which descends.
        hermitian: Says that `a` is, which is quicker.
    """
    if has_own_rules(a):
        return np.linalg.svd(a, full_matrices, compute_uv, hermitian)  # type: ignore[call-overload]
    stack = matrices("svd", "a", a, square=False)
    if not compute_uv:
        return singular_values("svd", stack, hermitian)
    u, s, vh = _factors("svd", stack, full_matrices, hermitian)
    return SVDResult(like(a, u), s, like(a, vh))


def svdvals(x: Any, /) -> Any:
    """Returns the singular values of each matrix, from the largest. See `svd`."""
    if has_own_rules(x):
        return np.linalg.svd(x, compute_uv=False)
    return singular_values("svdvals", matrices("svdvals", "x", x, square=False))


def singular_values(routine: str, a: Stack, hermitian: bool = False) -> Any:
    if _begins_with_qr(routine, a, hermitian):
        a = qr(a if a.shape[-2] > a.shape[-1] else transposed(a), "r")
    return by_numpy(routine, partial(np.linalg.svd, compute_uv=False, hermitian=hermitian), a)[0]


def _factors(routine: str, a: Stack, full: bool, hermitian: bool) -> list[Any]:
    function = partial(np.linalg.svd, full_matrices=full, hermitian=hermitian)
    if not _begins_with_qr(routine, a, hermitian):
        return by_numpy(routine, function, a)
    (m, n), mode = a.shape[-2:], "complete" if full else "reduced"
    if m > n:
        q, r = qr(a, mode)
        u, s, vh = by_numpy(routine, function, r[..., :n, :])
        return [_rotated(q, u), s, vh]
    q, r = qr(transposed(a), mode)
    u, s, vh = by_numpy(routine, function, transposed(r[..., :m, :]))
    return [u, s, transposed(_rotated(q, transposed(vh)))]


def _begins_with_qr(routine: str, a: Stack, hermitian: bool) -> bool:
    """Also refuses a call that would fail after its QR."""
    numpy_type(routine, a.dtype)
    check_can_wait(routine, a)
    short, long = sorted(a.shape[-2:])
    is_worth_calls = math.prod(a.shape[:-2]) == 1 or short * long >= _LEAST_ELEMENTS_IN_A_STACK
    return 0 < _LEAST_RATIO_FOR_QR * short <= long and is_worth_calls and not hermitian


def _rotated(q: Any, rotation: Any) -> Any:
    """Multiplies the first columns of `q`. Any others complete the basis as they are."""
    k = rotation.shape[-1]
    if q.shape[-1] == k:
        return matmul(q, rotation)
    q[..., :k] = matmul(q[..., :k], rotation)
    return q


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Any:
    """Returns the pseudo-inverse of each matrix, through `svd`.

    Singular values up to `rcond` or `rtol` times the largest count as 0. The default is the array
    API's, which is the longer side times the precision of the type. NumPy's is `rcond=1e-15`.
    """
    if rcond is not None and rtol is not None:
        raise ValueError("pinv: give rcond or rtol, but not both")
    stack = matrices("pinv", "a", where_it_lies(a, "pinv: a"), square=False)
    u, values, vh = _factors("pinv", stack, False, hermitian)
    is_kept = values > _cutoff(stack, values, rtol if rcond is None else rcond)
    with np.errstate(over="ignore"):
        reciprocals = is_kept / (values + ~is_kept)  # with no division by 0
    return like(a, matmul(_adjoint(vh) * reciprocals[..., None, :], _adjoint(u)))


def _adjoint(x: Stack) -> Any:
    return transposed(conjugate_view(x) if isinstance(x, Array) else x.conj())


def matrix_rank(a: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Any:
    """Returns how many singular values of each matrix exceed `tol`, or `rtol` times the largest.

    The default for `rtol` is the longer side times the precision of the type. See `svd`.
    """
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank: give tol or rtol, but not both")
    stack = where_it_lies(a, "matrix_rank: a")
    if stack.ndim < 2:
        return (stack != 0).any().astype(np.int64)
    values = singular_values("matrix_rank", stack, hermitian)
    limit = _cutoff(stack, values, rtol) if tol is None else _for_each_matrix(tol)
    return (values > limit).sum(axis=-1)


def _cutoff(a: Stack, values: Any, share: Any) -> Any:
    if share is None:
        return values[..., :1] * (max(a.shape[-2:]) * float(np.finfo(values.dtype).eps))
    return values[..., :1] * _for_each_matrix(share)


def _for_each_matrix(tolerance: Any) -> Any:
    is_number = isinstance(tolerance, int | float)
    return tolerance if is_number else operand("linalg", "a tolerance", tolerance)[..., None]
