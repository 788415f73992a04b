"""The value of every operator of blasgpu_map, against NumPy in a wider type."""

import functools
import itertools
import math

import numpy as np
import pytest

from pyblasgpu._core.library import lib

from .drawing import SEED
from .views import (
    ALL_TYPES,
    INTEGER_TYPES,
    View,
    any_place,
    any_values,
    assert_ran,
    assert_rejected,
    call,
    room_for,
    scattered,
    thinned,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def by_parts(function):
    def of(x):
        return (
            complex_of(function(x.real), function(x.imag)) if x.dtype.kind == "c" else function(x)
        )

    return of


def complex_of(re, im):
    made = np.empty(np.shape(re), np.result_type(re, 1j))
    made.real, made.imag = re, im
    return made


def round_away(x):
    return np.copysign(np.floor(abs(x.astype(np.longdouble)) + 0.5), x).astype(x.dtype)


def named(names):
    return {name.upper(): getattr(np, name) for name in names.split()}


EXACT_FOR_ALL = named("equal not_equal logical_and logical_or logical_xor logical_not") | {
    "NEGATE": np.negative,
    "SELECT": np.where,
    "MASK": lambda x, y: np.where(y, x, np.zeros_like(x)),
}
EXACT_FOR_FLOATS = {
    "IS_NAN": np.isnan,
    "IS_INFINITE": np.isinf,
    "IS_FINITE": np.isfinite,
    "FLOOR": by_parts(np.floor),
    "CEIL": by_parts(np.ceil),
    "TRUNCATE": by_parts(np.trunc),
    "ROUND_TO_EVEN": by_parts(np.rint),
    "ROUND_AWAY": by_parts(round_away),
}
EXACT_IF_ORDERED = named(
    "add subtract multiply absolute sign maximum minimum less less_equal greater greater_equal "
    "remainder floor_divide"
) | {"MAXIMUM_NUMBER": np.fmax, "MINIMUM_NUMBER": np.fmin, "CLIP": np.clip}
EXACT_FOR_REALS = {"SIGN_BIT": np.signbit, "COPY_SIGN": np.copysign, "NEXT_AFTER": np.nextafter}
FOR_INTEGERS = named("bitwise_and bitwise_or bitwise_xor bitwise_not") | {
    "SHIFT_LEFT": np.left_shift,
    "SHIFT_RIGHT": np.right_shift,
    "MATLAB_REM": np.fmod,
    "MATLAB_MOD": lambda x, y: np.where(y == 0, x, np.remainder(x, y)),
    "FLOOR": np.positive,
}
ELEMENTARY = named("exp log log2 log10 sin cos tan sinh cosh tanh angle") | {
    "SQUARE_ROOT": np.sqrt,
    **{
        f"A{name.upper()}": getattr(np, f"arc{name}")
        for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]
    },
}
REAL_ELEMENTARY = named("expm1 log1p hypot power") | {
    "ATAN2": np.arctan2,
    "LOG_ADD_EXP": np.logaddexp,
    "ERF": np.vectorize(math.erf, otypes="g"),
    "ERFC": np.vectorize(math.erfc, otypes="g"),
}


def inputs_of(op, oracle):
    return {"SELECT": 3, "CLIP": 3, "MASK": 2, "MATLAB_MOD": 2}.get(op, getattr(oracle, "nin", 1))


def mapped(backend, op, arrays, code):
    out = View.of(np.zeros(np.broadcast_shapes(*map(np.shape, arrays)), code), "device")
    inputs = [View.of(x, "device" if np.ndim(x) else "host") for x in arrays]
    assert_ran(call(lib.blasgpu_map, op, inputs, out), backend, "elementwise")
    return out.result()


@functools.cache
def real_values(code):
    limits = np.finfo(code)
    sizes = [0, 0.3, 0.5, 0.75, 1, 1.5, 2, 2.5, 7, 20.25, 50, 1e5, np.inf, np.nan]
    sizes += [
        limits.max * 0.875,
        limits.tiny,
        limits.smallest_subnormal,
        1 - limits.eps,
        1e-5,
        1e-20,
    ]
    sizes += [math.log(limits.max) + 0.5]
    return np.array([*sizes, *(-float(size) for size in sizes)], code)


