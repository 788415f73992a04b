"""The options and the steps of `pyblasgpu tune`."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from pyblasgpu._array.creation import empty
from pyblasgpu._bench.progress import Announce, progress
from pyblasgpu._cli.tune.copying import tune_copying
from pyblasgpu._cli.tune.crossover import tune_crossover
from pyblasgpu._cli.tune.file import DEFAULT, Choices, Destination, Trials, title
from pyblasgpu._cli.tune.findings import Finding
from pyblasgpu._cli.tune.kernels import tune_kernels
from pyblasgpu._core.context import release_workspace
from pyblasgpu._core.info import Info, info, opencl_device_in_use, why_no_backend
from pyblasgpu._core.library import BlasGpuError
from pyblasgpu._core.settings import options
from pyblasgpu._core.warning import drop_tuning_warning

_USUAL_SECONDS = 100
# Each step's share of the time. What one leaves over goes to the later ones.
_COPYING_SHARE, _CROSSOVER_SHARE = 12, 5
_KERNEL_SHARES = {"h": 8, "z": 10, "c": 12, "d": 16, "s": 24}
_SECONDS_BETWEEN_LOG_LINES = 2


class _Gpu(NamedTuple):
    backend: str
    name: str
    types: str  # whose crossovers are tuned
    architecture: str | None  # only CUDA's have kernels of ours, and a pipeline

    @property
    def heading(self) -> str:
        return title("device" if self.architecture else "opencl device", self.name)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="FILE", help="(default: the file that the library reads)")
    add(
        "--seconds",
        type=float,
        default=_USUAL_SECONDS,
        help=f"about how long it may take (default: {_USUAL_SECONDS})",
    )


def run(args: argparse.Namespace) -> int:
    if not 0 < args.seconds <= 86400:
        raise ValueError(f"--seconds is {args.seconds:g}, but must be above 0, and at most a day")
    clock = _Clock(args.seconds)
    facts = info()
    drop_tuning_warning()
    gpu = _find_gpu(facts)
    if not (path := args.out or facts["tuning"]["path"]):
        raise ValueError("the tuning setting names no file, so name one with --out")
    destination = Destination(Path(path))

    print(f"Tuning {gpu.name}. Other work on this machine would spoil the timings.", flush=True)
    usual = {"tuning": "none", "accuracy": "standard", "memory_limit": "none", "threads": "auto"}
    with options(backend=gpu.backend, log=False, **usual):
        with Trials(gpu.heading) as trials:
            choices = _measure(gpu, trials, clock)
        sections = {gpu.heading: choices}
        if gpu.architecture:
            sections[title("architecture", gpu.architecture)] = {
                name: x
                for name, x in choices.items()
                if name.startswith("kernels") and x != DEFAULT
            }
        backup = destination.store(sections)
    if backup:
        print(f"The earlier file was damaged, and is kept as {backup}")
    print(f"Wrote {destination.path} after {clock.elapsed():.0f} s")
    return 0


def _find_gpu(facts: Info) -> _Gpu:
    if facts["backend"] == "cuda":
        device = facts["devices"][empty(1).__dlpack_device__()[1]]
        return _Gpu("cuda", device["name"], "sdcz", "{}.{}".format(*device["capability"]))
    if facts["backend"] == "opencl":
        other = facts["opencl_devices"][opencl_device_in_use()]
        if other["kind"] != "gpu":
            raise BlasGpuError(f"there is nothing to tune, for {other['name']} is no GPU")
        return _Gpu("opencl", other["name"], "sdcz" if other["has_double"] else "sc", None)
    if facts["backend"] == "none":
        raise BlasGpuError(f"there is nothing to tune: {why_no_backend(facts)}")
    reason = facts["gpu_problem"] or "the backend setting is cpu"
    raise BlasGpuError(f"there is nothing to tune without a GPU: {reason}")


class _Clock:
    def __init__(self, seconds: float) -> None:
        self._began, self._seconds = perf_counter(), seconds
        self.shares_left = 0

    def elapsed(self) -> float:
        return perf_counter() - self._began

    @contextmanager
    def step(self, share: int) -> Iterator[tuple[float, Announce]]:
        """Yields the step's seconds, and a function that shows its progress."""
        seconds = (self._seconds - self.elapsed()) * share / self.shares_left
        self.shares_left -= share
        interval, due = 0.1 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES, 0.0

        def announce(text: str) -> None:
            nonlocal due
            if self.elapsed() >= due:
                due = self.elapsed() + interval
                show(f"{self.elapsed():3.0f} s of {self._seconds:.0f}, {text}")

        with progress("tune") as show:
            yield seconds, announce
        release_workspace()


def _measure(gpu: _Gpu, trials: Trials, clock: _Clock) -> Choices:
    choices: Choices = {}

    def keep(findings: Iterable[Finding]) -> None:
        for name, value, gain in findings:
            choices[name] = value
            if gain or not name.startswith("kernels"):
                print(f"{name} = {value}" + (f"\n    speed-up: {gain}" if gain else ""), flush=True)

    clock.shares_left = _CROSSOVER_SHARE * len(gpu.types)
    if gpu.architecture:
        clock.shares_left += _COPYING_SHARE + sum(_KERNEL_SHARES.values())
        with clock.step(_COPYING_SHARE) as step:
            findings = tune_copying(trials, *step)
        keep(findings)
    for type_name in gpu.types:
        with clock.step(_CROSSOVER_SHARE) as step, options(tuning=trials.path_of(choices)):
            finding = tune_crossover(type_name, *step)
        keep([finding])
    for type_name, share in _KERNEL_SHARES.items() if gpu.architecture else ():
        with clock.step(share) as step:
            findings, extent = tune_kernels(type_name, trials, *step)
        print(f"{type_name}: {extent}", flush=True)
        keep(findings)
    return choices
