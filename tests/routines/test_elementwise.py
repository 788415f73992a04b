"""blasgpu_elementwise: seeded random cases, special values and errors."""

import itertools
import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib, text

from .drawing import SCALE, SEED, pick
from .elementwise import FLOATS, INTEGERS, OPERATORS, REAL, Elementwise, View, scalar_type
from .examples import described
from .operand import Pool

NAN, INF = np.nan, np.inf
# The number of cases, and the most elements in one.
TIERS = {"small": (60, 300), "medium": (12, 40_000)}


def draw_shape(rng, most):
    shape = []
    for _ in range(pick(rng, (0, 1, 1, 2, 2, 2, 3, 3, 3))):
        length = pick(rng, (1, 2, 3, 32, 33, 1024, 1025, *rng.integers(1, (40, 300, most + 1))))
        shape.append(int(min(length, most // math.prod(shape))))
    return rng.permutation(shape).astype(int).tolist()


def draw_strides(rng, shape, is_input):
    """The axes lie in memory in any order, with gaps and in reverse. An input's may repeat."""
    strides, reach = [0] * len(shape), 0
    for axis in rng.permutation(len(shape)):
        if not is_input or rng.random() < 0.8:
            step = reach + pick(rng, (1, 1, 1, 2, 3))
            strides[axis] = step * pick(rng, (1, 1, 1, -1))
            reach += step * (shape[axis] - 1)
    return tuple(strides)


def draw_values(rng, type_name, shape, positive):
    """Far from 0, so that they can be divided by."""
    if type_name in INTEGERS:
        signs = 1 if positive or type_name[0] == "U" else rng.choice([-1, 1], shape)
        return rng.integers(1, 100, shape) * signs
    values = rng.uniform(0.25, 2, shape) * (1 if positive else rng.choice([-1, 1], shape))
    return values * np.exp(7j * rng.random(shape)) if FLOATS[type_name].is_complex else values


def draw(rng, output_type, shape, pool):
    is_complex = FLOATS[output_type].is_complex
    op = pick(rng, list(OPERATORS)[: 3 if is_complex else None])
    types = pick(
        rng, ([output_type], [output_type], [*(FLOATS if is_complex else REAL), *INTEGERS])
    )
    places = pick(rng, (["device"], ["device"], ["host"], ["host", "device", "pinned"]))
    is_plain, may_overlap = rng.random() < 0.25, rng.random() < 0.3

    def view(type_name, location, **more):
        return View(type_name, location, shift=0 if is_plain else pick(rng, (0, 0, 1, 3)), **more)

    d = view(output_type, pick(rng, places))
    d.strides = None if is_plain else draw_strides(rng, shape, is_input=False)
    views = {"d": d}
    for name in [name for name in ("a", "b", "alpha", "beta") if rng.random() < 0.8]:
        if name in "ab":
            x = view(pick(rng, types), pick(rng, places), conjugate=rng.random() < 0.3)
            x.strides = None if is_plain else draw_strides(rng, shape, is_input=True)
        else:
            x = view(scalar_type(output_type), pick(rng, ("host", "device")))
        x.values = draw_values(rng, x.type, shape if name in "ab" else (), op == "SQUARE_ROOT")
        if may_overlap and x.type == output_type and rng.random() < 0.7:
            x.within_d = pick(rng, (0, 0, 1, 5))
            if name in "ab" and rng.random() < 0.5:
                x.strides = d.strides
        views[name] = x
    return Elementwise(op, shape, pool, **views)


def check_call(call, backend):
    with described(call):
        call.verify(call.run(backend))


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("output_type", FLOATS)
def test_random_cases(backend, output_type, tier):
    pool, (count, most) = Pool(), TIERS[tier]
    for index in range(math.ceil(count * SCALE * (3 if backend == "cuda" else 1))):
        rng = np.random.default_rng([SEED, index, *f"{output_type} {tier}".encode()])
        check_call(draw(rng, output_type, draw_shape(rng, most), pool), backend)


@pytest.mark.parametrize(
    "shape", [[3_000_001], [1100, 1301], [2, 400_001], [70_001, 3, 2], [2, 3, 70_001]], ids=str
)
def test_large_cases(gpu, shape):
    """More tiles along each axis than a grid has in its second or third dimension."""
    for index, output_type in enumerate(["F32", "F64"]):
        rng = np.random.default_rng([SEED, index, *shape])
        check_call(draw(rng, output_type, shape, Pool()), gpu)


def test_every_mix_of_host_and_device(backend):
    rng, shape, pool = np.random.default_rng(0), (37, 21), Pool()
    for places in itertools.product(["host", "device"], repeat=5):
        alpha, a, beta, b, d = places
        views = {
            "alpha": View("F64", alpha, 1.5),
            "a": View("F64", a, rng.random(shape), (1, 40)),
            "beta": View("F64", beta, -3),
            "b": View("F32", b, rng.random(21), (0, 1)),
            "d": View("F64", d, strides=(23, 1)),
        }
        check_call(Elementwise("ADD", shape, pool, **views), backend)


def test_a_transpose_in_place(backend, location):
    values = np.arange(300.0**2).reshape(300, 300)
    a = View("F32", values=values, strides=(1, 300), within_d=0)
    call = Elementwise("MULTIPLY", values.shape, a=a, d=View("F32", location))
    assert_array_equal(call.run(backend), values)


def test_an_array_divided_by_its_own_first_element(backend, location):
    values = np.arange(4.0, 100_004)
    over_d = {"values": None, "within_d": 0}
    for divisor in ({"b": View("F64", strides=(0,), **over_d)}, {"beta": View("F64", **over_d)}):
        views = {"a": View("F64", **over_d), "d": View("F64", location, values), **divisor}
        assert_array_equal(Elementwise("DIVIDE", values.shape, **views).run(backend), values / 4)


def assert_same_values(got, expected):
    """Zeros must have the same sign, and each part of a complex number counts by itself."""
    for part in (np.real, np.imag):
        assert_array_equal(part(got), part(expected))
        assert_array_equal(*(np.signbit(part(x))[part(expected) == 0] for x in (got, expected)))


@pytest.mark.parametrize("op", OPERATORS)
@pytest.mark.parametrize("type_name", REAL)
def test_special_values_follow_ieee_arithmetic(backend, location, type_name, op):
    precision = REAL[type_name]
    special = [NAN, INF, -INF, 0.0, -0.0, 4, -1, precision.largest, 2.0**precision.least_exponent]
    x, y = np.meshgrid(special, special)
    views = {"a": View(type_name, location, x), "b": View(type_name, location, y)}
    got = Elementwise(op, x.shape, d=View(type_name, location), **views).run(backend)
    with np.errstate(all="ignore"):
        expected = precision.round(OPERATORS[op](x, y))
    # Either zero is the larger.
    (assert_array_equal if "MAXIMUM" in op else assert_same_values)(got, expected)


@pytest.mark.parametrize("scalars", ["host", "device"])
def test_a_factor_of_zero_multiplies(backend, location, scalars):
    for factor, array in [("alpha", "a"), ("beta", "b")]:
        views = {factor: View("F32", scalars, 0), array: View("F32", location, [NAN, INF, 5])}
        got = Elementwise("ADD", [3], d=View("F32", location), **views).run(backend)
        assert_array_equal(got, [NAN, NAN, 1])


@pytest.mark.parametrize("source", FLOATS)
def test_a_copy_rounds_once_and_keeps_special_values(backend, location, source):
    parts = [1 / 3, -0.0, INF, -1e-6, NAN, 1e5, 2.0**-149, 1e300, -INF, 1, 0, 2.0**-1074]
    values = np.array(parts).view(complex) if FLOATS[source].is_complex else np.array(parts)
    values = FLOATS[source].round(values)
    for target, precision in FLOATS.items():
        if precision.is_complex or not FLOATS[source].is_complex:
            views = {"a": View(source, location, values), "d": View(target, location)}
            got = Elementwise("MULTIPLY", values.shape, **views).run(backend)
            with described(f"to {target}"):
                assert_same_values(got, precision.round(values))


@pytest.mark.parametrize("source", INTEGERS)
def test_integers_convert_over_their_whole_range(backend, location, source):
    info = np.iinfo(INTEGERS[source])
    values = np.array([info.min, info.max, 0, 77], info.dtype)
    views = {"a": View(source, location, values), "d": View("F64", location)}
    assert_array_equal(Elementwise("MULTIPLY", [4], **views).run(backend), values.astype(float))


@pytest.mark.parametrize("type_name", ["COMPLEX_F32", "COMPLEX_F64"])
def test_a_complex_quotient_does_not_square_its_divisor(backend, location, type_name):
    scales = np.ldexp(1.0, np.array([1, -1]) * (FLOATS[type_name].max_exponent - 8))
    views = {"a": (3 + 4j) * scales, "b": (1 - 2j) * scales, "d": None}
    views = {name: View(type_name, location, values) for name, values in views.items()}
    got = Elementwise("DIVIDE", [2], **views).run(backend)
    assert_allclose(got.astype(complex), -1 + 2j, rtol=16 * FLOATS[type_name].u)


def test_zero_fields_mean_one_sum_of_floats(backend, location):
    views = {"a": View("F32", location, 2), "b": View("F32", location, 5)}
    call = Elementwise("ADD", [], d=View("F32", location), **views)
    call.desc = ffi.new("blasgpu_elementwise_desc *", {"size": call.desc.size})
    assert call.run(backend) == 7


def test_an_empty_shape_touches_nothing(backend, location):
    for shape in ([0], [5, 0], [0, 2, 3]):
        call = Elementwise("ADD", shape, d=View("F32", location))
        call.run(backend)
        check(call.status(d=ffi.NULL))


def test_auto_keeps_host_arrays_on_the_cpu(backend, location):
    call = Elementwise("ADD", [1_000_000], d=View("F32", location))
    with pyblasgpu.options(backend="auto"):
        assert (call.run(backend if location == "device" else "cpu") == 2).all()


COMPLEX_TYPE = lib.BLASGPU_TYPE_COMPLEX_F32
ILLEGAL = [
    ("size", {"size": 0}),
    ("size", {"size": 8}),
    ("op", {"op": 1000}),
    ("op", {"op": lib.BLASGPU_MAXIMUM, "d_type": COMPLEX_TYPE}),
    ("op", {"op": lib.BLASGPU_SELECT}),
    ("op", {"op": lib.BLASGPU_BITWISE_AND}),
    ("dimensions", {"dimensions": -1}),
    ("dimensions", {"dimensions": 4}),
    ("shape", {"shape": [3, -1]}),
    ("shape", {"shape": [0, -1]}),
    ("a_type", {"a_type": 16}),
    ("b_type", {"b_type": 16}),
    ("d_type", {"d_type": lib.BLASGPU_TYPE_I32}),
    ("a_type", {"a_type": COMPLEX_TYPE}),
    ("b_type", {"b_type": COMPLEX_TYPE}),
    ("d_strides", {"d_strides": [0, 1]}),
    ("d_strides", {"d_strides": [4, 0]}),
    ("d_strides", {"d_strides": [-3, 1]}),
    ("too large", {"shape": [2**62, 4]}),
    ("too large", {"shape": [2**40, 2**40], "d_strides": [2**40, 1]}),
    ("too large", {"a_strides": [-(2**63), 1]}),
    ("too large", {"b_strides": [1, 2**62]}),
    ("too large", {"d_strides": [2**63 - 1, 1]}),
]


def legal_call(location):
    views = {name: View("F32", location, 1) for name in "ab"}
    return Elementwise("ADD", [3, 4], d=View("F32", location), **views)


def assert_rejected(call, words, **replaced):
    assert call.status(**replaced) == lib.BLASGPU_ERROR_INVALID_ARGUMENT
    message = text(lib.blasgpu_last_error())
    assert re.match(rf"blasgpu_elementwise: .*\b{words}\b", message), message
    call.assert_unchanged()


@pytest.mark.parametrize(("words", "fields"), ILLEGAL, ids=str)
def test_an_illegal_descriptor(backend, location, words, fields):
    call = legal_call(location)
    for name, value in fields.items():
        setattr(call.desc, name, value)
    assert_rejected(call, words)


@pytest.mark.parametrize("name", ["desc", "d"])
def test_a_missing_pointer(backend, name):
    assert_rejected(legal_call("host"), name, **{name: ffi.NULL})


@pytest.mark.parametrize("name", ["a", "b", "d"])
def test_a_misaligned_device_array(gpu, name):
    call = legal_call("device")
    assert_rejected(call, name, **{name: call.pointer(name) + 2})
