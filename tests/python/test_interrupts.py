"""Ctrl+C at any moment leaves no temporary state behind, and no lock taken."""

import itertools
import signal
import sys

import numpy as np
import pytest
from python.helpers import output_of, run_python

from pyblasgpu import capture, options, progress, use_stream, zeros
from pyblasgpu._core import pool as _pool
from pyblasgpu._core.progress import this_thread
from pyblasgpu._core.recording import recordings
from pyblasgpu._core.settings import get_setting
from pyblasgpu._core.streams import current_stream, is_capturing

MANAGERS = {
    "options": lambda: options(accuracy="fast", kernels="portable"),
    "progress": lambda: progress(print),
    "use_stream": lambda: use_stream(2),  # the thread's own stream
}


def state():
    settings = get_setting("accuracy"), get_setting("kernels")
    streams = current_stream(), list(_pool.streams_in_use.values()), is_capturing()
    return settings, this_thread.watcher, streams, list(recordings)


def assert_restored_after_every_interruption(function):
    """Raises where Python would run a signal handler: as a function starts, and after one in C."""
    before = state()
    for moment in itertools.count():
        events = itertools.count()

        def interrupt(frame, event, _, moment=moment, events=events):
            if event in ("call", "c_return") and next(events) == moment:
                raise KeyboardInterrupt

        try:
            sys.setprofile(interrupt)
            function()
            sys.setprofile(None)
        except KeyboardInterrupt:
            assert state() == before  # while the traceback still holds every frame
        else:
            assert moment > 3 and state() == before
            return


@pytest.mark.parametrize("name", MANAGERS)
def test_a_block_interrupted_at_each_moment(backend, name):
    def block():
        with MANAGERS[name]():
            zeros(3)

    assert_restored_after_every_interruption(block)


def test_a_capture_interrupted_at_each_moment(gpu):
    x = zeros(3)
    x += 1
    assert_restored_after_every_interruption(lambda: capture(x.__iadd__, 1))
    assert x.get().tolist() == [1, 1, 1]


@pytest.mark.parametrize("name", MANAGERS)
def test_a_loop_of_blocks_under_real_signals(backend, name):
    before, handler = state(), signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for delay in np.random.default_rng(0).uniform(1e-5, 2e-4, 500):
            try:
                signal.setitimer(signal.ITIMER_REAL, delay)
                while True:
                    with MANAGERS[name]():
                        pass
            except KeyboardInterrupt:
                assert state() == before
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)


def test_options_decorate_a_function_and_are_entered_once():
    assert [options(accuracy="fast")(get_setting)("accuracy") for _ in range(2)] == ["fast"] * 2
    with (block := options(log=False)), pytest.raises(RuntimeError, match="has been used"), block:
        pass


FIRST_CALLS = """
import signal, cffi.cparser, numpy as np
from pyblasgpu import *

cffi.cparser.lock.acquire()  # as Ctrl+C may leave it
signal.alarm(60)
x, a = asarray([3.0, 4.0]), np.ones((300, 300))
assert blas.dnrm2(x) == norm(x) == 5 and (x[::-1] * 2).astype(int).get().tolist() == [8, 6]
with options(accuracy="fast"), progress(int), use_stream(0):
    assert blas.dsyrk(1, a)[0, 0] == matmul(as_pinned(a), a)[0, 0] == 300
assert capture(axpy_nrm2, 1, x.copy(), x)() == 10
info(), memory_info(), last_transfer(), last_fallback(), workspace_size()
"""


def test_no_first_call_needs_the_parser_that_an_interruption_can_leave_locked(backend):
    output_of(run_python("-c", FIRST_CALLS, BLASGPU_BACKEND=backend))