def grid(code, count):
    """Every combination of values, for that many inputs."""
    if code in INTEGER_TYPES.values():
        limits = np.iinfo(code)
        ends = np.array([limits.min, limits.min + 1, limits.max - 1, limits.max], code)
        values = np.append(ends, np.array([-7, -2, -1, 0, 1, 2, 3, 7, 8, 31, 63, 64]).astype(code))
    elif code[0] == "c":
        parts = real_values(f"f{int(code[1:]) // 2}")[:: 1 if count == 1 else 6]
        values = complex_of(*np.meshgrid(parts, parts)).ravel()
    else:
        values = real_values(code)
    return [x.ravel() for x in np.meshgrid(*[values[:: 1 if count < 3 else 3]] * count)]


def exact_rows(code):
    if code in INTEGER_TYPES.values():
        return EXACT_FOR_ALL | EXACT_IF_ORDERED | FOR_INTEGERS
    floats = EXACT_FOR_ALL | EXACT_FOR_FLOATS
    return floats if code[0] == "c" else floats | EXACT_IF_ORDERED | EXACT_FOR_REALS


@pytest.mark.parametrize("code", ["f4", "f8", "c8", "c16", *INTEGER_TYPES.values()])
def test_exact_operators(backend, code):
    for op, oracle in exact_rows(code).items():
        arrays = grid(code, inputs_of(op, oracle))
        wanted = oracle(*arrays)
        found = mapped(backend, op, arrays, wanted.dtype)
        for part in (np.real, np.imag):
            np.testing.assert_array_equal(part(found), part(wanted), err_msg=op)


def assert_near(found, wanted, units, op):
    """Each part that is not finite is the same, and the rest is near beside the larger part."""
    limits = np.finfo(found.dtype)
    wanted = np.asarray(wanted).astype(found.dtype)
    parts = np.stack([wanted.real, wanted.imag])
    scale = np.where(np.isfinite(parts), abs(parts), 0).max(axis=0)
    for part in (np.real, np.imag):
        is_near = abs(part(found) - part(wanted)) <= units * limits.eps * (scale + limits.tiny)
        is_near |= (part(found) == part(wanted)) | (np.isnan(part(found)) & np.isnan(part(wanted)))
        assert is_near.all(), (op, np.flatnonzero(~is_near), found[~is_near], wanted[~is_near])


@pytest.mark.parametrize("code", ["f4", "f8"])
def test_elementary_functions_of_reals(backend, code):
    rng = np.random.default_rng(SEED)
    for op, oracle in (ELEMENTARY | REAL_ELEMENTARY).items():
        arrays = [
            np.append(x, rng.normal(size=300) * 3).astype(code)
            for x in grid(code, inputs_of(op, oracle))
        ]
        wanted = oracle(*(x.astype(np.longdouble) for x in arrays))
        if op == "LOG_ADD_EXP":  # whose sum cancels near 0
            arrays, wanted = [x[~(abs(wanted) < 0.5)] for x in arrays], wanted[~(abs(wanted) < 0.5)]
        assert_near(mapped(backend, op, arrays, code), wanted, 6, op)


@pytest.mark.parametrize("code", ["c8", "c16"])
def test_elementary_functions_of_complex_values(backend, code):
    rng = np.random.default_rng(SEED)
    re, im = rng.normal(size=(2, 5000)) * np.exp2(rng.integers(-6, 6, (2, 5000)))
    x = np.append(grid(code, 1)[0], complex_of(re, im)).astype(code)
    x = x[np.isfinite(x)]
    for op, oracle in ELEMENTARY.items():
        wanted = oracle(x.astype(np.clongdouble))
        assert_near(mapped(backend, op, [x], code), wanted, 8, op)


@pytest.mark.parametrize(
    ("op", "x", "wanted"),
    [
        ("SQUARE_ROOT", complex(-np.inf, 1), complex(0, np.inf)),
        ("SQUARE_ROOT", complex(np.nan, np.inf), complex(np.inf, np.inf)),
        ("LOG", complex(np.inf, np.nan), complex(np.inf, np.nan)),
        ("ASIN", complex(np.inf, -1), complex(np.pi / 2, -np.inf)),
        ("ACOSH", complex(-np.inf, 0), complex(np.inf, np.pi)),
        ("ATANH", complex(np.inf, 1), complex(0, np.pi / 2)),
        ("TANH", complex(-np.inf, np.inf), complex(-1, 0)),
        ("COSH", complex(np.inf, 0), complex(np.inf, 0)),
        ("EXPM1", complex(1e-20, 2e-20), complex(1e-20, 2e-20)),
        ("EXPM1", complex(0.5, 2), np.exp(np.clongdouble(0.5 + 2j)) - 1),
        ("LOG1P", complex(1e-20, 2e-20), complex(1e-20, 2e-20)),
        ("LOG1P", complex(-3, 0), complex(np.log(2), np.pi)),
    ],
)
@pytest.mark.parametrize("code", ["c8", "c16"])
def test_complex_values_at_the_edges(backend, code, op, x, wanted):
    assert_near(mapped(backend, op, [np.array([x], code)], code), [wanted], 4, op)


