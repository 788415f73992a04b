"""Indexing and assignment with integer arrays and masks, against NumPy on seeded keys."""

import functools
import operator

import numpy as np
import pytest
from python.helpers import core_calls
from python.producers import CudaInterface
from python.storage import unaligned
from python.twins import (
    CODES,
    assert_agree,
    assert_same,
    narrower,
    needs_new_numpy,
    pick,
    random_shape,
    random_values,
    twins,
)

import pyblasgpu
from pyblasgpu import Array, asarray, capture, last_kernel, zeros

pytestmark = needs_new_numpy


def random_key(random, shape):
    """Has any mix of indices, of which a few are out of range."""
    key, axis, common = [], 0, random_shape(random, 2)
    while axis < len(shape) and random.random() < 0.9:
        n, kind = shape[axis], pick(random, "iiiimmssnneb.")
        if kind in "in":
            lengths = narrower(random, common) if kind == "i" else ()
            values = random.integers(-n, max(n + (random.random() < 0.1), 1), lengths)
            key.append(np.asarray(values, pick(random, "llib")) if kind == "i" else int(values))
        elif kind == "m":
            key.append(random.random(shape[axis : axis + random.integers(1, 4)]) < 0.5)
            axis += key[-1].ndim - 1
        elif kind == "s":
            key.append(pick(random, [slice(None), slice(1, None), slice(None, None, -2)]))
        elif kind == ".":
            if not any(index is ... for index in key):
                key.append(...)
                axis = random.integers(axis, len(shape) + 1)
                if axis == len(shape):
                    break
        else:
            key.append(None if kind == "e" else pick(random, [True, True, np.array(True), False]))
        axis += kind in "inms"
    return tuple(key)


def placed(random, key):
    def place(index):
        as_list = np.ndarray.tolist if index.size and index.ndim else np.asarray
        return pick(random, [asarray, asarray, np.asarray, as_list])(index)

    return tuple(place(x) if type(x) is np.ndarray else x for x in key)


@pytest.mark.parametrize("seed", range(6))
def test_random_keys_read_and_write(backend, seed):
    random, answers = np.random.default_rng(seed), 0
    for _ in range(150):
        a, x = twins(random, random_shape(random), pick(random, CODES))
        key = random_key(random, a.shape)
        if any(np.size(i) == 0 and i.dtype == bool for i in key) and any(i is ... for i in key):
            continue  # it may be on another axis than it was made for, which NumPy lets pass
        ours, context = placed(random, key), (a.shape, a.strides, key)
        getters = (functools.partial(operator.getitem, *pair) for pair in [(x, ours), (a, key)])
        if not assert_agree(*getters, context=context):
            with pytest.raises(IndexError):
                x[ours] = 1
            assert_same(x, a)
            continue
        shape = pick(random, [(), a[key].shape, narrower(random, a[key].shape)])
        values = random_values(random, shape, pick(random, [a.dtype, a.dtype, "?", "B"]))
        x[ours] = pick(random, [asarray, np.asarray])(values)
        # NumPy does not say which of equal indices wins, but in C order it is the last.
        places = np.arange(a.size).reshape(a.shape)[key]
        for place, value in np.broadcast(places, values.astype(a.dtype)):
            a.flat[place] = value
        assert_same(x, a, context=context)
        answers += 1
    assert answers > 80 and last_kernel().startswith(backend)


def test_a_selection_is_a_copy_but_one_element_is_a_view(backend):
    x = asarray([[1, 5], [7, 2]])
    for copy in (x[[0]], x[x > 0], x.take(asarray(0), 0)):
        copy[...] = 0
    x[x[:, 0].argmax()][1] = 9
    x[0, 0][...] = 3
    assert x.tolist() == [[3, 5], [7, 9]]


def test_updates_overlaps_and_conjugates(backend):
    a = np.arange(12.0).reshape(3, 4) * (1 + 2j)
    x = asarray(a)
    for y in (a, x):
        y[y.real > 4] += 1
        y[[2, 0, 1]] = y
        y[:, [0, 0]] *= 2
        y[[0]] = [[[1, 2, 3, 4]]]
        y[1] = y[2:]
    assert_same(x, a)
    assert_same(x.H[[3, 1]], a.conj().T[[3, 1]])
    x[[0, 1, 2], 0] = x.H[1]
    assert_same(x[:, 0], a[:, 1].conj())
    order = asarray([2, 0, 1])
    order[order] = asarray([0, 1, 2])
    assert order.tolist() == [1, 2, 0]


