"""The matrices that users form, as recipes like those of `data`. In their formulas, z is normal."""

import math
from functools import cache, lru_cache

import numpy as np

from pyblasgpu._bench.data import Formula, Pair, Random, Recipe, Rows, both, evaluate
from pyblasgpu._bench.precision import Matrix

_KERNEL_WIDTHS = 0.02, 0.1, 0.5
_LU_BLOCK = 128
_CHOLESKY_WIDTH = 0.1
_JITTER = 1e-4  # well above what rounding to float32 does to the kernel matrix's eigenvalues


def _times_normal(formula: Formula) -> Recipe:
    return lambda a, b, random: (evaluate(formula, a, random), b)


def _squared(formula: Formula) -> Recipe:
    """A square matrix is multiplied by a copy of itself, and any other by a second of its kind."""

    def recipe(a: Matrix, b: Matrix, random: Random) -> Pair:
        left = evaluate(formula, a, random)
        if a.shape == b.shape:
            return left, evaluate(lambda rows: rows.z, left, random)
        return left, evaluate(formula, b, random)

    return recipe


def _phased(values: Matrix, rows: Rows) -> Matrix:
    """Gives real values random phases, if the product is complex."""
    if np.isrealobj(rows.z):
        return values
    angles = rows.random.random(values.shape, rows.real) * (2 * math.pi)
    phased = np.empty_like(rows.z)
    phased.real, phased.imag = values * np.cos(angles), values * np.sin(angles)
    return phased


@cache
def _points(count: int) -> Matrix:
    """Returns x and y in the unit square. The first points do not depend on the count."""
    return np.random.default_rng(5).random((count, 2), np.float32).T.copy()


def _kernel(width: float) -> Formula:
    def formula(rows: Rows) -> Matrix:
        x, y = _points(max(rows.shape)).astype(rows.real)
        squares = (x[rows.i] - x[rows.j]) ** 2 + (y[rows.i] - y[rows.j]) ** 2
        return _phased(np.exp(squares * np.float32(-0.5 / width**2)), rows)

    return formula


def _softmax(sharpness: float) -> Formula:
    def formula(rows: Rows) -> Matrix:
        logits = rows.z.real * np.float32(sharpness)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return _phased(weights / weights.sum(axis=1, keepdims=True), rows)

    return formula


def _decay(rows: Rows) -> Matrix:
    powers = (0.9 ** np.arange(max(rows.shape))).astype(rows.real)
    values: Matrix = powers[np.abs(np.subtract(rows.i, rows.j))]
    return values


def _one_hot(rows: Rows) -> Matrix:
    is_hot = rows.j == rows.random.integers(len(rows.j), size=rows.i.shape)
    return _phased(is_hot.astype(np.float32), rows)


def _one_hot_row(a: Matrix, b: Matrix, random: Random) -> Pair:
    a = a.copy()
    a[0] = np.arange(a.shape[1]) == random.integers(a.shape[1])
    return a, b


def _dct(rows: Rows) -> Matrix:
    """The orthonormal DCT-II."""
    n = len(rows.j)
    scales = np.sqrt(np.where(rows.i == 0, 1, 2) / n)
    values: Matrix = scales * np.cos(math.pi / n * rows.i * (rows.j + 0.5))
    return values


def _image(rows: Rows) -> Matrix:
    """A sensor's counts: a smooth scene and some noise, far above zero."""
    counts: Matrix = np.rint(1000 + 100 * np.sin(rows.i / 50) * np.cos(rows.j / 70) + 10 * rows.z)
    return counts


def _dft(a: Matrix, b: Matrix, random: Random) -> Pair:
    # As in users' code, the parts that should be zero are left with the angle's rounding error.
    f = evaluate(lambda rows: np.exp(-2j * math.pi / len(a) * (rows.i * rows.j)), a, random)
    return f, f.conj()  # it is symmetric


def _lu(matrix: Matrix) -> Pair:
    """Returns L and U of a square matrix with its rows swapped, as by partial pivoting."""
    a, n = matrix.copy(), len(matrix)
    for start in range(0, n, _LU_BLOCK):
        end = min(start + _LU_BLOCK, n)
        for j in range(start, end):
            column = a[j:, j] - a[j:, start:j] @ a[start:j, j]
            pivot = int(abs(column).argmax())
            a[[j, j + pivot]] = a[[j + pivot, j]]
            column[[0, pivot]] = column[[pivot, 0]]
            column[1:] /= column[0]
            a[j:, j] = column
            a[j, j + 1 :] -= a[j, start:j] @ a[start:j, j + 1 :]
        a[end:, end:] -= a[end:, start:end] @ a[start:end, end:]
    lower = np.tril(a)
    np.fill_diagonal(lower, 1)
    return lower, np.triu(a)


@lru_cache(maxsize=1)
def _cholesky(n: int, type_name: str) -> Pair:
    """Returns L and its transpose, for a kernel matrix."""
    blank = np.empty((n, n), type_name)
    kernel = evaluate(_kernel(_CHOLESKY_WIDTH), blank, np.random.default_rng(0))
    kernel[np.diag_indices(n)] += _JITTER
    lower = np.linalg.cholesky(kernel)
    return lower, lower.T.copy()


# All but `inverse`, `dft` and the factors take any shape. Those in HARDEST take complex data too.
FORMED: dict[str, Recipe] = {
    "hilbert": _squared(lambda rows: 1 / (rows.i + rows.j + 1)),
    "triangular": both(lambda rows: np.where(rows.i >= rows.j, rows.z, np.float32(0))),
    "dct": _times_normal(_dct),
    "image": both(_image),
    "inverse": lambda a, b, _: (a, np.linalg.inv(a)),
    "one-hot-row": _one_hot_row,
    **{f"kernel-{width}": _times_normal(_kernel(width)) for width in _KERNEL_WIDTHS},
    **{f"kernel-{width}-squared": _squared(_kernel(width)) for width in _KERNEL_WIDTHS},
    "decay": _times_normal(_decay),
    **{f"softmax-{c}": _times_normal(_softmax(c)) for c in (1, 4, 6, 10)},
    "softmax-3-squared": _squared(_softmax(3)),
    "near-identity-squared": _squared(lambda rows: np.float32(1e-5) * rows.z + (rows.i == rows.j)),
    "one-hot-rows": _times_normal(_one_hot),
    "dft": _dft,
    "lu": lambda a, b, _: _lu(a),
    "cholesky": lambda a, b, _: _cholesky(len(a), a.dtype.name),
    "cholesky-solve": lambda a, b, _: (
        _cholesky(len(a), a.dtype.name)[1],
        b.T,
    ),  # stored by columns
}

IN_MEAN = "normal", *FORMED
HARDEST = (
    "kernel-0.02-squared",
    "kernel-0.1-squared",
    "near-identity-squared",
    "softmax-10",
    "one-hot-rows",
    "wide-exponents",
)
