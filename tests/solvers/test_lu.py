"""getrf, getrs, gesv, solve and getri."""

import numpy as np
import pytest
import scipy.linalg

from . import judge
from .call import ARRAYS, DTYPES, Call, Way, ways
from .matrices import (
    HARD_KINDS,
    LARGE_ORDERS,
    RECTANGLES,
    SIZES,
    TALL,
    dominant,
    each_type,
    general,
    generator,
    normal,
    operated,
    right_sides,
)


def factor(backend, way, a, kind="", info=0):
    call = Call("getrf", way, kind, a=a)
    found = call.run(backend, info)
    judge.check_lu(call, a, found.a, found.ipiv)
    return call, found


def lapacks_factors(a):
    factors, pivots = scipy.linalg.lu_factor(a)
    return {"a": factors, "ipiv": pivots.astype(np.int64) + 1}


def solve_with_factors(backend, way, a, factors, b, trans, kind=""):
    call = Call("getrs", way, kind, trans=trans, b=b, **factors)
    judge.check_solution(call, operated(a, trans), call.run(backend).b, b)


def solve(backend, way, a, b, kind=""):
    call = Call("gesv", way, kind, a=a, b=b)
    found = call.run(backend)
    judge.check_lu(call, a, found.a, found.ipiv)
    judge.check_solution(call, a, found.b, b)
    call = Call("solve", way, kind, a=a, b=b)
    judge.check_solution(call, a, call.run(backend).b, b)


def invert(backend, way, a, factors, kind=""):
    call = Call("getri", way, kind, **factors)
    judge.check_inverse(call, a, call.run(backend).a)


@pytest.mark.sampled
@pytest.mark.parametrize(("m", "n"), [(n, n) for n in SIZES] + RECTANGLES)
@each_type
def test_getrf(backend, letter, m, n):
    rng = generator("getrf", letter, m, n)
    for way in ways(rng):
        factor(backend, way, normal(rng, letter, m, n))


@pytest.mark.sampled
@pytest.mark.parametrize("n", SIZES)
@each_type
def test_getrs(backend, letter, n):
    rng = generator("getrs", letter, n)
    a = normal(rng, letter, n, n)
    factors = lapacks_factors(a)
    for trans in "NTC":
        for way in ways(rng):
            b = normal(rng, letter, n, int(rng.choice([1, 1, 2, 7, 33, 130])))
            solve_with_factors(backend, way, a, factors, b, trans)


@pytest.mark.sampled
@pytest.mark.parametrize("n", SIZES)
@each_type
def test_gesv(backend, letter, n):
    rng = generator("gesv", letter, n)
    for way, nrhs in zip(ways(rng), rng.permutation([1, rng.choice([2, 5, 70])]), strict=True):
        solve(backend, way, normal(rng, letter, n, n), normal(rng, letter, n, nrhs))


@pytest.mark.sampled
@pytest.mark.parametrize("n", SIZES)
@each_type
def test_getri(backend, letter, n):
    rng = generator("getri", letter, n)
    a = normal(rng, letter, n, n)
    for way in ways(rng):
        invert(backend, way, a, lapacks_factors(a))


@pytest.mark.sampled
@pytest.mark.parametrize("n", [6, 29, 300])
@pytest.mark.parametrize("kind", HARD_KINDS)
@each_type
def test_hard_matrices(backend, letter, kind, n):
    rng = generator("hard lu", letter, kind, n)
    a, b = general(rng, letter, n, n, kind), right_sides(rng, letter, n, 3, kind)
    factors = lapacks_factors(a)
    for way, trans in zip(ways(rng), rng.permutation(list("NTC")), strict=False):
        solve(backend, way, a, b, kind)
        solve_with_factors(backend, way, a, factors, b, str(trans), kind)
        invert(backend, way, a, factors, kind)


@pytest.mark.sampled
@pytest.mark.parametrize(("m", "n"), [(20, 20), (200, 200), (500, 70), (70, 150)])
@pytest.mark.parametrize("kind", ["low rank", "equal columns", "ones"])
@each_type
def test_deficient_rank(backend, letter, kind, m, n):
    """Rounding decides whether a pivot is exactly 0, and `info` must agree with U."""
    rng = generator("deficient lu", letter, kind, m, n)
    a = general(rng, letter, m, n, kind)
    for way in ways(rng):
        call, found = factor(backend, way, a, kind, info=None)
        zeros = np.flatnonzero(np.diagonal(found.a) == 0)
        call.require_equal("info", found.info, zeros[0] + 1 if len(zeros) else 0)


