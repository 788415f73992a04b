"""Finds how many threads should copy host arrays for the GPU, and in chunks of what size."""

import os
import statistics
from collections.abc import Sequence
from time import perf_counter

from pyblasgpu._bench.progress import Announce
from pyblasgpu._cli.tune.file import DEFAULT, Choices, Trials
from pyblasgpu._cli.tune.findings import Finding
from pyblasgpu._cli.tune.host_calls import HostProduct
from pyblasgpu._cli.tune.weights import NOISE

_SIDES = (1024, 2048, 4096)
# The default threads are the cores, up to 16, and the default chunk is the largest, 2M.
_THREADS, _USUAL_THREADS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32), 16
_CHUNKS = ("256K", "512K", "1M")
_ROUNDS, _CONFIRMING_ROUNDS = 3, 9
_LEAST_GAIN = 1.04  # the host's timings are noisier than the GPU's


def tune_copying(trials: Trials, seconds: float, announce: Announce) -> list[Finding]:
    deadline = perf_counter() + seconds
    products = [HostProduct("s", side) for side in _SIDES]
    cores = len(os.sched_getaffinity(0))
    threads = [str(x) for x in _THREADS if x <= cores and x != min(cores, _USUAL_THREADS)]
    chosen: Choices = {}
    findings = []

    def speedups(name: str, values: Sequence[str], rounds: int) -> dict[str, list[float]]:
        rivals = {x: {"tuning": trials.path_of(chosen | {name: x})} for x in (DEFAULT, *values)}
        times = [product.seconds(rivals, rounds) for product in products]
        return {x: [one[DEFAULT] / one[x] for one in times] for x in values}

    for name, values in (("threads", threads), ("chunk", _CHUNKS)):
        finding = Finding(name, DEFAULT)
        if values and perf_counter() < deadline:
            announce(f"{name} for copying: {', '.join(values)}")
            first = speedups(name, values, _ROUNDS)
            best = max(first, key=lambda x: statistics.geometric_mean(first[x]))
            # The best of many is partly luck, so it must win again.
            again = speedups(name, [best], _CONFIRMING_ROUNDS)[best]
            if _wins(first[best]) and _wins(again):
                gains = ", ".join(f"{x:.2f} at n = {n}" for x, n in zip(again, _SIDES, strict=True))
                finding = Finding(name, best, gains)
        chosen[name] = finding.value
        findings.append(finding)
    return findings


def _wins(speedups: Sequence[float]) -> bool:
    return min(speedups) > 1 / NOISE and statistics.geometric_mean(speedups) > _LEAST_GAIN
