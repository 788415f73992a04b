"""What the composed functions cost, and their cases that NumPy cannot judge."""

import numpy as np
import pytest
from python.helpers import core_calls, normal
from python.producers import DLPack

import pyblasgpu as xp
from pyblasgpu import asarray
from pyblasgpu._array import copying
from pyblasgpu._core import transfer

# Each takes a matrix, and makes so many calls of the core.
WITHOUT_WAITING = {
    "concat": (lambda x: xp.concat([x, x, x]), 3),
    "stack": (lambda x: xp.stack([x, x], axis=1), 2),
    "tile": (lambda x: xp.tile(x, (2, 3, 2)), 1),
    "repeat": (lambda x: xp.repeat(x, 3, axis=1), 1),
    "roll": (lambda x: xp.roll(x, 1, axis=0), 2),
    "meshgrid": (lambda x: xp.meshgrid(x[0], x[1])[1], 2),
    "sort": (xp.sort, 1),
    "argsort": (lambda x: xp.argsort(x, axis=0), 1),
    "searchsorted": (lambda x: xp.searchsorted(x[0, :1], x), 1),
    "isin": (lambda x: xp.isin(x, x[0]), 4),
    "diff": (xp.diff, 1),
    "tril": (xp.tril, 1),
    "diag": (lambda x: xp.diag(x[0]), 2),
    "eye": (lambda x: xp.eye(len(x)), 2),
    "linspace": (lambda x: xp.linspace(0, 1, len(x)), 2),
    "vecdot": (lambda x: xp.vecdot(x, x[0]), 1),
    "tensordot": (lambda x: xp.tensordot(x, x, (0, 0)), 1),
    "einsum": (lambda x: xp.einsum("ij,kj,kl->li", x, x, x), 2),
    "vector_norm": (lambda x: xp.linalg.vector_norm(x, axis=0), 1),
    "matrix_norm": (lambda x: xp.linalg.matrix_norm(x, ord=1), 2),
    "matrix_power": (lambda x: xp.linalg.matrix_power(x, 5), 3),
}


@pytest.mark.parametrize("name", WITHOUT_WAITING)
def test_launches_and_no_transfer(backend, capfd, monkeypatch, name):
    x, (function, launches) = asarray(normal(6, 6)), WITHOUT_WAITING[name]
    monkeypatch.delattr(transfer, "copy")
    monkeypatch.delattr(copying, "ffi")  # which the other kind of download uses
    _, lines = core_calls(capfd, function, x)
    assert len(lines) == launches and all(f": {backend} " in line for line in lines), lines


def test_those_can_be_captured(gpu):
    x = xp.zeros((6, 6), np.float32)
    step = xp.capture(lambda: [function(x) for function, _ in WITHOUT_WAITING.values()])
    x[...] = normal(6, 6)
    for found, (function, _) in zip(step(), WITHOUT_WAITING.values(), strict=True):
        assert np.array_equal(found.get(), function(x).get())


@pytest.mark.parametrize(
    "view",
    [
        lambda xp, x: xp.flip(x, 1),
        lambda xp, x: xp.moveaxis(x, 0, 1),
        lambda xp, x: xp.expand_dims(x, 1),
        lambda xp, x: xp.unstack(x, axis=1)[2],
        lambda xp, x: xp.split(x, 2)[1],
        lambda xp, x: xp.atleast_2d(x[0]),
        lambda xp, x: xp.broadcast_arrays(x[0], x)[0],
        lambda xp, x: xp.diag(x, 1),
        lambda xp, x: xp.linalg.diagonal(x),
        lambda xp, x: xp.linalg.matrix_transpose(x),
    ],
)
def test_views_show_later_changes(backend, view):
    x, values = xp.zeros((4, 3)), normal(4, 3, dtype="d")
    seen = view(xp, x)
    x[...] = values
    assert np.array_equal(seen.get(), view(np, values))


def test_copies_do_not(backend):
    x = xp.zeros(3)
    copies = [xp.concat([x]), xp.block(x), xp.tile(x, 1), xp.repeat(x, 1), xp.roll(x, 0)]
    copies += xp.sort(x), *xp.meshgrid(x), xp.linalg.matrix_power(x[None, :1], 1)
    x[...] = 1
    assert not any(y.get().any() for y in copies)


