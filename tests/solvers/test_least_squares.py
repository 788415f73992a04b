"""gels."""

import numpy as np
import pytest
import scipy.linalg

from . import judge
from .call import Call, Way, ways
from .matrices import (
    HARD_KINDS,
    RECTANGLES,
    TALL,
    adjoint,
    each_type,
    general,
    generator,
    normal,
    operated,
    right_sides,
)


def solve(backend, way, a, trans, b, kind=""):
    """The rows of B that hold no right side are NaN at first."""
    b = b.copy()
    b[len(operated(a, trans)) :] = np.nan
    call = Call("gels", way, kind, trans=trans, a=a, b=b)
    found = call.run(backend)
    judge.check_least_squares(call, a, trans, b, found.b)
    return call, found


@pytest.mark.sampled
@pytest.mark.parametrize(("m", "n"), [(1, 1), (4, 4), (33, 33), (128, 128), *RECTANGLES])
@each_type
def test_gels(backend, letter, m, n):
    rng = generator("gels", letter, m, n)
    a = normal(rng, letter, m, n)
    for trans in "NTC":
        for way in ways(rng):
            b = normal(rng, letter, max(m, n), int(rng.choice([1, 1, 3, 40])))
            solve(backend, way, a, trans, b)


@pytest.mark.parametrize(("m", "n"), [(9, 3), (3, 9), (250, 70), (70, 250)])
@each_type
def test_all_that_it_leaves_is_lapacks(backend, letter, m, n):
    """The solution of least norm, the residual's last coordinates, and the factors of QR or LQ."""
    rng = generator("same gels", letter, m, n)
    a, b = normal(rng, letter, m, n), normal(rng, letter, max(m, n), 2)
    a += 12 * np.eye(m, n, dtype=a.dtype)  # so that no sign is in doubt
    in_double = a.astype(np.result_type(a, np.float64))
    gels = scipy.linalg.get_lapack_funcs("gels", [in_double])
    for way, trans in zip(ways(rng), "NC", strict=True):
        lapacks_trans = "T" if trans == "C" and letter in "sd" else trans
        factors, x, _ = gels(in_double, b, trans=lapacks_trans)
        call, found = solve(backend, way, a, trans, b)
        judge.check_close(call, "a", found.a, factors)
        judge.check_close(call, "x", found.b[: min(m, n)], x[: min(m, n)])
        judge.check_close(call, "b", found.b, x)


@pytest.mark.sampled
@pytest.mark.parametrize(("m", "n"), [(9, 6), (300, 100), (40, 170)])
@pytest.mark.parametrize("kind", HARD_KINDS)
@each_type
def test_hard_matrices(backend, letter, kind, m, n):
    rng = generator("hard gels", letter, kind, m, n)
    a, b = general(rng, letter, m, n, kind), right_sides(rng, letter, max(m, n), 2, kind)
    for way, trans in zip(ways(rng), "NC", strict=True):
        solve(backend, way, a, trans, b, kind)


@pytest.mark.parametrize(("m", "n", "zeros"), [(5, 3, [0]), (40, 40, [39]), (400, 150, [70, 140])])
@each_type
def test_a_zero_on_the_diagonal_of_r_is_reported(backend, letter, m, n, zeros):
    rng = generator("singular gels", letter, m, n)
    a, b = normal(rng, letter, m, n), normal(rng, letter, m, 2)
    a[:, zeros] = 0
    for way, trans in zip(ways(rng), "NC", strict=True):
        for given in [a, adjoint(a)][: 1 + (m > n)]:
            Call("gels", way, "singular", trans=trans, a=given, b=b).run(backend, zeros[0] + 1)


@pytest.mark.parametrize(("m", "n"), [(5, 3), (3, 5), (200, 70)])
def test_a_matrix_of_zeros_has_the_solution_zero(backend, m, n):
    rng = generator("zero gels", m, n)
    for way, letter in zip(ways(rng), "sz", strict=True):
        a, b = normal(rng, letter, m, n) * 0, normal(rng, letter, max(m, n), 2)
        call = Call("gels", way, "zeros", trans="N", a=a, b=b)
        call.require_equal("b", call.run(backend).b, 0)


@pytest.mark.parametrize(("m", "n"), [(5, 3), (70, 200)])
def test_nan_is_no_failure(backend, m, n):
    rng = generator("nan gels", m, n)
    for way, letter in zip(ways(rng), "dc", strict=True):
        a, b = normal(rng, letter, m, n), normal(rng, letter, max(m, n), 2)
        a[1, 1] = np.nan
        call = Call("gels", way, "nan", trans="N", a=a, b=b)
        call.require(np.isnan(call.run(backend).b[:n]).all(), "x has a number")


@pytest.mark.parametrize(
    ("letter", "m", "n"), [*TALL[::2], ("d", 7, 70_000), ("s", 3000, 1100), ("z", 600, 1500)]
)
def test_large_and_tall(gpu, letter, m, n):
    rng = generator("large gels", letter, m, n)
    a = normal(rng, letter, m, n)
    b = normal(rng, letter, max(m, n), 2)
    b[:m] += a @ normal(rng, letter, n, 2)
    solve(gpu, Way(str(rng.choice(["col", "row"]))), a, "N", b)
