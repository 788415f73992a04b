"""One factorisation on the device: its memory, its calls, and how far from right they leave it."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

import pyblasgpu
from pyblasgpu import Array, asarray
from pyblasgpu._bench.binding import Start, Values, bind_ours
from pyblasgpu._bench.data import normal
from pyblasgpu._bench.operands import DeviceMemory
from pyblasgpu._bench.precision import PRECISIONS, Matrix
from pyblasgpu._bench.timing import Job

Binder: TypeAlias = Callable[[str, Values], Start]
_PROBES = 8
_HIGH_BITS = 25  # of a factor's norm. A product of two such factors is exact in double precision


def _high_part(x: Any, norm: float) -> Any:
    """Rounds each real and imaginary part to a multiple of one power of two."""
    shift = 1.5 * 2.0 ** (math.frexp(norm)[1] + 52 - _HIGH_BITS)
    shifts = complex(shift, shift) if x.dtype.kind == "c" else shift
    high = x + shifts
    high -= shifts
    return high


def _precisely(multiply: Callable[[Array, Array], Array], a: Array, x: Matrix) -> Matrix:
    """Returns a product of doubles in long double. A plain one would hide the errors of a factor
    under its own. Here only the products with a low part round, and those are far smaller."""

    def times(left: Array, right: Matrix) -> Matrix:
        return multiply(left, asarray(np.asfortranarray(right, a.dtype))).get()

    a_high = _high_part(a, float(pyblasgpu.norm(a)))
    x_high = _high_part(x.astype(a.dtype), float(np.linalg.norm(x)))
    exact = times(a_high, x_high).astype(np.result_type(a.dtype, np.longdouble))
    return np.asarray(exact + times(a_high, x - x_high) + times(a - a_high, x))


class Factorisation:
    """Of a matrix with no more columns than rows. `routine` is getrf, potrf, geqrf, or orgqr, which
    stands for geqrf and then the forming of Q. Every library works in the same memory.

    Errors are LAPACK's ratios, in Frobenius norms that products with a few random vectors estimate.
    """

    def __init__(self, routine: str, type_name: str, original: Array) -> None:
        self._routine, self._type = routine, type_name
        m, n = original.shape
        self._is_complex = PRECISIONS[type_name].is_complex
        self._wide_type = "z" if self._is_complex else "d"
        self._wide = PRECISIONS[self._wide_type].stored
        self._unit = m * PRECISIONS[type_name].roundoff
        self._a = pyblasgpu.empty((m, n), original.dtype, order="F")
        self._tau = pyblasgpu.zeros(n, original.dtype)
        self._r = pyblasgpu.empty((n, n), original.dtype, "F") if routine == "orgqr" else self._a
        self._pivots, self._info = DeviceMemory(8 * n), DeviceMemory(8)
        self._probes = normal(self._wide_type, (n, _PROBES), seed=2)
        self._expected = _precisely(operator.matmul, self._widened(original), self._probes)

    def job(self, bind: Binder, original: Array) -> Job:
        m, n = self._a.shape
        values = {"layout": "C", "uplo": "L", "m": m, "n": n, "k": n, "lda": m}
        values |= {"a": self._a._pointer, "tau": self._tau._pointer}
        values |= {"ipiv": self._pivots.pointer, "info": self._info.pointer}
        restore = partial(self._a.__setitem__, ..., original)
        if self._routine != "orgqr":
            return Job(bind(self._type + self._routine, values), restore=restore)
        factor = bind(f"{self._type}geqrf", values)
        form_q = bind(self._type + ("ungqr" if self._is_complex else "orgqr"), values)
        top = self._a[:n]

        def start() -> None:
            factor()
            self._r[...] = top
            form_q()

        return Job(start, restore=restore)

    def residual(self, pivot_bits: int) -> float:
        """|A - product of the factors| / (m u |A|)"""
        a, x, expected = self._widened(self._a), self._probes, self._expected
        if self._routine == "potrf":
            x = self._times_triangle("LNN", a, self._times_triangle("LCN", a, x))
        elif self._routine == "getrf":
            x = self._times_triangle("UNN", a, x)
            x = (
                self._times_triangle("LNU", a, x) - x
            )  # each part of a has brought the unit diagonal
            expected = expected[self._row_order(pivot_bits)]
        elif self._routine == "geqrf":
            y = asarray(np.asfortranarray(self._times_triangle("UNN", a, x), self._wide))
            tau, name = self._widened(self._tau), "zunmqr" if self._is_complex else "dormqr"
            x = self._apply(name, a, y, trans="N", k=len(tau), tau=tau._pointer).get()
        else:
            x = self._times_triangle("UNN", self._widened(self._r), x)
            x = _precisely(operator.matmul, a, x)
        return float(np.linalg.norm(x - expected) / np.linalg.norm(expected) / self._unit)

    def loss_of_orthogonality(self) -> float | None:
        """|I - Q^H Q| / (m u), if there is a Q."""
        if self._routine != "orgqr":
            return None
        q, x = self._widened(self._a), self._probes
        errors = _precisely(lambda left, y: left.H @ y, q, _precisely(operator.matmul, q, x)) - x
        return float(np.linalg.norm(errors) * len(x) ** 0.5 / np.linalg.norm(x) / self._unit)

    def _widened(self, a: Array) -> Array:
        return a if a.dtype == self._wide else a.astype(self._wide)

    def _times_triangle(self, letters: str, a: Array, x: Matrix) -> Matrix:
        flags: Values = dict(zip(("uplo", "trans", "diag"), letters, strict=True))
        return _precisely(partial(self._apply, f"{self._wide_type}trmm", alpha=1.0, **flags), a, x)

    def _apply(self, routine: str, a: Array, x: Array, **more: Any) -> Array:
        """Overwrites x with a product from the left, by a square a, both in Fortran order."""
        values = {"layout": "C", "side": "L", "m": len(x), "n": _PROBES, "info": self._info.pointer}
        for name, matrix in ("a", a), ("b", x), ("c", x):
            values |= {name: matrix._pointer, f"ld{name}": len(matrix)}
        bind_ours(routine, values | more)()
        return x

    def _row_order(self, bits: int) -> Matrix:
        order = list(range(len(self._a)))
        pivots = self._pivots.read(0, np.empty(len(self._tau), f"int{bits}")) - 1
        for row, pivot in enumerate(pivots.tolist()):
            order[row], order[pivot] = order[pivot], order[row]
        return np.array(order)
