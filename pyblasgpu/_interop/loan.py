"""Keeps our work on another library's memory in order with that library's own."""

import sys
import weakref
from typing import Any

from pyblasgpu._core.context import synchronize
from pyblasgpu._core.library import DEFAULT_CONTEXT, lib
from pyblasgpu._core.pool import streams_in_use, wait_for_our_streams
from pyblasgpu._core.streams import (
    DEFAULT_STREAM,
    current_stream,
    finish_before,
    is_capturing,
    wait_for_stream,
)


def torch_stream(x: Any) -> int | None:
    """Returns PyTorch's current stream if `x` is a CUDA tensor, for neither protocol names it."""
    torch = sys.modules.get("torch")
    if torch and isinstance(x, torch.Tensor) and x.is_cuda:
        return int(torch.cuda.current_stream(x.device).cuda_stream) or DEFAULT_STREAM
    return None


class Loan:
    """The owner of an Array over the memory of `lender`, which may come in a DLPack capsule."""

    __slots__ = ("__weakref__", "_capsule", "_lender", "_stream")

    def __init__(self, lender: Any, stream: int | None, capsule: object = None) -> None:
        self._lender = lender
        self._stream = stream  # the lender's at the start, if it is known
        self._capsule = capsule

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
        weakref.finalize(self, _end, self._stream, self._lender, self._capsule).atexit = False

    def _present_stream(self) -> int | None:
        """Asks anew, since the first stream may have been destroyed."""
        if self._stream is None:
            return None
        return torch_stream(self._lender) or self._lender.__cuda_array_interface__.get("stream")


def _end(stream: int | None, *memory: object) -> None:
    """The lender may reuse the memory on `stream` as soon as this returns."""
    if {current_stream(), *streams_in_use.values()} != {stream} and not is_capturing():
        wait_for_our_streams()
        lib.blasgpu_synchronize(DEFAULT_CONTEXT)  # a failure is for the next call to report
