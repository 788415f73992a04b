"""Level 2 with vectors that would overrun OpenBLAS's buffer of 32 MB, which it does not check."""

import itertools

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import ffi, lib

from .marked import succeed

ROW_MAJOR, COL_MAJOR, UPPER, LOWER, NON_UNIT, UNIT = 101, 102, 121, 122, 131, 132
OPS = {111: np.asarray, 112: np.transpose, 113: lambda a: a.conj().T}
DTYPES = {"d": np.float64, "z": np.complex128}
HEAD, WIDTH = 9, 2


def call(name, *arguments):
    def passed(x):
        x = np.array([x]) if isinstance(x, complex) else x
        return ffi.from_buffer("double[]", x) if isinstance(x, np.ndarray) else x

    with pyblasgpu.options(backend="cpu"):
        succeed(getattr(lib, f"blasgpu_{name}")(ffi.NULL, *map(passed, arguments)))
    return pyblasgpu.last_kernel()


class LongBand:
    """A band of ones, but for a leading block that meets all of x that is not 0."""

    def __init__(self, letter, vector_bytes=11 << 20):
        self.dtype, self._random = DTYPES[letter], np.random.default_rng(0)
        self.n = vector_bytes // np.dtype(self.dtype).itemsize
        self.cells = np.ones((self.n, 2 * WIDTH), self.dtype)
        self.alpha, self.beta = (2.0, -3.0) if letter == "d" else (2 - 1j, 1j)

    def draw(self, *shape):
        real, imaginary = self._random.integers(1, 4, (2, *shape))
        return (real + 1j * imaginary if self.dtype == np.complex128 else real).astype(self.dtype)

    def store(self, layout, below, above):
        head = np.triu(np.tril(self.draw(HEAD, HEAD), above), -below)
        runs, before = (head, below) if layout == ROW_MAJOR else (head.T, above)
        self.cells[: HEAD + WIDTH] = 0
        self.cells[HEAD : HEAD + WIDTH, before] = 1
        for run, place in zip(*np.nonzero(runs), strict=True):
            self.cells[run, before + place - run] = runs[run, place]
        return head

    def store_triangle(self, layout, uplo):
        return self.store(layout, *((WIDTH, 0) if uplo == LOWER else (0, WIDTH)))

    def vector(self, head):
        x = np.zeros(self.n, self.dtype)
        x[:HEAD] = head
        return x

    def check(self, x, head):
        np.testing.assert_allclose(x[:HEAD], head, rtol=1e-9)
        assert not x[HEAD:].view(np.float64).any()

    def check_product(self, name, flags, matrix):
        x, y = self.vector(self.draw(HEAD)), self.vector(self.draw(HEAD))
        expected = self.alpha * matrix @ x[:HEAD] + self.beta * y[:HEAD]
        kernel = call(name, *flags, self.alpha, self.cells, 2 * WIDTH, x, 1, self.beta, y, 1)
        assert kernel == f"cpu {name} loop"
        self.check(y, expected)


@pytest.mark.parametrize("letter", DTYPES)
def test_band_products(letter):
    band = LongBand(letter)
    for layout in (ROW_MAJOR, COL_MAJOR):
        for trans, op in OPS.items():
            flags = (layout, trans, band.n, band.n - 1, 1, WIDTH)
            band.check_product(f"{letter}gbmv", flags, op(band.store(layout, 1, WIDTH)))
        for uplo in (UPPER, LOWER):
            triangle = band.store_triangle(layout, uplo)
            whole = triangle + triangle.conj().T - np.diag(triangle.diagonal().real)
            band.check_product(
                "dsbmv" if letter == "d" else "zhbmv", (layout, uplo, band.n, WIDTH), whole
            )


@pytest.mark.parametrize("letter", DTYPES)
def test_band_triangles(letter):
    band = LongBand(letter)
    for flags in itertools.product((ROW_MAJOR, COL_MAJOR), (UPPER, LOWER), OPS, (NON_UNIT, UNIT)):
        layout, uplo, trans, diag = flags
        triangle, head = band.store_triangle(layout, uplo), band.draw(HEAD)
        if diag == UNIT:
            np.fill_diagonal(triangle, 1)
        x = band.vector(head)
        for name, expected in (("tbmv", OPS[trans](triangle) @ head), ("tbsv", head)):
            kernel = call(letter + name, *flags, band.n, WIDTH, band.cells, 2 * WIDTH, x, 1)
            assert kernel == f"cpu {letter}{name} loop"
            band.check(x, expected)


@pytest.mark.parametrize("layout", [ROW_MAJOR, COL_MAJOR])
@pytest.mark.parametrize(("letter", "ger"), [("d", "dger"), ("z", "zgeru")])
def test_vectors_with_gaps(letter, ger, layout):
    dtype, one = DTYPES[letter], 1.0 if letter == "d" else 1 + 0j
    n = (40 << 20) // np.dtype(dtype).itemsize
    x, a, single = np.arange(n).astype(dtype), np.zeros(n, dtype), np.ones(1, dtype)
    (m, cols), vectors = (
        ((n, 1), (x, -1, single, 1)) if layout == COL_MAJOR else ((1, n), (single, 1, x, -1))
    )
    call(ger, layout, m, cols, one, *vectors, a, n)
    assert np.array_equal(a, x[::-1])
    trans = 111 if layout == COL_MAJOR else 112
    call(f"{letter}gemv", layout, trans, m, cols, one, a, n, single, 1, one, x, -1)
    assert np.array_equal(x, 2 * a[::-1])
