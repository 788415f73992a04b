"""The `octave-arrays` suite: gpuArray code in Octave, against the same code on Octave's arrays."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pyblasgpu._bench.foreign import library_path
from pyblasgpu._bench.harness import Case, Row, Run, Suite
from pyblasgpu._bench.means import add_means
from pyblasgpu._bench.precision import PRECISIONS, Matrix
from pyblasgpu._bench.suites.launcher import Program, Request, octave_command, time_in
from pyblasgpu._bench.suites.octave import gateway_folder
from pyblasgpu._bench.timing import Path, Score, take_turns
from pyblasgpu._core.installation import NATIVE_DIR, octave_programs

# n, for some seconds on the host.
_SIZES = {
    "gp_regression": 8192,
    "kmeans_lloyd": 4_000_000,
    "randomized_svd": 12288,
    "sinkhorn_transport": 8192,
}
_SIZE_WITHOUT_GPU = 500
_SUM_LENGTH, _SUMS = 100, 2000
_CLASSES = {"s": "single", "d": "double"}
_SECONDS_FOR_EACH = 5  # after which a side sits out the remaining rounds
# The Gaussian process loses about six digits to its condition.
_ALLOWED_DIFFERENCE = {"s": 1e-2, "d": 1e-8}


def _measure(octave: Program, label: str, request: Request, run: Run) -> list[Row]:
    results: dict[str, Matrix] = {}

    def turn(place: str) -> float:
        job = f"{request.job},{place},{_CLASSES[request.type]}"
        output, results[place] = octave.ask(request._replace(job=job))
        return time_in(output)

    turn("device")  # loads code, and fills the memory pool
    turns = {place: partial(turn, place) for place in ("device", "host")}
    seconds = take_turns(turns, run.rounds, _SECONDS_FOR_EACH)
    expected = results["host"]
    difference = float(np.abs(results["device"] - expected).max() / np.abs(expected).max())
    ours = Score(seconds["device"], difference / PRECISIONS[request.type].roundoff, Path(""))
    is_wrong = not difference <= _ALLOWED_DIFFERENCE[request.type]
    peer = Score(seconds["host"], None, Path(""))
    return [Row(label, ours, peer, {"type": request.type}, is_wrong=is_wrong)]


def _cases(run: Run) -> Iterator[Case]:
    paths = (f"--path={folder}" for folder in (octave_programs(), gateway_folder(run)))
    command = octave_command(run, *paths, function="on_arrays")
    variables = {"BLASGPU_BACKEND": run.facts["backend"], **library_path(NATIVE_DIR / "lib")}
    octave = Program(command, variables, run.cleanup)
    for type_name in _CLASSES:
        requests = {f"x + y {_SUM_LENGTH}": Request("plus", _SUM_LENGTH, _SUMS, type_name)}
        for name, size in _SIZES.items():
            for n in run.sizes([size], [_SIZE_WITHOUT_GPU]):
                requests[f"{name} {n}"] = Request(name, n, type=type_name)
        for text, request in requests.items():
            label = f"{type_name} {text}"
            yield Case(label, type_name, partial(_measure, octave, label, request, run))


def _summarise(run: Run) -> Sequence[Row]:
    add_means(run, [row for row in run.rows if "x + y" not in row.case], "type", "programs")
    return run.rows


SUITE = Suite(
    "a small sum and four whole programs on gpuArrays in Octave",
    _cases,
    "Octave",
    options=("sizes", "octave", "gateways"),
    legend="A time is taken in Octave, and leaves out the making and the upload of the data. The "
    "error is the largest difference from Octave's own result, over the largest magnitude.",
    summarise=_summarise,
)
