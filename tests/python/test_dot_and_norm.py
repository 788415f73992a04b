"""dot, vdot and norm, against NumPy in a higher precision."""

import itertools

import numpy as np
import pytest
from python.helpers import NUMPY_TYPES, integers, normal, traced, type_named
from python.producers import CudaInterface, DLPack
from python.storage import STORAGE

import pyblasgpu
from pyblasgpu import Array, asarray, dot, last_kernel, norm, vdot

BLAS_TYPES = dict(zip("sdcz", "fdFD", strict=True))
VIEWS = {
    "whole": lambda x: x,
    "transposed": lambda x: x.T,
    "reversed": lambda x: x[::-1, ::-1],
    "rows reversed": lambda x: x[::-1],
    "row": lambda x: x[1],
    "stepped": lambda x: x[::2, 1::3],
    "column": lambda x: x[::-2, 1],
    "broadcast": lambda x: np.broadcast_to(x[0], (3, x.shape[1])),
    "constant": lambda x: np.broadcast_to(x[0, 0, ...], (9,)),
    "element": lambda x: x[1, 2, ...],
    "empty": lambda x: x[:0],
}


def on_device(view, x):
    """Returns the same view of a copy of `x` in an Array, as another library would offer it."""
    array, seen = asarray(x), view(x)
    if not np.shares_memory(seen, x):
        return asarray(seen)
    address = array._address + seen.ctypes.data - x.ctypes.data
    producer = CudaInterface(seen, data=(address, False), strides=seen.strides)
    producer.array = array
    return producer


def placed(view, x):
    return view(x), on_device(view, x)


def value_of(result, *operands):
    is_device = not all(isinstance(x, np.ndarray) for x in operands)
    assert isinstance(result, Array) == is_device
    return result.get()[()] if is_device else result


def wide(x):
    return np.asarray(x).astype(np.clongdouble if np.iscomplexobj(x) else np.longdouble)


def assert_sum(result, function, a, b, dtype):
    expected, scale = function(wide(a), wide(b)), function(abs(wide(a)), abs(wide(b)))
    assert (result.dtype, result.shape) == (dtype, expected.shape)
    assert isinstance(result, np.ndarray) == bool(expected.shape)
    assert np.all(abs(result - expected) <= 32 * np.finfo(dtype).eps * scale)


@pytest.mark.parametrize("letter", BLAS_TYPES)
@pytest.mark.parametrize("n", [0, 1, 5, 70_001])
def test_vectors_go_to_level_1(backend, letter, n):
    x, y = normal(2, 3 * n, dtype=BLAS_TYPES[letter])
    suffixes = ("dotu", "dotc") if letter in "cz" else ("dot", "dot")
    for (ours, theirs), suffix in zip([(dot, np.dot), (vdot, np.vdot)], suffixes, strict=True):
        expected = f"{backend} {letter}{suffix} " if n else backend  # no elements need no routine
        lefts, rights = placed(lambda v: v[::-3], x), placed(lambda v: v[n : 2 * n], y)
        for a, b in itertools.product(lefts, rights):
            result = ours(a, b)
            assert last_kernel().startswith(expected)
            assert_sum(value_of(result, a, b), theirs, lefts[0], rights[0], x.dtype)
        assert_sum(ours(x, y), theirs, x, y, x.dtype)
        assert last_kernel().startswith(expected)


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((), ()),
        ((), (3, 2)),
        ((2, 1, 3), ()),
        ((0,), ()),
        ((4,), (4, 3)),
        ((5, 4), (4,)),
        ((5, 4), (4, 3)),
        ((2, 5, 4), (4, 3)),
        ((4,), (2, 4, 3)),
        ((5, 4), (2, 4, 3)),
        ((2, 5, 4), (2, 4, 3)),
        ((3, 1, 2, 4), (2, 1, 3, 4, 1)),
        ((2, 3, 0), (2, 0, 3)),
        ((2, 0, 4), (2, 4, 3)),
    ],
)
@pytest.mark.parametrize("dtype", ["f", "D"])
def test_dot_has_the_shapes_of_numpy(backend, a_shape, b_shape, dtype):
    x, y = normal(*a_shape[::-1], dtype=dtype).T, normal(*b_shape, seed=1, dtype=dtype)
    for a, b in [(x, y), (asarray(x), y), (asarray(x), asarray(y))]:
        result = dot(a, b)
        assert last_kernel().startswith(backend)
        assert_sum(value_of(result, a, b), np.dot, x, y, x.dtype)
    out = np.full(np.dot(x, y).shape, np.nan, dtype, order="F")
    assert dot(x, y, out) is out
    assert_sum(out[()], np.dot, x, y, x.dtype)


