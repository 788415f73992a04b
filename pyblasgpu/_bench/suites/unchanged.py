"""The `unchanged` suite: programs that know nothing of blasgpu, on the drop-in library."""

import importlib.util
import itertools
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from time import sleep

from pyblasgpu._bench.foreign import UnavailableError, library_path, output_of
from pyblasgpu._bench.harness import Case, Row, Run, Suite, product_row
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites.launcher import PROGRAMS, Program, Request, Side, octave_command
from pyblasgpu._bench.timing import Turn, take_turns
from pyblasgpu._core.installation import COMPAT_LIBRARY, loadable_path

_SECONDS_FOR_EACH = 2  # after which a program sits out the remaining rounds of a case
_SPIN_SECONDS = 0.15  # for which OpenBLAS's threads hold on to their cores after a call
_NVBLAS_TILES = 2048, 4096
_CALLS_SHOWN = 1_000_000
# A loop's rounds are short and many, and each process is laid out differently in memory, which
# alone can change the time of a tiny call by as much as we add.
_ROUNDS_PER_ROUND, _PAIRS_OF_PROCESSES = 2, 3
_LOOPS = {
    "C": [
        ("ddot 16", Request("dot", 16, 200_000), (1, 1, 16)),
        ("daxpy 16", Request("axpy", 16, 200_000), (16, 1, 1)),
        ("dgemm 4", Request("product", 4, 40_000), (4, 4, 4)),
    ],
    "NumPy": [("A@B 8", Request("product", 8, 2000), (8, 8, 8))],
    "Octave": [("A*B 8", Request("product", 8, 2000), (8, 8, 8))],
}


def _after_a_rest(side: Side) -> float:
    sleep(_SPIN_SECONDS)
    return side.turn()


