"""matmul on generated shapes, types and views. Small integers make every result exact."""

import numpy as np
import pytest
from python.helpers import assert_ran, integers
from python.producers import CudaInterface

from pyblasgpu import asarray, matmul
from pyblasgpu._core import transfer as _transfer

pytest.importorskip("hypothesis")

from hypothesis import given, settings, strategies
from hypothesis.extra.numpy import mutually_broadcastable_shapes

SHAPES = mutually_broadcastable_shapes(
    signature=np.matmul.signature, max_dims=3, min_side=0, max_side=4
)
MEMORY = 2**5 * 4**5 + 40  # elements, for the widest steps from the furthest start
BLOCK_BYTES = strategies.sampled_from([64, 1024])
TYPES = strategies.sampled_from([*"?bHilefdFD", ">f2", ">f8", ">c8"])
PLACES = strategies.sampled_from([np.asarray, asarray, CudaInterface])


def exact_product(a, b):
    if np.result_type(a, b).kind in "biu":
        return a @ b
    wide = np.result_type(a, b, np.float64)
    return a.astype(wide) @ b.astype(wide)


def draw_view(data, memory, shape):
    """Draws a view of `memory` with any order of axes, steps and start."""
    order = data.draw(strategies.permutations(range(len(shape))))
    steps = [data.draw(strategies.sampled_from([1, 1, 1, -1, 2])) for _ in shape]
    stored = [shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    start = data.draw(strategies.integers(0, 40))
    block = memory[start : start + np.prod(stored, dtype=int)].reshape(stored)
    return block[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))


@pytest.mark.parametrize("dtype", ["f2", "<f4", ">f4", "f8", "c8", ">c16"])
@given(shapes=SHAPES, data=strategies.data())
def test_any_views_with_any_overlap(backend, monkeypatch, dtype, shapes, data):
    monkeypatch.setattr(_transfer, "BLOCK_BYTES", data.draw(BLOCK_BYTES))
    memory, compute = integers(MEMORY, dtype=dtype), np.dtype(dtype).newbyteorder("=")
    a, b, out = (draw_view(data, memory, s) for s in (*shapes.input_shapes, shapes.result_shape))
    exact = exact_product(a, b)
    np.testing.assert_array_equal(matmul(a, b), exact.astype(compute), strict=True)

    before = memory.copy()
    out[...] = exact
    expected = memory.copy()
    memory[...] = before
    matmul(a, b, out=out)
    np.testing.assert_array_equal(memory, expected)
    assert_ran(backend, compute=compute)


@given(shapes=SHAPES, types=strategies.tuples(TYPES, TYPES, TYPES), data=strategies.data())
@settings(max_examples=300)
def test_any_mix_of_types_and_places(backend, monkeypatch, shapes, types, data):
    monkeypatch.setattr(_transfer, "BLOCK_BYTES", data.draw(BLOCK_BYTES))
    a, b, out = (
        draw_view(data, integers(MEMORY, seed=seed, dtype=types[seed]), shape)
        for seed, shape in enumerate((*shapes.input_shapes, shapes.result_shape))
    )
    operands = [data.draw(PLACES)(x) for x in (a, b, out)]
    compute, exact = np.result_type(a, b), exact_product(a, b)
    for _ in range(2):  # the second call is of a familiar form
        result = asarray(matmul(*operands[:2])).get()
        np.testing.assert_array_equal(result, exact.astype(compute), strict=True)
        if compute.kind in "fc":
            assert_ran(backend, compute=compute)
    if np.can_cast(compute, out.dtype, "same_kind"):
        np.testing.assert_array_equal(asarray(matmul(*operands)).get(), exact.astype(out.dtype))
    else:
        with pytest.raises(TypeError, match="cannot hold"):
            matmul(*operands)
