"""One call of a routine, which reports its progress, and which signals may stop.

It knows what a stop leaves in the output. Converted operands take several calls of the core.
"""

import itertools
import sys
import threading
from collections.abc import Callable
from typing import Any

from pyblasgpu._core.hook import run_hooked
from pyblasgpu._core.library import check_as, lib
from pyblasgpu._core.pool import free_dropped_blocks, large_dropped
from pyblasgpu._core.progress import new_reporter
from pyblasgpu._core.warning import pass_on_warnings

UNCHANGED = "is unchanged"
_SPOILT = "is partly overwritten, and must be discarded"
_COMPLETE = "holds the complete result"

_SIGNAL_INTERVAL = 0.05  # seconds between chances for a signal handler to run
_SHOWS_NOTES = sys.version_info >= (3, 11)


class Job:
    """`output` names the caller's array that receives the result, or is None for a new one."""

    def __init__(self, routine: str, output: str | None, work: int) -> None:
        self._routine = routine
        self._output = output
        self._state = UNCHANGED
        self._work = work or 1
        self._work_done = 0
        self._work_in_hand = 0
        self._reporter = new_reporter(routine)

    def run(self, body: Callable[..., None], *arguments: Any) -> None:
        """Calls `body(*arguments)`, and notes the state of the output on any exception."""
        try:
            body(*arguments)
            self._state = _COMPLETE
            if self._reporter:
                self._reporter.finish()
            pass_on_warnings()
        except BaseException as error:
            outcome = f"{self._output} {self._state}" if self._output else "no array has changed"
            add_note(error, f"{self._routine} was stopped: {outcome}")
            raise

    def begin_writing(self) -> None:
        """To be called before writing to the output in any way but `call`."""
        self._state = _SPOILT

    def call(self, function: Callable[[], int], work: int, is_short: bool, writes: bool) -> None:
        """Makes a call of the core, which either `writes` the output or fills a temporary."""
        if large_dropped:
            free_dropped_blocks()
        self._work_in_hand = work
        interval = self._hook_interval(is_short)
        # A signal would come between `status = function()` and its assignment. With no bytecode
        # between the call and the list, the status survives.
        calls = itertools.starmap(function, [()])
        statuses: list[int] = []
        try:
            if interval is None:
                statuses.extend(calls)
            else:
                run_hooked(calls, statuses, self._report, interval)
        finally:
            if statuses == [0]:
                self._work_done += self._work_in_hand
                if writes:
                    self._state = _COMPLETE if self._work_done == self._work else _SPOILT
            elif statuses and writes:
                before, self._state = self._state, _SPOILT
                if not lib.blasgpu_last_error_changed_output():
                    self._state = before
        check_as(statuses[0], self._routine, self._output)
        self._report(0)

    def _hook_interval(self, is_short: bool) -> float | None:
        if self._reporter:
            return min(self._reporter.interval, _SIGNAL_INTERVAL)
        if is_short or threading.current_thread() is not threading.main_thread():
            return None  # only the main thread runs signal handlers
        return _SIGNAL_INTERVAL

    def _report(self, done: float) -> None:
        if self._reporter:
            self._reporter.report((self._work_done + done * self._work_in_hand) / self._work)


class Note(BaseException):
    """Shows a note in the traceback of a Python that has no `add_note`."""

    __module__ = "pyblasgpu"


def add_note(error: BaseException, text: str) -> None:
    vars(error).setdefault("__notes__", []).append(text)
    if not _SHOWS_NOTES:
        note = Note(text)
        note.__cause__, note.__context__ = error.__cause__, error.__context__
        note.__suppress_context__ = error.__suppress_context__
        BaseException.__setattr__(error, "__cause__", note)  # even on a frozen dataclass
