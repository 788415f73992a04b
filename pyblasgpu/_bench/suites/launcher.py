"""Starts the files of programs/: alone, on the drop-in library, or on NVBLAS.

A program stays alive, so that several can be timed by turns. It reads lines of "JOB N CALLS", makes
that many calls on random operands of that size, and prints "seconds: ..." for all of them. With no
calls, it only draws the operands. It also writes a part of the result to the file "sample", as a
product in column-major doubles: m, n, k, A, B and C.
"""

import os
import re
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyblasgpu._bench.foreign import UnavailableError, ending, library_path, output_of
from pyblasgpu._bench.harness import Run
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites.octave import octave_command
from pyblasgpu._core.installation import COMPAT_LIBRARY, loadable_path

_SOURCES = Path(__file__).parent / "programs"
_PATIENCE_SECONDS = 30


class Request(NamedTuple):
    job: str
    n: int
    calls: int = 1


class Answer(NamedTuple):
    seconds: float
    inside_seconds: float  # under programs/stopwatch.c, and else 0
    error_u: float


class Program:
    def __init__(self, command: Sequence[str], variables: Mapping[str, str], folder: Path) -> None:
        self._name, self._folder = command[0], folder
        with (folder / "stderr").open("wb") as log:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, "BLASGPU_BACKEND": "auto", "BLASGPU_LOG": "0", **variables},
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )

    def begin(self, request: Request) -> None:
        assert self.process.stdin
        try:
            self.process.stdin.write(f"{request.job} {request.n} {request.calls}\n".encode())
        except BrokenPipeError:
            raise self._failure("ended") from None

    def wait(self) -> str:
        """Returns what it printed for the request."""
        assert self.process.stdout
        output = ""
        while not re.search(r"seconds: \S+\n", output):
            if not select.select([self.process.stdout], [], [], _PATIENCE_SECONDS)[0]:
                raise self._failure(f"gave no answer in {_PATIENCE_SECONDS} s")
            if not (more := self.process.stdout.read(4096)):
                raise self._failure("ended")
            output += more.decode(errors="replace")
        return output

    def do(self, request: Request) -> Answer:
        sample = self._folder / "sample"
        sample.unlink(missing_ok=True)
        self.begin(request)
        output = self.wait()
        values = np.fromfile(sample)
        seconds, inside = (
            sum(map(float, re.findall(rf"{name}: (\S+)", output))) for name in ("seconds", "inside")
        )
        m, n, k = map(int, values[:3])
        a, b, c = np.split(values[3:], [m * k, m * k + k * n])
        product = Product(m, n, k, row_major=False, type="d")
        return Answer(seconds, inside, Oracle(product, a, b).error_of(product.result(c)))

    def log(self) -> str:
        return (self._folder / "stderr").read_text(errors="replace")

    def _failure(self, what: str) -> RuntimeError:
        return RuntimeError(f"{self._name} {what}: {ending(self.log())}")


def prepare(programs: Sequence[Program], request: Request) -> None:
    """Has them all do it at once, for a request that is not timed."""
    for program in programs:
        program.begin(request)
    for program in programs:
        program.wait()


class Launcher:
    """Its programs end when `running` is closed."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._scratch = Path(run.cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.running = run.cleanup.enter_context(ExitStack())

    def alone(self, language: str) -> Program:
        return self._start(language, [], {})

    def ours(self, language: str, logged: bool = False, timed_inside: bool = False) -> Program:
        preloaded = [self._stopwatch, COMPAT_LIBRARY] if timed_inside else [COMPAT_LIBRARY]
        return self._start(language, preloaded, {"BLASGPU_LOG": str(int(logged))})

    def nvblas(self, tile: int, pins: bool) -> Program:
        """Starts Octave, timed inside dgemm_."""
        cublas = Path(self._run.require_cublas().path)
        library = cublas.parent / cublas.name.replace("libcublas", "libnvblas")
        if not library.is_file():
            raise UnavailableError("it was not found beside cuBLAS")
        lines = [f"CPU_BLAS_LIB {self.octaves_blas}", "GPU_LIST 0", f"TILE_DIM {tile}"]
        lines += ["TRACE_LOG_ENABLED", *["AUTOPIN_MEM_ENABLED"] * pins]
        settings = self._scratch / f"nvblas-{tile}-{pins}.conf"
        settings.write_text("".join(f"NVBLAS_{line}\n" for line in lines))
        variables = library_path(library.parent, self.octaves_blas.parent)
        variables["NVBLAS_CONFIG_FILE"] = str(settings)
        return self._start("Octave", [self._stopwatch, library], variables)

    @cached_property
    def octaves_blas(self) -> Path:
        octave = self.ours("Octave", logged=True)
        octave.do(Request("product", 2))
        octave.process.kill()
        found = re.search(r"^dgemm_ .*: forwarded to (.*)", octave.log(), re.MULTILINE)
        if not found:
            raise UnavailableError("this Octave does not call dgemm_ in a shared library")
        return Path(found[1])

    @cached_property
    def _stopwatch(self) -> Path:
        return self._compile("stopwatch", ["-shared", "-fPIC", "-ldl"])

    @cached_property
    def _c_program(self) -> Path:
        return self._compile("in_c", [str(self.octaves_blas), "-Wl,--allow-shlib-undefined"])

    def _compile(self, name: str, flags: Sequence[str]) -> Path:
        compiler = shlex.split(os.environ.get("CC", "")) or ["cc"]
        if not shutil.which(compiler[0]):
            raise UnavailableError(f"the C compiler {compiler[0]} was not found")
        output = self._scratch / name
        output_of([*compiler, "-O2", str(_SOURCES / f"{name}.c"), "-o", str(output), *flags], {})
        return output

    def _start(
        self, language: str, preloaded: Sequence[Path], variables: dict[str, str]
    ) -> Program:
        if language == "NumPy":
            command = [sys.executable, str(_SOURCES / "in_numpy.py")]
        elif language == "Octave":
            command = [*octave_command(self._run), f"--path={_SOURCES}", "--eval", "in_octave"]
        else:
            command = [str(self._c_program)]
            variables |= library_path(self.octaves_blas.parent)
        variables["LD_PRELOAD"] = ":".join(str(loadable_path(path)) for path in preloaded)
        if not self._run.has_gpu:
            variables["CUDA_VISIBLE_DEVICES"] = ""
        program = Program(command, variables, Path(tempfile.mkdtemp(dir=self._scratch)))
        self.running.enter_context(program.process)
        self.running.callback(program.process.kill)
        return program
