"""The `programs` suite: the Python files of examples/programs, on Arrays and on a peer's arrays."""

import runpy
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

import pyblasgpu
from pyblasgpu._bench.harness import Case, Row, Run, Suite
from pyblasgpu._bench.means import add_means
from pyblasgpu._bench.precision import PRECISIONS, Matrix
from pyblasgpu._bench.suites.spellings import ArrayLibrary, array_peer
from pyblasgpu._bench.timing import Job, Path, Score, let_threads_sleep, take_turns
from pyblasgpu._core.installation import example_programs

# n in single and in double precision, for 50 ms or more on an H100.
_SIZES = {
    "gp_regression": {"s": 24576, "d": 24576},
    "kmeans_lloyd": {"s": 100_000_000, "d": 60_000_000},
    "randomized_svd": {"s": 53248, "d": 36864},
    "sinkhorn_transport": {"s": 16384, "d": 16384},
}
_SIZE_WITHOUT_GPU = 1000
_SECONDS_FOR_EACH = 5  # after which a library sits out the remaining rounds
# The Gaussian process loses about six digits to its condition.
_ALLOWED_DIFFERENCE = {"s": 1e-2, "d": 1e-8}


def _time(
    program: Callable[..., Any], data: Sequence[pyblasgpu.Array], library: ArrayLibrary, rounds: int
) -> tuple[float, Matrix]:
    """The libraries do not take turns, since the GPU has no room for the pools of both."""
    job = Job(
        partial(program, library.module, *map(library.module.from_dlpack, data)), library.wait
    )
    result = library.download(job.start())
    let_threads_sleep()
    return take_turns({"program": job.seconds}, rounds, _SECONDS_FOR_EACH)["program"], result


def _measure(name: str, type_name: str, n: int, peer: ArrayLibrary, run: Run) -> list[Row]:
    program = runpy.run_path(str(example_programs() / f"{name}.py"))
    precision, outcomes = PRECISIONS[type_name], []
    data = program["make_data"](pyblasgpu, n, precision.stored)
    for library in (ArrayLibrary(release=pyblasgpu.release_workspace), peer):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", pyblasgpu.RoundTripWarning)
                outcomes.append(_time(program["run"], data, library, run.rounds))
        finally:
            library.release()
    (seconds, result), (peer_seconds, peer_result) = outcomes
    difference = float(np.abs(result - peer_result).max() / np.abs(peer_result).max())
    ours = Score(seconds, difference / precision.roundoff, Path(""))
    theirs, is_wrong = (
        Score(peer_seconds, None, Path("")),
        not difference <= _ALLOWED_DIFFERENCE[type_name],
    )
    return [Row(f"{type_name} {name} {n}", ours, theirs, {"type": type_name}, is_wrong=is_wrong)]


def _cases(run: Run) -> Iterator[Case]:
    peer, library = array_peer(run)
    run.notes.append(f"The peer is {peer}.")
    for type_name in "sd":
        for name, sizes in _SIZES.items():
            for n in run.sizes([sizes[type_name]], [_SIZE_WITHOUT_GPU]):
                measure = partial(_measure, name, type_name, n, library, run)
                yield Case(f"{type_name} {name} {n}", type_name, measure)


def _summarise(run: Run) -> Sequence[Row]:
    add_means(run, run.rows, "type", "programs")
    return run.rows


SUITE = Suite(
    "four whole programs, whose code is the same for both libraries",
    _cases,
    "peer",
    options=["sizes"],
    legend="A time leaves out the making of the data. The error is the largest "
    "difference from the peer's result, over the largest magnitude.",
    summarise=_summarise,
)
