"""NumPy's qr."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu.linalg._arguments import like, matrices, numpy_type
from pyblasgpu.linalg._lapack import call
from pyblasgpu.linalg._placing import Problem, perform
from pyblasgpu.linalg._stacks import Stack, transposed
from pyblasgpu.linalg._triangles import triangle_of
from pyblasgpu.linalg._workplace import Workplace

_MODES = ("reduced", "complete", "r", "raw")
_OLD_MODES = {"f": "reduced", "full": "reduced", "e": "economic", "economic": "economic"}


class QRResult(NamedTuple):
    Q: Any
    R: Any


def qr(a: Any, mode: str = "reduced") -> Any:
    """Factors `a` into an orthonormal Q and an upper triangle R, as `numpy.linalg.qr` does.

    It does not wait.

    Args:
        a: Matrices of shape (..., m, n). Below, k is the lesser of m and n.
        mode: "reduced" gives Q (m, k) and R (k, n), and "complete" Q (m, m) and R (m, n), as a
            named tuple. "r" gives only R (k, n). "raw" gives the transpose of LAPACK's reflectors
            (n, m), and their factors (k,).
    """
    if has_own_rules(a):
        return np.linalg.qr(a, mode)  # type: ignore[call-overload]
    if not isinstance(mode, str) or mode not in (*_MODES, *_OLD_MODES):
        raise ValueError(f"qr: Unrecognized mode {mode!r}: it must be one of {_MODES}")
    if mode in _OLD_MODES:
        warnings.warn(f"qr: the mode {mode!r} is deprecated", DeprecationWarning, stacklevel=2)
        mode = _OLD_MODES[mode]
    stack = matrices("qr", "a", a, square=False)
    batch, (m, n) = stack.shape[:-2], stack.shape[-2:]
    k, has_q = min(m, n), mode in ("reduced", "complete")
    q_shape = (*batch, m, m if mode == "complete" else k)
    is_q_in_place = q_shape == stack.shape

    def body(work: Workplace) -> Any:
        factors, tau = factor_qr(work, stack)
        if mode == "raw":
            return like(a, transposed(work.result(factors))), work.result(tau)
        if mode == "economic":
            return like(a, work.result(factors))
        if mode == "r":
            return like(a, work.result(triangle_of(work, factors[..., :k, :], False, m <= n)))
        if is_q_in_place:
            q, r = factors, triangle_of(work, factors[..., :k, :], lower=False)
        else:
            q = work.new_matrices(q_shape)
            work.assign(q[..., :k], factors[..., :k])
            r = triangle_of(work, factors, lower=False, in_place=True)
        call(work, "orgqr", (m, q_shape[-1], k), q, tau)
        return QRResult(like(a, work.result(q)), like(a, work.result(r)))

    dtype = numpy_type("qr", stack.dtype)
    further = q_shape if has_q and not is_q_in_place else None
    return perform(Problem("qr", dtype, (stack,), "geqrf", further, steps=1 + has_q), body)


def factor_qr(work: Workplace, a: Stack) -> tuple[Stack, Stack]:
    """Returns R with the reflectors below it, and their factors."""
    factors, sizes = work.copy_of(a), a.shape[-2:]
    tau = work.new((*a.shape[:-2], min(sizes)), work.dtype)
    call(work, "geqrf", sizes, factors, tau)
    return factors, tau
