"""The options and the main loop of `pyblasgpu bench`."""

import argparse
import os
import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from pyblasgpu import BlasGpuError, info
from pyblasgpu._bench import harness, plot, report
from pyblasgpu._bench.foreign import CuBlas, UnavailableError, load_cublas
from pyblasgpu._bench.precision import PRECISIONS
from pyblasgpu._bench.suites import solvers
from pyblasgpu._bench.suites.catalogue import SUITES
from pyblasgpu._bench.suites.routines import is_timed
from pyblasgpu._core.info import Info, why_no_backend

_STDOUT = Path("-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suites = "; ".join(f"{name} ({suite.title})" for name, suite in SUITES.items())
    add = parser.add_argument
    add(
        "--suite",
        nargs="+",
        choices=[*SUITES, "all"],
        metavar="NAME",
        help=f"what to measure: {suites}; or all (default: sizes)",
    )
    add(
        "--type",
        nargs="+",
        choices=list(PRECISIONS),
        metavar="TYPE",
        help=f"keep only the cases in these types: {', '.join(PRECISIONS)}",
    )
    add(
        "--routine",
        nargs="+",
        type=_routine,
        metavar="NAME",
        help="keep only these routines, such as gemv or dtrsm, in the suites "
        f"{', '.join(_suites_with('routine'))}, which are then the default",
    )
    add("--sizes", nargs="+", type=_sizes, metavar="N", help="n for the square suites")
    add(
        "--shapes",
        nargs="+",
        type=_shape,
        metavar="MxNxK",
        help="products for shapes, skinny and data-sizes",
    )
    add("--seed", type=_seed, help="draws the shapes of the sweep (default: 0)")
    add("--rounds", type=_positive, default=7, help="timed rounds for each case (default: 7)")
    add("--octave", metavar="COMMAND", help="what starts Octave (default: octave-cli)")
    add(
        "--gateways",
        type=Path,
        metavar="DIR",
        help="a movable folder in which the octave suites build their gateways once, even with no "
        "GPU, and then reuse them (default: a temporary one)",
    )
    add(
        "--json",
        nargs="?",
        type=Path,
        const=_STDOUT,
        metavar="FILE",
        help="write the results as JSON to FILE, or else print them in place of the table",
    )
    add(
        "--plot",
        nargs="?",
        type=Path,
        const=Path("bench.png"),
        metavar="FILE",
        help="draw speed and error into FILE (default: bench.png); needs matplotlib",
    )


def run(args: argparse.Namespace) -> int:
    _check_destinations(args)
    names = _select_suites(args)
    args.sizes = [size for group in args.sizes or [] for size in group]
    facts = info()
    cublas = _find_cublas(facts)
    peer = {"name": "NumPy", "version": np.__version__}
    if cublas:
        peer = {"name": "cuBLAS", "version": cublas.version}
    suites = {name: SUITES[name]._replace(peer=SUITES[name].peer or peer["name"]) for name in names}
    runs = {name: harness.Run(args, facts, cublas) for name in names}

    def show(text: str) -> None:
        if args.json != _STDOUT:
            print(text, flush=True)

    show(report.heading(facts, peer))
    for name, suite in suites.items():
        harness.measure(name, suite, runs[name])
        show("\n" + report.section(name, suite, runs[name]))
    if args.json == _STDOUT:
        print(report.as_json(facts, peer, suites, runs))
    elif args.json:
        args.json.write_text(report.as_json(facts, peer, suites, runs) + "\n")
    if args.plot:
        drawn = [(suites[name], runs[name]) for name in names if "plot" in suites[name].options]
        plot.draw(args.plot, report.machine_name(facts), drawn)
    _require_right(runs, may_be_inexact=facts["settings"]["accuracy"] == "fast")
    return 0


def _positive(text: str) -> int:
    if not text.strip().isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not an integer from 1 to 2^31 - 1")
    return int(text)


def _seed(text: str) -> int:
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not an integer from 0 up")
    return int(text)


def _routine(text: str) -> str:
    if not is_timed(text.lower()) and not solvers.is_timed(text.lower()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a timed routine, such as gemv or dtrsm")
    return text.lower()


def _sizes(text: str) -> list[int]:
    return [_positive(size) for size in text.rstrip(",").split(",")]


def _shape(text: str) -> tuple[int, int, int]:
    sides = text.lower().split("x")
    if len(sides) != 3:
        raise argparse.ArgumentTypeError(f"{text!r} is not a shape such as 300x200x100")
    m, n, k = map(_positive, sides)
    return m, n, k


def _check_destinations(args: argparse.Namespace) -> None:
    if args.plot:
        plot.require_format(args.plot)
    for option, path in (("--json", args.json), ("--plot", args.plot)):
        if path in (None, _STDOUT):
            continue
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise OSError(f"{option} {path} cannot be written")


def _suites_with(option: str) -> list[str]:
    return [name for name, suite in SUITES.items() if option in suite.options]


def _select_suites(args: argparse.Namespace) -> list[str]:
    chosen = args.suite or (_suites_with("routine") if args.routine else ["sizes"])
    names = list(SUITES if "all" in chosen else dict.fromkeys(chosen))
    for option, value in vars(args).items():
        takers = _suites_with(option)
        if value is not None and takers and not set(takers) & set(names):
            raise ValueError(f"--{option} needs --suite {' or '.join(takers)}")
    return names


def _find_cublas(facts: Info) -> CuBlas | None:
    if facts["backend"] == "none":
        name = facts["settings"]["backend"]
        raise BlasGpuError(f"the {name} back end cannot run: {why_no_backend(facts)}")
    if facts["backend"] != "cuda":
        return None
    if facts["settings"]["device"] not in ("auto", "0"):
        raise ValueError("choose the GPU with CUDA_VISIBLE_DEVICES, which the peer obeys too")
    try:
        return load_cublas()
    except UnavailableError as reason:
        print(f"{reason}; the peer is NumPy on the CPU", file=sys.stderr)
        return None


def _require_right(runs: Mapping[str, harness.Run], may_be_inexact: bool) -> None:
    for name, run in runs.items():
        if run.failures:
            raise BlasGpuError(f"in {name}, case {run.failures[0]}")
        wrong = [row.case for row in run.rows if row.is_wrong]
        if wrong and not may_be_inexact:
            raise BlasGpuError(f"wrong result in {name}, case {'; '.join(wrong)}")