@pytest.mark.parametrize("code", ["c8", "c16"])
@pytest.mark.parametrize("op", ["EXP", "SINH", "COSH"])
def test_a_subnormal_angle_brings_a_huge_modulus_back_into_range(backend, op, code):
    limits = np.finfo(code)
    re = np.log(limits.max) * np.array([1.5, 2.01, 2.04, -2.04, 2.3], limits.dtype)
    x = complex_of(re, limits.smallest_subnormal).astype(code)
    assert_near(mapped(backend, op, [x], code), ELEMENTARY[op](x.astype(np.clongdouble)), 8, op)


@pytest.mark.parametrize("code", ["c8", "c16"])
def test_complex_powers(backend, code):
    rng = np.random.default_rng(SEED)
    x = complex_of(*rng.normal(size=(2, 40, 1))).astype(code)
    y = np.array([0, 1, 2, 5, -3, 0.5, -1.25, 1j, 0.5 - 2j], code)
    wanted = x.astype(np.clongdouble) ** y
    assert_near(mapped(backend, "POWER", [x, y], code).ravel(), wanted.ravel(), 16, "POWER")
    found = mapped(backend, "POWER", [np.array([0, 0, 0, 1j]), np.array([0, 2, 0.5, 2])], "c16")
    assert found.tolist() == [1, 0, 0, -1]


@pytest.mark.parametrize("code", ["f4", "f8"])
def test_whole_powers_and_logarithms_are_exact(backend, code):
    n = np.arange(-100, 100).astype(code)
    twos, tens = (
        np.ldexp(np.ones_like(n), n.astype(int)),
        np.array([10**i for i in range(11)], code),
    )
    np.testing.assert_array_equal(mapped(backend, "POWER", [2.0, n], code), twos)
    np.testing.assert_array_equal(mapped(backend, "POWER", [10.0, n[100:111]], code), tens)
    np.testing.assert_array_equal(mapped(backend, "POWER", [n, 3.0], code), n * n * n)
    np.testing.assert_array_equal(mapped(backend, "LOG2", [twos], code), n)
    np.testing.assert_array_equal(mapped(backend, "LOG10", [tens], code), n[100:111])
    np.testing.assert_array_equal(mapped(backend, "LOG10", [1 / tens], code), -n[100:111])


@pytest.mark.parametrize("code", ["f4", "f8"])
def test_whole_powers_are_good_to_the_last_place(backend, code):
    x = np.random.default_rng(SEED).uniform(-2, 2, (200, 1)).astype(code)
    y = np.arange(-120, 121, 3).astype(code)
    wanted = x.astype(np.longdouble) ** y
    assert_near(mapped(backend, "POWER", [x, y], code).ravel(), wanted.ravel(), 2, "POWER")


@pytest.mark.parametrize("size", [2, 4, 8])
def test_a_copy_keeps_the_bits_of_a_nan(backend, size):
    bits = ~np.arange(12, dtype=f"u{size}").reshape(3, 4)
    x, out = (View.of(b.view(f"f{size}"), "device") for b in (bits, np.zeros((4, 3), bits.dtype)))
    status = call(lib.blasgpu_map, "COPY", [x.changed(np.transpose)], out)
    assert_ran(status, backend, "elementwise")
    np.testing.assert_array_equal(out.result().view(bits.dtype), bits.T)


@pytest.mark.parametrize("length", [15, 16, 9001])
def test_operators_on_packed_bools(backend, length):
    flags = np.random.default_rng(SEED).random((2, length)) < 0.5
    rows = named("logical_and logical_xor logical_not equal less greater_equal add maximum")
    for op, oracle in rows.items():
        arrays = list(flags[: oracle.nin])
        np.testing.assert_array_equal(mapped(backend, op, arrays, "?"), oracle(*arrays), err_msg=op)


def test_powers_of_integers_wrap(backend):
    x, y = np.array([3, -2, -1, 1, 2, 0]), np.array([50, 63, -3, -2, -1, 0])
    wrapped = (3**50 + 2**63) % 2**64 - 2**63
    assert mapped(backend, "POWER", [x, y], "i8").tolist() == [wrapped, -(2**63), -1, 1, 0, 1]


