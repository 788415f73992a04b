"""What the adapter adds to the shared suite: its limits, its buffers and its failures."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from opencl.driver import replaced
from python.helpers import assert_product, assert_ran, factors, normal
from routines.case import Call
from routines.catalog import ROUTINES
from routines.examples import example

import pyblasgpu
from pyblasgpu import BlasGpuError, blas, last_kernel, matmul, options
from pyblasgpu._core.library import check

pytestmark = pytest.mark.usefixtures("opencl")
OTHER_ROUTINES = [r for r in ROUTINES.values() if r.level < 3 or r.family == "omatcopy"]


@pytest.mark.parametrize("routine", OTHER_ROUTINES, ids=str)
def test_other_routines_are_refused(routine):
    call = Call(example(routine))
    with pytest.raises(BlasGpuError, match="opencl, which serves only"):
        check(call.status())
    call.assert_unchanged()


def test_a_repeated_call_makes_no_buffer():
    a, b = factors(700, 700, 700)
    sizes = []

    def create(real, context, flags, size, *rest):
        sizes.append(size)
        return real(context, flags, size, *rest)

    pyblasgpu.release_workspace()
    assert pyblasgpu.workspace_size() == 0
    with replaced("CreateBuffer", create):
        first = matmul(a, b)
        assert pyblasgpu.workspace_size() == sum(sizes) >= 3 * a.nbytes
        sizes.clear()
        assert (matmul(a, b) == first).all()
        matmul(a[:600], b)
    assert not sizes
    assert pyblasgpu.last_transfer()[:2] == (a[:600].nbytes + b.nbytes, a[:600].nbytes)


def test_only_a_triangle_and_its_corners_cross_the_link():
    a = normal(2048, 8)
    blas.ssyrk(1, a)
    assert 0.5 < pyblasgpu.last_transfer()[1] / (4 * 2048**2) < 0.6


@pytest.mark.parametrize("limit", [2**15, 2**20, 2**23])
@pytest.mark.parametrize("in_place", [False, True])
def test_products_stream_within_the_memory_limit(limit, in_place):
    n = 130 if limit < 2**20 else 900
    a, b = factors(n, n, n)
    matmul(a, b)  # leaves more workspace than the limit allows
    left = a.copy()
    with options(memory_limit=limit):
        result = matmul(left, b, left if in_place else None)
    assert last_kernel() == "opencl sgemm clblast (streamed)"
    assert 0 < pyblasgpu.workspace_size() <= limit
    assert_product(result, a, b)


def test_scratch_stays_within_the_memory_limit():
    """CLBlast pads these thin operands to several times their size."""
    a, b = factors(3, 8000, 8000)
    limit = int(2.01 * b.nbytes)
    with options(memory_limit=limit):
        result = matmul(a, b)
    assert last_kernel() == "opencl sgemm clblast"
    assert pyblasgpu.workspace_size() <= limit
    assert_product(result, a, b)
    pyblasgpu.release_workspace()


def test_a_limit_that_is_too_low_is_named():
    a, out = normal(99, 99), np.full((99, 99), 7, np.float32, "F")
    with options(memory_limit=1000):
        with pytest.raises(MemoryError, match=r"1000 bytes that memory_limit"):
            matmul(a, a, out)
        with pytest.raises(MemoryError, match=r"1000 bytes that memory_limit"):
            blas.strsm(1, a, out, overwrite_b=1)
    assert (out == 7).all()


def test_each_allocation_may_fail():
    a, b = factors(700, 700, 700)
    out, allowed = np.full((700, 700), 7, np.float32), []

    def create(real, *arguments):
        if allowed:
            return allowed.pop() and real(*arguments)
        arguments[-1][0] = -4
        return None

    for count in range(9):
        allowed[:] = [True] * count
        pyblasgpu.release_workspace()
        try:
            with replaced("CreateBuffer", create):
                matmul(a, b, out)
            break
        except MemoryError as error:
            assert "OpenCL ran out of memory" in str(error) and (out == 7).all()
    assert count >= 3
    assert_product(out, a, b)


def test_a_failure_of_the_device_leaves_the_output_and_the_next_call_works():
    a, out = normal(40, 40), np.full((40, 40), 7, np.float32, "F")
    with replaced("Finish", lambda real, queue: real(queue) or -5):
        for call in (lambda: matmul(a, a, out), lambda: blas.strmm(1, a, out, overwrite_b=1)):
            with pytest.raises(BlasGpuError, match=r"OpenCL failed while waiting.* -5"):
                call()
    assert (out == 7).all()
    assert_product(matmul(a, a), a, a)


def test_a_streamed_product_reports_and_can_be_stopped():
    a, b = factors(300, 300, 300)
    shares = []

    def note(done):
        shares.append(done)
        if done > 0.5:
            raise KeyboardInterrupt

    with options(memory_limit="100K"), pytest.raises(KeyboardInterrupt):  # noqa: SIM117
        with pyblasgpu.progress(note, interval=0):
            matmul(a, b)
    assert shares == sorted(shares) and len(shares) > 10 and 0.5 < shares[-1] < 0.6


def test_threads_share_the_device():
    def work(n):
        a, b = factors(n, n + 1, n + 2)
        with options(backend="opencl"):
            for _ in range(10):
                assert_product(matmul(a, b), a, b)
                assert_ran("opencl")
                assert_product(blas.strmm(1, a[:, :n], a), np.triu(a[:, :n]), a)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(40, 56)))
