"""What the FP16 split cannot serve is repaired, or takes the wide format, or the FMA kernel.

`last_fallback` tells those apart from the split, so each case says which elements it expects there.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numerics.calls import Call, Product
from numerics.datasets import HARD, ORDINARY, gaussian, kernel_matrix, significands, signs
from numerics.kernels import ANY, SPLIT, assert_kernel_ran
from numerics.oracle import FLT_MAX, FLT_TRUE_MIN, Oracle
from numerics.precisions import COMPLEX, SINGLE
from numerics.products import TUNED, assert_exactly, line_share, tuned_products
from numerics.shapes import assert_equal, scalars

import pyblasgpu
from pyblasgpu._core.settings import get_setting

M, N, K = TUNED
WAVES = (2100, 2200, 1030)  # several tiles for each block, of which the last are cut along k
MOST_ERROR = 32  # promised for hard data, whatever cuBLAS's is
BOTH_TYPES = pytest.mark.parametrize("precision", [SINGLE, COMPLEX], ids=str)
CALLS = [Call(True, "NN"), Call(False, "CT"), Call(False, "NC", on_device=False)]


def with_failures(shape, rows, columns, precision=SINGLE, power=60, hidden=True):
    """Only where these rows meet these columns, the largest entries meet zeros, all along k.

    With `hidden`, every row has a harmless tiny entry, so that the probe cannot seek those out.
    """
    a, b = ORDINARY["normal"].make(*shape, precision=precision)
    if hidden:
        a[:, 1] = 2.0**-60
    a[rows] *= np.where(np.arange(shape[2]) % 32, 2.0 ** (-power // 2), 2.0 ** (power // 2))
    b[::32, columns] = 0
    return a, b


def in_pairs(side):
    """Two neighbours in every other tile, which the probe seldom meets."""
    return np.flatnonzero(np.arange(side) % 256 // 2 == 64)


FAILURES = {
    "one": lambda m, n: ([m - 1], [n - 1], 60),
    "few": lambda m, n: ([0, 333, m - 1], [0, 7, 128, 555, n - 2], 60),
    "a-block": lambda m, n: (np.arange(100, 140), np.arange(n - 40, n), 60),
    "a-row": lambda m, n: ([200], np.arange(n), 60),
    "too-many-to-list": lambda m, n: (in_pairs(m), np.flatnonzero(np.arange(n) % 8 < 3), 60),
    "beyond-the-wide-format": lambda m, n: (np.arange(100, 140), np.arange(n - 40, n), 200),
}


@pytest.mark.parametrize("shape", [TUNED, WAVES], ids=str)
@pytest.mark.parametrize("name", FAILURES)
@BOTH_TYPES
def test_only_the_failed_elements_fall_back(split_gpu, precision, name, shape):
    """The result overwrites C, so an element that was finished twice would be wrong."""
    m, n, _ = shape
    rows, columns, power = FAILURES[name](m, n)
    a, b = with_failures(shape, rows, columns, precision, power)
    alpha, beta = scalars(precision)
    c = precision.round(Oracle(a, b, precision=precision).magnitude / 8)
    oracle = Oracle(a, b, alpha, beta, c, precision)
    for call in CALLS[:2] if shape == WAVES else CALLS:
        result = Product(precision, a, b, call).run(alpha, beta, c)
        assert pyblasgpu.last_kernel().split()[2] == SPLIT
        assert pyblasgpu.last_fallback() == pytest.approx(len(rows) * len(columns) / (m * n), 0.02)
        assert oracle.worst_error(result) <= MOST_ERROR, call


@BOTH_TYPES
def test_failure_on_half_of_the_result_is_foreseen(split_gpu, precision):
    """Had the split run, it would have served the other half."""
    a, b = with_failures(TUNED, np.arange(M // 2), np.arange(N), precision)
    for call in CALLS[:2]:
        result = Product(precision, a, b, call).run()
        assert_kernel_ran(split_gpu, TUNED, precision, fallback=1)
        assert Oracle(a, b, precision=precision).worst_error(result) <= MOST_ERROR


@pytest.mark.parametrize(("gap", "is_foreseen"), [(128, True), (384, False)])
def test_a_few_failing_rows_are_foreseen_if_they_reach_most_tiles(split_gpu, gap, is_foreseen):
    m, n, _ = shape = 4096, 3072, 256
    rows = np.arange(5, m, gap)
    a, b = with_failures(shape, rows, np.arange(n), hidden=False)
    oracle = Oracle(a, b, at=(np.arange(300), np.arange(n)))
    for call in CALLS[:2]:
        assert oracle.worst_error(Product(SINGLE, a, b, call).run()) <= MOST_ERROR
        assert pyblasgpu.last_fallback() == pytest.approx(1 if is_foreseen else len(rows) / m)


@pytest.mark.parametrize(("gap", "is_foreseen"), [(1, True), (64, True), (1152, False)])
@BOTH_TYPES
def test_tiles_that_go_straight_to_the_fma_kernel(split_gpu, precision, gap, is_foreseen):
    """Where the FP16 split has run, its results stay. Beta counts once in either case."""
    m, n, _ = shape = 2100, 2200, 330
    rows = np.arange(0, m, gap)
    a, b = with_failures(shape, rows, np.arange(n), precision, power=200, hidden=False)
    alpha, beta = scalars(precision)
    c = precision.round(Oracle(a, b, precision=precision).magnitude / 8)
    oracle = Oracle(a, b, alpha, beta, c, precision)
    for call in CALLS[:2]:
        assert oracle.worst_error(Product(precision, a, b, call).run(alpha, beta, c)) <= MOST_ERROR
        assert pyblasgpu.last_fallback() == pytest.approx(1 if is_foreseen else len(rows) / m)


@pytest.mark.parametrize("blocks", range(1, 10))
def test_a_line_is_screened_by_any_number_of_blocks(split_gpu, blocks):
    """The pack shares out k by 512, and what decides a line's treatment is in the last share."""
    k = 512 * blocks - 29
    a, b = ORDINARY["normal"].make(1500, 1500, k)
    a[3], a[4, -1], b[-1, 5] = np.arange(k) == k - 2, 64, 64
    for call in CALLS[:2]:
        result = Product(SINGLE, a, b, call).run()
        assert pyblasgpu.last_fallback() == pytest.approx(1 / 1500)
        assert_equal(result[3], b[k - 2])
        assert Oracle(a[:8], b).worst_error(result[:8]) <= MOST_ERROR


