"""Progress reports, and stopping a call from the callback."""

import gc
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from python.helpers import SMALL, assert_product, assert_ran, factors, normal
from python.storage import swapped

import pyblasgpu
from pyblasgpu import asarray, matmul, options, progress
from pyblasgpu._core import hook as _hook
from pyblasgpu._core import job as _job
from pyblasgpu.blas import sgemm

UNCHANGED, SPOILT, COMPLETE = "is unchanged", "must be discarded", "holds the complete result"


class StopError(Exception):
    pass


def stop_at(share):
    def callback(done):
        if done >= share:
            raise StopError(done)

    return progress(callback, interval=0)


def note_of(caught):
    (note,) = caught.value.__notes__
    return note


def four_calls():
    """Factors whose batch of 4 x 5 does not fold, so that each row of it is a step in the core."""
    return normal(4, 1, 3, 3), normal(5, 3, 3)


def assert_rises_to_one(reports):
    assert reports == sorted(set(reports)) and reports[0] >= 0 and reports[-1] == 1


@pytest.fixture
def long_factors(backend):
    """Factors that the core multiplies in many steps. Their product is 2100 everywhere."""
    with options(memory_limit="8M"):
        yield np.ones((4200, 2100), np.int8), np.ones((2100, 2100), np.float32)


def test_reports_come_from_inside_one_product(backend, long_factors):
    reports = []
    with progress(reports.append, interval=0):
        assert (matmul(*long_factors) == 2100).all()
    assert_rises_to_one(reports)
    assert any(0 < done < 1 for done in reports)
    assert_ran(backend)


@pytest.mark.parametrize(
    "call",
    [
        lambda: matmul(*factors(*SMALL)),
        lambda: matmul(*map(asarray, factors(*SMALL))),
        lambda: matmul(normal(0, 2, 3), normal(3, 4)),
        lambda: matmul(normal(2, 0), normal(0, 4)),
        lambda: sgemm(0, *factors(*SMALL)),
    ],
)
def test_every_call_in_the_block_ends_in_one(backend, call):
    reports = []
    with progress(reports.append, interval=3600):
        call()
        call()
    call()
    assert reports == [1, 1]


def test_the_share_covers_a_whole_batch(backend):
    reports = []
    with progress(reports.append, interval=0):
        matmul(*four_calls())
    assert_rises_to_one(reports)
    assert {0.25, 0.5, 0.75} <= set(reports)


def test_one_long_batch_reports_and_can_be_stopped(backend):
    a, out = np.broadcast_to(np.float32(1), (300, 300, 300)), np.zeros((300, 300, 300), np.float32)
    with pytest.raises(StopError, match=SPOILT), options(memory_limit="8M"), stop_at(0.4):
        matmul(a, np.ones((300, 300, 300), np.int8), out)
    assert out.any() and not out.all()


def test_the_share_covers_all_converted_blocks(backend, block_bytes):
    (a, b), reports = factors(300, 50, 400), []
    with progress(reports.append, interval=0):
        matmul(swapped(a), b)
    assert_rises_to_one(reports)
    assert np.diff([0, *reports]).max() < 0.2


def test_blocks_nest_and_belong_to_one_thread():
    outer, inner, x = [], [], normal(2, 2)
    with progress(outer.append, 3600), ThreadPoolExecutor(1) as pool:
        with progress(inner.append, 3600):
            matmul(x, x)
        pool.submit(matmul, x, x).result()
        assert outer == []
        matmul(x, x)
    assert outer == inner == [1]


@pytest.mark.parametrize("share", [0, 0.6, 1])
def test_a_stop_tells_the_truth_about_out(long_factors, share):
    out = np.zeros((4200, 2100), np.float32)
    with pytest.raises(StopError) as caught, stop_at(share):
        matmul(*long_factors, out)
    state = {0: UNCHANGED, 0.6: SPOILT, 1: COMPLETE}[share]
    assert note_of(caught).startswith("matmul was stopped: out ") and state in note_of(caught)
    assert (out.any(), (out == 2100).all()) == (share > 0, share == 1)
    assert (matmul(long_factors[0][:9], long_factors[1]) == 2100).all()


def test_another_thread_can_be_stopped(backend):
    def work():
        with options(backend=backend), stop_at(0.5):
            matmul(*four_calls())

    with ThreadPoolExecutor(1) as pool, pytest.raises(StopError, match="no array has changed"):
        pool.submit(work).result()


