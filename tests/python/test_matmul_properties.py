"""matmul on generated shapes and views. Small integers make every result exact."""

import numpy as np
import pytest
from python.helpers import assert_ran

from pyblasgpu import _transfer, matmul

pytest.importorskip("hypothesis")

from hypothesis import given, strategies
from hypothesis.extra.numpy import mutually_broadcastable_shapes

SHAPES = mutually_broadcastable_shapes(
    signature=np.matmul.signature, max_dims=2, min_side=0, max_side=5
)


def draw_view(data, memory, shape):
    """Draws a view of `memory` with any order of axes, steps and start."""
    order = data.draw(strategies.permutations(range(len(shape))))
    steps = [data.draw(strategies.sampled_from([1, 1, 1, -1, 2])) for _ in shape]
    stored = [shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    start = data.draw(strategies.integers(0, 40))
    block = memory[start : start + np.prod(stored, dtype=int)].reshape(stored)
    return block[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))


@pytest.mark.parametrize("dtype", ["<f4", ">f4"])
@given(shapes=SHAPES, data=strategies.data())
def test_any_views_with_any_overlap(backend, monkeypatch, dtype, shapes, data):
    monkeypatch.setattr(_transfer, "BLOCK_BYTES", 24)
    memory = np.random.default_rng(0).integers(-8, 9, 10_100).astype(dtype)
    a, b, out = (draw_view(data, memory, s) for s in (*shapes.input_shapes, shapes.result_shape))
    exact = a.astype(np.float64) @ b.astype(np.float64)
    np.testing.assert_array_equal(matmul(a, b), exact.astype(np.float32), strict=True)

    before = memory.copy()
    out[...] = exact
    expected = memory.copy()
    memory[...] = before
    matmul(a, b, out=out)
    np.testing.assert_array_equal(memory, expected)
    if out.size:
        assert_ran(backend)