def test_dot_of_vectors_into_any_out(backend):
    x = np.array([1.0, 2.0, 3.0])
    for out in (np.zeros((), "f"), np.zeros((), "D"), asarray(0.0), x[1, ...]):
        assert dot(x, x, out=out) is out
        assert value_of(out, out) == 14


def test_types_promote_as_in_numpy(backend):
    for first, second in itertools.combinations_with_replacement("?blefdFD", 2):
        x, y = integers(2, 3, dtype=first), integers(3, 2, dtype=second).T
        if (dtype := np.result_type(x, y)).kind not in "fc":
            continue  # test_integers.py has those
        assert_sum(dot(x[0], y[0]), np.dot, x[0], y[0], dtype)
        assert_sum(vdot(y, x), np.vdot, y, x, dtype)
        assert_sum(vdot(asarray(x), asarray(y)).get()[()], np.vdot, x, y, dtype)
    assert dot([1, 2], (3, 4)) == 11 and dot(2, 1.5j) == 3j and vdot(1j, 1j) == 1


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dtype", ["d", "F"])
def test_vdot_pairs_elements_in_c_order(backend, view, dtype):
    views = placed(VIEWS[view], normal(6, 8, dtype=dtype))
    other = normal(*views[0].shape, seed=1, dtype=dtype)
    for x, y in itertools.product(views, (other, other.ravel(), other.copy("F"))):
        assert_sum(value_of(vdot(x, y), x), np.vdot, views[0], other, other.dtype)
        assert_sum(value_of(vdot(y, x), x), np.vdot, other, views[0], other.dtype)
        assert last_kernel().startswith(backend)


def assert_norm(result, x, dtype, order=None):
    expected = np.linalg.norm(wide(x), order) if x.size else 0
    assert isinstance(result, np.generic) and result.dtype == np.finfo(dtype).dtype
    assert abs(result - expected) <= 8 * np.finfo(dtype).eps * expected


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dtype", [*NUMPY_TYPES, "int16"])
def test_norm_of_every_view_and_type(backend, view, dtype):
    views = placed(
        VIEWS[view], (9 * normal(6, 8, dtype="D" if "c" in dtype else "d")).astype(dtype)
    )
    orders = {1: [2] if "c" in dtype else [1, 2, np.inf], 2: ["fro"]}.get(views[0].ndim, [])
    for x, order in itertools.product(views, [None, *orders]):
        result = norm(x, order)
        assert last_kernel().startswith(backend)
        assert_norm(value_of(result, x), views[0], "d" if "int" in dtype else dtype, order)


@pytest.mark.parametrize("storage", STORAGE)
def test_every_storage(backend, storage):
    x = normal(5, 7, dtype="F")
    stored = STORAGE[storage](x)
    assert_norm(norm(stored), x, "F")
    assert_sum(vdot(stored, x), np.vdot, x, x, x.dtype)
    assert_sum(dot(stored[:, 0], stored[:, 1]), np.dot, x[:, 0], x[:, 1], x.dtype)


def test_bfloat16(backend):
    x = np.array([3, 4], type_named("bfloat16"))
    for given in (x, asarray(x)):
        results = [value_of(r, given) for r in (dot(given, given), vdot(given, given), norm(given))]
        assert results == [25, 25, 5] and {result.dtype for result in results} == {x.dtype}


def test_no_view_is_copied(backend):
    x = normal(300, 400, 2, dtype="d")
    norm(x), vdot(x, x)  # a first call also prepares the routine
    even = [(view, "dnrm2") for view in (x, x.T, x.transpose(1, 0, 2), x.ravel()[::-3])]
    for view, routine in [*even, (x[::-1, :, 0], "reduce"), (x[::7, :99], "reduce")]:
        result, peak = traced(norm, view)
        assert peak < 50_000 and last_kernel().startswith(f"{backend} {routine} ")
        assert result == pytest.approx(np.sqrt(np.sum(wide(view) ** 2)), rel=1e-13)
    assert traced(vdot, x.T, x.T)[1] < 50_000


