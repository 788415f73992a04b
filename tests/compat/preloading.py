"""Runs programs on the preloaded drop-in library, and reads its log."""

import re
import sys
from pathlib import Path

from c.installation import NO_GPU, execute

PROGRAMS = Path(__file__).resolve().parent / "programs"
_STEMS = "getrf", "getrs", "gesv", "getri", "potrf", "potrs", "posv", "trtrs", "geqrf"
LAPACK = {t + stem for t in "sdcz" for stem in (*_STEMS, "orgqr" if t in "sd" else "ungqr")}
RUN = (sys.executable, "-m", "pyblasgpu", "run", "--")


def under_run(*command, check=True, **variables):
    # With many cores, auto would keep these modest products on the CPU.
    return execute(*RUN, *command, check=check, OPENBLAS_NUM_THREADS=1, BLASGPU_LOG=1, **variables)


def serving(backend):
    """The variables under which `backend` gets the large calls: for a GPU, the default ones."""
    hidden = NO_GPU if backend == "cpu" else {}
    return {} if backend == "cuda" else {"BLASGPU_BACKEND": backend, **hidden}


def served(log, backend):
    return re.findall(rf"^blasgpu_(\w+) [^:]*: {backend} ", log, re.MULTILINE)


def forwarded(log):
    """Returns each call's name, with the file that it went to."""
    lines = re.findall(r"^(\w+) [^:]*: forwarded to (.*)", log, re.MULTILINE)
    return [(name, Path(path).name) for name, path in lines]