@pytest.mark.parametrize("dtype", "bfD")
def test_a_descending_sort_is_stable(backend, dtype):
    values = np.array([1, 3, 1, -2, 3, 0], dtype)
    assert xp.argsort(asarray(values), descending=True).get().tolist() == [1, 4, 0, 2, 5, 3]
    assert xp.sort(asarray(values), descending=True).get().tolist() == [3, 3, 1, 1, 0, -2]


def test_long_arrays(backend):
    values = np.random.default_rng(0).integers(0, 5000, 70_000)
    for found, wanted in zip(xp.unique_all(values), np.unique(values, 1, 1, 1), strict=True):
        assert np.array_equal(found.get(), wanted)
    assert np.array_equal(xp.repeat(values, values % 3).get(), np.repeat(values, values % 3))


def test_integers_beyond_doubles_stay_exact(backend):
    values = asarray([2**62 + 1, 2**62, 2**62 + 1])
    assert xp.unique_values(values).get().tolist() == [2**62, 2**62 + 1]
    assert xp.isin(values, [2**62]).get().tolist() == [False, True, False]
    assert xp.isin(np.array([2**62, 2**62 + 2, 2**64 - 1], "L"), [-1, 2**62]).get().tolist() == [
        1,
        0,
        0,
    ]
    assert xp.vecdot(values[:2], asarray([1, -1])).item() == 1


@pytest.mark.parametrize("value", [7, np.array([1, 2]), np.arange(9.0)])
def test_fill_diagonal(backend, value):
    x, wanted = xp.zeros((5, 3)), np.zeros((5, 3))
    xp.fill_diagonal(x, value)
    np.fill_diagonal(wanted, value)
    assert np.array_equal(x.get(), wanted)


def test_host_data_and_other_libraries_arrays_mix():
    values = np.array([3.0, 1.0])
    with xp.options(backend="cpu"):
        x = asarray(values)
        joined = xp.hstack([x, 5, [6], DLPack(values), x[0]])
        assert joined.get().tolist() == [3, 1, 5, 6, 3, 1, 3]
        assert xp.vecdot(values, DLPack(values)).item() == xp.vecdot(x, values).item() == 10
        assert np.concatenate([x, values]).get().tolist() == [3, 1, 3, 1]


@pytest.mark.parametrize(
    ("wrong", "error", "message"),
    [
        (lambda x: xp.concat([x, x[0]]), ValueError, r"array 1 has shape \(3,\)"),
        (lambda x: xp.concat(y for y in x), TypeError, "concat: arrays must be a sequence"),
        (lambda x: xp.concat([x], dtype=int), TypeError, "cannot hold float64"),
        (lambda x: xp.block([(x, x)]), TypeError, "only lists"),
        (lambda x: xp.repeat(x, 1.5), TypeError, "must hold integers"),
        (lambda x: xp.roll(x, 0.5), TypeError, "roll: shift must be an integer"),
        (lambda x: xp.tile(x, -1), ValueError, "tile: reps is -1"),
        (lambda x: xp.sort(x, kind="bubble"), ValueError, "kind is 'bubble'"),
        (lambda x: xp.searchsorted(x, 1), ValueError, "must be a vector"),
        (lambda x: xp.searchsorted(x[0], 1j), TypeError, "must be real"),
        (lambda x: xp.searchsorted(x[0], 1, sorter=[0, 1, 3]), IndexError, "3"),
        (lambda x: xp.bincount(x[0]), TypeError, "must hold integers"),
        (lambda x: xp.tril(x[0, 0]), ValueError, "tril: x has no dimensions"),
        (lambda x: xp.fill_diagonal(np.eye(2), 0), TypeError, "must be an Array"),
        (lambda x: xp.einsum("i1", x), ValueError, "only letters"),
        (lambda x: xp.einsum("ij,jk", x), ValueError, "there are 1 operands"),
        (lambda x: xp.einsum("ij,jk", x, x), ValueError, "do not fit"),
        (lambda x: xp.cross(x, x, axis=0), ValueError, "length 2, but must have 3"),
    ],
)
def test_errors_name_the_cause(backend, wrong, error, message):
    with pytest.raises(error, match=message):
        wrong(xp.ones((2, 3)))
