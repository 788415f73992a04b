"""Runs cases, and collects their figures."""

import numpy as np

from pyblasgpu._bench.contenders import Contender, Operands, prepare_blasgpu
from pyblasgpu._bench.data import DataSource
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.results import Result, Score
from pyblasgpu._bench.suites import Case
from pyblasgpu._bench.timing import median_seconds, median_seconds_apart
from pyblasgpu._context import last_fallback, last_kernel, release_workspace, workspace_size
from pyblasgpu._info import info
from pyblasgpu._settings import options


def last_path() -> tuple[str, float, int]:
    """Returns the last call's kernel, fallback share and workspace, in the order of Result."""
    return last_kernel(), last_fallback(), workspace_size()


class Runner:
    """Measures cases in turn. Neighbours with the same sizes and data share their operands."""

    def __init__(self, peer: Contender, rounds: int) -> None:
        self._peer = peer
        self._rounds = rounds
        self._time = median_seconds_apart if info()["backend"] == "cpu" else median_seconds
        self._source = DataSource()
        self._operands: dict[tuple[str, int, int, int], Operands] = {}
        self._ms_by_label: dict[str, float] = {}

    def measure(self, case: Case) -> Result:
        product, operands = case.product, self._operands_for(case)
        jobs = prepare_blasgpu(product, operands), self._peer.prepare(product, operands)
        release_workspace()
        with options(kernels=case.kernels), np.errstate(all="ignore"):
            seconds = self._time(jobs, self._rounds)
            path = last_path()
            oracle = Oracle(*product.factors(*operands.host))
            errors = [oracle.worst_error(job.sample(oracle.rows, oracle.columns)) for job in jobs]
        ours, peer = (
            Score.of(product, time, error) for time, error in zip(seconds, errors, strict=True)
        )
        self._ms_by_label[case.label] = ours.ms
        relative_time = ours.ms / self._ms_by_label[case.baseline] if case.baseline else None
        return Result(case, ours, peer, relative_time, *path)

    def _operands_for(self, case: Case) -> Operands:
        key = case.data, case.product.m, case.product.n, case.product.k
        if key not in self._operands:
            self._operands = {key: Operands(*self._source.operands(*key))}
        return self._operands[key]
