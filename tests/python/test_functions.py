"""The functions that come from the operator table."""

import inspect
import pickle

import numpy as np
import pytest
from python.helpers import NUMPY_TYPES, ROOT, normal, output_of, run_python, type_named
from python.producers import CudaInterface
from python.storage import STORAGE

import pyblasgpu
from pyblasgpu import Array, asarray, capture, exp, last_kernel

PLACES = pytest.mark.parametrize("place", [np.array, asarray], ids=["host", "device"])


def assert_exp(result, x, dtype):
    values, limits = result.get() if isinstance(result, Array) else result, np.finfo(dtype)
    expected = np.exp(np.asarray(x).astype("G" if np.iscomplexobj(x) else "g"))
    assert (values.dtype, values.shape) == (dtype, expected.shape)
    assert np.all(abs(values - expected) <= 4 * limits.eps * abs(expected) + limits.tiny)


@PLACES
@pytest.mark.parametrize("dtype", NUMPY_TYPES)
def test_every_type_and_view(backend, place, dtype):
    for seed in (0, 1):  # the second call is of a familiar form
        x = 2 * normal(6, 50, 7, seed=seed, dtype=dtype)
        for view in (lambda v: v, lambda v: v.T, lambda v: v[::-2, 3], lambda v: v[:0]):
            given = view(place(x))
            result = exp(given)
            assert type(result) is type(given) and last_kernel().startswith(backend)
            assert_exp(result, view(x), dtype)


@PLACES
@pytest.mark.parametrize("code", "?bBhHiIlL")
def test_integers_give_numpys_floats(backend, place, code):
    x = np.array([0, 1, 9]).astype(code)
    assert_exp(exp(place(x)), x, np.exp(x).dtype)


@PLACES
def test_the_ends_of_the_range(backend, place):
    x = np.array([-np.inf, -1e4, 0, 1e4, np.inf, np.nan], "f")
    np.testing.assert_array_equal(asarray(exp(place(x))).get(), [0, 0, 1, np.inf, np.inf, np.nan])


def test_numbers_lists_conjugates_and_bfloat16(backend):
    assert type(exp(1)) is np.float64 and type(exp(np.float32(1))) is np.float32
    assert_exp(exp([[1, 2j]]), [[1, 2j]], "D")
    z = normal(3, 4, dtype="D")
    assert_exp(exp(asarray(z).H), z.conj().T, "D")
    half = exp(asarray([0, 1], type_named("bfloat16")))
    assert half.dtype.name == "bfloat16" and half.get().tolist() == [1, 2.71875]


@pytest.mark.parametrize("storage", STORAGE)
def test_every_storage_as_input_and_output(backend, storage):
    x = normal(5, 7)
    assert_exp(exp(STORAGE[storage](x)), x, "f")
    out = STORAGE[storage](np.zeros_like(x))
    for given in (out, CudaInterface(out)):
        out[...] = 0
        assert exp(x, given) is given
        assert_exp(out.astype("f"), x, "f")


@PLACES
def test_out_may_overlap_the_input(backend, place):
    values = normal(999, dtype="d")
    x = place(values)
    assert exp(x[::-1], out=x) is x
    assert_exp(x, values[::-1], "d")


def test_a_graph_can_record_it(backend):
    x = asarray([0.0])
    step = capture(exp, x, x)
    step(), step()
    assert_exp(x, [1.0], "d")


def test_it_is_an_ordinary_function():
    assert str(inspect.signature(exp)).startswith("(x") and "e to the power x" in exp.__doc__
    assert pickle.loads(pickle.dumps(exp)) is exp


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: exp("text"), TypeError, "exp: x must be a numeric array"),
        (lambda: exp(np.ones(2, "g")), TypeError, "exp: x is .*long double"),
        (lambda: exp([1], [0.0]), TypeError, "exp: out must be a NumPy or device array"),
        (lambda: exp([1], np.ones(2)), ValueError, r"out has shape \(2,\), but the result has"),
        (lambda: exp([1], np.ones(1, int)), TypeError, "cannot hold a float64 result"),
        (lambda: exp([1j], np.ones(1)), TypeError, "cannot hold a complex128 result"),
        (lambda: exp([1], np.broadcast_to(1.0, 1)), ValueError, "exp: out is read-only"),
    ],
)
def test_errors_name_the_cause(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


def test_every_row_with_a_python_name_is_a_function():
    listing = "from routines.operators import *; print(*(x.python or '' for x in OPERATORS))"
    names = output_of(run_python("-B", "-c", listing, cwd=ROOT / "cuda_src")).split()
    assert "exp" in names and all(getattr(pyblasgpu, name).__name__ == name for name in names)
