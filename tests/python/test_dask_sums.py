"""Sums grow in place, stay right whatever a scheduler repeats, and need no more for a longer k."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from python.helpers import assert_product, factors, normal, traced

import pyblasgpu
from pyblasgpu._core import job as _job

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")

from dask.sizeof import sizeof  # noqa: E402
from python.dask_probes import PROBE, lazy  # noqa: E402

from pyblasgpu.dask import _step, matmul  # noqa: E402


@pytest.fixture(autouse=True)
def probe(monkeypatch):
    PROBE.reset()
    monkeypatch.setattr(_step, "multiply_any", PROBE.multiply)


class Chain:
    """The four tasks of a product with one block, for a test to run as a scheduler might."""

    def __init__(self, a_batch=(), b_batch=()):
        self.a, self.b = normal(*a_batch, 6, 12), normal(*b_batch, 12, 5)
        product = matmul(da.from_array(self.a, {self.a.ndim - 1: 3}), self.b)
        self._data = dict(product.dask)
        self._tasks = sorted(product.dask.layers[product.name].values(), key=self._term)

    @staticmethod
    def _term(task):
        return task.args[0].term

    def run(self, term, total=None):
        task = self._tasks[term]
        data = {**self._data, self._tasks[term - 1].key: total}
        return task({key: data[key] for key in task.dependencies})

    def assert_finishes(self, total, first):
        for term in range(first, len(self._tasks)):
            total = self.run(term, total)
        assert_product(total, self.a, self.b)


def test_a_repeated_task_adds_nothing(backend):
    chain = Chain()
    first = chain.run(0)
    chain.run(1, first)
    chain.assert_finishes(first, 1)
    chain.assert_finishes(first, 1)
    assert (PROBE.calls, PROBE.kernels) == (4, {f"{backend} sgemm"})


def test_a_task_that_runs_on_several_threads_adds_once(backend):
    chain, start = Chain(), threading.Barrier(4)
    first = chain.run(0)
    PROBE.reset(pause=0.01)

    def finish(_):
        start.wait(60)
        chain.assert_finishes(first, 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(finish, range(4)))
    assert PROBE.calls == 3


@pytest.mark.parametrize("terms", [1, 2, 4])
@pytest.mark.parametrize("read_only", [False, True])
def test_a_sum_on_its_way_to_another_worker_is_left_alone(backend, terms, read_only):
    chain, buffers = Chain(), []
    first = chain.run(0)
    for term in range(1, terms):
        chain.run(term, first)
    message = pickle.dumps(first, protocol=5, buffer_callback=buffers.append)  # shares its memory
    chain.assert_finishes(first, 1)
    for _ in range(2):
        frames = [bytes(x) if read_only else x for x in buffers]
        chain.assert_finishes(pickle.loads(message, buffers=frames), 1)


def fail_once(monkeypatch, after_writing):
    """Makes the next call of the core fail, and leaves it to the job to say what that did."""
    real, calls = _job.Job.call, iter(range(1000))

    def failing(job, *arguments):
        if next(calls):
            return real(job, *arguments)
        if after_writing:
            job.begin_writing()
            real(job, *arguments)
        raise MemoryError("injected")

    monkeypatch.setattr(_job.Job, "call", failing)


def test_a_task_that_failed_before_it_wrote_can_be_retried(backend, monkeypatch):
    chain = Chain()
    first = chain.run(0)
    fail_once(monkeypatch, after_writing=False)
    with pytest.raises(MemoryError, match="injected"):
        chain.run(1, first)
    chain.assert_finishes(first, 1)


@pytest.mark.parametrize("batches", [[], [(3, 1), (4,)]], ids=str)
def test_a_half_written_sum_is_never_used(backend, monkeypatch, batches):
    chain = Chain(*batches)
    first = chain.run(0)
    fail_once(monkeypatch, after_writing=True)
    with pytest.raises(MemoryError, match="injected"):
        chain.run(1, first)
    for total in (first, pickle.loads(pickle.dumps(first))):
        with pytest.raises(pyblasgpu.BlasGpuError, match=r"half written.*compute it again"):
            chain.run(1, total)
    chain.assert_finishes(None, 0)


def test_dask_knows_the_size_of_a_sum(backend):
    assert 120 * 1000 <= sizeof(Chain((1000,)).run(0)) < 121 * 1000


@pytest.mark.parametrize("terms", [2, 32])
def test_a_block_takes_one_buffer(backend, terms):
    a, b = factors(1000, 1000, 4 * terms)
    product = matmul(da.from_array(a, (-1, 4)), da.from_array(b, (4, -1)))
    matmul(a[:1], b).persist()  # so that no import is counted
    result, peak = traced(product.persist, scheduler="threads", num_workers=4)
    assert 4e6 <= peak < 6e6
    assert_product(result.compute(), a, b)


def in_pieces(x):
    return da.concatenate([x[:, :16], x[:, 16:]], axis=1)


# Operands with so many blocks along k, and the blocks that they have for each.
LAZY = {
    "one sum": (lambda k: (lazy(1, k), lazy(k, 1, seed=1)), 2),
    "six sums": (lambda k: (lazy(2, k), lazy(k, 3, seed=1)), 5),
    "gram": (lambda k: (lazy(3, k), lazy(3, k).T), 3),
    "misaligned": (lambda k: (lazy(2, k), lazy(2 * k, 2, seed=1, side=4)), 6),
    "concatenated": (lambda k: (in_pieces(lazy(2, k)), lazy(k, 1, seed=1)), 3),
}


@pytest.mark.parametrize("terms", [8, 40])
@pytest.mark.parametrize("case", LAZY)
def test_lazy_operands_are_loaded_once_and_just_in_time(backend, case, terms):
    make, panel = LAZY[case]
    a, b = make(terms)
    PROBE.reset(pause=0.001)
    result = matmul(a, b).compute(scheduler="threads", num_workers=4)
    assert PROBE.loads == panel * terms
    # Two terms' blocks, and two on each thread whose task is just ending.
    assert PROBE.most_blocks <= 2 * panel + 8
    assert_product(result, *dask.compute(a, b))


@pytest.mark.parametrize(
    "change",
    [
        lambda x: 2 * x + 1,
        lambda x: x - x.mean(axis=1, keepdims=True),
        lambda x: x * (x[:, :1] + 1),
        lambda x: x.rechunk((5, 11)),
        lambda x: x[:, ::-1],
        lambda x: x.cumsum(axis=1),
        lambda x: x.map_overlap(np.negative, depth=1, boundary="periodic"),
        lambda x: da.from_array(x.compute(), 8, lock=True),
        lambda x: x.persist() + x,
        lambda x: matmul(matmul(x, x.T), x),
    ],
)
@pytest.mark.parametrize("optimize", [True, False])
def test_waiting_keeps_the_meaning_of_any_operand(backend, change, optimize):
    x = lazy(2, 6)
    a, b = change(x), x.T
    results = dask.compute(matmul(a, b), matmul(b.T, a.T), a, b, optimize_graph=optimize)
    assert_product(results[0], *results[2:])
    assert_product(results[1].T, *results[2:])


def test_an_impure_call_runs_once(backend):
    draw = dask.delayed(np.random.default_rng(0).normal)
    x = da.concatenate([da.from_delayed(draw(size=3), (3,), float) for _ in range(6)])
    result, values = dask.compute(matmul(x, x), x)
    assert_product(result, values, values, compute="float64")


def test_annotated_tasks_keep_their_annotations(backend):
    with dask.annotate(resources={"disk": 1}):
        a = lazy(1, 6)
    product = matmul(a, lazy(6, 1, seed=1))
    layers = product.dask.cull({(product.name, 0, 0)}).layers.values()
    (needed,) = (layer for layer in layers if layer.annotations)
    assert (len(needed), needed.annotations) == (6, {"resources": {"disk": 1}})


def test_an_iteration_does_not_repeat_its_earlier_products(backend):
    x, w = lazy(1, 4), lazy(4, 1, seed=1)
    for _ in range(5):
        x = x + matmul(x, w)[:, :1] / 100
    x.compute()
    assert PROBE.calls == 5 * 4
