"""Types, constructors and shapes of the array API namespace, against NumPy."""

import builtins
import functools
import itertools
import math

import numpy as np
import pytest
from python.helpers import core_calls
from python.producers import CudaInterface, DLPack
from python.twins import (
    CODES,
    assert_agree,
    assert_same,
    needs_new_numpy,
    pick,
    random_shape,
    twins,
)

import pyblasgpu as xp
from pyblasgpu import asarray

pytestmark = needs_new_numpy

KINDS = ["bool", "signed integer", "unsigned integer", "integral", "real floating", "numeric"]


def test_an_array_names_its_namespace(backend):
    x, facts = xp.ones(1), xp.__array_namespace_info__()
    assert x.__array_namespace__() is x.__array_namespace__(api_version="2023.12") is xp
    assert xp.__array_api_version__ == "2024.12"
    assert facts.default_device() == x.device and {"cpu", x.device} <= set(facts.devices())
    theirs = np.__array_namespace_info__()
    assert facts.capabilities() == theirs.capabilities()
    assert facts.default_dtypes(device=x.device) == theirs.default_dtypes()
    for kind in (None, *KINDS, ("bool", "complex floating")):
        assert facts.dtypes(kind=kind) == theirs.dtypes(kind=kind)
    assert all(getattr(xp, name) == dtype for name, dtype in facts.dtypes().items())


def test_a_star_import_leaves_pythons_own_names():
    names = {}
    exec("from pyblasgpu import *", names)
    assert "mean" in names and not names.keys() & set(dir(builtins))


def test_questions_about_types(backend):
    types = list(map(np.dtype, CODES))
    for first, second in itertools.product(types, repeat=2):
        assert xp.result_type(xp.empty(0, first), second) == np.result_type(first, second)
        assert xp.can_cast(first, second) is np.can_cast(first, second)
    for three in itertools.product("bBHefF", repeat=3):
        assert xp.result_type(*three) == np.result_type(*three)
    for dtype in types:
        for number in (True, 1, 1.0, 1j):
            assert xp.result_type(number, dtype) == np.result_type(number, dtype)
        for kind in (*KINDS, np.int8, ("complex floating", np.bool_)):
            assert xp.isdtype(dtype, kind) is np.isdtype(dtype, kind)
    for code, field in itertools.product("efdFD", xp.finfo(float)._fields):
        assert getattr(xp.finfo(xp.empty(0, code)), field) == getattr(np.finfo(code), field)
    assert xp.iinfo(xp.empty(0, "h")).min == -(2**15)
    half = xp.finfo("bfloat16")
    edges = asarray([half.max, 1 + half.eps, 1 + half.eps / 4], "bfloat16")
    assert edges.tolist() == [half.max, 1 + half.eps, 1] and xp.isinf(edges * 1.005)[0]


def test_conversions_between_all_types_stay_on_the_device(backend, capfd):
    random = np.random.default_rng(0)
    for first, second in itertools.product(CODES, repeat=2):
        if first not in "FD" or second in "FD?":
            a, x = twins(random, (3, 4), first, odd=first not in "efd" or second in "?efdFD")
            if first in "efd" and second in "BHIL":
                a, x = abs(a), abs(x)
            _, calls = core_calls(capfd, xp.astype, x, second)
            assert_agree(functools.partial(x.astype, second), functools.partial(a.astype, second))
            assert len(calls) == 1 and backend in calls[0]


@pytest.mark.parametrize("dtype", [None, *"?bLefD"])
def test_constructors(backend, dtype):
    a = np.asfortranarray(np.int16([[1, 2, 3], [4, 5, 6]]))
    for name, arguments in [
        *[(name, [shape]) for name in ("zeros", "ones") for shape in (3, (), (2, 0))],
        *[("full", [(2, 3), value]) for value in (True, 7, 2.5, np.float32(3), [1, 0, 1])],
        *[(name, [a]) for name in ("zeros_like", "ones_like", "asarray", "array")],
        *[("asarray", [value]) for value in (True, 100, 2.5, np.int8(3))],
        ("full_like", [a, 2.5]),
    ]:
        ours = [asarray(x) if x is a else x for x in arguments]
        result, expected = (
            getattr(xp, name)(*ours, dtype=dtype),
            getattr(np, name)(*arguments, dtype),
        )
        assert_same(result, expected, context=(name, arguments))
        assert result.strides == expected.strides or not expected.size


@pytest.mark.parametrize(
    "arguments",
    [
        (5,),
        (0,),
        (3, -4, -2),
        (4, 2),
        (2.5,),
        (0.1, 1, 0.1),
        (1, 0, -0.3),
        (2**62, 2**62 + 5),
        (2**62, -(2**62), -(2**60)),
        (0.5, 9, 1.75, "l"),
        (250, 255, 2, "B"),
        (0, 9, 2, "F"),
        (0, 1, 0),
        (0, math.inf),
    ],
    ids=str,
)
def test_arange(backend, arguments):
    assert_agree(lambda: xp.arange(*arguments), lambda: np.arange(*arguments))


def test_copies_are_made_only_where_asked_for_or_needed(backend):
    a = np.arange(3.0)
    x = asarray(a)
    assert asarray(x, float, device=x.device, copy=False) is x.to_device(x.device) is x
    assert xp.astype(x, float, copy=False) is x
    for twin in (asarray(x, copy=True), xp.array(x), xp.astype(x, float), xp.from_dlpack(a)):
        twin += 1
    xp.from_dlpack(DLPack(a), copy=True).fill(7)
    assert x.tolist() == a.tolist() == [0, 1, 2]
    if backend == "cpu":
        xp.reshape(CudaInterface(a), (3, 1))[0] = xp.from_dlpack(DLPack(a), copy=False)[2]
        assert a[0] == 2


