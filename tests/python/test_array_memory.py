"""The memory of Arrays goes back to the pool, but never before its last use."""

import gc
import mmap
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from python.helpers import HAS_GPU_ALONE, normal, output_of, run_python

import pyblasgpu
from pyblasgpu import asarray, dot, memory_info, use_stream, zeros
from pyblasgpu._core import memory as _memory
from pyblasgpu._core import pool as _pool
from pyblasgpu._core.library import ask, ffi, lib


def allocated():
    gc.collect()
    return memory_info().allocated_bytes


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def test_100_000_temporaries_leave_memory_flat(backend):
    a, x, y = asarray(np.eye(16)), asarray(np.ones(16)), zeros(16)
    large = zeros(2**19 if backend == "cuda" else 2**10)

    def churn(turns):
        for _ in range(turns):
            y.__iadd__(a @ x / dot(x, x) + 0 * (2 * large)[:16] * 1 - x + x + 0)  # 10 temporaries
        pyblasgpu.synchronize()
        return allocated(), memory_info()

    (used, before), (still_used, after) = churn(100), churn(10_000)
    assert pyblasgpu.last_kernel().startswith(backend) and (y.get() == 10_100 / 16).all()
    assert still_used == used and after.pool_bytes <= before.pool_bytes + 2**26
    if backend == "cuda" and HAS_GPU_ALONE:
        assert after.free_bytes >= before.free_bytes - 2**26


def test_100_000_mixed_operations_leave_device_and_host_memory_flat(backend):
    a, order = asarray(normal(6, 8)), asarray([5, 0, 3])

    def churn(turns):
        for turn in range(turns):  # of 25 operations
            b = pyblasgpu.where(a > 0.5, a**2, pyblasgpu.tanh(a))[:, turn % 7 :]
            b[b < 0] = 0
            b[order] = b[order[::-1]] / b.std(0).clip(1, 2)
            labels = (b.argmax(1) + turn) % 3
            b[labels != 1].cumsum(1).T.reshape(-1).sum()
        pyblasgpu.synchronize()
        return allocated(), sys.getallocatedblocks(), resident_bytes()

    before, after = churn(200), churn(4000)
    assert pyblasgpu.last_kernel().startswith(backend) and after[0] == before[0]
    assert after[1] < before[1] + 2000 and after[2] < before[2] + 2**21


@pytest.mark.parametrize(
    "call",
    [
        lambda h, x: pyblasgpu.matmul(h, h),
        lambda h, x: pyblasgpu.matmul(h.astype(">f8"), h),
        lambda h, x: pyblasgpu.matmul(x, x, x),
        lambda h, x: x.__iadd__(x.T),
        lambda h, x: pyblasgpu.blas.dsyrk(1, h),
        lambda h, x: pyblasgpu.blas.dsymv(1, h, h[0]),
    ],
)
def test_a_dropped_array_makes_room_for_the_next_call(backend, monkeypatch, call):
    monkeypatch.setattr(_pool, "device_at", lambda _: 0)  # as on a GPU, where freeing is put off
    host = np.eye(3)
    x = asarray(host)
    call(host, x)
    before = allocated()
    zeros(2**20)
    call(host, x)
    assert ask(lib.blasgpu_get_memory_info, ffi.NULL).allocated_bytes == before


def test_memory_lasts_as_long_as_any_view(backend):
    before = allocated()
    x = asarray(normal(300, 300))
    view, cycle = (x + x)[::-1, 5], [x]
    cycle.append(cycle)
    assert allocated() >= before + 2 * x.nbytes
    del x, cycle
    zeros((300, 300), "f")
    np.testing.assert_array_equal(view.get(), 2 * normal(300, 300)[::-1, 5])
    del view
    assert allocated() == before


def test_the_pool_gives_its_memory_back_on_request(gpu):
    zeros(2**27)
    kept = memory_info()
    pyblasgpu.release_workspace()
    released = memory_info()
    assert kept.pool_bytes - released.pool_bytes > 2**29
    if HAS_GPU_ALONE:
        assert released.free_bytes - kept.free_bytes > 2**29


def test_memory_that_another_library_has_seen_is_freed_with_a_wait(backend, monkeypatch):
    freed, free, before = [], _memory._free, allocated()
    monkeypatch.setattr(_memory, "_free", lambda pointer: freed.append(free(pointer)))
    x = zeros(9) + 1
    capsules = [x.__dlpack__(), x[1:].__dlpack__()]
    del x
    assert not freed and allocated() > before
    capsules.clear()
    assert freed == [0] and allocated() == before


def test_among_several_streams_a_block_is_freed_after_a_wait_for_all(backend, monkeypatch):
    """The dropping thread cannot know which of them has used it."""
    arrays, waits, wait = [zeros(9)], [], _pool.wait_for_our_streams
    monkeypatch.setattr(_pool, "wait_for_our_streams", lambda: waits.append(wait()))
    before = allocated()
    with use_stream(2):  # CUDA's stream of this thread
        dropper = threading.Thread(target=arrays.clear)
        dropper.start()
        dropper.join()
        assert len(_pool._dropped) == 1
        for _ in range(100):
            zeros(9)
        assert 100 / 20 <= len(waits) <= 100 / 10 and len(_pool._dropped) <= 20
    kept = zeros(9)
    assert not _pool._dropped and allocated() == before and not kept.get().any()


def test_large_host_memory_goes_back_at_once():
    with pyblasgpu.options(backend="cpu"):
        before = allocated()
        pyblasgpu.empty(2**20)
        assert ask(lib.blasgpu_get_memory_info, ffi.NULL).allocated_bytes == before


def test_threads_share_plans_and_the_pool(backend):
    results = {}

    def count(step):
        with pyblasgpu.options(backend=backend):
            x, total = asarray(np.full(8, float(step))), zeros(8)
            for _ in range(500):
                total = total + 2 * x - x
            results[step] = total.get().tolist()

    threads = [threading.Thread(target=count, args=(step,)) for step in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {step: [500 * step] * 8 for step in range(6)}


AT_EXIT = """
import pyblasgpu
x = pyblasgpu.zeros(3) + 1
capsule, step = (x + 1).__dlpack__(), pyblasgpu.capture(lambda: x * 2)
print(step())
"""


def test_python_may_exit_with_all_of_it_alive(backend):
    process = run_python("-c", AT_EXIT, BLASGPU_BACKEND=backend)
    assert (output_of(process), process.stderr) == ("[2. 2. 2.]\n", "")
