"""The `octave` suite: `sgemm_cu` against a gateway in the classic style, inside Octave."""

import os
import shlex
import shutil
import tempfile
from pathlib import Path

from pyblasgpu._bench import targets
from pyblasgpu._bench.host import child, cudart, gateways
from pyblasgpu._bench.host.plan import Findings, Plan, UnavailableError
from pyblasgpu._bench.progress import Announce
from pyblasgpu._bench.results import Detail, Result, Score
from pyblasgpu._bench.suites import Case
from pyblasgpu._cli.mex import find_sources
from pyblasgpu._core.library import NATIVE_DIR

_SIZES = (1024, 3000, 8192)
_SEEN_HEADINGS = {"blasgpu": "seen ms", "classic": "classic seen ms", "empty": "empty seen ms"}


def measure(plan: Plan, announce: Announce) -> Findings:
    # Before anything else, so that a machine with no GPU can build for one with no compiler.
    notes = gateways.provide(plan.gateways) if plan.gateways else []
    plan.require_gpu()
    plan.require_type("s")
    command, variables = octave_command(plan), _variables(plan)
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = plan.gateways.absolute() if plan.gateways else Path(scratch)
        if not plan.gateways:
            gateways.provide(folder)
        command += [f"--path={folder}", f"--path={find_sources() / 'bench'}", "--eval"]
        for n in plan.sizes or _SIZES:
            announce(f"n = {n}")
            script = f"time_gateways({n}, {plan.rounds})"
            # Octave looks in its working folder first, where another sgemm_cu could lie.
            output = child.output_of([*command, script], variables, Path(scratch))
            lines = (line.partition(": ") for line in output.splitlines())
            report = {name: value for name, _, value in lines}
            results.append(_result(plan.square_case(n, targets.OCTAVE_SPEEDUP_BY_SIZE), report))
    notes += [
        "Beta is 1, and times run from entry to exit of mexFunction. Classic converts in one "
        "thread, starts cuBLAS, allocates, copies, multiplies, copies, frees and converts.",
        f"Seen is the whole call, timed in Octave {report['version']}. Empty only returns n x n "
        "doubles.",
    ]
    return results, notes


def octave_command(plan: Plan) -> list[str]:
    program, *arguments = shlex.split(plan.octave or "") or ["octave-cli"]
    found = shutil.which(program)
    if found is None:
        raise UnavailableError(f"{program} was not found; install Octave, or name it with --octave")
    return [os.path.abspath(found), *arguments, "--norc", "--no-history", "--quiet"]


def _variables(plan: Plan) -> dict[str, str]:
    if plan.cublas_path is None:
        raise UnavailableError("the classic gateway needs cuBLAS")
    folders = (
        str(NATIVE_DIR / "lib"),
        os.path.dirname(plan.cublas_path),  # for its companion, libcublasLt
        os.environ.get("LD_LIBRARY_PATH"),
    )
    return {
        "BLASGPU_BACKEND": plan.backend,
        "CLASSIC_CUBLAS": plan.cublas_path,
        "CLASSIC_CUDART": cudart.load().path,
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders)),
    }


def _result(case: Case, report: dict[str, str]) -> Result:
    ours, peer = (
        Score.of(case.product, float(report[f"{name} inside"]), float(report[f"{name} error"]))
        for name in ("blasgpu", "classic")
    )
    details = [
        Detail(f"{name}_seen_ms", heading, 1e3 * float(report[f"{name} seen"]))
        for name, heading in _SEEN_HEADINGS.items()
    ]
    details.append(Detail("rounds", "rounds", int(report["rounds"])))
    return Result(
        case, ours, peer, None, report["kernel"], float(report["fallback"]), None, details
    )
