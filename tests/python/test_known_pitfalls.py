"""Inputs that other BLAS libraries have got wrong, each tiny and at the tuned kernel's size."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from python.helpers import (
    TUNED,
    assert_product,
    assert_ran,
    factors,
    normal,
    output_of,
    run_python,
)

import pyblasgpu
from pyblasgpu import matmul
from pyblasgpu._core.library import check, ffi, lib
from pyblasgpu.blas import sgemm


@pytest.fixture(params=[1, 1025])
def n(request):
    return request.param


def full(rows, columns, value):
    return np.full((rows, columns), value, np.float32, order="F")


def test_beta_zero_does_not_read_c(backend, n):
    c = sgemm(1, full(n, n, 2), full(n, n, 3), 0, full(n, n, np.nan), overwrite_c=1)
    assert (c == 6 * n).all()
    assert_ran(backend, (n,))


def test_alpha_zero_does_not_read_the_inputs(backend, n):
    assert (sgemm(0, full(n, n, np.nan), full(n, n, np.nan), 2, full(n, n, 5)) == 10).all()
    assert pyblasgpu.last_kernel() == f"{backend} sgemm scale"


def test_an_empty_product_still_scales(backend, n):
    assert (sgemm(1, full(n, 0, 1), full(0, n, 1), 2, full(n, n, 5)) == 10).all()
    assert pyblasgpu.last_kernel() == f"{backend} sgemm scale"


def test_reversed_vector(backend):
    a, x = np.float32([[2, 3], [0, 0]]), np.float32([1, 2, 3])
    assert matmul(a, x[2:0:-1]).tolist() == [12, 0]
    assert_ran(backend)


def test_reversed_matrices(backend, sizes):
    a, b = factors(*sizes)
    assert_product(matmul(a[:, ::-1], b[::-1]), a, b)
    assert_ran(backend, sizes)


@pytest.mark.parametrize("n", [2, 1025])
def test_views_strided_both_ways(backend, n):
    a = np.arange(4 * n * n, dtype=np.float32).reshape(2 * n, 2 * n)[::2, ::2]
    np.testing.assert_array_equal(matmul(a, np.eye(n, dtype=np.float32)), a)
    assert_ran(backend, (n,))


def test_inputs_stay_as_they_are_in_read_only_memory(backend, sizes, tmp_path):
    a, b = factors(*sizes)
    b.T.tofile(tmp_path / "b")
    mapped = np.memmap(tmp_path / "b", np.float32, "r", shape=b.T.shape)
    assert_product(sgemm(1, a, mapped, trans_b=2), a, b)
    np.testing.assert_array_equal(mapped, b.T)
    assert_ran(backend, sizes)


@pytest.mark.parametrize("n", [999, 1025])
def test_output_overlaps_the_inputs(backend, n):
    a = np.ones((n, n), np.float32)
    assert (matmul(a, a, out=a) == n).all()
    assert_ran(backend, (n,))

    resident = pyblasgpu.asarray(np.ones((n, n), np.float32))
    assert (matmul(resident, resident, out=resident).get() == n).all()
    assert_ran(backend, (n,))

    c = full(n, n, 1)
    assert (sgemm(1, c, c, 2, c, overwrite_c=1) == n + 2).all()


def test_no_silent_tf32(backend, n):
    assert (matmul(full(n, n, 1024.5), full(n, n, 1)) == 1024.5 * n).all()
    assert_ran(backend, (n,))
    assert (matmul(full(n, n, 1024.5), np.eye(n, dtype=np.float32)) == 1024.5).all()


def test_a_bad_leading_dimension_raises_and_leaves_c_unchanged(backend):
    a, c = ffi.new("float[]", [1, 2, 3, 4]), ffi.new("float[]", [5, 5, 5, 5])
    flags = lib.BLASGPU_COL_MAJOR, lib.BLASGPU_NO_TRANS, lib.BLASGPU_NO_TRANS
    with pytest.raises(ValueError, match="lda"):
        check(lib.blasgpu_sgemm(ffi.NULL, *flags, 2, 2, 2, 1, a, 1, a, 2, 0, c, 2))
    assert list(c) == [5, 5, 5, 5]


def test_row_major_example(backend):
    v = np.float32([[0.1, 0.01], [0.001, 0.2], [0.02, 0.002]])
    m = np.float32([[1, 2], [3, 4], [5, 6]])
    expected = [
        (m, [[0.203, 0.324], [0.62, 0.832]]),
        (v, [[0.010401, 0.00124], [0.00124, 0.040104]]),
    ]
    for right, product in expected:
        np.testing.assert_allclose(matmul(v.T, right), product, rtol=1e-6)
        np.testing.assert_allclose(sgemm(1, v, right, trans_a=1), product, rtol=1e-6)
        assert_ran(backend)


def test_every_transpose_with_all_sizes_and_leading_dimensions_different(backend, sizes):
    def embedded(x, transposed, padding):
        if transposed:
            return embedded(x.T, False, padding).T
        return np.pad(x, ((0, 0), (0, padding)), constant_values=np.nan)[:, :-padding]

    a, b = factors(*sizes)
    for ta, tb, tc in itertools.product((False, True), repeat=3):
        out = embedded(normal(*sizes[:2]), tc, 301)
        matmul(embedded(a, ta, 101), embedded(b, tb, 202), out)
        assert_product(out, a, b)
        assert_ran(backend, sizes)


def test_threads_give_the_same_bits_as_one_after_another(backend, sizes):
    m, n, k = sizes
    inputs, b = [normal(m, k, seed=seed) for seed in range(8)], normal(k, n)
    together = Barrier(len(inputs))

    def work(a):
        with pyblasgpu.options(backend=backend):
            together.wait(timeout=60)
            result = matmul(a, b)
            assert_ran(backend, sizes)
            return result

    with ThreadPoolExecutor(len(inputs)) as pool:
        results = list(pool.map(work, inputs))
    for a, result in zip(inputs, results, strict=True):
        np.testing.assert_array_equal(result, matmul(a, b))
    assert_product(results[0], inputs[0], b)


FORK = """
import os, signal, sys
import numpy as np
import pyblasgpu