def test_earlier_items_of_a_batch_count_as_a_change(backend):
    (a, b), out = four_calls(), np.zeros((4, 5, 3, 3), np.float32)
    with pytest.raises(StopError, match=SPOILT), stop_at(0.5):
        matmul(a, b, out)
    assert_product(out[:2], a[:2], b)
    assert not out[2:].any()


def test_work_in_a_temporary_is_no_change(backend):
    stack = normal(5, 5, 3, 3)
    with pytest.raises(StopError, match=f"out {UNCHANGED}"), stop_at(0.5):
        matmul(stack[:4, :1], normal(5, 3, 3), stack[1:])
    np.testing.assert_array_equal(stack, normal(5, 5, 3, 3))


def test_a_converted_block_counts_as_a_change(backend, block_bytes):
    out = np.zeros((300, 300), np.longdouble)
    with pytest.raises(StopError, match=SPOILT), stop_at(0.5):
        matmul(*factors(300, 300, 5), out)
    assert out.any() and not out.all()


@pytest.mark.parametrize(("overwrite", "note"), [(0, "no array has changed"), (1, f"c {COMPLETE}")])
def test_sgemm_speaks_of_c(backend, overwrite, note):
    c = np.zeros(SMALL[:2], np.float32, order="F")
    with pytest.raises(StopError, match=f"sgemm was stopped: {note}"), stop_at(1):
        sgemm(1, *factors(*SMALL), 1, c, overwrite_c=overwrite)
    assert c.all() == overwrite


@pytest.mark.parametrize("shows_notes", [_job._SHOWS_NOTES, False])
def test_the_traceback_has_the_note_and_the_origin(monkeypatch, shows_notes):
    def failing_callback(done):
        raise StopError from KeyError("first cause")

    monkeypatch.setattr(_job, "_SHOWS_NOTES", shows_notes)
    with pytest.raises(StopError) as caught, options(backend="cpu"), progress(failing_callback, 0):
        matmul(*factors(*SMALL))
    if not shows_notes:
        del caught.value.__notes__
    text = "".join(traceback.format_exception(caught.value))
    assert all(part in text for part in ("was stopped", "in failing_callback", "'first cause'"))


def test_a_stopped_call_keeps_no_array_alive():
    a, b = factors(*SMALL)
    alive = weakref.ref(a)
    with pytest.raises(StopError), options(backend="cpu"), stop_at(0):
        matmul(a, b)
    del a
    gc.collect()
    assert alive() is None


def test_the_callback_must_not_multiply(backend):
    x = normal(2, 2)
    refused = pytest.raises(ValueError, match="must not be called from a progress callback")
    with refused, progress(lambda done: matmul(x, x), interval=0):
        matmul(x, x)
    assert_product(matmul(x, x), x, x)


def test_the_callback_must_not_use_the_context(long_factors):
    refused = pytest.raises(ValueError, match="callback")
    with refused, progress(lambda done: pyblasgpu.release_workspace(), interval=0):
        matmul(*long_factors)


def test_arrays_may_be_freed_during_a_report(long_factors, monkeypatch):
    """The garbage collector may do so at any time."""
    statuses, free = [], pyblasgpu._core.memory._free
    monkeypatch.setattr(
        pyblasgpu._core.memory, "_free", lambda memory: statuses.append(free(memory))
    )
    garbage = [pyblasgpu.pinned_empty(9)]
    allocated = pyblasgpu.memory_info().allocated_bytes
    garbage.append(asarray(normal(9)))
    with progress(lambda done: garbage.clear(), interval=0):
        assert (matmul(*long_factors) == 2100).all()
    assert statuses == [0] and pyblasgpu.memory_info().allocated_bytes <= allocated


def test_calls_work_where_callbacks_are_forbidden(backend, monkeypatch):
    def forbidden(*arguments):
        raise MemoryError("Cannot allocate write+execute memory for ffi.callback()")

    monkeypatch.setattr(_hook, "ffi", SimpleNamespace(callback=forbidden))
    monkeypatch.setattr(_hook._this_thread, "hook", None)
    (a, b), reports = four_calls(), []
    with progress(reports.append, interval=0):
        assert_product(matmul(a, b), a, b)
    assert reports == [1]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ([None], TypeError, "callback must be callable"),
        ([print, "1"], TypeError, "interval must be a number"),
        ([print, -1], ValueError, "interval is -1"),
        ([print, np.nan], ValueError, "interval is nan"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=f"^progress: {message}"), progress(*arguments):
        pytest.fail("the block ran")
