"""blasgpu_take, blasgpu_put, blasgpu_find and blasgpu_triangle."""

import numpy as np
import pytest

from pyblasgpu._core.library import ffi, lib

from .drawing import SCALE, SEED
from .views import (
    ALL_TYPES,
    View,
    any_place,
    any_values,
    assert_ran,
    assert_rejected,
    room_for,
    scattered,
    thinned,
)

SHAPES = [(1,), (5,), (3000,), (40, 33), (3, 4, 2, 5), (2,) * 8]
IN_RANGE, DISTINCT = lib.BLASGPU_INDICES_IN_RANGE, lib.BLASGPU_INDICES_DISTINCT


def plain(x):
    return x.array.conj() if x.conjugated else x.array


def cases(shape):
    """Yields a generator, a type, an axis, indices with repeats, and the shape that they choose."""
    rng = np.random.default_rng([SEED, *shape])
    for _ in range(int(16 * SCALE)):
        axis = int(rng.integers(len(shape)))
        chosen = [*shape[:axis], int(rng.integers(2 * shape[axis] + 1)), *shape[axis + 1 :]]
        own = [n if i == axis or rng.random() < 0.5 else 1 for i, n in enumerate(chosen)]
        indices = scattered(rng, rng.integers(-shape[axis], shape[axis], own), any_place(rng))
        if rng.random() < 0.3:
            indices = indices.changed(lambda a, chosen=chosen: np.broadcast_to(a, chosen))
        yield rng, str(rng.choice(list(ALL_TYPES.values()))), axis, indices, chosen


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_take(backend, shape):
    for rng, code, axis, indices, _ in cases(shape):
        x = scattered(rng, any_values(rng, shape, code), any_place(rng))
        wanted = np.take_along_axis(plain(x), indices.array, axis)
        out = room_for(rng, wanted, any_place(rng))
        promises = IN_RANGE * int(rng.integers(2))
        assert_ran(
            lib.blasgpu_take(ffi.NULL, x.c, axis, indices.c, promises, out.c), backend, "take"
        )
        np.testing.assert_array_equal(out.result(), wanted)


@pytest.mark.parametrize("shape", [(1_600_001,), (1301, 1237), (2, 800_003)], ids=str)
def test_a_take_so_large_that_a_thread_has_several_elements(backend, shape):
    rng = np.random.default_rng(SEED)
    values = rng.random(shape, np.float32)
    order = rng.permutation(shape[-1])[(None,) * (len(shape) - 1)]
    x, indices, out = (View.of(a, "device") for a in (values, order, np.zeros_like(values)))
    assert_ran(lib.blasgpu_take(ffi.NULL, x.c, -1, indices.c, IN_RANGE, out.c), backend, "take")
    np.testing.assert_array_equal(out.result(), values[..., order.ravel()])


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_put_lets_the_last_of_equal_indices_win(backend, shape):
    for rng, code, axis, indices, chosen in cases(shape):
        out = scattered(rng, any_values(rng, shape, code), any_place(rng), is_input=False)
        values = scattered(rng, any_values(rng, thinned(rng, chosen), code), any_place(rng))
        wanted = out.array.copy()
        for i in range(chosen[axis]):
            at, new = (
                np.broadcast_to(a, chosen).take([i], axis) for a in (indices.array, plain(values))
            )
            np.put_along_axis(wanted, at, new, axis)
        assert_ran(lib.blasgpu_put(ffi.NULL, values.c, axis, indices.c, 0, out.c), backend, "put")
        np.testing.assert_array_equal(out.result(), wanted)


@pytest.mark.parametrize("verb", ["take", "put"])
def test_an_array_may_be_its_own_source_and_indices(backend, location, verb):
    order = np.random.default_rng(SEED).permutation(2000)
    x = View.of(order, location)
    status = getattr(lib, "blasgpu_" + verb)(ffi.NULL, x.c, 0, x.c, DISTINCT, x.c)
    assert_ran(status, backend, verb)
    np.testing.assert_array_equal(x.result(), order[order] if verb == "take" else np.arange(2000))


