"""blasgpu_map on views of any rank. test_elementwise.py has the special values."""

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib

from .drawing import SCALE, SEED
from .views import (
    BLAS_TYPES,
    OUTPUT_TYPES,
    TYPES,
    View,
    assert_rejected,
    call,
    input_type_for,
    output,
    scattered,
    thinned,
    whole_numbers,
)

ANY = {"ADD": np.add, "SUBTRACT": np.subtract, "MULTIPLY": np.multiply}
ANY |= {"NEGATE": np.negative, "COPY": np.positive}
REAL = ANY | {"MAXIMUM": np.maximum, "ABSOLUTE": np.absolute}
SHAPES = [
    (),
    (1,),
    (5000,),
    (67, 35),
    (3, 1, 2100),
    (700, 2, 3),
    (4, 0, 3),
    (3, 4, 2, 5),
    (2,) * 11,
]


def mapped(op, inputs, out, backend):
    check(call(lib.blasgpu_map, op, inputs, out))
    method = "none" if out.array.size == 0 else "map" if backend == "cuda" else "loop"
    assert pyblasgpu.last_kernel() == f"{backend} elementwise {method}"
    return out.result()


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("output_type", OUTPUT_TYPES)
def test_any_strides_types_and_places(backend, output_type, shape):
    rng = np.random.default_rng([SEED, len(shape), OUTPUT_TYPES.index(output_type)])
    operators = ANY if "COMPLEX" in output_type else REAL
    for _ in range(int(12 * SCALE)):
        op = str(rng.choice(list(operators)))
        places = rng.choice(["device", "device", "host"], 3)
        inputs = [
            scattered(rng, whole_numbers(rng, thinned(rng, shape), type_name), place)
            for place in places[: operators[op].nin]
            for type_name in [input_type_for(rng, output_type)]
        ]
        wanted = np.broadcast_to(operators[op](*(x.values() for x in inputs)), shape)
        found = mapped(op, inputs, output(rng, shape, output_type, places[2]), backend)
        np.testing.assert_array_equal(found, wanted)


@pytest.mark.parametrize(
    "change",
    [lambda x: x, lambda x: x[::-1], lambda x: x.T, lambda x: x[1, 2, 0, 1, ...], lambda x: x[2]],
)
def test_an_input_is_read_as_it_was_before_the_call(backend, location, change):
    out = View.of(np.arange(7.0**4).reshape(7, 7, 7, 7), location)
    other = out.changed(change)
    wanted = out.values() - other.values()
    np.testing.assert_array_equal(mapped("SUBTRACT", [out, other], out, backend), wanted)


def test_a_number_is_rounded_to_the_outputs_precision(backend, location):
    x = View.of(np.float32([0.1, 3]), location)
    found = mapped("SUBTRACT", [x, View.of(0.1, "host")], x, backend)
    assert found.tolist() == [0, np.float32(3) - np.float32(0.1)]
    wide, out = (
        View.of([complex(np.complex64(0.1 + 0.2j))], location),
        View.of([np.complex64(1)], location),
    )
    assert mapped("SUBTRACT", [wide, View.of(0.1 + 0.2j, "host")], out, backend) == 0


@pytest.mark.parametrize(("whole", "part"), [("c8", "f4"), ("c16", "f8")])
def test_a_modulus_is_real_and_does_not_overflow(backend, location, whole, part):
    huge = 2.0 ** (np.finfo(part).maxexp - 4)
    z = np.array([3 - 4j, complex(3 * huge, 4 * huge), complex(np.nan, -np.inf), np.nan], whole)
    for values, wanted in [(z, [5, 5 * huge, np.inf, np.nan]), (z[0], [5] * 4)]:
        out = View.of(np.zeros(4, part), location)
        found = mapped("ABSOLUTE", [View.of(values, location)], out, backend)
        np.testing.assert_allclose(found, wanted, rtol=np.finfo(part).eps)


