"""Temporary state that a ``with`` block restores, wherever Ctrl+C strikes.

Python may run a signal handler at the entry of any Python function, so an `__exit__` that is
written in Python can be stopped before it has done anything. A Scope's is in C.
"""

import collections
import functools
import io
from collections.abc import Callable
from typing import Any, ParamSpec, TypeAlias, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

Undo: TypeAlias = Callable[..., None]


class Scope(io.IOBase):
    """Calls `begin(undo)` on entry. Each `undo(function, *arguments)` adds a call to the way out.

    The calls run in reverse order. Add each before the change that it undoes. Only a C function is
    sure to run, and only if no Python function runs before it.

    The base class is here for its `__exit__`, which is in C and calls `self.close`.
    """

    def __init__(self, begin: Callable[[Undo], None]) -> None:
        self._begin, self._is_used = begin, False
        self._calls: list[Any] = []
        results = map(functools.partial.__call__, self._calls)  # lazy, so it sees later calls
        vars(self)["close"] = functools.partial(collections.deque(maxlen=0).extend, results)

    def __enter__(self) -> None:  # type: ignore[override]
        if self._is_used:
            raise RuntimeError("this context manager has been used, so make a new one")
        self._is_used = True
        try:
            self._begin(self._undo)
        except BaseException:
            self.close()
            raise

    def __call__(self, function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        """Decorates a function, as other context managers do."""

        @functools.wraps(function)
        def scoped(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
            with Scope(self._begin):
                return function(*args, **kwargs)

        return scoped

    def _undo(self, function: Callable[..., object], *arguments: object) -> None:
        self._calls.insert(0, functools.partial(function, *arguments))
