"""The host memory that a product takes beyond its operands."""

import os
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np

import pyblasgpu
from pyblasgpu._array.array import empty
from pyblasgpu._bench.data import normal, normal_pair
from pyblasgpu._bench.host import child
from pyblasgpu._bench.product import Product

_SAMPLE_SECONDS = 0.002


def extra_bytes(n: int, backend: str, limit: int) -> int:
    """Measures in a new process, where the library's pinned pool and threads are yet to be made."""
    script = f"from {__name__} import _measure_here; print(_measure_here({n}, {limit}))"
    variables = {"BLASGPU_BACKEND": backend, "PYTHONPATH": os.pathsep.join(sys.path)}
    return int(child.output_of([sys.executable, "-c", script], variables))


def peak_growth(work: Callable[[], object]) -> int:
    """Returns how far resident memory rose during `work`."""
    # Not every kernel keeps a high-water mark, so a thread watches too. getrusage's mark would
    # not do, for it starts at the parent's.
    done = threading.Event()
    before, mark_before = _status_bytes("VmRSS"), _status_bytes("VmHWM")
    if not before:
        raise OSError("this kernel does not report resident memory")
    seen = [before]

    def watch() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            seen.append(_status_bytes("VmRSS"))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        work()
    finally:
        done.set()
        watcher.join()
    mark = _status_bytes("VmHWM")
    return max(*seen, _status_bytes("VmRSS"), mark if mark > mark_before else 0) - before


def _status_bytes(field: str) -> int:
    found = re.search(rf"^{field}:\s*(\d+) kB", Path("/proc/self/status").read_text(), re.MULTILINE)
    return 1024 * int(found[1]) if found else 0


def _measure_here(n: int, limit: int) -> int:
    a, b = normal_pair(Product(n, n, n))
    c = normal("s", (n, n), seed=3)  # resident already, so that no temporary can hide in its share
    empty((1,), np.dtype(np.float32))  # starts CUDA, and transfers nothing

    def multiply() -> None:
        for setting in (str(limit), "none"):
            with pyblasgpu.options(memory_limit=setting):
                pyblasgpu.matmul(a, b, out=c)

    return peak_growth(multiply)