@pytest.mark.parametrize(("rows", "share"), [([5, 1000], 4 / (M * N * 9)), (slice(None), ANY)])
@BOTH_TYPES
def test_one_hard_item_in_a_batch(split_gpu, precision, rows, share):
    a, b = (np.stack([x] * 9) for x in ORDINARY["normal"].make(M, N, 200, precision=precision))
    columns = rows if share == ANY else [0, 700]
    a[7], b[7] = with_failures((M, N, 200), rows, columns, precision)
    result = Product(precision, a, b).run()
    assert pyblasgpu.last_kernel().split()[2] == SPLIT
    assert pyblasgpu.last_fallback() == pytest.approx(1 / 9 if share == ANY else share)
    for item in (0, 7, 8):
        assert Oracle(a[item], b[item], precision=precision).worst_error(result[item]) <= MOST_ERROR


def extremes(rng, kind):
    if kind == "subnormals":
        return (rng.integers(1 - 2**23, 2**23, (K, N)) * FLT_TRUE_MIN).astype(np.float32)
    x = (signs(rng, K, N) * significands(rng, K, N)).astype(np.float32)
    if kind == "all-24-bits":
        return x
    x *= np.float32(2.0**127)
    x[::3] = FLT_MAX
    return x


EXTREMES = pytest.mark.parametrize("kind", ["all-24-bits", "subnormals", "the-largest"])


@EXTREMES
def test_an_identity_times_the_ends_of_the_range(backend, kind):
    x = extremes(np.random.default_rng(0), kind)
    assert_exactly(backend, np.eye(K, dtype=np.float32), x, 1, x)


