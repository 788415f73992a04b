"""Products on a cluster of two worker processes, on loopback."""

import asyncio
import os
import re
import time

import numpy as np
import pytest
from python.helpers import ROOT, assert_product, factors, normal

import pyblasgpu

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

import psutil  # noqa: E402
from python import dask_probes  # noqa: E402
from python.dask_probes import lazy  # noqa: E402

from pyblasgpu.dask import _gpus, assign_gpus, matmul  # noqa: E402

PATIENCE = 120  # seconds, which only a failure takes


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    environment = dict(os.environ)  # a nanny sets OPENBLAS_NUM_THREADS and more in its own process
    with (
        dask.config.set(temporary_directory=str(tmp_path_factory.mktemp("cluster"))),
        # By default, a worker that is down again 15 s after a death is closed for good.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            memory_limit=0,
            preload=["python.dask_probes"],
        ) as cluster,
    ):
        yield cluster
    os.environ.clear()
    os.environ.update(environment)


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster) as client:
        client.wait_for_workers(2, PATIENCE)
        client.run(dask_probes.reset)
        yield client


@pytest.fixture
def assigned(client):
    """The workers believe in two GPUs, so products must stay on the CPU."""
    with pyblasgpu.options(backend="cpu"):
        yield assign_gpus(client)
    client.unregister_worker_plugin(_gpus.PLUGIN)


def seen(client, name):
    return client.run(dask_probes.read, name)


def finished(client, product, **arguments):
    return client.compute(product, **arguments).result(PATIENCE)


def wait_for_a_replacement(client, address):
    deadline = time.monotonic() + PATIENCE
    while address in (workers := client.nthreads()) or len(workers) < 2:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_cluster_is_two_processes_on_loopback(client):
    processes = {os.getpid(), *client.run(os.getpid).values()}
    sockets = [x for pid in processes for x in psutil.Process(pid).net_connections()]
    assert len(processes) == 3
    assert {x.laddr.ip for x in sockets if x.status == "LISTEN"} == {"127.0.0.1"}


def test_chunks_that_do_not_line_up(backend, client):
    a, b = factors(90, 70, 110)
    x, y = da.from_array(a, (31, 17)), da.from_array(b, (23, 29))
    assert_product(finished(client, matmul(x, y)), a, b)
    assert set().union(*seen(client, "kernels").values()) == {f"{backend} sgemm"}


def test_each_worker_runs_the_back_end(backend, client):
    a, b = normal(3, 20, 30, dtype=np.complex128), normal(30, 10)
    for worker in client.nthreads():
        product = matmul(da.from_array(a, 7, name=False), b)
        assert_product(finished(client, product, workers=[worker]), a, b, compute="complex128")
    assert list(seen(client, "kernels").values()) == [{f"{backend} zgemm"}] * 2


def test_persisted_operands_stay_as_they_were(backend, client):
    x = lazy(2, 8).persist()
    a = finished(client, x)
    assert_product(finished(client, matmul(x, x.T)), a, a.T)
    assert np.array_equal(finished(client, x), a)
    assert sum(seen(client, "loads").values()) == 16


def test_an_operand_from_a_shuffle(backend, client):
    x = lazy(2, 8).rechunk((16, 4), method="p2p")
    result, a = dask.compute(matmul(x, x.T), x)
    assert_product(result, a, a.T)


def test_a_sum_that_moves_between_workers_and_is_used_twice(backend, client):
    a, b = factors(20, 30, 40)
    product = matmul(da.from_array(a, (-1, 10)), b)
    graph, (here, there) = dict(product.dask), client.nthreads()
    keys = sorted(product.dask.layers[product.name], key=lambda key: graph[key].args[0].term)
    first = client.get(graph, keys[0], sync=False, workers=[here])
    first.result(PATIENCE)
    # Each round finds the first sum, which the earlier rounds have added to.
    for round_, worker in enumerate([there, here, there, here]):
        total = first
        for key in keys[1:]:
            step, left, right, _ = graph[key].args
            blocks = graph[left.key], graph[right.key]
            name = f"round-{round_}-{step.term}"
            total = client.submit(graph[key].func, step, *blocks, total, key=name, workers=[worker])
        assert_product(total.result(PATIENCE), a, b)
    # Dask may drop the first worker's copy as redundant, and later fetch the other's finished one.
    assert seen(client, "calls") in ({here: 4, there: 3}, {here: 1, there: 3})


@pytest.mark.parametrize("terms", [8, 32])
def test_memory_does_not_grow_with_k(backend, client, terms):
    a, b = lazy(2, terms), lazy(terms, 2, seed=1)
    client.run(dask_probes.reset, pause=0.005)
    result = finished(client, matmul(a, b))
    assert sum(seen(client, "loads").values()) >= 4 * terms
    # Two terms have 8 blocks. A worker hears a little later that it may drop one.
    assert max(seen(client, "most_blocks").values()) <= 20
    assert_product(result, *dask.compute(a, b, scheduler="synchronous"))


def test_a_worker_killed_in_mid_run(backend, client, tmp_path):
    a, b = lazy(3, 10), lazy(10, 3, seed=1)
    workers, ticket = set(client.nthreads()), tmp_path / "ticket"
    ticket.touch()
    # One of the two must make 25 of the 90 calls, and the first to do so dies.
    client.run(dask_probes.reset, fatal_call=25, ticket=ticket)
    result = finished(client, matmul(a, b))
    (victim,) = workers - set(client.nthreads())
    assert_product(result, *dask.compute(a, b, scheduler="synchronous"))
    wait_for_a_replacement(client, victim)
    assert set().union(*seen(client, "kernels").values()) == {f"{backend} sgemm"}


def assert_products_use(client, gpus):
    client.run(dask_probes.reset)
    for seed, worker in enumerate(gpus):
        finished(client, matmul(lazy(2, 2, seed), lazy(2, 2)), workers=[worker])
    used = {worker: {x["device"] for x in y} for worker, y in seen(client, "settings").items()}
    assert used == {worker: {str(gpu)} for worker, gpu in gpus.items()}


def test_each_worker_has_its_own_gpu_even_after_a_restart(client, assigned):
    assert sorted(assigned.values()) == [0, 1]
    assert assign_gpus(client) == assigned
    assert_products_use(client, assigned)

    victim, survivor = sorted(assigned, key=assigned.get)
    psutil.Process(client.run(os.getpid)[victim]).kill()
    wait_for_a_replacement(client, victim)
    (newcomer,) = set(client.nthreads()) - {survivor}
    assert_products_use(client, {newcomer: 0, survivor: 1})


def test_an_asynchronous_client(cluster, assigned):
    async def ask():
        async with distributed.Client(cluster.scheduler_address, asynchronous=True) as client:
            return await assign_gpus(client)

    assert asyncio.run(ask()) == assigned


def test_documented_snippets(cluster, client, assigned):
    page = (ROOT / "docs/dask.md").read_text()
    script, names = "\n".join(re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)), {}
    script = script.replace("tcp://head:8786", cluster.scheduler_address)
    exec(script.replace("4096", "16").replace("16384", "64"), names)
    names["client"].close()
    a, b = dask.compute(names["a"], names["b"], scheduler="synchronous")
    assert_product(names["c"], a, b)
    assert sum(seen(client, "calls").values()) >= 64
