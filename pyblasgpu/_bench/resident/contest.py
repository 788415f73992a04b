"""Checks each library's spellings of one computation, and times them in turns."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._bench.contenders import Job
from pyblasgpu._bench.host.plan import Plan
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.resident.libraries import OURS, Library
from pyblasgpu._bench.resident.results import Entry, Timing
from pyblasgpu._bench.timing import let_threads_sleep, median_seconds
from pyblasgpu._core.context import last_kernel
from pyblasgpu._core.library import BlasGpuError

Call = Callable[[], Any]  # queues the work, and returns the array that will hold its result
# Takes the operands on the host, and gives a function that compares a first call's result.
Oracle = Callable[..., Callable[[Matrix], None]]


class Spelling(NamedTuple):
    text: str
    bind: Callable[..., Call]  # takes the library's module, and then operands of its own
    oracle: Oracle | None = None  # if it computes something else than the rest of its case


def spelling(text: str, function: Callable[..., Any], oracle: Oracle | None = None) -> Spelling:
    """Makes one that needs no preparation. `function` takes what `bind` does."""
    return Spelling(text, partial(partial, function), oracle)


class Case(NamedTuple):
    label: str
    type: str
    draw: Callable[[], Sequence[Matrix]]
    oracle: Oracle
    ours: Sequence[Spelling]
    peers: Mapping[str, Sequence[Spelling]]  # of each library's, the quickest counts
    targets: Mapping[str, float] = {}  # the least speed-up of our first spelling, by peer
    iterations: int = 1  # in one call

    def measure(self, contest: "Contest") -> list[Timing]:
        return contest.measure(self)


class _Side(NamedTuple):
    library: str
    text: str
    job: Job
    kernel: str


class Contest(NamedTuple):
    libraries: Mapping[str, Library]
    plan: Plan
    notes: list[str]

    def measure(self, case: Case) -> list[Timing]:
        """A peer that fails is left out, but a failure of ours ends the case."""
        operands = case.draw()
        prepare = partial(_checked_side, operands, case.oracle(*operands))
        sides = [prepare(OURS, form) for form in case.ours]
        for name in (name for name in case.peers if name in self.libraries):
            for form in case.peers[name]:
                try:
                    sides.append(prepare(self.libraries[name], form))
                except Exception as error:  # a peer raises types of its own
                    self.notes.append(f"{name}'s {form.text} is left out: {describe(error)}.")
        let_threads_sleep()
        times = median_seconds([side.job for side in sides], self.plan.rounds)
        entries = [
            Entry(side.library, side.text, seconds / case.iterations)
            for side, seconds in zip(sides, times, strict=True)
        ]
        ours, theirs = entries[: len(case.ours)], entries[len(case.ours) :]
        rows = []
        for entry, side in zip(ours, sides, strict=False):
            targets = case.targets if self.plan.judged and entry is ours[0] else {}
            rows += [
                Timing(case.label, entry, peer, targets.get(peer.library), side.kernel)
                for peer in _quickest(theirs)
            ] or [Timing(case.label, entry, None, None, side.kernel)]
        return rows


def _checked_side(
    operands: Sequence[Matrix], check: Callable[[Matrix], None], library: Library, form: Spelling
) -> _Side:
    call = form.bind(library.module, *map(library.upload, operands))
    result, kernel = call(), last_kernel()
    (form.oracle(*operands) if form.oracle else check)(library.download(result))
    return _Side(library.name, form.text, Job(call, library.wait), kernel)


def _quickest(entries: Sequence[Entry]) -> list[Entry]:
    names = dict.fromkeys(entry.library for entry in entries)
    return [min((e for e in entries if e.library == x), key=lambda e: e.seconds) for x in names]


def wide(x: Matrix) -> Matrix:
    return x.astype(np.promote_types(x.dtype, np.float64), copy=False)


def close_to(expected: Any) -> Callable[[Matrix], None]:
    """Half of the digits must agree, which no other order of summation upsets."""

    def check(computed: Matrix) -> None:
        error = np.abs(computed - expected).max() / np.abs(expected).max()
        if not error <= np.sqrt(np.finfo(computed.dtype).eps):
            raise BlasGpuError(f"the result is wrong, with a relative error of {error:.2g}")

    return check


def describe(error: Exception) -> str:
    return " ".join(str(error).split()) or type(error).__name__
