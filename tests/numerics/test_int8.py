"""Double products on INT8 tensor cores. docs/internals/int8.md explains what could go wrong."""

import re
from fractions import Fraction

import numpy as np
import pytest
from numerics.calls import Call, Product, random_call
from numerics.cublas import figures, load_cupy
from numerics.double_data import HARD, ODD_COLUMN, ODD_ROW, ORDINARY, SHAPES, normal
from numerics.kernels import A_PART, ANY, INT8, assert_share
from numerics.oracle import promised_error
from numerics.precisions import DOUBLE, DOUBLE_COMPLEX
from numerics.shapes import assert_equal, check_every_element
from numerics.wide_oracle import WideOracle

import pyblasgpu
from pyblasgpu import asarray, blas

both_types = pytest.mark.parametrize("precision", SHAPES, ids=str)
FEW_ROUNDINGS = 4  # in u, where FP64 sums of this length have more


@pytest.fixture
def cupy(int8_gpu, monkeypatch):
    module = load_cupy(monkeypatch)
    yield module
    module.get_default_memory_pool().free_all_blocks()
    pyblasgpu.release_workspace()


def assert_int8_ran(refused=0):
    assert pyblasgpu.last_kernel().split()[::2][:2] == ["cuda", INT8], pyblasgpu.last_kernel()
    assert_share(pyblasgpu.last_fallback(), refused)


def product(a, b, refused=0):
    result = (asarray(a) @ asarray(b)).get()
    assert_int8_ran(refused)
    return result


def square(precision):
    return normal(precision, (max(SHAPES[precision]),) * 3)


@both_types
def test_the_oracle_has_100_bits(precision):
    a, b = HARD["heavy-tails-2"][0](np, *normal(precision, (2, 2, 1001)))
    oracle = WideOracle(a, b)
    terms = [(x.real, y.real) for x, y in zip(a[1], b[:, 0], strict=True)]
    terms += [(-x.imag, y.imag) for x, y in zip(a[1], b[:, 0], strict=True)]
    exact = sum(Fraction(x) * Fraction(y) for x, y in terms)
    found = Fraction(oracle.nearest[1, 0].real) + Fraction(oracle._rest[1, 0].real)
    assert abs(found - exact) < 2.0**-100 * (abs(a[1]) @ abs(b[:, 0]))
    off = oracle.nearest + 7 * DOUBLE.u * (abs(a) @ abs(b))
    assert 5 < oracle.worst_error(off) < 10


@both_types
@pytest.mark.parametrize("seed", range(3))
def test_every_element_in_any_layout(int8_gpu, precision, seed):
    rng = np.random.default_rng(seed)
    check_every_element(
        int8_gpu, rng, precision, SHAPES[precision], random_call(rng, on_device=True)
    )
    assert_int8_ran()


@both_types
@pytest.mark.parametrize("transposes", ["NN", "NC", "CN", "TT"])
def test_rounding_and_repeats(int8_gpu, precision, transposes):
    a, b = normal(precision)
    call = Product(precision, a, b, Call(transposes=transposes))
    result = call.run()
    assert_int8_ran()
    assert WideOracle(a, b).worst_error(result) < FEW_ROUNDINGS
    assert_equal(call.run(), result)


@both_types
def test_values_that_fit_the_integers_give_the_nearest_result(int8_gpu, precision):
    a, b = (np.round(x * 2**36) / 2**36 for x in normal(precision))
    # These cancel down to their last bits, and to 0.
    a[:2, 1::2], b[1::2, :9] = a[:2, :-1:2], -b[:-1:2, :9]
    a[:2, 1600:], a[1, :2] = 0, 2.0**-36
    b[0, :8] += 2.0 ** -np.arange(1, 37, 5)
    oracle = WideOracle(a, b, rows=[1], columns=range(9))
    assert_equal(oracle.covered(product(a, b)), oracle.nearest)


@both_types
@pytest.mark.parametrize("outlier", [1, 300, 3000])
def test_parallel_lines_do_not_wrap_around(int8_gpu, precision, outlier):
    """Their sums come nearest to the moduli's product. An outlier asks for more moduli."""
    a, _ = square(precision)
    line = a[0] * 1
    line[5] *= outlier / abs(line[5])
    sizes = 2 ** np.linspace(0, 1, len(a)) * (-1) ** np.arange(len(a))
    a, b = np.outer(sizes, line), np.outer(line.conj(), sizes[::-1])
    expected = np.outer(sizes, sizes[::-1]) * np.vdot(line, line)
    np.testing.assert_allclose(product(a, b), expected, rtol=1e-13)


