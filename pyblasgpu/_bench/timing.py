"""Times several jobs under the same conditions."""

import statistics
from collections.abc import Sequence
from time import perf_counter, process_time, sleep

from pyblasgpu._bench.contenders import Job

# Long enough to hide the cost of one wait, and short enough that the sides share clock and heat.
_ROUND_SECONDS = 0.01
_BRIEF_SHARE = 0.15  # of that, for a suite with hundreds of cases
_FRUGAL_SHARE = 0.3  # of that, in median_seconds_frugally
_SLOW_CALL_SECONDS = 0.025
# OpenBLAS's threads spin for a count of cycles after a call, which takes at most this long.
_SPIN_SECONDS = 0.5
_GLANCE_SECONDS = 0.02


def median_seconds(jobs: Sequence[Job], rounds: int, brief: bool = False) -> list[float]:
    """Returns each job's median time for one call, over rounds in which the jobs take turns."""
    round_seconds = _ROUND_SECONDS * (_BRIEF_SHARE if brief else 1)
    return median_seconds_in_rounds_of(round_seconds, jobs, rounds)


def median_seconds_in_rounds_of(
    round_seconds: float, jobs: Sequence[Job], rounds: int
) -> list[float]:
    counts = [_calls_per_round(job, round_seconds) for job in jobs]
    times = [
        [_seconds_per_call(job, calls) for job, calls in zip(jobs, counts, strict=True)]
        for _ in range(rounds)
    ]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def median_seconds_frugally(jobs: Sequence[Job], rounds: int) -> list[float]:
    """Like `median_seconds`, for jobs that are warm. The slowest take part in fewer rounds."""
    round_seconds = _ROUND_SECONDS * _FRUGAL_SHARE
    counts, times = [], []
    for job in jobs:
        seconds = _seconds_per_call(job, 1)
        calls = _calls_to_fill(job, round_seconds, seconds)
        if calls > 1:  # that estimate includes a whole wait
            calls = _calls_to_fill(job, round_seconds, _seconds_per_call(job, calls))
        counts.append(calls)
        times.append([seconds] if seconds > _SLOW_CALL_SECONDS else [])
    for _ in range(rounds):
        for job, calls, own in zip(jobs, counts, times, strict=True):
            if len(own) < rounds and sum(own) < rounds * _SLOW_CALL_SECONDS:
                own.append(_seconds_per_call(job, calls))
    return [statistics.median(own) for own in times]


def median_seconds_apart(jobs: Sequence[Job], rounds: int, brief: bool = False) -> list[float]:
    """Times one job after another. Taking turns on the CPU would set two thread pools at odds."""
    medians = []
    for job in jobs:
        let_threads_sleep()
        medians += median_seconds([job], rounds, brief)
    return medians


def let_threads_sleep() -> None:
    """Waits until no OpenBLAS is spinning on the cores that the next job needs."""
    deadline = perf_counter() + _SPIN_SECONDS
    while perf_counter() < deadline:
        used = process_time()
        sleep(_GLANCE_SECONDS)
        if process_time() - used < _GLANCE_SECONDS / 4:
            return


def _calls_per_round(job: Job, round_seconds: float) -> int:
    """Finds how many calls fill a round, which also warms the job up."""
    _seconds_per_call(job, 1)  # loads code and allocates workspace
    calls = 1
    for _ in range(2):  # the first estimate comes from one call, so it includes a whole wait
        calls = _calls_to_fill(job, round_seconds, _seconds_per_call(job, calls))
    return calls


def _calls_to_fill(job: Job, round_seconds: float, call_seconds: float) -> int:
    calls = max(1, round(round_seconds / call_seconds))
    return min(calls, job.most_calls or calls)


def _seconds_per_call(job: Job, calls: int) -> float:
    start = job.start
    job.restore()
    job.wait()
    begin = perf_counter()
    for _ in range(calls):
        start()
    job.wait()
    return (perf_counter() - begin) / calls
