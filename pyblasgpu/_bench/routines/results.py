"""What a suite of routines finds."""

from collections.abc import Sequence
from typing import NamedTuple

from pyblasgpu._bench.results import MEMORY_BOUND_INTENSITY
from pyblasgpu._bench.routines.call import Call

# Far above what another order of summation gives, and far below what a lost tile does.
ALLOWED_DIFFERENCE_U = 2048


class Row(NamedTuple):
    call: Call
    target: float | None
    seconds: float
    peer_seconds: float
    difference_u: float
    kernel: str
    fallback: float

    @property
    def speedup(self) -> float:
        return self.peer_seconds / self.seconds

    @property
    def agrees(self) -> bool:
        # cuBLAS adds up a very long product in one sequence, whose error grows with its length.
        depth = max(self.call.sizes.values()) if self.call.operations else 0
        return self.difference_u <= max(ALLOWED_DIFFERENCE_U, depth / 32)

    @property
    def met(self) -> bool | None:
        return None if self.target is None else self.agrees and self.speedup >= self.target

    def tflops(self, seconds: float) -> float | None:
        return self.call.operations / seconds / 1e12 or None

    def gb_s(self, seconds: float) -> float | None:
        """None unless memory is the limit."""
        moved = self.call.moved_bytes
        is_memory_bound = self.call.operations < MEMORY_BOUND_INTENSITY * moved
        return moved / seconds / 1e9 if is_memory_bound else None


class Findings(NamedTuple):
    """One suite's rows. A skipped suite has none, and its note says why."""

    title: str
    results: Sequence[Row]
    notes: Sequence[str]
    copy_gb_s: float | None = None
    failures: Sequence[str] = ()  # the labels of the cases that ended in an error

    def copy_share(self, row: Row) -> float | None:
        rate = row.gb_s(row.seconds)
        return rate / self.copy_gb_s if rate and self.copy_gb_s else None
