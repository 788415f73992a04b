"""Floats on a GPU with slow FP64, which works on them in floats and in pairs of those."""

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import check, lib

from .catalog import ROUTINES
from .examples import given, run
from .test_operators import assert_near, mapped
from .test_totals import scan
from .views import View, assert_ran, call

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TERMS = 100_003
U = 2.0**-24


@pytest.fixture
def geforce(gpu):
    with pyblasgpu.options(kernels="sm86"):
        yield gpu


def values(seed, dtype=np.float32):
    return np.random.default_rng(seed).standard_normal(2 * TERMS, np.float32).view(dtype)[:TERMS]


def result_of(backend, name, **vectors):
    args = {"n": TERMS, "alpha": 0}
    return run(given(ROUTINES[name], "device", args, **vectors), backend)["result"][0]


def on_array(function, x):
    result = function(pyblasgpu.asarray(x))
    assert pyblasgpu.last_kernel().startswith("cuda")
    return result.get()


def assert_rounded_once(got, exact):
    np.testing.assert_allclose(got.astype("G"), exact, rtol=1.5 * U, atol=0)


@pytest.mark.parametrize(("name", "dtype"), [("sdot", "f"), ("cdotu", "F"), ("cdotc", "F")])
def test_a_product_that_cancels_keeps_its_digits(geforce, name, dtype):
    x, y = values(1, dtype), values(2, dtype)
    x[50_000:100_000], y[50_000:100_000] = x[:50_000], -y[:50_000]
    terms = (x.conj() if name == "cdotc" else x).astype("G") * y
    assert_rounded_once(result_of(geforce, name, x=x, y=y), terms.sum())


@pytest.mark.parametrize(("name", "dtype"), [("sdot", "f"), ("cdotc", "F")])
@pytest.mark.parametrize("exponent", [-70, -62, -50])
def test_products_may_underflow_where_their_sum_does_not(geforce, name, dtype, exponent):
    x = values(1, dtype) * np.float32(2.0**exponent)
    y = x * np.float32(0.7)
    terms = x.conj().astype("G") * y
    assert_rounded_once(result_of(geforce, name, x=x, y=y).real, terms.sum().real)
    columns = [View.of(v[1:].reshape(-1, 2), "device") for v in (x.conj(), y)]
    sums = View.of(np.zeros((1, 2), dtype), "device")
    assert_ran(call(lib.blasgpu_reduce, "SUM_OF_PRODUCTS", columns, sums), geforce, "reduce")
    assert_rounded_once(sums.result()[0].real, terms[1:].reshape(-1, 2).sum(0).real)


def test_complex_powers_keep_their_digits(geforce):
    z = values(9, "F")
    assert_near(mapped(geforce, "POWER", [z, 1.5], "c8"), z.astype("G") ** 1.5, 8, "power")
    z = np.exp(1j * values(8)).astype("F")
    for exponent in (1000.0, 777.5):
        found = mapped(geforce, "POWER", [z, exponent], "c8")
        assert_near(found, z.astype("G") ** exponent, 2, "power")


def test_a_sum_that_cancels_keeps_its_digits(geforce):
    x = values(3)
    x[50_000:100_000] = -x[:50_000]
    assert_rounded_once(on_array(np.sum, x), x.astype("g").sum())


@pytest.mark.parametrize("exponent", [-140, -75, -64, -42, 0, 61, 64, 105])
def test_norms_at_any_scale(geforce, exponent):
    x = np.ldexp(values(4), exponent) + np.float32(2.0**-126) * (np.arange(TERMS) == 7)
    wide = x.astype("g")
    norm = np.sqrt((wide**2).sum())
    assert_rounded_once(result_of(geforce, "snrm2", x=x), norm)
    assert_rounded_once(result_of(geforce, "saxpy_nrm2", x=x, y=x), norm)
    assert_rounded_once(on_array(np.linalg.norm, x), norm)
    assert_rounded_once(result_of(geforce, "sasum", x=x), abs(wide).sum())


def test_partial_sums_may_overflow(geforce):
    x = np.zeros(TERMS, np.float32)
    x[:4096], x[4096:8192], x[-1] = 2.0**127, -(2.0**127), 2.0**120
    assert on_array(np.sum, x) == result_of(geforce, "sdot", x=x, y=np.ones(TERMS)) == 2.0**120


@pytest.mark.parametrize("odd", [np.inf, np.nan])
def test_inf_and_nan_stay_what_they_are(geforce, odd):
    x = values(5)
    x[777] = odd
    found = [result_of(geforce, name, x=x) for name in ("snrm2", "sasum")]
    found += [result_of(geforce, "sdot", x=x, y=x), on_array(np.sum, x)]
    np.testing.assert_array_equal(found, odd)


