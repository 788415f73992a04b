"""Inf and NaN land where IEEE arithmetic puts them, and both ends of the range are kept."""

import numpy as np
import pytest
from numerics.datasets import ORDINARY, POSITIVE, gaussian, significands, signs
from numerics.oracle import FLT_MAX, FLT_MIN, FLT_TRUE_MIN, Oracle, U, promised_error
from numerics.products import (
    TUNED,
    assert_exactly,
    assert_within,
    line_share,
    tuned_products,
)

M, N, K = TUNED
INF, NAN = np.inf, np.nan

# Entries to plant in A and in B, by position.
PLANTED = {
    "nan-in-a": ({(300, 17): NAN}, {}),
    "nan-in-b": ({}, {(17, 300): NAN}),
    "nan-in-the-first-cells": ({(0, 0): NAN}, {(0, 0): NAN}),
    "nan-in-the-last-cells": ({(M - 1, K - 1): NAN}, {(K - 1, N - 1): NAN}),
    "inf-in-a": ({(127, 64): INF, (128, 63): -INF}, {}),
    "inf-in-b": ({}, {(64, 127): -INF, (63, 128): INF}),
    "inf-times-zero": ({(5, 9): INF, (700, 30): 0}, {(9, 900): 0, (30, 40): -INF}),
    "inf-times-subnormal": ({(5, 9): INF}, {(9, 900): -FLT_TRUE_MIN}),
    "inf-times-inf": ({(5, 9): INF}, {(9, 900): -INF}),
    "inf-minus-inf": ({(400, 1): INF, (400, K - 2): -INF}, {}),
    "nan-times-zero": ({(5, 9): NAN}, {(9, 900): 0}),
    "nan-beside-inf": ({(5, 9): NAN, (5, 500): INF, (6, 500): INF}, {}),
}


def assert_specials_match(backend, a, b, fallback):
    oracle = Oracle(a, b)
    finite = np.isfinite(oracle.exact)
    assert finite.any()
    assert not finite.all()
    for name, result in tuned_products(backend, a, b, fallback):
        np.testing.assert_array_equal(result[~finite], oracle.exact[~finite], err_msg=name)
        assert oracle.worst_error(result, where=finite) <= promised_error(K), name


@pytest.mark.parametrize("case", PLANTED)
def test_inf_and_nan_land_in_place(backend, case):
    a, b = ORDINARY["normal"].make(M, N, K)
    for x, entries in zip((a, b), PLANTED[case], strict=True):
        for position, value in entries.items():
            x[position] = value
    rows = np.flatnonzero(~np.isfinite(a).all(axis=1))
    columns = np.flatnonzero(~np.isfinite(b).all(axis=0))
    assert_specials_match(backend, a, b, line_share((M, N), rows, columns))


@pytest.mark.parametrize("bits", [0x7F800001, 0xFFC00000, 0xFFFFFFFF], ids=hex)
def test_every_kind_of_nan_is_noticed_in_a_row_of_zeros(backend, bits):
    """A floating-point maximum drops NaN, and would take this row for an empty one."""
    a, b = ORDINARY["normal"].make(M, N, K)
    a[300] = 0
    a.view(np.uint32)[300, 17] = bits
    with np.errstate(invalid="ignore"):  # widening a signalling NaN
        assert_specials_match(backend, a, b, line_share((M, N), rows=[300]))


def test_inf_times_a_matrix_of_zeros(backend):
    a, b = ORDINARY["normal"].make(M, N, K)
    a[300, 17] = INF
    assert_specials_match(backend, a, np.zeros_like(b), line_share((M, N), rows=[300]))


def test_results_just_below_flt_max_stay_finite(backend):
    a, b = POSITIVE["uniform"].make(M, N, K)
    a *= 2.0**64
    b *= np.float32(0.999 * FLT_MAX / Oracle(a, b).exact.max())
    assert_within(backend, a, b, 0, Oracle(a, b), promised_error(K))


def test_results_above_flt_max_become_inf(backend):
    """The terms of a result share a sign, so any order of adding them overflows the same way."""
    rng = np.random.default_rng(0)
    row_signs = signs(rng, M, 1)
    a, b = row_signs * significands(rng, M, K) * 2.0**60, significands(rng, K, N) * 2.0**60
    assert_exactly(backend, a, b, 0, np.broadcast_to(row_signs * INF, (M, N)))


@pytest.mark.parametrize(("a_power", "b_power"), [(-149, 0), (0, -149), (-75, -74)])
def test_subnormal_results_are_exact_when_they_can_be(backend, a_power, b_power):
    rng = np.random.default_rng(0)
    a = np.ldexp(rng.integers(-9, 10, (M, K)), a_power).astype(np.float32)
    b = np.ldexp(rng.integers(-9, 10, (K, N)), b_power).astype(np.float32)
    exact = Oracle(a, b).exact
    assert 0 < abs(exact).max() < FLT_MIN
    assert_exactly(backend, a, b, 0, exact)


def test_results_underflow_gradually(backend):
    """They run from normal numbers, through the subnormals, down to zero."""
    rng = np.random.default_rng(0)
    a = np.ldexp(gaussian(rng, M, K), np.linspace(-50, -100, M).astype(np.int32)[:, None])
    b = gaussian(rng, K, N) * 2.0**-70
    oracle = Oracle(a, b)
    # Each of the k steps may also lose half of the least subnormal.
    tolerance = promised_error(K) * U * oracle.magnitude + K * FLT_TRUE_MIN / 2
    for name, result in tuned_products(backend, a, b, 0):
        assert (abs(result - oracle.exact) <= tolerance).all(), name