@pytest.mark.parametrize(("m", "n"), [(7, 7), (32, 32), (150, 150), (1100, 40), (40, 90)])
@each_type
def test_factors_and_pivots_are_lapacks(backend, letter, m, n):
    rng = generator("same lu", letter, m, n)
    a = dominant(rng, letter, m, n)
    expected = lapacks_factors(a.astype(np.result_type(a, np.float64)))
    for way in ways(rng):
        call, found = factor(backend, way, a)
        call.require_equal("ipiv", found.ipiv, expected["ipiv"])
        judge.check_close(call, "L and U", found.a, expected["a"])


@pytest.mark.parametrize(("m", "n"), [(8, 8), (31, 31), (100, 30), (700, 140), (40_000, 6)])
@each_type
def test_the_first_of_equal_pivots_wins(backend, letter, m, n):
    """Each row has one element, so all arithmetic is exact. A complex size is |re| + |im|."""
    rng = generator("ties", letter, m, n)
    values = [2, -2, 1, *([2j, 1 + 1j, -1 + 1j, 1.5] if letter in "cz" else [])]
    a = np.zeros((m, n), DTYPES[letter])
    a[np.arange(m), rng.integers(n, size=m)] = rng.choice(values, m)
    ipiv, info = judge.reference_lu(a)
    for way in ways(rng):
        call, found = factor(backend, way, a, "ties", info)
        call.require_equal("ipiv", found.ipiv, ipiv)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("n", "zeros"),
    [(1, [0]), (5, [2, 4]), (32, [31]), (70, [0]), (300, [130, 290]), (300, [299]), (90, ...)],
    ids=str,
)
@each_type
def test_a_singular_matrix_is_factored_and_b_is_kept(backend, letter, n, zeros):
    rng = generator("singular", letter, n, zeros)
    a = normal(rng, letter, n, n)
    a[:, zeros] = 0
    info = 1 if zeros is ... else zeros[0] + 1
    for way in ways(rng):
        _, found = factor(backend, way, a, "singular", info)
        Call("getri", way, "singular", a=found.a, ipiv=found.ipiv).run(backend, info)
        b = normal(rng, letter, n, int(rng.choice([1, 40])))
        for family in ("solve", "gesv"):
            call = Call(family, way, "singular", a=a, b=b)
            found = call.run(backend, info)
            call.assert_unchanged(["b"])
        judge.check_lu(call, a, found.a, found.ipiv)


@pytest.mark.parametrize("n", [3, 24, 200])
@each_type
def test_subnormal_pivots_are_divided_by(backend, letter, n):
    """Their reciprocals would overflow."""
    rng = generator("subnormal", letter, n)
    least = np.finfo(DTYPES[letter]).smallest_subnormal
    lower = np.eye(n) + np.diag(rng.choice([0.5, -0.25], n - 1), -1)
    a, x = (lower * 64).astype(DTYPES[letter]) * least, rng.integers(1, 9, (n, 2))
    for way in ways(rng):
        call = Call("gesv", way, "subnormal", a=a, b=(lower @ x * 64).astype(a.dtype) * least)
        found = call.run(backend)
        call.require_equal("L", np.tril(found.a, -1), np.tril(lower, -1))
        call.require_equal("U", np.triu(found.a), np.triu(a))
        call.require_equal("x", found.b, x)


