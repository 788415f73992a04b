"""Seeded matrices of each kind. A shape may have an axis of items in front."""

import os
import zlib

import numpy as np
import pytest

from .call import DTYPES

SIZES = [1, 2, *(n + step for n in (4, 8, 16, 32, 64, 128, 256, 512) for step in (-1, 0, 1))]
RECTANGLES = [(1, 7), (7, 1), (5, 3), (31, 33), (40, 9), (9, 40), (130, 65), (65, 130), (33, 700)]
RECTANGLES += [(700, 33), (300, 257), (257, 300), (1025, 16), (2100, 130)]
LARGE_ORDERS = [("s", 1024), ("s", 3001), ("d", 1025), ("d", 2560), ("c", 2049), ("z", 1500)]
TALL = [("s", 600_000, 9), ("d", 600_000, 5), ("c", 600_000, 5), ("z", 300_000, 5)]
TALL += [(letter, m, n) for letter in DTYPES for m, n in [(20_000, 70), (70_000, 33)]]
HARD_KINDS = ["graded rows", "graded columns", "ill-conditioned", "tiny", "huge"]

each_type = pytest.mark.parametrize("letter", list(DTYPES))


def generator(*case):
    seed = int(os.environ.get("BLASGPU_TEST_SEED", "0"))
    return np.random.default_rng([seed, zlib.crc32(repr(case).encode())])


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def operated(a, trans):
    return {"N": a, "T": a.swapaxes(-1, -2), "C": adjoint(a)}[trans]


def normal(rng, letter, *shape):
    dtype = np.dtype(DTYPES[letter])
    parts = (*shape[:-1], shape[-1] * (2 if letter in "cz" else 1))
    values = rng.standard_normal(parts, np.finfo(dtype).dtype).view(dtype)
    return values * 0.5**0.5 if letter in "cz" else values


def _orthonormal(rng, letter, m, n):
    return np.linalg.qr(normal(rng, "z" if letter in "cz" else "d", m, n))[0]


def _grades(rng, letter, n):
    return rng.permutation(np.geomspace(1, np.finfo(DTYPES[letter]).eps, n))


def _extreme(letter, kind):
    """The scales of LAPACK's own tests."""
    limits = np.finfo(DTYPES[letter])
    tiny = float(limits.tiny / limits.eps) / 4
    return {"tiny": tiny, "huge": 1 / tiny}.get(kind, 1)


def general(rng, letter, m, n, kind="normal"):
    a, k = normal(rng, letter, m, n), min(m, n)
    if kind == "graded rows":
        a = a * _grades(rng, letter, m)[:, None]
    elif kind == "graded columns":
        a = a * _grades(rng, letter, n)
    elif kind in ("ill-conditioned", "low rank"):
        values = np.geomspace(1, 30 * np.finfo(a.dtype).eps, k)
        values = values if kind == "ill-conditioned" else np.arange(k) <= k // 3
        a = _orthonormal(rng, letter, m, k) * values @ adjoint(_orthonormal(rng, letter, n, k))
    elif kind == "equal columns":
        a = a[:, np.arange(n) % 3]
    elif kind == "ones":
        a = np.ones_like(a)
    return (a * _extreme(letter, kind)).astype(DTYPES[letter])


def right_sides(rng, letter, n, nrhs, kind="normal"):
    """They keep the solution in range."""
    return normal(rng, letter, n, nrhs) * _extreme(letter, kind)


def positive(rng, letter, *shape, kind="normal"):
    n = shape[-1]
    a = normal(rng, letter, *shape, n)
    a = (a + adjoint(a)) / (2 * n) ** 0.5 + np.eye(n, dtype=a.dtype) * (2.1 + 6 / n**0.5)
    if kind.startswith("graded"):
        grades = _grades(rng, letter, n)
        a = a * grades * grades[:, None]
    elif kind == "ill-conditioned":
        q = _orthonormal(rng, letter, n, n)
        a = q * np.geomspace(1, 300 * np.finfo(a.dtype).eps, n) @ adjoint(q)
    elif kind == "kernel":
        points = rng.random(n)
        a = np.exp(-100 * (points - points[:, None]) ** 2) + 0.01 * np.eye(n)
    a = (a * _extreme(letter, kind)).astype(DTYPES[letter])
    return (a + adjoint(a)) / 2


def triangle(a, uplo, diag="N"):
    part = np.tril(a) if uplo == "L" else np.triu(a)
    return np.where(np.eye(a.shape[-1], dtype=bool), 1, part) if diag == "U" else part


def dominant(rng, letter, *shape):
    """Its rows are shuffled, and each column has one pivot with no rival."""
    m, n = shape[-2:]
    a = normal(rng, letter, *shape)
    a += np.eye(m, n, dtype=a.dtype) * (20 + 4 * min(m, n) ** 0.5)
    order = rng.permuted(np.broadcast_to(np.arange(m), shape[:-1]), axis=-1)
    return np.take_along_axis(a, order[..., None], -2)


def reflectors(rng, letter, m, k):
    """In geqrf's format, with NaN where R would be."""
    v = np.tril(normal(rng, letter, m, k), -1) / max(m, 1) ** 0.5
    turn = np.exp(1j * rng.uniform(-1, 1, k)) if letter in "cz" else 1
    tau = (1 + turn) / (1 + (abs(v).astype(float) ** 2).sum(0))
    return np.where(np.tri(m, k, -1, dtype=bool), v, np.nan), tau.astype(v.dtype)
