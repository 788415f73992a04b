"""Goes on after a fault on the GPU, which CUDA lets no process recover from."""

import multiprocessing
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache

from pyblasgpu._bench.cublas import CuBlas
from pyblasgpu._bench.routines.measure import Runner
from pyblasgpu._bench.routines.results import Row
from pyblasgpu._bench.routines.suites import Case
from pyblasgpu._core.context import synchronize
from pyblasgpu._core.library import BlasGpuError

CASE_ERRORS = BlasGpuError, MemoryError, ValueError, BrokenExecutor


class RecoveringRunner:
    """Measures in this process until its GPU is lost, and from then on in a fresh one."""

    def __init__(self, peer: CuBlas, rounds: int) -> None:
        self._here = Runner(peer, rounds)
        self._settings = peer.path, rounds
        self._worker: ProcessPoolExecutor | None = None
        self.copy_gb_s = self._here.copy_gb_s()

    def measure(self, case: Case) -> Row:
        try:
            if self._worker is None:
                return self._here.measure(case)
            return self._worker.submit(_measure, *self._settings, case).result()
        except CASE_ERRORS:
            if not self._has_device():
                self.close()
                self._worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            raise

    def close(self) -> None:
        if self._worker is not None:
            self._worker.shutdown()

    def _has_device(self) -> bool:
        try:
            if self._worker is None:
                synchronize()
            else:
                self._worker.submit(synchronize).result()
        except CASE_ERRORS:
            return False
        return True


@cache
def _runner(cublas_path: str, rounds: int) -> Runner:
    return Runner(CuBlas(cublas_path), rounds)


def _measure(cublas_path: str, rounds: int, case: Case) -> Row:
    return _runner(cublas_path, rounds).measure(case)
