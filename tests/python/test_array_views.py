"""Views of an Array, assignment to them, copies, and single elements."""

import itertools

import numpy as np
import pytest
from python.helpers import NUMPY_TYPES, integers, normal, traced
from python.producers import CudaInterface

from pyblasgpu import asarray, empty, last_kernel, zeros


def random_key(random, shape):
    def bound(n):
        return int(random.integers(-n - 2, n + 3)) if random.random() < 0.5 else None

    def index(n):
        if random.random() < 0.3:
            return random.integers(-n, n)
        return slice(bound(n), bound(n), [None, 1, 2, -1, -2, 2**70][random.integers(6)])

    key = [index(n) for n in shape]
    start = random.integers(len(key) + 1)
    key[start : start + random.integers(3)] = [...]
    key.insert(random.integers(len(key) + 1), None)
    return tuple(x for x in key if x is not None or random.random() < 0.3)


@pytest.mark.parametrize("dtype", ["e", "f", "D", "l"])
def test_random_indices_read_and_write_as_in_numpy(backend, dtype):
    random = np.random.default_rng(1)
    a = np.arange(360).reshape(4, 5, 6, 3).astype(dtype)
    x = asarray(a)
    for turn in range(60):
        key = random_key(random, a.shape)
        view = x[key]
        np.testing.assert_array_equal(view.get(), a[key], strict=True)
        assert (view.size, view.nbytes) == (a[key].size, a[key].nbytes)
        values = (turn + integers(*a[key].shape[turn % 2 :])).astype(dtype)
        value = [values, asarray(values), turn][turn % 3]
        x[key], a[key] = value, turn if value is turn else values
        np.testing.assert_array_equal(x.get(), a)
        np.testing.assert_array_equal(view.get(), a[key])


def test_augmented_assignment_to_a_part(backend):
    x = asarray([[1.0, 2.0], [3.0, 4.0]])
    x[0] += x[1]
    x[:, -1] *= 10
    x[1, 0] -= 1
    assert [row.get().tolist() for row in x] == [[4, 60], [2, 40]] and len(x[:1]) == 1


def test_large_integers_are_copied_exactly(backend):
    a = 2**62 + np.arange(6)
    x = asarray(a)
    x[1:] = x[:-1]
    assert x[::-2].copy().get().tolist() == a[[4, 2, 0]].tolist()


def test_parts_and_conjugates(backend):
    a = normal(3, 4, dtype="F")
    x = asarray(a)
    adjoint, conjugate = x.H, x.conj()
    x.real[0], x.imag[:, 1] = 5, asarray([1, 2, 3])
    np.testing.assert_array_equal(conjugate.get(), a.conj(), strict=True)
    a.real[0], a.imag[:, 1] = 5, [1, 2, 3]
    b = a.conj().T
    for ours, theirs in [
        (x, a),
        (adjoint, b),
        (adjoint[1:, ::-1].T, b[1:, ::-1].T),
        (adjoint.H, a),
        (adjoint.conj(), a.T),
        (adjoint.real, b.real),
        (adjoint.imag, b.imag),
        (adjoint.copy(), b),
        (asarray(adjoint, "D"), b.astype("D")),
        (x.real.H, a.real.T),
        (x.real.conj(), a.real),
        (x.real.imag, a.real.imag),
    ]:
        np.testing.assert_array_equal(ours.get(), theirs, strict=True)
    with pytest.raises(BufferError, match=r"conjugated view: share its \.copy\(\)"):
        adjoint.__dlpack__()


def test_conversions_between_all_types(backend):
    for first, second in itertools.product("?bLefdFD", repeat=2):
        if first not in "FD" or second in "FD":
            a = integers(4, 6, dtype=first)
            converted = asarray(a)[::-1, ::2].astype(second)
            np.testing.assert_array_equal(converted.get(), a[::-1, ::2].astype(second), strict=True)


@pytest.mark.parametrize("dtype", NUMPY_TYPES)
def test_copies_stay_on_the_device(backend, dtype):
    a = normal(600, 700)
    x = asarray(a)
    converted, peak = traced(x[::-1, ::2].astype, dtype)
    assert last_kernel().startswith(backend) and peak < 100_000
    copied = converted.T.copy()
    converted[...] = 0
    np.testing.assert_array_equal(copied.get(), a[::-1, ::2].T.astype(dtype), strict=True)


