"""The `pyblasgpu mex` command: build the gateway for Octave or MATLAB into one movable folder.

This module only finds the compiler and the sources. The build itself is mex/build_gateway.sh,
which build_blasgpu.m runs too.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from pyblasgpu._core.installation import GATEWAY_BUILD_SCRIPT, NATIVE_DIR, gateway_sources

_TITLES = {"octave": "Octave", "matlab": "MATLAB"}
_MISSING = {
    "octave": "mkoctfile is not on PATH; install Octave's development files "
    "(octave-dev on Debian and Ubuntu)",
    "matlab": "MATLAB's mex is not on PATH; add MATLAB's bin folder to PATH",
    None: "found neither Octave's mkoctfile nor MATLAB's mex; install octave-dev, "
    "or add MATLAB's bin folder to PATH",
}


class _BuildError(RuntimeError):
    """A failure that the user can mend, told in one line."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="the folder to make or update, for addpath"
    )
    parser.add_argument(
        "--for",
        dest="host",
        choices=list(_TITLES),
        help="which program to build for (default: each one that is on PATH)",
    )
    parser.add_argument(
        "--value",
        choices=["native", "classdef"],
        default="native",
        help="what a device array is in Octave: a native gpuArray (the default), "
        "or the classdef over a MEX file that MATLAB always gets",
    )
    parser.add_argument(
        "--complex",
        choices=["auto", "interleaved", "separate"],
        default="auto",
        help="how a MEX file stores complex arrays "
        "(default: interleaved, which is faster, wherever the compiler has it)",
    )


def run(args: argparse.Namespace) -> int:
    """Build into `args.out`, and return the exit status."""
    out = Path(args.out).expanduser().absolute()
    try:
        compilers = _find_compilers(args.host)
        for host, compiler in compilers.items():
            value = args.value if host == "octave" else "classdef"
            _build(host, value, compiler, args.complex, out)
    except _BuildError as error:
        print(f"pyblasgpu mex: {error}", file=sys.stderr)
        return 1
    titles = " and ".join(_TITLES[host] for host in compilers)
    quoted = str(out).replace("'", "''")
    print(f"Built for {titles}. To use it:\n    addpath('{quoted}')")
    return 0


def _find_mkoctfile() -> Path | None:
    found = shutil.which("mkoctfile")
    return Path(found).absolute() if found else None


def _find_matlab_mex() -> Path | None:
    # TeX has a program called mex too, and installers often link only `matlab` into PATH.
    # So look in the real folder of either name, and know MATLAB's by the mexext beside it.
    for name in ("matlab", "mex"):
        if found := shutil.which(name):
            folder = Path(found).resolve().parent
            if (folder / "mex").is_file() and (folder / "mexext").is_file():
                return folder / "mex"
    return None


def _find_compilers(wanted: str | None) -> dict[str, Path]:
    candidates = {"octave": _find_mkoctfile(), "matlab": _find_matlab_mex()}
    compilers = {
        host: compiler
        for host, compiler in candidates.items()
        if compiler is not None and wanted in (None, host)
    }
    if not compilers:
        raise _BuildError(_MISSING[wanted])
    return compilers


def _build(host: str, value: str, compiler: Path, complex_storage: str, out: Path) -> None:
    script = gateway_sources() / GATEWAY_BUILD_SCRIPT
    result = subprocess.run(
        ["/bin/sh", script, host, value, compiler, complex_storage, NATIVE_DIR, out],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        *compiler_output, reason = result.stderr.splitlines() or ["the build was interrupted"]
        for line in compiler_output:
            print(line, file=sys.stderr)
        raise _BuildError(reason)
