"""Every product, on every back end, has a scaled error of at most (k + 32)u."""

import numpy as np
import pytest
from numerics.datasets import HARD, ORDINARY, POSITIVE, significands
from numerics.kernels import ANY, SOME
from numerics.oracle import Oracle, promised_error
from numerics.products import TUNED, assert_within

# The data are hard for the GPU's split-precision kernel. The other back ends multiply plainly.
pytestmark = [pytest.mark.opencl, pytest.mark.sampled]

DATASETS = ORDINARY | HARD
# About the least k that the split-precision kernel serves, where the bound is tightest.
SHALLOW = (2900, 2900, 64)


def check_bound(backend, dataset, m, n, k):
    a, b = dataset.make(m, n, k)
    assert_within(backend, a, b, dataset.fallback, Oracle(a, b), promised_error(k))


@pytest.mark.parametrize("name", DATASETS)
def test_any_data(backend, name):
    check_bound(backend, DATASETS[name], *TUNED)


@pytest.mark.parametrize("name", POSITIVE)
@pytest.mark.parametrize("shape", [(1025, 1027, 8197), (129, 131, 65536)], ids=["8197", "65536"])
@pytest.mark.second_tier(backend="opencl")
def test_positive_data_with_large_k(backend, name, shape):
    """Tensor cores truncate as they add, and on positive data the losses pile up."""
    check_bound(backend, POSITIVE[name], *shape)


@pytest.mark.parametrize("name", ["constant-worst-split", "opposed-2^24"])
def test_small_k(backend, name):
    check_bound(backend, DATASETS[name], *SHALLOW)


def fallback_at(ratio):
    return 0 if ratio <= 25 else ANY if ratio <= 31 else SOME


@pytest.mark.parametrize("side", ["a", "b"])
@pytest.mark.parametrize("ratio", [0, 14, 22, 25, 26, 27, 28, 29, 30, 31, 32, 35, 39, 42, 60])
def test_one_small_entry_decides_each_result(backend, side, ratio):
    """Each result is a single term, whose factor lies 2^ratio below the maximum of its row.

    There is no sum in which its error could hide. cuBLAS rounds once here, so the promise for
    hard data comes to 32u.
    """
    rng = np.random.default_rng(ratio)
    m, n, k = TUNED
    a = np.zeros((m, k), np.float32)
    a[:, 0] = significands(rng, m) * 2.0**ratio
    a[np.arange(m), rng.integers(1, k, m)] = significands(rng, m)
    b = significands(rng, k, n)
    b[0] = 0
    if side == "b":
        a, b = b.T, a.T
    assert_within(backend, a, b, fallback_at(ratio), Oracle(a, b), 32)


@pytest.mark.parametrize("ratio", [12, 20, 25, 27, 29, 40])
def test_two_small_entries_decide_each_result(backend, ratio):
    """Likewise, but both factors lie 2^ratio below their maxima."""
    rng = np.random.default_rng(ratio)
    m, n, k = TUNED
    a, b = np.zeros((m, k), np.float32), np.zeros((k, n), np.float32)
    a[:, 0], b[1] = significands(rng, m) * 2.0**ratio, significands(rng, n) * 2.0**ratio
    a[:, k - 1], b[k - 1] = significands(rng, m), significands(rng, n)
    assert_within(backend, a, b, fallback_at(ratio), Oracle(a, b), 32)


@pytest.mark.parametrize("corner", [(0, 0), (-1, 0), (0, -1), (-1, -1), (333, 555)], ids=str)
@pytest.mark.parametrize("side", ["a", "b"])
def test_a_single_result_depends_on_a_tiny_entry(backend, side, corner):
    """All the other results of its tile are large, so screening has to look at each one."""
    row, column = corner
    a, b = ORDINARY["normal"].make(*TUNED)
    a[row, 200] = 1.2345678e-20
    b[:, column] = 0
    b[200, column] = 1.7654321
    a[row, 700], b[700, column] = 0, 1  # with a single nonzero, the column would be gathered
    if side == "b":
        a, b = b.T, a.T
    oracle = Oracle(a, b)
    assert_within(backend, a, b, SOME, oracle, promised_error(TUNED[2]))
