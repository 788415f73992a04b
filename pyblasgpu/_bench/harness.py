"""What a suite, a case and a row are, and the loop that turns the first into the last."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pyblasgpu._bench.data import normal_pair
from pyblasgpu._bench.foreign import CuBlas, UnavailableError
from pyblasgpu._bench.oracle import Oracle, allowed_error
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.progress import progress
from pyblasgpu._bench.timing import Score, let_threads_sleep
from pyblasgpu._core.info import Info

# Operations for each byte of the operands, below which memory limits a call on Hopper.
_MEMORY_BOUND_INTENSITY = 20


class Row(NamedTuple):
    case: str
    ours: Score
    peer: Score | None
    details: Mapping[str, Any] = {}  # more fields of its JSON
    operations: int = 0
    moved_bytes: int = 0
    is_wrong: bool = False

    @property
    def speedup(self) -> float | None:
        return self.peer.seconds / self.ours.seconds if self.peer else None

    def tflops(self, score: Score) -> float | None:
        return self.operations / score.seconds / 1e12 or None

    def gb_s(self, score: Score) -> float | None:
        """None unless memory is the limit."""
        is_memory_bound = self.operations < _MEMORY_BOUND_INTENSITY * self.moved_bytes
        return self.moved_bytes / score.seconds / 1e9 if is_memory_bound else None


def product_row(
    case: str, product: Product, ours: Score, peer: Score, *variants: Score, **details: Any
) -> Row:
    """`variants` are other ways in which the case ran blasgpu, which must be right too."""
    details = {**product._asdict(), "data": "normal", **details}
    allowed = allowed_error(product, details["data"] == "normal")
    is_wrong = any(x.error_u is None or x.error_u > allowed for x in (ours, *variants))
    return Row(case, ours, peer, details, product.operations, is_wrong=is_wrong)


def host_operands(product: Product) -> tuple[Matrix, Matrix, Oracle]:
    """Returns once the threads of the oracle's own products have stopped spinning."""
    a, b = normal_pair(product)
    oracle = Oracle(product, a, b)
    let_threads_sleep()
    return a, b, oracle


class Case(NamedTuple):
    label: str
    type: str
    measure: Callable[[], Iterable[Row]]


@dataclass
class Run:
    """One suite's run: what it is told, and what it finds."""

    options: argparse.Namespace
    facts: Info
    cublas: CuBlas | None
    rows: list[Row] = field(default_factory=list)
    shown: Sequence[Row] = ()  # in the table
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)  # more fields of the suite's JSON
    is_skipped: bool = False
    cleanup: ExitStack = field(default_factory=ExitStack)  # is closed after the last case

    @property
    def rounds(self) -> int:
        return int(self.options.rounds)

    @property
    def has_gpu(self) -> bool:
        return self.facts["backend"] == "cuda"

    def require_gpu(self) -> None:
        if not self.has_gpu:
            setting = f"the backend setting is {self.facts['settings']['backend']}"
            raise UnavailableError(f"it needs a GPU, but {self.facts['gpu_problem'] or setting}")

    def require_cublas(self) -> CuBlas:
        self.require_gpu()
        if self.cublas is None:
            raise UnavailableError("it needs cuBLAS, which did not load")
        return self.cublas

    @contextmanager
    def optional(self, peer: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a broken library raises types of its own
            self.notes.append(f"{peer} is left out: {_describe(error)}.")

    def wants(self, type_name: str) -> bool:
        return self.options.type is None or type_name in self.options.type

    def sizes(self, usual: Sequence[int], without_gpu: Sequence[int] = ()) -> Sequence[int]:
        return self.options.sizes or (without_gpu if without_gpu and not self.has_gpu else usual)


class Suite(NamedTuple):
    title: str
    cases: Callable[[Run], Iterable[Case]]
    peer: str = ""  # by default cuBLAS, or NumPy where there is none
    options: Sequence[str] = ("sizes", "plot")  # those that it takes, beyond the common ones
    columns: Mapping[str, str] = {}  # the details that its table shows, with their headings
    legend: str = ""
    # Adds notes and a summary to the run, and returns the rows that the table shows.
    summarise: Callable[[Run], Sequence[Row]] = lambda run: run.rows


def measure(name: str, suite: Suite, run: Run) -> None:
    with run.cleanup, progress(name) as announce:
        try:
            cases = [case for case in suite.cases(run) if run.wants(case.type)]
            if not cases:
                raise UnavailableError("--type and --routine keep none of its cases")
        except UnavailableError as reason:
            run.is_skipped = True
            run.notes.append(f"Skipped: {reason}")
            return
        for index, case in enumerate(cases, 1):
            # The log of a run that is cut short still holds its figures.
            speedup = run.rows and run.rows[-1].speedup
            last = f" (the last: {speedup:.2f}x)" if speedup else ""
            announce(f"{index}/{len(cases)}: {case.label}{last}")
            try:
                run.rows.extend(case.measure())
            except UnavailableError as reason:
                run.notes.append(f"Case {case.label} is left out: {reason}.")
            except Exception as error:  # a peer raises types of its own
                run.failures.append(f"{case.label} failed: {_describe(error)}")
    if run.rows:
        run.shown = suite.summarise(run)


def _describe(error: Exception) -> str:
    return " ".join(str(error).split()) or type(error).__name__
