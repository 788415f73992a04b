"""What Python and NumPy expect of an array or a function: equality, copies, subclasses, binding."""

import copy
import inspect
import operator
import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from python.helpers import integers, normal
from python.producers import CudaInterface, OldDLPack

import pyblasgpu
from pyblasgpu import Array, asarray, blas, dot, matmul, norm, vdot


@pytest.mark.parametrize("name", ["eq", "ne", "lt", "le", "gt", "ge"])
def test_comparisons_give_numpys_answer(backend, name):
    compare, a, row = getattr(operator, name), np.array([[1, 2], [np.nan, 0]]), np.array([1, 2])
    for other in ([1, 2], (1.0, 2.0), range(1, 3), row, asarray(row), [*asarray(row)]):
        assert_array_equal(compare(asarray(a), other), compare(a, row), strict=True)
        assert_array_equal(compare(other, asarray(a)), compare(row, a), strict=True)
    assert_array_equal(compare(asarray(a), CudaInterface(row)), compare(a, row), strict=True)
    assert compare(asarray(0.1, "f"), 0.1).item() is bool(compare(np.array(0.1, "f"), 0.1))
    assert compare(asarray(2**53 + 1), 2**53).item() is compare(1, 0)


def test_membership_and_numpys_tests_of_equality(backend):
    x = asarray([[1.0, np.nan], [3.0, 4.0]])
    assert 4 in x and [3, 4] in x and 5 not in x and x[1, 1] in [3, 4] and None not in x
    assert np.array_equal(x[1], x[1]) and np.array_equal([3, 4], a2=x[1])
    assert np.array_equal(x, x, equal_nan=True) and not np.array_equal(x, x)
    assert np.array_equiv(x[1], [[3, 4], [3, 4]]) and not np.array_equiv(x[1], [3, 5])
    with pytest.raises(TypeError, match="unhashable"):
        _ = x[1, 1] in {4.0}
    assert {x: 1}[x] == 1 and x.copy() not in {x}


def test_other_numpy_functions_read_no_values(backend):
    x = asarray([[1j, 2]])
    assert np.shape(x) == (1, 2) and np.iscomplexobj(x) and type(np.real(x)) is Array
    for function in (np.histogram, np.i0, np.fft.fft):
        with pytest.raises(TypeError):
            function(x)


@pytest.mark.parametrize("dtype", ["F", "D"])
def test_abs_of_an_infinite_part_is_infinite(backend, dtype):
    limits = np.finfo(dtype)
    parts = [np.inf, -np.inf, np.nan, 0, -3, limits.tiny, limits.max / 2]
    for real in parts:
        for imaginary in parts:
            z = np.array([[complex(real, imaginary)]], dtype)
            result = abs(asarray(z).H).get()
            assert (result.dtype, result.shape) == (limits.dtype, (1, 1))
            np.testing.assert_allclose(result, abs(z.astype("G")), 2 * limits.eps)
    assert np.isnan(abs(asarray(complex(np.nan, limits.max), dtype)).item())


@pytest.mark.parametrize("how", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize("dtype", ["?", "l", "bfloat16", "D"])
def test_copies_have_the_values_and_their_own_memory(backend, how, dtype):
    x = asarray(integers(4, 6, dtype="D" if dtype == "D" else "f"), dtype)
    for view in (x, x.H, x[::2, ::-3], x[1, 1]):
        twin = how(view)
        assert (type(twin), twin.dtype, twin.device) == (Array, x.dtype, x.device)
        assert_array_equal(twin.get(), view.get(), strict=True)
        assert twin._owner is not x._owner
    assert b"pyblasgpu._" not in pickle.dumps(x)


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="needs NumPy 2.1")
def test_dlpack_copies_on_request(backend):
    a = normal(3, 4, dtype="D")
    x = asarray(a)
    for device in (None, "cpu"):
        copied = np.from_dlpack(x.H, copy=True, device=device)
        assert_array_equal(copied, a.conj().T)
        copied[...] = 0
    np.from_dlpack(x, copy=True)[...] = 0
    capsule = x.__dlpack__(stream=1, copy=True, max_version=(1, 0))
    tensor, writable = pyblasgpu._interop.dlpack._open(capsule)
    assert writable and tensor.data != x._address
    assert (tensor.device_type, tensor.device_id) == x.__dlpack_device__()
    assert_array_equal(x.get(), a)
    if backend == "cuda":
        with pytest.raises(BufferError, match="can only be shared there"):
            np.from_dlpack(x, copy=False, device="cpu")


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="needs NumPy 2.1")
def test_a_copy_is_on_the_host_unless_the_consumer_names_a_stream_or_the_gpu(monkeypatch):
    monkeypatch.setattr(Array, "__dlpack_device__", lambda _: (2, 0))
    x = asarray([1.0, 2.0])
    assert np.from_dlpack(x, copy=True).tolist() == [1, 2]
    for request in ({"stream": 1, "copy": True}, {"dl_device": (2, 0), "copy": True}, {}):
        capsule = x.__dlpack__(max_version=(1, 0), **request)
        assert pyblasgpu._interop.dlpack._open(capsule)[0].device_type == 2


