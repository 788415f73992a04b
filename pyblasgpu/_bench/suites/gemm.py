"""The suites that time GEMM on operands that are already on the device."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

import pyblasgpu
from pyblasgpu._bench import families
from pyblasgpu._bench.binding import bind_cublas, bind_ours
from pyblasgpu._bench.foreign import UnavailableError
from pyblasgpu._bench.harness import Case, Row, Run, Suite, product_row
from pyblasgpu._bench.means import add_means
from pyblasgpu._bench.multipliers import BlasGpu, CuBlasGemm, NumPy, Prepared
from pyblasgpu._bench.operands import DeviceMemory, Operands, copy
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites import gemm_cases as cases
from pyblasgpu._bench.suites.gemm_cases import Gemm
from pyblasgpu._bench.suites.routine_call import REAL_ALPHA, Call
from pyblasgpu._bench.timing import (
    ROUND_SECONDS,
    Contender,
    Job,
    Score,
    let_threads_sleep,
    queued,
    race,
)
from pyblasgpu._core.settings import set_setting

# For a suite with hundreds of cases.
_BRIEF_ROUND_SECONDS, _BRIEF_SAMPLE_SIDE = 0.0015, 24
_WORST_SHOWN = 5


class _Bench:
    """Measures a suite's products, which share the memory of their operands."""

    def __init__(self, run: Run, gemms: Iterable[Gemm], is_brief: bool = False) -> None:
        self._run, self._gemms = run, list(gemms)
        self._ours, self._peer = BlasGpu(), CuBlasGemm(run.cublas) if run.cublas else NumPy()
        self._pool = cache(partial(Operands.pool, products=[x.product for x in self._gemms]))
        self._round_seconds = _BRIEF_ROUND_SECONDS if is_brief else ROUND_SECONDS
        self._oracle = partial(Oracle, side=_BRIEF_SAMPLE_SIDE) if is_brief else Oracle

    def cases(self, measure: Callable[["_Bench", Gemm], Iterable[Row]]) -> Iterator[Case]:
        return (Case(x.label, x.product.type, partial(measure, self, x)) for x in self._gemms)

    def against_peer(self, gemm: Gemm) -> list[Row]:
        product, pool = gemm.product, self._pool(gemm.product.type)
        operands = pool.of_kind(gemm.data, product)
        details: dict[str, Any] = {"data": gemm.data}
        settings = pyblasgpu.options(
            kernels=gemm.kernels, accuracy="fast" if product.fast else None
        )
        with settings, np.errstate(all="ignore"):
            pyblasgpu.release_workspace()
            if product.solve:
                ours, peer = self._race(self._solvers(product, operands))
            else:
                sides = [x.prepare(product, operands) for x in (self._ours, self._peer)]
                ours, peer = self._race(self._contenders(product, operands, sides))
            if gemm.data == "gram":
                # The peer stays out of this, or whichever followed it would find other clocks.
                jobs = [self._ours.prepare(product, x)[0] for x in (operands, pool)]
                one_array, two = self._race([queued(job, lambda: None) for job in jobs])
                details["relative_time"] = one_array.seconds / two.seconds
        row = product_row(gemm.label, product, ours, peer, **details)
        return [row._replace(moved_bytes=product.operand_bytes)]

    def against_untuned(self, gemm: Gemm) -> list[Row]:
        """Has no row if both sides have the same kernel."""
        product, operands = gemm.product, self._pool(gemm.product.type)
        job, sample = self._ours.prepare(product, operands)
        settings = self._run.facts["settings"]["tuning"], "none"
        jobs = [job._replace(restore=partial(set_setting, "tuning", x)) for x in settings]
        if _kernel_of(jobs[0]) == _kernel_of(jobs[1]):
            return []
        contenders = self._contenders(product, operands, [(job, sample) for job in jobs])
        return [product_row(gemm.label, product, *self._race(contenders))]

    def _race(self, contenders: Sequence[Contender]) -> list[Score]:
        if self._run.facts["backend"] != "cpu":
            return list(race(dict(enumerate(contenders)), self._run.rounds).values())
        scores: list[Score] = []
        for contender in contenders:  # taking turns would set two pools of threads at odds
            let_threads_sleep()
            scores += race({"alone": contender}, self._run.rounds).values()
        return scores

    def _contenders(
        self, product: Product, operands: Operands, sides: Sequence[Prepared]
    ) -> list[Contender]:
        # It is made after the timing, which the threads of its own products would disturb.
        oracle = cache(partial(self._oracle, product, *operands.host))

        def error_u(side: Prepared) -> float:
            return oracle().worst_error(side[1](oracle().sample))

        return [queued(side[0], partial(error_u, side), self._round_seconds) for side in sides]

    def _solvers(self, product: Product, operands: Operands) -> list[Contender]:
        """Each finds X in A X = alpha B, for a lower triangular A."""
        if self._run.cublas is None:
            raise UnavailableError("NumPy has no triangular solve")
        call = Call("trsm", product.type, "LLNN", (product.m, product.n))
        (a, b), (host_a, host_b) = operands.device, operands.host
        x = DeviceMemory(b.size)

        def residual() -> float:  # with an ill-conditioned A, two right solutions may differ widely
            oracle = Oracle(product, host_a, x.read(0, np.empty_like(host_b)))
            return oracle.error_of(REAL_ALPHA * product.result(host_b))

        # A second solve in place would start from other data, and a few more would overflow.
        restore = partial(copy, x.pointer, b.pointer, b.size)
        arguments = call.routine, call.values({"a": a.pointer, "b": x.pointer})
        starts = bind_ours(*arguments), bind_cublas(self._run.cublas, *arguments)
        return [queued(Job(start, restore=restore, most_calls=1), residual) for start in starts]


