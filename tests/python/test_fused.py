"""axpy_dot, axpy_nrm2 and gemv_dot, against long double."""

import numpy as np
import pytest
from python.helpers import normal
from python.producers import CudaInterface

import pyblasgpu
from pyblasgpu import Array, asarray, axpy_dot, axpy_nrm2, gemv_dot
from pyblasgpu.blas import _fused as _fused


def stepped(place):
    def store(x):
        index = (slice(None, None, -3),) * x.ndim
        whole = np.full([3 * length for length in x.shape], np.nan, x.dtype)
        whole[index] = x
        return place(whole)[index]

    return store


PLACES = {
    "host": np.array,
    "host-stepped": stepped(np.array),
    "device": asarray,
    "device-fortran": lambda x: asarray(x.copy("F")),
    "device-stepped": stepped(asarray),
}


def values(x):
    return x.get() if isinstance(x, Array) else np.asarray(x)


def wide(x):
    return np.asarray(x, np.clongdouble)


def assert_close(computed, expected, scale, dtype):
    assert np.all(np.abs(values(computed) - expected) <= 32 * np.finfo(dtype).eps * scale)


def assert_step(backend, name, y, result, new_y, z):
    """`z` is None for a norm."""
    letter = "sdcz"["fdFD".index(y.dtype.char)]
    assert pyblasgpu.last_kernel().startswith(f"{backend} {letter}{name} ")
    assert_close(y, new_y, np.abs(new_y).max(initial=0), y.dtype)
    norm = np.linalg.norm(new_y)
    expected = norm if z is None else np.vdot(wide(z), new_y)
    assert result.shape == () and result.dtype == (
        np.finfo(y.dtype).dtype if z is None else y.dtype
    )
    growth = 1 + len(new_y) ** 0.5 / 32  # of the error, where the sum is one long sequence
    assert_close(result, expected, growth * norm * (1 if z is None else np.linalg.norm(z)), y.dtype)


@pytest.mark.parametrize("dtype", "fdFD")
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("n", [0, 1, 70_001])
def test_axpy_with_a_reduction(backend, dtype, place, n):
    store, alpha = PLACES[place], normal(dtype=dtype)[()]
    x, y, z = (normal(n, seed=seed, dtype=dtype) for seed in range(3))
    new_y = wide(y) + wide(alpha) * x
    steps = [("axpy_dot", [], new_y), ("axpy_dot", [store(z)], z), ("axpy_nrm2", [], None)]
    for name, more, paired in steps:
        for scalar in (alpha.item(), asarray(alpha)):
            given, updated = store(x), store(y)
            result = getattr(pyblasgpu, name)(scalar, given, updated, *more)
            if n > 1 and backend == "cuda" and place == "device":
                assert pyblasgpu.last_kernel().endswith(" fused")
            assert isinstance(result, Array if "device" in place else np.generic)
            assert_step(backend, name, updated, result, new_y, paired)
            np.testing.assert_array_equal(values(given), x)


@pytest.mark.parametrize("dtype", "fdFD")
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("m", "n"), [(5, 5), (301, 301), (70, 33)])
def test_gemv_with_a_reduction(backend, dtype, place, m, n):
    store, (alpha, beta) = PLACES[place], normal(2, dtype=dtype)
    a, x = normal(m, n, dtype=dtype), normal(n, dtype=dtype)
    y, z = (normal(m, seed=seed, dtype=dtype) for seed in (1, 2))
    more = [] if m == n else [store(z)]
    for given_beta, old in ((beta, y), (asarray(beta), y), (0, np.full_like(y, np.nan))):
        updated = store(old)
        result = gemv_dot(asarray(alpha), store(a), store(x), given_beta, updated, *more)
        new_y = wide(alpha) * (wide(a) @ x) + values(given_beta) * wide(y)
        assert_step(backend, "gemv_dot", updated, result, new_y, z if more else x)


@pytest.mark.parametrize("place", [np.array, asarray])
def test_the_result_goes_to_out_on_either_side(backend, place):
    for vector in (np.array, asarray):
        x, y, out, history = vector([3.0, 0]), vector([0.0, 4]), place(0.0), place(np.zeros(3))
        assert axpy_nrm2(1, x, y, out=out) is out and values(out) == 5
        axpy_dot(out, x, y, x, out=history[1:2])
        assert gemv_dot(1, vector(np.eye(2)), x, 0, y, out=out) is out and values(out) == 9
        assert values(history).tolist() == [0, 54, 0]


def test_the_result_may_replace_the_scalar(backend):
    number, y = asarray(2.0), asarray(np.zeros(50_000))
    axpy_dot(number, asarray(np.ones(50_000)), y, out=number)
    assert number.get() == 200_000 and (y.get() == 2).all()


