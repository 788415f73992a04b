"""The packages for Octave, MATLAB and C, which all hold the wheel's own core."""

import datetime
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PLATFORM = "linux-x86_64"


def _copy(source: Path, destination: Path, *names: str) -> None:
    for name in names:
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (source / name).is_dir() else shutil.copy)(
            source / name, destination / name
        )


def _add_gateway(native: Path, folder: Path) -> None:
    """Its sources, and what they need of the core."""
    _copy(native, folder, "mex")
    shutil.rmtree(folder / "mex" / "bench")
    core = "include", "lib/libblasgpu.so.1", "lib/openblas", "share/blasgpu/matlab"
    _copy(native, folder / "core", *core)


def _for_octave(native: Path, folder: Path, version: str) -> None:
    shutil.copytree(HERE / "octave", folder)
    with (folder / "DESCRIPTION").open("a", encoding="utf-8") as description:
        description.write(f"Version: {version}\nDate: {datetime.date.today()}\n")
    shutil.copy(HERE.parent / "LICENSE", folder / "COPYING")
    shutil.copy(HERE.parent / "CHANGELOG.md", folder / "NEWS")
    _add_gateway(native, folder / "src")


def _for_matlab(native: Path, folder: Path, _: str) -> None:
    shutil.copytree(HERE / "matlab", folder)
    _copy(HERE.parent, folder, "LICENSE")
    _add_gateway(native, folder)


def _for_c(native: Path, folder: Path, _: str) -> None:
    _copy(native, folder, "include", "lib", "share/blasgpu/matlab")
    _copy(HERE.parent, folder, "LICENSE")


def build_all(wheel: Path, out: Path) -> None:
    version = wheel.name.split("-")[1]
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(wheel) as packed:
        packed.extractall(scratch)
        native = Path(scratch, "pyblasgpu", "_native")
        for kind, fill in ("octave", _for_octave), ("matlab", _for_matlab), ("c", _for_c):
            name = f"blasgpu-{kind}-{version}"
            fill(native, Path(scratch, name), version)
            archive = out / f"{name}-{PLATFORM}.tar.gz"
            options = "--owner=0", "--group=0", "-C", scratch
            subprocess.run(["tar", "-czf", archive, *options, name], check=True)