@pytest.mark.parametrize("value", [2**62 + 1, 2.9, np.float32(-3), True])
def test_a_number_is_put_through_a_mask_by_one_call(backend, capfd, value):
    a = np.array([[2**62 + 3, -1], [-5, 2**62 + 5]])
    for key in (a < 0, a[0] < 0):
        x, expected = asarray(a), a.copy()
        expected[key] = value
        _, calls = core_calls(capfd, x.__setitem__, asarray(key), value)
        assert len(calls) == 1
        assert_same(x, expected)


def test_a_graph_records_whatever_does_not_need_a_count(backend):
    def compute(x, order):
        x[x < 0] = 0
        x[order, 0] = x[order[::-1], order]
        best = x[x.sum(1).argmax()]
        return x[order], np.where(x > 2, x.var(0), best).cumsum(1), x.reshape(-1) // 2

    a, order = np.zeros((3, 3)), np.array([2, 0, 1])
    x = asarray(a)
    step = capture(compute, x, asarray(order))
    for seed in (0, 1):
        x[...] = a[...] = 3 * np.random.default_rng(seed).standard_normal((3, 3))
        assert_same(step(), compute(a, order), 8, 1)


def test_nonzero_and_the_takes(backend):
    random = np.random.default_rng(0)
    for _ in range(80):
        a, x = twins(random, (pick(random, [1, 4]), *random_shape(random, 2)), pick(random, CODES))
        a[random.random(a.shape) < 0.4] = 0
        x[...] = a
        assert_same(x.nonzero(), a.nonzero())
        assert_same(pyblasgpu.where(x), np.where(a))
        assert_same(pyblasgpu.flatnonzero(x), np.flatnonzero(a))
        if not a.size:
            continue
        axis = int(random.integers(-a.ndim, a.ndim))
        shape = [pick(random, [n, 1]) if n > 1 else 3 for n in a.shape]
        shape[axis], n = 2, a.shape[axis]
        indices = random.integers(-n, n + (random.random() < 0.2), shape)
        given = pick(random, [asarray, np.asarray])(indices)
        for name, along in [("take", axis), ("take", None), ("take_along_axis", axis)]:
            ours = functools.partial(getattr(pyblasgpu, name), x, given, axis=along)
            assert_agree(ours, functools.partial(getattr(np, name), a, indices, axis=along))


def test_other_libraries_arrays_serve_as_keys_and_values(backend):
    x = zeros(4)
    x[CudaInterface(unaligned(np.array([3, 1])))] = CudaInterface(unaligned(np.array([5.0, 6.0])))
    assert x[CudaInterface(np.array([False, True, True, True]))].tolist() == [6, 0, 5]
    assert type(x[[]]) is Array and x[[]].shape == (0,) and x[range(1, 2)].tolist() == [6]


def put(key, value=0):
    return lambda x: x.__setitem__(key(x) if callable(key) else key, value)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (put([0, 2]), IndexError, "index 2 is out of bounds for axis 0 of length 2"),
        (put(lambda x: (0, asarray([0, -4]))), IndexError, "index -4 is out of bounds for axis 1"),
        (put(lambda x: (asarray([0]), asarray([3]))), IndexError, "index 3 is out of bounds"),
        (put(([0, 1], [0, 1, 2])), IndexError, r"shapes \(2,\) and \(3,\), which do not broadcast"),
        (put(lambda x: x[0] > 0), IndexError, r"a mask has shape \(3,\), but from axis 0"),
        (put(lambda x: x), IndexError, "arrays of integers or bools as indices, not float64"),
        (put("text"), IndexError, "as indices, not str"),
        (put(([0], [0], [0])), IndexError, "there are 3 indices, but the Array has 2"),
        (put(lambda x: x > 0, [1, 2]), ValueError, r"a has shape \(6,\) and b has shape \(2,\)"),
        (put(lambda x: x > 0, 1j), TypeError, "a is float64, which cannot hold complex128"),
        (put([0], 1j), TypeError, "a is float64, which cannot hold complex128"),
        (lambda x: put([0])(pyblasgpu.broadcast_to(x, (2, 3))), ValueError, "a is read-only"),
        (lambda x: x.take([0.5]), TypeError, "take: indices is float64, but must hold integers"),
        (lambda x: pyblasgpu.take_along_axis(x, [0]), ValueError, "one number of dimensions"),
        (lambda x: x[0, 0].nonzero(), ValueError, "nonzero: x has no dimensions"),
    ],
)
def test_errors_name_the_cause_and_change_nothing(backend, mistake, error, message):
    x = pyblasgpu.ones((2, 3))
    with pytest.raises(error, match=message):
        mistake(x)
    assert (x.get() == 1).all()
