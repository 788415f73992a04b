"""The type that matmul computes in, and outputs of other types."""

import itertools

import numpy as np
import pytest
from python.helpers import SMALL, assert_product, assert_ran, factors, integers, type_named
from python.storage import half_a_step_apart, swapped

from pyblasgpu import asarray, matmul

CODES = "?bBhHiIlLefdFD"


@pytest.mark.parametrize("place", [np.asarray, asarray], ids=["host", "device"])
def test_every_pair_promotes_as_in_numpy(backend, place):
    for a_code, b_code in itertools.product(CODES, repeat=2):
        a, b = integers(3, 4, dtype=a_code), integers(4, 5, dtype=b_code)
        expected = a @ b
        result = matmul(place(a), place(b))
        np.testing.assert_array_equal(asarray(result).get(), expected, strict=True)
        if expected.dtype.kind in "fc":
            assert_ran(backend, compute=expected.dtype)


def test_integers_that_promote_to_double_do_not_pass_through_single_precision(backend):
    assert matmul(np.int64([2**52 + 1]), np.uint64([1])) == 2**52 + 1


def test_lists(backend):
    np.testing.assert_array_equal(matmul([[1, 2]], [[3], [4]]), np.array([[11]]), strict=True)
    assert type(matmul([1j, 2], (1j, 3))) is np.complex128 and matmul([1j, 2], (1j, 3)) == 5


def test_a_real_factor_beside_a_complex_one(backend, sizes):
    a, b = factors(*sizes, "D")
    assert_product(matmul(a.imag, b), a.imag, b, compute="complex128")
    assert_ran(backend, sizes, "complex128")


def test_out_follows_same_kind_casting(backend, compute):
    a, b = integers(3, 4, dtype=compute), integers(4, 5, dtype=compute)
    exact = a.astype(complex) @ b.astype(complex)
    for code in CODES + "gG":
        out = np.ones((3, 5), code)
        if out.dtype.kind == "c" or (out.dtype.kind == "f" and compute.kind != "c"):
            np.testing.assert_array_equal(matmul(a, b, out), exact)
            assert_ran(backend, compute=compute)
        else:
            with pytest.raises(TypeError, match=f"out is {out.dtype}.* hold a {compute} product"):
                matmul(a, b, out)
            assert (out == 1).all()


@pytest.mark.parametrize("half", ["float16", "bfloat16"])
@pytest.mark.parametrize("store", [np.asarray, swapped, asarray], ids=["host", "swapped", "device"])
def test_a_float32_out_gets_the_unrounded_sums_of_halves(backend, sizes, half, store):
    a, b = factors(*sizes, type_named(half))
    out = matmul(store(a), store(b), store(np.zeros(sizes[:2], np.float32)))
    assert_ran(backend, sizes, half)
    assert_product(asarray(out).get(), a, b)


@pytest.mark.parametrize(
    ("compute", "output", "tiny"), [("f2", "f2", 2.0**-12), ("f8", "f4", 2.0**-30)]
)
def test_a_narrow_out_never_holds_partial_sums(backend, block_bytes, compute, output, tiny):
    a, out = np.zeros((1, 100_000), compute), np.ones((1, 1), output)
    a[0, 0], a[0, 50_000], a[0, -1] = 1, tiny, -1
    assert matmul(swapped(a), np.ones_like(a).T, out)[0, 0] == tiny


@pytest.mark.parametrize(("code", "part"), [("F", "float32"), ("D", "float64")])
def test_parts_of_complex_arrays(backend, code, part):
    (a, b), out = factors(*SMALL, code), np.full(SMALL[:2], 7, code)
    matmul(a.real, b.imag, out.imag)
    assert_product(out.imag, a.real, b.imag, compute=part)
    assert (out.real == 7).all()
    assert_ran(backend, compute=part)


@pytest.mark.parametrize("compute", ["complex64", "complex128"])
def test_complex_strides_that_are_no_whole_elements(backend, compute):
    a, b, out = map(half_a_step_apart, (*factors(*SMALL, compute), np.zeros(SMALL[:2], compute)))
    assert_product(matmul(a, b, out), a, b, compute=compute)
    assert not out.base["tag"].any()
