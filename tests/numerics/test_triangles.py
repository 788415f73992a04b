"""Level 3 with a triangle, on the data and in the mode that take the tensor cores off their usual
path. tests/routines covers the rest."""

import numpy as np
import pytest
from numerics.datasets import kernel_matrix
from numerics.kernels import generation

import pyblasgpu
from pyblasgpu import blas

N = 2300
U = 2.0**-24


def normal(seed, dtype=np.float32):
    parts = np.random.default_rng(seed).standard_normal((2, N, N), np.float32)
    return np.asfortranarray(parts[0] + 1j * parts[1] if dtype == np.complex64 else parts[0])


def wide_range(seed):
    """A few rows and columns hold exponents too far apart for split precision."""
    x, rng = normal(seed), np.random.default_rng(seed)
    x[::700] *= np.exp2(rng.integers(-30, 30, x[::700].shape))
    x[:, ::900] *= np.exp2(rng.integers(-30, 0, x[:, ::900].shape))
    return x


def scaled_error(result, a, b, where=True):
    a, b = (x.astype(np.result_type(x, np.float64)) for x in (a, b))
    return np.max(abs(result - a @ b) / (abs(a) @ abs(b)), where=where, initial=0)


def triangle(lower):
    return np.tri(N, dtype=bool) if lower else np.tri(N, dtype=bool).T


@pytest.mark.parametrize("lower", [0, 1])
def test_syrk_mends_hard_tiles(split_gpu, lower):
    a, stored = wide_range(1), triangle(lower)
    a[1000, 5] = np.inf
    c = blas.ssyrk(1, a, c=np.full((N, N), 7, np.float32), lower=lower)
    assert "ssyrk split-fp16" in pyblasgpu.last_kernel()
    assert 0 < pyblasgpu.last_fallback() < 1
    infinite = np.add.outer(np.arange(N) == 1000, np.arange(N) == 1000)
    assert np.array_equal(np.isinf(c), infinite & stored)
    assert np.all(c[~stored] == 7)
    a[1000, 5] = 0
    assert scaled_error(c, a, a.T, stored & ~infinite) <= 32 * U


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("lower", [0, 1])
def test_trmm_mends_hard_tiles(split_gpu, lower, side):
    a, b = wide_range(2), wide_range(3)
    c = blas.strmm(1, a, b, side=side, lower=lower)
    assert "strmm " in pyblasgpu.last_kernel()
    with pyblasgpu.options(accuracy="strict"):
        plain = blas.strmm(1, a, b, side=side, lower=lower)
    a = np.where(triangle(lower), a, 0)
    ours, in_fp32 = (scaled_error(x, *((b, a) if side else (a, b))) for x in (c, plain))
    assert ours <= min(max(2 * in_fp32, 32 * U), (N + 32) * U)


@pytest.mark.parametrize("lower", [0, 1])
def test_level_3_takes_the_wide_format(split_gpu, lower):
    a, stored = kernel_matrix(np.random.default_rng(0), N, N, 0.1), triangle(lower)
    assert scaled_error(blas.ssymm(1, a, a, lower=lower), a, a) <= 32 * U
    assert pyblasgpu.last_fallback() == 1
    c = blas.ssyrk(1, a, c=np.full((N, N), 7, np.float32), lower=lower)
    assert pyblasgpu.last_fallback() == 1
    assert np.all(c[~stored] == 7) and scaled_error(c, a, a, stored) <= 32 * U
    large = a * np.float32(2.0**60)  # so that the shortest sums do not underflow
    c = blas.strmm(1, large, large, lower=lower)
    assert pyblasgpu.last_fallback() > 0
    assert scaled_error(c, np.where(stored, large, 0), large) <= 32 * U


def test_trmm_with_an_identity_is_exact(split_gpu):
    b = normal(4)
    assert np.array_equal(blas.strmm(1, np.zeros((N, N), np.float32), b, diag=1), b)
    assert pyblasgpu.last_kernel().startswith("cuda strmm")


@pytest.mark.parametrize("lower", [0, 1])
@pytest.mark.parametrize(("update", "dtype"), [("ssyrk", np.float32), ("cherk", np.complex64)])
def test_fast_rank_update_keeps_to_its_triangle(split_gpu, update, dtype, lower):
    a, stored = normal(5, dtype), triangle(lower)
    with pyblasgpu.options(accuracy="fast"):
        c = getattr(blas, update)(1, a, c=np.full((N, N), 7, dtype), lower=lower)
    elsewhere = "split-fp16" if update == "cherk" else "mma-tf32"
    method = "wgmma-tf32" if generation(split_gpu) == "sm90" else elsewhere
    assert f"{update} {method}" in pyblasgpu.last_kernel()
    assert np.all(c[~stored] == 7) and not c.diagonal().imag.any()
    assert scaled_error(c, a, a.conj().T, stored) <= 2.0**-10 + (N + 32) * U


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("lower", [0, 1])
def test_fast_trmm_skips_only_zeros(split_gpu, lower, side):
    a, b = normal(6), normal(7)
    with pyblasgpu.options(accuracy="fast"):
        c = blas.strmm(1, a, b, side=side, lower=lower)
    assert pyblasgpu.last_kernel().startswith("cuda strmm")
    a = np.where(triangle(lower), a, 0)
    assert scaled_error(c, *((b, a) if side else (a, b))) <= 2.0**-9 + (N + 32) * U
