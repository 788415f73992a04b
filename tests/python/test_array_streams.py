"""`use_stream`, and slow producers and consumers on other streams.

Each GPU test first does its work once: allocating later would hide a missing wait.
"""

import threading
from types import SimpleNamespace

import numpy as np
import pytest

from pyblasgpu import asarray, capture, dot, norm, use_stream, vdot, zeros
from pyblasgpu._core import streams as _streams
from pyblasgpu._core.library import lib
from pyblasgpu._core.memory import address_of

CYCLES = 400_000_000  # about 0.2 s
N = 1000


@pytest.mark.parametrize(
    "stream",
    [
        2,
        SimpleNamespace(__cuda_stream__=lambda: (0, 2)),
        SimpleNamespace(cuda_stream=2, synchronize=None),
        SimpleNamespace(ptr=2, synchronize=None),
    ],
    ids=["handle", "protocol", "torch", "cupy"],
)
def test_every_kind_of_stream_is_entered_and_left_in_order(backend, monkeypatch, stream):
    """CUDA's handle 2 is the calling thread's own stream."""
    waits, wait = [], lib.blasgpu_wait_for_stream

    def record(context, other):
        waits.append((_streams.current_stream(), address_of(other) or _streams.DEFAULT_STREAM))
        return wait(context, other)

    monkeypatch.setattr(lib, "blasgpu_wait_for_stream", record)
    x = zeros(3)
    with pytest.raises(KeyError), use_stream(stream):
        x += 1
        with use_stream(0):
            x *= 5
        raise KeyError
    assert waits == [(2, 1), (1, 2), (2, 1), (1, 2)] and x.get().tolist() == [5, 5, 5]


@pytest.mark.parametrize(
    ("stream", "error"),
    [(None, TypeError), ("0", TypeError), (SimpleNamespace(ptr=8), TypeError), (-1, ValueError)],
)
def test_what_is_no_stream_is_refused(stream, error):
    with pytest.raises(error, match="use_stream: stream "), use_stream(stream):
        pytest.fail("the block ran")


def test_a_loop_of_operators_and_reductions_never_waits(torch):
    a, x = asarray(np.eye(N)), asarray(np.full(N, 2.0))

    def compute():
        y = a @ x
        y[1:] -= y[:-1].astype("f") * 0.5
        return (
            dot(x, y) + vdot(a[::2, :9], a[::2, :9]) + norm(y, np.inf) + norm(y, 1) + norm(a) ** 2
        )

    compute()
    torch.cuda._sleep(CYCLES)
    result = compute()
    assert not torch.cuda.default_stream().query()
    assert float(result) == pytest.approx(2 * (N + 1) + 5 + 2 + (N + 1) + N)


def test_use_stream_is_ordered_with_the_work_around_it(torch):
    x, side = zeros(N), torch.cuda.Stream()
    for cycles in (0, CYCLES):
        x[...] = 0
        torch.cuda._sleep(cycles)
        x += 1
        with torch.cuda.stream(side), use_stream(side):
            x *= 3
            torch.cuda._sleep(cycles)
            x += 2
        x *= 2
        assert not (cycles and side.query())
        assert (x.get() == 10).all()


def test_a_slow_torch_producer_is_awaited_with_no_wait_on_the_host(torch):
    tensor, x, side = torch.zeros(N, device="cuda"), zeros(N, "f"), torch.cuda.Stream()
    for cycles in (0, CYCLES):
        torch.cuda.synchronize()
        with torch.cuda.stream(side):
            torch.cuda._sleep(cycles)
            tensor.fill_(1)
            shared = asarray(tensor)
            shared += x + tensor
            doubled = tensor + 0
            tensor.fill_(7)
            assert not (cycles and side.query())
            assert (doubled.cpu() == 2).all()
        del shared  # which waits


def test_torch_keeps_off_an_input_until_we_have_read_it(torch):
    tensor, x, side = torch.zeros(N, device="cuda"), zeros(N, "f"), torch.cuda.Stream()
    for cycles in (0, CYCLES):
        tensor.fill_(1)
        torch.cuda.synchronize()
        torch.cuda._sleep(cycles)
        with torch.cuda.stream(side):
            result = x + tensor
            tensor.fill_(7)
        assert (result.get() == 1).all()


