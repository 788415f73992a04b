"""Threads that call at once, and work that waits for another library's stream."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib

from .case import Call
from .catalog import ROUTINES
from .definitions import verify
from .drawing import fill
from .driver import ForeignStream
from .examples import described, example

THREADS = 8
HANG_SECONDS = 3


@pytest.mark.parametrize("level", [1, 2, 3])
def test_threads_give_the_same_bits(backend, location, level):
    routines = [routine for routine in ROUTINES.values() if routine.level == level]
    cases = [example(routine, (20_001, 130, 70), location) for routine in routines]
    for case in cases:
        case.data = "uniform"  # integers would sum alike in any order
        fill(np.random.default_rng(0), case)
    start = threading.Barrier(THREADS)

    def bits_of(case):
        with described(case):
            return [values.tobytes() for values in Call(case).run(backend).values()]

    def share_of(thread):
        start.wait()
        with pyblasgpu.options(backend=backend):
            return {i: bits_of(cases[i]) for i in range(thread // 2, len(cases), THREADS // 2)}

    alone = [bits_of(case) for case in cases]
    with ThreadPoolExecutor(THREADS) as threads:
        for share in threads.map(share_of, range(THREADS)):
            assert [str(cases[i]) for i, bits in share.items() if bits != alone[i]] == []


@pytest.mark.parametrize("routine", ROUTINES.values(), ids=str)
def test_device_calls_queue_behind_a_producer(gpu, routine):
    """Every operand arrives only after the call has returned, scalars too."""
    case, producer = example(routine, (20_001, 130, 70), "device"), ForeignStream()
    call, source = Call(case), Call(case)
    call.run(gpu)  # growing the workspace and loading a kernel may wait
    for operand in call.operands.values():
        zeros = bytes(operand.cells.nbytes)
        check(lib.blasgpu_copy(ffi.NULL, operand.pointer, zeros, len(zeros)))
    pyblasgpu.synchronize()

    producer.hold()
    gave_way = threading.Event()
    rescue = threading.Timer(HANG_SECONDS, lambda: (gave_way.set(), producer.release()))
    rescue.start()
    gc.disable()  # freeing an earlier test's operand would wait
    try:
        for name, operand in call.operands.items():
            producer.copy(operand, source.operands[name])
        check(lib.blasgpu_wait_for_stream(ffi.NULL, producer.stream))
        check(call.status())
    finally:
        gc.enable()
        rescue.cancel()
        producer.release()
        pyblasgpu.synchronize()
    with described(case):
        verify(case, call.results(gpu))
        assert not gave_way.is_set(), "the call waited for the stream"
