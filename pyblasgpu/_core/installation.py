"""Where the core, the drop-in library, the gateway's sources and the example programs lie."""

import contextlib
import hashlib
import os
import re
import stat
import tempfile
from pathlib import Path

from pyblasgpu._core.library import NATIVE_FOLDER

NATIVE_DIR = Path(NATIVE_FOLDER)
COMPAT_LIBRARY = NATIVE_DIR / "lib" / "libblasgpu_compat.so"
GATEWAY_BUILD_SCRIPT = "build_gateway.sh"
# The loader splits LD_PRELOAD at these, and nothing quotes them.
PRELOAD_SEPARATORS = re.compile(r"[ :]")


def loadable_path(library: Path) -> Path:
    """Returns a path that LD_PRELOAD can hold. A link outlives us, for the program's children."""
    if not library.is_file():
        raise FileNotFoundError(f"{library} is missing: install pyblasgpu again")
    if not PRELOAD_SEPARATORS.search(str(library)):
        return library
    parent = "/tmp" if PRELOAD_SEPARATORS.search(tempfile.gettempdir()) else tempfile.gettempdir()
    digest = hashlib.sha256(os.fsencode(library)).hexdigest()[:16]
    folder = Path(parent, f"pyblasgpu-{os.geteuid()}-{digest}")
    folder.mkdir(mode=0o755, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o022:
        raise PermissionError(f"others could change {folder}: remove it, or set TMPDIR")
    link = folder / library.name
    with contextlib.suppress(FileExistsError):
        link.symlink_to(library)
    return link


def gateway_sources() -> Path:
    """Return the folder that holds the build script and the gateway's sources."""
    return _shipped_folder("mex", GATEWAY_BUILD_SCRIPT, "the gateway's sources")


def example_programs() -> Path:
    """Return the folder of the whole programs that the benchmark times."""
    return _shipped_folder("examples/programs", "gp_regression.py", "the example programs")


def octave_programs() -> Path:
    """Return the folder of the same programs for MATLAB and Octave."""
    return _shipped_folder("matlab_examples/programs", "gp_regression.m", "the MATLAB programs")


def _shipped_folder(name: str, member: str, what: str) -> Path:
    # The checkout comes first, because the copy in NATIVE_DIR is only as new as the last install.
    for folder in (Path(__file__).resolve().parents[2] / name, NATIVE_DIR / name):
        if (folder / member).is_file():
            return folder
    raise FileNotFoundError(f"{what} are not in {NATIVE_DIR}; reinstall pyblasgpu")
