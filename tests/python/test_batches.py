"""Batches: that each is one call of the core, and outputs that overlap their inputs."""

import numpy as np
import pytest
from python.helpers import assert_product, assert_ran, core_calls, integers, normal, traced
from python.storage import swapped

from pyblasgpu import asarray, matmul

PLACES = pytest.mark.parametrize("place", [np.asarray, asarray], ids=["host", "device"])
A, B = normal(6, 4, 2, 3, 5), normal(6, 4, 2, 5, 7)
FOLDS = {
    "packed": (A, B),
    "ones between": (A[:, None, :, None], B[:, None, :, None]),
    "reversed": (A[::-1, ::-1, ::-1], B),
    "transposed matrices": (B.swapaxes(3, 4), A.swapaxes(3, 4)),
    "shared b": (A, B[0, 0, 0]),
    "shared b, rows apart": (A[..., :2, :], B[0, 0, 0]),
    "b shared along the last axes": (A, B[:, :1, :1]),
    "shared a": (A[0, 0, 0], B),
    "rows times shared b": (A[..., :1, :], B[0, 0, 0]),
    "shared a times columns": (A[0, 0, 0], B[..., :1]),
    "shared vector": (A, B[0, 0, 0, :, 0]),
    "b shared along the first axis": (A, B[0]),
    "sliced": (A[:, :2], B[:, :2]),
    "outer, longest first": (A[:, :1, :1], B[0, 0]),
    "outer, longest last": (A[:2, :1, :1], B[0]),
}


@pytest.mark.parametrize("case", FOLDS)
def test_a_batch_is_one_call(backend, capfd, case):
    a, b = FOLDS[case]
    c, lines = core_calls(capfd, matmul, a, b)
    assert_product(c, a, b)
    assert len(lines) == 1 and f": {backend} sgemm " in lines[0], lines


def test_axes_fold_in_any_order(backend, capfd):
    a, b, out = (x.transpose(2, 0, 1, 3, 4) for x in (A, B, normal(6, 4, 2, 3, 7)))
    assert len(core_calls(capfd, matmul, a, b, out)[1]) == 1
    assert_product(out, a, b)


@PLACES
def test_a_million_tiny_matrices_are_one_call(backend, capfd, place):
    # Windows into short rows of data, which keep the inputs small.
    windows = np.lib.stride_tricks.sliding_window_view(integers(10**6 + 63, dtype=np.int8), 64)
    a, b = windows.reshape(1000, 1000, 8, 8), integers(8, 8)
    out = place(np.empty(a.shape, np.float32))
    (_, peak), lines = core_calls(capfd, traced, matmul, b, a, out)
    assert len(lines) == 1 and peak < 100_000
    assert_ran(backend)
    sample = np.s_[::37, ::111]
    np.testing.assert_array_equal((out.get() if place is asarray else out)[sample], b @ a[sample])


@PLACES
@pytest.mark.parametrize("sizes", [(500, 8, 8, 8), (70, 31, 17, 23), (3, 130, 150, 70)], ids=str)
def test_every_type(backend, compute, place, sizes):
    count, m, n, k = sizes
    a, b = normal(count, m, k, dtype=compute), normal(count, k, n, seed=1, dtype=compute)
    for left, right in ((a, b), (a[0], b), (a, b[0])):
        c = asarray(matmul(place(left), place(right))).get()
        assert_product(c, left, right, compute=compute)
        assert_ran(backend, compute=compute)


def test_converted_items_go_many_at_a_time(backend, capfd, block_bytes):
    a, b, out = map(swapped, (normal(8, 8), normal(4096, 8, 8), normal(4096, 8, 8)))
    (_, peak), lines = core_calls(capfd, traced, matmul, a, b, out)
    assert len(lines) == b.nbytes // block_bytes and peak < b.nbytes / 4
    assert_product(out, a, b)


# Each gives a, b and out from two arrays of 6 x 5 matrices.
OVERLAPS = {
    "in place": lambda x, y: (x, y, x),
    "squares": lambda x, y: (x, x, x),
    "later items": lambda x, y: (x[:-1], y[1:], x[1:]),
    "earlier items": lambda x, y: (y[1:], x[1:], x[:-1]),
    "reversed": lambda x, y: (x[::-1, ::-1], y, x),
    "shared b": lambda x, y: (y, x[0, 0], x),
    "stacked rows": lambda x, y: (x[:-1], y[0, 0], x[1:]),
    "several calls": lambda x, y: (x[:, :1], x[0], x),
    "several calls in place": lambda x, y: (x, y[0], x),
}


@pytest.mark.parametrize("store", [np.array, swapped], ids=["plain", "swapped"])
@pytest.mark.parametrize("case", OVERLAPS)
def test_all_inputs_are_read_as_they_were(backend, block_bytes, store, case):
    x, y = (store(normal(6, 5, 20, 20, seed=seed, dtype="d")) for seed in (1, 2))
    a, b, out = OVERLAPS[case](x, y)
    left, right = a.copy(), b.copy()
    for _ in range(2):  # the second call is of a familiar form
        x[...] = normal(6, 5, 20, 20, seed=1, dtype="d")
        assert_product(matmul(a, b, out), left, right, compute="float64")


def test_an_array_may_be_squared_in_place(backend):
    a = normal(300, 9, 9)
    x = asarray(a)
    assert_product(matmul(x, x.mT, x).get(), a, a.swapaxes(1, 2))
