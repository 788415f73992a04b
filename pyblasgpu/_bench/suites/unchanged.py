"""The `unchanged` suite: programs that know nothing of blasgpu, on the drop-in library."""

import itertools
import os
import re
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from time import sleep

from pyblasgpu._bench.foreign import UnavailableError
from pyblasgpu._bench.harness import Case, Row, Run, Suite, product_row
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites.launcher import Answer, Launcher, Program, Request, prepare
from pyblasgpu._bench.timing import Contender, Path, Score, race

_SIZES_WITHOUT_GPU = (512,)
_SECONDS_FOR_EACH = 2  # after which a program sits out the remaining rounds of a case
_SPIN_SECONDS = 0.15  # for which OpenBLAS's threads hold on to their cores after a call
_TRIAL_SIZE = 1000
_LONGEST_SECONDS_ALONE = 8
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


class _Side:
    """Programs of one kind, which answer the same request in rotation."""

    def __init__(self, request: Request, *programs: Program, spins: bool = False) -> None:
        self._request, self._rotation, self._spins = request, itertools.cycle(programs), spins
        self._logged, self._log_start = programs[0], len(programs[0].log())
        self._answers: list[Answer] = []
        self.contender = Contender(self._turn, self._check)

    def _turn(self) -> float:
        self._answers.append(next(self._rotation).do(self._request))
        sleep(_SPIN_SECONDS * self._spins)
        return self._answers[-1].seconds

    def _check(self) -> tuple[float, Path]:
        log = self._logged.log()[self._log_start :]
        kernels = ["the program's own", *re.findall(r"(?m)^blasgpu_dgemm .*?: (.*)", log)]
        return max(answer.error_u for answer in self._answers), Path(kernels[-1])

    def inside(self) -> Score:
        return Score(statistics.median(x.inside_seconds for x in self._answers), *self._check())


def _race(run: Run, **sides: _Side) -> dict[str, Score]:
    return race({name: x.contender for name, x in sides.items()}, run.rounds, _SECONDS_FOR_EACH)


def _in_numpy(launcher: Launcher, run: Run) -> Iterator[Row]:
    ours, alone = launcher.ours("NumPy", logged=True), launcher.alone("NumPy")
    for n in run.sizes([8192], _SIZES_WITHOUT_GPU):
        request = Request("product", n)
        prepare([ours, alone], request._replace(calls=0))
        ours.do(request)
        scores = _race(run, ours=_Side(request, ours), alone=_Side(request, alone, spins=True))
        yield product_row(f"NumPy A@B {n}, alone", Product.square(n, "d"), *scores.values())


def _in_octave(launcher: Launcher, run: Run) -> Iterator[Row]:
    sizes = run.sizes([3000, 8192], _SIZES_WITHOUT_GPU)
    run.notes.append(f"Octave's own BLAS is {launcher.octaves_blas}.")
    ours, alone = launcher.ours("Octave", logged=True, timed_inside=True), launcher.alone("Octave")
    trial = Request("product", min(_TRIAL_SIZE, *sizes))
    rate_alone = trial.n**3 / min(alone.do(trial).seconds for _ in range(2))
    rivals = _start_nvblas(launcher, Request("product", sizes[0]), run)

    for n in sizes:
        request, product, label = Request("product", n), Product.square(n, "d"), f"Octave A*B {n}"
        prepare([ours, alone, *rivals], request._replace(calls=0))
        ours.do(request)
        sides = {"ours": _Side(request, ours)}
        if rivals:
            quickest = min(rivals, key=lambda rival: rival.do(request).inside_seconds)
            run.notes.append(f"At n = {n}, NVBLAS is quickest with {rivals[quickest]}.")
            sides["NVBLAS"] = _Side(request, quickest)
        if n**3 / rate_alone < _LONGEST_SECONDS_ALONE:
            sides["alone"] = _Side(request, alone, spins=True)
        else:
            run.notes.append(f"At n = {n}, Octave alone is left out, because its BLAS is too slow.")
        scores = _race(run, **sides)

        if rivals:
            inside = sides["ours"].inside(), sides["NVBLAS"].inside()
            yield product_row(f"{label} inside dgemm_, NVBLAS", product, *inside)
        for peer in list(scores)[1:]:
            yield product_row(f"{label}, {peer}", product, scores["ours"], scores[peer])
        if "alone" in sides:
            solver = partial(_Side, Request("solve", n), spins=True)
            scores = _race(run, ours=solver(ours), alone=solver(alone))
            as_much_as_lu = product._replace(k=-(-n // 3))
            yield product_row(f"Octave A\\b {n}, alone", as_much_as_lu, *scores.values())


def _start_nvblas(launcher: Launcher, warm_up: Request, run: Run) -> dict[Program, str]:
    """Returns an Octave for each of its settings, with those in words."""
    try:
        rivals = {
            launcher.nvblas(tile, pins): f"tiles of {tile}, {'with' if pins else 'without'} pinning"
            for tile, pins in itertools.product((2048, 4096), (True, False))
        }
        prepare(list(rivals), warm_up)
        for rival in rivals:
            if complaint := re.search(r".*(dgemm\[cpu\]|failed with error).*", rival.log()):
                raise UnavailableError(f"it did not use the GPU: {complaint[0]}")
    except (UnavailableError, RuntimeError) as reason:
        run.notes.append(f"NVBLAS is left out: {reason}.")
        return {}
    return rivals


def _loops(language: str, launcher: Launcher, run: Run) -> Iterator[Row]:
    """What the drop-in library adds to the calls that it only passes on."""
    ours, alone = (
        [start(language) for _ in range(_PAIRS_OF_PROCESSES)]
        for start in (launcher.ours, launcher.alone)
    )
    prepare([*ours, *alone], _LOOPS[language][0][1])
    for program in (*ours, *alone):
        os.sched_setaffinity(program.process.pid, {max(os.sched_getaffinity(0))})
    for label, request, shape in _LOOPS[language]:
        sides = {"ours": _Side(request, *ours).contender, "alone": _Side(request, *alone).contender}
        scores = race(sides, _ROUNDS_PER_ROUND * _PAIRS_OF_PROCESSES * run.rounds).values()
        shown = (x._replace(seconds=x.seconds * _CALLS_SHOWN / request.calls) for x in scores)
        product = Product(*shape, type="d", batch=_CALLS_SHOWN)
        yield product_row(f"{language} loop of {label}, alone", product, *shown)


def _cases(run: Run) -> Iterator[Case]:
    launcher = Launcher(run)

    def measure(part: Callable[[Launcher, Run], Iterator[Row]]) -> Iterator[Row]:
        with launcher.running:
            yield from part(launcher, run)

    yield Case("NumPy's products", "d", partial(measure, _in_numpy))
    yield Case("Octave's products and solves", "d", partial(measure, _in_octave))
    for language in _LOOPS:
        yield Case(f"loops in {language}", "d", partial(measure, partial(_loops, language)))


SUITE = Suite(
    "unchanged programs on the drop-in library",
    _cases,
    "peer",
    options=("sizes", "plot", "octave"),
    legend="Each row names its peer: NVBLAS, or the program alone on its own BLAS. The ms of a "
    "loop are for a million calls, so they are also the ns of one. C uses Octave's BLAS.",
)
