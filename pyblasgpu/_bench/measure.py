"""Runs cases, and collects their figures."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyblasgpu._bench.contenders import BlasGpu, Contender, Job
from pyblasgpu._bench.operands import Operands, OperandSource
from pyblasgpu._bench.oracle import SAMPLE_SIDE, Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.results import Result, Score
from pyblasgpu._bench.solve import Solve
from pyblasgpu._bench.suites import Case
from pyblasgpu._bench.timing import median_seconds, median_seconds_apart
from pyblasgpu._core.context import last_fallback, last_kernel, release_workspace, workspace_size
from pyblasgpu._core.info import info
from pyblasgpu._core.settings import options

_BRIEF_SAMPLE_SIDE = 24


def last_path() -> tuple[str, float, int]:
    """Returns the last call's kernel, fallback share and workspace, in the order of Result."""
    return last_kernel(), last_fallback(), workspace_size()


class _Figures(NamedTuple):
    seconds: Sequence[float]  # ours and the peer's
    errors: Sequence[float]
    path: tuple[str, float, int]


class Runner:
    """Measures cases in turn. Those that it is told to expect share their operands' memory."""

    def __init__(self, peer: Contender, rounds: int, expected: Iterable[Case] = ()) -> None:
        self._contenders = BlasGpu(), peer
        self._rounds = rounds
        self._time = median_seconds_apart if info()["backend"] == "cpu" else median_seconds
        self._source = OperandSource()
        self._source.expect(case.product for case in expected)
        self._ms_by_label: dict[str, float] = {}

    def measure(self, case: Case, brief: bool = False) -> Result:
        """With `brief`, the rounds are short and the error's sample is small."""
        product, operands = case.product, self._source.operands(case.product, case.data)
        accuracy = "fast" if product.fast else None
        run = self._solve if product.solve else self._multiply
        with options(kernels=case.kernels, accuracy=accuracy), np.errstate(all="ignore"):
            seconds, errors, path = run(product, operands, brief)
            ours, peer = (
                Score.of(product, time, error) for time, error in zip(seconds, errors, strict=True)
            )
            self._ms_by_label[case.label] = ours.ms
            relative_time = self._relative_time(case, operands, brief)
        return Result(case, ours, peer, relative_time, *path)

    def _multiply(self, product: Product, operands: Operands, brief: bool) -> _Figures:
        sides = [contender.prepare(product, operands) for contender in self._contenders]
        release_workspace()
        seconds = self._time([side.job for side in sides], self._rounds, brief)
        path = last_path()
        oracle = Oracle(product, *operands.host, _BRIEF_SAMPLE_SIDE if brief else SAMPLE_SIDE)
        errors = [oracle.worst_error(side.sample(oracle.sample)) for side in sides]
        return _Figures(seconds, errors, path)

    def _solve(self, product: Product, operands: Operands, brief: bool) -> _Figures:
        solve = Solve(product, operands, self._contenders[1])
        release_workspace()
        seconds = self._time(solve.jobs, self._rounds, brief)
        ours, peer = solve.jobs
        _run_afresh(ours)
        path, error = last_path(), solve.backward_error()
        _run_afresh(peer)
        return _Figures(seconds, [error, solve.backward_error()], path)

    def _relative_time(self, case: Case, operands: Operands, brief: bool) -> float | None:
        if case.baseline:
            return self._ms_by_label[case.label] / self._ms_by_label[case.baseline]
        if case.rival_data is None:
            return None
        # The peer stays out of these rounds, or whichever followed it would find other clocks.
        rival = self._source.operands(case.product, case.rival_data)
        jobs = [self._contenders[0].prepare(case.product, x).job for x in (operands, rival)]
        seconds, rival_seconds = self._time(jobs, self._rounds, brief)
        return seconds / rival_seconds


def _run_afresh(job: Job) -> None:
    job.restore()
    job.start()
    job.wait()
