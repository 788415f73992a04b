"""The reductions beyond sums and norms, and blasgpu_scan."""

import numpy as np
import pytest

from pyblasgpu._core.library import ffi, lib

from .drawing import SCALE, SEED
from .views import (
    ALL_TYPES,
    INTEGER_TYPES,
    REAL_CODES,
    View,
    any_place,
    any_values,
    assert_ran,
    assert_rejected,
    call,
    room_for,
    scattered,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SHAPES = [(1,), (9,), (40_001,), (300, 67), (6000, 3), (3, 6000), (4, 5, 2, 3), (2,) * 9]
SHAPES += [(5, 130, 19), (33, 1100)]
EXTREMES = {
    "LARGEST": np.maximum,
    "SMALLEST": np.minimum,
    "LARGEST_NUMBER": np.fmax,
    "SMALLEST_NUMBER": np.fmin,
}


def cases(shape, codes):
    """Yields a generator, the type of an input, and some axes."""
    rng = np.random.default_rng([SEED, *shape])
    for _ in range(int(10 * SCALE)):
        axes = tuple(axis for axis in range(len(shape)) if rng.random() < 0.6)
        yield rng, str(rng.choice(list(codes))), axes


def assert_reduces(backend, rng, op, x, wanted):
    out = room_for(rng, wanted, any_place(rng))
    assert_ran(call(lib.blasgpu_reduce, op, [x], out), backend, "reduce")
    np.testing.assert_array_equal(out.result(), wanted, err_msg=op)


def scan(op, x, axis, out):
    return lib.blasgpu_scan(ffi.NULL, getattr(lib, "BLASGPU_" + op), x.c, axis, out.c)


def first_place_of(best, values, axes):
    is_best = (values == best) | ((values != values) & (best != best))
    last = np.moveaxis(is_best, axes, range(-len(axes), 0))
    return last.reshape(best.size, -1).argmax(axis=1).reshape(best.shape)


def exact_terms(rng, shape, code, op):
    """Whose sums or products are exact in any order, or wrap."""
    if code in INTEGER_TYPES.values():
        return any_values(rng, shape, code) | (op == "PRODUCT")
    units = [1, -1, 1j, -1j][: 4 if code[0] == "c" else 2]
    return (rng.choice(units, shape) * (1 + (rng.random(shape) < 3 / np.prod(shape)))).astype(code)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_extremes_and_their_first_places(backend, shape):
    for rng, code, axes in cases(shape, REAL_CODES):
        op = str(rng.choice(list(EXTREMES)))
        x = scattered(rng, any_values(rng, shape, code), any_place(rng))
        best = EXTREMES[op].reduce(x.array, axes, keepdims=True)
        assert_reduces(backend, rng, op, x, best)
        assert_reduces(backend, rng, "INDEX_OF_" + op, x, first_place_of(best, x.array, axes))


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, np.iinfo("i8").min, np.iinfo("i8").max])
@pytest.mark.parametrize("op", EXTREMES)
def test_of_terms_that_are_all_alike_the_first_wins(backend, op, value):
    rng, x = np.random.default_rng(SEED), View.of(np.full(700, value), "device")
    assert_reduces(backend, rng, op, x, x.array[0])
    assert_reduces(backend, rng, "INDEX_OF_" + op, x, 0)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_counts(backend, shape):
    for rng, code, axes in cases(shape, ALL_TYPES.values()):
        x = scattered(rng, any_values(rng, shape, code), any_place(rng))
        along = {"axis": axes, "keepdims": True}
        assert_reduces(backend, rng, "COUNT", x, (x.array != 0).sum(**along))
        assert_reduces(backend, rng, "COUNT", x, x.array.any(**along))
        assert_reduces(backend, rng, "ALL", x, x.array.all(**along))


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize(("op", "oracle"), [("SUM", np.add), ("PRODUCT", np.multiply)])
def test_sums_and_products_and_their_running_forms(backend, op, oracle, shape):
    for rng, code, axes in cases(shape, ["f4", "f8", "c8", "c16", "i1", "u2", "i8", "u8"]):
        x = scattered(rng, exact_terms(rng, shape, code, op), any_place(rng))
        values = x.array.conj() if x.conjugated else x.array
        assert_reduces(backend, rng, op, x, oracle.reduce(values, axes, keepdims=True))
        axis = int(rng.integers(-len(shape), len(shape)))
        wanted = oracle.accumulate(values, axis)
        out = room_for(rng, wanted, any_place(rng))
        assert_ran(scan(op, x, axis, out), backend, "scan")
        np.testing.assert_array_equal(out.result(), wanted)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_running_extremes_in_place(backend, shape):
    for rng, code, _ in cases(shape, REAL_CODES):
        op, axis = str(rng.choice(list(EXTREMES))), int(rng.integers(len(shape)))
        x = scattered(rng, any_values(rng, shape, code), any_place(rng))
        wanted = EXTREMES[op].accumulate(x.array, axis)
        assert_ran(scan(op, x, axis, x), backend, "scan")
        np.testing.assert_array_equal(x.result(), wanted)


def test_a_mean_is_taken_before_it_is_rounded(backend):
    rng = np.random.default_rng(SEED)
    halves, integers = np.full((3, 5000), 60000, "f2"), np.arange(12).reshape(3, 4)
    assert_reduces(backend, rng, "MEAN", View.of(halves, "device"), halves[:, :1])
    assert_reduces(backend, rng, "MEAN", View.of(integers, "device"), [[1.5], [5.5], [9.5]])
    assert_reduces(backend, rng, "MEAN", View.of(integers * 1j, "device"), 5.5j)


def test_long_running_sums_repeat_and_keep_their_accuracy(backend):
    x = View.of(np.random.default_rng(SEED).random(100_000, np.float32), "device")
    runs = []
    for _ in range(2):
        out = View.of(np.zeros_like(x.array), "device")
        assert_ran(scan("SUM", x, 0, out), backend, "scan")
        runs.append(out.result())
    assert runs[0].tobytes() == runs[1].tobytes()
    np.testing.assert_allclose(runs[0], x.values().cumsum(), rtol=np.finfo("f4").eps)


@pytest.mark.parametrize(
    ("op", "wanted"), [("MEAN", np.nan), ("PRODUCT", 1.0), ("ALL", True), ("COUNT", 0)]
)
def test_no_terms(backend, op, wanted):
    rng = np.random.default_rng(SEED)
    assert_reduces(backend, rng, op, scattered(rng, np.ones((0, 2)), "device"), [wanted] * 2)


def test_bad_arguments(backend):
    x, out = View.of(np.ones((2, 3)), "device"), View.of(np.zeros((2, 3)), "device")
    z, none = View.of(np.ones((2, 3), "c8"), "device"), x.changed(lambda a: a[:0])
    row = out.changed(lambda a: a[0])
    assert_rejected(call(lib.blasgpu_reduce, "LARGEST", [none], row), out, "no largest")
    assert_rejected(call(lib.blasgpu_reduce, "LARGEST", [z], row), out, "complex")
    assert_rejected(scan("MEAN", x, 0, out), out, "op is 5")
    assert_rejected(scan("SUM", x, 2, out), out, "axis is 2", "rank 2")
    assert_rejected(scan("SUM", x, 0, row), out, "(3)", "(2, 3)")
    assert_rejected(scan("SUM", z, 0, out), out, "complex")
