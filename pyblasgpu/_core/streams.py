"""CUDA streams: the one that a thread's calls go to, and its order with other libraries'."""

import functools
from numbers import Integral
from typing import Any

from pyblasgpu._core.library import DEFAULT_CONTEXT, check, lib, query
from pyblasgpu._core.memory import address_of, pointer_to
from pyblasgpu._core.pool import free_dropped_blocks, has_dropped_blocks, hold_blocks
from pyblasgpu._core.scope import Scope, Undo

# DLPack and __cuda_array_interface__ both forbid 0, and use CUDA's explicit handle instead.
DEFAULT_STREAM = 1
NO_ORDER = -1  # DLPack's request to leave the streams alone


def current_stream() -> int:
    """Returns the stream that this thread's calls are queued on, as other libraries name it."""
    stream = query(lib.blasgpu_get_stream, "void *", DEFAULT_CONTEXT)
    return address_of(stream) if stream else DEFAULT_STREAM


def is_capturing() -> bool:
    return bool(query(lib.blasgpu_is_capturing, "int", DEFAULT_CONTEXT))


def wait_for_stream(stream: int) -> None:
    """Makes this thread's later calls wait for what is now queued on another stream."""
    check(lib.blasgpu_wait_for_stream(DEFAULT_CONTEXT, _as_pointer(stream)))


def finish_before(stream: int) -> None:
    """Makes what follows on another stream wait for this thread's queued work."""

    if stream != current_stream() and not is_capturing():
        with Scope(functools.partial(_move_to, stream)):
            pass


def use_stream(stream: object) -> Scope:
    """Queues the calling thread's calls on another CUDA stream, for the length of a ``with`` block.

    The stream first waits for what the thread has queued so far, and at the end the previous stream
    waits for it. The host waits for neither. Without a GPU, this has no effect.

    Args:
        stream: A stream of CuPy or PyTorch, an object with ``__cuda_stream__``, or a cudaStream_t
            as an integer. It must outlive the block.
    """
    handle = _handle_of(stream) or DEFAULT_STREAM

    def begin(undo: Undo) -> None:
        free_dropped_blocks()  # which a graph on that stream need not keep
        undo(_free_dropped_blocks_on, handle)
        _switch_to(handle, undo)

    return Scope(begin)


def _free_dropped_blocks_on(stream: int) -> None:
    """A graph that is being captured on that stream must keep them."""
    if has_dropped_blocks():
        with Scope(functools.partial(_switch_to, stream)):
            free_dropped_blocks()


def _handle_of(stream: Any) -> int:
    if (protocol := getattr(stream, "__cuda_stream__", None)) is not None:
        _, handle = protocol() if callable(protocol) else protocol
    elif hasattr(stream, "synchronize"):  # which tells CuPy's streams from its pointers
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", None))
    else:
        handle = stream
    if not isinstance(handle, Integral) or isinstance(handle, bool):
        raise TypeError(
            "use_stream: stream must be a CuPy or PyTorch stream, an object with __cuda_stream__, "
            f"or an integer handle, not {type(stream).__name__}"
        )
    if not 0 <= int(handle) < 2**64:
        raise ValueError(f"use_stream: stream is {handle}, which is not a cudaStream_t")
    return int(handle)


def _switch_to(stream: int, undo: Undo) -> None:
    """Changes the stream, and keeps the order of the work both ways."""
    previous = current_stream()
    hold_blocks(stream, undo)
    _move_to(stream, undo)
    # Only a stream that the core has accepted is waited for, once the previous one is back.
    undo(lib.blasgpu_wait_for_stream, DEFAULT_CONTEXT, _as_pointer(stream))
    undo(lib.blasgpu_set_stream, DEFAULT_CONTEXT, _as_pointer(previous))


def _move_to(stream: int, undo: Undo) -> None:
    previous = current_stream()
    undo(lib.blasgpu_set_stream, DEFAULT_CONTEXT, _as_pointer(previous))
    check(lib.blasgpu_set_stream(DEFAULT_CONTEXT, _as_pointer(stream)))
    wait_for_stream(previous)


def _as_pointer(stream: int) -> Any:
    return pointer_to(0 if stream == DEFAULT_STREAM else stream)
