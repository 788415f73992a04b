"""One computation on arrays, as each of several libraries spells it."""

import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

import pyblasgpu
from pyblasgpu._bench.foreign import UnavailableError
from pyblasgpu._bench.harness import Case, Row, Run
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.timing import ROUND_SECONDS, Job, Path, Score, let_threads_sleep, take_turns

OURS, CUPY, NUMPY = "blasgpu", "CuPy", "NumPy"

Call: TypeAlias = Callable[[], Any]  # queues the work, and returns the array for its result
Spelling: TypeAlias = Callable[..., Call]  # takes a library's module, and then operands of its own
Judge: TypeAlias = Callable[[Matrix], float]  # gives a first call's error in u, or raises


class ArrayLibrary(NamedTuple):
    module: Any = pyblasgpu
    upload: Callable[[Matrix], Any] = pyblasgpu.asarray
    download: Callable[[Any], Matrix] = pyblasgpu.Array.get
    wait: Callable[[], object] = pyblasgpu.synchronize
    release: Callable[[], object] = lambda: None  # gives back the memory that its pool keeps


NUMPY_LIBRARY = ArrayLibrary(np, np.array, np.asarray, lambda: None)


def cupy_library(cupy: Any) -> ArrayLibrary:
    wait, pool = cupy.cuda.runtime.deviceSynchronize, cupy.get_default_memory_pool()
    return ArrayLibrary(cupy, cupy.asarray, cupy.asnumpy, wait, pool.free_all_blocks)


def array_peer(run: Run) -> tuple[str, ArrayLibrary]:
    """The library that runs the same code in the same place: CuPy on a GPU, and else NumPy."""
    if not run.has_gpu:
        return NUMPY, NUMPY_LIBRARY
    try:
        library = cupy_library(importlib.import_module("cupy"))
        library.download(library.upload(np.ones(1)))
    except Exception as error:  # a broken library raises types of its own
        raise UnavailableError(f"on a GPU it needs CuPy: {error}") from None
    run.notes.append(f"{CUPY} is {library.module.__version__}.")
    return CUPY, library


def spelling(function: Callable[..., Any]) -> Spelling:
    """Makes one that needs no preparation, of a function that takes the module and the operands."""
    return partial(partial, function)


class Computation(NamedTuple):
    label: str
    type: str
    draw: Callable[[], Sequence[Matrix]]
    oracle: Callable[..., Judge]  # takes the operands on the host
    ours: Spelling
    peers: Mapping[str, Sequence[Spelling]]  # of each library's, the quickest counts
    iterations: int = 1  # in one call
    home: str = OURS  # the library on whose arrays our spelling works

    def case(self, libraries: Mapping[str, ArrayLibrary], run: Run) -> Case:
        return Case(self.label, self.type, partial(self._measure, libraries, run))

    def _measure(self, libraries: Mapping[str, ArrayLibrary], run: Run) -> Iterator[Row]:
        """A peer that fails is left out, but a failure of ours ends the case."""
        if self.home not in libraries:
            raise UnavailableError(f"it needs {self.home}")
        operands = self.draw()
        judge, jobs, errors = self.oracle(*operands), {}, {}

        def enter(side: tuple[str, int], library: ArrayLibrary, form: Spelling) -> Path:
            """Judges the first call, since later ones may start from other data."""
            call = form(library.module, *map(library.upload, operands))
            result, path = call(), Path(pyblasgpu.last_kernel())
            is_ours = isinstance(result, pyblasgpu.Array)
            errors[side] = judge(result.get() if is_ours else library.download(result))
            jobs[side] = Job(call, library.wait)
            return path

        path = enter((OURS, 0), libraries[self.home], self.ours)
        for name in filter(libraries.get, self.peers):
            for index, form in enumerate(self.peers[name]):
                with run.optional(f"In {self.label}, a spelling of {name}"):
                    enter((name, index), libraries[name], form)
        let_threads_sleep()
        times = take_turns({x: job.turn_of(ROUND_SECONDS) for x, job in jobs.items()}, run.rounds)
        quickest: dict[str, Score] = {}
        for side in sorted(times, key=times.__getitem__):
            quickest.setdefault(side[0], Score(times[side] / self.iterations, errors[side], path))
        ours = quickest.pop(OURS)
        for name, peer in sorted(quickest.items()):
            yield Row(self.label, ours, peer, {"peer_library": name})
        if not quickest:
            yield Row(self.label, ours, None)


def close_to(expected: Any, part: Callable[[Matrix], Matrix] = lambda x: x) -> Judge:
    """Half of the digits must agree, which no other order of summation upsets."""

    def judge(computed: Matrix) -> float:
        error = float(np.abs(part(computed) - expected).max() / np.abs(expected).max())
        epsilon = float(np.finfo(computed.dtype).eps)
        if not error <= epsilon**0.5:
            raise RuntimeError(f"the result is wrong, with a relative error of {error:.2g}")
        return error / (epsilon / 2)

    return judge