def attempt(backend):
    try:
        with pyblasgpu.options(backend=backend):
            assert (pyblasgpu.matmul(a, a) == len(a)).all()
        print(pyblasgpu.last_kernel().split()[0], flush=True)
    except pyblasgpu.BlasGpuError as error:
        print("error:", error, flush=True)

backend, n = sys.argv[1], int(sys.argv[2])
a = np.ones((n, n), np.float32)
attempt(backend)
if os.fork() == 0:
    signal.alarm(60)  # a hang must not outlive the test
    attempt("auto")
    attempt(backend)
    sys.exit()
assert os.wait()[1] == 0
attempt(backend)
"""


def test_fork(backend, n):
    parent, child_auto, child_named, parent_again = output_of(
        run_python("-c", FORK, backend, n)
    ).splitlines()
    assert (parent, child_auto, parent_again) == (backend, "cpu", backend)
    assert "fork" in child_named if backend == "cuda" else child_named == "cpu"


def test_a_full_gpu(whole_gpu):
    a, b = factors(*TUNED)
    matmul(a, b)
    pyblasgpu.release_workspace()
    ballast = []
    try:
        for size in (2**33, 2**30, 2**27, 2**24, 2**21):
            with pytest.raises(MemoryError, match="memory"):
                while True:
                    ballast.append(pyblasgpu.empty(size, np.uint8))
        with pyblasgpu.options(backend="auto"):
            assert_product(matmul(a, b), a, b)
    finally:
        ballast.clear()
    assert_product(matmul(a, b), a, b)
    assert_ran(whole_gpu, TUNED)
