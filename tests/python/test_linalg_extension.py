"""The array API's linalg beyond the solvers, against NumPy, and its round trips."""

import warnings

import numpy as np
import pytest
from numpy.linalg import LinAlgError
from python.drawn_calls import FLOATS, call, check_calls
from python.helpers import core_calls, normal
from python.linalg_checks import TYPES, adjoint, assert_close, definite, with_singular_values

import pyblasgpu
from pyblasgpu import Array, RoundTripWarning, asarray, linalg
from pyblasgpu._core import warning
from pyblasgpu.linalg import _round_trip

pytestmark = pytest.mark.filterwarnings("ignore::pyblasgpu.RoundTripWarning")

NUMBERS = f"il{FLOATS}"
VECTOR_ORDERS = [0, 1, 2, 3, 0.5, -1, np.inf, -np.inf]
MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf]


def matrices(draw, square=False, shortest=0):
    """Well conditioned, and rarely of a wrong shape."""
    m, n = draw.randint(shortest, 9), draw.randint(shortest, 4)
    sides = (n, n + draw.rarely()) if square else draw.choice([(m, n), (n, m)])
    x = draw.normal((*draw.shape(0, 2, shortest), *sides), NUMBERS)
    return x.ravel() if draw.rarely() else x + 30 * np.eye(*sides, dtype=x.dtype)


def norm(draw):
    x = draw.normal(draw.shape(0, 3), NUMBERS)
    axis = draw.choice([None, draw.axis(x.ndim), tuple(draw.sample(range(x.ndim), min(x.ndim, 2)))])
    rank = x.ndim if axis is None else np.size(axis)
    orders = MATRIX_ORDERS if (rank == 2) != draw.rarely() else VECTOR_ORDERS
    return call(x, draw.choice([None, *orders]), axis if x.ndim else None, draw.flag())


def vector_norm(draw):
    x = draw.normal(draw.shape(1), NUMBERS)
    return call(x, axis=draw.axes(x.ndim), keepdims=draw.flag(), ord=draw.choice(VECTOR_ORDERS))


def matrix_rank(draw):
    batch, m, n, k = draw.shape(0, 1, 1), *(draw.randint(1, 8) for _ in range(3))
    dtype = draw.choice(NUMBERS)
    x = draw.array((*batch, m, k), dtype) @ draw.array((k, n), dtype)
    limits = [{}, {"tol": 2.345}, {"rtol": 0.321}, {"rtol": np.full(batch, 0.321)}]
    return call(x.ravel() if draw.rarely() else x, **draw.choice(limits))


CALLS = {
    "cond": lambda draw: call(
        matrices(draw, draw.random() < 0.8, 1), draw.choice([None, *MATRIX_ORDERS])
    ),
    "diagonal": lambda draw: call(matrices(draw), offset=draw.randint(-3, 3)),
    "eig": lambda draw: call(matrices(draw, True)),
    "eigh": lambda draw: call(matrices(draw, True), draw.choice("LLLUUUX")),
    "eigvals": lambda draw: call(matrices(draw, True)),
    "eigvalsh": lambda draw: call(matrices(draw, True), UPLO=draw.choice("LU")),
    "matrix_norm": lambda draw: call(
        matrices(draw), keepdims=draw.flag(), ord=draw.choice(MATRIX_ORDERS)
    ),
    "matrix_power": lambda draw: call(
        matrices(draw, True), 0.5 if draw.rarely() else draw.randint(-3, 7)
    ),
    "matrix_rank": matrix_rank,
    "matrix_transpose": lambda draw: call(matrices(draw)),
    "norm": norm,
    "outer": lambda draw: call(*(draw.array(draw.shape(1, 1 + draw.rarely())) for _ in "ab")),
    "pinv": lambda draw: call(matrices(draw, shortest=1), rtol=draw.choice([1e-6, 0.9])),
    "svd": lambda draw: call(matrices(draw), draw.flag(), draw.flag()),
    "svdvals": lambda draw: call(matrices(draw)),
    "trace": lambda draw: call(
        matrices(draw), offset=draw.randint(-3, 3), dtype=draw.choice([None, "D"])
    ),
    "vector_norm": vector_norm,
}


