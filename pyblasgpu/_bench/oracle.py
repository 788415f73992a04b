"""Judges a result against higher precision, on a sample of its items, rows and columns."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product

Indices: TypeAlias = NDArray[np.intp]

SAMPLE_SIDE = 256
_SAMPLE_ITEMS = 16
# The multiply-adds that a sample may cost. Long double has no BLAS.
_WORK_WITH_BLAS = 1 << 29
_WORK_WITHOUT_BLAS = 1 << 23

_ERROR_ALLOWANCE = 32  # every product keeps a scaled error of at most (k + 32)u
# With a much larger k, that bound would pass a result of zeros. Normal data stays far below this.
_DEEPEST_K = 8192
_TF32_ERROR = 2.0**-9  # of a product of two factors cut to 11 bits
_3M_GROWTH = 4


class Sample(NamedTuple):
    """Sorted indices, each with both ends, since faults gather in the tiles at the edges."""

    items: Indices
    rows: Indices
    columns: Indices

    def of(self, c: Matrix) -> Matrix:
        return c.reshape(-1, *c.shape[-2:])[np.ix_(*self)]


class Oracle:
    def __init__(self, product: Product, a: Matrix, b: Matrix, side: int = SAMPLE_SIDE) -> None:
        self._precision = product.precision
        self.sample = items, rows, columns = _choose_sample(product, side)
        a, b = product.factors(a, b)
        lines = _lines(a, items, rows), _lines(b.swapaxes(1, 2), items, columns)
        left, right = product.values(*lines)
        self._exact = _dots(left, right, self._precision.exact)
        self._scale = _dots(np.abs(left), np.abs(right), self._exact.real.dtype.type)
        self._underflow = _underflow_allowance(product)

    def worst_error(self, stored: Matrix) -> float:
        """Returns the sample's largest |computed - exact| / (|A||B|), in units of the type's u.

        What underflow may have cost does not count. The error is infinite if a NaN, an Inf or a
        necessary zero is missing or misplaced.
        """
        computed = self._precision.widen(stored)
        ordinary = np.isfinite(self._exact) & (self._scale > 0)
        if not np.array_equal(computed[~ordinary], self._exact[~ordinary], equal_nan=True):
            return math.inf
        differences = np.abs(computed[ordinary] - self._exact[ordinary])
        errors = (differences - self._underflow) / self._scale[ordinary]
        worst = float(errors.max(initial=0.0)) / self._precision.roundoff
        return math.inf if math.isnan(worst) else worst

    def error_of(self, c: Matrix) -> float:
        """The same, for a whole result."""
        return self.worst_error(self.sample.of(c))


def allowed_error(product: Product, is_normal_data: bool = True) -> float:
    """Returns the error, as `worst_error` gives it, above which a result is wrong."""
    precision = product.precision
    sum_roundoff = float(np.finfo(precision.working).eps) / 2  # type: ignore[type-var]
    depth = min(product.k, _DEEPEST_K) if is_normal_data else product.k
    error = (depth + _ERROR_ALLOWANCE) * sum_roundoff
    if precision.is_half:
        error += precision.roundoff * (1 + error)
    elif product.fast:
        error = _3M_GROWTH * error + (_TF32_ERROR if product.type in ("s", "c") else 0)
    return error / precision.roundoff


def _underflow_allowance(product: Product) -> float:
    """Each real product in a sum may lose half of the least subnormal."""
    precision = product.precision
    least = float(np.finfo(precision.working).smallest_subnormal)  # type: ignore[type-var]
    # Both parts of a complex sum have 2k products.
    products = math.hypot(2 * product.k, 2 * product.k) if precision.is_complex else product.k
    return products * least / 2


def _choose_sample(product: Product, side: int) -> Sample:
    random = np.random.default_rng(0)

    def choose(length: int, count: int) -> Indices:
        drawn = random.choice(length, min(length, count), replace=False)
        return np.unique([0, length - 1, *drawn])

    items = choose(product.batch, _SAMPLE_ITEMS)
    has_blas = product.precision.exact in (np.float64, np.complex128)
    work = _WORK_WITH_BLAS if has_blas else _WORK_WITHOUT_BLAS
    side = min(side, math.isqrt(work // (len(items) * product.k)))
    return Sample(items, choose(product.m, side), choose(product.n, side))


def _lines(x: Matrix, items: Indices, rows: Indices) -> Matrix:
    """Gathers rows of some items in the order of memory, which is far quicker for a large k."""
    if x.flags.c_contiguous:
        return x[np.ix_(items, rows)]
    return np.array([x[item].T.take(rows, axis=1) for item in items]).swapaxes(1, 2)


def _dots(left: Matrix, right: Matrix, dtype: type[np.generic]) -> Matrix:
    """Returns the dot product of each line of `left` with each line of `right`, item by item."""
    left, right = left.astype(dtype), right.astype(dtype)
    dots: Matrix
    if left.size * right.shape[1] <= _WORK_WITHOUT_BLAS:
        dots = np.einsum("bik,bjk->bij", left, right)  # leaves no threads spinning
    else:
        dots = left @ right.swapaxes(1, 2)
    return dots
