"""The names that Netlib's testers never call. Small whole numbers make every result exact."""

import ctypes

import numpy as np
import pytest
from compat.calls import TYPES, call_cblas, call_fortran
from compat.netlib import debian_folder

import pyblasgpu

CBLAS_LAYOUTS = {"C": 102, "R": 101}
CBLAS_FLAGS = {"N": 111, "T": 112, "C": 113, "R": 114, "U": 121, "L": 122}
ORDERS = {"C": "F", "R": "C"}  # NumPy's letters for the layouts


def whole_numbers(letter, *shape, seed=0):
    real, imaginary = np.random.default_rng([seed, *shape]).integers(-9, 10, (2, *shape))
    return np.asarray(real + 1j * imaginary if letter in "cz" else real, TYPES[letter], order="F")


def scalars(letter):
    return map(TYPES[letter], (2 - 1j, 3j) if letter in "cz" else (2, -3))


def op(flag, a):
    return {"N": a, "T": a.T, "C": a.conj().T, "R": a.conj()}[flag]


def assert_ran(backend, routine):
    assert pyblasgpu.last_kernel().startswith(f"{backend} {routine} ")


@pytest.mark.parametrize("call", [call_fortran, call_cblas])
@pytest.mark.parametrize("letter", TYPES)
def test_axpby(compat, backend, letter, call):
    x, y, (alpha, beta) = whole_numbers(letter, 10), whole_numbers(letter, 5), scalars(letter)
    expected = alpha * x[::2] + beta * y[::-1]
    call(compat, f"{letter}axpby", 5, alpha, x, 2, beta, y, -1)
    np.testing.assert_array_equal(y[::-1], expected)
    assert_ran(backend, f"{letter}axpby")


@pytest.mark.parametrize("call", [call_fortran, call_cblas])
@pytest.mark.parametrize("letter", "cz")
def test_complex_vectors_take_a_real_rotation(compat, backend, letter, call):
    x, y = whole_numbers(letter, 5), whole_numbers(letter, 5, seed=1)
    c, s = np.array([2, 3], x.real.dtype)
    expected, name = [c * x + s * y, c * y - s * x], {"c": "csrot", "z": "zdrot"}[letter]
    call(compat, name, 5, x, 1, y, 1, c, s)
    np.testing.assert_array_equal([x, y], expected)
    assert_ran(backend, name)


@pytest.mark.parametrize("call", [call_fortran, call_cblas])
@pytest.mark.parametrize("name", ["gemmtr", "gemmt"])
@pytest.mark.parametrize("letter", TYPES)
def test_gemmtr(compat, backend, letter, name, call):
    a, b, c = (whole_numbers(letter, *shape) for shape in [(3, 4), (5, 4), (6, 4)])
    alpha, beta = scalars(letter)
    expected = c.copy()
    expected[:4] = np.tril(alpha * op("C", a) @ b[:3] + beta * c[:4]) + np.triu(c[:4], 1)
    flags = "LCN" if call is call_fortran else [CBLAS_LAYOUTS["C"], *map(CBLAS_FLAGS.get, "LCN")]
    call(compat, letter + name, *flags, 4, 3, alpha, a, 3, b, 5, beta, c, 6)
    np.testing.assert_array_equal(c, expected)
    assert_ran(backend, f"{letter}gemmtr")


@pytest.mark.parametrize("call", [call_fortran, call_cblas])
@pytest.mark.parametrize("layout", ORDERS)
@pytest.mark.parametrize("letter", TYPES)
def test_omatcopy(compat, backend, letter, layout, call):
    a, (alpha, _) = np.asarray(whole_numbers(letter, 2, 3), order=ORDERS[layout]), scalars(letter)
    for trans in "NTCR":
        expected = alpha * op(trans, a)
        b = np.full(expected.shape, np.nan, a.dtype, ORDERS[layout])
        lda, ldb = (max(x.strides) // x.itemsize for x in (a, b))
        numbers = CBLAS_LAYOUTS[layout], CBLAS_FLAGS[trans]
        flags = layout + trans if call is call_fortran else numbers
        call(compat, f"{letter}omatcopy", *flags, 2, 3, alpha, a, lda, b, ldb)
        np.testing.assert_array_equal(b, expected)
        assert_ran(backend, f"{letter}omatcopy")


@pytest.fixture(scope="module")
def lapack():
    path = debian_folder("lapack") / "liblapack.so.3"
    if not path.exists():
        pytest.skip("needs the reference LAPACK (Debian: liblapack3)")
    return ctypes.CDLL(str(path))


@pytest.mark.parametrize("uplo", "UL")
@pytest.mark.parametrize("family", ["syr", "spr", "spmv"])
@pytest.mark.parametrize("letter", "cz")
def test_complex_symmetric_routines_match_lapacks(compat, lapack, backend, letter, family, uplo):
    """LAPACK calls these itself, and gets ours when this library comes first."""
    x, packed, (alpha, beta) = whole_numbers(letter, 8), whole_numbers(letter, 10), scalars(letter)

    def result(call, library, *flags):
        output = whole_numbers(letter, 20)
        rest = {"syr": (x, -2, output, 5), "spr": (x, -2, output)}
        rest["spmv"] = packed, x, -2, beta, output, 3
        call(library, letter + family, *flags, 4, alpha, *rest[family])
        return output

    expected = result(call_fortran, lapack, uplo)
    np.testing.assert_array_equal(result(call_fortran, compat, uplo), expected)
    flags = CBLAS_LAYOUTS["C"], CBLAS_FLAGS[uplo]
    np.testing.assert_array_equal(result(call_cblas, compat, *flags), expected)
    assert_ran(backend, letter + family)
