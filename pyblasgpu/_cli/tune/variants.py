"""Times the kernels that could serve a product, and checks the result of each."""

import math
from collections.abc import Callable
from typing import Any

from pyblasgpu._bench.multipliers import BlasGpu
from pyblasgpu._bench.operands import Operands
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.timing import Job, take_turns
from pyblasgpu._cli.tune.checks import require_right
from pyblasgpu._cli.tune.file import Trials
from pyblasgpu._cli.tune.shapes import ACCURACIES, KINDS, Draw
from pyblasgpu._cli.tune.weights import WIDEST_RATIO, Timing
from pyblasgpu._core.context import last_kernel
from pyblasgpu._core.library import DEFAULT_CONTEXT, BlasGpuError, check, ffi, lib
from pyblasgpu._core.settings import options, set_setting

_ROUNDS, _ROUND_SECONDS = 3, 4e-4
_SAMPLE_SIDE = 8
_FORCING_WEIGHT = "0.000001"
_MOST_SECONDS_TO_CHECK = 0.02


class _IntoNan(BlasGpu):
    """What one kernel left in C must not pass for the next one's result."""

    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Callable[[], object]:
        floats = product.batch * product.m * product.n * product.precision.itemsize // 4
        check(lib.blasgpu_sscal(DEFAULT_CONTEXT, floats, math.nan, ffi.cast("float *", c), 1))
        return super()._bind(product, a, b, c)


class Variants:
    """Of one type."""

    def __init__(self, trials: Trials, largest: Product) -> None:
        self._trials, self._contender = trials, _IntoNan()
        self._operands = Operands.pool(largest.type, [largest])
        self.checked: set[str] = set()

    def time(self, draw: Draw) -> Timing:
        """Leaves out the kernels that no weight could make win, once they have been checked."""
        names = {
            name: None
            for estimates in draw.contests
            for name, seconds in estimates.items()
            if seconds <= WIDEST_RATIO * min(estimates.values())
            or (name not in self.checked and seconds < _MOST_SECONDS_TO_CHECK)
        }
        oracle = Oracle(draw.product, *self._operands.host, _SAMPLE_SIDE)
        with options(accuracy=ACCURACIES[-1], tuning="none"):
            jobs = {name: self._checked_job(draw, name, oracle) for name in names}
            turns = {name: job.turn_of(_ROUND_SECONDS) for name, job in jobs.items()}
            return Timing(draw.contests, take_turns(turns, _ROUNDS))

    def _checked_job(self, draw: Draw, name: str, oracle: Oracle) -> Job:
        allowing = zip(ACCURACIES, draw.contests, strict=True)
        accuracy = next(setting for setting, estimates in allowing if name in estimates)
        product = draw.product._replace(fast=accuracy == "fast")
        forcing = {f"kernels {product.type} {x}": f"{name}: {_FORCING_WEIGHT}" for x in KINDS}
        job, sample = self._contender.prepare(product, self._operands)
        path = self._trials.path_of(forcing)

        def force() -> None:
            set_setting("accuracy", accuracy)
            set_setting("tuning", path)

        job = job._replace(restore=force)
        job.restore()
        job.start()
        if not last_kernel().removesuffix(" split-k").endswith(name):
            raise BlasGpuError(f'{name} could not be timed, for "{last_kernel()}" ran in its place')
        require_right(product, oracle, sample(oracle.sample))
        self.checked.add(name)
        return job
