"""Runs cases, and collects their figures."""

from collections.abc import Iterable

import numpy as np

from pyblasgpu._bench.contenders import BlasGpu, Contender
from pyblasgpu._bench.operands import OperandSource
from pyblasgpu._bench.oracle import SAMPLE_SIDE, Oracle
from pyblasgpu._bench.results import Result, Score
from pyblasgpu._bench.suites import Case
from pyblasgpu._bench.timing import median_seconds, median_seconds_apart
from pyblasgpu._context import last_fallback, last_kernel, release_workspace, workspace_size
from pyblasgpu._info import info
from pyblasgpu._settings import options

_BRIEF_SAMPLE_SIDE = 24


def last_path() -> tuple[str, float, int]:
    """Returns the last call's kernel, fallback share and workspace, in the order of Result."""
    return last_kernel(), last_fallback(), workspace_size()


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
        sides = [contender.prepare(product, operands) for contender in self._contenders]
        release_workspace()
        accuracy = "fast" if product.fast else None
        with options(kernels=case.kernels, accuracy=accuracy), np.errstate(all="ignore"):
            seconds = self._time([side.job for side in sides], self._rounds, brief)
            path = last_path()
            oracle = Oracle(product, *operands.host, _BRIEF_SAMPLE_SIDE if brief else SAMPLE_SIDE)
            errors = [oracle.worst_error(side.sample(oracle.sample)) for side in sides]
        ours, peer = (
            Score.of(product, time, error) for time, error in zip(seconds, errors, strict=True)
        )
        self._ms_by_label[case.label] = ours.ms
        relative_time = ours.ms / self._ms_by_label[case.baseline] if case.baseline else None
        return Result(case, ours, peer, relative_time, *path)
