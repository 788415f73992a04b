"""Keeps our work on another library's memory in order with that library's own."""

import weakref
from collections.abc import Callable
from typing import Any, TypeAlias

from pyblasgpu._core.context import synchronize
from pyblasgpu._core.library import DEFAULT_CONTEXT, lib
from pyblasgpu._core.pool import streams_in_use, wait_for_our_streams
from pyblasgpu._core.region import Region
from pyblasgpu._core.streams import (
    current_stream,
    finish_before,
    is_capturing,
    wait_for_stream,
)


class Loan:
    """The owner of an Array over the memory of `lender`.

    Args:
        stream: The lender's at the start, or None if that is unknown.
        stream_of: Asks the lender for it again, since the first may have been destroyed.
        holder: Whatever else keeps the memory, such as a DLPack capsule.
        device: The GPU that holds the memory, if the lender says so.
    """

    __slots__ = ("__weakref__", "_holder", "_lender", "_stream", "_stream_of", "device")

    def __init__(
        self,
        lender: Any,
        stream: int | None,
        stream_of: Callable[[Any], int | None],
        holder: object = None,
        device: int | None = None,
    ) -> None:
        self._lender, self._holder, self.device = lender, holder, device
        self._stream, self._stream_of = stream, stream_of

    def begin(self) -> bool:
        """Waits for the lender's queued work. Returns whether that may be on another stream."""
        is_other = self._stream != current_stream()
        if is_other and self._stream:
            wait_for_stream(self._stream)
        return is_other

    def resume(self) -> None:
        """Makes our later work wait for what the lender has queued since."""
        if stream := self._present_stream():
            wait_for_stream(stream)

    def hand_back(self) -> None:
        """Makes the lender's later work wait for ours. The host waits if nothing else can."""
        if stream := self._present_stream():
            finish_before(stream)
        elif not is_capturing():
            synchronize()

    def prolong(self) -> None:
        """For a loan that outlasts a call, and so may end after work on any stream."""
        weakref.finalize(self, _end, self._stream, self._lender, self._holder).atexit = False

    def _present_stream(self) -> int | None:
        return None if self._stream is None else self._stream_of(self._lender)


Lent: TypeAlias = tuple[Region, bool, Loan]  # the memory, whether it is writable, and its owner


def _end(stream: int | None, *memory: object) -> None:
    """The lender may reuse the memory on `stream` as soon as this returns."""
    if {current_stream(), *streams_in_use.values()} != {stream} and not is_capturing():
        wait_for_our_streams()
        lib.blasgpu_synchronize(DEFAULT_CONTEXT)  # a failure is for the next call to report
