"""The strided batches of LU and Cholesky."""

import numpy as np
import pytest
import scipy.linalg

from . import judge
from .call import Call, Way, ways
from .matrices import (
    adjoint,
    dominant,
    each_type,
    general,
    generator,
    normal,
    operated,
    positive,
    right_sides,
)

ORDERS = [1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 24, 31, 32, 33, 48, 64, 65, 129, 300]


def count_for(rng, n):
    """Primes, which fill no whole block."""
    return int(rng.choice([2, 37, 131] if n <= 32 else [3, 11] if n <= 65 else [3]))


def sides_for(rng, letter, count, n):
    return normal(rng, letter, count, n, int(rng.choice([1, 1, 2, 5, 33, 70])))


def lapacks_lu(a):
    factors, pivots = zip(*map(scipy.linalg.lu_factor, a), strict=True)
    return np.array(factors), np.array(pivots, np.int64) + 1


@pytest.mark.sampled
@pytest.mark.parametrize("n", ORDERS)
@each_type
def test_getrf_and_gesv(backend, letter, n):
    rng = generator("batch gesv", letter, n)
    for way in ways(rng):
        count = count_for(rng, n)
        a, b = normal(rng, letter, count, n, n), sides_for(rng, letter, count, n)
        for family, given in [("getrf", {}), ("gesv", {"b": b})]:
            call = Call(family, way, count=count, a=a, **given)
            found = call.run(backend)
            judge.check_lu(call, a, found.a, found.ipiv)
        judge.check_solution(call, a, found.b, b)


@pytest.mark.sampled
@pytest.mark.parametrize("n", ORDERS)
@each_type
def test_solve(backend, letter, n):
    rng = generator("batch solve", letter, n)
    for way in ways(rng):
        count = count_for(rng, n)
        a, b = normal(rng, letter, count, n, n), sides_for(rng, letter, count, n)
        for matrices, note in [(a, ""), (a[0], "shared")]:
            call = Call("solve", way, note, count, a=matrices, b=b)
            judge.check_solution(call, matrices, call.run(backend).b, b)


@pytest.mark.parametrize("nrhs", [0, 2])
@pytest.mark.parametrize("n", [5, 40])
def test_a_shared_singular_matrix_fails_in_each_item(backend, n, nrhs):
    rng = generator("shared singular", n)
    a, b = normal(rng, "d", n, n), normal(rng, "d", 131, n, 2)
    a[:, 3] = 0
    call = Call("solve", Way(), "shared", len(b), a=a, b=b)
    call.start(nrhs=nrhs)
    call.require_equal("info", call.results(backend).info, 4)
    call.assert_unchanged(["b"])


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("m", "n"), [(1, 5), (5, 1), (7, 3), (3, 7), (32, 9), (17, 32), (40, 8), (8, 40), (150, 70)]
)
@each_type
def test_rectangles_get_lapacks_pivots(backend, letter, m, n):
    rng = generator("batch getrf", letter, m, n)
    a = dominant(rng, letter, count_for(rng, max(m, n)), m, n)
    for way in ways(rng):
        call = Call("getrf", way, count=len(a), a=a)
        found = call.run(backend)
        judge.check_lu(call, a, found.a, found.ipiv)
        call.require_equal("ipiv", found.ipiv, lapacks_lu(a)[1])


@pytest.mark.sampled
@pytest.mark.parametrize("n", ORDERS)
@each_type
def test_getrs_and_getri(backend, letter, n):
    rng = generator("batch getrs", letter, n)
    count = count_for(rng, n)
    a = normal(rng, letter, count, n, n)
    factors, ipiv = lapacks_lu(a)
    for way in ways(rng):
        for trans in "NTC":
            b = sides_for(rng, letter, count, n)
            items, note = (0, "shared") if rng.random() < 0.3 else (..., "")
            call = Call(
                "getrs", way, note, count, trans=trans, a=factors[items], ipiv=ipiv[items], b=b
            )
            judge.check_solution(call, operated(a[items], trans), call.run(backend).b, b)
        call = Call("getri", way, count=count, a=factors, ipiv=ipiv)
        judge.check_inverse(call, a, call.run(backend).a)


