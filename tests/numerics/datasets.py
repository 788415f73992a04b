"""Kinds of data that are easy or hard for a split-precision product.

None of them overflows or underflows in the result, so the whole accuracy promise applies. Each
comes with the share of the result that the FP16 split should not serve.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numerics.kernels import ANY, FEW, RARE, SOME
from numerics.precisions import SINGLE


class Dataset(NamedTuple):
    generate: Callable
    fallback: float | str

    def make(self, m, n, k, seed=0, precision=SINGLE):
        rng = np.random.default_rng(seed)
        a, b = self.generate(rng, m, n, k)
        if precision.is_complex and self in ORDINARY.values():
            more = self.generate(rng, m, n, k)
            a, b = a + 1j * more[0], b + 1j * more[1]
        elif precision.is_complex:  # one phase for each line keeps what makes the data hard
            a, b = a * np.exp(7j * rng.random((m, 1))), b * np.exp(7j * rng.random(n))
        if precision.is_double:  # fills the bits that float lacks
            a, b = (x * (1 - rng.random(x.shape) * 2.0**-24) for x in (a, b))
        return precision.round(a), precision.round(b)

    def mirrored(self):
        """The same with the roles of A and B exchanged."""

        def generate(rng, m, n, k):
            a, b = self.generate(rng, n, m, k)
            return b.T, a.T

        return Dataset(generate, self.fallback)


def gaussian(rng, *shape):
    return rng.standard_normal(shape, dtype=np.float32)


def significands(rng, *shape):
    """Numbers in [1, 2) that use all 24 bits."""
    return 1 + rng.integers(0, 2**23, shape, dtype=np.int32).astype(np.float32) * 2.0**-23


def signs(rng, *shape):
    return (2 * rng.integers(0, 2, shape, dtype=np.int8) - 1).astype(np.float32)


def exponents(rng, low, high, *shape):
    return rng.integers(low, high, shape, dtype=np.int32, endpoint=True)


def shifted(x, powers):
    return np.ldexp(x.astype(np.float64), powers)


def normal(rng, m, n, k):
    return gaussian(rng, m, k), gaussian(rng, k, n)


def uniform(rng, m, n, k):
    return rng.random((m, k), dtype=np.float32), rng.random((k, n), dtype=np.float32)


def lognormal(rng, m, n, k):
    return np.exp(gaussian(rng, m, k)), np.exp(gaussian(rng, k, n))


def constant(rng, m, n, k, left, right):
    """Every rounding error has the same sign, so none cancels."""
    return np.full((m, k), left, np.float32), np.full((k, n), right, np.float32)


def worst_truncation(rng, m, n, k):
    """One large term, then many just under its last bit. Rounding keeps those almost whole, and
    the tensor cores cut a quarter off each."""
    a, b = np.zeros((m, k)), np.ones((k, n))
    a[:, 0] = b[0] = 1 + 2.0**-11
    a[:, 1:128] = 2.0**-23 * (1 - 2.0**-10)
    return a, b


def cancelling(rng, m, n, k):
    """The second half of each sum undoes the first, but for the last bits."""
    a, b = uniform(rng, m, n, k)
    half = k // 2
    a[:, half : 2 * half] = -a[:, :half]
    b[half : 2 * half] = b[:half] * (1 + 2.0**-22)
    return a, b


def sparse(rng, m, n, k, density):
    a, b = normal(rng, m, n, k)
    keep_a, keep_b = uniform(rng, m, n, k)
    return a * (keep_a < density), b * (keep_b < density)


def zero_rows_and_columns(rng, m, n, k):
    a, b = normal(rng, m, n, k)
    a[::5] = a[128:256] = b[:, ::7] = 0
    return a, b


def triangular(rng, m, n, k):
    a, b = normal(rng, m, n, k)
    return np.tril(a), np.triu(b)


def a_few_tiny_entries(rng, m, n, k):
    a, b = normal(rng, m, n, k)
    for x in (a, b):
        x.flat[rng.integers(0, x.size, 500)] = np.ldexp(1.3, exponents(rng, -149, -30, 500))
    return a, b


def scaled(rng, m, n, k, rows, columns):
    """Each row of A and column of B has its own exponent, drawn from the given ranges."""
    a, b = normal(rng, m, n, k)
    return shifted(a, exponents(rng, *rows, m, 1)), shifted(b, exponents(rng, *columns, 1, n))


def subnormal(rng, m, n, k, precision=SINGLE):
    limit = 2 ** (precision.digits - 1)
    a = rng.integers(1 - limit, limit, (m, k)) * 2.0**precision.least_exponent
    return a, shifted(gaussian(rng, k, n), precision.max_exponent * 100 // 127)


def near_the_largest(rng, m, n, k, precision=SINGLE):
    a = shifted(signs(rng, m, k) * significands(rng, m, k), precision.max_exponent)
    a[::3, 5] = precision.largest
    return a.clip(-precision.largest, precision.largest), gaussian(rng, k, n) * 2.0**-20


def wide(rng, m, n, k, width):
    """Each entry has its own exponent, so that a row spans 2^width."""

    def operand(*shape):
        powers = exponents(rng, -width // 2, width // 2, *shape)
        return shifted(signs(rng, *shape) * significands(rng, *shape), powers)

    return operand(m, k), operand(k, n)


def opposed(rng, m, n, k, width):
    """A row's large entries meet a column's small ones, so every entry counts as much."""
    powers = exponents(rng, -width // 2, width // 2, k)
    a = shifted(significands(rng, m, k), powers)
    return a, shifted(significands(rng, k, n), -powers[:, None])


def outlier(rng, m, n, k, ratio, meets=0.0):
    """Each row has one entry 2^ratio above the rest. It meets zeros in B, or tiny numbers."""
    a, b = significands(rng, m, k), significands(rng, k, n)
    a[:, k // 3] *= 2.0**ratio
    b[k // 3] *= meets
    return a, b


def outliers_that_never_meet(rng, m, n, k):
    """A row's maximum times a column's is far above FLT_MAX, though no result is."""
    a, b = significands(rng, m, k) * 2.0**54, significands(rng, k, n) * 2.0**54
    a[:, 0] *= 2.0**16
    b[1] *= 2.0**16
    a[:, 1] = b[0] = 0
    return a, b


def kernel_matrix(rng, m, k, width):
    """Gaussian, between points in the unit square."""
    x, y = rng.random((2, max(m, k)))
    distances = (x[:m, None] - x[:k]) ** 2 + (y[:m, None] - y[:k]) ** 2
    return np.exp(-distances / (2 * width**2)).astype(np.float32)


def smoothing(rng, m, n, k, width):
    return kernel_matrix(rng, m, k, width), gaussian(rng, k, n)


def kernel_squared(rng, m, n, k, width):
    kernel = kernel_matrix(rng, max(m, n), k, width)
    return kernel[:m], kernel[:n].T.copy()


def softmax(rng, m, k, sharpness):
    weights = np.exp(sharpness * gaussian(rng, m, k).astype(np.float64))
    return weights / weights.sum(axis=1, keepdims=True)


def attention(rng, m, n, k, sharpness):
    return softmax(rng, m, k, sharpness), gaussian(rng, k, n)


def markov_squared(rng, m, n, k):
    return softmax(rng, m, k, 3), softmax(rng, k, n, 3)


def near_identities(rng, m, n, k):
    a, b = normal(rng, m, n, k)
    return np.eye(m, k) + 1e-5 * a, np.eye(k, n) + 1e-5 * b


def heavy_tails(rng, m, n, k):
    return tuple(x * np.exp(4 * gaussian(rng, *x.shape)) for x in normal(rng, m, n, k))


def _dataset(generate, fallback, **parameters):
    return Dataset(functools.partial(generate, **parameters), fallback)


ORDINARY = {"normal": _dataset(normal, 0), "uniform": _dataset(uniform, 0)}

# The low FP16 part of this number is as large as it can be, and cannot hold the last bit.
_WORST_SPLIT = 1 + 2.0**-11 - 2.0**-23

POSITIVE = {
    "uniform": ORDINARY["uniform"],
    "lognormal": _dataset(lognormal, 0),
    "constant": _dataset(constant, 0, left=0.1, right=0.7),
    "constant-all-bits-set": _dataset(constant, 0, left=2 - 2.0**-23, right=2 - 2.0**-23),
    "constant-worst-split": _dataset(constant, 0, left=_WORST_SPLIT, right=_WORST_SPLIT),
}

# These treat A and B differently, so each is also run the other way round.
_ONE_SIDED = {
    "scaled-down-to-subnormal": _dataset(scaled, 0, rows=(-140, 0), columns=(100, 100)),
    "scaled-up-to-flt-max": _dataset(scaled, 0, rows=(0, 124), columns=(-100, -100)),
    "subnormal": _dataset(subnormal, 0),
    "near-flt-max": _dataset(near_the_largest, 0),
    "kernel-matrix": _dataset(smoothing, FEW, width=0.1),
    "softmax-4": _dataset(attention, FEW, sharpness=4),
    "softmax-10": _dataset(attention, ANY, sharpness=10),
    "outlier-2^24-meets-zeros": _dataset(outlier, 0, ratio=24),
    "outlier-2^27-meets-zeros": _dataset(outlier, ANY, ratio=27),
    "outlier-2^40-meets-zeros": _dataset(outlier, SOME, ratio=40),
    "outlier-2^100-meets-zeros": _dataset(outlier, 1, ratio=100),
    "outlier-2^50-meets-tiny": _dataset(outlier, SOME, ratio=50, meets=2.0**-50),
    "outlier-2^50-meets-small": _dataset(outlier, ANY, ratio=50, meets=2.0**-25),
}

HARD = {
    **{name: data for name, data in POSITIVE.items() if name not in ORDINARY},
    "worst-truncation": _dataset(worst_truncation, 0),
    "cancelling": _dataset(cancelling, 0),
    "half-zero": _dataset(sparse, 0, density=0.5),
    "sparse-5%": _dataset(sparse, ANY, density=0.05),
    "sparse-0.2%": _dataset(sparse, ANY, density=0.002),
    "zero-rows-and-columns": _dataset(zero_rows_and_columns, 0),
    "triangular": _dataset(triangular, RARE),
    "a-few-tiny-entries": _dataset(a_few_tiny_entries, RARE),
    "scaled-rows-and-columns": _dataset(scaled, 0, rows=(-50, 50), columns=(-50, 50)),
    "kernel-matrix-squared": _dataset(kernel_squared, 1, width=0.1),
    "markov-squared": _dataset(markov_squared, FEW),
    "near-identities": _dataset(near_identities, SOME),
    "heavy-tails": _dataset(heavy_tails, ANY),
    "outliers-that-never-meet": _dataset(outliers_that_never_meet, 0),
    **{f"wide-2^{w}": _dataset(wide, 0, width=w) for w in (12, 24)},
    **{f"wide-2^{w}": _dataset(wide, ANY, width=w) for w in (30, 60, 110)},
    **{f"opposed-2^{w}": _dataset(opposed, 0, width=w) for w in (12, 24)},
    "opposed-2^28": _dataset(opposed, ANY, width=28),
    **{f"opposed-2^{w}": _dataset(opposed, 1, width=w) for w in (60, 200)},
    **{f"{name}-in-a": data for name, data in _ONE_SIDED.items()},
    **{f"{name}-in-b": data.mirrored() for name, data in _ONE_SIDED.items()},
}


def hard_for(precision):
    """Data that spans the range of any type, with no overflow in the result."""
    top = precision.max_exponent
    scales = (-top // 4, top // 4)
    return {
        **{name: HARD[name] for name in ("constant", "cancelling", "sparse-5%")},
        "scaled-rows-and-columns": _dataset(scaled, ANY, rows=scales, columns=scales),
        "wide": _dataset(wide, ANY, width=top // 2),
        "opposed": _dataset(opposed, ANY, width=2 * (top - 1)),
        "subnormal-in-a": _dataset(subnormal, ANY, precision=precision),
        "near-the-largest-in-b": _dataset(near_the_largest, ANY, precision=precision).mirrored(),
    }
