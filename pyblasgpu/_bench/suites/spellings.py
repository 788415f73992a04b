"""One computation on arrays, as each of several libraries spells it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

import pyblasgpu
from pyblasgpu._bench.foreign import UnavailableError, describe
from pyblasgpu._bench.harness import Case, Row, Run
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.timing import (
    ROUND_SECONDS,
    Contender,
    Job,
    Path,
    let_threads_sleep,
    race,
)

OURS, CUPY, TORCH, CUBLAS, NUMPY = "blasgpu", "CuPy", "PyTorch", "cuBLAS", "NumPy"
COLUMNS = {
    "spelling": "blasgpu's spelling",
    "peer_library": "peer",
    "peer_spelling": "its spelling",
}

Call: TypeAlias = Callable[[], Any]  # queues the work, and returns the array for its result
Judge: TypeAlias = Callable[[Matrix], float]  # gives a first call's error in u, or raises


class ArrayLibrary(NamedTuple):
    module: Any = pyblasgpu  # the first argument of each spelling
    upload: Callable[[Matrix], Any] = pyblasgpu.asarray
    download: Callable[[Any], Matrix] = pyblasgpu.Array.get
    wait: Callable[[], object] = pyblasgpu.synchronize


class Spelling(NamedTuple):
    text: str
    bind: Callable[..., Call]  # takes the library's module, and then operands of its own
    oracle: Callable[..., Judge] | None = None  # if it computes something else than the others


def spelling(text: str, function: Callable[..., Any]) -> Spelling:
    """Makes one that needs no preparation. `function` takes what `bind` does."""
    return Spelling(text, partial(partial, function))


class Computation(NamedTuple):
    label: str
    type: str
    draw: Callable[[], Sequence[Matrix]]
    oracle: Callable[..., Judge]  # takes the operands on the host
    ours: Sequence[Spelling]
    peers: Mapping[str, Sequence[Spelling]]  # of each library's, the quickest counts
    iterations: int = 1  # in one call
    home: str = OURS  # the library on whose arrays our spellings work

    def case(self, libraries: Mapping[str, ArrayLibrary], run: Run) -> Case:
        return Case(self.label, self.type, partial(self._measure, libraries, run))

    def _measure(self, libraries: Mapping[str, ArrayLibrary], run: Run) -> Iterator[Row]:
        """A peer that fails is left out, but a failure of ours ends the case."""
        if self.home not in libraries:
            raise UnavailableError(f"it needs {self.home}")
        operands = self.draw()
        checked = partial(_checked, operands, self.oracle(*operands))
        # A side is named by its library, which ours leave empty, and by its spelling.
        sides = {("", x.text): checked(libraries[self.home], x) for x in self.ours}
        for name in (name for name in self.peers if name in libraries):
            for form in self.peers[name]:
                try:
                    sides[name, form.text] = checked(libraries[name], form)
                except Exception as error:  # a peer raises types of its own
                    run.notes.append(f"{name}'s {form.text} is left out: {describe(error)}.")
        let_threads_sleep()
        contenders = {key: warm_up() for key, warm_up in sides.items()}
        scores = {
            key: score._replace(seconds=score.seconds / self.iterations)
            for key, score in race(contenders, run.rounds).items()
        }
        slowest_first = sorted(scores, key=lambda key: -scores[key].seconds)
        quickest = {name: text for name, text in slowest_first if name}
        for form in self.ours:
            ours, details = scores["", form.text], {"type": self.type, "spelling": form.text}
            for name, text in sorted(quickest.items()):
                peer = {"peer_library": name, "peer_spelling": text}
                yield Row(self.label, ours, scores[name, text], details | peer)
            if not quickest:
                yield Row(self.label, ours, None, details)


def _checked(
    operands: Sequence[Matrix], judge: Judge, library: ArrayLibrary, form: Spelling
) -> Callable[[], Contender]:
    """Judges the first call, since later ones may start from other data."""
    call = form.bind(library.module, *map(library.upload, operands))
    result, path = call(), Path(pyblasgpu.last_kernel())
    computed = result.get() if isinstance(result, pyblasgpu.Array) else library.download(result)
    error_u = (form.oracle(*operands) if form.oracle else judge)(computed)
    return lambda: Contender(
        Job(call, library.wait).turn_of(ROUND_SECONDS), lambda: (error_u, path)
    )


def wide(x: Matrix) -> Matrix:
    return x.astype(np.promote_types(x.dtype, np.float64), copy=False)


def close_to(expected: Any, part: Callable[[Matrix], Matrix] = lambda x: x) -> Judge:
    """Half of the digits must agree, which no other order of summation upsets."""

    def judge(computed: Matrix) -> float:
        error = float(np.abs(part(computed) - expected).max() / np.abs(expected).max())
        epsilon = float(np.finfo(computed.dtype).eps)
        if not error <= epsilon**0.5:
            raise pyblasgpu.BlasGpuError(
                f"the result is wrong, with a relative error of {error:.2g}"
            )
        return error / (epsilon / 2)

    return judge
