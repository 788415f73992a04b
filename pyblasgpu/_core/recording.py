"""Notes the memory that a thread's calls touch while it captures a graph, which must keep it."""

import threading
import weakref
from typing import Any

from pyblasgpu._core.scope import Undo


class Recording:
    """The owners of that memory, by their identity."""

    def __init__(self) -> None:
        self.earlier: dict[int, object] = {}
        # The graph itself keeps this memory, and reuses what is dropped during the capture.
        self.allocated: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def begin(self, undo: Undo) -> None:
        undo(recordings.pop, threading.get_ident(), None)
        recordings[threading.get_ident()] = self


# Of each thread that is capturing. A quick call need only see that this is empty.
recordings: dict[int, Recording] = {}


def note_allocation(block: object) -> None:
    if recording := recordings.get(threading.get_ident()):
        recording.allocated[id(block)] = block


def note_use(owner: object) -> None:
    recording = recordings.get(threading.get_ident())
    if recording and id(owner) not in recording.allocated:
        recording.earlier[id(owner)] = owner
