"""The `tuned` suite: the tuning file against the defaults, on shapes that `tune` does not draw."""

import statistics
from functools import partial

from pyblasgpu._bench import targets
from pyblasgpu._bench.contenders import BlasGpu, Job
from pyblasgpu._bench.host.plan import Findings, Plan, UnavailableError
from pyblasgpu._bench.measure import last_path
from pyblasgpu._bench.operands import Operands, OperandSource
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.progress import Announce
from pyblasgpu._bench.results import Result, Score
from pyblasgpu._bench.suites import GPU_DIMENSIONS, Case
from pyblasgpu._bench.timing import median_seconds
from pyblasgpu._core.context import last_kernel
from pyblasgpu._core.info import tuning_info
from pyblasgpu._core.settings import get_setting, options, set_setting

_TYPES = "s", "d", "c", "z", "h"
_SIDES = (64, 128, 256, 384, 512, 768, 1024, 1536, 2048, 3000, 4096)
_BATCH_ELEMENTS = 1 << 22
_SAMPLE_SIDE = 24


def measure(plan: Plan, announce: Announce) -> Findings:
    plan.require_gpu()
    plan.require_type(*_TYPES)
    tuning = tuning_info()
    if not tuning["is_in_use"]:
        raise UnavailableError(tuning["problem"] or "there is no tuning file; run pyblasgpu tune")
    results, notes, setting = [], [], get_setting("tuning")
    for type_name in filter(plan.wants, _TYPES):
        announce(type_name)
        products, source, contender = _products(type_name, plan), OperandSource(), BlasGpu()
        source.expect(products)
        with options(tuning=setting):
            found = (
                _compare(x, source.operands(x, "normal"), contender, setting, plan.rounds)
                for x in products
            )
            changed = list(filter(None, found))
        results += changed
        notes.append(_note(type_name, changed, len(products)))
    return results, notes


def _products(type_name: str, plan: Plan) -> list[Product]:
    squares = [Product(n, n, n, type=type_name) for n in plan.sizes or _SIDES]
    batches = [
        Product(n, n, n, type=type_name, batch=_BATCH_ELEMENTS // n**2)
        for n in GPU_DIMENSIONS.batch_sizes
    ]
    return (
        squares if plan.sizes else [*squares, *batches, *GPU_DIMENSIONS.sweep.products(type_name)]
    )


def _compare(
    product: Product, operands: Operands, contender: BlasGpu, setting: str, rounds: int
) -> Result | None:
    """Returns None if both sides have the same kernel."""
    job, sample = contender.prepare(product, operands)
    jobs = [job._replace(restore=partial(set_setting, "tuning", x)) for x in (setting, "none")]
    if _kernel_of(jobs[0]) == _kernel_of(jobs[1]):
        return None
    oracle = Oracle(product, *operands.host, _SAMPLE_SIDE)
    scores, paths = [], []
    for side, seconds in zip(jobs, median_seconds(jobs, rounds, brief=True), strict=True):
        _kernel_of(side)
        paths.append(last_path())
        scores.append(Score.of(product, seconds, oracle.worst_error(sample(oracle.sample))))
    case = Case(product.label, product, targets.Target(targets.TUNED_SPEEDUP))
    return Result(case, scores[0], scores[1], None, *paths[0])


def _kernel_of(job: Job) -> str:
    job.restore()
    job.start()
    return last_kernel()


def _note(type_name: str, changed: list[Result], count: int) -> str:
    note = f"{type_name}: the kernel changes for {len(changed)} of {count} products"
    if not changed:
        return f"{note}."
    speedups = [result.speedup for result in changed]
    mean = statistics.geometric_mean(speedups)
    return (
        f"{note}, with speed-ups from {min(speedups):.2f} to {max(speedups):.2f}, "
        f"and a geometric mean of {mean:.2f}."
    )
