"""`capture` gives the same results with a graph as without one."""

import collections
import gc
import threading
import weakref

import numpy as np
import pytest
from python.helpers import HAS_GPU_ALONE, TUNED, assert_product, factors, normal

import pyblasgpu
from pyblasgpu import asarray, capture, dot, last_kernel, matmul, memory_info, norm, vdot, zeros


def test_nothing_runs_until_the_step(backend):
    x, one = zeros(4), asarray(np.ones(4))
    step = capture(lambda y, by: y.__iadd__(by * one), x, by=2)
    assert not x.get().any()
    assert step() is step() is x
    one[...] = 10
    step()
    assert x.get().tolist() == [24] * 4


def test_a_solver_gives_the_same_bits_as_its_plain_loop(backend):
    root = normal(200, 200, dtype="d")
    matrix, b = root @ root.T + 200 * np.eye(200), normal(200, dtype="d")
    a, calls = asarray(matrix), []

    def iterate(x, r, p, rs):
        calls.append(None)
        q = a @ p
        alpha = rs / dot(p, q)
        x += alpha * p
        r -= alpha * q
        new = dot(r, r)
        p[...] = r + new / rs * p
        rs[...] = new
        return new**0.5

    plain, recorded = ([zeros(200), asarray(b), asarray(b), asarray(b @ b)] for _ in range(2))
    step = capture(iterate, *recorded)
    history = [step() for _ in range(40)]
    assert len(calls) == {"cpu": 40, "cuda": 1}[backend]
    assert [x.item() for x in history] == [iterate(*plain).item() for _ in range(40)]
    assert last_kernel().startswith(backend)
    np.testing.assert_allclose(recorded[0].get(), np.linalg.solve(matrix, b), atol=1e-13)


def test_products_reductions_and_copies_can_be_recorded(backend):
    a, b = factors(*TUNED)
    x, y = zeros(a.shape, "f"), asarray(b)

    def compute():
        ones = zeros(TUNED[1], "f")
        ones[::-1] = 1
        corner = x[:9:2, :7]
        layer = matmul(x, y, bias=ones)
        return layer, norm(x[0], np.inf), norm(corner.astype("d")), vdot(corner, corner.copy())

    step = capture(compute)
    x[...] = a
    layer, *numbers = step()
    assert_product(layer.get(), a, b, beta=1, c=1)
    corner = a[:9:2, :7].astype(float)
    expected = abs(a[0]).max(), np.linalg.norm(corner), np.sum(corner**2)
    np.testing.assert_allclose([float(number) for number in numbers], expected, 1e-5)


def test_results_are_new_at_each_step_and_state_is_not(backend):
    pair, x = collections.namedtuple("Pair", "old new"), zeros(2)

    def count():
        x.__iadd__(1)
        return {"pair": pair(x[:1], [(2 * x)[1:]]), "name": "count"}

    step = capture(count)
    first, second = step(), step()
    values = [(r["pair"].old.item(), r["pair"].new[0].item(), r["name"]) for r in (first, second)]
    assert values == [(2, 2, "count"), (2, 4, "count")]


def test_a_step_can_be_part_of_another_and_run_on_any_thread(backend):
    x = zeros(1)
    inner = capture(x.__iadd__, 1)
    outer = capture(lambda: [inner() for _ in range(3)])
    thread = threading.Thread(target=outer)
    thread.start()
    thread.join()
    inner()
    assert x.item() == 4


def test_it_needs_a_function(backend):
    with pytest.raises(TypeError, match="capture: function must be callable, not Array"):
        capture(zeros(1))


def test_a_graph_keeps_every_array_that_it_uses_and_no_longer(gpu):
    gc.collect()
    before = memory_info().allocated_bytes
    total, state = zeros(99), {"x": asarray(np.ones(99)), "unused": zeros(99)}
    step = capture(lambda: total.__iadd__(3 * state["x"][::-1]))  # noqa: F821
    used, unused = (weakref.ref(x._owner) for x in state.values())
    state.clear()
    others = [zeros(99) - 1 for _ in range(20)]
    assert used() is not None and unused() is None
    assert (step().get() == 3).all()
    del step, total, others
    assert used() is None and memory_info().allocated_bytes == before


def test_a_graph_reuses_the_memory_of_its_temporaries(gpu):
    x = zeros(2**22)

    def count():
        for _ in range(100):
            x[...] = x + 1

    before = memory_info().free_bytes
    step = capture(count)
    step()
    assert x[-1] == 100
    if HAS_GPU_ALONE:
        assert before - memory_info().free_bytes < 10 * x.nbytes


@pytest.mark.parametrize(
    "mistake",
    [
        lambda x: x.get(),
        lambda x: bool(dot(x, x) > 0),
        lambda x: x[x > 0],
        lambda x: x + np.ones(3),
        lambda x: matmul(np.ones((2, 3)), x),
        lambda x: asarray([1.0]),
        lambda x: pyblasgpu.synchronize(),
        lambda x: capture(print),
        lambda x: 1 / 0,
    ],
)
def test_what_cannot_be_recorded_is_explained_and_leaves_the_thread_usable(gpu, mistake):
    x = zeros(3)
    with pytest.raises((ValueError, RuntimeError, ZeroDivisionError)) as caught:
        capture(lambda: mistake(x.__iadd__(1)))
    assert "capture was stopped, and has run nothing" in caught.value.__notes__[-1]
    x += 2
    capture(x.__imul__, 4)()
    assert x.get().tolist() == [8, 8, 8]


def test_torch_tensors_in_a_step_keep_their_order(torch):
    x, y = torch.zeros(5, device="cuda"), zeros(5, "f")
    step = capture(lambda: y.__iadd__(2 * asarray(x)))
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        x.fill_(1)
        step()
        x.fill_(9)
    assert y.get().tolist() == [2] * 5


def test_torch_can_capture_our_calls(torch):
    tensor, graph = torch.ones(64, 64, device="cuda"), torch.cuda.CUDAGraph()
    a, total = asarray(tensor), zeros((64, 64), "f")
    torch.cuda.synchronize()
    with torch.cuda.graph(graph), pyblasgpu.use_stream(torch.cuda.current_stream()):
        tensor *= 2
        total += a @ a / dot(a[0], a[0]) + tensor
    assert not total.get().any()
    graph.replay()
    graph.replay()
    torch.cuda.synchronize()
    assert (total.get() == (1 + 2) + (1 + 4)).all()


def test_cupy_can_capture_our_calls(cupy):
    x, total = cupy.ones(64), zeros(64)
    with cupy.cuda.Stream(non_blocking=True) as stream, pyblasgpu.use_stream(stream):
        stream.begin_capture()
        total += 3 * asarray(x) / dot(x, x)
        graph = stream.end_capture()
        assert not total.get().any()
        graph.launch(stream)
        graph.launch(stream)
    assert (total.get() == 6 / 64).all()
