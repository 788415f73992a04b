"""Records a function's calls in a CUDA graph, which replays them all at the cost of one."""

import functools
import threading
import weakref
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from pyblasgpu._array.array import Array
from pyblasgpu._core.info import backend_in_use
from pyblasgpu._core.job import add_note
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib
from pyblasgpu._core.scope import Scope, Undo
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._interop.loan import Loan

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_RULES = (
    "capture was stopped, and has run nothing. It records calls on Arrays on the GPU, and nothing "
    "that waits for them: no host array, upload, get, float, comparison, integer result or "
    "synchronize"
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


class _Usage:
    """The owners of the memory that a thread's calls have touched, by their identity."""

    def __init__(self) -> None:
        self.earlier: dict[int, object] = {}
        # The graph itself keeps this memory, and reuses what is dropped during the capture.
        self.allocated: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


class _Step:
    def __init__(self, call: Callable[[], Any]) -> None:
        self._call, self._usage, graph = call, _Usage(), ffi.new(_GRAPH)
        with Scope(self._begin):
            try:
                self._result = call()
            except BaseException as error:
                add_note(error, _RULES)
                raise
            check_as(lib.blasgpu_capture_end(DEFAULT_CONTEXT, graph), "capture", None)
        self._graph = ffi.gc(graph[0], lib.blasgpu_graph_destroy)
        self._loans = [owner for owner in self._usage.earlier.values() if isinstance(owner, Loan)]
        for loan in self._loans:
            loan.prolong()

    def _begin(self, undo: Undo) -> None:
        if not is_capturing():  # or else the core refuses, and the outer capture goes on
            _note_usage(self._usage, undo)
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
            return x.astype(x._dtype) if id(x._owner) in self._usage.allocated else x
        if type(x) is dict:
            return {key: self._detached(value) for key, value in x.items()}
        if type(x) in (list, tuple):
            return type(x)(map(self._detached, x))
        if isinstance(x, tuple) and hasattr(x, "_make"):  # a named tuple
            return x._make(map(self._detached, x))
        return x


_usages: dict[int, _Usage] = {}  # of each thread that is capturing
_lock = threading.RLock()
_ARRAY_CLASS: Any = Array
_POINTER_SLOT = _ARRAY_CLASS._pointer


def _note_usage(usage: _Usage, undo: Undo) -> None:
    """Any call on an Array reads its pointer, so a property stands in for that slot meanwhile.

    That costs the calls nothing at other times, and none of them can forget to report.
    """
    thread = threading.get_ident()
    undo(_restore_slot)
    undo(_usages.pop, thread, None)
    with _lock:
        _usages[thread] = usage
        _ARRAY_CLASS._pointer = property(_get_pointer, _set_pointer)


def _restore_slot() -> None:
    with _lock:
        if not _usages:
            _ARRAY_CLASS._pointer = _POINTER_SLOT


def _get_pointer(array: Array) -> Any:
    if not _usages:  # Ctrl+C came just as the last capture ended
        _restore_slot()
    usage, owner = _usages.get(threading.get_ident()), array._owner
    if usage and id(owner) not in usage.allocated:
        usage.earlier[id(owner)] = owner
    return _POINTER_SLOT.__get__(array)


def _set_pointer(array: Array, pointer: Any) -> None:
    if pointer is array._owner and (usage := _usages.get(threading.get_ident())):
        usage.allocated[id(pointer)] = pointer
    _POINTER_SLOT.__set__(array, pointer)