@pytest.mark.parametrize("place", [np.array, asarray])
@pytest.mark.parametrize(
    ("values", "dtype", "order", "expected"),
    [
        ([3e20, 4e20], "f", None, 5e20),
        ([3e-28, 4e-28], "f", 2, 5e-28),
        ([3e200, 4e200j], "D", None, 5e200),
        ([3e4, 4e4], "e", None, 5e4),
        ([-np.inf, np.inf], "f", None, np.inf),
        ([1, -np.inf], "d", np.inf, np.inf),
        ([3e38, -3.1e38], "f", np.inf, 3.1e38),
        ([1, np.nan, 5], "d", np.inf, np.nan),
        ([0, 0], "d", np.inf, 0),
        ([], "d", np.inf, 0),
    ],
)
def test_norm_over_the_whole_range(backend, place, values, dtype, order, expected):
    x = place(np.array(values, dtype))
    np.testing.assert_allclose(value_of(norm(x, order), x), expected, 4 * np.finfo(dtype).eps)


def test_packing_keeps_a_complex_infinity(backend):
    x = np.full((4, 6), np.inf, "F")
    assert norm(on_device(VIEWS["rows reversed"], x)).get() == np.inf
    assert norm(on_device(lambda v: v[:, :5], x)).get() == np.inf


def test_a_broadcast_array_beyond_any_memory_is_refused(backend):
    x = np.broadcast_to(1.0, (2**24, 2**24))
    assert norm(x[:4, :9]) == 6 and vdot(x[:4, :9], x[:4, :9]) == 36
    long = np.broadcast_to(1.0, 2**48)
    for call in (lambda: norm(x), lambda: vdot(x, x), lambda: dot(long, long)):
        with pytest.raises(ValueError, match=f"the sum has {2**48} terms"):
            call()


def test_norm_over_all_axes():
    x = np.full((2, 2), 3.0)
    assert norm(x, axis=(-1, 0)) == 6 and norm(x[0], 1, -1) == 6
    assert norm(x, keepdims=True).tolist() == [[6]]


def test_dlpack_producers_are_given_our_stream():
    with pyblasgpu.options(backend="cpu"):
        x = DLPack(np.array([3.0, 4.0]))
        assert [r.get() for r in (dot(x, [1, 1]), vdot([1, 1], x), norm(x))] == [7, 7, 5]
    assert x.streams == [1, 1, 1]


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: dot([1, 2], [1, 2, 3]), ValueError, r"dot: .*last axis \(2\).*axis 0 \(3\)"),
        (lambda: dot(np.eye(2), np.ones((2, 3, 2))), ValueError, r"dot: .*b's axis 1 \(3\)"),
        (lambda: dot([1], [1], np.ones(1)), ValueError, r"dot: out has shape \(1,\)"),
        (lambda: dot([[1j]], [1], np.ones(1)), TypeError, "^dot: out is float64"),
        (lambda: dot([1], "text"), TypeError, "dot: b must be a numeric array"),
        (lambda: vdot(np.eye(2), [1, 2]), ValueError, "vdot: .*the same number of elements"),
        (lambda: vdot(np.ones(1, "g"), [1]), TypeError, "vdot: a is float128"),
        (lambda: norm(None), TypeError, "norm: x must be a numeric array"),
        (lambda: norm([1], "fro"), ValueError, "ord is 'fro'"),
        (lambda: norm([1], np.ones(2)), ValueError, "ord is array"),
        (lambda: norm(np.eye(2), 3), ValueError, "ord is 3, but for a matrix it must be"),
        (lambda: norm(np.eye(2), np.timedelta64(1, "s")), ValueError, "for a matrix it must be"),
        (lambda: norm(np.ones((1, 1, 1)), 2), ValueError, "for 1 or 2 axes, and not for 3"),
        (lambda: norm([1], axis="0"), TypeError, "an axis must be an integer"),
    ],
)
def test_errors_name_the_cause(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()
