"""blasgpu_sort and blasgpu_search."""

import numpy as np
import pytest

from pyblasgpu._core.library import ffi, lib

from .drawing import SCALE, SEED
from .views import (
    REAL_CODES,
    View,
    any_place,
    any_values,
    assert_ran,
    assert_rejected,
    room_for,
    scattered,
)

SHAPES = [(1,), (7,), (2048,), (2049,), (11_000,), (130, 67), (3, 4500), (4, 5, 2, 3), (0, 3)]
SHAPES += [(150_001,)]


def stable_order(x, axis, descending):
    ranks = np.unique(x, return_inverse=True)[1].reshape(x.shape)
    return np.argsort(-ranks if descending else ranks, axis, kind="stable")


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_sorting_is_stable_and_keeps_every_bit(backend, shape):
    rng = np.random.default_rng([SEED, *shape])
    for _ in range(int(6 * SCALE)):
        x = scattered(rng, any_values(rng, shape, rng.choice(REAL_CODES)), any_place(rng))
        axis, descending = int(rng.integers(-len(shape), len(shape))), int(rng.integers(2))
        order = stable_order(x.array, axis, descending)
        wanted = [np.take_along_axis(x.array, order, axis), order]
        outs = [x if rng.random() < 0.3 else room_for(rng, wanted[0], any_place(rng))]
        outs.append(room_for(rng, order, any_place(rng)))
        left_out = rng.integers(4)
        given = [ffi.NULL if i == left_out else out.c for i, out in enumerate(outs)]
        assert_ran(lib.blasgpu_sort(ffi.NULL, x.c, axis, descending, *given), backend, "sort")
        for i in {0, 1} - {left_out}:
            assert outs[i].result().tobytes() == wanted[i].tobytes()


def test_indices_may_overwrite_what_they_sort(backend, location):
    x, values = View.of([30, 10, 20], location), View.of([0, 0, 0], location)
    assert_ran(lib.blasgpu_sort(ffi.NULL, x.c, 0, 0, values.c, x.c), backend, "sort")
    assert (values.result().tolist(), x.result().tolist()) == ([10, 20, 30], [1, 2, 0])


@pytest.mark.parametrize("code", REAL_CODES)
@pytest.mark.parametrize("length", [0, 1, 300])
def test_search(backend, code, length):
    rng = np.random.default_rng([SEED, length])
    table = scattered(rng, np.sort(any_values(rng, length, code)), any_place(rng))
    x = scattered(rng, any_values(rng, (19, 20), code), any_place(rng))
    for after, side in enumerate(["left", "right"]):
        wanted = np.searchsorted(table.array, x.array, side)
        out = room_for(rng, wanted, any_place(rng))
        assert_ran(lib.blasgpu_search(ffi.NULL, table.c, x.c, after, out.c), backend, "search")
        np.testing.assert_array_equal(out.result(), wanted)


def test_bad_arguments(backend):
    x, z, places = (View.of(np.ones(4, code), "device") for code in ("f8", "c8", "i8"))
    short = places.changed(lambda a: a[:3])
    for arguments, words in [
        ((z.c, 0, 0, ffi.NULL, places.c), ["x is complex"]),
        ((x.c, -2, 0, ffi.NULL, places.c), ["axis is -2"]),
        ((x.c, 0, 0, places.c, ffi.NULL), ["values has type"]),
        ((x.c, 0, 0, ffi.NULL, short.c), ["indices has shape (3)"]),
        ((places.c, 0, 0, places.c, places.c), ["overlaps"]),
    ]:
        assert_rejected(lib.blasgpu_sort(ffi.NULL, *arguments), places, *words)
    assert_rejected(lib.blasgpu_search(ffi.NULL, x.c, places.c, 0, places.c), places, "x has type")
    assert_rejected(lib.blasgpu_search(ffi.NULL, x.c, x.c, 0, short.c), places, "broadcast")
