"""What a run finds."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from pyblasgpu._bench import families, targets
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites import Case

_WORST_SHOWN = 5
# Operations for each byte of the operands, below which memory limits a product on Hopper.
MEMORY_BOUND_INTENSITY = 20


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
    relative_time: float | None  # ours, over that of the case's baseline or rival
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

    def with_bandwidth(self) -> "Result":
        """Adds the rate at which each side gets through A, B and C, if memory is the limit."""
        product = self.case.product
        if product.operations >= MEMORY_BOUND_INTENSITY * product.operand_bytes:
            return self
        rates = [
            Detail("gb_s", "GB/s", product.operand_bytes / self.ours.ms / 1e6),
            Detail("peer_gb_s", "peer GB/s", product.operand_bytes / self.peer.ms / 1e6),
        ]
        return self._replace(details=rates)


class Digest(NamedTuple):
    """What a sweep found in one type."""

    type: str
    shapes: int
    geometric_mean: float
    below_target: int
    error_u: float  # the largest
    peer_error_u: float
    worst: Sequence[Result]


def digests(results: Sequence[Result]) -> list[Digest]:
    def digest(name: str) -> Digest:
        own = sorted((r for r in results if r.case.product.type == name), key=lambda r: r.speedup)
        mean = statistics.geometric_mean(result.speedup for result in own)
        below = sum(result.speedup < targets.SWEEP_SPEEDUP for result in own)
        errors = max(r.ours.error_u for r in own), max(r.peer.error_u for r in own)
        return Digest(name, len(own), mean, below, *errors, own[:_WORST_SHOWN])

    return [digest(name) for name in dict.fromkeys(r.case.product.type for r in results)]


class Mean(NamedTuple):
    """The speed-up on the matrices that users form, at one size."""

    n: int
    cases: int
    geometric_mean: float
    worst: Result
    target: float | None

    @property
    def met(self) -> bool | None:
        return None if self.target is None else self.geometric_mean >= self.target


def means(results: Sequence[Result]) -> list[Mean]:
    members = [result for result in results if result.case.in_mean]

    def mean(n: int) -> Mean:
        own = [result for result in members if result.case.product.n == n]
        worst = min(own, key=lambda result: result.speedup)
        is_complete = len(own) >= len(families.IN_MEAN)
        is_judged = is_complete and n == targets.REFERENCE_SIZE and worst.case.target is not None
        speedup = statistics.geometric_mean(result.speedup for result in own)
        return Mean(n, len(own), speedup, worst, targets.FORMED_MEAN_SPEEDUP if is_judged else None)

    return [mean(n) for n in dict.fromkeys(result.case.product.n for result in members)]


class Outcome(NamedTuple):
    """One suite's results. A skipped suite has none, and its note says why."""

    title: str
    peer: str
    results: Sequence[Result]
    notes: Sequence[str] = ()
    digests: Sequence[Digest] = ()  # if any, the table shows them in place of the results
    means: Sequence[Mean] = ()
