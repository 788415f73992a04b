"""The suites that bring their own peers. Most time whole calls on host arrays."""

from collections.abc import Callable
from typing import NamedTuple

from pyblasgpu._bench import tuned, unchanged
from pyblasgpu._bench.host import auto, dask_arrays, matmul, octave, opencl, streamed, threads
from pyblasgpu._bench.host.plan import Findings, Plan, UnavailableError
from pyblasgpu._bench.progress import Announce, progress
from pyblasgpu._bench.results import Outcome

__all__ = ["SUITES", "Plan", "run"]


class _Suite(NamedTuple):
    title: str
    peer: str
    measure: Callable[[Plan, Announce], Findings]


SUITES = {
    "host": _Suite("host arrays in, a new host array out", "best peer", matmul.measure),
    "auto": _Suite("the automatic choice of CPU or GPU", "NumPy", auto.measure),
    "streamed": _Suite("host arrays under a memory limit", "unlimited", streamed.measure),
    "threads": _Suite("host arrays from many threads at once", "one thread", threads.measure),
    "dask": _Suite("Dask arrays of NumPy blocks", "Dask", dask_arrays.measure),
    "octave": _Suite("doubles in Octave, through sgemm_cu", "classic", octave.measure),
    "unchanged": _Suite("unchanged programs on the drop-in library", "peer", unchanged.measure),
    "opencl": _Suite("host arrays on the OpenCL back end", "CLBlast", opencl.measure),
    "tuned": _Suite("products whose kernel the tuning file changes", "untuned", tuned.measure),
}


def run(name: str, plan: Plan) -> Outcome:
    suite = SUITES[name]
    try:
        with progress(name) as announce:
            results, notes = suite.measure(plan, announce)
    except UnavailableError as reason:
        results, notes = [], [f"Skipped: {reason}"]
    return Outcome(suite.title, suite.peer, results, notes)
