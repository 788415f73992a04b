"""Runs the files of programs/.

A program stays alive, so that several can be timed by turns. It reads lines of "JOB N CALLS", makes
that many calls on random operands of that size, and ends its answer with "seconds: ..." for all of
them. It also writes doubles to the file "sample". For a product, those are a part of it in
column-major order: m, n, k, A, B and C.
"""

import itertools
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyblasgpu._bench import timing
from pyblasgpu._bench.foreign import UnavailableError, ending
from pyblasgpu._bench.harness import Run
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product

PROGRAMS = Path(__file__).parent / "programs"
_PATIENCE_SECONDS = 60


def octave_command(run: Run, *options: str, function: str = "in_octave") -> list[str]:
    program, *arguments = shlex.split(run.options.octave or "") or ["octave-cli"]
    found = shutil.which(program)
    if found is None:
        raise UnavailableError(f"{program} was not found; install Octave, or name it with --octave")
    arguments += "--norc", "--no-history", "--quiet", f"--path={PROGRAMS}", *options
    return [os.path.abspath(found), *arguments, "--eval", function]


class Request(NamedTuple):
    job: str
    n: int
    calls: int = 1
    type: str = "d"  # in which the result is computed


def time_in(output: str, clock: str = "seconds") -> float:
    """The clock is "seconds", or "inside" for that of a stopwatch.c."""
    return sum(map(float, re.findall(rf"{clock}: (\S+)", output)))


def logged_path(output: str) -> timing.Path:
    logged = re.findall(r"(?m)^(?:kernel|(?:blasgpu_d(?:gemm|getrf)|cublas\w+) .*?): (.*)", output)
    return timing.Path(logged[-1] if logged else "the program's own")


class Answer(NamedTuple):
    output: str  # with what it wrote to stderr
    error_u: float

    def time(self, clock: str) -> float:
        return time_in(self.output, clock)


class Program:
    def __init__(
        self, command: Sequence[str], variables: Mapping[str, str], end: ExitStack
    ) -> None:
        # Octave looks in its working folder first, where another sgemm_cu could lie.
        self._name, self._folder = command[0], end.enter_context(tempfile.TemporaryDirectory())
        self.process = subprocess.Popen(
            command,
            cwd=self._folder,
            env={**os.environ, "BLASGPU_BACKEND": "auto", "BLASGPU_LOG": "0", **variables},
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        end.enter_context(self.process)
        end.callback(self.process.kill)

    def ask(self, request: Request) -> tuple[str, Matrix]:
        """Returns the output and the sample."""
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):  # its output says why
            self.process.stdin.write(f"{request.job} {request.n} {request.calls}\n".encode())
        output, watchdog = "", threading.Timer(_PATIENCE_SECONDS, self.process.kill)
        watchdog.start()
        try:
            while not re.search(r"seconds: \S+\n", output):
                if not (more := self.process.stdout.read(4096)):
                    ended = f"{self._name} ended with status {self.process.wait()}"
                    raise RuntimeError(f"{ended} and gave no answer: {ending(output)}")
                output += more.decode(errors="replace")
        finally:
            watchdog.cancel()
        values = np.fromfile(sample := Path(self._folder, "sample"))
        sample.unlink()
        return output, values

    def do(self, request: Request) -> Answer:
        output, values = self.ask(request)
        m, n, k = map(int, values[:3])
        a, b, c = np.split(values[3:], [m * k, m * k + k * n])
        product = Product(m, n, k, row_major=False, type=request.type)
        return Answer(output, Oracle(product, a, b).error_of(product.result(c)))


class Side:
    """Programs of one kind, which answer the same request in rotation, after once to warm up."""

    def __init__(self, request: Request, *programs: Program, are_warm: bool = False) -> None:
        self._request, self._rotation = request, itertools.cycle(programs)
        self._answers: list[Answer] = []
        if not are_warm:
            for program in programs:
                program.do(request)

    def turn(self) -> float:
        self._answers.append(next(self._rotation).do(self._request))
        return self._answers[-1].time("seconds")

    def score(self, clock: str = "seconds") -> timing.Score:
        return timing.Score(
            statistics.median(answer.time(clock) for answer in self._answers),
            max(answer.error_u for answer in self._answers),
            logged_path(self._answers[-1].output),
        )
