"""Judges the first result on the host, with no code of the core."""

import numpy as np

from pyblasgpu._bench.oracle import Oracle, allowed_error
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._core.library import BlasGpuError

_ROWS_AT_ONCE = 512


def verify(product: Product, a: Matrix, b: Matrix, result: Matrix) -> str:
    """Describes the result's error, or raises if that breaks the accuracy promise."""
    allowed, worst = allowed_error(product), _error_beside_numpy(product, a, b, result)
    method = "in double precision"
    if product.type in ("d", "z"):
        # NumPy may be as far off as we are. Long double has no BLAS, so it can judge only a sample.
        _require(worst, 2 * allowed)
        oracle = Oracle(product, a, b)
        worst = oracle.worst_error(oracle.sample.of(result))
        method += ", and a sample in long double"
    _require(worst, allowed)
    return f"every element checked on the host {method}: error {worst:.3g} u, of {allowed:.4g} u"


def _require(error: float, allowed: float) -> None:
    if not error <= allowed:
        raise BlasGpuError(
            f"the first result is wrong: its scaled error is {error:.3g} u, "
            f"where {allowed:.4g} u is allowed"
        )


def _error_beside_numpy(product: Product, a: Matrix, b: Matrix, result: Matrix) -> float:
    """Returns the largest |computed - NumPy's| / (|A||B|), in units of the type's u."""
    precision = product.precision
    right = precision.widen(b).astype(np.result_type(precision.working, np.float64), copy=False)
    magnitudes = np.abs(right).astype(np.float32)
    errors = []
    for start in range(0, product.m, _ROWS_AT_ONCE):
        left, computed = (precision.widen(x[start : start + _ROWS_AT_ONCE]) for x in (a, result))
        scale = np.abs(left).astype(np.float32) @ magnitudes
        errors.append(np.max(np.abs(computed - left.astype(right.dtype) @ right) / scale))
    return float(np.max(errors)) / precision.roundoff
