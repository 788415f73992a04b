"""Split sums and batches give the same bits every time, in every type and from any thread."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numerics.calls import Call, Product
from numerics.kernels import ANY, MODES, assert_kernel_ran
from numerics.precisions import PRECISIONS
from numerics.shapes import assert_equal, operands, scalars

import pyblasgpu

# A mode, then m, n and k, after a count for a batch.
CASES = {
    "deep": ("standard", (16, 16, 2**17)),
    "deep-strict": ("strict", (16, 16, 2**17)),
    "deep-fast": ("fast", (200, 136, 8200)),
    "part-filled-wave": ("standard", (1536, 1536, 1024)),
    "tiny-items": ("standard", (3001, 7, 8, 6)),
    "deep-items": ("standard", (5, 40, 24, 4100)),
}
THREADS = 4


@pytest.mark.sampled
@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("precision", PRECISIONS, ids=str)
def test_the_same_call_gives_the_same_bits(backend, precision, name):
    mode, shape = CASES[name]
    a, b, c = operands(np.random.default_rng(0), precision, shape, Call())
    product = Product(precision, a, b)

    def run(product=product):
        with pyblasgpu.options(backend=backend, **MODES[mode]):  # settings belong to a thread
            result = product.run(*scalars(precision), c)
        assert_kernel_ran(backend, shape[-3:], precision, mode, ANY)
        return result, pyblasgpu.last_kernel()

    pyblasgpu.release_workspace()
    first, kernel = run()
    assert np.isfinite(first).all()
    if backend == "cuda" and name in ("deep", "deep-strict"):
        assert "split-k" in kernel.split()

    run(Product(precision, a * np.nan, b))  # leaves NaN all over the workspace
    with ThreadPoolExecutor(THREADS) as pool:
        others = [pool.submit(run) for _ in range(THREADS)]
        outcomes = [run(), *(other.result() for other in others)]
    for result, path in outcomes:
        assert path == kernel
        assert_equal(result, first)


@pytest.mark.parametrize("name", ["deep", "tiny-items"])
@pytest.mark.parametrize("precision", PRECISIONS, ids=str)
def test_the_threads_that_copy_host_arrays_change_no_bit(backend, precision, name):
    call, shape = Call(on_device=False), CASES[name][1]
    a, b, _ = operands(np.random.default_rng(0), precision, shape, call)
    product = Product(precision, a, b, call)
    first = product.run()
    assert_kernel_ran(backend, shape[-3:], precision, fallback=ANY)
    for threads in (1, 5):
        with pyblasgpu.options(threads=threads):
            assert_equal(product.run(), first, f"{threads} threads")