def test_pairs_of_floats_serve_in_place_of_doubles(geforce):
    """A double would lose the 1, and overflow on the way to the product."""
    x = np.float32([2**60, 1, -(2**60)])
    assert on_array(np.cumsum, x)[-1] == on_array(np.sum, x) == 1
    far = np.repeat(np.float32([2**69, 2**-69]), 64)
    assert on_array(np.cumprod, far)[-1] == 1


@pytest.mark.parametrize("dtype", ["f", "F"])
@pytest.mark.parametrize("axis", [None, 0, 1, 2, (0, 2)])
def test_reductions_along_any_axes(geforce, dtype, axis):
    x = values(6, dtype)[:99_900].reshape(111, 300, 3) + 100
    wide, near_one = x.astype("G"), 1 + (x - 100) / 1024
    for function in (np.sum, np.mean):
        assert_rounded_once(on_array(lambda a, f=function: f(a, axis), x), function(wide, axis))
    assert_rounded_once(
        on_array(lambda a: np.prod(a, axis), near_one), near_one.astype("G").prod(axis)
    )
    # The variance is about the rounded mean.
    gaps = wide - wide.mean(axis, keepdims=True).astype("F")
    variance = (abs(gaps) ** 2).mean(axis)
    np.testing.assert_allclose(on_array(lambda a: np.var(a, axis), x), variance, rtol=4 * U)


@pytest.mark.parametrize("terms", [3, 1000, 3 * 2**23 + 1])
def test_the_mean_of_a_constant_is_that_constant(geforce, terms):
    x = np.full(terms, 0.1, np.float32)
    assert on_array(np.mean, x) == x[0]
    assert on_array(np.var, x) == 0


@pytest.mark.parametrize("dtype", ["f", "F"])
@pytest.mark.parametrize("shape", [(100_000, 1), (20, 5000), (5000, 20)], ids=str)
def test_running_sums_and_products(geforce, dtype, shape):
    z = values(7, dtype)[:100_000].reshape(shape)
    for function, x in [(np.cumsum, z + 10), (np.cumprod, 1 + z / 64)]:
        assert_rounded_once(
            on_array(lambda a, f=function: f(a, 0), x), function(x.astype("G"), axis=0)
        )


@pytest.mark.parametrize("place", [0, 2047, 9000, 60_000])
@pytest.mark.parametrize(
    ("op", "oracle", "excursion"),
    [
        ("SUM", np.cumsum, [2.0**127] * 3 + [-(2.0**127)] * 3),
        ("SUM", np.cumsum, [1, np.inf, 1]),
        ("PRODUCT", np.cumprod, [2.0**-140, 2.0**120, 2.0**20]),
        ("PRODUCT", np.cumprod, [2.0**60] * 4 + [2.0**-60] * 8 + [2.0**60] * 4),
        ("PRODUCT", np.cumprod, [-np.inf, 1, 0]),
    ],
)
def test_a_running_total_in_place_may_leave_the_range(geforce, op, oracle, excursion, place):
    terms = np.full(TERMS, 2.0**100 if op == "SUM" else -1, np.float32)
    terms[place : place + len(excursion)] = excursion
    x = View.of(terms.copy(), "device")
    check(scan(op, x, 0, x))
    np.testing.assert_array_equal(x.result(), oracle(terms.astype("g")).astype("f"))


def test_a_product_keeps_the_sign_of_zero(geforce):
    assert np.signbit(on_array(np.cumprod, np.float32([-1, 0, 2, -3]))).tolist() == [1, 1, 1, 0]


def test_mixed_types_work_in_floats_only_if_those_hold_them(geforce):
    tiny, one = np.full(5, 2.0**-11 + 2.0**-30, "f4"), np.ones(5, "f2")
    # The float's rounding makes a tie for the next, where a double would have gone up.
    assert mapped(geforce, "ADD", [one, tiny], "f2").tolist() == [1] * 5
    assert mapped(geforce, "ADD", [one, tiny], "f8").tolist() == [1 + float(tiny[0])] * 5
    odd = np.full(5, 2**24 + 1, "i4")
    assert mapped(geforce, "SUBTRACT", [odd, np.full(5, 2**24, "f4")], "f4").tolist() == [1] * 5
    z = values(9, "F")
    assert_near(mapped(geforce, "ABSOLUTE", [z], "f4"), abs(z.astype("G")), 2, "abs")
    assert_near(mapped(geforce, "MULTIPLY", [z, z.real], "c8"), z.astype("G") * z.real, 1, "times")
    edges = np.float32([-2.5, 2**31 - 128, 2**31, -np.inf, np.nan])
    assert mapped(geforce, "COPY", [edges], "i4").tolist() == [
        -2,
        2**31 - 128,
        2**31 - 1,
        -(2**31),
        0,
    ]