def test_remainders_as_in_octave(backend):
    x, y = np.array([5, -5, 5, 0.3, -5.5, 3, 1]), np.array([3, 3, 0, 0.1, 2, -3, np.inf])
    np.testing.assert_array_equal(
        mapped(backend, "MATLAB_MOD", [x, y], "f8"), [2, 1, 5, 0, 0.5, 0, np.nan]
    )
    np.testing.assert_array_equal(
        mapped(backend, "MATLAB_REM", [x, y], "f8"), [2, -2, np.nan, 0, -1.5, 0, np.nan]
    )


def converted(x, code):
    if np.dtype(code).kind not in "iu" or x.dtype.kind != "f":
        return x.astype(code)
    limits = np.iinfo(code)
    return np.clip(np.nan_to_num(x.astype(np.longdouble)), limits.min, limits.max).astype(code)


@pytest.mark.parametrize("source", ALL_TYPES.values())
def test_every_conversion(backend, source):
    rng = np.random.default_rng(SEED)
    for target, _ in itertools.product(ALL_TYPES.values(), range(3)):
        if source[0] == "c" and target[0] not in "c?":
            continue
        x = scattered(rng, any_values(rng, (37, 30), source), any_place(rng))
        wanted = converted(x.array.conj() if x.conjugated else x.array, target)
        out = room_for(rng, wanted, any_place(rng))
        assert_ran(call(lib.blasgpu_map, "COPY", [x], out), backend, "elementwise")
        np.testing.assert_array_equal(out.result(), wanted, err_msg=target)


@pytest.mark.parametrize("shape", [(), (2100,), (40, 33), (3, 4, 2, 5), (2,) * 9], ids=str)
def test_selection_and_comparison_with_any_strides(backend, shape):
    rng = np.random.default_rng([SEED, len(shape)])
    for code in ALL_TYPES.values():
        flags, x, y = (
            scattered(rng, any_values(rng, thinned(rng, shape), own), any_place(rng))
            for own in ("?", code, code)
        )
        xs, ys = (v.array.conj() if v.conjugated else v.array for v in (x, y))
        for op, inputs, wanted in [
            ("SELECT", [flags, x, y], np.where(flags.array, xs, ys)),
            ("EQUAL", [x, y], xs == ys),
            ("LOGICAL_AND", [flags, y], np.logical_and(flags.array, ys)),
        ]:
            out = room_for(rng, np.broadcast_to(wanted, shape), any_place(rng))
            assert_ran(call(lib.blasgpu_map, op, inputs, out), backend, "elementwise")
            np.testing.assert_array_equal(
                out.result(), np.broadcast_to(wanted, shape), err_msg=code
            )


def test_numbers_are_exact_beside_integers_and_bools(backend):
    big = np.array([2**62 + 1, -5])
    assert mapped(backend, "ADD", [big, np.int64(2**53 + 1)], "i8").tolist() == [
        2**62 + 2**53 + 2,
        2**53 - 4,
    ]
    assert mapped(backend, "LESS", [np.uint64([2**64 - 1, 0]), np.int8(1)], "?").tolist() == [0, 1]
    assert mapped(backend, "LESS", [np.uint64([2**63, 0]), np.int8(-1)], "?").tolist() == [0, 0]
    assert mapped(backend, "EQUAL", [np.float32([0.1, 0.5]), 0.1], "?").tolist() == [0, 0]
    assert mapped(backend, "EQUAL", [np.float32([0.1, 0.5]), np.float32(0.1)], "?").tolist() == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("op", "codes", "words"),
    [
        ("BITWISE_AND", ("i4", "f4", "i4"), ["inputs[1]", "not an integer"]),
        ("BITWISE_NOT", ("i4", "f8"), ["BLASGPU_BITWISE_NOT", "out"]),
        ("LESS", ("c8", "f4", "?"), ["inputs[0]", "complex"]),
        ("SIN", ("c8", "i4"), ["inputs[0]", "complex"]),
        ("NEXT_AFTER", ("f2", "f2", "f2"), ["F32"]),
    ],
)
def test_types_that_an_operator_cannot_take(backend, op, codes, words):
    *inputs, out = (View.of(np.ones(3, code), "device") for code in codes)
    assert_rejected(call(lib.blasgpu_map, op, inputs, out), out, *words)
