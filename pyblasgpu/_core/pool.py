"""The memory of Arrays, which comes from the core's stream-ordered pool.

A dropped block goes into a queue, since a destructor written in Python would swallow Ctrl+C. The
next allocation frees it in the order of one stream, with no wait. That is safe while all our work
is on CUDA's default stream. With other streams in use, the freeing is first ordered after them all.
A call that may need a workspace frees the large ones too, or the GPU would seem full.
"""

import collections
import contextlib
import functools
import threading
import weakref
from typing import Any

from pyblasgpu._core.library import DEFAULT_CONTEXT, check, ffi, lib
from pyblasgpu._core.memory import HOST, address_of, device_at, owning, pointer_to
from pyblasgpu._core.recording import note_allocation, recordings
from pyblasgpu._core.scope import Undo

DEFAULT_PLACE: int = lib.BLASGPU_DEFAULT_PLACE

_CELL = ffi.typeof("void **")
_malloc, _free, _gc = lib.blasgpu_malloc_async, lib.blasgpu_free_async, ffi.gc
_free_at_once = functools.partial(_free, DEFAULT_CONTEXT)
# For malloc's result, since a new one would cost half as much as the call.
_idle_cells: collections.deque[Any] = collections.deque()

_lock = threading.RLock()
streams_in_use: dict[object, int] = {}  # by any thread, beside the default stream
_dropped: collections.deque[Any] = collections.deque()
large_dropped: collections.deque[Any] = collections.deque()
_drop = _dropped.append
_MOST_DROPPED = 16  # while such streams are in use, so that ordering them once serves several
_LARGE_BLOCK = 2**20

_shared: dict[weakref.ref[Any], Any] = {}  # holds each shared block's new owner while it is in use


def take_block(size: int, place: int) -> Any:
    """Returns a pointer that owns `size` bytes, made up to whole words of 4."""
    if large_dropped:
        free_dropped_blocks()
    elif streams_in_use:
        if len(_dropped) >= _MOST_DROPPED:
            free_dropped_blocks()
    else:
        try:
            while _dropped:
                block = _dropped.popleft()
                if streams_in_use:  # since just now, on another thread
                    _drop(block)
                    break
                _free(DEFAULT_CONTEXT, block)
        except IndexError:  # another thread took the last
            pass
    try:
        cell = _idle_cells.pop()
    except IndexError:
        cell = ffi.new(_CELL)
    # An empty array gets a word too, so that it has a place.
    if status := _malloc(DEFAULT_CONTEXT, cell, size + -size % 4 or 4, place):
        check(status)
    if size < _LARGE_BLOCK:
        block = _gc(cell[0], _drop)
    else:  # host memory is in no stream's order, and the rest of the program may need it
        is_on_host = device_at(cell[0]) == HOST
        block = _gc(cell[0], _free_at_once if is_on_host else large_dropped.append)
    _idle_cells.append(cell)
    if recordings:
        note_allocation(block)
    return block


def share_block(block: Any) -> None:
    """Makes freeing wait for the whole GPU, since another library may use any stream."""
    with _lock:
        if (key := weakref.ref(block, _shared.pop)) not in _shared:
            _gc(block, None)
            _shared[key] = owning(pointer_to(address_of(block)))


def hold_blocks(stream: int, undo: Undo) -> None:
    """Keeps dropped blocks from reuse until what this stream does with them is ordered before."""
    use = object()
    undo(streams_in_use.pop, use, None)
    with _lock:
        streams_in_use[use] = stream


def has_dropped_blocks() -> bool:
    return bool(_dropped or large_dropped)


def wait_for_our_streams() -> None:
    """Orders this thread's later work after what every thread has queued so far."""
    with _lock:
        for stream in {0, *streams_in_use.values()}:
            check(lib.blasgpu_wait_for_stream(DEFAULT_CONTEXT, pointer_to(stream)))


def free_dropped_blocks() -> None:
    """Frees those that are there now. Later ones may have work that the wait misses."""
    blocks: list[Any] = []
    try:
        for queue in (_dropped, large_dropped):
            with contextlib.suppress(IndexError):
                while queue:
                    blocks.append(queue.popleft())
        if blocks and streams_in_use:
            wait_for_our_streams()
        while blocks:
            _free(DEFAULT_CONTEXT, blocks.pop())
    finally:
        _dropped.extend(blocks)