@both_types
@pytest.mark.parametrize("name", HARD)
def test_hard_data_keeps_the_promise_and_stays_near_cublas(cupy, precision, name):
    recipe, refused = HARD[name]
    a, b = recipe(cupy, *normal(precision, xp=cupy))
    ours = cupy.from_dlpack(pyblasgpu.matmul(a, b))
    assert_int8_ran(refused)
    oracle = WideOracle(a, b, 200, [ODD_ROW], [ODD_COLUMN], cupy)
    error, theirs = oracle.worst_error(ours), oracle.worst_error(a @ b)
    assert error <= min(max(2 * theirs, 32), promised_error(len(b))), figures(error, theirs)


@pytest.mark.parametrize("name", ORDINARY)
@pytest.mark.parametrize(
    ("precision", "shape"),
    [
        *SHAPES.items(),
        (DOUBLE, (4096, 4096, 4096)),
        (DOUBLE, (2290, 2290, 20000)),  # the smallest results, where cuBLAS might cut k
        (DOUBLE_COMPLEX, (1460, 1460, 8000)),
        (DOUBLE_COMPLEX, (700, 3100, 8000)),
    ],
    ids=str,
)
def test_no_worse_than_cublas_on_ordinary_data(cupy, precision, shape, name):
    a, b = ORDINARY[name](cupy, *normal(precision, shape, cupy))
    ours = cupy.from_dlpack(pyblasgpu.matmul(a, b))
    assert_int8_ran()
    oracle = WideOracle(a, b, 128, xp=cupy)
    error, theirs = oracle.worst_error(ours), oracle.worst_error(a @ b)
    assert error <= theirs, figures(error, theirs)


@both_types
def test_inf_and_nan_stay_in_their_lines(int8_gpu, precision):
    a, b = normal(precision)
    clean = product(a, b)
    a[ODD_ROW, 7], b[-1, ODD_COLUMN], b[:, 0] = np.inf, np.nan, 0
    result = product(a, b, A_PART)
    with np.errstate(invalid="ignore"):
        row = (a[ODD_ROW, :, None] * b).sum(axis=0)
    np.testing.assert_array_equal(result[ODD_ROW], row)
    assert np.isnan(result[:, ODD_COLUMN]).all()
    clean[:, 0], clean[ODD_ROW], clean[:, ODD_COLUMN] = 0, row, result[:, ODD_COLUMN]
    np.testing.assert_allclose(result, clean, atol=1e-11)


@both_types
@pytest.mark.parametrize(("in_a", "in_b"), [(-1060, 900), (-520, -520), (600, -600), (511, 511)])
def test_the_ends_of_the_range_get_plain_arithmetic(int8_gpu, precision, in_a, in_b):
    a, b = (np.round(x * 8) for x in normal(precision))
    exact = a[:4] @ b
    result = product(a * 2.0**in_a, b * 2.0**in_b, 1)[:4]
    if in_a + in_b > 1000:
        assert not np.isfinite(result).any()
    else:
        assert_equal(result, exact * 2.0 ** (in_a + in_b))


@both_types
@pytest.mark.parametrize("is_left", [False, True])
def test_a_permutation_copies_exactly(int8_gpu, precision, is_left):
    """Values of one size would pass any test of their error."""
    x = 1.5 + np.sin(square(precision)[0].real).astype(precision.dtype) / 4
    order = np.random.default_rng(0).permutation(len(x))
    p = np.eye(len(x), dtype=x.dtype)[order]
    assert_equal(product(p, x, 1) if is_left else product(x.T, p.T, 1).T, x[order])


@pytest.mark.parametrize("step", [1e-8, 1e-20, 1e-200])
def test_a_complex_step_keeps_its_derivative(int8_gpu, step):
    a, b = normal(DOUBLE_COMPLEX)
    real_b = b.real.astype(b.dtype)
    result = product(a.real + 1j * step * a.imag, real_b, 1)
    np.testing.assert_allclose(result[:9].imag / step, a[:9].imag @ b.real, atol=1e-11)
    product(a.real.astype(a.dtype), real_b, 0)


