"""The `solvers` suite: factorisations against cuSOLVER, and solves against PyTorch and NumPy."""

import importlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

import pyblasgpu
from pyblasgpu import asarray
from pyblasgpu._bench.binding import bind_ours
from pyblasgpu._bench.cusolver import CuSolver, load_cusolver
from pyblasgpu._bench.data import normal_arrays
from pyblasgpu._bench.harness import Case, Row, Run, Suite
from pyblasgpu._bench.operands import DeviceMemory
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.suites import solver_matrices, unchanged
from pyblasgpu._bench.suites.factorisation import Binder, Factorisation
from pyblasgpu._bench.timing import Job, Path, Score, last_path, let_threads_sleep, take_turns

_ROUTINES = "getrf", "potrf", "geqrf", "orgqr", "gesv"
_THRESHOLD = 30  # LAPACK's, for a scaled residual
_SECONDS_FOR_EACH = 0.8  # after which a side sits out the remaining rounds of a case
_JUDGED_ITEMS = 4096
_OURS = "blasgpu"


class Sizes(NamedTuple):
    square: tuple[int, ...]  # the last is not for QR
    complex: int
    hard: int
    kernel: int
    tall: tuple[int, int]
    batch_elements: int
    host: int


_ON_GPU = Sizes(
    (1024, 2048, 4096, 8192, 16384, 32768), 4096, 2048, 16384, (100_000, 256), 2**24, 8192
)
_ON_CPU = Sizes((128, 256), 128, 128, 256, (1000, 32), 2**14, 256)


class Problem(NamedTuple):
    type: str
    routine: str
    m: int
    n: int
    kind: str = ""  # of data

    @property
    def label(self) -> str:
        routine = "geqrf+orgqr" if self.routine == "orgqr" else self.routine
        shape = self.n if self.m == self.n else f"{self.m}x{self.n}"
        return f"{self.type} {routine} {shape} {self.kind}".strip()

    @property
    def operations(self) -> int:
        qr = 2 * self.m - 2 * self.n / 3
        length = {"getrf": 2 * self.n / 3, "potrf": self.n / 3, "geqrf": qr, "orgqr": 2 * qr}
        return int(length[self.routine] * self.n**2) * (4 if self.type in "cz" else 1)


def is_timed(name: str) -> bool:
    return name in {letter + routine for letter in ("", *"sdcz") for routine in _ROUTINES}


def _problems(sizes: Sizes) -> Iterator[Problem]:
    for routine in _ROUTINES[:3]:
        for n, name in product(sizes.square[: -1 if routine == "geqrf" else None], "sd"):
            yield Problem(name, routine, n, n)
        yield from (Problem(name, routine, sizes.complex, sizes.complex) for name in "cz")
    yield from (Problem(name, "orgqr", *sizes.tall) for name in "sd")
    for width in 0.02, 0.1, 0.5:
        yield Problem("s", "potrf", sizes.kernel, sizes.kernel, f"kernel-{width}")
    kinds = "graded", "ill-conditioned", "rank-deficient"
    for routine, kind, name in product(("getrf", "potrf", "orgqr"), kinds, "sd"):
        if (routine, kind) != ("potrf", "rank-deficient"):
            yield Problem(name, routine, sizes.hard, sizes.hard, kind)


def _times(jobs: dict[str, Job], run: Run) -> dict[str, float]:
    let_threads_sleep()
    turns = {side: job.median_seconds for side, job in jobs.items()}
    return take_turns(turns, run.rounds, _SECONDS_FOR_EACH)


def _ratio(ours: float | None, peer: float | None) -> float | None:
    return ours / peer if ours is not None and peer else None


def _row(label: str, ours: Score, peer: Score | None, operations: int = 0, **details: Any) -> Row:
    details["residual_ratio"] = _ratio(ours.error_u, peer.error_u if peer else None)
    errors = ours.error_u, details.get("orthogonality")
    is_wrong = not all(error < _THRESHOLD for error in errors if error is not None)
    return Row(label, ours, peer, details, operations, is_wrong=is_wrong)


