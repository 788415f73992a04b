"""Products in plain NumPy, and SciPy's LU. launcher.py describes what it reads and writes."""

import importlib
import sys
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np


def product(a: Any, b: Any, calls: int, at: Any) -> tuple[float, Any, Any, Any]:
    """Returns the seconds, and the rows and columns `at` of the two factors and of the result."""
    begin = perf_counter()
    for _ in range(calls):
        c = a @ b
    return perf_counter() - begin, a[at], b[:, at], c[np.ix_(at, at)]


def lu(a: Any, b: Any, calls: int, at: Any, check_finite: bool) -> tuple[float, Any, Any, Any]:
    """The same for L U = P A', which it computes in b, as a Fortran-order array."""
    lu_factor, seconds = importlib.import_module("scipy.linalg").lu_factor, 0.0
    for _ in range(calls):
        b[...] = a
        begin = perf_counter()
        factors, pivots = lu_factor(b.T, overwrite_a=True, check_finite=check_finite)
        seconds += perf_counter() - begin
    order, index = np.arange(len(a)), np.arange(len(a))
    for row, pivot in enumerate(pivots):
        order[row], order[pivot] = order[pivot], order[row]
    lower = np.where(index < at[:, None], factors[at], index == at[:, None])
    upper = np.where(index[:, None] <= at, factors[:, at], 0)
    return seconds, lower, upper, a.T[np.ix_(order[at], at)]


jobs: dict[str, Callable[..., tuple[float, Any, Any, Any]]] = {
    "product": product,
    "lu": partial(lu, check_finite=True),
    "unchecked_lu": partial(lu, check_finite=False),
}
random = np.random.default_rng(0)
a = b = np.empty((0, 0))
for request in sys.stdin:
    job, *numbers = request.split()
    n, calls = map(int, numbers)
    if len(a) != n:
        a = random.standard_normal((n, n))
        b = random.standard_normal((n, n)) if job == "product" else np.empty((n, n))
    at = np.unique(np.linspace(0, n - 1, 16).astype(int))
    seconds, *sample = jobs[job](a, b, calls, at)
    parts = np.array([len(at), len(at), n]), *sample
    np.concatenate([part.ravel("F") for part in parts]).tofile("sample")
    print(f"seconds: {seconds:.9f}", flush=True)
