"""Strict mode and the portable kernels, and the same bits from the same call in every mode."""

import numpy as np
import pytest
from numerics.datasets import HARD, ORDINARY, gaussian
from numerics.kernels import A_PART, ANY, MODES, PLAIN_MODES, assert_kernel_ran
from numerics.oracle import Oracle
from numerics.products import TUNED, layouts

import pyblasgpu

M, N, K = TUNED


def plain_products(backend, a, b, mode="strict"):
    for name, left, right in layouts(a, b):
        with pyblasgpu.options(**PLAIN_MODES[mode]):
            result = pyblasgpu.matmul(left, right)
        assert_kernel_ran(backend, TUNED, mode=mode)
        yield name, result


@pytest.mark.parametrize("mode", PLAIN_MODES)
def test_a_single_term_is_correctly_rounded(backend, mode):
    """True of IEEE arithmetic, fused or not, and of no split into parts."""
    rng = np.random.default_rng(0)
    diagonal, b = gaussian(rng, K), gaussian(rng, K, N)
    for name, result in plain_products(backend, np.diag(diagonal), b, mode):
        np.testing.assert_array_equal(result, diagonal[:, None] * b, err_msg=name)


@pytest.mark.parametrize(
    "name", ["lognormal", "opposed-2^200", "subnormal-in-a", "near-flt-max-in-b"]
)
def test_strict_mode_meets_the_classical_bound(backend, name):
    a, b = HARD[name].make(M, N, K)
    oracle = Oracle(a, b)
    for layout, result in plain_products(backend, a, b):
        assert oracle.worst_error(result) <= K, layout


def bits(result):
    return (result.get() if isinstance(result, pyblasgpu.Array) else result).view(np.uint32)


@pytest.mark.parametrize("place", [np.asarray, pyblasgpu.asarray], ids=["host", "device"])
@pytest.mark.parametrize("mode", MODES)
def test_the_same_call_gives_the_same_bits_whatever_came_before(backend, mode, place):
    a, b = ORDINARY["normal"].make(M, N, K)
    a[200, 3], b[3] = 2.0**70, 0  # so that a row falls back
    a, b = place(a), place(b)
    all_nan = place(np.full((1100, 1100), np.nan, np.float32))

    def run():
        result = pyblasgpu.matmul(a, b)
        assert_kernel_ran(backend, TUNED, mode=mode, fallback=A_PART)
        return bits(result), pyblasgpu.last_kernel(), pyblasgpu.last_fallback()

    with pyblasgpu.options(**MODES[mode]):
        pyblasgpu.release_workspace()
        first, *first_path = run()
        for disturb in (
            lambda: None,
            lambda: pyblasgpu.matmul(all_nan, all_nan),  # leaves NaN all over the workspace
            pyblasgpu.release_workspace,
        ):
            disturb()
            again, *path = run()
            assert path == first_path
            np.testing.assert_array_equal(again, first)


@pytest.mark.parametrize("shape", [(2500, 2300, 1024), (129, 131, 40000)], ids=str)
def test_repeated_calls_do_not_race(gpu, shape):
    """With many tiles for each block, and with a sum long enough to share between blocks."""
    a, b = map(pyblasgpu.asarray, HARD["wide-2^30"].make(*shape))
    first = bits(pyblasgpu.matmul(a, b))
    assert_kernel_ran(gpu, shape, fallback=ANY)
    for _ in range(20):
        assert np.array_equal(bits(pyblasgpu.matmul(a, b)), first)
