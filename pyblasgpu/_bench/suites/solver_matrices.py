"""The matrices that the `solvers` suite factors. They are made on the device, which is quicker."""

import math
from functools import cache, lru_cache

import numpy as np

import pyblasgpu
from pyblasgpu import Array, asarray
from pyblasgpu._bench.binding import bind_ours
from pyblasgpu._bench.data import normal
from pyblasgpu._bench.operands import copy
from pyblasgpu._bench.precision import PRECISIONS, Matrix

# A larger matrix repeats its samples. The count is prime, so that no two columns are the same.
_SAMPLES = 2**24 - 3
_NOISE = 0.01  # on the diagonal of a kernel matrix
_LEAST_SINGULAR_VALUE = 100  # in units of u, which leaves a rounded matrix positive definite


def make(kind: str, type_name: str, m: int, n: int, is_definite: bool) -> Array:
    """`kind` is "" for easy data, or graded, ill-conditioned, rank-deficient or kernel-W."""
    precision = PRECISIONS[type_name]
    if kind.startswith("kernel-"):
        return _shifted(type_name, _kernel(type_name, n, float(kind.partition("-")[2])), _NOISE)
    if kind in ("ill-conditioned", "rank-deficient"):
        values: Matrix = np.geomspace(1, _LEAST_SINGULAR_VALUE * precision.roundoff, n)
        values = values if kind == "ill-conditioned" else 1.0 * (np.arange(n) < n // 2)
        left = _orthogonal(n, seed=3)
        right = left if is_definite else _orthogonal(n, seed=4)
        return (asarray(left * values) @ asarray(right).T).astype(precision.stored)
    a = _normal(type_name, m, n)
    if is_definite:
        a = _shifted(type_name, a + a.H, 8 * math.sqrt(n))
    if kind == "graded":
        scales = asarray(np.geomspace(1, precision.roundoff**0.5, n).astype(precision.stored))
        a = a * scales[:, None] * scales
    return a


def _normal(type_name: str, m: int, n: int) -> Array:
    a = pyblasgpu.empty((m, n), PRECISIONS[type_name].stored, order="F")
    samples = asarray(_samples(type_name, min(m * n, _SAMPLES)))
    for start in range(0, a.nbytes, samples.nbytes):
        copy(a._pointer + start, samples._pointer, min(samples.nbytes, a.nbytes - start))
    return a


@lru_cache(2)  # the cases take two types by turns
def _samples(type_name: str, count: int) -> Matrix:
    return normal(type_name, (count,), seed=1)


def _kernel(type_name: str, n: int, width: float) -> Array:
    """Gaussian, of points in the unit square."""
    x, y = map(
        asarray, np.random.default_rng(5).random((2, n)).astype(PRECISIONS[type_name].stored)
    )
    return asarray(
        pyblasgpu.exp(((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2) * (-0.5 / width**2))
    )


def _shifted(type_name: str, a: Array, shift: float) -> Array:
    """Adds to the diagonal of a dense square matrix, in place."""
    n = len(a)
    ones = asarray(np.ones(n, a.dtype))
    vectors = {"x": ones._pointer, "incx": 1, "y": a._pointer, "incy": n + 1}
    bind_ours(f"{type_name}axpy", {"n": n, "alpha": shift, **vectors})()
    return a


@cache
def _orthogonal(n: int, seed: int) -> Matrix:
    return np.linalg.qr(normal("d", (n, n), seed))[0]
