"""Arrays of more than 2^31 elements, sizes that no machine has, and the growth of memory."""

import math

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from python.helpers import assert_ran, integers, traced
from python.producers import CudaInterface
from python.storage import swapped

import pyblasgpu
from pyblasgpu import asarray, blas, dot, empty, matmul, memory_info, norm, pinned_empty, zeros

SIDE = 46341
LENGTH = SIDE**2
# All else is 0. The largest lies beyond 2^31, where an index of 32 bits wraps.
MARKS = {0: 3, 2**30 + 1: -5, 2**31 - 1: 7, 2**31 + 5: -11, LENGTH - 1: 9}
SQUARES = sum(value**2 for value in MARKS.values())


def require_free(gigabytes):
    if memory_info().free_bytes < gigabytes * 1e9:
        pytest.skip(f"needs {gigabytes} GB of free memory")


def marked(x):
    for index, value in MARKS.items():
        x[index] = value
    return x


def host(x):
    return x.get() if isinstance(x, pyblasgpu.Array) else x


def assert_reads_the_marks(backend, x, place):
    assert dot(x, x) == SQUARES and pyblasgpu.last_kernel().startswith(backend)
    assert blas.isamax(x) == 2**31 + 5
    assert blas.sasum(x, offx=2**31) == 11 + 9

    factor, expected = integers(SIDE, 2) + 1, np.zeros((SIDE, 2), np.int64)
    for index, value in MARKS.items():
        expected[index // SIDE] += value * factor[index % SIDE].astype(np.int64)
    matrix = (
        asarray(x)._view((SIDE, SIDE), (4 * SIDE, 4)) if place is asarray else x.reshape(SIDE, -1)
    )
    np.testing.assert_array_equal(host(matmul(matrix, place(factor))), expected)
    assert_ran(backend)
    if backend == "cpu":
        return  # each pass takes it seconds
    assert float(norm(x)) == pytest.approx(math.sqrt(SQUARES), rel=1e-6)
    column = place(factor[:, 0].copy())
    np.testing.assert_array_equal(host(blas.sgemv(1, matrix.T, column, trans=1)), expected[:, 0])


def assert_slices_reach_the_marks(x):
    assert x.size == len(x) == LENGTH and x.nbytes == 4 * LENGTH
    assert [x[index].item() for index in MARKS] == list(MARKS.values()) and x[-1] == 9
    assert x[:: 2**31 + 5].get().tolist() == [3, -11]
    assert (x[:: -(LENGTH - 1)] * 2).get().tolist() == [18, 6]
    x[2**31 - 1 :: 6][:2] -= 1
    assert x[2**31 - 2 : 2**31 + 6].get().tolist() == [0, 6, 0, 0, 0, 0, 0, -12]


def test_a_huge_host_array(backend):
    """Its pages take no memory until they are written."""
    require_free(9)
    x = marked(np.zeros(LENGTH, np.float32))
    with pyblasgpu.options(memory_limit="2G"):
        assert_reads_the_marks(backend, x, np.asarray)
    assert_slices_reach_the_marks(asarray(CudaInterface(x)))


def test_a_huge_device_array(gpu):
    require_free(20)
    try:
        x = marked(zeros(LENGTH, np.float32))
        assert_reads_the_marks(gpu, x, asarray)
        assert norm(x, np.inf) == 11
        y = x + 1
        assert [y[i].item() for i in (*MARKS, 2**31)] == [*(v + 1 for v in MARKS.values()), 1]
        y -= 1
        y *= x
        assert pyblasgpu.axpy_dot(2, x, y, x) == sum(v**3 + 2 * v**2 for v in MARKS.values())
        assert norm(y, 1) == sum(abs(v**2 + 2 * v) for v in MARKS.values())
        assert_slices_reach_the_marks(x)
    finally:
        x = y = None
        pyblasgpu.release_workspace()


def endless(*shape):
    return as_strided(np.ones(1, np.float32), shape, (0,) * len(shape))


@pytest.mark.parametrize("side", [2**25, 2**31, 2**40])
def test_what_no_machine_can_hold_is_refused(backend, side):
    before, column, row = memory_info().allocated_bytes, endless(side, 1), endless(1, side)
    lent_column, lent_row = asarray(CudaInterface(column)), asarray(CudaInterface(row))
    for call in [
        lambda: zeros((side, side)),
        lambda: empty((side, side), "bfloat16", "F"),
        lambda: pinned_empty((side, side)),
        lambda: lent_column @ lent_row,
        lambda: lent_column + lent_row,
        lambda: zeros(3)[as_strided(np.ones(1, int), (2**50,), (0,))],
        lambda: matmul(column, row),
        lambda: dot(column, row),
        lambda: blas.sgemm(1, column, row),
        lambda: blas.sgemm(1, lent_column, lent_row),
    ]:
        # Where the bytes overflow, NumPy has a ValueError.
        with pytest.raises((MemoryError, ValueError), match=r"memory|allocate|too big|would need"):
            call()
    assert memory_info().allocated_bytes <= before


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_a_sum_that_would_not_end_is_refused_along_any_axis(backend, axis):
    with pytest.raises(ValueError, match="1099511627776 terms"):
        asarray(CudaInterface(endless(2**20, 2**20))).sum(axis)


@pytest.mark.parametrize("shape", [(0, 2**40, 2**40), (2**63, 0), (1,) * 65, range(2**40)])
def test_impossible_shapes_of_few_elements(shape):
    with pytest.raises(ValueError, match="shape"):
        zeros(shape)


def test_ten_times_the_rows_need_no_more_host_memory(backend, block_bytes):
    def extra_bytes(rows):
        a, b, out = integers(rows, 64), integers(64, 8), np.empty((rows, 8), np.float32)
        x, y, odd, resident = a.ravel(), a.ravel().copy(), swapped(a), asarray(a)
        calls = [
            lambda: matmul(a, b, out),
            lambda: matmul(odd, b, out),
            lambda: dot(x[::-2], y[::2]),
            lambda: norm(a),
            lambda: blas.saxpy(x, y),
            lambda: blas.sgemv(1, a, x[:rows], trans=1),
            lambda: resident.__iadd__(resident),
        ]
        peaks = [traced(call)[1] for call in calls * 2][len(calls) :]  # the first make plans
        assert pyblasgpu.last_kernel().startswith(backend)
        before = memory_info().allocated_bytes
        doubled = resident + resident
        assert 0 <= memory_info().allocated_bytes - before - doubled.nbytes < 2**12
        return np.array(peaks)

    usual, large = extra_bytes(2000), extra_bytes(20_000)
    assert (large < usual + 2**15).all(), (usual, large)  # a copy of `a` would take 5 MB
