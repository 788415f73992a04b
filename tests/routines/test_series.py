"""blasgpu_range and blasgpu_random."""

import numpy as np
import pytest
from scipy import stats

from pyblasgpu._core.library import ffi, lib

from .drawing import SEED
from .views import View, any_place, assert_ran, assert_rejected, room_for

# The first 64 bits of Philox4x32-10 for a key and a counter of zeros, as its authors publish them.
PUBLISHED = 0x6627E8D5E169C58D


def drawn(backend, distribution, seed, first, out):
    kind = getattr(lib, "BLASGPU_" + distribution)
    assert_ran(lib.blasgpu_random(ffi.NULL, kind, seed, first, out.c), backend, "random")
    return out.result()


@pytest.mark.parametrize("shape", [(), (0,), (1000,), (30, 21), (2, 3, 4, 5)], ids=str)
@pytest.mark.parametrize("code", ["f2", "f4", "f8", "c16", "i4", "i8"])
def test_a_range_runs_in_c_order(backend, shape, code):
    rng = np.random.default_rng([SEED, *shape])
    start, step = (-7, 3) if code[0] == "i" else (0.3, -0.1)
    wanted = np.asarray(start + np.arange(np.prod(shape, dtype=int)).reshape(shape) * step).astype(
        code
    )
    out = room_for(rng, wanted, any_place(rng))
    assert_ran(lib.blasgpu_range(ffi.NULL, start, step, out.c), backend, "range")
    np.testing.assert_array_equal(out.result(), wanted)


@pytest.mark.parametrize(("code", "bits"), [("f4", 24), ("f8", 53)])
def test_the_sequence_is_philox(backend, code, bits):
    found = drawn(backend, "UNIFORM", 0, 0, View.of(np.zeros(1, code), "device"))
    assert found[0] == (PUBLISHED >> (64 - bits) | 1) / 2**bits


@pytest.mark.parametrize("distribution", ["UNIFORM", "NORMAL"])
@pytest.mark.parametrize("code", ["f4", "f8"])
def test_numbers_follow_from_the_seed_and_the_place_alone(backend, distribution, code):
    rng, first = np.random.default_rng(SEED), 2**32 - 50
    whole = drawn(backend, distribution, 7, first, View.of(np.zeros(700, code), "device"))
    later = room_for(rng, np.zeros((20, 30), code), "device")
    assert drawn(backend, distribution, 7, first + 100, later).tobytes() == whole[100:].tobytes()
    assert np.unique(whole).size > 690
    for seed in (8, 7 + 2**32):
        assert not np.any(
            drawn(backend, distribution, seed, first + 100, later).ravel() == whole[100:]
        )


@pytest.mark.parametrize(("distribution", "law"), [("UNIFORM", "uniform"), ("NORMAL", "norm")])
@pytest.mark.parametrize("code", ["f4", "f8"])
def test_numbers_have_their_distribution(backend, distribution, law, code):
    x = drawn(backend, distribution, 1, 0, View.of(np.zeros(100_000, code), "device"))
    assert stats.kstest(x, law).pvalue > 1e-3
    assert abs(np.corrcoef(x[1:], x[:-1])[0, 1]) < 4 / np.sqrt(x.size)


def test_bad_arguments(backend):
    out, integers = View.of([1.0], "device"), View.of([1], "device")
    assert_rejected(lib.blasgpu_random(ffi.NULL, 2, 0, 0, out.c), out, "distribution is 2")
    assert_rejected(lib.blasgpu_random(ffi.NULL, 0, 0, 0, integers.c), integers, "F32")
