"""The `threads` suite: products of host arrays from many threads at once, against one thread."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import perf_counter

import numpy as np

import pyblasgpu
from pyblasgpu._bench import targets
from pyblasgpu._bench.data import normal_pair
from pyblasgpu._bench.host.calls import take_turns
from pyblasgpu._bench.host.plan import Findings, Plan
from pyblasgpu._bench.measure import last_path
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.progress import Announce
from pyblasgpu._bench.results import Detail, Result, Score
from pyblasgpu._bench.timing import let_threads_sleep

_TURN_SECONDS = 0.3


class _Callers(ThreadPoolExecutor):
    """Threads that multiply the same A and B, each into a C of its own."""

    def __init__(self, count: int, a: Matrix, b: Matrix, backend: str) -> None:
        super().__init__(count)
        self._factors, self._backend = (a, b), backend
        self._results = [np.zeros_like(a) for _ in range(count)]
        self._start = threading.Barrier(count)  # so that each thread takes one job
        self.turn()

    def _call_repeatedly(self, out: Matrix) -> int:
        self._start.wait()
        calls, deadline = 0, perf_counter() + _TURN_SECONDS
        with pyblasgpu.options(backend=self._backend):
            while not calls or perf_counter() < deadline:
                pyblasgpu.matmul(*self._factors, out=out)
                calls += 1
        return calls

    def turn(self) -> float:
        """Returns the time that has passed for each call, whichever thread made it."""
        begin = perf_counter()
        calls = sum(self.map(self._call_repeatedly, self._results))
        return (perf_counter() - begin) / calls

    def worst_error(self, oracle: Oracle) -> float:
        return float(np.max([oracle.worst_error(oracle.sample.of(c)) for c in self._results]))


def measure(plan: Plan, announce: Announce) -> Findings:
    plan.require_gpu()
    plan.require_type("s")
    results = []
    for n in plan.sizes or [targets.THREADED_SIZE]:
        for count in targets.THREAD_COUNTS:
            announce(f"n = {n}, {count} threads")
            results.append(_measure_case(n, count, plan))
    return results, ["A time is the wall clock's over the calls that all threads have completed."]


def _measure_case(n: int, count: int, plan: Plan) -> Result:
    case = plan.square_case(n, {targets.THREADED_SIZE: targets.THREADED_SPEED})
    a, b = normal_pair(case.product)
    oracle = Oracle(case.product, a, b)
    let_threads_sleep()
    callers = partial(_Callers, a=a, b=b, backend=plan.backend)
    with callers(count) as many, callers(1) as one:
        seconds = take_turns({"many": many.turn, "one": one.turn}, plan.rounds)
        path = many.submit(last_path).result()
    return Result(
        case._replace(label=f"{case.label}, {count} threads"),
        Score.of(case.product, seconds["many"], many.worst_error(oracle)),
        Score.of(case.product, seconds["one"], one.worst_error(oracle)),
        None,
        *path,
        [Detail("calls_per_second", "calls/s", 1 / seconds["many"])],
    )
