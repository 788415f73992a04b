"""matmul's bias and activation. Small integers make every result exact."""

import itertools

import numpy as np
import pytest
from python.helpers import assert_ran, core_calls, integers
from python.storage import swapped

from pyblasgpu import Array, asarray, matmul
from pyblasgpu._core import calls


def operands(a_shape, b_shape, bias_shape, dtype=np.float32, seed=0):
    a, b = integers(*a_shape, seed=seed) - 2, integers(*b_shape, seed=seed + 1) - 1
    return (
        a.astype(dtype),
        b.astype(dtype),
        (5 * integers(*bias_shape, seed=seed) - 7).astype(dtype),
    )


def assert_layer(result, a, b, bias, activation):
    expected = a.astype(float) @ b.astype(float) + bias.astype(float)
    values = result.get() if isinstance(result, Array) else result
    expected = np.maximum(expected, 0) if activation else expected
    np.testing.assert_array_equal(values, expected.astype(values.dtype), strict=True)


@pytest.mark.parametrize("place", [np.asarray, asarray], ids=["host", "device"])
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_it_is_one_call_of_the_core(backend, capfd, sizes, place, dtype):
    m, n, k = sizes
    for shape, activation in [((n,), "relu"), ((m, 1), None)]:
        a, b, bias = operands((m, k), (k, n), shape, dtype)
        given = {"bias": place(bias), "activation": activation}
        result, lines = core_calls(capfd, lambda x, y: matmul(x, y, **given), place(a), place(b))  # noqa: B023
        assert_ran(backend, sizes, dtype)
        assert result.dtype == dtype and sum("gemm" in line for line in lines) == 1
        assert_layer(result, a, b, bias, activation)


@pytest.mark.parametrize(
    "shapes",
    [
        ((4, 3), (3, 4), (1, 4)),
        ((3,), (3, 5), (5,)),
        ((4, 3), (3,), (4,)),
        ((3,), (3,), ()),
        ((2, 4, 3), (3, 5), (4, 1)),
        ((2, 4, 3), (3, 5), (5,)),
        ((4, 3), (2, 3, 1), (1,)),
        ((3,), (2, 3, 5), (5,)),
        ((2, 4, 3), (3,), (4,)),
        ((2, 1, 4, 3), (6, 3, 5), (4, 1)),
        ((4, 0), (0, 5), (5,)),
        ((0, 3), (3, 5), (5,)),
    ],
    ids=str,
)
def test_the_bias_broadcasts_as_in_numpy_wherever_the_operands_are(backend, shapes):
    for seed, places in enumerate(itertools.product((np.asarray, asarray), repeat=3)):
        a, b, bias = operands(*shapes, seed=seed)
        x, y, z = (place(v) for place, v in zip(places, (a, b, bias), strict=True))
        result = matmul(x, y, bias=z, activation="relu")
        assert isinstance(result, Array) == (asarray in places)
        assert_layer(result, a, b, bias, "relu")


@pytest.mark.parametrize("place", [np.asarray, asarray], ids=["host", "device"])
@pytest.mark.parametrize("bias_type", ["f", "d", "b"])
def test_a_familiar_form_takes_each_new_bias(backend, monkeypatch, place, bias_type):
    for seed in (0, 5):
        a, b, bias = operands((4, 3), (3, 5), (10,), seed=seed)
        x, y, z = place(a), place(b), place(bias.astype(bias_type))
        out = place(np.full((5, 4), np.nan, "f")).T
        assert_layer(matmul(x, y, bias=z[:5]), a, b, bias[:5], None)
        assert_layer(matmul(x, y, out, bias=z[::-2], activation="relu"), a, b, bias[::-2], "relu")
        assert_layer(matmul(x, y, activation="relu"), a, b, 0 * bias[:5], "relu")
        assert_layer(matmul(x, y), a, b, 0 * bias[:5], None)
        monkeypatch.setattr(calls, "_view", None)


@pytest.mark.parametrize("shape", [(333,), (301, 1)], ids=str)
def test_blocks_apply_it_once(backend, block_bytes, shape):
    a, b, bias = operands((301, 707), (707, 333), shape)
    result = matmul(swapped(a), swapped(b), bias=swapped(bias), activation="relu")
    assert_layer(result, a, b, bias, "relu")


def test_complex_products_and_nan(backend):
    assert matmul([[1j]], [[2, 3]], bias=[1, 1j]).tolist() == [[1 + 2j, 4j]]
    result = matmul([[1.0]], [[np.nan, -np.inf, 2]], activation="relu")
    np.testing.assert_array_equal(result, [[np.nan, 0, 2]])


@pytest.mark.parametrize(
    ("scale", "given", "error", "message"),
    [
        (1, {"bias": np.ones(2)}, ValueError, r"\(2,\), but .* \(3,\) or \(1, 3\) or \(2, 1\)"),
        (1, {"bias": np.ones((2, 3))}, ValueError, r"matmul: bias has shape \(2, 3\)"),
        (1, {"bias": [1j, 1, 1]}, TypeError, "bias is complex128, but the product is float64"),
        (1, {"bias": "text"}, TypeError, "matmul: bias must be a numeric array"),
        (1, {"activation": "tanh"}, ValueError, "activation is 'tanh', but must be None or 'relu'"),
        (1, {"activation": ["relu"]}, ValueError, r"activation is \['relu'\]"),
        (1j, {"activation": "relu"}, TypeError, "a complex128 product cannot have"),
    ],
)
def test_errors_name_the_cause_and_change_nothing(backend, scale, given, error, message):
    out = np.full((2, 3), 7.0 * scale)
    with pytest.raises(error, match=message):
        matmul(scale * np.ones((2, 4)), np.ones((4, 3)), out, **given)
    assert (out == 7 * scale).all()
