"""Writes dist/: `python -m release TOOLCHAIN`, with the folder of a GCC for glibc 2.28."""

import shutil
import sys
from pathlib import Path

from release import archives, python_packages

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    out, work = ROOT / "dist", ROOT / "build" / "dist"
    shutil.rmtree(out, ignore_errors=True)
    source = python_packages.build_source_archive(ROOT, out)
    wheel = python_packages.build_wheel(source, Path(sys.argv[1]).resolve(), work, out)
    python_packages.check(source, wheel)
    archives.build_all(wheel, out)
    for path in sorted(out.iterdir()):
        print(f"{path.stat().st_size / 1e6:5.1f} MB  {path.relative_to(ROOT)}")


main()