@pytest.mark.parametrize("is_host", [False, True], ids=["device", "host"])
@pytest.mark.parametrize("name", CALLS)
def test_against_numpy(backend, name, is_host):
    units = 0 if name.startswith("eig") else 2000 if name == "svd" else 100
    place = "host" if is_host else backend
    check_calls(getattr(linalg, name), getattr(np.linalg, name), CALLS[name], place, units)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("shape", [(300, 7), (7, 300), (2, 600, 30)])
def test_a_thin_svd_downloads_only_a_triangle(backend, capfd, monkeypatch, shape, dtype):
    values, get, downloaded = normal(*shape, dtype=dtype), Array.get, []
    a, k = asarray(values), min(shape[-2:])
    with monkeypatch.context() as patch:
        patch.setattr(Array, "get", lambda x: (downloaded.append(x.shape), get(x))[1])
        factors, lines = core_calls(capfd, linalg.svd, a, False)
        alone = linalg.svdvals(a)
    assert downloaded == [(*shape[:-2], k, k)] * 2 and any("geqrf" in line for line in lines)
    u, s, vh = (x.get() for x in factors)
    assert_close((u * s[..., None, :]) @ vh, values, 50)
    for gram in (adjoint(u) @ u, vh @ adjoint(vh)):
        assert_close(gram, np.broadcast_to(np.eye(k, dtype=dtype), gram.shape), 50)
    for found in (s, alone.get()):
        assert_close(found, np.linalg.svdvals(values), 50)


@pytest.mark.parametrize("dtype", "fD")
def test_a_deficient_rank(backend, dtype):
    a = with_singular_values(40, 6, [5, 1, 0.01], dtype)
    assert linalg.matrix_rank(asarray(a)).item() == 3
    assert_close(linalg.pinv(asarray(a)).get(), np.linalg.pinv(a, 1e-4), 1e4)
    assert not linalg.pinv(asarray(0 * a)).get().any()
    gram = a @ adjoint(a)
    assert_close(linalg.pinv(asarray(gram), 1e-2, True).get(), np.linalg.pinv(gram, 1e-2, True))


@pytest.mark.parametrize("order", [None, 1, "fro", "nuc"])
def test_the_condition_of_a_singular_matrix_is_infinite(where, order):
    stack = np.array([np.eye(2), np.zeros((2, 2)), np.diag([1, 0])])
    wanted = np.array([np.linalg.cond(stack[0], order), np.inf, np.inf])
    assert_close(where.get(linalg.cond(where.put(stack), order)), wanted)


@pytest.mark.parametrize("shape", [(3, 3), (9, 3)])
def test_nan_raises_as_in_numpy(backend, shape):
    with pytest.raises(LinAlgError, match="did not converge"):
        linalg.svd(pyblasgpu.full(shape, np.nan))


ROUND_TRIPS = {
    **{name: getattr(linalg, name) for name in CALLS if name.startswith(("eig", "svd"))},
    **{name: getattr(linalg, name) for name in ("pinv", "matrix_rank", "cond")},
    "norm": lambda a: linalg.norm(a, 2),
    "matrix_norm": lambda a: linalg.matrix_norm(a, ord="nuc"),
}


def test_a_round_trip_is_announced_once_for_each_function(backend, monkeypatch):
    monkeypatch.setattr(warning, "_round_trips", set())
    a = definite(4, 4)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for function in ROUND_TRIPS.values():
            function(a)
        linalg.norm(asarray(a), 1), linalg.cond(asarray(a), 1)
        assert not caught
        for function in [*ROUND_TRIPS.values()] * 2:
            function(asarray(a))
    assert [str(x.message).split()[0] for x in caught] == [f"linalg.{x}" for x in ROUND_TRIPS]
    assert {(x.category, x.filename) for x in caught} == {(RoundTripWarning, __file__)}


def test_a_filter_can_forbid_round_trips(backend, monkeypatch):
    monkeypatch.setattr(warning, "_round_trips", set())
    for _ in range(2):
        with warnings.catch_warnings(), pytest.raises(RoundTripWarning):
            warnings.simplefilter("error", RoundTripWarning)
            linalg.eigh(pyblasgpu.eye(2))


@pytest.mark.parametrize("name", ROUND_TRIPS)
def test_a_round_trip_cannot_be_captured(backend, monkeypatch, name):
    a = pyblasgpu.eye(3)
    if backend != "cuda":
        monkeypatch.setattr(_round_trip, "is_capturing", lambda: True)
    with pytest.raises(ValueError, match=f"^{name} is computed on the host"):
        pyblasgpu.capture(ROUND_TRIPS[name], a)()
