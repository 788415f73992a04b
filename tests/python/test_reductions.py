"""Reductions and running totals, against NumPy on seeded operands."""

import functools

import numpy as np
import pytest
from python.twins import (
    CODES,
    REALS,
    assert_agree,
    assert_same,
    needs_new_numpy,
    pick,
    random_shape,
    twins,
)

import pyblasgpu
from pyblasgpu import asarray, last_kernel, zeros

pytestmark = needs_new_numpy

CHOOSING = ["max", "min", "argmax", "argmin"]
TESTING = ["any", "all", "count_nonzero"]
ADDING = ["sum", "prod", "mean", "var", "std"]
RUNNING = ["cumulative_sum", "cumulative_prod", "cumsum", "cumprod"]


def random_axis(random, ndim, several):
    if random.random() < 0.2 or not ndim:
        return None
    if several and random.random() < 0.5:
        axes = random.permutation(ndim)[: random.integers(ndim + 1)]
        return tuple(int(axis) - ndim * pick(random, [0, 1]) for axis in axes)
    return int(random.integers(-ndim, ndim + 1))  # the last is out of range


def in_doubles(function, a, **options):
    """NumPy's result and type, without the roundings of a short float's partial totals."""
    result = function(a, **options)
    if result.dtype.kind not in "fc":
        return result
    wide = function(a.astype("D" if a.dtype.kind == "c" else "d"), **{**options, "dtype": None})
    return wide.astype(result.dtype)


@pytest.mark.parametrize("name", CHOOSING + TESTING + ADDING + RUNNING)
def test_any_type_view_and_axes(backend, name):
    random, answers = np.random.default_rng(list(name.encode())), 0
    for _ in range(120):
        code = pick(random, REALS if name in CHOOSING else CODES)
        is_odd = name in CHOOSING + TESTING or ("sum" in name and code not in "FD")
        a, x = twins(random, random_shape(random, 3 if "prod" in name else 4), code, is_odd)
        options = {"axis": random_axis(random, a.ndim, name[:3] not in ("arg", "cum"))}
        if name not in RUNNING:
            options["keepdims"] = pick(random, [False, True])
        if name in ("var", "std"):
            options[pick(random, ["ddof", "correction"])] = pick(random, [0, 1, 0.5])
        elif name in ADDING + RUNNING and name != "mean" and code in "?bhl":
            options["dtype"] = pick(random, [None, None, "b", "L", "?"])
        if name.startswith("cumulative"):
            options["include_initial"] = pick(random, [False, True])
        theirs = functools.partial(getattr(np, name), a, **options)
        if name in ADDING + RUNNING:
            theirs = functools.partial(in_doubles, getattr(np, name), a, **options)
        ours = functools.partial(getattr(pyblasgpu, name), x, **options)
        limits = (64, 0) if "prod" in name else (8, 8 * (code in "dD") + 1)
        for _ in range(2):  # the second call is of a familiar form
            answers += assert_agree(ours, theirs, *limits, (a, options))
    assert answers > 100 and last_kernel().startswith(backend)


def test_a_large_mean_costs_the_variance_no_accuracy(backend):
    a = (1e4 + np.random.default_rng(0).standard_normal((3, 50_000))).astype("f")
    assert_same(asarray(a).var(1), a.astype("d").var(1).astype("f"), 8)
    halves = np.float16([-200, 200] * 50)  # whose squares add up to more than the type holds
    assert_same(asarray(halves).std(), np.float16(200))


def test_a_conjugated_view_is_read_where_it_lies(backend):
    a, x = twins(np.random.default_rng(0), (3, 4), "D")
    for name in ADDING + RUNNING[2:]:
        assert_same(getattr(x.H, name)(1), getattr(a.conj().T, name)(1), 16, 1)


def test_dtype_converts_the_terms_first_and_out_gets_the_result(backend):
    a = np.array([[0.6, 1.7], [2.8, -0.9]])
    x, out = asarray(a), zeros(2, "f")
    assert_same(x.sum(dtype=int), a.sum(dtype=int))
    assert_same(x.astype("f").mean(0, "d"), a.astype("f").mean(0, "d"))
    assert x.max(1, out) is out
    assert_same(out, np.float32([1.7, 2.8]))
    assert_same(x.trace(-1), a.trace(-1))


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda x: x.sum(2), IndexError, "sum: axis 2 is out of bounds"),
        (lambda x: x.sum((0, -2)), ValueError, r"sum: the axes \(0, -2\) repeat one"),
        (lambda x: (x.sum(1), x.sum(1.0)), TypeError, "sum: an axis must be an integer, not 1.0"),
        (lambda x: x.argmax((0, 1)), TypeError, "argmax: axis must be an integer or None"),
        (lambda x: x[:0].min(0), ValueError, r"min: x has shape \(0, 3\), so there is no element"),
        (lambda x: (1j * x).max(), TypeError, "max: x is complex128, but must be real"),
        (lambda x: x.sum(0, out=x), ValueError, r"sum: out has shape \(2, 3\), but the result"),
        (lambda x: x.var(ddof=1, correction=1), ValueError, "either ddof or correction"),
        (lambda x: x.prod(dtype=str), TypeError, "prod: dtype must be numeric"),
        (pyblasgpu.cumulative_sum, ValueError, "x has 2 dimensions, so it needs an axis"),
    ],
)
def test_errors_name_the_cause_and_change_nothing(backend, mistake, error, message):
    x = pyblasgpu.ones((2, 3))
    with pytest.raises(error, match=message):
        mistake(x)
    assert (x.get() == 1).all()
