"""potrf, potrs and posv. The other triangle holds NaN, and is checked to keep its bits."""

import numpy as np
import pytest

from . import judge
from .call import Call, Way, ways
from .matrices import (
    LARGE_ORDERS,
    SIZES,
    adjoint,
    each_type,
    generator,
    normal,
    positive,
    right_sides,
)


def both_triangles(rng):
    return [(way, uplo) for uplo in "LU" for way in ways(rng)]


def lapacks_factor(a, uplo):
    lower = np.linalg.cholesky(a.astype(np.result_type(a, np.float64))).astype(a.dtype)
    return lower if uplo == "L" else adjoint(lower)


def solve(backend, way, uplo, a, b, kind=""):
    call = Call("posv", way, kind, uplo=uplo, a=a, b=b)
    found = call.run(backend)
    judge.check_cholesky(call, a, found.a, uplo)
    judge.check_solution(call, a, found.b, b)
    return found


@pytest.mark.sampled
@pytest.mark.parametrize("n", SIZES)
@each_type
def test_potrf(backend, letter, n):
    rng = generator("potrf", letter, n)
    a = positive(rng, letter, n)
    for way, uplo in both_triangles(rng):
        call = Call("potrf", way, uplo=uplo, a=a)
        judge.check_cholesky(call, a, call.run(backend).a, uplo)


@pytest.mark.sampled
@pytest.mark.parametrize("n", SIZES)
@each_type
def test_potrs(backend, letter, n):
    rng = generator("potrs", letter, n)
    a = positive(rng, letter, n)
    factors = {uplo: lapacks_factor(a, uplo) for uplo in "LU"}
    for way, uplo in both_triangles(rng):
        b = normal(rng, letter, n, int(rng.choice([1, 1, 2, 7, 33, 130])))
        call = Call("potrs", way, uplo=uplo, a=factors[uplo], b=b)
        judge.check_solution(call, a, call.run(backend).b, b)


@pytest.mark.sampled
@pytest.mark.parametrize("n", SIZES[::2])
@each_type
def test_posv(backend, letter, n):
    rng = generator("posv", letter, n)
    a = positive(rng, letter, n)
    for way, uplo in both_triangles(rng):
        solve(backend, way, uplo, a, normal(rng, letter, n, int(rng.choice([1, 3, 70]))))


@pytest.mark.sampled
@pytest.mark.parametrize("n", [6, 29, 400])
@pytest.mark.parametrize("kind", ["graded", "ill-conditioned", "kernel", "tiny", "huge"])
@each_type
def test_hard_matrices(backend, letter, kind, n):
    rng = generator("hard cholesky", letter, kind, n)
    a, b = positive(rng, letter, n, kind=kind), right_sides(rng, letter, n, 3, kind)
    for way, uplo in zip(ways(rng), rng.permutation(list("LU")), strict=True):
        solve(backend, way, str(uplo), a, b, kind)


@pytest.mark.parametrize("n", [5, 32, 300])
@pytest.mark.parametrize("letter", "cz")
def test_the_imaginary_parts_of_the_diagonal_do_not_count(backend, letter, n):
    rng = generator("imaginary diagonal", letter, n)
    a = positive(rng, letter, n)
    for way, uplo in both_triangles(rng):
        call = Call("potrf", way, uplo=uplo, a=a + 3j * np.eye(n, dtype=a.dtype))
        judge.check_cholesky(call, a, call.run(backend).a, uplo)


@pytest.mark.sampled
@pytest.mark.parametrize(("n", "row"), [(1, 0), (7, 3), (32, 31), (70, 0), (300, 128), (300, 299)])
@pytest.mark.parametrize("fault", ["negative", "zero", "nan", "nan beside", "inf beside"])
@each_type
def test_an_indefinite_matrix_gives_its_leading_factor_and_keeps_b(backend, letter, fault, n, row):
    rng = generator("indefinite", letter, fault, n, row)
    a = positive(rng, letter, n)
    a[-1, -1] = -1  # a later failure, which must not count
    value = {"negative": -1, "zero": 0, "inf beside": np.inf}.get(fault, np.nan)
    if fault == "zero":
        a[row] = a[:, row] = 0
    elif fault.endswith("beside") and row > 0:
        a[row, row // 2] = a[row // 2, row] = value
    else:
        a[row, row] = -abs(value)
    for way, uplo in zip(ways(rng), rng.permutation(list("LU")).tolist(), strict=True):
        solver = Call("posv", way, fault, uplo=uplo, a=a, b=normal(rng, letter, n, 1 + row % 5))
        solver.run(backend, info=row + 1)
        solver.assert_unchanged(["b"])
        call = Call("potrf", way, fault, uplo=uplo, a=a)
        factor = call.run(backend, info=row + 1).a
        if row > 0:
            judge.check_cholesky(call, a[:row, :row], factor[:row, :row], uplo)


@pytest.mark.parametrize("layout", ["col", "row"])
@pytest.mark.parametrize(("letter", "n"), LARGE_ORDERS)
def test_large(gpu, letter, n, layout):
    rng = generator("large cholesky", letter, n, layout)
    kind = "normal" if n != 3001 else "kernel" if layout == "col" else "graded"
    a, b = positive(rng, letter, n, kind=kind), normal(rng, letter, n, 1 if n % 2 else 200)
    solve(gpu, Way(layout), "LU"[n % 2], a, b, kind)
