"""Every function and operator that goes element by element, against NumPy on seeded operands."""

import functools
import itertools
import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from python.helpers import core_calls
from python.twins import (
    CODES,
    INTEGERS,
    REALS,
    assert_agree,
    assert_same,
    narrower,
    needs_new_numpy,
    pick,
    random_shape,
    twins,
)

import pyblasgpu
from pyblasgpu import asarray, last_kernel
from pyblasgpu._array import functions

pytestmark = needs_new_numpy

NAMES = [x for x in functions.__all__ if not x.startswith("erf")]
NAMES += ["square", "positive", "conj"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()  # noqa: SIM905
# NumPy orders complex numbers by their parts, which the standard and we do not.
ORDERING = {*COMPARISONS[2:], "less", "less_equal", "greater", "greater_equal"}
ORDERING |= {"maximum", "minimum", "fmax", "fmin"}
NUMBERS = [True, 0, 2, 3, -3, 300, 2**63, -(2**70), 0.1, 0.5, 2.0, np.int16(7), np.float32(1.5)]
NUMBERS += [np.uint64(5), np.int64(2), np.True_, np.float64(0.1), np.float16(0.1), 1.5j]


def operands(random, name, count):
    """Returns them for NumPy and for us. One of two may be a number or a host array."""
    shape, codes = random_shape(random), REALS if name in ORDERING else CODES
    first = pick(random, INTEGERS if "shift" in name or "bitwise" in name else codes)
    second = first if random.random() < 0.4 else pick(random, codes)
    is_odd = not (name == "pow" and {first, second} & set("FD"))
    pairs = [twins(random, shape, first, is_odd)]
    if count == 2:
        a, x = twins(random, narrower(random, shape), second, is_odd)
        number = pick(random, NUMBERS[: -1 if name in ORDERING or name == "pow" else None])
        if name == "pow" and first in "FD":
            number = pick(random, [0, 2, 3, -3, 0.5, 0.1])
        pairs.append(pick(random, [(a, x), (a, x), (a, a), (number, number), (number, number)]))
        pairs = pairs[:: pick(random, [1, 1, -1])]
    hosts, ours = zip(*pairs, strict=True)
    return operands(random, name, count) if is_unlike_numpy(name, hosts) else (hosts, ours)


def is_unlike_numpy(name, hosts):
    """The cases in which we mean to differ."""
    codes = {np.asarray(x).dtype.char for x in hosts}
    if name == "nextafter":  # which we lack in half precision
        return bool(codes & set("?bBe"))
    if any(type(x) is int and abs(x) > 2**62 for x in hosts):  # NumPy fails at some of these
        return bool(codes & set("?e")) or name.startswith(("logical", "pow"))
    return name == "pow" and is_unlike_numpys_power(*hosts)


def is_unlike_numpys_power(a, b):
    """Finding a negative exponent would wait. Complex powers of odd values are ill defined."""
    if np.iscomplexobj(a) or np.iscomplexobj(b):
        return not all(np.all((abs(x) > 0) & (abs(x) < 10)) for x in (a, b))
    return isinstance(b, np.ndarray) and b.dtype.kind == "i" and (b < 0).any()


def tolerance(name, hosts):
    """In roundings, and the least size that they are of."""
    if any(map(np.iscomplexobj, hosts)):
        return (200, 0) if name == "pow" else (16, 1)
    return 6, name == "logaddexp"


@pytest.mark.parametrize("name", NAMES)
def test_functions(backend, name):
    random, theirs = np.random.default_rng(list(name.encode())), getattr(np, name)
    ours, count, answers = getattr(pyblasgpu, name), getattr(theirs, "nin", 1), 0
    for _ in range(30 * count):
        hosts, arrays = operands(random, name, count)
        if name in ("angle", "positive", "conj") and hosts[0].dtype.kind in "biu":
            continue  # where NumPy's types are accidents
        calls = functools.partial(ours, *arrays), functools.partial(theirs, *hosts)
        for _ in range(2):  # the second call is of a familiar form
            answers += assert_agree(*calls, *tolerance(name, hosts), context=hosts)
    assert answers > 10 and last_kernel().startswith(backend)


@pytest.mark.parametrize("name", ARITHMETIC + COMPARISONS)
def test_operators(backend, name):
    random, answers = np.random.default_rng(list(name.encode())), 0
    plain, update = (getattr(operator, f"__{x}{name}__", None) for x in ("", "i"))
    for _ in range(80):
        (a, b), (x, y) = operands(random, name, 2)
        limits = (*tolerance(name, (a, b)), (a, b))
        if name == "pow" and getattr(a, "dtype", None) == "?" and np.ndim(b) == 0:
            continue  # NumPy's operator and its function differ in the type
        if type(x) is np.ndarray and x.ndim and y.dtype == bool:
            continue  # NumPy takes a mask to the host
        ours, theirs = functools.partial(plain, x, y), functools.partial(plain, a, b)
        answers += assert_agree(ours, theirs, *limits)
        fits = type(x) is pyblasgpu.Array and x.ndim and x.shape == np.broadcast(a, b).shape
        if update and fits and np.result_type(a, b).kind != "c":
            ours, theirs = functools.partial(update, x, y), functools.partial(update, a, b)
            assert_agree(ours, theirs, *limits)
            assert_same(x, a, *limits)
    assert answers > 10 and last_kernel().startswith(backend)


@pytest.mark.parametrize("code", CODES)
def test_unary_operators_and_parts(backend, code):
    a, x = twins(np.random.default_rng(0), (3, 5), code)
    for function in (
        operator.neg,
        operator.invert,
        abs,
        *map(operator.attrgetter, ["real", "imag"]),
    ):
        assert_agree(functools.partial(function, x), functools.partial(function, a), 2)
    assert_agree(lambda: divmod(x, 3), lambda: divmod(a, 3), 2)
    assert_agree(lambda: divmod(7, x), lambda: divmod(7, a), 2)
    if code != "?":
        a[a == 0], x[x == 0] = 2, 2
        assert_same(pyblasgpu.reciprocal(x), np.reciprocal(a), 4)


@pytest.mark.parametrize("name", COMPARISONS)
def test_comparisons_are_exact(backend, name):
    compare = getattr(operator, name)
    signed, unsigned = (
        np.array([[-1], [2**62 + 1], [2**63 - 1]]),
        np.uint64([2**62, 2**63, 2**64 - 1]),
    )
    numbers = [2**62, 2**63, 2**64, -1, -(2**63) - 1, np.uint64(2**63), np.int64(2**62 + 1)]
    for a, b in [(signed, unsigned), *itertools.product([signed, unsigned], numbers)] * 2:
        other = asarray(b) if type(b) is np.ndarray else b
        assert_same(compare(asarray(a), other), compare(a, b))
        assert_same(compare(other, asarray(a)), compare(b, a))
    for code, number in itertools.product("efd", [0.1, np.float64(0.1), np.float32(0.1)]):
        tenth = np.array([0.1], code)
        assert_same(compare(asarray(tenth), number), compare(tenth, number))
    assert compare(asarray(0.1), Fraction(1, 10)) == compare(0.1, Fraction(1, 10))


def test_bfloat16_takes_numbers_in_its_own_precision(backend):
    x = asarray([0.1, 3], "bfloat16")
    assert (x == 0.1).tolist() == [True, False] and (0.1 < x).tolist() == [False, True]  # noqa: SIM300
    y = pyblasgpu.where(x > 1, x**2, pyblasgpu.floor(x))
    assert y.dtype == x.dtype == y.sum().dtype == y.std().dtype and y.tolist() == [0, 9]


def test_a_negative_exponent_in_an_array_drops_the_fraction(backend):
    assert (asarray([2, 1, -1, -1]) ** asarray([-1, -5, -3, -2])).tolist() == [0, 1, -1, 1]


def test_the_error_functions(backend):
    a = np.linspace(-4, 9, 27)
    assert_same(pyblasgpu.erf(asarray(a)), [math.erf(v) for v in a], 4)
    assert_same(pyblasgpu.erfc(asarray(a)), [math.erfc(v) for v in a], 8)


def test_where_clip_and_round(backend):
    random = np.random.default_rng(1)
    for _ in range(120):
        shape = random_shape(random)
        c, condition = twins(random, narrower(random, shape), pick(random, "???ld"))
        (a, x), (b, y) = (twins(random, n, pick(random, REALS)) for n in (shape, c.shape))
        number = pick(random, [True, 3, 0.1, np.int16(7), np.float32(1.5)])
        for ours, theirs in [((x, y), (a, b)), ((x, number), (a, number)), ((2, number),) * 2]:
            assert_same(pyblasgpu.where(condition, *ours), np.where(c, *theirs), context=theirs)
        if a.dtype != bool:
            for ours, theirs in [((y, None), (b, None)), ((None, 300),) * 2, ((-300, 4),) * 2]:
                assert_same(x.clip(*ours), a.clip(*theirs), context=(a, theirs))
            for ours, theirs in [((y, number), (b, number)), ((1, y), (1, b)), ((number, 2),) * 2]:
                assert_same(x.clip(*ours), a.clip(*theirs), context=(a, theirs))
                np.testing.assert_array_equal(pyblasgpu.clip(a, *theirs), a.clip(*theirs))
        a, x = twins(random, shape, pick(random, "hlfdD"), odd=False)
        decimals = pick(random, [0, 0, 2, -1])
        assert_same(x.round(decimals), a.round(decimals), 2)


def test_closeness(backend):
    a, b = np.meshgrid(*[[0, 1e-9, 1, 1 + 1e-6, 1.1, np.inf, -np.inf, np.nan]] * 2)
    for options in ({}, {"equal_nan": True}, {"rtol": 0.2, "atol": 0}):
        assert_same(np.isclose(asarray(a), b, **options), np.isclose(a, b, **options))
        assert_same(np.isclose(asarray(a), 1, **options), np.isclose(a, 1, **options))
    assert pyblasgpu.allclose(asarray([1, 2]), [1, 2 + 1e-7]) is True
    assert pyblasgpu.allclose(asarray(np.uint8([1, 2])), np.uint8([1, 3])) is False


@pytest.mark.parametrize("place", [np.array, asarray], ids=["host", "device"])
def test_out_gets_numpys_result_converted_at_the_end(backend, place):
    for name, a, code in [
        ("add", np.int8([100, -100]), "l"),
        ("add", np.int8([100, -100]), "d"),
        ("add", np.array([True, False]), "b"),
        ("less", np.array([1.0, 2.0]), "f"),
        ("nextafter", np.float32([1, 2]), "d"),
        ("pow", np.array([-0.5, 2.0]), "D"),
    ] * 2:
        out = place(np.zeros(2, code))
        assert getattr(pyblasgpu, name)(place(a), place(a), out) is out
        with np.errstate(all="ignore"):
            assert_same(asarray(out), getattr(np, name)(a, a, out=np.zeros(2, code)), 2)


@pytest.mark.parametrize("code", "lf")
def test_an_operator_is_one_call_of_the_core(backend, capfd, code):
    for call in (lambda x: x**2, lambda x: x**0.5, lambda x: x**3, lambda x: x > 1, abs):
        assert len(core_calls(capfd, call, asarray([1, 4], code))[1]) == 1


def test_host_inputs_give_host_results(backend):
    a = np.array([-2, 3])
    for name, arguments in [
        ("where", (a > 0, a, 0.5)),
        ("clip", (a, 0, 1)),
        ("square", (a,)),
        ("bitwise_and", (a, 6)),
        ("add", (1, 2)),
        ("less", (np.int64(-1), np.uint64(1))),
    ]:
        result, expected = getattr(pyblasgpu, name)(*arguments), getattr(np, name)(*arguments)
        assert type(result) is type(expected)
        np.testing.assert_array_equal(result, expected, strict=True)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda x: x.__iadd__(300), OverflowError, r"a \+= b: 300 does not fit int8"),
        (lambda x: pyblasgpu.where(x > 1, x, -200), OverflowError, "where: -200 does not fit"),
        (lambda x: x.__ipow__(-1), ValueError, "an integer has no power of -1"),
        (lambda x: x.__itruediv__(2), TypeError, "a is int8, which cannot hold a float64"),
        (lambda x: x.__iand__(1.5), TypeError, "the input is float64, but must be an integer"),
        (lambda x: x < 1j, TypeError, "a < b: the input is complex128, but must be real"),
        (lambda x: pyblasgpu.nextafter(x, x), TypeError, "the result would be float16"),
        (lambda x: -(x > 1), TypeError, r"-a: the input is bool: use ~"),
        (lambda x: pyblasgpu.where(x[:2], 1, x), ValueError, r"condition has shape \(2,\) and y"),
        (lambda x: pyblasgpu.where(x, 1), ValueError, "give both x and y"),
        (lambda x: x + [x[0], x], ValueError, "b holds arrays of different shapes"),  # noqa: RUF005
    ],
)
def test_errors_name_the_cause_and_change_nothing(backend, mistake, error, message):
    x = asarray([1, 2, 3], "b")
    for _ in range(2):
        with pytest.raises(error, match=message):
            mistake(x)
    assert x.tolist() == [1, 2, 3]