@pytest.mark.parametrize("n", [6, 32, 70])
def test_only_the_pivots_are_shared(backend, n):
    rng = generator("shared pivots", n)
    a = (normal(rng, "d", 5, n, n) + 10 * n * np.eye(n))[:, rng.permutation(n)]
    (factors, ipiv), b = lapacks_lu(a), normal(rng, "d", 5, n, 2)
    for way in ways(rng):
        call = Call("getrs", way, "shared ipiv", 5, trans="N", a=factors, ipiv=ipiv[0], b=b)
        judge.check_solution(call, a, call.run(backend).b, b)
        call = Call("getri", way, "shared ipiv", 5, a=factors, ipiv=ipiv[0])
        judge.check_inverse(call, a, call.run(backend).a)


@pytest.mark.sampled
@pytest.mark.parametrize("n", ORDERS)
@each_type
def test_cholesky(backend, letter, n):
    rng = generator("batch cholesky", letter, n)
    count = count_for(rng, n)
    a = positive(rng, letter, count, n)
    lower = np.linalg.cholesky(a)
    for way, uplo in zip(ways(rng), rng.permutation(list("LU")).tolist(), strict=True):
        b = sides_for(rng, letter, count, n)
        for family, given in [("potrf", {}), ("posv", {"b": b})]:
            call = Call(family, way, count=count, uplo=uplo, a=a, **given)
            found = call.run(backend)
            judge.check_cholesky(call, a, found.a, uplo)
        judge.check_solution(call, a, found.b, b)

        for other, factors in [("L", lower), ("U", adjoint(lower))]:
            items, note = (0, "shared") if rng.random() < 0.3 else (..., "")
            call = Call("potrs", way, note, count, uplo=other, a=factors[items], b=b)
            judge.check_solution(call, a[items], call.run(backend).b, b)


@pytest.mark.sampled
@pytest.mark.parametrize("n", [1, 3, 8, 13, 32, 40, 140])
@each_type
def test_bad_items_leave_the_others_alone(backend, letter, n):
    rng = generator("bad items", letter, n)
    count = 23 if n <= 40 else 7
    info = np.where(np.arange(count) % 3 == 1, rng.integers(n, size=count) + 1, 0)
    a, hermitian = normal(rng, letter, count, n, n), positive(rng, letter, count, n)
    b, good = normal(rng, letter, count, n, 2), info == 0
    for item in np.flatnonzero(info):
        a[item, :, info[item] - 1] = 0
        hermitian[item, info[item] - 1, info[item] - 1] = [-1, np.nan][item % 2]

    for way, uplo in zip(ways(rng), "UL", strict=True):
        for family in ("solve", "gesv"):
            call = Call(family, way, "some singular", count, a=a, b=b)
            found = call.run(backend, info)
            judge.check_solution(call, a[good], found.b[good], b[good])
            call.require_equal("b", found.b[~good], b[~good])
        judge.check_lu(call, a, found.a, found.ipiv)

        call = Call("getri", way, "some singular", count, a=found.a, ipiv=found.ipiv)
        judge.check_inverse(call, a[good], call.run(backend, info).a[good])

        call = Call("posv", way, "some indefinite", count, uplo=uplo, a=hermitian, b=b)
        found = call.run(backend, info)
        judge.check_cholesky(call, hermitian[good], found.a[good], uplo)
        judge.check_solution(call, hermitian[good], found.b[good], b[good])
        call.require_equal("b", found.b[~good], b[~good])


@pytest.mark.parametrize("n", [4, 19, 50])
@each_type
def test_hard_items_side_by_side(backend, letter, n):
    rng = generator("hard items", letter, n)
    kinds = ["normal", "tiny", "huge", "graded rows", "normal", "graded columns", "ill-conditioned"]
    a = np.array([general(rng, letter, n, n, kind) for kind in kinds])
    b = np.array([right_sides(rng, letter, n, 1, kind) for kind in kinds])
    a[0] = np.nan
    for way in ways(rng):
        call = Call("gesv", way, "hard items", len(a), a=a, b=b)
        found = call.run(backend)
        judge.check_pivot_range(call, found.ipiv, n)
        judge.check_lu(call, a[1:], found.a[1:], found.ipiv[1:])
        judge.check_solution(call, a[1:], found.b[1:], b[1:])


@pytest.mark.parametrize(("n", "count"), [(2, 70_001), (4, 300_007), (32, 3001), (33, 1201)])
def test_many_items(gpu, n, count):
    rng = generator("many items", n)
    a, b = positive(rng, "s", count, n), normal(rng, "s", count, n, 1)
    for family, given in [("gesv", {}), ("solve", {}), ("posv", {"uplo": "L"})]:
        call = Call(family, Way("row"), count=count, a=a, b=b, **given)
        judge.check_solution(call, a, call.run(gpu).b, b)
