"""Handles, their modes, and transfers."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cublas.calls import INVALID_VALUE, NOT_INITIALIZED, SUCCESS, DeviceArray, N, call
from numpy.testing import assert_array_equal

PEDANTIC = 2


@pytest.mark.parametrize(
    ("name", "legal", "illegal"),
    [("PointerMode_v2", 1, 2), ("AtomicsMode", 1, -1), ("MathMode", PEDANTIC | 16, 9)],
)
def test_a_mode_is_kept_until_a_legal_one_replaces_it(handle, name, legal, illegal):
    def mode():
        found = np.int32([-1])
        handle.run("Get" + name, found)
        return found[0]

    assert mode() == 0
    handle.run("Set" + name, legal)
    assert (
        handle.status("Set" + name, illegal) == handle.status("Get" + name, None) == INVALID_VALUE
    )
    assert mode() == legal


def test_pedantic_math_is_strict_until_it_is_unset(handle):
    def accuracy():
        return handle.option("accuracy")

    usual = accuracy()
    handle.run("SetMathMode", PEDANTIC)
    assert accuracy() == "strict" != usual
    handle.run("SetMathMode", 0)
    assert accuracy() == usual


def test_no_handle_is_a_status():
    assert call("Sscal_v2", None, 1, np.float32([2]), np.float32([1]), 1) == NOT_INITIALIZED
    assert call("Destroy_v2", None) == NOT_INITIALIZED
    assert call("Create_v2", None) == INVALID_VALUE


def test_a_bad_setting_fails_the_creation_by_name(monkeypatch, capfd):
    monkeypatch.setenv("BLASGPU_ACCURACY", "exact")
    made = ctypes.c_void_p()
    assert call("Create_v2", ctypes.byref(made)) == NOT_INITIALIZED and not made
    assert "BLASGPU_ACCURACY" in capfd.readouterr().err


def test_threads_share_a_handle(handle):
    one, ones = np.float64([1]), DeviceArray(np.ones((8, 8)))
    totals = [DeviceArray(np.zeros((8, 8))) for _ in range(4)]

    def add_products(total):
        for _ in range(200):
            handle.run("Dgemm_v2", N, N, 8, 8, 8, one, ones, 8, ones, 8, one, total, 8)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_products, totals))
    handle.assert_ran()
    assert_array_equal([total.get() for total in totals], 1600)


FORMS = pytest.mark.parametrize("form", ["", "_64", "Async", "Async_64"])
SIZES = pytest.mark.parametrize("size", [1, 2, 3, 4, 8, 12, 16])


def random_bytes(seed, *shape):
    return np.asfortranarray(np.random.default_rng(seed).integers(0, 256, shape, np.uint8))


@FORMS
@SIZES
def test_matrices_cross_with_every_bit_and_spare_the_gaps(backend, form, size):
    source, middle, target = (random_bytes(ld, size, ld, 4) for ld in (5, 3, 7))
    on_device, landed, stream = DeviceArray(middle), target.copy("F"), [None] * ("Async" in form)
    assert call("SetMatrix" + form, 3, 4, size, source, 5, on_device, 3, *stream) == SUCCESS
    assert_array_equal(on_device.get(), source[:, :3])
    assert call("GetMatrix" + form, 2, 4, size, on_device, 3, landed, 7, *stream) == SUCCESS
    target[:, :2] = source[:, :2]
    assert_array_equal(landed, target)


@FORMS
@SIZES
def test_vectors_cross_with_every_bit_and_spare_the_gaps(backend, form, size):
    source, middle, target = (random_bytes(n, size, n) for n in (5, 15, 10))
    on_device, landed, stream = DeviceArray(middle), target.copy("F"), [None] * ("Async" in form)
    assert call("SetVector" + form, 5, size, source, 1, on_device, 3, *stream) == SUCCESS
    middle[:, ::3] = target[:, ::2] = source
    assert_array_equal(on_device.get(), middle)
    assert call("GetVector" + form, 5, size, on_device, 3, landed, 2, *stream) == SUCCESS
    assert_array_equal(landed, target)


@pytest.mark.parametrize(
    ("name", "sizes", "steps", "blamed"),
    [
        ("Vector", (-1, 4), (1, 1), "n is -1"),
        ("Vector", (2, 0), (1, 1), "element_bytes is 0"),
        ("Vector", (2, 4), (1, 0), "incy is 0"),
        ("Matrix", (2, 2, 4), (1, 2), "lda is 1"),
        ("Matrix_64", (2, 2**40, 4), (2, 2**40), "too large"),
    ],
)
def test_a_bad_transfer_is_named_and_moves_nothing(backend, capfd, name, sizes, steps, blamed):
    source, target = DeviceArray(np.ones(4, "f4")), np.zeros(4, "f4")
    assert call("Get" + name, *sizes, source, steps[0], target, steps[1]) == INVALID_VALUE
    assert blamed in capfd.readouterr().err and not target.any()
