"""Threads, fork, exit, missing drivers and other libraries' failures: a result or a clear error."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from c.installation import NO_GPU
from python.helpers import (
    HAS_GPU_ALONE,
    TUNED,
    assert_product,
    assert_ran,
    factors,
    integers,
    output_of,
    run_python,
)

import pyblasgpu
from pyblasgpu import asarray, axpy_dot, blas, dot, matmul, memory_info, options, zeros


def use_every_road(backend, seed):
    """Small integers make every result exact."""
    a, x = integers(96, 96, seed=seed), integers(96, seed=seed)
    whole_a, whole_x = a.astype(int), x.astype(int)
    with options(backend=backend):
        on_host = matmul(a, a)
        assert_ran(backend)
        assert (on_host == whole_a @ whole_a).all() and dot(x, x) == whole_x @ whole_x
        assert (blas.ssyrk(1, a) == np.triu(whole_a @ whole_a.T)).all()
        matrix, vector = asarray(a), asarray(x)
        y = (matrix @ matrix)[0] + matrix @ vector
        expected = (whole_a @ whole_a)[0] + whole_a @ whole_x + 2 * whole_x
        assert axpy_dot(2, vector, y, vector) == expected @ whole_x
        assert pyblasgpu.last_kernel().startswith(backend) and (y.get() == expected).all()


def test_16_threads_at_once(backend):
    together = threading.Barrier(16)

    def work(thread):
        together.wait(timeout=60)
        for turn in range(5):
            use_every_road(backend, 5 * thread + turn)

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(work, range(16)))


def test_threads_that_come_and_go_leave_nothing_behind(backend):
    def memory_after(waves):
        for _ in range(waves):
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(use_every_road, [backend] * 4, range(4)))
        gc.collect()
        return memory_info()

    before, after = memory_after(2), memory_after(15)
    assert after.allocated_bytes == before.allocated_bytes
    if backend == "cuda" and HAS_GPU_ALONE:
        assert after.free_bytes >= before.free_bytes - 2**26


def test_an_array_outlives_the_thread_that_made_it(backend):
    a, b = factors(*TUNED)

    def multiply():
        with options(backend=backend):
            return asarray(a) @ asarray(b)

    with ThreadPoolExecutor(1) as pool:
        product = pool.submit(multiply).result()
    assert_product(product.get(), a, b)


FORKED_WORKER = """
import multiprocessing, signal, warnings
import numpy as np
import pyblasgpu

def work():
    global inherited, step
    signal.alarm(60)  # a hang must not outlive the test
    with warnings.catch_warnings(record=True) as caught, pyblasgpu.options(backend="auto"):
        warnings.simplefilter("always")
        if inherited.device == "cpu":
            print((inherited + 1).get()[0, 0], step().get()[0, 0])
        else:
            for use in (inherited.get, lambda: inherited + 1, step):
                try:
                    print("no error:", use())
                except pyblasgpu.BlasGpuError as error:
                    print("fork" in str(error) or error, end=" ")
            print()
            print((pyblasgpu.asarray(a) @ a).device, ["fork" in str(x.message) for x in caught])
        del inherited, step

warnings.simplefilter("ignore", DeprecationWarning)  # of fork among threads
a = np.ones((64, 64))
inherited = pyblasgpu.asarray(a) @ a
step = pyblasgpu.capture(lambda: inherited * 2)
worker = multiprocessing.get_context("fork").Process(target=work)
worker.start()
worker.join()
print(worker.exitcode, step().get()[0, 0])
"""


def test_a_forked_worker_that_inherits_arrays(backend):
    process = run_python("-c", FORKED_WORKER, BLASGPU_BACKEND=backend)
    child = "True True True \ncpu [True]\n" if backend == "cuda" else "65.0 128.0\n"
    assert (output_of(process), process.stderr) == (child + "0 128.0\n", "")


BUSY_AT_EXIT = """
import threading
import numpy as np
import pyblasgpu

def keep_busy(work, has_begun):
    while True:
        work()
        has_begun.set()

a = np.ones((300, 300), np.float32)
x, pinned = pyblasgpu.asarray(a), pyblasgpu.as_pinned(a)
step = pyblasgpu.capture(lambda: x @ x)
for work in (step, lambda: (x @ x + 1).get(), lambda: pyblasgpu.matmul(a, pinned)):
    has_begun = threading.Event()
    threading.Thread(target=keep_busy, args=(work, has_begun), daemon=True).start()
    assert has_begun.wait(60)
print(step().get()[0, 0])
"""


@pytest.mark.parametrize("openblas", ["bundled", "numpy"])
def test_exit_while_daemon_threads_compute(backend, openblas):
    process = run_python("-c", BUSY_AT_EXIT, BLASGPU_BACKEND=backend, BLASGPU_OPENBLAS=openblas)
    assert (output_of(process), process.stderr) == ("300.0\n", "")


BUSY_AT_FORK = """
import os, signal, threading, warnings
import numpy as np
import pyblasgpu

def keep_busy():
    while True:
        pyblasgpu.matmul(a, a)