def _factor(problem: Problem, cusolver: CuSolver | None, run: Run) -> Iterator[Row]:
    """Each side's first call warms it up, and is the one that is judged."""
    name, routine, m, n, kind = problem
    original = solver_matrices.make(kind, name, m, n, is_definite=routine == "potrf")
    subject, jobs, residuals, losses = Factorisation(routine, name, original), {}, {}, {}

    def enter(side: str, bind: Binder, bits: int) -> Path:
        (job := subject.job(bind, original)).seconds()
        path = last_path()
        residuals[side], losses[side] = subject.residual(bits), subject.loss_of_orthogonality()
        jobs[side] = job
        return path

    pyblasgpu.release_workspace()  # so that its size is this call's alone
    path, peers = enter(_OURS, bind_ours, 64), []
    for bits in 32, 64:
        if cusolver:
            with run.optional(f"In {problem.label}, cuSOLVER's {bits}-bit interface"):
                enter(f"{bits}-bit", partial(cusolver.bind_routine, bits=bits), bits)
                peers.append(f"{bits}-bit")
    if kind.startswith("kernel"):
        jobs["easy"] = subject.job(bind_ours, solver_matrices.make("", name, m, n, True))
    times = _times(jobs, run)
    best = min(peers, key=times.__getitem__, default="")
    yield _row(
        problem.label,
        Score(times[_OURS], residuals[_OURS], path),
        Score(times[best], residuals[best], Path("")) if best else None,
        problem.operations,
        against=f"cuSOLVER {best}" if best else None,
        orthogonality=losses[_OURS],
        orthogonality_ratio=_ratio(losses[_OURS], losses.get(best)),
        workspace_share=(path.workspace_bytes or 0) / original.nbytes,
        of_easy_speed=_ratio(times.get("easy"), times[_OURS]),
    )


