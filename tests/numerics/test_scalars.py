"""Alpha and beta are applied once, whichever kernel finishes an element."""

import numpy as np
import pytest
from numerics.calls import Call, Product
from numerics.datasets import ORDINARY
from numerics.kernels import A_PART, assert_kernel_ran
from numerics.oracle import Oracle, promised_error
from numerics.precisions import COMPLEX
from numerics.products import TUNED, layouts, line_share
from numerics.shapes import assert_equal, operands, scalars

import pyblasgpu
from pyblasgpu.blas import sgemm

M, N, K = TUNED


def with_unit_vectors(a, b):
    """Their elements are gathered."""
    a[200] = b[:, N - 1] = np.arange(K) == 3
    return line_share((M, N), rows=[200], columns=[N - 1])


def with_an_outlier(a, b):
    """The elements of its row prove too small, and are computed again."""
    a[200, 3], b[3] = 2.0**70, 0
    return A_PART  # in a small tile of a host product, the probe may give up on the split


@pytest.mark.parametrize("spoil", [with_unit_vectors, with_an_outlier])
@pytest.mark.parametrize(("alpha", "beta"), [(2, -3), (1, 1), (-0.5, 0)])
def test_when_only_some_lines_fall_back(backend, spoil, alpha, beta):
    """On small integers, the result is exact."""
    rng = np.random.default_rng(0)
    a, b, c = (rng.integers(-9, 10, s).astype(np.float32) for s in [(M, K), (K, N), (M, N)])
    share = spoil(a, b)
    if beta == 0:
        c[:] = np.nan
    expected = Oracle(a, b, alpha, beta, c).exact
    for name, left, right in layouts(a, b):
        result = sgemm(alpha, left, right, beta, c)
        assert_kernel_ran(backend, TUNED, fallback=share)
        np.testing.assert_array_equal(result, expected, err_msg=name)


@pytest.mark.parametrize("spoil", [with_unit_vectors, with_an_outlier])
@pytest.mark.parametrize(
    "call",
    [Call(True, "CN"), Call(False, "NC"), Call(False, "CC", False)],
    ids=["CN", "NC", "CC-host"],
)
def test_when_only_some_complex_lines_fall_back(backend, spoil, call):
    """The result overwrites C, so no part of an element may be finished twice."""
    a, b, c = operands(np.random.default_rng(0), COMPLEX, TUNED, call, integers=True)
    spoil(a, b)
    a[200] *= 1j
    alpha, beta = scalars(COMPLEX)
    exact, product = Oracle(a, b, precision=COMPLEX).exact, Product(COMPLEX, a, b, call)
    assert_equal(product.run(alpha, beta, c), alpha * exact + beta * c)
    assert_kernel_ran(backend, TUNED, COMPLEX, fallback=A_PART)
    assert_equal(product.run(alpha), alpha * exact)


@pytest.mark.parametrize(
    ("alpha_power", "a_power", "b_power"),
    [(120, -60, -50), (-120, 60, 50), (100, 100, -120), (100, -120, 100), (-100, -100, 120)],
)
def test_alpha_far_from_one(backend, alpha_power, a_power, b_power):
    """A B and alpha A B are in range, but alpha times the scale of one operand may not be."""
    a, b = ORDINARY["normal"].make(M, N, K)
    a, b, alpha = a * 2.0**a_power, b * 2.0**b_power, 1.25 * 2.0**alpha_power
    result = sgemm(alpha, a, b)
    assert_kernel_ran(backend, TUNED)
    assert Oracle(a, b, alpha).worst_error(result) <= promised_error(K)


def test_inf_and_nan_in_c_stay_in_their_cells(backend):
    a, b = ORDINARY["normal"].make(M, N, K)
    c = np.ones((M, N), np.float32)
    c[0, 0], c[300, 400], c[-1, -1] = np.nan, np.inf, -np.inf
    finite = np.isfinite(c)
    result = sgemm(1, a, b, -2, c)
    assert_kernel_ran(backend, TUNED)
    np.testing.assert_array_equal(result[~finite], [np.nan, -np.inf, np.inf])
    assert Oracle(a, b, 1, -2, c).worst_error(result, where=finite) <= promised_error(K)


def test_a_large_c_does_not_hide_lost_entries_when_beta_is_zero(backend):
    a, b = ORDINARY["normal"].make(M, N, K)
    share = with_an_outlier(a, b)
    result = pyblasgpu.matmul(a, b, out=np.full((M, N), 1e38, np.float32))
    assert_kernel_ran(backend, TUNED, fallback=share)
    assert Oracle(a, b).worst_error(result) <= promised_error(K)
