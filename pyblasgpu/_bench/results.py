"""What a run finds."""

from collections.abc import Sequence
from typing import NamedTuple

from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites import Case


class Score(NamedTuple):
    """How one library did on one case."""

    ms: float
    tflops: float
    error_u: float

    @classmethod
    def of(cls, product: Product, seconds: float, error_u: float) -> "Score":
        return cls(1e3 * seconds, product.operations / seconds / 1e12, error_u)


class Detail(NamedTuple):
    """A figure that only one suite has."""

    key: str  # in JSON
    heading: str  # in the table; with none, the figure is for JSON only
    value: float
    unit: float = 1  # the table shows value / unit
    maximum: float | None = None  # a part of the case's target


class Result(NamedTuple):
    case: Case
    ours: Score
    peer: Score
    relative_time: float | None  # ours, over that of the case's baseline
    kernel: str
    fallback: float
    workspace_bytes: int | None
    details: Sequence[Detail] = ()
    variant_error_u: float = 0  # of another way in which the case ran blasgpu

    @property
    def speedup(self) -> float:
        return self.peer.ms / self.ours.ms

    @property
    def met(self) -> bool | None:
        target = self.case.target
        if target is None:
            return None
        bounded = all(d.maximum is None or d.value <= d.maximum for d in self.details)
        return bounded and target.is_met(self.speedup, self.relative_time)


class Outcome(NamedTuple):
    """One suite's results. A skipped suite has none, and its note says why."""

    title: str
    peer: str
    results: Sequence[Result]
    notes: Sequence[str] = ()
