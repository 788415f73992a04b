"""Calls of a familiar form skip the general path."""

import numpy as np
import pytest
from python.helpers import assert_product, assert_ran, normal
from python.producers import CudaInterface

import pyblasgpu
from pyblasgpu import asarray, matmul
from pyblasgpu._array import fast_path as _fast_path
from pyblasgpu._array import matmul as _matmul


@pytest.mark.parametrize("place", [np.asarray, asarray], ids=["host", "device"])
@pytest.mark.parametrize("shape", [(8, 8), (3, 8, 8)], ids=str)
@pytest.mark.parametrize("has_out", [False, True])
def test_the_second_call_takes_the_fast_path(backend, monkeypatch, compute, place, shape, has_out):
    for seed in (1, 3):
        a, b = (normal(*shape, seed=seed + i, dtype=compute) for i in (0, 1))
        out = place(np.zeros_like(a)) if has_out else None
        c = matmul(place(np.asfortranarray(a)), place(b), out)
        assert_product(asarray(c).get(), a, b, compute=compute)
        assert_ran(backend, compute=compute)
        monkeypatch.setattr(_matmul, "_multiply_afresh", None)


def test_a_misaligned_array_is_not_of_a_familiar_form(backend):
    memory = np.zeros(80, np.uint8)
    for start in (0, 1):
        x = memory[start : start + 64].view(np.float32).reshape(4, 4)
        x[...] = normal(4, 4)
        array = asarray(CudaInterface(x, stream=1))
        assert_product((array @ array).get(), x, x)


VIEWS = {
    "rows": lambda x: x,
    "columns": np.asfortranarray,
    "padded": lambda x: np.hstack([x, x])[:, : x.shape[1]],
}


@pytest.mark.parametrize("b_view", [*VIEWS, "vector"])
@pytest.mark.parametrize("a_view", [*VIEWS, "vector"])
def test_plain_matrices_never_need_the_general_path(backend, monkeypatch, a_view, b_view):
    if a_view == b_view == "vector":
        b_view = "rows"
    for k, dtype in enumerate("efdFD", start=41):
        a, b = normal(23, k, seed=1, dtype=dtype), normal(k, 19, seed=2, dtype=dtype)
        a = a[0] if a_view == "vector" else VIEWS[a_view](a)
        b = b[:, 0] if b_view == "vector" else VIEWS[b_view](b)
        general = _matmul._multiply_afresh(a, b, np.empty((a @ b).shape, dtype))
        _fast_path._plans.clear()
        with monkeypatch.context() as patch:
            patch.delattr(_matmul, "_multiply_afresh")
            first = matmul(a, b)
        assert (first.dtype, first.tobytes()) == (general.dtype, general.tobytes())
        assert pyblasgpu.last_kernel().startswith(backend)
