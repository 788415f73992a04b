"""What a suite is told about the run, and what it answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pyblasgpu._bench.product import Product
from pyblasgpu._bench.results import Result
from pyblasgpu._bench.suites import Case
from pyblasgpu._bench.targets import Target

Findings = tuple[list[Result], list[str]]  # results, and notes to print under them


class UnavailableError(Exception):
    """Something that a measurement needs is missing, so it is left out."""


class Plan(NamedTuple):
    backend: str
    no_gpu: str  # why the run has no GPU, or ""
    cublas_path: str | None
    judged: bool  # whether targets apply
    rounds: int
    sizes: Sequence[int] | None  # None leaves them to the suite
    octave: str | None = None
    gateways: Path | None = None

    def require_gpu(self) -> None:
        if self.no_gpu:
            raise UnavailableError(f"it needs a GPU, but {self.no_gpu}")

    def square_case(self, n: int, speedups: Mapping[int, float]) -> Case:
        target = Target(speedups[n]) if self.judged and n in speedups else None
        return Case(str(n), Product(n, n, n), target)
