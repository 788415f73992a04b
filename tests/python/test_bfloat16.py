"""bfloat16, with and without the package ml_dtypes."""

import sys

import numpy as np
import pytest
from python.helpers import SMALL, assert_product, assert_ran, factors, integers, traced, type_named
from python.producers import CudaInterface, DLPack

from pyblasgpu import as_pinned, asarray, copysign, matmul, pinned_empty, signbit
from pyblasgpu._core import bfloat16 as _bfloat16


@pytest.fixture
def without_ml_dtypes(monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    _bfloat16.bfloat16.cache_clear()
    yield
    _bfloat16.bfloat16.cache_clear()


@pytest.fixture(params=["with ml_dtypes", "without ml_dtypes"])
def dtype_of_get(request):
    if request.param == "with ml_dtypes":
        return type_named("bfloat16")
    request.getfixturevalue("without_ml_dtypes")
    return np.dtype(np.float32)


def test_product_through_dlpack(backend, dtype_of_get, sizes):
    left, right = (asarray(x, "bfloat16") for x in factors(*sizes))
    c = matmul(DLPack(left), DLPack(right))
    assert_ran(backend, sizes, "bfloat16")
    assert c.dtype == left.dtype and c.dtype.itemsize == 2 and "dtype=bfloat16," in repr(c)
    assert c.get().dtype == as_pinned(c).dtype == dtype_of_get
    assert_product(asarray(DLPack(c)).get(), left.get(), right.get(), compute="bfloat16")


def test_promotion(backend, dtype_of_get):
    a = integers(3, 4)
    expected = {"?bB": "bfloat16", "hHef": "float32", "iIlLd": "float64"}
    for codes, compute in {**expected, "F": "complex64", "D": "complex128"}.items():
        for b in (integers(4, 5, dtype=code) for code in codes):
            for c in (asarray(a, "bfloat16") @ b, (b.T @ asarray(a.T, "bfloat16")).T):
                assert f"dtype={compute}," in repr(c)
                np.testing.assert_array_equal(c.get().astype(complex), a @ b)
                assert_ran(backend, compute=compute)


def test_an_out_of_bfloat16_takes_only_real_products(backend, dtype_of_get):
    (a, b), out = factors(*SMALL, np.float64), asarray(np.zeros(SMALL[:2]), "bfloat16")
    with pytest.raises(TypeError, match="out is bfloat16, which cannot hold a complex128"):
        matmul(a, 1j * b, out)
    assert not out.get().any()
    assert_product(matmul(a, b, out).get(), a, b, compute="bfloat16")


def test_the_cuda_interface_has_no_name_for_it_so_the_owner_tells(backend, dtype_of_get):
    bits = np.uint16([0x3F80, 0xC040])
    producer = CudaInterface(bits, typestr="<V2")
    producer.dtype = "torch.bfloat16"
    assert asarray(producer).get().tolist() == [1, -3]


def test_the_cuda_interface_gives_two_plain_bytes(gpu, dtype_of_get):
    assert asarray([1], "bfloat16").__cuda_array_interface__["typestr"] == "<V2"


def test_own_conversion_rounds_once_to_the_nearest(backend, without_ml_dtypes):
    """Every finite positive value, the ties between them, and the doubles next to each tie."""
    values = (np.arange(0x7F80, dtype=np.uint32) << 16).view(np.float32).astype(float)
    below, above = values[:-1], values[1:]
    ties, even = (below + above) / 2, np.where(np.arange(len(below)) % 2, above, below)
    special = np.array([np.inf, np.nan, 3.4e38])
    given = np.concatenate([values, ties, np.nextafter(ties, 0), np.nextafter(ties, 9e99), special])
    expected = np.concatenate([values, even, below, above, [np.inf, np.nan, np.inf]])
    for sign in (1, -1):
        np.testing.assert_array_equal(asarray(sign * given, "bfloat16").get(), sign * expected)


def test_own_conversion_makes_no_full_size_temporary(backend, without_ml_dtypes, block_bytes):
    x = integers(1000, 1000)
    array, peak = traced(asarray, x, "bfloat16")
    assert peak < x.nbytes / 4
    np.testing.assert_array_equal(asarray(array, np.int8).get(), x)


def test_host_arrays_need_ml_dtypes(without_ml_dtypes):
    with pytest.raises(TypeError, match=r"pinned_empty: .*unless ml_dtypes is installed"):
        pinned_empty(3, "bfloat16")


@pytest.mark.parametrize("name", ["float16", "bfloat16"])
def test_a_nan_of_a_half_type_keeps_its_sign(backend, name):
    x = asarray(np.array([0xFFFF, 0x7FFF], np.uint16).view(type_named(name)))
    assert signbit(x).get().tolist() == [True, False]
    assert signbit(copysign(x, x[::-1])).get().tolist() == [False, True]
