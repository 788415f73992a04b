"""Sums of floats on a GPU with slow FP64, which adds them up in pairs of floats first."""

import numpy as np
import pytest

import pyblasgpu

from .catalog import ROUTINES
from .examples import given, run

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
    assert abs(got - exact) <= 1.5 * U * abs(exact), (got, exact)


@pytest.mark.parametrize(("name", "dtype"), [("sdot", "f"), ("cdotu", "F"), ("cdotc", "F")])
def test_a_product_that_cancels_keeps_its_digits(geforce, name, dtype):
    x, y = values(1, dtype), values(2, dtype)
    x[50_000:100_000], y[50_000:100_000] = x[:50_000], -y[:50_000]
    terms = (x.conj() if name == "cdotc" else x).astype("G") * y
    assert_rounded_once(result_of(geforce, name, x=x, y=y), terms.sum())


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
