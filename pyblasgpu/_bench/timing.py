"""The one loop in which contenders take turns, and the two stopwatches that time a turn."""

import math
import statistics
from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter, process_time, sleep
from typing import NamedTuple, TypeAlias, TypeVar

import pyblasgpu
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.precision import Matrix

# Long enough to hide the cost of one wait, and short enough that the sides share clock and heat.
ROUND_SECONDS = 0.01
_WHOLE_CALLS_SECONDS = 0.02  # long enough that a short call's median is past its warm-up
# OpenBLAS's threads spin for a count of cycles after a call, which takes at most this long.
_SPIN_SECONDS = 0.5
_GLANCE_SECONDS = 0.02

Turn: TypeAlias = Callable[[], float]  # makes some calls, and returns the seconds for one
Name = TypeVar("Name")


class Path(NamedTuple):
    """How blasgpu served a call."""

    kernel: str
    fallback: float = 0
    workspace_bytes: int | None = None


def last_path() -> Path:
    return Path(pyblasgpu.last_kernel(), pyblasgpu.last_fallback(), pyblasgpu.workspace_size())


class Contender(NamedTuple):
    """One side of a case, warmed up."""

    turn: Turn
    check: Callable[[], tuple[float | None, Path]]  # gives its error in units of u, if it has one


class Score(NamedTuple):
    seconds: float
    error_u: float | None
    path: Path


def take_turns(
    turns: Mapping[Name, Turn], rounds: int, budget: float = math.inf
) -> dict[Name, float]:
    """Returns each one's median. One whose times add up to `budget` sits out the later rounds."""
    times: dict[Name, list[float]] = {name: [] for name in turns}
    for _ in range(rounds):
        for name, turn in turns.items():
            if sum(times[name]) < budget:
                times[name].append(turn())
    return {name: statistics.median(own) for name, own in times.items()}


def race(
    contenders: Mapping[Name, Contender], rounds: int, budget: float = math.inf
) -> dict[Name, Score]:
    seconds = take_turns({name: x.turn for name, x in contenders.items()}, rounds, budget)
    return {name: Score(seconds[name], *x.check()) for name, x in contenders.items()}


class Job(NamedTuple):
    """A call that only queues its work."""

    start: Callable[[], object]
    wait: Callable[[], object] = pyblasgpu.synchronize
    restore: Callable[[], object] = lambda: None  # puts back what the calls changed
    most_calls: float = math.inf  # in a row, before their data must be restored

    def seconds(self, calls: int = 1) -> float:
        """Returns the time for one of these calls, which are followed by one wait."""
        start = self.start
        self.restore()
        self.wait()
        begin = perf_counter()
        for _ in range(calls):
            start()
        self.wait()
        return (perf_counter() - begin) / calls

    def median_seconds(self) -> float:
        """A turn for a call that needs fresh data each time: as many as fill a round."""
        times = [self.seconds()]
        while sum(times) < ROUND_SECONDS:
            times.append(self.seconds())
        return statistics.median(times)

    def turn_of(self, round_seconds: float) -> Turn:
        """Finds how many calls fill a round, which also warms the job up."""
        self.seconds()  # loads code and allocates workspace
        calls = 1
        for _ in range(2):  # the first estimate comes from one call, so it includes a whole wait
            calls = max(1, round(min(round_seconds / self.seconds(calls), self.most_calls)))
        return partial(self.seconds, calls)


def queued(
    job: Job, error_u: Callable[[], float | None], round_seconds: float = ROUND_SECONDS
) -> Contender:
    """`error_u` judges what one call on fresh data leaves in memory."""

    def check() -> tuple[float | None, Path]:
        job.seconds()
        path = last_path()
        return error_u(), path

    return Contender(job.turn_of(round_seconds), check)


def whole_call_seconds(call: Callable[[], object]) -> float:
    """Returns the median time of a batch of calls. Each result is freed with the clock stopped."""
    times: list[float] = []
    deadline = perf_counter() + _WHOLE_CALLS_SECONDS
    while not times or perf_counter() < deadline:
        begin = perf_counter()
        result = call()
        times.append(perf_counter() - begin)
        del result
    return statistics.median(times)


def whole(call: Callable[[], Matrix], oracle: Oracle) -> Contender:
    """For a call that returns a finished product in host memory."""
    call()
    return Contender(
        partial(whole_call_seconds, call), lambda: (oracle.error_of(call()), last_path())
    )


def when_idle(contender: Contender) -> Contender:
    def turn() -> float:
        let_threads_sleep()
        return contender.turn()

    return contender._replace(turn=turn)


def let_threads_sleep() -> None:
    """Waits until no OpenBLAS is spinning on the cores that the next turn needs."""
    deadline = perf_counter() + _SPIN_SECONDS
    while perf_counter() < deadline:
        used = process_time()
        sleep(_GLANCE_SECONDS)
        if process_time() - used < _GLANCE_SECONDS / 4:
            return
