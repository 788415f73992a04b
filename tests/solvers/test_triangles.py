"""trtrs."""

import itertools

import numpy as np
import pytest

from . import judge
from .call import Call, Way, ways
from .matrices import (
    HARD_KINDS,
    SIZES,
    each_type,
    general,
    generator,
    normal,
    operated,
    right_sides,
    triangle,
)


def solve(backend, way, a, b, uplo, trans, diag, kind=""):
    call = Call("trtrs", way, kind, uplo=uplo, trans=trans, diag=diag, a=a, b=b)
    judge.check_solution(call, operated(triangle(a, uplo, diag), trans), call.run(backend).b, b)


def well_conditioned(rng, letter, n):
    a, diagonal = normal(rng, letter, n, n) / n**0.5, normal(rng, letter, n)
    np.fill_diagonal(a, diagonal + diagonal / abs(diagonal))
    return a


@pytest.mark.sampled
@pytest.mark.parametrize("n", [*SIZES[::3], 300])
@each_type
def test_trtrs(backend, letter, n):
    rng = generator("trtrs", letter, n)
    a = well_conditioned(rng, letter, n)
    for uplo, trans in itertools.product("LU", "NTC"):
        for way, diag in zip(ways(rng), rng.permutation(list("NU")).tolist(), strict=True):
            b = normal(rng, letter, n, int(rng.choice([1, 1, 2, 7, 70])))
            solve(backend, way, a, b, uplo, trans, diag)


@pytest.mark.sampled
@pytest.mark.parametrize("n", [13, 200])
@pytest.mark.parametrize("kind", HARD_KINDS)
@each_type
def test_hard_matrices(backend, letter, kind, n):
    rng = generator("hard trtrs", letter, kind, n)
    a = np.linalg.qr(general(rng, letter, n, n, kind), mode="r")
    for way, trans in zip(ways(rng), "NC", strict=True):
        solve(backend, way, a, right_sides(rng, letter, n, 3, kind), "U", trans, "N", kind)


@pytest.mark.parametrize(("n", "zeros"), [(1, [0]), (9, [3, 7]), (300, [299]), (700, [40, 600])])
@each_type
def test_the_first_zero_on_the_diagonal_counts_and_b_is_kept(backend, letter, n, zeros):
    rng = generator("singular trtrs", letter, n, zeros)
    a, b = well_conditioned(rng, letter, n), normal(rng, letter, n, int(rng.choice([1, 40])))
    a[0, 0] = np.nan  # which is no zero
    a[zeros, zeros] = -0.0
    for way, uplo, trans in zip(ways(rng), "LU", rng.permutation(list("NC")).tolist(), strict=True):
        call = Call("trtrs", way, "singular", uplo=uplo, trans=trans, diag="N", a=a, b=b)
        call.run(backend, info=zeros[0] + 1)
        call.assert_unchanged(["b"])
        solve(backend, way, a, b, uplo, trans, "U")


@pytest.mark.parametrize(("letter", "nrhs"), [("s", 300), ("d", 1)])
def test_large(gpu, letter, nrhs):
    rng = generator("large trtrs", letter)
    a, b = well_conditioned(rng, letter, 2100), normal(rng, letter, 2100, nrhs)
    solve(gpu, Way(), a, b, "L", "T", "N")
