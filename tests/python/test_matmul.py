"""matmul on host arrays: shapes, layouts, types and errors."""

import itertools

import numpy as np
import pytest
from python.helpers import SMALL, assert_product, assert_ran, factors, normal
from python.storage import STORAGE, padded

from pyblasgpu import last_kernel, matmul


def test_product(backend, sizes, compute):
    a, b = factors(*sizes, compute)
    c = matmul(a, b)
    assert type(c) is np.ndarray and c.dtype == compute and c.flags.c_contiguous
    assert_product(c, a, b, compute=compute)
    assert_ran(backend, sizes, compute)
    np.testing.assert_array_equal(matmul(a, b).view(np.uint8), c.view(np.uint8))


@pytest.mark.parametrize("out_storage", STORAGE)
def test_every_combination_of_storage(backend, out_storage, compute):
    a, b = factors(*SMALL, compute)
    for store_a, store_b in itertools.product(STORAGE.values(), repeat=2):
        out = STORAGE[out_storage](np.full(SMALL[:2], np.nan, compute))
        assert matmul(store_a(a), store_b(b), out=out) is out
        assert_product(out, a, b, compute=compute)
        assert_ran(backend, compute=compute)


@pytest.mark.parametrize("order", "CF")
def test_padding_of_out_is_untouched(backend, sizes, order):
    a, b = factors(*sizes)
    out = padded(np.zeros(sizes[:2], np.float32), order)
    matmul(a, b, out)
    assert_product(out, a, b)
    assert np.isnan(out.base).sum() == out.base.size - out.size
    assert_ran(backend, sizes)


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((4,), (4, 3)),
        ((3, 4), (4,)),
        ((1, 4), (4, 1)),
        ((3, 1), (1, 5)),
        ((2, 3, 4), (2, 4, 5)),
        ((2, 3, 4), (4, 5)),
        ((3, 4), (2, 4, 5)),
        ((2, 1, 3, 4), (6, 4, 5)),
        ((4,), (2, 3, 4, 5)),
        ((2, 3, 5, 4), (4,)),
    ],
)
def test_vectors_and_batches(backend, a_shape, b_shape):
    a, b = normal(*a_shape, seed=1), normal(*b_shape, seed=2)
    assert_product(matmul(a, b), a, b)
    assert_ran(backend)


@pytest.mark.parametrize("step", [1, 3, -1])
def test_vectors_with_steps(backend, step):
    a, x, y = normal(4, 5), normal(15)[::step][:5], normal(12)[::step][:4]
    assert_product(matmul(a, x, out=y), a, x)
    assert_product(matmul(y, a, out=x), y, a)


def test_two_vectors_give_a_scalar(backend):
    x = np.arange(4, dtype=np.float32)
    assert type(matmul(x, x)) is np.float32 and matmul(x, x) == 14
    out = np.zeros((), np.float32)
    assert matmul(x, x, out) is out and out == 14


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [((0, 3), (3, 2)), ((2, 3), (3, 0)), ((2, 0), (0, 3)), ((0,), (0,)), ((0, 2, 3), (3, 4))],
)
def test_empty_shapes(backend, a_shape, b_shape):
    a, b = normal(*a_shape), normal(*b_shape)
    np.testing.assert_array_equal(matmul(a, b), a @ b, strict=True)
    out = np.full(np.shape(a @ b), np.nan, np.float32)
    np.testing.assert_array_equal(matmul(a, b, out), a @ b)


def test_read_only_and_broadcast_inputs(backend):
    a, b = np.broadcast_to(normal(4), (2, 3, 4)), normal(4, 5)
    b.flags.writeable = False
    assert_product(matmul(a, b), a, b)
    assert_product(matmul(b.T.copy(), b), b.T, b)


def test_a_call_of_a_familiar_form_is_still_checked(backend):
    a, b, out = normal(4, 4), normal(4, 4, seed=1), normal(4, 4)
    assert_product(matmul(b, a), b, a)
    assert_product(matmul(a, b), a, b)
    assert_product(matmul(a, b, out), a, b)
    assert_product(matmul(a, b.view(np.int32)), a, b.view(np.int32), compute="float64")
    out.flags.writeable = False
    with pytest.raises(ValueError, match="out is read-only"):
        matmul(b, a, out)
    assert_product(out, a, b)


@pytest.mark.parametrize(
    ("a", "b", "error", "message"),
    [
        (normal(2, 3), normal(4, 2), ValueError, r"a's columns \(3\) must match b's rows \(4\)"),
        (normal(3), normal(4), ValueError, r"a has shape \(3,\) and b has shape \(4,\)"),
        (normal(2, 2, 3), normal(5, 3, 2), ValueError, "do not broadcast"),
        (np.float32(1), normal(2, 2), ValueError, "a is a scalar"),
        (normal(2, 2), np.float32(1), ValueError, "b is a scalar"),
        (normal(2, 3), normal(3, 4), ValueError, r"out has shape \(2, 2\).*\(2, 4\)"),
        (np.ones((2, 2), "g"), normal(2, 2), TypeError, "a is .*long double.* to float64"),
        (normal(2, 2), np.ones((2, 2), "G"), TypeError, "b is .*long double.* to complex128"),
        (normal(2, 2), np.ones((2, 2), "U1"), TypeError, "b must be .* dtype <U1"),
        (np.ones((2, 2), "M8[s]"), normal(2, 2), TypeError, "a must be .* dtype datetime64"),
        (np.ones((2, 2), "m8[s]"), normal(2, 2), TypeError, "a must be .* dtype timedelta64"),
        (np.zeros((2, 2), "V2"), normal(2, 2), TypeError, "a must be a numeric array"),
        (normal(2, 2, dtype="F"), normal(2, 2), TypeError, "out is float32.* a complex64 product"),
        (None, normal(2, 2), TypeError, "a must be a numeric array, not NoneType"),
        (normal(2, 2), "text", TypeError, "b must be a numeric array, not str"),
        (normal(2, 2).astype(object), normal(2, 2), TypeError, "a must be .* dtype object"),
        ([[1], [2, 3]], normal(2, 2), ValueError, "a cannot be used as an array"),
        (normal(2, 2), np.ma.array(normal(2, 2), mask=True), TypeError, "b has masked"),
    ],
)
def test_bad_inputs_are_named_and_leave_out_untouched(a, b, error, message):
    out, kernel = np.full((2, 2), 7, np.float32), last_kernel()
    with pytest.raises(error, match=f"^matmul: .*{message}"):
        matmul(a, b, out=out)
    assert (out == 7).all() and last_kernel() == kernel


@pytest.mark.parametrize(
    ("out", "error", "message"),
    [
        ([[0, 0], [0, 0]], TypeError, "out must be a NumPy or device array, not list"),
        (np.zeros((2, 2), np.int32), TypeError, "out is int32"),
        (np.frombuffer(bytes(16), np.float32).reshape(2, 2), ValueError, "out is read-only"),
    ],
)
def test_bad_outputs(out, error, message):
    with pytest.raises(error, match=message):
        matmul(normal(2, 2), normal(2, 2), out=out)
    assert not np.any(out)


def test_sparse_matrices_are_refused():
    sparse = pytest.importorskip("scipy.sparse")
    with pytest.raises(TypeError, match=r"b is sparse.*toarray"):
        matmul(normal(2, 2), sparse.csr_matrix(normal(2, 2)))