def _residual(a: Matrix, b: Matrix, x: Matrix) -> float:
    """The worst |b - A x| / (n u |A| |x|) of a sample of a stack, in 1-norms."""
    unit, step = a.shape[-1] * np.finfo(a.dtype).eps / 2, max(len(a) // _JUDGED_ITEMS, 1)
    wide: Any = np.longdouble if len(a) > 1 else np.float64  # one large system would take too long
    a, b, x = (stack[::-step].astype(wide, copy=False) for stack in (a, b, x))
    error, size_of_a, size_of_x = (abs(y).sum(1).max(1) for y in (b - a @ x, a, x))
    return float((error / (size_of_a * size_of_x)).max() / unit)


def _batch(label: str, name: str, count: int, n: int, torch: Any, run: Run) -> Iterator[Row]:
    a, b = normal_arrays(name, (count, n, n), (count, n, 1))
    given_a, given_b, factors, x = map(asarray, (a, b, a, b))
    pivots, info = DeviceMemory(8 * count * n), DeviceMemory(8 * count)
    values = {"layout": "R", "n": n, "nrhs": 1, "count": count, "info": info.pointer}
    values |= {"a": factors._pointer, "lda": n, "stridea": n * n, "ipiv": pivots.pointer}
    values |= {"strideipiv": n, "b": x._pointer, "ldb": 1, "strideb": n}

    def restore() -> None:
        factors[...], x[...] = given_a, given_b

    solve = partial(pyblasgpu.linalg.solve, given_a, given_b)
    in_c = Job(bind_ours(f"{name}gesv_strided_batched", values), restore=restore)
    jobs = {"in C": in_c, "in Python": Job(solve)}
    in_c.seconds()
    path = Path(pyblasgpu.last_kernel())
    residuals = {"in C": _residual(a, b, x.get()), "in Python": _residual(a, b, solve().get())}
    if module := torch():
        with run.optional(f"In {label}, PyTorch"):
            theirs = partial(module.linalg.solve, *(module.from_numpy(y).cuda() for y in (a, b)))
            residuals["peer"] = _residual(a, b, theirs().cpu().numpy())
            jobs["peer"] = Job(theirs, module.cuda.synchronize)
    scores = {side: Score(x, residuals[side], path) for side, x in _times(jobs, run).items()}
    peer = scores.pop("peer", None)
    for side, score in scores.items():
        yield _row(f"{label} {side}", score, peer, against="PyTorch" if peer else None)


def _host(label: str, n: int, run: Run) -> Iterator[Row]:
    """NumPy's threads are up already, and its call is long, so only ours is warmed up."""
    pyblasgpu.release_workspace()
    (a, b), solutions = normal_arrays("d", (n, n), (n, 1)), {}

    def turn(solve: Callable[[Matrix, Matrix], Any]) -> float:
        let_threads_sleep()
        return Job(lambda: solutions.update({solve: solve(a, b)})).seconds()

    pyblasgpu.linalg.solve(a, b)
    path = last_path()
    turns = {solve: partial(turn, solve) for solve in (pyblasgpu.linalg.solve, np.linalg.solve)}
    ours, peer = (
        Score(seconds, _residual(a[None], b[None], solutions[solve][None]), path)
        for solve, seconds in take_turns(turns, run.rounds, _SECONDS_FOR_EACH).items()
    )
    yield _row(label, ours, peer, Problem("d", "getrf", n, n).operations, against="NumPy")


def _cases(run: Run) -> Iterator[Case]:
    cusolver = None
    if run.has_gpu:
        with run.optional("cuSOLVER"):
            cusolver = load_cusolver()
            run.notes.append(f"cuSOLVER is {cusolver.version}.")
    run.cleanup.callback(pyblasgpu.release_workspace)

    @cache
    def torch() -> Any:
        """It takes seconds to import, so that waits for a case that needs it."""
        if run.has_gpu:
            with run.optional("PyTorch"):
                return importlib.import_module("torch")
        return None

    def wants(name: str, routine: str) -> bool:
        return not run.options.routine or not {routine, name + routine}.isdisjoint(
            run.options.routine
        )

    sizes = _ON_GPU if run.has_gpu else _ON_CPU
    problems: Iterable[Problem] = _problems(sizes)
    if chosen := run.options.sizes:
        problems = (Problem(x, y, n, n) for y, n, x in product(_ROUTINES[:3], chosen, "sdcz"))
    for problem in problems:
        if wants(problem.type, problem.routine):
            yield Case(problem.label, problem.type, partial(_factor, problem, cusolver, run))
    if chosen:
        return
    for name, n in product("sd", (4, 8, 16, 32)):
        label, count = f"{name} batched solve {n}", sizes.batch_elements // n**2
        if wants(name, "gesv"):
            yield Case(label, name, partial(_batch, label, name, count, n, torch, run))
    if wants("d", "gesv"):
        label = f"d host solve {sizes.host}"
        yield Case(label, "d", partial(_host, label, sizes.host, run))
    if wants("d", "getrf"):
        yield unchanged.lu_factor_case(run, sizes.host, _SECONDS_FOR_EACH)


SUITE = Suite(
    "factorisations and solves",
    _cases,
    "peer",
    options=("sizes", "routine"),
    columns={
        "against": "peer",
        "residual_ratio": "error ratio",
        "orthogonality": "Q's error",
        "orthogonality_ratio": "Q's ratio",
        "workspace_share": "workspace",
        "of_easy_speed": "of easy speed",
    },
    legend="An error is LAPACK's scaled residual, and Q's is its loss of orthogonality: both must "
    "be under 30. A ratio is ours over the peer's. The workspace is a share of the matrix. The "
    "error of lu_factor is that of L U as a product, and unchecked is with check_finite=False.",
)
