"""The source archive, and the wheel that is built from it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

GLIBC_MINOR = 28
MOST_WHEEL_BYTES = 30e6


def _python(*arguments: str | Path, cwd: Path | None = None, **variables: str) -> None:
    command = [sys.executable, *arguments]
    subprocess.run(command, cwd=cwd, env={**os.environ, **variables}, check=True)


def build_source_archive(root: Path, out: Path) -> Path:
    script = f"from setuptools import build_meta; build_meta.build_sdist({str(out)!r})"
    subprocess.run([sys.executable, "-c", script], cwd=root, stdout=subprocess.DEVNULL, check=True)
    return next(out.glob("*.tar.gz"))


def _unpack(source: Path, work: Path) -> None:
    """Only the core's objects stay from the last time, so that only what changed is compiled."""
    kept = work.with_name(f"{work.name}-core")
    if (objects := work / "build" / "core").exists():
        objects.replace(kept)
    shutil.rmtree(work, ignore_errors=True)
    objects.parent.mkdir(parents=True)
    subprocess.run(["tar", "-xf", source, "--strip-components=1", "-C", work], check=True)
    if kept.exists():
        kept.replace(objects)


def build_wheel(source: Path, toolchain: Path, work: Path, out: Path) -> Path:
    _unpack(source, work)
    compiler = toolchain / "bin" / "x86_64-conda-linux-gnu"
    _python(
        *("-m", "pip", "--disable-pip-version-check", "wheel", "--quiet", "--no-deps"),
        *("--no-build-isolation", "--wheel-dir", out, work),
        f"-C--build-option=--plat-name=manylinux_2_{GLIBC_MINOR}_x86_64",
        CC=f"{compiler}-gcc",
        CXX=f"{compiler}-g++",
        CUDAHOSTCXX=f"{compiler}-g++",
        LDFLAGS="-Wl,--strip-debug",  # of its libstdc++
    )
    return next(out.glob("*.whl"))


def check(source: Path, wheel: Path) -> None:
    _python("-m", "twine", "check", "--strict", source, wheel)
    command = sys.executable, "-m", "auditwheel", "show", str(wheel)
    report = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    found = re.search(r'platform\s+tag:\s+"manylinux_2_(\d+)_', report)
    if not found or int(found[1]) > GLIBC_MINOR:
        sys.exit(f"{wheel.name} needs more than its tag allows:{report}")
    if wheel.stat().st_size >= MOST_WHEEL_BYTES:
        sys.exit(f"{wheel.name} has {wheel.stat().st_size} bytes, which is 30 MB or more")