warnings.simplefilter("ignore", DeprecationWarning)  # of fork among threads
a = np.ones((300, 300), np.float32)
pyblasgpu.matmul(a, a)
threading.Thread(target=keep_busy, daemon=True).start()
for _ in range(20):
    if os.fork() == 0:
        signal.alarm(60)  # a hang must not outlive the test
        os._exit(int(pyblasgpu.matmul(a, a).min() != 300))
    assert os.wait()[1] == 0
print(pyblasgpu.last_kernel())
"""


@pytest.mark.parametrize("openblas", ["bundled", "numpy"])
def test_fork_while_another_thread_computes_on_the_cpu(openblas):
    process = run_python("-c", BUSY_AT_FORK, BLASGPU_BACKEND="cpu", BLASGPU_OPENBLAS=openblas)
    assert (output_of(process), process.stderr) == ("cpu sgemm openblas\n", "")


WITHOUT_A_GPU = """
import numpy as np
import pyblasgpu

a, out = np.ones((600, 600)), np.zeros((600, 600))
with pyblasgpu.options(backend="cuda"):
    for call in (lambda: pyblasgpu.matmul(a, a, out), lambda: pyblasgpu.zeros(3)):
        try:
            call()
        except pyblasgpu.BlasGpuError as error:
            print(error)
assert not out.any() and (a == 1).all()
assert (pyblasgpu.matmul(a, a) == 600).all() and pyblasgpu.last_kernel().startswith("cpu")
assert ((pyblasgpu.asarray(a) @ a).get() == 600).all()
print(pyblasgpu.info()["gpu_problem"])
"""


@pytest.mark.parametrize("is_old", [False, True], ids=["hidden or no driver", "old driver"])
def test_without_a_usable_gpu_auto_works_and_cuda_says_why(old_driver, is_old):
    variables = old_driver if is_old else NO_GPU
    process = run_python("-c", WITHOUT_A_GPU, BLASGPU_BACKEND="auto", **variables)
    of_matmul, of_zeros, reason = output_of(process).splitlines()
    assert reason in of_matmul and reason in of_zeros
    causes = ["CUDA 11.4"] if is_old else ["CUDA_VISIBLE_DEVICES", "no NVIDIA driver"]
    assert any(cause in reason for cause in causes)


def test_a_failed_allocation_in_cupy_is_not_taken_for_ours(cupy):
    a, b = factors(*TUNED)
    with pytest.raises(cupy.cuda.runtime.CUDARuntimeError, match="MemoryAllocation"):
        cupy.cuda.runtime.malloc(2**50)
    assert_product(matmul(cupy.asarray(a), b).get(), a, b)
    assert_ran("cuda", TUNED)
    with pytest.raises(MemoryError):
        zeros(2**50, np.uint8)
    assert (cupy.full(5, 2.0).get() == 2).all()


def test_a_gpu_that_cupy_has_filled(whole_gpu, cupy):
    a, b = factors(*TUNED)
    left, right, out = asarray(a), asarray(b), np.zeros(TUNED[:2], np.float32)
    pyblasgpu.release_workspace()
    ballast = []
    try:
        for size in (2**33, 2**30, 2**27, 2**24, 2**21):
            with pytest.raises(cupy.cuda.runtime.CUDARuntimeError, match="MemoryAllocation"):
                while True:
                    ballast.append(cupy.cuda.runtime.malloc(size))
        with pytest.raises(MemoryError, match="memory"):
            zeros(2**30)
        with options(backend="auto"):
            assert_product(matmul(a, b, out), a, b)
    finally:
        for address in ballast:
            cupy.cuda.runtime.free(address)
    assert_product((left @ right).get(), a, b)
    assert_ran("cuda", TUNED)


AFTER_A_TRAP = """
import cupy
import numpy as np
import pyblasgpu

a, out = np.ones((1100, 1100), np.float32), np.zeros((1100, 1100), np.float32)
x = pyblasgpu.asarray(a)
step = pyblasgpu.capture(lambda: x @ x)
pyblasgpu.matmul(a, a)
cupy.RawKernel('extern "C" __global__ void fail() { __trap(); }', "fail")((1,), (1,), ())
try:
    cupy.cuda.runtime.deviceSynchronize()
except cupy.cuda.runtime.CUDARuntimeError:
    print("trapped")

for call in (lambda: pyblasgpu.matmul(a, a, out), lambda: (x @ x).get(), lambda: step().get()):
    try:
        print("no error:", call())
    except pyblasgpu.BlasGpuError as error:
        print("error:", error)
assert (a == 1).all() and not out.any()
with pyblasgpu.options(backend="cpu"):
    print(pyblasgpu.matmul(a, a).min())
"""


def test_after_a_cupy_kernel_has_broken_the_context(cupy):
    process = run_python("-c", AFTER_A_TRAP, BLASGPU_BACKEND="cuda")
    first, *errors, last = output_of(process).splitlines()
    assert (first, len(errors), last) == ("trapped", 3, "1100.0"), process.stdout
    assert all(line.startswith("error:") for line in errors), process.stdout
