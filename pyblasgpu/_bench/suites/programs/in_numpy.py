"""Products in plain NumPy. launcher.py describes what it reads and writes."""

import sys
from time import perf_counter

import numpy as np

random = np.random.default_rng(0)
a = b = np.empty((0, 0))
for request in sys.stdin:
    n, calls = map(int, request.split()[1:])
    if len(a) != n:
        a, b = random.standard_normal((2, n, n))
    begin = perf_counter()
    for _ in range(calls):
        c = a @ b
    seconds = perf_counter() - begin
    at = np.unique(np.linspace(0, n - 1, 16).astype(int))
    parts = np.array([len(at), len(at), n]), a[at], b[:, at], c[np.ix_(at, at)]
    np.concatenate([part.ravel("F") for part in parts]).tofile("sample")
    del c
    print(f"seconds: {seconds:.9f}", flush=True)