@EXTREMES
def test_the_wide_format_copies_all_24_bits(backend, kind):
    """Each row of the identity gets a second entry, which meets zeros. So none is gathered."""
    x, a = extremes(np.random.default_rng(0), kind), np.eye(K, dtype=np.float32)
    a[1:, 0], x[0] = 2.0**50, 0
    assert_exactly(backend, a, x, 1, x)


def test_a_diagonal_matrix_rounds_each_element_once(backend):
    rng = np.random.default_rng(0)
    diagonal, x = gaussian(rng, K), gaussian(rng, K, N)
    assert_exactly(backend, np.diag(diagonal), x, 1, diagonal[:, None] * x)


def assert_matches(backend, a, b, fallback):
    oracle = Oracle(a, b)
    finite = np.isfinite(oracle.exact)
    assert np.isnan(oracle.exact).any() and np.isinf(oracle.exact).any()
    for name, result in tuned_products(backend, a, b, fallback):
        np.testing.assert_array_equal(result[~finite], oracle.exact[~finite], err_msg=name)
        assert oracle.worst_error(result, where=finite) <= K + 32, name


@pytest.mark.parametrize(
    ("data", "fallback"),
    [
        ("uniform", line_share((M, N), [3, 4, 5, 6, 700], [9])),
        ("opposed-2^60", 1),
        ("opposed-2^200", 1),
    ],
)
def test_special_lines_in_each_format(backend, data, fallback):
    a, b = (ORDINARY | HARD)[data].make(M, N, K)
    a[3], a[4, ::7], a[5, 50] = np.inf, -np.inf, np.nan
    a[6] = np.arange(K) == 77
    # Inf meets an entry that any scaling would lose, a zero, and another Inf.
    a[700, 20], b[20, 100], b[20, 101], b[20, 9] = np.inf, -FLT_TRUE_MIN, 0, -np.inf
    assert_matches(backend, a, b, fallback)


def test_inf_in_a_line_of_subnormals(backend):
    """The product of such lines' scales is out of range."""
    a, b = np.zeros((M, K), np.float32), np.full((K, N), FLT_TRUE_MIN, np.float32)
    a[:, :2], a[3, 5], b[5, 7] = FLT_TRUE_MIN, -np.inf, 0
    expected = np.zeros((M, N), np.float32)
    expected[3], expected[3, 7] = -np.inf, np.nan
    assert_exactly(backend, a, b, line_share((M, N), [3]), expected)


@pytest.mark.parametrize("scale", [1, 1e6])
def test_results_that_fade_to_zero(split_gpu, scale):
    """Each of the k steps may also lose half of the least subnormal."""
    a = kernel_matrix(np.random.default_rng(0), K, K, 0.02) * np.float32(scale)
    oracle = Oracle(a, a)
    tolerance = MOST_ERROR * SINGLE.u * oracle.magnitude + K * FLT_TRUE_MIN / 2
    for name, result in tuned_products(split_gpu, a, a.copy(), 1):
        assert (abs(result - oracle.exact) <= tolerance).all(), name


@pytest.mark.parametrize("name", ["few", "a-block", "too-many-to-list", "foreseen"])
def test_the_bits_repeat_beside_other_streams(split_gpu, name):
    """The lists grow in a racing order, and the blocks of a probe wait for each other."""
    m, n, _ = WAVES
    rows, columns, *_ = FAILURES.get(name, lambda m, n: (np.arange(m), np.arange(n)))(m, n)
    a, b = map(pyblasgpu.asarray, with_failures(WAVES, rows, columns))
    first = pyblasgpu.matmul(a, b).get()
    assert pyblasgpu.last_fallback() > 0

    def repeat(kernels):
        with pyblasgpu.options(kernels=kernels):  # each thread has its own settings
            return [pyblasgpu.matmul(a, b) for _ in range(10)][-1].get()

    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(repeat, [get_setting("kernels")] * 4):
            assert_equal(result, first)