def test_inputs_are_converted_to_the_type_of_y(backend):
    y = np.ones(2, np.complex64)
    result = axpy_dot(asarray(2), asarray([1, 2], np.int8), y, [1j, 0])
    assert type(result) is Array and result.get() == -3j and y.tolist() == [3, 5]
    y = asarray([1.0, 1])
    assert gemv_dot(np.float16(1), asarray([[1, 2], [3, 4]]), [True, False], 1, y).get() == 2
    assert axpy_nrm2(1, np.broadcast_to(-1.0, 2), y).get() == pytest.approx(10**0.5)


def test_the_norm_does_not_overflow(backend):
    assert axpy_nrm2(1e20, asarray([3, 0], "f"), asarray([0, 4e20], "f")).get() == pytest.approx(
        5e20
    )


def test_arrays_of_other_libraries():
    y, out = np.ones(2), np.zeros(())
    with pyblasgpu.options(backend="cpu"):
        given = CudaInterface(out)
        assert axpy_nrm2(1, CudaInterface(np.array([2.0, 3])), CudaInterface(y), out=given) is given
    assert out == 5 and y.tolist() == [3, 4]


def test_a_solver_takes_the_short_way_and_can_be_captured(backend, monkeypatch):
    matrix, b = normal(200, 200, dtype="d"), normal(200, dtype="d")
    matrix = matrix @ matrix.T + 200 * np.eye(200)
    a, r, p, q, x, rr, size = map(asarray, (matrix, b, b, b, 0 * b, b @ b, 0.0))

    def iterate():
        alpha = rr / gemv_dot(1, a, p, 0, q)
        axpy_nrm2(alpha, p, x, out=size)
        previous = rr.copy()
        pyblasgpu.blas.daxpby(r, p, b=axpy_dot(-alpha, q, r, out=rr) / previous)

    with monkeypatch.context() as patch:
        patch.setattr(_fused, "_Step", None)
        iterate()
    step = pyblasgpu.capture(iterate)
    for _ in range(35):
        step()
    expected = np.linalg.solve(matrix, b)
    np.testing.assert_allclose(x.get(), expected, atol=1e-12)
    assert size.get() == pytest.approx(np.linalg.norm(expected))


def read_only(x):
    return np.broadcast_to(x, x.shape)


ONES = np.ones(3)


@pytest.mark.parametrize("place", [np.array, asarray])
@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda p, y: axpy_dot(1, p(ONES[:2]), y), ValueError, r"x has shape \(2,\), but must"),
        (lambda p, y: axpy_dot(1, y, y, p(np.ones((3, 1)))), ValueError, r"z has shape \(3, 1\)"),
        (lambda p, y: axpy_dot(1, p(1j * ONES), y), TypeError, "x is complex, but y is float64"),
        (lambda p, y: axpy_dot(p(1j), y, y), TypeError, "alpha is complex"),
        (lambda p, y: axpy_dot(1j, y, y), TypeError, "axpy_dot: alpha is complex"),
        (lambda p, y: axpy_dot(y, y, y), TypeError, "alpha must be a number"),
        (lambda p, y: axpy_dot(None, y, y), TypeError, "alpha must be a number"),
        (lambda p, y: axpy_dot(1, None, y), TypeError, "x must be a numeric array"),
        (lambda p, y: axpy_nrm2(1, y, [1.0, 1, 1]), TypeError, "y must be a NumPy or device array"),
        (lambda p, y: axpy_nrm2(1, y, p([1, 1, 1])), TypeError, "y is int64, but must be float32"),
        (lambda p, y: axpy_nrm2(1, y, p(np.eye(3))), ValueError, "but must be a vector"),
        (lambda p, y: axpy_nrm2(1, y, read_only(ONES)), ValueError, "y is read-only"),
        (lambda p, y: axpy_nrm2(1, y, y, out=0.0), TypeError, "out must be a NumPy or device"),
        (lambda p, y: axpy_nrm2(1, y, y, out=p(ONES)), ValueError, "must have one element"),
        (lambda p, y: axpy_nrm2(1, y, y, out=p(0j)), TypeError, "out is complex128, but must be"),
        (lambda p, y: gemv_dot(1, p(np.eye(2)), y, 1, y), ValueError, "each of y's 3 elements"),
        (lambda p, y: gemv_dot(1, p(np.ones((3, 2))), y, 1, y), ValueError, "that many columns"),
        (lambda p, y: gemv_dot(1, p(np.ones((3, 2))), y[:2], 1, y), ValueError, "z must be given"),
        (lambda p, y: gemv_dot(1, p(np.eye(3)), y, None, y), TypeError, "beta must be a number"),
    ],
)
def test_errors_leave_y_unchanged(backend, place, mistake, error, message):
    y = place(ONES)
    with pytest.raises(error, match=message):
        mistake(place, y)
    np.testing.assert_array_equal(values(y), ONES)


def test_elements_that_share_memory_are_not_updated():
    y = np.lib.stride_tricks.as_strided(np.ones(1), (3,), (0,))
    with pytest.raises(ValueError, match="y has a stride of 0 bytes"):
        axpy_nrm2(1, ONES, y)