@pytest.mark.parametrize("bad", [3, -4, np.iinfo("i8").max, np.iinfo("i8").min])
def test_an_index_out_of_range(backend, location, bad):
    x, indices = View.of([1.0, 2.0, 3.0], location), View.of([2, bad, -3], location)
    for verb, trusted in [(lib.blasgpu_take, [3, 0, 1]), (lib.blasgpu_put, [3, 9, 1])]:
        out = View.of([9.0, 9.0, 9.0], location)
        status = verb(ffi.NULL, x.c, 0, indices.c, 0, out.c)
        assert not lib.blasgpu_last_error_changed_output()
        assert_rejected(status, out, f"indices holds {bad}", "length 3")
        assert verb(ffi.NULL, x.c, 0, indices.c, IN_RANGE, out.c) == lib.BLASGPU_SUCCESS
        assert out.result().tolist() == trusted


def test_every_index_is_out_of_range_for_an_empty_axis(backend):
    x, indices = View.of([1.0], "device"), View.of([0], "device")
    none = x.changed(lambda a: a[:0])
    assert_rejected(lib.blasgpu_take(ffi.NULL, none.c, 0, indices.c, 0, x.c), x, "length 0")
    assert_rejected(lib.blasgpu_put(ffi.NULL, x.c, 0, indices.c, 0, none.c), x, "length 0")


@pytest.mark.parametrize(
    "shape", [(), (0,), (512,), (513,), (30_000,), (70, 90), (3, 4, 2, 5)], ids=str
)
def test_find(backend, shape):
    rng = np.random.default_rng([SEED, *shape])
    for code in ["?", "?", "f4", "c16", "i8"]:
        values = np.where(
            rng.random(shape) < rng.choice([0.01, 1]), any_values(rng, shape, code), 0
        )
        x = scattered(rng, values.astype(code), any_place(rng))
        places = np.flatnonzero(x.array)
        for room in (places.size, places.size // 2, places.size + 3):
            wanted = np.append(places, [-1] * 3)[:room]
            out = room_for(rng, wanted, any_place(rng))
            assert_ran(lib.blasgpu_find(ffi.NULL, x.c, out.c), backend, "find")
            np.testing.assert_array_equal(out.result(), wanted)


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (6, 1), (45, 37), (2, 3, 4, 7), (0, 2)], ids=str)
@pytest.mark.parametrize(("uplo", "oracle"), [("UPPER", np.triu), ("LOWER", np.tril)])
def test_triangle(backend, shape, uplo, oracle):
    rng = np.random.default_rng([SEED, *shape])
    for k in [*range(-7, 8), 2**63 - 1, -(2**63)]:
        x = scattered(
            rng, any_values(rng, shape, rng.choice(list(ALL_TYPES.values()))), any_place(rng)
        )
        wanted = oracle(plain(x), max(-99, min(k, 99)))
        out = x if k % 3 == 0 and not x.conjugated else room_for(rng, wanted, any_place(rng))
        status = lib.blasgpu_triangle(ffi.NULL, getattr(lib, "BLASGPU_" + uplo), k, x.c, out.c)
        assert_ran(status, backend, "triangle")
        np.testing.assert_array_equal(out.result(), wanted)


def test_bad_arguments(backend):
    x, out, indices = (View.of(np.zeros((2, 3), code), "device") for code in ("f8", "f8", "i8"))
    row, narrow = indices.changed(lambda a: a[0]), x.changed(lambda a: a[:, :2])
    for arguments, words in [
        ((x.c, 2, indices.c, 0), ["axis is 2"]),
        ((x.c, 0, x.c, 0), ["indices has type"]),
        ((indices.c, 0, indices.c, 0), ["has type 10"]),
        ((x.c, 0, row.c, 0), ["indices has rank 1"]),
        ((narrow.c, 0, indices.c, 0), ["(2, 2)", "broadcast"]),
        ((x.c, 0, indices.c, 4), ["promises is 4"]),
    ]:
        for verb in (lib.blasgpu_take, lib.blasgpu_put):
            assert_rejected(verb(ffi.NULL, *arguments, out.c), out, *words)
    assert_rejected(lib.blasgpu_find(ffi.NULL, x.c, indices.c), indices, "out has rank 2")
    assert_rejected(lib.blasgpu_triangle(ffi.NULL, 0, 0, x.c, out.c), out, "uplo is 0")
    assert_rejected(lib.blasgpu_triangle(ffi.NULL, 121, 0, row.c, row.c), indices, "rank 1")
