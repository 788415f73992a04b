"""Lets Python run during a call into the core, and carries its exceptions across.

Python runs a signal handler only between bytecodes: at the entry of any Python function, after any
call, and at the end of a loop's body. The order of statements here allows for an exception at each.
"""

import threading
from collections.abc import Callable, Iterator

from pyblasgpu._core.library import DEFAULT_CONTEXT, check, ffi, lib

_STOP = 1
_CALLBACK = ffi.typeof("blasgpu_progress_callback")
_NULL, _set_progress = ffi.NULL, lib.blasgpu_set_progress


class _Hook:
    """A progress callback for the core."""

    def __init__(self) -> None:
        self.listener: Callable[[float], None] | None = None
        # Its `args` get the type, value and traceback of what the callback raises. A Python
        # function in place of its __init__ could itself be interrupted, and lose them.
        self.caught = BaseException()
        keep = self.caught.__init__  # type: ignore[misc]
        try:
            self.pointer = ffi.callback(_CALLBACK, self._report, _STOP, keep)
        except (MemoryError, SystemError):  # the system forbids executable memory
            self.pointer = _NULL

    def _report(self, done: float, _: object) -> int:
        if self.listener:
            self.listener(done)
        return 0


class _ThreadState(threading.local):
    hook: _Hook | None = None


_this_thread = _ThreadState()


def run_hooked(
    calls: Iterator[int], statuses: list[int], listener: Callable[[float], None], interval: float
) -> None:
    """Runs `statuses.extend(calls)`, and raises whatever `listener` or a signal handler raised."""
    hook = _this_thread.hook = _this_thread.hook or _Hook()
    outer_listener = hook.listener
    try:
        check(_set_progress(DEFAULT_CONTEXT, hook.pointer, _NULL, interval))
        hook.listener = listener
        statuses.extend(calls)
    finally:
        hook.listener = outer_listener
        caught, hook.caught.args = hook.caught.args, ()
        _set_progress(DEFAULT_CONTEXT, _NULL, _NULL, 0)
    if caught:
        try:
            raise caught[1].with_traceback(caught[2])
        finally:
            del caught  # or this frame and the exception would keep each other, and the arrays
