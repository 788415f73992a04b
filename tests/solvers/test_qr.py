"""geqrf, orgqr and ormqr, with their complex forms."""

import itertools

import numpy as np
import pytest
import scipy.linalg

from . import judge
from .call import Call, Way, ways
from .matrices import (
    HARD_KINDS,
    LARGE_ORDERS,
    RECTANGLES,
    SIZES,
    TALL,
    each_type,
    general,
    generator,
    normal,
    reflectors,
)

SHAPES = [(n, n) for n in SIZES] + RECTANGLES


def factor(backend, way, a, kind=""):
    call = Call("geqrf", way, kind, a=a)
    found = call.run(backend)
    judge.check_qr(call, a, found.a, found.tau)
    return call, found


def form_q(backend, way, factors, tau, kind=""):
    call = Call("orgqr", way, kind, a=factors, tau=tau)
    judge.check_q(call, factors, tau, call.run(backend).a)


def apply_q(backend, way, factors, tau, side, trans, c):
    call = Call("ormqr", way, side=side, trans=trans, a=factors, tau=tau, c=c)
    judge.check_product_with_q(call, factors, tau, side, trans, c, call.run(backend).c)


@pytest.mark.sampled
@pytest.mark.parametrize(("m", "n"), SHAPES)
@each_type
def test_geqrf(backend, letter, m, n):
    rng = generator("geqrf", letter, m, n)
    for way in ways(rng):
        factor(backend, way, normal(rng, letter, m, n))


@pytest.mark.sampled
@pytest.mark.parametrize(("m", "n"), [(m, n) for m, n in SHAPES if m >= n])
@each_type
def test_orgqr(backend, letter, m, n):
    """What lies beyond the first k reflectors is NaN."""
    rng = generator("orgqr", letter, m, n)
    for way, k in zip(ways(rng), rng.permutation([n, rng.integers(n + 1)]), strict=True):
        factors, tau = reflectors(rng, letter, m, k)
        form_q(backend, way, np.pad(factors, [(0, 0), (0, n - k)], constant_values=np.nan), tau)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("order", "k"), [(1, 1), (5, 3), (32, 32), (33, 17), (129, 129), (300, 64), (700, 257)]
)
@each_type
def test_ormqr(backend, letter, order, k):
    rng = generator("ormqr", letter, order, k)
    factors, tau = reflectors(rng, letter, order, k)
    tau[1::5] = 0
    for side, trans in itertools.product("LR", "NTC"):
        for way in ways(rng):
            c = normal(rng, letter, order, int(rng.choice([1, 2, 31, 140])))
            apply_q(backend, way, factors, tau, side, trans, c if side == "L" else c.T)


@pytest.mark.sampled
@pytest.mark.parametrize(("m", "n"), [(9, 6), (200, 200), (3000, 40)])
@pytest.mark.parametrize("kind", [*HARD_KINDS, "low rank", "equal columns", "ones"])
@each_type
def test_hard_matrices(backend, letter, kind, m, n):
    rng = generator("hard qr", letter, kind, m, n)
    a = general(rng, letter, m, n, kind)
    for way in ways(rng):
        _, found = factor(backend, way, a, kind)
        form_q(backend, way, found.a, found.tau, kind)


@pytest.mark.parametrize(("m", "n"), [(1, 1), (7, 4), (70, 33), (400, 140), (5000, 20)])
@each_type
def test_factors_and_signs_are_lapacks(backend, letter, m, n):
    rng = generator("same qr", letter, m, n)
    a = normal(rng, letter, m, n)
    a[np.arange(n), np.arange(n)] += rng.choice([-12, 12], n)  # so that no sign is in doubt
    (factors, tau), _ = scipy.linalg.qr(a.astype(np.result_type(a, np.float64)), mode="raw")
    for way in ways(rng):
        call, found = factor(backend, way, a)
        judge.check_close(call, "R", np.triu(found.a), np.triu(factors))
        judge.check_close(call, "the reflectors", np.tril(found.a, -1), np.tril(factors, -1))
        judge.check_close(call, "tau", found.tau[:, None], tau[:, None])


@pytest.mark.parametrize(("m", "n"), [(4, 4), (150, 150), (3000, 40)])
@each_type
def test_a_column_that_is_done_gets_no_reflector(backend, letter, m, n):
    rng = generator("done qr", letter, m, n)
    a = np.triu(normal(rng, letter, m, n))
    np.fill_diagonal(a, np.resize([2, -3, 0], n))
    for way, given in zip(ways(rng), [a, a * 0], strict=True):
        call, found = factor(backend, way, given, "triangular")
        call.require_equal("tau", found.tau, 0)
        call.require_equal("a", found.a, given)


@pytest.mark.parametrize(("m", "n"), [(6, 6), (200, 150), (3000, 40)])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_nan_and_inf_spare_the_columns_before_them(backend, value, m, n):
    rng = generator("nan qr", value, m, n)
    for way, letter in zip(ways(rng), "sz", strict=True):
        a, k = normal(rng, letter, m, n), n // 2
        a[-1, k] = value
        call = Call("geqrf", way, str(value), a=a)
        found = call.run(backend)
        judge.check_qr(call, a[:, :k], found.a[:, :k], found.tau[:k])
        call.require(not np.isfinite(found.a[k, k]), "R is finite")


@pytest.mark.parametrize(
    ("letter", "m", "n"),
    [(letter, n, n * 2 // 3 if letter in "cd" else n) for letter, n in LARGE_ORDERS]
    + [*TALL, ("s", 20_000, 256)],
)
def test_large_and_tall(gpu, letter, m, n):
    rng = generator("large qr", letter, m, n)
    way = Way(str(rng.choice(["col", "row"])))
    _, found = factor(gpu, way, normal(rng, letter, m, n))
    form_q(gpu, way, found.a, found.tau)
    apply_q(gpu, way, found.a, found.tau, "L", "C", normal(rng, letter, m, 2 if m > 9999 else 300))


@pytest.mark.parametrize(
    "kind", ["ill-conditioned", "equal columns", "graded rows", "tiny", "huge"]
)
@pytest.mark.parametrize("letter", "sd")
def test_tall_and_hard(gpu, letter, kind):
    rng = generator("tall hard qr", letter, kind)
    factor(gpu, Way(), general(rng, letter, 40_000, 37, kind), kind)