def test_copies_have_the_order_that_numpy_gives(backend):
    a, x = normal(3, 4), asarray(normal(3, 4))
    for make in (lambda v: v.T.copy(), lambda v: v.copy("F"), lambda v: v.T.astype("d")):
        assert make(x).strides == make(a).strides
    assert x.astype("f", copy=False) is x and x.astype("f") is not x


def test_a_thin_view_is_packed_before_it_comes_down(gpu):
    a = normal(2000, 1000)
    column, peak = traced(asarray(a)[:, 3].get)
    np.testing.assert_array_equal(column, a[:, 3])
    assert peak < 200_000


@pytest.mark.parametrize("dtype", ["?", "b", "h", "e", "f", "l", "D", "bfloat16"])
@pytest.mark.parametrize("shape", [(), 3, (5, 0), [300, 7]], ids=str)
def test_zeros_and_empty(backend, shape, dtype):
    expected = np.zeros(shape)
    asarray(expected + 1, dtype)  # leaves a dirty block for reuse
    x = zeros(shape, dtype)
    np.testing.assert_array_equal(x.get().astype(complex), expected)
    y = empty(shape, dtype)
    assert (x.shape, x.dtype, x.strides) == (expected.shape, y.dtype, y.strides)
    assert x.device == y.device == {"cpu": "cpu", "cuda": "cuda:0"}[backend]


def test_defaults_are_those_of_numpy(backend):
    assert (zeros(2).dtype, empty(2).dtype) == (np.float64, np.float64)
    assert zeros((2, 3), order="F").strides == (8, 16)


def test_a_single_element_acts_as_a_number(backend):
    x = asarray([[2.5, 0], [1, 4]])
    half, zero = x[0, 0], x[:1, 1]
    assert (float(half), complex(half), int(half), half.item()) == (2.5, 2.5, 2, 2.5)
    assert half and not zero and type(half.item()) is float
    assert half < 3 and half <= 2.5 and half > zero and 3 >= half and np.float32(1) < half  # noqa: SIM300
    assert half == 2.5 and half != zero and half != "text"
    assert f"{half:.2e} {half} {x}" == "2.50e+00 2.5 [[2.5 0. ]\n [1.  4. ]]"
    assert repr(half).endswith(", value=2.5)") and str(zeros(1001)).startswith("pyblasgpu.Array(")


def read_only():
    return asarray(CudaInterface(np.broadcast_to(np.ones(3), 3)))


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda x: x[2], IndexError, "index 2 is out of bounds for axis 0 of length 2"),
        (lambda x: x[..., -4], IndexError, "index -4 is out of bounds for axis 1 of length 3"),
        (lambda x: x[0, 0, 0], IndexError, "there are 3 indices, but the Array has 2 dimensions"),
        (lambda x: x[..., ...], IndexError, "only one ellipsis"),
        (lambda x: x[0.0], IndexError, "as indices, not float64"),
        (lambda x: x[::0], ValueError, "step cannot be zero"),
        (lambda x: x.__setitem__(0, [1, 2]), ValueError, r"b has shape \(2,\), which does not"),
        (lambda x: x.__setitem__(0, x), ValueError, r"a has shape \(3,\) and b has shape \(2, 3\)"),
        (lambda x: x.__setitem__(0, 1j), TypeError, "a is float64, which cannot hold complex128"),
        (lambda x: x.__setitem__(0, "text"), TypeError, "b must be a numeric array"),
        (lambda x: read_only().__setitem__(0, 1), ValueError, "a is read-only"),
        (lambda x: x.astype(str), TypeError, "astype: dtype must be numeric"),
        (lambda x: x.copy("K"), ValueError, "copy: order is 'K'"),
        (float, ValueError, r"float needs an Array of one element, but the shape is \(2, 3\)"),
        (bool, ValueError, "a truth value needs an Array of one element"),
        (lambda x: len(x[0, 0]), TypeError, "no dimensions has no length"),
        (lambda x: iter(x[0, 0]), TypeError, "no dimensions has no length"),
        (lambda x: zeros(-1), ValueError, "zeros: shape is -1"),
        (lambda x: empty(2.5), TypeError, "empty: shape must be an integer"),
        (lambda x: zeros(2, object), TypeError, "zeros: dtype must be numeric"),
        (lambda x: empty((2**31, 2**31)), MemoryError, "would need"),
        (lambda x: zeros(2**50), MemoryError, "memory"),
    ],
)
def test_errors_name_the_cause_and_change_nothing(backend, mistake, error, message):
    x = asarray(np.ones((2, 3)))
    with pytest.raises(error, match=message):
        mistake(x)
    assert (x.get() == 1).all()
