"""Reports how far a call has come to the caller's callback."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

from pyblasgpu._core.scope import Scope, Undo

_FOR_EVER = 1e300  # seconds


@dataclass(slots=True, eq=False)
class _Watcher:
    callback: Callable[[float], object]
    interval: float
    running: bool = False


class _ThreadState(threading.local):
    watcher: _Watcher | None = None


this_thread = _ThreadState()
watchers: set[_Watcher] = set()  # of all threads. It is quicker to see that this is empty


def progress(callback: Callable[[float], object], interval: float = 0.1) -> Scope:
    """Reports on each product that this thread computes inside a ``with`` block.

    Args:
        callback: Gets the share of the call that is done, which rises from 0 and ends in 1.0. If
            it raises, the call stops and the exception propagates. It must not call pyblasgpu.
        interval: The least time before the first report and between reports, in seconds. The
            final report is always made.
    """
    if not callable(callback):
        raise TypeError(f"progress: callback must be callable, not {callback!r}")
    if not isinstance(interval, Real):
        raise TypeError(f"progress: interval must be a number of seconds, not {interval!r}")
    if interval < 0 or interval != interval:
        raise ValueError(f"progress: interval is {interval}, but must be at least 0")

    def begin(undo: Undo) -> None:
        watcher = _Watcher(callback, float(min(interval, _FOR_EVER)))
        undo(watchers.discard, watcher)
        undo(setattr, this_thread, "watcher", this_thread.watcher)
        watchers.add(watcher)
        this_thread.watcher = watcher

    return Scope(begin)


class Reporter:
    """Passes one call's progress on: rising, no more often than asked, and 1.0 only at the end."""

    def __init__(self, watcher: _Watcher) -> None:
        self.interval = watcher.interval
        self._watcher = watcher
        self._reported = -1.0
        self._due = time.monotonic() + watcher.interval

    def report(self, done: float) -> None:
        if self._reported < done < 1 and (now := time.monotonic()) >= self._due:
            self._reported, self._due = done, now + self.interval
            self._tell(done)

    def finish(self) -> None:
        self._tell(1.0)

    def _tell(self, done: float) -> None:
        try:
            self._watcher.running = True
            self._watcher.callback(done)
        finally:
            self._watcher.running = False


def new_reporter(routine: str) -> Reporter | None:
    """Returns a reporter for a call that is about to start, or None outside `progress`."""
    watcher = this_thread.watcher
    if watcher is None:
        return None
    if watcher.running:
        raise ValueError(f"{routine} must not be called from a progress callback")
    return Reporter(watcher)
