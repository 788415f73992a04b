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
_GENERATED = NATIVE_DIR / "share" / "blasgpu" / "matlab"
_FLAGS = ("--mex", "-R2018a", "-O2", "-std=c99", "-fexceptions", "-DmexFunction=timed_function")


def provide(folder: Path) -> list[str]:
    """Builds into `folder` unless it is up to date. Returns any warning for the reader."""
    stamp, fingerprint, mkoctfile = folder / _STAMP, _fingerprint(), shutil.which("mkoctfile")
    if stamp.is_file():
        if stamp.read_text() == fingerprint:
            return []
        if not mkoctfile:
            return [f"The gateways in {folder} are from other sources, and mkoctfile is missing."]
    elif folder.exists() and any(folder.iterdir()):
        raise ValueError(f"--gateways {folder} holds other files; name a new or empty folder")
    if not mkoctfile:
        raise UnavailableError("mkoctfile is not on PATH, and --gateways names no earlier build")
    _build(Path(mkoctfile).absolute(), folder)
    stamp.write_text(fingerprint)
    return []


def _sources() -> dict[str, Path]:
    """Names each file by its place in the folder where it is compiled."""
    mex = gateway_sources()
    trees = {mex / "src": "**/*.[ch]", mex / "bench": "*.c", _GENERATED: "*.c"}
    trees[NATIVE_DIR / "include"] = "blasgpu*.h"
    return {
        str(file.relative_to(root)): file
        for root, pattern in trees.items()
        for file in sorted(root.glob(pattern))
    }


def _fingerprint() -> str:
    files = *_sources().values(), *sorted(gateway_sources().glob("functions/**/*.m"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _build(mkoctfile: Path, folder: Path) -> None:
    sources, functions = _sources(), gateway_sources() / "functions"
    real = [x for x, file in sources.items() if file.suffix == ".c" and file.parent.name != "bench"]
    inputs = {
        "+blasgpu/+internal/gateway.mex": [*real, "-L.", "-lblasgpu", "-Wl,-z,nodelete"],
        "classic_sgemm.mex": ["classic_sgemm.c", "-ldl"],
        "empty_result.mex": ["empty_result.c"],
    }
    # mkoctfile passes its arguments through a shell, so it gets only plain relative names.
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        _copy(sources, work)
        (work / "libblasgpu.so").symlink_to(NATIVE_DIR / "lib" / "libblasgpu.so.1")
        for target, arguments in inputs.items():
            command = [str(mkoctfile), *_FLAGS, "-o", Path(target).name, "-I.", "stopwatch.c"]
            output_of([*command, *arguments], {"TMPDIR": "."}, work)
        _copy({target: work / Path(target).name for target in inputs}, folder)
    _copy({str(file.relative_to(functions)): file for file in functions.rglob("*.m")}, folder)


def _copy(files: dict[str, Path], folder: Path) -> None:
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)