@pytest.mark.parametrize("type_name", BLAS_TYPES)
def test_exp_over_its_whole_range(backend, type_name):
    rng, limits = np.random.default_rng(SEED), np.finfo(TYPES[type_name])
    edge = 1.2 * limits.maxexp * np.log(2)
    values = np.r_[rng.uniform(-edge, edge, 50_000), rng.normal(size=50_000), 0, 1e30, -1e30]
    values = np.r_[values, np.inf, -np.inf, np.nan].astype(TYPES[type_name])
    if values.dtype.kind == "c":
        values.imag[:100_000] = rng.uniform(-10, 10, 100_000)
    x, out = View.of(values, "device"), View.of(values, "device")
    found = mapped("EXP", [x], out, backend)
    units = 5 if values.dtype.kind == "c" else 2
    with np.errstate(over="ignore", invalid="ignore"):
        exact = np.exp(x.values())
        for part in (np.real, np.imag):
            wanted = part(exact).astype(limits.dtype)
            is_finite = np.isfinite(wanted)
            np.testing.assert_array_equal(part(found)[~is_finite], wanted[~is_finite])
            error = abs(part(found) - part(exact))[is_finite]
            assert np.all(error <= units * np.spacing(abs(wanted[is_finite])))
    assert found[100_000] == 1


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_log(backend, dtype):
    limits = np.finfo(dtype)
    values = np.array([limits.smallest_subnormal, 0.3, 1, 7, limits.max, np.inf, 0, -1], dtype)
    x, out = View.of(values, "device"), View.of(values, "device")
    with np.errstate(divide="ignore", invalid="ignore"):
        wanted = np.log(values.astype(np.longdouble))
    np.testing.assert_allclose(mapped("LOG", [x], out, backend), wanted, rtol=2 * limits.eps)


@pytest.mark.parametrize("type_name", BLAS_TYPES)
def test_sign_and_mask(backend, type_name):
    dtype = np.dtype(TYPES[type_name])
    unit, last = (0.6 - 0.8j, 1j) if dtype.kind == "c" else (-1, np.inf)
    x = View.of(np.array([5e30 * unit, 0, 1e-30, np.nan, last], dtype), "device")
    out = View.of(np.ones(5, dtype), "device")
    wanted = [unit, 0, 1, np.nan, 1j if dtype.kind == "c" else 1]
    np.testing.assert_allclose(mapped("SIGN", [x], out, backend), wanted, 2 * np.finfo(dtype).eps)
    y = View.of(np.array([last, 1, 0, 0, -2], dtype), "device")
    wanted = np.where([1, 1, 0, 0, 1], x.values(), 0)
    np.testing.assert_array_equal(mapped("MASK", [x, y], out, backend), wanted)


def test_a_graph_records_a_number_by_value(gpu):
    x, number = View.of([1.0, 2.0], "device"), View.of(10.0, "host")
    graph = ffi.new("blasgpu_graph **")
    check(lib.blasgpu_capture_begin(ffi.NULL))
    status = call(lib.blasgpu_map, "MULTIPLY", [x, number], x)
    check(lib.blasgpu_capture_end(ffi.NULL, graph))
    check(status)
    ffi.cast("double *", number.c.data)[0] = 0
    for _ in range(2):
        check(lib.blasgpu_graph_launch(ffi.NULL, graph[0]))
    check(lib.blasgpu_graph_destroy(graph[0]))
    assert x.result().tolist() == [100, 200]


def int64s(*values):
    return ffi.new("int64_t[]", values)


@pytest.mark.parametrize(
    ("name", "field", "value", "words"),
    [
        ("inputs[1]", "type", 0, "has type 0"),
        ("inputs[1]", "type", lib.BLASGPU_TYPE_COMPLEX_F32, "complex to real"),
        ("inputs[0]", "rank", 65, "rank 65"),
        ("inputs[0]", "rank", -1, "rank -1"),
        ("inputs[0]", "shape", ffi.NULL, "shape is NULL"),
        ("inputs[0]", "shape", int64s(2, 2), "(2, 2), which does not broadcast to (2, 3)"),
        ("inputs[0]", "shape", int64s(2, -3), "below 0"),
        ("inputs[0]", "strides", int64s(2**62, 1), "too large"),
        ("inputs[0]", "data", ffi.NULL, "data is NULL"),
        ("out", "strides", int64s(2, 1), "overlap"),
        ("out", "strides", int64s(0, 1), "overlap"),
        ("out", "type", 16, "has type 16"),
    ],
)
def test_an_illegal_view(backend, name, field, value, words):
    views = {key: View.of(np.ones((2, 3)), "host") for key in ("inputs[0]", "inputs[1]", "out")}
    setattr(views[name].c, field, value)
    *inputs, out = views.values()
    assert_rejected(call(lib.blasgpu_map, "ADD", inputs, out), out, f"blasgpu_map: {name} ", words)


def test_an_illegal_operator(backend):
    x, z = View.of([1.0], "host"), View.of([1j], "host")
    assert_rejected(call(lib.blasgpu_map, 1000, [x], x), x, "op is 1000")
    assert_rejected(call(lib.blasgpu_map, "ADD", [x], x), x, "count is 1", "BLASGPU_ADD takes 2")
    assert_rejected(call(lib.blasgpu_map, "MAXIMUM", [x, x], z), z, "for real types")
    z.c.conjugated = 1
    assert_rejected(call(lib.blasgpu_map, "COPY", [x], z), z, "out is conjugated")
