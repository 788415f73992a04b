"""blasgpu_reduce along any axes."""

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import check, lib

from .drawing import SCALE, SEED
from .views import (
    BLAS_TYPES,
    View,
    assert_rejected,
    call,
    input_type_for,
    output,
    scattered,
    thinned,
    whole_numbers,
)

ORACLES = {
    "SUM": lambda x, **axes: x.sum(**axes),
    "SUM_OF_PRODUCTS": lambda x, y, **axes: (x * y).sum(**axes),
    "SQUARED_DISTANCE": lambda x, y, **axes: ((x - y) * (x - y).conj()).real.sum(**axes),
    "NORM_1": lambda x, **axes: abs(x).sum(**axes),
    "NORM_2": lambda x, **axes: np.sqrt((abs(x) ** 2).sum(**axes)),
    "NORM_INF": lambda x, **axes: abs(x).max(initial=0, **axes),
}
SHAPES = [(), (7,), (70_001,), (300, 67), (9000, 3), (3, 0, 2), (4, 5, 2, 3), (2,) * 10]


def reduced(op, inputs, out, backend):
    check(call(lib.blasgpu_reduce, op, inputs, out))
    assert pyblasgpu.last_kernel().startswith(backend)
    return out.result()


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("op", ORACLES)
def test_any_axes_strides_types_and_places(backend, op, shape):
    rng = np.random.default_rng([SEED, len(shape), list(ORACLES).index(op)])
    for _ in range(int(8 * SCALE)):
        type_name, places = str(rng.choice(BLAS_TYPES)), rng.choice(["device", "device", "host"], 3)
        shapes = [shape, thinned(rng, shape)][: 1 + (op in ("SUM_OF_PRODUCTS", "SQUARED_DISTANCE"))]
        inputs = [
            scattered(rng, whole_numbers(rng, own, input_type_for(rng, type_name)), place)
            for own, place in zip(shapes, places, strict=False)
        ]
        axes = tuple(axis for axis in range(len(shape)) if rng.random() < 0.6)
        wanted = ORACLES[op](*(x.values() for x in inputs), axis=axes, keepdims=True)
        out_type = type_name.removeprefix("COMPLEX_") if np.isrealobj(wanted) else type_name
        found = reduced(op, inputs, output(rng, wanted.shape, out_type, places[2]), backend)
        units = 64 if "NORM" in op else 0
        np.testing.assert_allclose(found, wanted, rtol=units * np.finfo(found.dtype).eps)


@pytest.mark.parametrize(
    ("op", "code", "routine"),
    [("NORM_2", "c8", "scnrm2"), ("NORM_1", "f8", "dasum"), ("SUM_OF_PRODUCTS", "f4", "sdot")],
)
def test_evenly_spaced_elements_go_to_blas(backend, op, code, routine):
    x = View.of(np.ones((4, 3, 6), code), "device").changed(lambda x: x[::-1, ::-1, ::-2].T)
    out = View.of(x.array.real[0, 0, 0], "device")
    found = reduced(op, [x, x] if routine == "sdot" else [x], out, backend)
    assert found == (6 if op == "NORM_2" else 36)
    assert pyblasgpu.last_kernel().split()[1] == routine


@pytest.mark.parametrize("scale", [2.0**-1060, 2.0**-600, 2.0**1000])
def test_a_norm_neither_overflows_nor_underflows(backend, location, scale):
    x, out = View.of(np.array([[3, 5], [4, -12]]) * scale, location), View.of([0.0, 0], location)
    assert reduced("NORM_2", [x], out, backend).tolist() == [5 * scale, 13 * scale]
    assert pyblasgpu.last_kernel().split()[1] == "reduce"


@pytest.mark.parametrize("place", [0, 5000, 99_999])
def test_the_largest_modulus_keeps_nan(backend, place):
    values = np.r_[np.inf, np.ones(99_998), -np.inf]
    values[place] = np.nan
    out = View.of(0.0, "device")
    assert np.isnan(reduced("NORM_INF", [View.of(values, "device")], out, backend))


def test_long_sums_of_floats_are_accurate_and_repeat(backend):
    x = View.of(np.random.default_rng(SEED).random((1_000_003, 2), np.float32), "device")
    first, second = (reduced("SUM", [x], View.of(x.array[0], "device"), backend) for _ in range(2))
    assert first.tobytes() == second.tobytes()
    np.testing.assert_allclose(first, x.values().sum(0), rtol=2.0**-23)


@pytest.mark.parametrize("results", [1, 8])
def test_a_sum_of_many_short_runs_is_accurate(backend, results):
    padded = View.of(np.full((30_000, 3, results), 0.1), "device")
    x, out = padded.changed(lambda x: x[:, :2]), View.of(np.zeros(results), "device")
    wanted = 60_000 * np.longdouble(0.1)
    np.testing.assert_allclose(reduced("SUM", [x], out, backend), wanted, rtol=2.0**-45)


def test_the_result_may_lie_within_the_input(backend, location):
    x = View.of(np.arange(36.0).reshape(6, 6), location)
    wanted = x.values().sum(0)
    found = reduced("SUM", [x], x.changed(lambda x: x[:, 5]), backend)
    np.testing.assert_array_equal(found, wanted)


def test_a_sum_that_would_not_end_is_refused(backend, location):
    three, out = View.of([3.0], location), View.of(0.0, location)
    x = three.changed(lambda x: np.broadcast_to(x, 2**24))
    assert reduced("SUM", [x], out, backend) == 3 * 2**24
    column = x.changed(lambda x: x[:, None])
    square = x.changed(lambda x: np.broadcast_to(x, (2**24, 2**24)))
    out = View.of(0.0, location)
    for op, inputs in (("NORM_2", [square]), ("SUM_OF_PRODUCTS", [x, column])):
        assert_rejected(call(lib.blasgpu_reduce, op, inputs, out), out, f"has {2**48} terms")


def test_illegal_arguments(backend):
    x, z, out = (View.of(v, "host") for v in (np.ones((2, 3)), [1j, 2j], np.zeros(2)))
    assert_rejected(call(lib.blasgpu_reduce, 18, [x], out), out, "op is 18")
    assert_rejected(call(lib.blasgpu_reduce, "SUM", [x, x], out), out, "count is 2")
    assert_rejected(call(lib.blasgpu_reduce, "SUM", [x], out), out, "out has shape (2)")
    assert_rejected(call(lib.blasgpu_reduce, "SUM", [z], out), out, "complex to real")
    status = call(lib.blasgpu_reduce, "SUM_OF_PRODUCTS", [x, out], z)
    assert_rejected(status, z, "inputs[1] has shape (2)")