@pytest.mark.sampled
@pytest.mark.parametrize("n", [4, 30, 170])
@pytest.mark.parametrize("where", ["first", "inside", "last", "column", "all"])
@pytest.mark.parametrize("value", [np.nan, np.inf])
@each_type
def test_nan_and_inf_are_no_failure(backend, letter, value, where, n):
    rng = generator("nan lu", letter, value, where, n)
    a = dominant(rng, letter, n, n)
    places = {"first": (0, 0), "inside": (n - 2, n // 2), "last": (-1, -1), "column": (..., 1)}
    a[places.get(where, ...)] = value
    for way in ways(rng):
        call = Call("gesv", way, f"{value} {where}", a=a, b=normal(rng, letter, n, 2))
        found = call.run(backend)
        judge.check_pivot_range(call, found.ipiv, n)
        call.require(not np.isfinite(found.a).all(), "the factors are finite")
        call.require(value == np.inf or np.isnan(found.b).all(), "x has a number")


@pytest.mark.parametrize("m", [3, 32, 200, 5000])
@pytest.mark.parametrize("column", [[np.nan, 1, 2], [1, np.nan, 2], [0, np.nan, 0]], ids=str)
def test_a_nan_is_the_pivot_only_if_it_comes_first(backend, column, m):
    rng = generator("nan pivot", column, m)
    for way, letter in zip(ways(rng), "sz", strict=True):
        a = normal(rng, letter, m, min(m, 40))
        a[:, 0] = 0
        a[[0, m // 2, -1], 0] = column
        ipiv, info = judge.reference_lu(a[:, :1])
        call = Call("getrf", way, f"first column {column}", a=a)
        call.require_equal("ipiv[0]", call.run(backend, info).ipiv[0], ipiv[0])


@pytest.mark.parametrize("n", [5, 100])
def test_pivots_on_the_device_that_are_out_of_range_swap_nothing(gpu, n):
    rng = generator("bad pivots", n)
    a, b = np.triu(normal(rng, "d", n, n) / n) + np.eye(n), normal(rng, "d", n, 3)
    factors = {"a": a, "ipiv": np.resize([0, -1, n + 1, 2**32 + 1, -(2**63)], n)}
    for trans in "NT":
        solve_with_factors(gpu, Way(), a, factors, b, trans, "bad pivots")
    invert(gpu, Way(), a, factors, "bad pivots")


@pytest.mark.parametrize("n", [5, 100])
def test_getrs_takes_swaps_with_earlier_rows(backend, n):
    """getrf never gives those, but LAPACK applies them."""
    rng = generator("any pivots", n)
    upper, b = np.triu(normal(rng, "d", n, n) / n) + np.eye(n), normal(rng, "d", n, 3)
    ipiv, a = rng.integers(n, size=n) + 1, upper.copy()
    for row in reversed(range(n)):
        a[[row, ipiv[row] - 1]] = a[[ipiv[row] - 1, row]]
    for way, trans in zip(ways(rng), "NT", strict=True):
        solve_with_factors(backend, way, a, {"a": upper, "ipiv": ipiv}, b, trans, "any pivots")


@pytest.mark.parametrize(("letter", "n", "layout"), [("s", 4200, "row"), ("z", 8800, "col")])
def test_more_swaps_than_shared_memory_holds(gpu, letter, n, layout):
    rng = generator("many swaps", letter)
    b, ipiv, order = normal(rng, letter, n, 20), rng.integers(1, n + 1, n), np.arange(n)
    for row, other in enumerate(ipiv - 1):
        order[[row, other]] = order[[other, row]]
    identity = np.eye(n, dtype=b.dtype)
    for trans, rows in [("N", order), ("T", np.argsort(order))]:
        call = Call("getrs", Way(layout), trans=trans, a=identity, ipiv=ipiv, b=b)
        call.require(np.array_equal(call.run(gpu).b, b[rows]), "the rows are misplaced")


@pytest.mark.parametrize("layout", ["col", "row"])
@pytest.mark.parametrize(("letter", "n"), LARGE_ORDERS)
def test_large(gpu, letter, n, layout):
    rng, way = generator("large lu", letter, n, layout), Way(layout)
    a, b = normal(rng, letter, n, n), normal(rng, letter, n, 200 if layout == "row" else 1)
    _, found = factor(gpu, way, a)
    factors = {"a": found.a, "ipiv": found.ipiv}
    solve_with_factors(gpu, way, a, factors, b, "NC"[n % 2])
    invert(gpu, way, a, factors)


@pytest.mark.parametrize(("letter", "m", "n"), [*TALL, ("s", 9, 70_000), ("d", 2500, 1100)])
def test_tall_and_wide(gpu, letter, m, n):
    rng = generator("tall lu", letter, m, n)
    factor(gpu, list(ways(rng))[rng.integers(2)], normal(rng, letter, m, n))


@pytest.mark.parametrize("host", ["host", "pinned"])
@pytest.mark.parametrize("layout", ["col", "row"])
@pytest.mark.parametrize(
    ("letter", "m", "n", "zero"),
    [
        ("d", 1701, 1701, None),
        ("s", 4500, 1100, None),
        ("c", 900, 2700, None),
        ("z", 1200, 1200, 700),
    ],
)
def test_a_host_matrix_that_crosses_while_it_is_factored(gpu, letter, m, n, zero, layout, host):
    """That takes more than 16 MiB. `zero` is a column that makes it singular."""
    rng, way = generator("crossing", letter), Way(layout, ARRAYS, padding=3, host=host)
    a, b = normal(rng, letter, m, n), normal(rng, letter, m, 2)
    if zero:
        a[:, zero] = 0
    assert a.nbytes > 16 << 20
    factor(gpu, way, a, info=zero + 1 if zero else 0)
    if zero:
        call = Call("gesv", way, "singular", a=a, b=b)
        found = call.run(gpu, zero + 1)
        call.assert_unchanged(["b"])
        judge.check_lu(call, a, found.a, found.ipiv)
    elif m == n:
        solve(gpu, way, a, b)
