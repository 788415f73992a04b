"""Finds the kernels' weights for one type, and keeps those that then hold on fresh shapes."""

import itertools
import statistics
from collections.abc import Callable, Iterator
from time import perf_counter

from pyblasgpu._bench.progress import Announce
from pyblasgpu._cli.tune.file import DEFAULT, Trials
from pyblasgpu._cli.tune.findings import Finding
from pyblasgpu._cli.tune.shapes import ACCURACIES, KINDS, Draw, draws, largest_product
from pyblasgpu._cli.tune.variants import Variants
from pyblasgpu._cli.tune.weights import NOISE, Timing, Weights, fit, winner
from pyblasgpu._core.context import memory_info

_SURVEY_SHARE = 0.5  # of the time
_CONFIRMATIONS = 30  # fresh shapes in a row whose kernel changes, and that lose nothing
_DRAWS_FOR_A_CHANGE = 150
_SETTINGS = dict(zip(ACCURACIES, ("portable", "standard", "fast"), strict=True))


class Search:
    """In one kind of shape."""

    def __init__(self, shapes: Iterator[Draw], time: Callable[[Draw], Timing]) -> None:
        self._shapes, self._time = shapes, time
        self.timings: list[Timing] = []
        self.weights: Weights = {}
        # Since the weights last changed.
        self._confirming: list[Timing] = []
        self._drawn = 0

    @property
    def is_settled(self) -> bool:
        return not self.weights or len(self._confirming) >= _CONFIRMATIONS

    def survey(self) -> None:
        self.timings += map(self._time, itertools.islice(self._shapes, 1))

    def refit(self) -> None:
        self.weights, self._confirming, self._drawn = fit(self.timings), [], 0

    def confirm(self) -> None:
        """Tries the weights on one more shape. If it loses, they must change."""
        for draw in itertools.islice(self._shapes, _DRAWS_FOR_A_CHANGE):
            self._drawn += 1
            if any(winner(x, {}) != winner(x, self.weights) for x in draw.contests):
                self.timings.append(timing := self._time(draw))
                self._confirming.append(timing)
                if min(filter(None, timing.speedups(self.weights))) < 1 / NOISE:
                    self.refit()
                return
        self.weights = {}  # they hardly ever matter

    def finding(self, name: str) -> Finding:
        if not self.weights or not self.is_settled:
            return Finding(name, DEFAULT)
        gains: dict[str, str] = {}
        columns = zip(*(timing.speedups(self.weights) for timing in self._confirming), strict=True)
        for setting, column in zip(_SETTINGS.values(), columns, strict=True):
            if speedups := list(filter(None, column)):
                mean, share = statistics.geometric_mean(speedups), len(speedups) / self._drawn
                gain = f"{mean:.2f} (least {min(speedups):.2f}) on {share:.0%} of shapes"
                gains.setdefault(gain, setting)
        return Finding(
            name,
            ", ".join(f"{kernel}: {weight}" for kernel, weight in self.weights.items()),
            "; ".join(f"{setting} {gain}" for gain, setting in gains.items()),
        )


def tune_kernels(
    type_name: str, trials: Trials, seconds: float, announce: Announce
) -> tuple[list[Finding], str]:
    """Returns a finding for each kind of shape, and what was timed."""
    began = perf_counter()
    largest = largest_product(type_name, memory_info().free_bytes)
    variants = Variants(trials, largest)
    searches = {kind: Search(draws(kind, largest), variants.time) for kind in KINDS}

    def count() -> int:
        return sum(len(search.timings) for search in searches.values())

    while True:
        for search in searches.values():
            search.survey()
        announce(f"kernels for {type_name}: {count()} shapes timed")
        if perf_counter() > began + _SURVEY_SHARE * seconds:
            break
    for search in searches.values():
        search.refit()
    while perf_counter() < began + seconds:
        # One at a time, so that a lack of time leaves only the last ones unconfirmed.
        kind = next((kind for kind, search in searches.items() if not search.is_settled), None)
        if kind is None:
            break
        announce(f"kernels for {type_name}: confirming the weights for {kind} shapes")
        searches[kind].confirm()
    findings = [search.finding(f"kernels {type_name} {kind}") for kind, search in searches.items()]
    return findings, f"{len(variants.checked)} kernels timed and checked, on {count()} shapes"
