"""Records a function's calls in a CUDA graph, which replays them all at the cost of one."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from pyblasgpu._array.array import Array
from pyblasgpu._core.info import backend_in_use
from pyblasgpu._core.job import add_note
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib
from pyblasgpu._core.pool import free_dropped_blocks
from pyblasgpu._core.recording import Recording
from pyblasgpu._core.scope import Scope, Undo
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._interop.loan import Loan

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_RULES = (
    "capture was stopped, and has run nothing. It records calls on Arrays on the GPU, and nothing "
    "that waits for them: no host array, upload, get, float, truth value, selection by a mask, "
    "integer product or synchronize"
)
_GRAPH = ffi.typeof("blasgpu_graph **")


def capture(
    function: Callable[_Arguments, _Result], /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> Callable[[], _Result]:
    """Returns `step`, where `step()` does what `function(*args, **kwargs)` does, but costs less.

    On a GPU, `function` is called once, now. Its calls on Arrays are recorded in a CUDA graph and
    not run, and `step()` queues them all again. Without a GPU, `step()` simply calls `function`.

    The two agree if `function` keeps its state in Arrays that it updates in place, as with
    `x += y` or `x[...] = y`. A graph does not repeat Python's own work, and has Python's numbers as
    they were. Arrays that `function` makes and returns, alone or in tuples, lists and dicts, are
    new at each step. `step` keeps alive every Array that the calls use.
    """
    if not callable(function):
        raise TypeError(f"capture: function must be callable, not {type(function).__name__}")
    call = functools.partial(function, *args, **kwargs)
    return _Step(call) if backend_in_use() == "cuda" else call


class _Step:
    def __init__(self, call: Callable[[], Any]) -> None:
        self._call, self._recording, graph = call, Recording(), ffi.new(_GRAPH)
        with Scope(self._begin):
            try:
                self._result = call()
            except BaseException as error:
                add_note(error, _RULES)
                raise
            check_as(lib.blasgpu_capture_end(DEFAULT_CONTEXT, graph), "capture", None)
        self._graph = ffi.gc(graph[0], lib.blasgpu_graph_destroy)
        self._loans = [
            owner for owner in self._recording.earlier.values() if isinstance(owner, Loan)
        ]
        for loan in self._loans:
            loan.prolong()

    def _begin(self, undo: Undo) -> None:
        if not is_capturing():  # or else the core refuses, and the outer capture goes on
            free_dropped_blocks()  # which the graph need not keep
            self._recording.begin(undo)
            undo(lib.blasgpu_capture_end, DEFAULT_CONTEXT, ffi.NULL)  # unless it has ended
        check_as(lib.blasgpu_capture_begin(DEFAULT_CONTEXT), "capture", None)

    def __call__(self) -> Any:
        if is_capturing():  # the calls become part of the outer graph
            return self._call()
        for loan in self._loans:
            loan.resume()
        check_as(lib.blasgpu_graph_launch(DEFAULT_CONTEXT, self._graph), "step", None)
        for loan in self._loans:
            loan.hand_back()
        return None if self._result is None else self._detached(self._result)

    def _detached(self, x: Any) -> Any:
        """Copies the Arrays that the next launch would overwrite and a new call would not."""
        if isinstance(x, Array):
            return x.astype(x.dtype) if id(x._owner) in self._recording.allocated else x
        if type(x) is dict:
            return {key: self._detached(value) for key, value in x.items()}
        if type(x) in (list, tuple):
            return type(x)(map(self._detached, x))
        if isinstance(x, tuple) and hasattr(x, "_make"):  # a named tuple
            return x._make(map(self._detached, x))
        return x
