"""Small integers, identities and permutations give exact results."""

import numpy as np
import pytest
from numerics.datasets import exponents, gaussian, significands, signs
from numerics.kernels import ANY
from numerics.oracle import FLT_MAX, FLT_TRUE_MIN, Oracle
from numerics.products import TUNED, assert_exactly, line_share, tuned_products

pytestmark = pytest.mark.opencl

M, N, K = TUNED


def dense(rng, a_range, b_range):
    a = rng.integers(*a_range, (M, K), endpoint=True)
    return a, rng.integers(*b_range, (K, N), endpoint=True)


def large_on_both_sides(rng):
    """Four terms of up to 2047 x 2048, which is all that 2^24 has room for."""
    a = np.zeros((M, K))
    for _ in range(4):
        a[np.arange(M), rng.integers(0, K, M)] = signs(rng, M) * rng.integers(2000, 2048, M)
    return a, rng.integers(-2048, 2048, (K, N), endpoint=True)


def ones_after_large_terms(rng):
    """The sum is near 2^24 from the start, and each 1 added to it must survive."""
    a, b = dense(rng, (0, 1), (0, 1))
    a[:, :4], b[:4] = 2047, 2048
    return a, b


INTEGERS = {
    "zeros-and-ones": (lambda rng: dense(rng, (0, 1), (0, 1)), 0),
    "large-in-a": (lambda rng: dense(rng, (-2048, 2048), (-25, 25)), 0),
    "large-in-b": (lambda rng: dense(rng, (-25, 25), (-2048, 2048)), 0),
    "sums-near-2^24": (lambda rng: dense(rng, (2000, 2048), (6, 9)), 0),
    "ones-after-large-terms": (ones_after_large_terms, 0),
    "large-on-both-sides": (large_on_both_sides, ANY),
}


@pytest.mark.parametrize("name", INTEGERS)
def test_integers_are_exact(backend, name):
    generate, fallback = INTEGERS[name]
    a, b = (x.astype(np.float32) for x in generate(np.random.default_rng(0)))
    oracle = Oracle(a, b)
    assert oracle.magnitude.max() < 2**24, "the data is outside the promise"
    assert_exactly(backend, a, b, fallback, oracle.exact)


def whole_range(rng, *shape):
    x = np.ldexp(signs(rng, *shape) * significands(rng, *shape), exponents(rng, -149, 127, *shape))
    x[0, :3] = FLT_MAX, -FLT_TRUE_MIN, 0
    return x


@pytest.mark.parametrize("values", [gaussian, whole_range])
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("kind", ["identity", "permutation"])
def test_a_permutation_returns_the_values(backend, kind, side, values):
    rng = np.random.default_rng(0)
    order = np.arange(K) if kind == "identity" else rng.permutation(K)
    permutation = np.eye(K, dtype=np.float32)[order]
    x = values(rng, K, N)
    if side == "left":
        assert_exactly(backend, permutation, x, 1, x[order])
    else:
        assert_exactly(backend, x.T, permutation.T, 1, x[order].T)


def test_a_selection_with_signs_and_powers_of_two(backend):
    rng = np.random.default_rng(0)
    chosen = rng.integers(0, K, N)
    factors = np.ldexp(signs(rng, N), exponents(rng, -40, 40, N))
    a = gaussian(rng, M, K)
    b = np.eye(K, dtype=np.float32)[:, chosen] * factors
    assert_exactly(backend, a, b, 1, a[:, chosen] * factors)


def test_a_unit_vector_among_ordinary_rows_and_columns(backend):
    """Only its own elements fall back."""
    rng = np.random.default_rng(0)
    a, b = gaussian(rng, M, K), gaussian(rng, K, N)
    a[M - 1] = b[:, 130] = np.arange(K) == 500
    share = line_share((M, N), rows=[M - 1], columns=[130])
    for name, result in tuned_products(backend, a, b, share):
        np.testing.assert_array_equal(result[M - 1], b[500], err_msg=name)
        np.testing.assert_array_equal(result[:, 130], a[:, 500], err_msg=name)
