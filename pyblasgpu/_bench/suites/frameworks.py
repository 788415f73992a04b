"""The `frameworks` suite: unchanged PyTorch and CuPy, with and without the drop-in library."""

import importlib.util
import os
import statistics
import sys
from collections.abc import Iterator
from functools import partial

from pyblasgpu._bench.foreign import UnavailableError
from pyblasgpu._bench.harness import Case, Row, Run, Suite, product_row
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites.launcher import PROGRAMS, Program, Request, Side, logged_path, time_in
from pyblasgpu._bench.timing import Score, take_turns
from pyblasgpu._core.installation import COMPAT_LIBRARY, loadable_path

_MODULES = {"PyTorch": "torch", "CuPy": "cupy"}
_JOBS = {"s": "float32", "d": "float64", "c": "complex64", "z": "complex128", "h": "float16"}
# Each process is laid out differently in memory, which can change a small call's time by more than
# the drop-in library does.
_PAIRS_OF_PROCESSES = 6
_LOOPS = ("s", 16, 500), ("s", 256, 500), ("s", 512, 500), ("h", 256, 500), ("h", 4096, 30)
_WIDTH, _STEPS_IN_A_TURN = 1024, 4
_LOSS_TOLERANCE = 1e-5


class _Framework:
    def __init__(self, run: Run, name: str) -> None:
        self._run, self._name = run, name
        self._ours: list[Program] = []
        self._alone: list[Program] = []

    def cases(self) -> Iterator[Case]:
        sizes = self._run.sizes([4096, 8192])
        for letter in "sdcz":
            for n in sizes:
                label = f"{self._name} {letter} a @ b {n}"
                calls = min(100, max(1, 2**39 // n**3 // (4 if letter in "cz" else 1)))
                yield Case(label, letter, partial(self._product, label, letter, n, calls))
        for letter, n, calls in _LOOPS:
            label = f"{self._name} {letter} loop of a @ b {n}"
            yield Case(label, letter, partial(self._product, label, letter, n, calls, is_loop=True))
        if self._name == "PyTorch":
            label = "PyTorch s loop of linear 256"
            loop = partial(self._product, label, "s", 256, 500, is_loop=True, job="linear")
            yield Case(label, "s", loop)
            yield Case("PyTorch training step", "s", self._training)

    def _start(self) -> None:
        module = _MODULES[self._name]
        if not importlib.util.find_spec(module):
            raise UnavailableError(f"it needs {self._name}")
        command = [sys.executable, str(PROGRAMS / "in_framework.py"), module]
        preloaded = {"LD_PRELOAD": str(loadable_path(COMPAT_LIBRARY)), "BLASGPU_LOG": "1"}
        while len(self._ours) < _PAIRS_OF_PROCESSES:
            self._ours.append(Program(command, preloaded, self._run.cleanup))
            self._alone.append(Program(command, {}, self._run.cleanup))

    def _product(
        self, label: str, letter: str, n: int, calls: int, is_loop: bool = False, job: str = ""
    ) -> Iterator[Row]:
        self._start()
        pairs = _PAIRS_OF_PROCESSES if is_loop else 1
        real = {"c": "s", "z": "d"}.get(letter, letter)
        request = Request(job or _JOBS[letter], n, calls, real)
        sides = [Side(request, *programs[:pairs]) for programs in (self._ours, self._alone)]
        for program in (*self._ours, *self._alone) if is_loop else ():
            os.sched_setaffinity(program.process.pid, {max(os.sched_getaffinity(0))})
        take_turns({side: side.turn for side in sides}, pairs * self._run.rounds)
        scores = (side.score() for side in sides)
        each = (score._replace(seconds=score.seconds / calls) for score in scores)
        yield product_row(label, Product.square(n, letter), *each)

    def _training(self) -> Iterator[Row]:
        """Both sides take the same steps, so their losses must stay together."""
        self._start()
        request = Request("step", _WIDTH, _STEPS_IN_A_TURN)
        programs = self._ours[0], self._alone[0]
        turns = [[x.ask(request) for x in programs] for _ in range(1 + self._run.rounds)]
        gap = max(abs(float(ours[0] / alone[0]) - 1) for (_, ours), (_, alone) in turns)
        ours, alone = (
            Score(
                statistics.median(time_in(output) for output, _ in side) / request.calls,
                None,
                logged_path(side[-1][0]),
            )
            for side in zip(*turns[1:], strict=True)
        )
        is_wrong = not gap <= _LOSS_TOLERANCE
        yield Row("PyTorch training step", ours, alone, {"loss_gap": gap}, is_wrong=is_wrong)


def _cases(run: Run) -> Iterator[Case]:
    run.require_gpu()
    for name in _MODULES:
        yield from _Framework(run, name).cases()


SUITE = Suite(
    "unchanged PyTorch and CuPy on the drop-in library",
    _cases,
    "alone",
    legend="The peer is the same program on its own cuBLAS. The training step is that of two "
    "transformer layers of width 1024 on 16 x 512 tokens, in float32 with AdamW.",
)