def test_an_array_moves_to_the_host_and_back(backend):
    a = np.arange(6.0).reshape(2, 3) * 1j
    x = asarray(a)
    on_host = x.H[::2].to_device("cpu")
    assert (
        on_host.device == xp.zeros_like(on_host).device == xp.ones(1, device="cpu").device == "cpu"
    )
    assert_same(on_host.to_device(x.device), a.conj().T[::2])


def test_a_list_of_arrays_is_put_together_on_the_device(backend):
    x = asarray([1, 2], "h")
    assert_same(asarray([[x[1], 0.5], x]), [[2, 0.5], [1, 2]])
    assert_same(asarray((x.sum(), x.max()), "f"), np.float32([3, 2]))


def test_an_integer_of_no_dimensions_is_an_index(backend):
    two = asarray([1, 1]).sum()
    assert "abc"[two] == "c" and np.arange(5)[two:].tolist() == [2, 3, 4]
    assert xp.zeros((two, 1)).shape == (2, 1) and xp.arange(two).tolist() == [0, 1]
    assert round(two / 3, 2) == 0.67 and round(two / 3) == 1


def other_shape(random, size):
    lengths = []
    while size > 1 and random.random() < 0.8:
        lengths.append(pick(random, [n for n in range(1, size + 1) if size % n == 0]))
        size //= lengths[-1]
    return tuple(random.permutation([*lengths, pick(random, [size, size, -1, size + 1])]).tolist())


def test_new_shapes_are_views_just_where_numpys_are(backend):
    random = np.random.default_rng(0)
    for _ in range(200):
        a, x = twins(random, random_shape(random), pick(random, "bD"))
        axes, order = random.integers(-a.ndim, a.ndim + 1, 2).tolist(), pick(random, "CCF")
        for name, arguments in [
            ("reshape", (other_shape(random, a.size), order)),
            ("ravel", (order,)),
            ("permute_dims", (random.permutation(a.ndim).tolist(),)),
            ("matrix_transpose", ()),
            ("swapaxes", axes),
            ("squeeze", (pick(random, [None, axes[0]]) if a.ndim else None,)),
            ("broadcast_to", (random_shape(random, 2) + a.shape[random.integers(2) :],)),
            ("diagonal", (int(random.integers(-3, 4)), *axes)),
        ]:
            ours = functools.partial(getattr(xp, name), x, *arguments)
            theirs = functools.partial(getattr(np, name), a, *arguments)
            if assert_agree(ours, theirs, context=(name, a.shape, arguments)) and theirs().size:
                assert (ours()._owner is x._owner) == np.may_share_memory(theirs(), a), name


def test_methods_take_numpys_arguments(backend):
    a = np.arange(24.0).reshape(2, 3, 4)
    for call in [
        lambda v: v.reshape(6, -1),
        lambda v: v.reshape((4, 6), order="F"),
        lambda v: v.transpose(),
        lambda v: v.transpose(1, 0, 2),
        lambda v: v.transpose((2, 0, 1)),
        lambda v: v.flatten("F"),
        lambda v: v[0].dot(v[1].T),
        lambda v: v.sum(1, keepdims=True).squeeze().cumsum(0),
        lambda v: v.argmin(axis=-1),
        lambda v: (v * 1j).conjugate(),
        lambda v: (-v).argsort(1).repeat(2, 0),
        lambda v: v[0, 1].searchsorted(v, "right"),
    ]:
        assert_same(call(asarray(a)), call(a))
    x = asarray(a)
    x.flatten().fill(0)
    np.copy(x).fill(0)
    x[:, ::-1].sort(1)
    a[:, ::-1].sort(1)
    assert x.tolist() == a.tolist() and x.itemsize == 8


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda x: x.reshape(4), ValueError, r"x has shape \(2, 3\), whose elements cannot fill"),
        (lambda x: x.reshape(-1, -1), ValueError, "cannot fill"),
        (lambda x: x.T.reshape(6, copy=False), ValueError, "no view of x has shape"),
        (lambda x: x.transpose(0), ValueError, "axes is 0, but x has 2 dimensions"),
        (lambda x: x.squeeze(0), ValueError, "axis 0 is not of length 1"),
        (lambda x: xp.broadcast_to(x, 3), ValueError, r"does not broadcast to \(3,\)"),
        (lambda x: asarray([1], copy=False), ValueError, "asarray: copy is False"),
        (lambda x: asarray(x, "f", copy=False), ValueError, "asarray: copy is False"),
        (lambda x: xp.from_dlpack(np.ones(1), copy=False), BufferError, "copy is False"),
        (lambda x: xp.from_dlpack([1]), AttributeError, "list, which has no __dlpack__"),
        (lambda x: xp.ones(1, device="gpu"), ValueError, "ones: device is 'gpu', but must be"),
        (lambda x: x.to_device("cuda:999"), (ValueError, xp.BlasGpuError), "GPU|device|CUDA"),
        (lambda x: xp.full(1, 300, "b"), OverflowError, "does not fit int8"),
        (lambda x: xp.arange(1j), TypeError, "must be real numbers"),
        (lambda x: "ab"[x[0, 0]], TypeError, "only an Array of integers with no dimensions"),
        (lambda x: xp.isdtype(x.dtype, "whole"), ValueError, "isdtype: kind is 'whole'"),
        (lambda x: xp.finfo(int), ValueError, "int64 is not a float"),
        (lambda x: x.__array_namespace__(api_version="1"), ValueError, "api_version is '1'"),
    ],
)
def test_errors_name_the_cause(backend, mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(xp.ones((2, 3)))