class _Bench:
    """The programs that it starts end with their case."""

    def __init__(self, run: Run) -> None:
        self._run, self._running = run, ExitStack()
        self._scratch = Path(run.cleanup.enter_context(tempfile.TemporaryDirectory()))

    def cases(self) -> Iterator[Case]:
        in_numpy = partial(
            self.in_python, {"product": "NumPy A@B {}"}, self._run.sizes([8192], [512])
        )
        parts: dict[str, Callable[[], Iterator[Row]]]
        parts = {"NumPy's products": in_numpy, "Octave's products": self._in_octave}
        parts |= {f"loops in {language}": partial(self._loops, language) for language in _LOOPS}
        return itertools.starmap(self.case, parts.items())

    def case(self, label: str, part: Callable[[], Iterator[Row]]) -> Case:
        def measure() -> Iterator[Row]:
            with self._running:
                yield from part()

        return Case(label, "d", measure)

    def in_python(
        self, labels: dict[str, str], sizes: Sequence[int], budget: float = _SECONDS_FOR_EACH
    ) -> Iterator[Row]:
        """`labels` has each job's, with a place for the size. The first job warms up for all."""
        programs = self._start("NumPy", COMPAT_LIBRARY, BLASGPU_LOG="1"), self._start("NumPy")
        for n, (index, job) in itertools.product(sizes, enumerate(labels)):
            ours, alone = (Side(Request(job, n), x, are_warm=index > 0) for x in programs)
            turns: dict[str, Turn] = {"ours": partial(_after_a_rest, ours), "alone": alone.turn}
            take_turns(turns, self._run.rounds, budget)
            label, product = f"{labels[job].format(n)}, alone", Product.square(n, "d")
            yield product_row(label, product, ours.score(), alone.score())

    def _in_octave(self) -> Iterator[Row]:
        """Against NVBLAS, with the quickest of its settings."""
        rivals = [self._nvblas(*x) for x in itertools.product(_NVBLAS_TILES, (True, False))]
        program = self._start("Octave", self._stopwatch, COMPAT_LIBRARY, BLASGPU_LOG="1")
        for n in self._run.sizes([3000, 8192]):
            request, product = Request("product", n), Product.square(n, "d")
            for rival in rivals:
                warm_up = rival.do(request).output
                if complaint := re.search(r".*(dgemm\[cpu\]|failed with error).*", warm_up):
                    raise UnavailableError(f"NVBLAS did not use the GPU: {complaint[0]}")
            quickest = min(rivals, key=lambda rival: rival.do(request).time("inside"))
            sides = Side(request, program), Side(request, quickest)
            take_turns({side: side.turn for side in sides}, self._run.rounds, _SECONDS_FOR_EACH)
            for clock, where in ("inside", " inside dgemm_"), ("seconds", ""):
                scores = (side.score(clock) for side in sides)
                yield product_row(f"Octave A*B {n}{where}, NVBLAS", product, *scores)

    def _loops(self, language: str) -> Iterator[Row]:
        """What the drop-in library adds to the calls that it only passes on."""
        ours = [self._start(language, COMPAT_LIBRARY) for _ in range(_PAIRS_OF_PROCESSES)]
        alone = [self._start(language) for _ in ours]
        for label, request, shape in _LOOPS[language]:
            sides = Side(request, *ours), Side(request, *alone)
            for program in (*ours, *alone):
                os.sched_setaffinity(program.process.pid, {max(os.sched_getaffinity(0))})
            rounds = _ROUNDS_PER_ROUND * _PAIRS_OF_PROCESSES * self._run.rounds
            take_turns({side: side.turn for side in sides}, rounds)
            scores = (side.score() for side in sides)
            shown = (x._replace(seconds=x.seconds * _CALLS_SHOWN / request.calls) for x in scores)
            product = Product(*shape, type="d", batch=_CALLS_SHOWN)
            yield product_row(f"{language} loop of {label}, alone", product, *shown)

    def _nvblas(self, tile: int, pins: bool) -> Program:
        cublas = Path(self._run.require_cublas().path)
        library = cublas.parent / cublas.name.replace("libcublas", "libnvblas")
        if not library.is_file():
            raise UnavailableError("NVBLAS was not found beside cuBLAS")
        lines = [f"CPU_BLAS_LIB {self._octaves_blas}", "GPU_LIST 0", f"TILE_DIM {tile}"]
        lines += ["TRACE_LOG_ENABLED", *["AUTOPIN_MEM_ENABLED"] * pins]
        settings = self._scratch / f"nvblas-{tile}-{pins}.conf"
        settings.write_text("".join(f"NVBLAS_{line}\n" for line in lines))
        variables = library_path(library.parent, self._octaves_blas.parent)
        variables["NVBLAS_CONFIG_FILE"] = str(settings)
        return self._start("Octave", self._stopwatch, library, **variables)

    @cached_property
    def _octaves_blas(self) -> Path:
        log = self._start("Octave", COMPAT_LIBRARY, BLASGPU_LOG="1").do(Request("product", 2))
        found = re.search(r"(?m)^dgemm_ .*: forwarded to (.*)", log.output)
        if not found:
            raise UnavailableError("this Octave does not call dgemm_ in a shared library")
        self._run.notes.append(f"Octave's own BLAS is {found[1]}.")
        return Path(found[1])

    @cached_property
    def _stopwatch(self) -> Path:
        return self._compile("stopwatch", "-shared", "-fPIC", "-ldl")

    @cached_property
    def _c_program(self) -> Path:
        return self._compile("in_c", str(self._octaves_blas), "-Wl,--allow-shlib-undefined")

    def _compile(self, name: str, *flags: str) -> Path:
        compiler = shlex.split(os.environ.get("CC", "")) or ["cc"]
        if not shutil.which(compiler[0]):
            raise UnavailableError(f"the C compiler {compiler[0]} was not found")
        output = self._scratch / name
        output_of([*compiler, "-O2", str(PROGRAMS / f"{name}.c"), "-o", str(output), *flags], {})
        return output

    def _start(self, language: str, *preloaded: Path, **variables: str) -> Program:
        if language == "NumPy":
            command = [sys.executable, str(PROGRAMS / "in_numpy.py")]
        elif language == "Octave":
            command = octave_command(self._run)
        else:
            command = [str(self._c_program)]
            variables |= library_path(self._octaves_blas.parent)
        variables["LD_PRELOAD"] = ":".join(str(loadable_path(path)) for path in preloaded)
        if not self._run.has_gpu:
            variables["CUDA_VISIBLE_DEVICES"] = ""
        return Program(command, variables, self._running)


def lu_factor_case(run: Run, n: int, budget: float) -> Case:
    """For the `solvers` suite."""
    bench, label = _Bench(run), "SciPy lu_factor {}"
    labels = {"lu": label, "unchecked_lu": f"{label} unchecked"}

    def rows() -> Iterator[Row]:
        if not importlib.util.find_spec("scipy"):
            raise UnavailableError("it needs SciPy")
        for row in bench.in_python(labels, [n], budget):
            yield row._replace(operations=row.operations // 3, details={"against": "SciPy"})

    return bench.case(label.format(n), rows)


SUITE = Suite(
    "unchanged programs on the drop-in library",
    lambda run: _Bench(run).cases(),
    "peer",
    options=("sizes", "plot", "octave"),
    legend="Each row names its peer: NVBLAS, or the program alone on its own BLAS. The ms of a "
    "loop are for a million calls, so they are also the ns of one. C uses Octave's BLAS.",
)
