"""Array, and matmul on it."""

import gc
import itertools
import re
import weakref

import numpy as np
import pytest
from python.helpers import (
    ROOT,
    SMALL,
    TUNED,
    assert_product,
    assert_ran,
    factors,
    normal,
    output_of,
    run_python,
)

import pyblasgpu
from pyblasgpu import Array, asarray, matmul


@pytest.mark.parametrize(
    "x",
    [
        normal(3, 4),
        normal(3, 4).T,
        normal(2, 3, 4)[:, ::-1, ::2],
        normal(0, 4),
        np.float32(5),
        np.arange(6).reshape(2, 3),
        np.array([1 + 2j]),
        [[1.0, 2.0]],
    ],
)
def test_round_trip(backend, x):
    array, expected = asarray(x), np.asarray(x)
    assert type(array) is Array
    assert (array.shape, array.ndim, array.dtype) == (expected.shape, expected.ndim, expected.dtype)
    np.testing.assert_array_equal(array.get(), expected, strict=True)
    np.testing.assert_array_equal(array.T.get(), expected.T, strict=True)


def test_order_is_kept_and_bytes_become_native(backend):
    x = normal(3, 4)
    assert (asarray(x).strides, asarray(x.T).strides) == (x.strides, x.T.strides)
    np.testing.assert_array_equal(asarray(x.astype(">f4")).get(), x, strict=True)


def test_host_data_is_copied_both_ways(backend):
    x = np.ones(3, np.float32)
    array = asarray(x)
    x[0] = array.get()[1] = 9
    assert array.get().tolist() == [1, 1, 1]


def test_dtype_converts(backend):
    array = asarray([1, 2], np.float32)
    assert asarray(array) is array and asarray(array, "float32") is array
    np.testing.assert_array_equal(asarray(array, float).get(), np.array([1.0, 2.0]), strict=True)


def test_a_transpose_shares_memory_and_keeps_it_alive(backend):
    a, b = factors(*SMALL)
    base = asarray(np.zeros(SMALL[1::-1], np.float32))
    transposed = base.T
    matmul(a, b, out=transposed)
    assert_product(base.get().T, a, b)

    memory = weakref.ref(base._owner)
    del base
    gc.collect()
    assert memory() is not None
    del transposed
    assert memory() is None


def test_repr_says_where_it_is(backend):
    place = {"cpu": "cpu", "cuda": "cuda:0"}[backend]
    expected = f"pyblasgpu.Array(shape=(2, 3), dtype=float32, device='{place}')"
    assert repr(asarray(normal(2, 3))) == expected


def test_only_device_memory_has_a_cuda_interface(backend):
    assert hasattr(asarray(normal(2, 3)), "__cuda_array_interface__") == (backend == "cuda")


def test_product(backend, sizes, compute):
    a, b = factors(*sizes, compute)
    c = matmul(asarray(a), asarray(b.T.copy()).T)
    assert type(c) is Array and c.dtype == c.get().dtype == compute
    assert_product(c.get(), a, b, compute=compute)
    assert_ran(backend, sizes, compute)
    assert pyblasgpu.last_fallback() == 0


def test_operators(backend):
    a, b = normal(2, 3, 4), normal(4, 4)
    x = asarray(a)
    for c in (x @ asarray(b), x @ b, a @ asarray(b), a.tolist() @ asarray(b)):
        assert_product(c.get(), a, b)
    assert_product((x.mT @ x).get(), a.transpose(0, 2, 1), a)
    same = x
    x @= b
    assert_product(same.get(), a, b)
    with pytest.raises(ValueError, match="mT needs at least 2"):
        _ = asarray(b[0]).mT


def test_any_mix_of_host_and_device(backend, sizes):
    a, b = factors(*sizes)
    for place_a, place_b, place_out in itertools.product((np.array, asarray), repeat=3):
        out = place_out(np.full(sizes[:2], np.nan, np.float32))
        assert matmul(place_a(a), place_b(b), out=out) is out
        assert_product(out.get() if place_out is asarray else out, a, b)
        assert_ran(backend, sizes)


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [((4,), (4,)), ((3, 4), (4,)), ((2, 1, 3, 4), (5, 4, 2)), ((3, 0), (0, 2)), ((0, 3), (3, 2))],
)
def test_one_device_operand_gives_an_array(backend, a_shape, b_shape):
    a, b = normal(*a_shape, seed=1), normal(*b_shape, seed=2)
    assert_product(matmul(asarray(a), b).get(), a, b)
    assert_product(matmul(a, asarray(b)).get(), a, b)


def test_operands_that_blas_cannot_address(backend):
    a, b = normal(4, 3, 2), normal(4, 5).astype(np.float16)
    out = asarray(np.zeros((5, 3, 2))).T
    matmul(asarray(a).T, asarray(b), out=out)
    assert_product(out.get(), a.T, b)
    assert_ran(backend)


def test_misuse_is_explained(backend):
    array = asarray(normal(2, 2))
    for misuse, message in [
        (Array, "pyblasgpu.asarray"),
        (lambda: np.asarray(array), r"call \.get\(\)"),
        (lambda: asarray(["text"]), "asarray: x must be a numeric array"),
        (lambda: asarray([1], object), "asarray: dtype must be numeric"),
        (lambda: array @ asarray(np.eye(2, dtype="g")), "b is .*long double"),
    ]:
        with pytest.raises(TypeError, match=message):
            misuse()


@pytest.mark.parametrize("side", [2**25, 2**31])
def test_an_impossible_result_is_a_memory_error(backend, side):
    a = np.empty((side, 0), np.float32)
    with pytest.raises(MemoryError):
        matmul(asarray(a), a.T)


def test_documented_snippets(backend):
    page = "".join(
        (ROOT / f"docs/python-{name}.md").read_text() for name in ("arrays", "functions")
    )
    snippets = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)
    output = output_of(run_python("-c", "\n".join(snippets), BLASGPU_BACKEND=backend))
    assert f"{backend} dnrm2" in output


def test_the_cpu_back_end_refuses_device_memory(gpu):
    x = normal(2, 2)
    out = asarray(x)
    with pyblasgpu.options(backend="cpu"), pytest.raises(ValueError, match=r"matmul: out is in"):
        matmul(x, x, out=out)
    np.testing.assert_array_equal(out.get(), x)


def test_workspace_is_reused_and_released(gpu):
    a, b = factors(*TUNED)
    operands = asarray(a), asarray(b)
    pyblasgpu.release_workspace()
    assert pyblasgpu.workspace_size() == 0
    matmul(*operands)
    size = pyblasgpu.workspace_size()
    matmul(*operands)
    assert pyblasgpu.workspace_size() == size <= 1.5 * (a.nbytes + b.nbytes)
    assert size > 0 or "split-fp16" not in pyblasgpu.last_kernel()
