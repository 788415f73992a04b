"""Data for the INT8 product. A recipe takes NumPy or CuPy, and normal samples for A and B."""

import numpy as np
from numerics.kernels import A_PART, ANY
from numerics.precisions import DOUBLE, DOUBLE_COMPLEX

# m, n and k at which it serves. No side is a multiple of a tile, and each type cuts another one.
SHAPES = {DOUBLE: (3333, 3590, 3011), DOUBLE_COMPLEX: (1800, 1545, 1670)}
ODD_ROW, ODD_COLUMN = 701, 1302  # for a sample to include


def normal(precision, shape=None, xp=np):
    m, n, k = shape or SHAPES[precision]
    rng, reals = xp.random.default_rng(m + n + k), 1 + precision.is_complex
    sides = (m, k * reals), (k, n * reals)
    return tuple(rng.standard_normal(x).view(precision.dtype) for x in sides)


def _uniform(xp, x):
    return xp.random.default_rng(x.size).random(x.view(float).shape).view(x.dtype)


def _both(change):
    return lambda xp, a, b: (change(xp, a), change(xp, b))


def _heavy(spread):
    return _both(lambda xp, x: x * xp.exp(spread * x.real[::-1, ::-1]))


def _thinned(density):
    return _both(lambda xp, x: x * (_uniform(xp, x.real.copy()) < density))


def _kernel(xp, x, width):
    rows, columns = (xp.random.default_rng(1).random((side, 2)) for side in x.shape)
    squares = sum((rows[:, i, None] - columns[:, i]) ** 2 for i in (0, 1))
    return xp.exp(-squares / (2 * width**2)).astype(x.dtype)


def _along_k(in_a, in_b):
    """Scales by powers of two whose exponents run from 0 to these."""

    def recipe(xp, a, b):
        steps = xp.linspace(0, 1, len(b))
        return a * 2 ** (in_a * steps), b * 2 ** (in_b * steps)[:, None]

    return recipe


def _scaled_lines(xp, a, b):
    return a * 2 ** xp.linspace(-430, 430, len(a))[:, None], b * 2 ** xp.linspace(
        400, -400, b.shape[1]
    )


def _outlier_meets_a_zero(size):
    """One element is made of terms that are small beside its row."""

    def recipe(xp, a, b):
        a[ODD_ROW, 3], b[3, ODD_COLUMN] = size, 0
        return a, b

    return recipe


def _disjoint(xp, a, b):
    a[ODD_ROW, ::2] *= 1e-12
    b[1::2, ODD_COLUMN] *= 1e-12
    return a, b


def _floor(xp, a, b):
    """Values that are all rounded down, before a few large ones."""
    a = _uniform(xp, a)
    a[:, :-200] = 2.0**-52
    return a, _uniform(xp, b)


ORDINARY = {"normal": lambda xp, a, b: (a, b), "uniform": _both(_uniform)}
# With the share that the guard should refuse.
HARD = {
    "heavy-tails-1": (_heavy(1), ANY),
    "heavy-tails-1.5": (_heavy(1.5), ANY),
    "heavy-tails-2": (_heavy(2), ANY),
    "heavy-tails-4": (_heavy(4), 1),
    "half-zero": (_thinned(0.5), 0),
    "sparse-20%": (_thinned(0.2), ANY),
    "sparse-0.2%": (_thinned(0.002), 1),
    "constant": (lambda xp, a, b: (0 * a + 0.1, 0 * b - 1 / 3), 0),
    "scaled-lines": (_scaled_lines, 0),
    "kernel-0.5": (lambda xp, a, b: (_kernel(xp, a, 0.5), b), 0),
    "kernel-0.1": (lambda xp, a, b: (_kernel(xp, a, 0.1), b), ANY),
    "kernel-0.1-squared": (_both(lambda xp, x: _kernel(xp, x, 0.1)), 1),
    "graded-2^-30": (_along_k(-30, -30), ANY),
    "graded-2^-400": (_along_k(-400, -400), ANY),
    "opposed-2^6": (_along_k(6, -6), ANY),
    "opposed-2^12": (_along_k(12, -12), ANY),
    "opposed-2^40": (_along_k(40, -40), 1),
    "triangular": (lambda xp, a, b: (xp.tril(a), b), ANY),
    "outlier-1e3": (_outlier_meets_a_zero(1e3), ANY),
    "outlier-1e5": (_outlier_meets_a_zero(1e5), ANY),
    "outlier-1e12": (_outlier_meets_a_zero(1e12), A_PART),
    "disjoint": (_disjoint, A_PART),
    "floor": (_floor, ANY),
}
