"""The `auto` suite: `matmul` with the choice of CPU or GPU left to the library, against NumPy."""

import statistics
from collections.abc import Sequence
from functools import partial

import numpy as np

import pyblasgpu
from pyblasgpu._bench import targets
from pyblasgpu._bench.data import normal_pair
from pyblasgpu._bench.host.calls import Call, batch_seconds, error_of
from pyblasgpu._bench.host.plan import Findings, Plan
from pyblasgpu._bench.measure import last_path
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.progress import Announce
from pyblasgpu._bench.results import Detail, Result, Score
from pyblasgpu._bench.suites import Case
from pyblasgpu._bench.targets import Target
from pyblasgpu._bench.timing import let_threads_sleep

_SIZES = (
    8,
    12,
    16,
    24,
    32,
    48,
    64,
    96,
    128,
    192,
    256,
    320,
    384,
    448,
    512,
    576,
    640,
    768,
    896,
    1024,
)
_LARGE_SIZES = (1536, 2048, 3000, 4096, 6000, 8192)
_SHAPES = (
    (65536, 16, 16),
    (16, 16, 65536),
    (4096, 1, 4096),
    (4096, 16, 4096),
    (4096, 128, 4096),
    (4096, 4096, 32),
    (256, 256, 16384),
)


class _Race:
    """One product, computed by both libraries."""

    def __init__(self, product: Product) -> None:
        a, b = normal_pair(product.m, product.n, product.k)
        self.product = product
        self.ours: Call = partial(pyblasgpu.matmul, a, b)
        self.numpy: Call = partial(np.matmul, a, b)
        self.our_times: list[float] = []
        self.numpy_times: list[float] = []
        oracle = Oracle(a, b)
        self._errors = error_of(self.ours, oracle), error_of(self.numpy, oracle)
        self._path = last_path()

    @property
    def on_cpu(self) -> bool:
        return self._path[0].startswith("cpu")

    def result(self, judged: bool) -> Result:
        m, n, k = self.product[:3]
        ours, numpy = (
            Score.of(self.product, statistics.median(times), error)
            for times, error in zip((self.our_times, self.numpy_times), self._errors, strict=True)
        )
        allowed_ms = targets.AUTO_TIME * numpy.ms + 1e3 * targets.AUTO_EXTRA_SECONDS
        target = Target(numpy.ms / allowed_ms) if judged else None
        case = Case(str(n) if m == n == k else f"{m}x{n}x{k}", self.product, target)
        details = [Detail("allowed_ms", "allowed ms", allowed_ms)]
        return Result(case, ours, numpy, None, *self._path, details)


def measure(plan: Plan, announce: Announce) -> Findings:
    # A run that was told to stay on the CPU does so.
    with pyblasgpu.options(backend=None if plan.no_gpu else "auto"):
        announce("warm-up")
        races = [_Race(product) for product in _products(plan)]
        for index in range(plan.rounds):
            announce(f"round {index + 1}/{plan.rounds}")
            _run_round(races)
    notes = [
        f"Allowed is {targets.AUTO_TIME} times NumPy's time, plus "
        f"{1e6 * targets.AUTO_EXTRA_SECONDS:g} us. The kernel's first word is the side that ran."
    ]
    if plan.no_gpu:
        notes.append(f"There was only the CPU to choose: {plan.no_gpu}")
    return [race.result(plan.judged) for race in races], notes


def _products(plan: Plan) -> list[Product]:
    if plan.sizes:
        return [Product(n, n, n) for n in plan.sizes]
    sizes = _SIZES if plan.no_gpu else _SIZES + _LARGE_SIZES
    return [Product(n, n, n) for n in sizes] + [Product(*shape) for shape in _SHAPES]


def _run_round(races: Sequence[_Race]) -> None:
    """Gives each pool of threads the machine to itself: NumPy's, our OpenBLAS's, and the GPU's."""
    let_threads_sleep()
    for race in races:
        race.numpy_times.append(batch_seconds(race.numpy))
    for on_cpu in (True, False):
        let_threads_sleep()
        for race in races:
            if race.on_cpu == on_cpu:
                race.our_times.append(batch_seconds(race.ours))