def _kernel_of(job: Job) -> str:
    job.seconds()
    return pyblasgpu.last_kernel()


def _against_peer(
    gemms: Callable[[Run], Iterable[Gemm]], is_brief: bool = False
) -> Callable[[Run], Iterable[Case]]:
    return lambda run: _Bench(run, gemms(run), is_brief).cases(_Bench.against_peer)


def _against_untuned(run: Run) -> Iterable[Case]:
    run.require_gpu()
    tuning = run.facts["tuning"]
    if not tuning["is_in_use"]:
        raise UnavailableError(tuning["problem"] or "there is no tuning file; run pyblasgpu tune")
    run.cleanup.callback(set_setting, "tuning", run.facts["settings"]["tuning"])
    gemms = [gemm for gemm in cases.tuned(run) if run.wants(gemm.product.type)]
    run.notes.append(f"Of {len(gemms)} products, only those whose kernel changes are timed.")
    return _Bench(run, gemms, is_brief=True).cases(_Bench.against_untuned)


def _means(run: Run, rows: Sequence[Row], field: str) -> list[Row]:
    """Sums up the speed-ups for each value of a detail, and returns the worst rows of each."""
    groups = add_means(run, rows, field, "products")
    return [row for group in groups for row in group[:_WORST_SHOWN]]


def _sum_up_data(run: Run) -> Sequence[Row]:
    """Compares each time with normal data's, and sums up the matrices that users form."""
    normal_rows = (row for row in run.rows if row.details["data"] == "normal")
    seconds = {row.details["n"]: row.ours.seconds for row in normal_rows}
    for index, row in enumerate(run.rows):
        normal = seconds.get(row.details["n"])
        if normal and row.details["data"] not in ("dft", "cholesky-solve", "gram"):
            details = {**row.details, "relative_time": row.ours.seconds / normal}
            run.rows[index] = row._replace(details=details)
    _means(run, [row for row in run.rows if row.details["data"] in families.IN_MEAN], "n")
    return run.rows


_SHAPED = "sizes", "plot", "shapes"
_BANDWIDTH = "GB/s counts A, B and C once each, and is shown where memory is the limit."
_DATA = Suite(
    "ordinary and hard data, and the matrices that users form",
    _against_peer(cases.kinds_of_data),
    columns={"relative_time": "time/normal"},
    legend=f"The mean is over the {len(families.IN_MEAN)} that users form.",
    summarise=_sum_up_data,
)

SUITES = {
    "sizes": Suite("square products", _against_peer(cases.sizes)),
    "layouts": Suite("every layout and transpose", _against_peer(cases.layouts)),
    "shapes": Suite(
        "odd rectangular products, m x n x k", _against_peer(cases.shapes), options=_SHAPED
    ),
    "portable": Suite("the kernel for all GPUs", _against_peer(cases.portable)),
    "generations": Suite("the kernels for older GPUs", _against_peer(cases.generations)),
    "data": _DATA,
    "double-data": _DATA._replace(
        title="the same kinds of data in double precision", cases=_against_peer(cases.double_data)
    ),
    "doubles": Suite("large products in double precision", _against_peer(cases.doubles)),
    "data-sizes": Suite(
        "the hardest data at other sizes, and in complex",
        _against_peer(cases.data_sizes),
        options=_SHAPED,
    ),
    "precisions": Suite("double, complex and half types", _against_peer(cases.precisions)),
    "skinny": Suite(
        "tall, wide and deep products, m x n x k",
        _against_peer(cases.skinny),
        options=_SHAPED,
        legend=_BANDWIDTH,
    ),
    "batches": Suite(
        "strided batches of square products", _against_peer(cases.batches), legend=_BANDWIDTH
    ),
    "sweep": Suite(
        "random shapes and transposes, m x n x k",
        _against_peer(cases.sweep, is_brief=True),
        options=("sizes", "plot", "seed"),
        legend=f"The table has the {_WORST_SHOWN} worst of each type, and the JSON every shape.",
        summarise=lambda run: _means(run, run.rows, "type"),
    ),
    "tuned": Suite("products whose kernel the tuning file changes", _against_untuned, "untuned"),
}