def test_a_slow_cupy_producer_is_awaited_with_no_wait_on_the_host(cupy, torch):
    theirs, x, side = cupy.zeros(N), zeros(N), torch.cuda.Stream()
    for cycles in (0, CYCLES):
        torch.cuda.synchronize()
        with torch.cuda.stream(side), cupy.cuda.ExternalStream(side.cuda_stream):
            torch.cuda._sleep(cycles)
            theirs.fill(1 + cycles)
            result = x + theirs
            theirs.fill(7)
        assert not (cycles and side.query())
        assert (result.get() == 1 + cycles).all()


def test_a_consumer_on_another_stream_awaits_us_with_no_wait_on_the_host(cupy, torch):
    x = zeros(N)
    for cycles, turn in ((0, 1), (CYCLES, 2)):
        torch.cuda._sleep(cycles)
        x += 1
        with torch.cuda.stream(torch.cuda.Stream()), cupy.cuda.Stream(non_blocking=True):
            tensor, array = torch.from_dlpack(x), cupy.from_dlpack(x)
            assert not (cycles and torch.cuda.default_stream().query())
            assert tensor.data_ptr() == array.data.ptr == x._address
            assert (array.get() == turn).all() and (tensor.cpu() == turn).all()


def test_views_are_shared_both_ways(cupy, torch):
    x = zeros((4, 6), "F")
    cupy.asarray(x[1:, 1::2].imag)[0] = 1
    torch.from_dlpack(x.T[::2])[1, 3] = 5
    theirs = cupy.asarray(x)
    asarray(theirs[0])[...] = asarray(theirs[1]).conj()
    expected = np.zeros((4, 6), "F")
    expected[0, 1::2], expected[1, 1::2], expected[3, 2] = -1j, 1j, 5
    np.testing.assert_array_equal(x.get(), expected)


def test_memory_that_a_slow_consumer_reads_is_not_reused(torch):
    side, copied = torch.cuda.Stream(), torch.zeros(N, device="cuda")
    for cycles in (0, CYCLES):
        with torch.cuda.stream(side):
            tensor = torch.from_dlpack(zeros(N, "f") + 1)
            torch.cuda._sleep(cycles)
            copied.copy_(tensor)
        del tensor
        others = [zeros(N, "f") for _ in range(20)]
        torch.cuda.synchronize()
        assert (copied.cpu() == 1).all() and not others[-1].get().any()


def test_borrowed_memory_goes_back_only_after_our_work_on_another_stream(torch):
    side, total = torch.cuda.Stream(), zeros(N, "f")
    for cycles, turn in ((0, 1), (CYCLES, 2)):
        x = asarray(torch.ones(N, device="cuda"))
        with use_stream(side):
            with torch.cuda.stream(side):
                torch.cuda._sleep(cycles)
            total += x
            del x
            torch.full((N,), 7.0, device="cuda")  # takes the same memory, on the default stream
        assert (total.get() == turn).all()


def test_an_array_may_be_dropped_on_another_thread_than_used_it(torch):
    def drop_and_reuse():
        arrays.clear()
        for _ in range(40):
            arrays.append(zeros(N))
            zeros(N)

    side, total = torch.cuda.Stream(), zeros(N)
    for cycles, turn in ((0, 1), (CYCLES, 2)):
        arrays = [zeros(N) + 1]
        with torch.cuda.stream(side), use_stream(side):
            torch.cuda._sleep(cycles)
            total += arrays[0]
            thread = threading.Thread(target=drop_and_reuse)
            thread.start()
            thread.join()
        assert (total.get() == turn).all() and len(arrays) == 40


def test_a_graph_comes_after_a_producer_that_its_capture_met(torch):
    x, side = torch.zeros(N, device="cuda"), torch.cuda.Stream()
    total = zeros(N, "f")
    for cycles in (0, CYCLES):
        torch.cuda.synchronize()
        with torch.cuda.stream(side):
            torch.cuda._sleep(cycles)
            x.add_(1)
            step = capture(lambda: total.__setitem__(..., asarray(x)))
        step()
    assert total.get().tolist() == [2] * N