@both_types
def test_workspace_and_settings(int8_gpu, precision):
    a, b = map(asarray, normal(precision))
    pyblasgpu.release_workspace()
    c = a @ b
    assert_int8_ran()
    assert pyblasgpu.workspace_size() <= 1.4 * (a.nbytes + b.nbytes + c.nbytes)
    for settings, words in [
        ({"accuracy": "strict"}, "fma"),
        ({"memory_limit": "1M"}, "(fp64-mma|fma)"),
    ]:
        with pyblasgpu.options(**settings):
            np.testing.assert_allclose((a @ b).get(), c.get(), atol=1e-11)
            assert re.search(f"gemm {words} ", pyblasgpu.last_kernel())


@both_types
def test_a_matrix_times_its_own_transpose(int8_gpu, precision):
    a = asarray(normal(precision, (5000, 1, 4000))[0])
    result = pyblasgpu.matmul(a, a.T).get()
    assert_int8_ran()
    assert_equal(result, result.T)
    assert WideOracle(a.get(), a.get().T).worst_error(result) < FEW_ROUNDINGS


@pytest.mark.parametrize("lower", [0, 1])
@pytest.mark.parametrize("routine", ["dsyrk", "zsyrk", "zherk"])
def test_rank_k_writes_only_its_triangle(int8_gpu, routine, lower):
    precision = DOUBLE if routine[0] == "d" else DOUBLE_COMPLEX
    n = 4700 if precision == DOUBLE else 2500
    a, c = (np.asfortranarray(np.round(4 * x)) for x in normal(precision, (n, n, n)))
    expected = 2 * a @ (a.T.conj() if routine == "zherk" else a.T) - 3 * c
    if routine == "zherk":
        np.fill_diagonal(expected.imag, 0)
    a[ODD_ROW, 0] = expected[ODD_ROW] = expected[:, ODD_ROW] = np.nan
    pyblasgpu.release_workspace()
    result = getattr(blas, routine)(2, asarray(a), -3, asarray(c), lower=lower).get()
    assert_int8_ran(A_PART)
    assert pyblasgpu.workspace_size() <= 1.4 * (a.nbytes + c.nbytes)
    stored = np.tri(n, dtype=bool) if lower else np.tri(n, dtype=bool).T
    np.testing.assert_array_equal(result, np.where(stored, expected, c))


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(("routine", "lower"), [("zhemm", 0), ("ztrmm", 0), ("ztrmm", 1)])
def test_products_with_a_triangle(int8_gpu, routine, lower, side):
    a, b = map(np.asfortranarray, normal(DOUBLE_COMPLEX, (3100,) * 3))
    result = getattr(blas, routine)(1, asarray(a), asarray(b), side=side, lower=lower).get()
    assert_int8_ran(0 if routine == "zhemm" else A_PART)
    a = np.tril(a) if lower else np.triu(a)
    if routine == "zhemm":
        a = a + np.triu(a, 1).T.conj() - 1j * np.diag(a.diagonal().imag)
    assert WideOracle(*((b, a) if side else (a, b))).worst_error(result) < 32


@pytest.mark.parametrize("limit", ["none", "700M"])
def test_host_arrays(int8_gpu, limit):
    a, b = normal(DOUBLE_COMPLEX, (4200, 4100, 4300))
    b[:, -1] *= 2.0**500
    with pyblasgpu.options(memory_limit=limit):
        result = pyblasgpu.matmul(a, b)
    if limit == "none":
        assert_int8_ran(ANY)
    assert WideOracle(a, b).worst_error(result) < 32


@both_types
def test_a_batch_goes_item_by_item(int8_gpu, precision):
    a, b = square(precision)
    items = np.stack([a, b, a])
    items[2, 0, 0] = np.nan
    result = product(items, np.stack([b, a, b]), refused=A_PART)
    for x, y, found in (a, b, result[0]), (b, a, result[1]):
        assert_equal(found, product(x, y))
        assert WideOracle(x[:8], y[:, :8]).worst_error(found[:8, :8]) < FEW_ROUNDINGS
    assert np.isnan(result[2, 0]).all() and np.isfinite(result[2, 1:]).all()
