"""More suites on host arrays: the choice of CPU or GPU, many threads, and Dask."""

import importlib
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import perf_counter

import numpy as np

import pyblasgpu
from pyblasgpu._bench.data import normal_pair
from pyblasgpu._bench.foreign import UnavailableError
from pyblasgpu._bench.harness import Case, Row, Run, Suite, host_operands, product_row
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.timing import (
    Contender,
    Path,
    last_path,
    let_threads_sleep,
    race,
    when_idle,
    whole,
    whole_call_seconds,
)
from pyblasgpu._core.settings import set_setting

_AUTO_SIZES = (8, 12, 16, 24, 32, 48, 64, 96, 128, 192, *range(256, 641, 64), 768, 896, 1024)
_LARGE_AUTO_SIZES = 1536, 2048, 3000, 4096, 6000, 8192
_OTHER_AUTO_PRODUCTS = (
    Product(65536, 16, 16),
    Product(16, 16, 65536),
    *(Product(4096, n, 4096) for n in (1, 16, 128)),
    Product(4096, 4096, 32),
    Product(256, 256, 16384),
    *(Product.square(n, "d") for n in (8, 64, 256, 512, 768, 1024)),
    *(Product.square(n, name) for name in "cz" for n in (64, 256, 512, 1024)),
    Product.square(8, batch=16384),
    Product.square(256, batch=64),
    Product.square(3, "d", batch=100_000),
    Product.square(32, "d", batch=1024),
)
_THREAD_COUNTS, _THREADS_TURN_SECONDS = (8, 48), 0.3
_DASK_BLOCKS = 4  # along each side


def _auto_cases(run: Run) -> Iterator[Case]:
    """One case has them all, for each round visits every product."""
    sizes = run.sizes(_AUTO_SIZES + _LARGE_AUTO_SIZES, _AUTO_SIZES)
    others = [Product.square(n, "d") for n in run.options.sizes] or _OTHER_AUTO_PRODUCTS
    products = [x for x in (*map(Product.square, sizes), *others) if run.wants(x.type)]
    if run.has_gpu:  # a run that was told to stay on the CPU does so
        run.cleanup.enter_context(pyblasgpu.options(backend="auto"))
    else:
        run.notes.append("There was no GPU to choose.")
    if products:
        yield Case(f"{len(products)} products", products[0].type, partial(_auto, products, run))


def _auto(products: Sequence[Product], run: Run) -> Iterator[Row]:
    """Gives each pool of threads the machine to itself: NumPy's, our OpenBLAS's, and the GPU's."""
    pools: dict[str, dict[tuple[str, Product], Contender]] = {"numpy": {}, "cpu": {}, "gpu": {}}
    for product in products:
        a, b = normal_pair(product)
        oracle = Oracle(product, a, b)
        ours = whole(partial(pyblasgpu.matmul, a, b), oracle)
        pools["cpu" if pyblasgpu.last_kernel().startswith("cpu") else "gpu"]["ours", product] = ours
        pools["numpy"]["numpy", product] = whole(partial(np.matmul, a, b), oracle)
    contenders = {
        name: contender if index else when_idle(contender)
        for pool in pools.values()
        for index, (name, contender) in enumerate(pool.items())
    }
    scores = race(contenders, run.rounds)
    return (product_row(x.short_label, x, scores["ours", x], scores["numpy", x]) for x in products)


def _thread_cases(run: Run) -> Iterator[Case]:
    run.require_gpu()
    for n, count in itertools.product(run.sizes([1500]), _THREAD_COUNTS):
        label = f"{n}, {count} threads"
        yield Case(label, "s", partial(_threads, label, Product.square(n), count, run))


def _threads(label: str, product: Product, count: int, run: Run) -> list[Row]:
    a, b, oracle = host_operands(product)

    def callers(pool: ThreadPoolExecutor, count: int) -> Contender:
        """Threads that multiply the same A and B, each into a C of its own."""
        results = [np.zeros_like(a) for _ in range(count)]
        start = threading.Barrier(count)  # so that each thread takes one job

        def call_repeatedly(out: Matrix) -> int:
            start.wait()
            calls, deadline = 0, perf_counter() + _THREADS_TURN_SECONDS
            while not calls or perf_counter() < deadline:
                pyblasgpu.matmul(a, b, out=out)
                calls += 1
            return calls

        def turn() -> float:
            begin = perf_counter()
            calls = sum(pool.map(call_repeatedly, results))
            return (perf_counter() - begin) / calls

        def check() -> tuple[float, Path]:
            return max(map(oracle.error_of, results)), pool.submit(last_path).result()

        turn()
        return Contender(turn, check)

    on_gpu = partial(ThreadPoolExecutor, initializer=partial(set_setting, "backend", "cuda"))
    with on_gpu(count) as crowd, on_gpu(1) as single:
        contenders = {"many": callers(crowd, count), "one": callers(single, 1)}
        many, one = race(contenders, run.rounds).values()
    return [product_row(label, product, many, one, one, calls_per_second=1 / many.seconds)]


def _dask_cases(run: Run) -> Iterator[Case]:
    try:
        importlib.import_module("pyblasgpu.dask")
    except ImportError as error:
        raise UnavailableError(str(error)) from error
    run.cleanup.enter_context(pyblasgpu.options(backend=run.facts["backend"]))
    for n in run.sizes([4096, 16384], [512, 1024]):
        yield Case(str(n), "s", partial(_dask, Product.square(n), run))


def _dask(product: Product, run: Run) -> list[Row]:
    import dask.array as da

    from pyblasgpu.dask import matmul

    pair, side = normal_pair(product), -(-product.n // _DASK_BLOCKS)
    oracle = Oracle(product, *pair)
    a, b = (da.from_array(x, side, name=False) for x in pair)
    del pair  # Dask has copies

    def peer_on(scheduler: str) -> Callable[[], Matrix]:
        return lambda: da.matmul(a, b).compute(scheduler=scheduler)

    def trial(call: Callable[[], Matrix]) -> float:
        let_threads_sleep()
        return whole_call_seconds(call)

    calls = {
        # Dask's threads and OpenBLAS's compete for the cores, so either may be the faster.
        "peer": min(map(peer_on, ("threads", "synchronous")), key=trial),
        "ours": lambda: matmul(a, b).compute(scheduler="synchronous"),
    }
    scores = race({name: when_idle(whole(x, oracle)) for name, x in calls.items()}, run.rounds)
    return [product_row(product.short_label, product, scores["ours"], scores["peer"])]


SUITES = {
    "auto": Suite(
        "the automatic choice of CPU or GPU",
        _auto_cases,
        "NumPy",
        legend="The kernel's first word is the side that ran.",
    ),
    "threads": Suite(
        "host arrays from many threads at once",
        _thread_cases,
        "one thread",
        columns={"calls_per_second": "calls/s"},
        legend="A time is the wall clock's over the calls that all threads have completed.",
    ),
    "dask": Suite(
        "Dask arrays of NumPy blocks",
        _dask_cases,
        "Dask",
        legend=f"Each side builds its graph of {_DASK_BLOCKS} x {_DASK_BLOCKS} blocks and computes "
        "one NumPy array, in this process. blasgpu runs one task at a time, as a worker with one "
        "thread does. Dask has the faster of its threaded and synchronous schedulers.",
    ),
}
