"""Builds the MEX files that the `octave` suite times, into one movable folder.

It holds no core and no run path. The loader is pointed at the package's own core instead.
"""

import hashlib
import shutil
import tempfile
from pathlib import Path

from pyblasgpu._bench.foreign import UnavailableError, output_of
from pyblasgpu._core.installation import gateway_sources
from pyblasgpu._core.library import NATIVE_DIR

_STAMP = "bench_sources.sha256"
_TABLE = NATIVE_DIR / "share" / "blasgpu" / "matlab" / "routine_table.c"
_FLAGS = ("--mex", "-R2018a", "-O2", "-std=c99", "-fexceptions", "-DmexFunction=timed_function")


def provide(folder: Path) -> list[str]:
    """Builds into `folder` unless it is up to date. Returns any warning for the reader."""
    stamp, sources = folder / _STAMP, gateway_sources()
    fingerprint, mkoctfile = _fingerprint(sources), shutil.which("mkoctfile")
    if stamp.is_file():
        if stamp.read_text() == fingerprint:
            return []
        if not mkoctfile:
            return [f"The gateways in {folder} are from other sources, and mkoctfile is missing."]
    elif folder.exists() and any(folder.iterdir()):
        raise ValueError(f"--gateways {folder} holds other files; name a new or empty folder")
    if not mkoctfile:
        raise UnavailableError("mkoctfile is not on PATH, and --gateways names no earlier build")
    _build(Path(mkoctfile).absolute(), sources, folder)
    stamp.write_text(fingerprint)
    return []


def _fingerprint(sources: Path) -> str:
    patterns = "src/*.[ch]", "bench/*.c", "functions/**/*.m"
    files = [file for pattern in patterns for file in sorted(sources.glob(pattern))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in (*files, _TABLE))).hexdigest()


def _build(mkoctfile: Path, sources: Path, folder: Path) -> None:
    real = [file.name for file in (*sorted(sources.glob("src/*.c")), _TABLE)]
    inputs = {
        "+blasgpu/+internal/gateway.mex": [*real, "-L.", "-lblasgpu", "-Wl,-z,nodelete"],
        "classic_sgemm.mex": ["classic_sgemm.c", "-ldl"],
        "empty_result.mex": ["empty_result.c"],
    }
    # mkoctfile passes its arguments through a shell, so it gets only plain relative names.
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        of_core = *NATIVE_DIR.glob("include/blasgpu*.h"), _TABLE
        for file in (*sources.glob("src/*.[ch]"), *sources.glob("bench/*.c"), *of_core):
            shutil.copyfile(file, work / file.name)
        (work / "libblasgpu.so").symlink_to(NATIVE_DIR / "lib" / "libblasgpu.so.1")
        for target, arguments in inputs.items():
            command = [str(mkoctfile), *_FLAGS, "-o", Path(target).name, "-I.", "stopwatch.c"]
            output_of([*command, *arguments], {"TMPDIR": "."}, work)

        copies = {target: work / Path(target).name for target in inputs}
        for file in sources.glob("functions/**/*.m"):
            copies[str(file.relative_to(sources / "functions"))] = file
        for target, file in copies.items():
            (folder / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / target)
