"""The `octave` suite: `sgemm_cu` against a gateway in the classic style, timed inside Octave."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pyblasgpu._bench.foreign import UnavailableError, find_cuda_runtime, library_path, output_of
from pyblasgpu._bench.harness import Case, Row, Run, Suite, product_row
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites.launcher import Program, Request, Side, octave_command
from pyblasgpu._bench.timing import take_turns
from pyblasgpu._core.installation import GATEWAY_BUILD_SCRIPT, NATIVE_DIR, gateway_sources

_SIZES = 1024, 3000, 8192
_SECONDS_FOR_EACH = 6  # after which a gateway sits out the remaining rounds
_SOURCES = ".c", ".h", ".cpp", ".hpp", ".m", ".sh", ".txt"
_STAMP = "bench_sources.sha256"


def _cases(run: Run) -> Iterator[Case]:
    # Before anything else, so that a machine with no GPU can build for one with no compiler.
    folder = run.options.gateways and gateway_folder(run)
    cublas = run.require_cublas()
    command = octave_command(run, f"--path={folder or gateway_folder(run)}")
    variables = {
        "BLASGPU_BACKEND": "cuda",
        "CLASSIC_CUBLAS": cublas.path,
        "CLASSIC_CUDART": find_cuda_runtime(),
        **library_path(NATIVE_DIR / "lib", os.path.dirname(cublas.path)),  # for libcublasLt
    }
    octave = Program(command, variables, run.cleanup)
    return (Case(str(n), "s", partial(_measure, octave, n, run)) for n in run.sizes(_SIZES))


def _measure(octave: Program, n: int, run: Run) -> list[Row]:
    ours, classic = sides = [Side(Request(x, n, type="s"), octave) for x in ("blasgpu", "classic")]
    seen = take_turns({side: side.turn for side in sides}, run.rounds, _SECONDS_FOR_EACH)
    details: dict[str, Any] = {
        "blasgpu_seen_ms": 1e3 * seen[ours],
        "classic_seen_ms": 1e3 * seen[classic],
        "seen_speedup": seen[classic] / seen[ours],
    }
    inside = ours.score("inside"), classic.score("inside")
    return [product_row(str(n), Product.square(n), *inside, **details)]


def gateway_folder(run: Run) -> Path:
    """Returns the folder for Octave's path, which is that of --gateways or a temporary one."""
    folder = Path(run.options.gateways or run.cleanup.enter_context(tempfile.TemporaryDirectory()))
    _provide_gateways(folder, run)
    return folder.absolute()


def _provide_gateways(folder: Path, run: Run) -> None:
    """Builds into `folder` unless it is up to date."""
    trees = gateway_sources(), NATIVE_DIR / "include", NATIVE_DIR / "share" / "blasgpu" / "matlab"
    files = sorted(file for tree in trees for file in tree.rglob("*") if file.suffix in _SOURCES)
    sources = map(Path.read_bytes, files)
    stamp, fingerprint = folder / _STAMP, hashlib.sha256(b"".join(sources)).hexdigest()
    if stamp.is_file() and stamp.read_text() == fingerprint:
        return
    if not stamp.is_file() and any(folder.glob("*")):
        raise ValueError(f"--gateways {folder} holds other files; name a new or empty folder")
    if mkoctfile := shutil.which("mkoctfile"):
        _build(os.path.abspath(mkoctfile), folder.absolute())
        stamp.write_text(fingerprint)
    elif stamp.is_file():
        run.notes.append(f"{folder} is from other sources, and mkoctfile is missing.")
    else:
        raise UnavailableError("mkoctfile is not on PATH, and --gateways names no earlier build")


def _build(mkoctfile: str, folder: Path) -> None:
    """Builds each gateway with the stopwatch around it."""
    variables = {"TMPDIR": "."}
    with tempfile.TemporaryDirectory() as scratch:
        mex = Path(scratch)
        shutil.copytree(gateway_sources(), mex, copy_function=shutil.copyfile, dirs_exist_ok=True)
        shutil.copy(mex / "bench" / "stopwatch.c", mex / "src")
        for timed in (mex / "src" / "gateway.c", mex / "bench" / "classic_sgemm.c"):
            timed.write_text(f"#define mexFunction timed_function\n{timed.read_text()}")
        classic = "-O2", "-o", "classic_sgemm.mex", "classic_sgemm.c", "stopwatch.c", "-ldl"
        output_of([mkoctfile, "--mex", "-fexceptions", *classic], variables, mex / "bench")
        arguments = "octave", "native", mkoctfile, "auto", str(NATIVE_DIR), str(folder)
        output_of(["sh", GATEWAY_BUILD_SCRIPT, *arguments], variables, mex)
        shutil.copy(mex / "bench" / "classic_sgemm.mex", folder)
    # The loader is pointed at the package's own core instead.
    (folder / "+blasgpu" / "+internal" / "libblasgpu.so.1").unlink()
    shutil.rmtree(folder / "+blasgpu" / "+internal" / "openblas", ignore_errors=True)


SUITE = Suite(
    "doubles in Octave, through sgemm_cu",
    _cases,
    "classic",
    options=("sizes", "plot", "octave", "gateways"),
    columns={
        "blasgpu_seen_ms": "seen ms",
        "classic_seen_ms": "classic seen ms",
        "seen_speedup": "seen speed-up",
    },
    legend="Beta is 1, and times run from entry to exit of mexFunction. Classic converts in one "
    "thread, starts cuBLAS, allocates, copies, multiplies, copies, frees and converts. Seen is the "
    "whole call, timed in Octave.",
)
