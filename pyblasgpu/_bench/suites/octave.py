"""The `octave` suite: `sgemm_cu` against a gateway in the classic style, timed inside Octave."""

import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pyblasgpu._bench import timing
from pyblasgpu._bench.foreign import UnavailableError, library_path, load_cuda_runtime, output_of
from pyblasgpu._bench.harness import Case, Row, Run, Suite, product_row
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites import gateways
from pyblasgpu._core.installation import gateway_sources
from pyblasgpu._core.library import NATIVE_DIR

_SEEN = {"blasgpu": "seen ms", "classic": "classic seen ms", "empty": "empty seen ms"}


def octave_command(run: Run) -> list[str]:
    program, *arguments = shlex.split(run.options.octave or "") or ["octave-cli"]
    found = shutil.which(program)
    if found is None:
        raise UnavailableError(f"{program} was not found; install Octave, or name it with --octave")
    return [os.path.abspath(found), *arguments, "--norc", "--no-history", "--quiet"]


def _cases(run: Run) -> Iterator[Case]:
    # Before anything else, so that a machine with no GPU can build for one with no compiler.
    if folder := run.options.gateways:
        run.notes += gateways.provide(folder)
    cublas, command = run.require_cublas(), octave_command(run)
    variables = {
        "BLASGPU_BACKEND": "cuda",
        "CLASSIC_CUBLAS": cublas.path,
        "CLASSIC_CUDART": load_cuda_runtime().path,
        **library_path(NATIVE_DIR / "lib", os.path.dirname(cublas.path)),  # for libcublasLt
    }
    # Octave looks in its working folder first, where another sgemm_cu could lie.
    scratch = Path(run.cleanup.enter_context(tempfile.TemporaryDirectory()))
    if not folder:
        gateways.provide(folder := scratch)
    command += [f"--path={folder.absolute()}", f"--path={gateway_sources() / 'bench'}", "--eval"]

    def measure(n: int) -> list[Row]:
        output = output_of([*command, f"time_gateways({n}, {run.rounds})"], variables, scratch)
        report = dict(line.split(": ", 1) for line in output.splitlines() if ": " in line)
        path = timing.Path(report["kernel"], float(report["fallback"]))
        ours, peer = (
            timing.Score(float(report[f"{name} inside"]), float(report[f"{name} error"]), path)
            for name in ("blasgpu", "classic")
        )
        seen = {f"{name}_seen_ms": 1e3 * float(report[f"{name} seen"]) for name in _SEEN}
        details = {"rounds": int(report["rounds"]), "octave": report["version"], **seen}
        return [product_row(str(n), Product.square(n), ours, peer, **details)]

    return (Case(str(n), "s", partial(measure, n)) for n in run.sizes([1024, 3000, 8192]))


SUITE = Suite(
    "doubles in Octave, through sgemm_cu",
    _cases,
    "classic",
    options=("sizes", "plot", "octave", "gateways"),
    columns={f"{name}_seen_ms": heading for name, heading in _SEEN.items()} | {"octave": "Octave"},
    legend="Beta is 1, and times run from entry to exit of mexFunction. Classic converts in one "
    "thread, starts cuBLAS, allocates, copies, multiplies, copies, frees and converts. Seen is the "
    "whole call, timed in Octave. Empty only returns n x n doubles.",
)
