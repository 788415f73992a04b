"""Data, the oracle and subprocesses, for the Python tests."""

import os
import re
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import pyblasgpu

ROOT = Path(__file__).resolve().parents[2]
# m, n and k: all different, no multiple of a tile, and large enough for the tuned kernel.
TUNED = (1030, 1061, 1027)
SMALL = (5, 7, 3)

# Parallel workers share the GPU, so its free memory then says nothing about one test.
HAS_GPU_ALONE = "PYTEST_XDIST_WORKER" not in os.environ

needs_c_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


# Every type that a product is computed in, with its routine.
ROUTINES = {
    "float16": "hgemm",
    "bfloat16": "bf16gemm",
    "float32": "sgemm",
    "float64": "dgemm",
    "complex64": "cgemm",
    "complex128": "zgemm",
}
NUMPY_TYPES = [name for name in ROUTINES if name != "bfloat16"]
_TUNED_METHODS = {"s": "split-fp16", "c": "split-fp16", "d": "fp64-mma|int8", "z": "fp64-mma|int8"}
# The largest errors of one rounding to each half type: relative, and among the subnormals.
_HALF_ROUNDINGS = {"float16": (2.0**-11, 2.0**-25), "bfloat16": (2.0**-8, 0)}
_MOST_LONG_DOUBLE_WORK = 2**24


def type_named(name):
    """Returns a dtype, and skips the test if that is bfloat16 and NumPy cannot have it."""
    return np.dtype(pytest.importorskip("ml_dtypes").bfloat16 if name == "bfloat16" else name)


def normal(*shape, seed=0, dtype=np.float32):
    """Uses every bit of `dtype`, in both parts of a complex one."""
    random, dtype = np.random.default_rng([seed, *shape]), np.dtype(dtype)
    part = np.float64 if dtype in (np.float64, np.complex128) else np.float32
    values = random.standard_normal(shape, part)
    if dtype.kind == "c":
        values = values + 1j * random.standard_normal(shape, part)
    return np.asarray(values).astype(dtype, copy=False)


def integers(*shape, seed=0, dtype=np.float32):
    """Values from 0 to 3, whose short products are exact in every type."""
    real, imaginary = np.random.default_rng([seed, *shape]).integers(0, 4, (2, *shape))
    return np.asarray(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def factors(m, n, k, dtype=np.float32):
    return normal(m, k, seed=1, dtype=dtype), normal(k, n, seed=2, dtype=dtype)


def assert_product(result, a, b, alpha=1.0, beta=0.0, c=0.0, compute="float32"):
    """Checks the shape, and the accuracy promise of the compute type, in a higher precision."""
    name = str(compute)
    is_double, is_complex = name in ("float64", "complex128"), name.startswith("complex")
    double, long_double = "DG" if is_complex else "dg"
    result, a, b, c = (np.asarray(x, double) for x in (result, a, b, c))
    expected = alpha * (a @ b) + beta * c
    scale = abs(alpha) * (np.abs(a) @ np.abs(b)) + np.abs(beta * c)
    bound = (a.shape[-1] + 32) * 2.0 ** (-53 if is_double else -24) * scale
    if name in _HALF_ROUNDINGS:
        relative, least = _HALF_ROUNDINGS[name]
        bound = bound + np.maximum(relative * (np.abs(expected) + bound), least)
    assert result.shape == expected.shape
    # In double precision, NumPy's product may be as far off as ours.
    assert np.all(np.abs(result - expected) <= (1 + is_double) * bound)
    if not is_double:
        return
    if a.ndim == b.ndim == 2 and a.size * b.shape[1] > _MOST_LONG_DOUBLE_WORK:
        rows = np.linspace(0, len(a) - 1, 4, dtype=int)  # long double has no BLAS
        c = np.broadcast_to(c, result.shape)
        result, a, c, bound = result[rows], a[rows], c[rows], bound[rows]
    a, b, c = (x.astype(long_double) for x in (a, b, c))
    assert np.all(np.abs(result - (alpha * (a @ b) + beta * c)) <= bound)


def assert_ran(backend, sizes=SMALL, compute="float32"):
    """Checks the last call's back end and routine, and that a large one had the tuned kernel."""
    routine = ROUTINES[str(compute)]
    expected = f"{backend} {routine} "
    if backend == "cuda" and min(sizes) >= 1024:
        if has_tuned_kernel():
            expected += f"({_TUNED_METHODS.get(routine[0], 'wgmma|mma')})"
        elif _has_no_tensor_cores():
            expected += "fma"
    assert re.match(expected, pyblasgpu.last_kernel()), pyblasgpu.last_kernel()


def core_calls(capfd, function, *arguments):
    """Returns the result of a call, and the lines that the core logged for it."""
    capfd.readouterr()
    with pyblasgpu.options(log=True):
        return function(*arguments), capfd.readouterr().err.splitlines()


def _has_no_tensor_cores():
    facts = pyblasgpu.info()
    is_asked = (
        facts["settings"]["kernels"] == "portable" or facts["settings"]["accuracy"] == "strict"
    )
    return is_asked or facts["devices"][0]["capability"] < (8, 0)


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