class LikeJax(OldDLPack):
    @property
    def __cuda_array_interface__(self):
        if self.array.dtype == np.float32:  # as JAX does for bfloat16
            raise AttributeError("no interface for this type")
        return {**self.array.__array_interface__, "data": (self.array.ctypes.data, True)}


@pytest.mark.parametrize("dtype", "df")
def test_an_array_whose_capsule_cannot_say_that_it_is_read_only_is_not_written(backend, dtype):
    ones, x = np.ones(2, dtype), LikeJax(np.array([3, 4], dtype))
    for write in (
        lambda: matmul(np.eye(2), ones, out=x),
        lambda: dot(2, ones, out=x),
        lambda: pyblasgpu.axpy_nrm2(1, ones, x),
        lambda: asarray(x).__iadd__(1),
        lambda: asarray(x).__setitem__(0, 1),
    ):
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert blas.get_blas_funcs("axpy", [ones])(ones, x).get().tolist() == [4, 5]
    assert x.array.tolist() == [3, 4]


class Plain(np.ndarray):
    pass


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("make", [np.matrix, np.ma.array, lambda x: x.view(Plain)])
@pytest.mark.parametrize("dtype", "dl")
def test_a_product_keeps_a_subclass_as_numpy_does(backend, make, dtype):
    m = integers(3, 3, dtype=dtype)
    x = make(m)
    for a, b in [(x, m), (m, x), (x, m[0]), (m[0], x), (m.view(Plain), x), (x, m[None])]:
        for ours, theirs in [(matmul, np.matmul), (dot, np.dot)] * 2:
            if make is np.ma.array and ours is matmul and a.shape != b.shape:
                continue  # which NumPy fails at
            result, expected = ours(a, b), theirs(a, b)
            assert type(result) is type(expected)
            assert_array_equal(result, expected, strict=True)
    out = np.empty_like(m)
    assert matmul(x, x, out) is out and dot(x, x, out) is out


class Metres(np.ndarray):
    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        return ufunc.__name__

    def __array_function__(self, function, types, args, kwargs):
        return function.__name__


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_what_a_subclass_means_is_not_dropped(backend):
    m = np.ones((2, 2))
    x = m.view(Metres)
    assert [matmul(m, x), dot(x, m), vdot(m, x), norm(x)] == ["matmul", "dot", "vdot", "norm"]
    for mistake, message in [
        (lambda: matmul(m, x, bias=m[0]), "overrides NumPy's functions"),
        (lambda: asarray(m) * np.matrix(m), "b is a numpy.matrix"),
        (lambda: np.matrix(m) * asarray(m), "a is a numpy.matrix"),
        (lambda: matmul(m, np.ma.array(m, mask=np.eye(2))), "masked elements"),
        (lambda: blas.dscal(np.ma.masked, m), "a must be a number"),
    ]:
        with pytest.raises(TypeError, match=message):
            mistake()
    y = np.matrix(m).T
    assert blas.dscal(2, y) is y and blas.dgemm(1, m, m, 1, y, overwrite_c=1) is y
    assert (y == 4).all()


def test_blas_functions_do_not_bind_and_still_pickle(backend):
    names = [name for name in blas.__all__ if "blas_" not in name]
    solver = type("Solver", (), {name: getattr(blas, name) for name in names})()
    assert solver.daxpy([1, 2], [3, 4]).tolist() == [4, 6]
    for name in names:
        function = getattr(blas, name)
        assert inspect.signature(getattr(solver, name)) == inspect.signature(function)
        assert pickle.loads(pickle.dumps(function)) is function


def test_a_real_routine_warns_of_complex_data_on_the_device_as_on_the_host(backend):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert blas.dscal(asarray(2 + 1j), asarray([3 + 1j])).item() == 6
    assert [x.category.__name__ for x in caught] == ["ComplexWarning"]
