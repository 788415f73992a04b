"""Data, the float64 oracle and subprocesses, for the Python tests."""

import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import pyblasgpu

ROOT = Path(__file__).resolve().parents[2]
UNIT_ROUNDOFF = 2.0**-24
# m, n and k: all different, no multiple of a tile, and large enough for the tuned kernel.
TUNED = (1030, 1061, 1027)
SMALL = (5, 7, 3)

needs_c_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def normal(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).standard_normal(shape, np.float32)


def factors(m, n, k):
    return normal(m, k, seed=1), normal(k, n, seed=2)


def assert_product(result, a, b, alpha=1.0, beta=0.0, c=0.0):
    """Checks the shape, and the accuracy promise, against float64."""
    a, b, c = (np.asarray(x, np.float64) for x in (a, b, c))
    exact = alpha * (a @ b) + beta * c
    scale = abs(alpha) * (np.abs(a) @ np.abs(b)) + np.abs(beta * c)
    assert np.shape(result) == exact.shape
    assert np.all(np.abs(result - exact) <= (a.shape[-1] + 32) * UNIT_ROUNDOFF * scale)


def assert_ran(backend, sizes=SMALL):
    """Checks the back end of the last call, and that large products reached the tuned kernel."""
    expected = f"{backend} sgemm "
    if backend == "cuda" and min(sizes) >= 1024:
        expected += "split-fp16" if has_tuned_kernel() else "fma"
    assert pyblasgpu.last_kernel().startswith(expected), pyblasgpu.last_kernel()


def has_tuned_kernel():
    facts = pyblasgpu.info()
    settings = facts["settings"]
    allowed = settings["kernels"] == "auto" and settings["accuracy"] != "strict"
    return allowed and facts["devices"][0]["capability"] == (9, 0)


def traced(function, *arguments, **keywords):
    """Returns the result of a call, and the most bytes that Python and NumPy held during it."""
    tracemalloc.start()
    try:
        return function(*arguments, **keywords), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def run_python(*arguments, cwd=ROOT, **variables):
    """Runs Python on this checkout, with extra environment variables."""
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": path, **variables},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def run_command(*arguments, **variables):
    return run_python("-m", "pyblasgpu", *arguments, **variables)


def output_of(process):
    assert process.returncode == 0, f"{process.stdout}\n{process.stderr}"
    return process.stdout


def assert_fails_in_one_line(process, *phrases):
    assert process.returncode != 0
    assert len(process.stderr.splitlines()) == 1, process.stderr
    assert all(phrase in process.stderr for phrase in phrases), process.stderr
