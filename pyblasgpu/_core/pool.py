"""The memory of Arrays, which comes from the core's stream-ordered pool.

A block goes back in the order of one stream, with no wait. That is safe while all our work is on
CUDA's default stream. The rest of this module serves blocks that other streams may have touched.
"""

import collections
import functools
import threading
import weakref
from typing import Any

from pyblasgpu._core.library import DEFAULT_CONTEXT, check, ffi, lib, quick_ffi
from pyblasgpu._core.memory import address_of, owning, pointer_to
from pyblasgpu._core.scope import Undo

DEFAULT_PLACE: int = lib.BLASGPU_DEFAULT_PLACE

_CELL = ffi.typeof("void **")
_malloc, _free, _gc = lib.blasgpu_malloc_async, lib.blasgpu_free_async, quick_ffi.gc
_idle_cells: list[Any] = []  # for malloc's result: a new one would cost half as much as the call

_lock = threading.RLock()
streams_in_use: dict[object, int] = {}  # by any thread, beside the default stream
# With such streams, a dropped block waits here. Ordering the streams once then serves several.
_dropped: collections.deque[Any] = collections.deque()
_MOST_DROPPED = 16
_LARGE_BLOCK = 2**20

# The destructor of every block. Like `_memory._free`, it runs no Python code. Blocks that exist
# already must follow a change of policy, so that is made in place.
_release: Any = functools.partial(_free, DEFAULT_CONTEXT)
_AT_ONCE = _free, (DEFAULT_CONTEXT,), None, None
_LATER = _dropped.append, (), None, None

_shared: dict[weakref.ref[Any], Any] = {}  # holds each shared block's new owner while it is in use


def take_block(size: int, place: int) -> Any:
    """Returns a pointer that owns `size` bytes, made up to whole words of 4."""
    if _dropped and (size >= _LARGE_BLOCK or len(_dropped) >= _MOST_DROPPED):
        free_dropped_blocks()
    try:
        cell = _idle_cells.pop()
    except IndexError:
        cell = quick_ffi.new(_CELL)
    # An empty array gets a word too, so that it has a place.
    if status := _malloc(DEFAULT_CONTEXT, cell, size + -size % 4 or 4, place):
        check(status)
    block = _gc(cell[0], _release)
    _idle_cells.append(cell)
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
        _release.__setstate__(_LATER)


def has_dropped_blocks() -> bool:
    return bool(_dropped)


def wait_for_our_streams() -> None:
    """Orders this thread's later work after what every thread has queued so far."""
    with _lock:
        for stream in {0, *streams_in_use.values()}:
            check(lib.blasgpu_wait_for_stream(DEFAULT_CONTEXT, pointer_to(stream)))


def free_dropped_blocks() -> None:
    """Also ends the holding, once no stream is in use. If Ctrl+C comes first, a later call does."""
    with _lock:
        if not streams_in_use:
            _release.__setstate__(_AT_ONCE)
        count = len(_dropped)  # those that come later may have work that the wait misses
        if count:
            wait_for_our_streams()
        for _ in range(count):
            check(_free(DEFAULT_CONTEXT, _dropped.popleft()))
