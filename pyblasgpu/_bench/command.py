"""The options and the main loop of `pyblasgpu bench`."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pyblasgpu._bench import cublas, host, plot, report, resident, targets
from pyblasgpu._bench.contenders import Contender, NumPy, UnsupportedError
from pyblasgpu._bench.host.plan import NO_SUCH_TYPE
from pyblasgpu._bench.measure import Runner
from pyblasgpu._bench.oracle import allowed_error
from pyblasgpu._bench.precision import PRECISIONS
from pyblasgpu._bench.progress import progress
from pyblasgpu._bench.resident.results import Report
from pyblasgpu._bench.results import Outcome, digests, means
from pyblasgpu._bench.routines import session
from pyblasgpu._bench.routines.results import Findings
from pyblasgpu._bench.routines.suites import SUITES as ROUTINE_SUITES
from pyblasgpu._bench.suites import CPU_DIMENSIONS, GPU_DIMENSIONS, SUITES, Case, Dimensions, Shape
from pyblasgpu._core.info import Info, info, why_no_backend
from pyblasgpu._core.library import BlasGpuError

_STDOUT = Path("-")
# The suites that an option is for.
_SERVED = {
    "shapes": ("shapes", "skinny", "data-sizes"),
    "seed": ("sweep",),
    "octave": ("octave", "unchanged"),
    "gateways": ("octave",),
    "routine": tuple(ROUTINE_SUITES),
}
_TITLES = (
    {name: suite.title for name, suite in SUITES.items()}
    | {name: suite.title for name, suite in ROUTINE_SUITES.items()}
    | {resident.NAME: resident.TITLE}
    | {name: suite.title for name, suite in host.SUITES.items()}
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suites = "; ".join(f"{name} ({title})" for name, title in _TITLES.items())
    add = parser.add_argument
    add(
        "--suite",
        nargs="+",
        choices=[*_TITLES, "all"],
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
        f"{', '.join(ROUTINE_SUITES)}, which are then the default",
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
        help="a movable folder in which the octave suite builds its MEX files once, even with no "
        "GPU, and then reuses them (default: a temporary one)",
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
    facts = info()
    peer = _choose_peer(facts)
    plan = _plan(args, facts, peer)

    def show(text: str) -> None:
        if args.json != _STDOUT:
            print(text, flush=True)

    show(report.heading(facts, peer, has_gemm=_has_gemm(names)))
    dimensions = _dimensions(args, plan)
    cases = {name: _select_cases(name, dimensions, plan) for name in names if name in SUITES}
    runner = Runner(peer, args.rounds, (case for suite in cases.values() for case in suite))
    outcomes: dict[str, Outcome | Findings | Report] = {}
    with closing(session.Session(peer, plan, args.routine)) as routines:
        for name in names:
            if name in ROUTINE_SUITES:
                outcomes[name] = routines.run(name)
            elif name == resident.NAME:
                outcomes[name] = resident.run(peer, plan)
            elif name in host.SUITES:
                outcomes[name] = host.run(name, plan)
            elif cases[name]:
                outcomes[name] = _measure_suite(runner, name, cases[name], peer, dimensions)
            else:
                outcomes[name] = Outcome(
                    SUITES[name].title, peer.name, [], [f"Skipped: {NO_SUCH_TYPE}"]
                )
            show("\n" + report.section(name, outcomes[name]))
    show("\n" + report.summary(outcomes))

    if args.json == _STDOUT:
        print(report.as_json(facts, peer, outcomes))
    elif args.json:
        args.json.write_text(report.as_json(facts, peer, outcomes) + "\n")
    products = {name: suite for name, suite in outcomes.items() if isinstance(suite, Outcome)}
    if args.plot:
        plot.draw(args.plot, report.machine_name(facts), products)
    may_be_inexact = facts["settings"]["accuracy"] == "fast"
    if not may_be_inexact:
        _check_accuracy(products)
    for name, suite in outcomes.items():
        if isinstance(suite, Findings):
            _check_routines(name, suite, may_be_inexact)
        elif isinstance(suite, Report):
            _check_failures(name, suite.failures)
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
    if text.lower() not in session.NAMES:
        raise argparse.ArgumentTypeError(f"{text!r} is not a timed routine, such as gemv or dtrsm")
    return text.lower()


def _sizes(text: str) -> list[int]:
    return [_positive(size) for size in text.rstrip(",").split(",")]


def _shape(text: str) -> Shape:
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


def _choose_peer(facts: Info) -> Contender:
    if facts["backend"] == "none":
        name = facts["settings"]["backend"]
        raise BlasGpuError(f"the {name} back end cannot run: {why_no_backend(facts)}")
    if facts["backend"] != "cuda":
        return NumPy()
    if facts["settings"]["device"] not in ("auto", "0"):
        raise ValueError("choose the GPU with CUDA_VISIBLE_DEVICES, which the peer obeys too")
    try:
        return cublas.load()
    except BlasGpuError as error:
        print(f"{error}; the peer is NumPy on the CPU", file=sys.stderr)
        return NumPy()


def _select_suites(args: argparse.Namespace) -> list[str]:
    chosen = args.suite or (ROUTINE_SUITES if args.routine else ["sizes"])
    names = list(_TITLES if "all" in chosen else dict.fromkeys(chosen))
    for option, suites in _SERVED.items():
        if getattr(args, option) is not None and not set(suites) & set(names):
            raise ValueError(f"--{option} needs --suite {' or '.join(suites)}")
    for option in ("plot", "sizes"):
        if getattr(args, option) and not _has_gemm(names):
            raise ValueError(f"--{option} is for the suites of GEMM, and not for {names[0]}")
    return names


def _has_gemm(names: list[str]) -> bool:
    return any(name not in (*ROUTINE_SUITES, resident.NAME) for name in names)


def _plan(args: argparse.Namespace, facts: Info, peer: Contender) -> host.Plan:
    settings, on_gpu = facts["settings"], facts["backend"] == "cuda"
    no_gpu = facts["gpu_problem"] or f"the backend setting is {settings['backend']}"
    return host.Plan(
        backend=facts["backend"],
        no_gpu="" if on_gpu else no_gpu,
        cublas_path=peer.path if isinstance(peer, cublas.CuBlas) else None,
        judged=on_gpu
        and facts["devices"][0]["capability"][0] == targets.HOPPER
        and (settings["accuracy"], settings["kernels"]) == ("standard", "auto"),
        rounds=args.rounds,
        sizes=[size for group in args.sizes for size in group] if args.sizes else None,
        octave=args.octave,
        gateways=args.gateways,
        types=args.type,
    )


def _dimensions(args: argparse.Namespace, plan: host.Plan) -> Dimensions:
    dimensions = CPU_DIMENSIONS if plan.no_gpu else GPU_DIMENSIONS
    if sizes := plan.sizes:
        dimensions = dimensions._replace(
            sizes=sizes,
            reference_sizes=sizes,
            typed_sizes=sizes,
            batch_sizes=sizes,
            gram_sizes=sizes,
            hard_sizes=sizes,
            hard_complex_sizes=sizes,
        )
    if args.shapes:
        dimensions = dimensions._replace(
            shapes=args.shapes, skinny_shapes=args.shapes, hard_shapes=args.shapes
        )
    if args.seed is not None:
        dimensions = dimensions._replace(sweep=dimensions.sweep._replace(seed=args.seed))
    return dimensions


def _select_cases(name: str, dimensions: Dimensions, plan: host.Plan) -> list[Case]:
    judged = plan.judged and plan.cublas_path is not None
    cases = (case for case in SUITES[name].cases(dimensions) if plan.wants(case.product.type))
    return [case if judged else case._replace(target=None) for case in cases]


def _measure_suite(
    runner: Runner, name: str, cases: list[Case], peer: Contender, dimensions: Dimensions
) -> Outcome:
    suite, results = SUITES[name], []
    notes = [dimensions.sweep.describe()] if suite.is_sweep else []
    with progress(name) as announce:
        for index, case in enumerate(cases, 1):
            announce(f"{index}/{len(cases)}: {case.label}")
            try:
                result = runner.measure(case, brief=suite.is_sweep)
            except UnsupportedError as reason:
                notes.append(f"Case {case.label} is left out: {reason}.")
            else:
                results.append(result.with_bandwidth() if suite.shows_bandwidth else result)
    if any(result.details for result in results):
        notes.append("GB/s counts A, B and C once each, and is shown where memory is the limit.")
    by_type = digests(results) if suite.is_sweep else ()
    return Outcome(suite.title, peer.name, results, notes, by_type, means(results))


def _check_accuracy(outcomes: dict[str, Outcome]) -> None:
    """A missed target is news, but a wrong result is a failure."""
    for name, outcome in outcomes.items():
        for result in outcome.results:
            error = max(result.ours.error_u, result.variant_error_u)
            if error > allowed_error(result.case.product, result.case.data == "normal"):
                raise BlasGpuError(
                    f"wrong result in {name}, case {result.case.label}: "
                    f"its scaled error is {error:.3g} u"
                )


def _check_failures(name: str, labels: Sequence[str]) -> None:
    if labels:
        raise BlasGpuError(f"failed cases in {name}: {', '.join(labels)}")


def _check_routines(name: str, findings: Findings, may_be_inexact: bool) -> None:
    _check_failures(name, findings.failures)
    wrong = [row.call.label for row in findings.results if not row.agrees]
    if wrong and not may_be_inexact:
        raise BlasGpuError(f"results in {name} differ from cuBLAS's: {', '.join(wrong)}")
