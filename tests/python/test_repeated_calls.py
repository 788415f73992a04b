"""Calls of a familiar form run a plan, and skip all checking and describing."""

import gc
import weakref

import numpy as np
import pytest
from python.helpers import assert_product, assert_ran, normal
from python.producers import CudaInterface

from pyblasgpu import asarray, blas, dot, exp, matmul, norm, vdot
from pyblasgpu._array import plans
from pyblasgpu._core import calls

PLACES = pytest.mark.parametrize("place", [np.asarray, asarray], ids=["host", "device"])


@PLACES
@pytest.mark.parametrize("shape", [(8, 8), (3, 8, 8)], ids=str)
@pytest.mark.parametrize("has_out", [False, True])
def test_the_second_product_is_not_described(backend, monkeypatch, compute, place, shape, has_out):
    for seed in (1, 3):
        a, b = (normal(*shape, seed=seed + i, dtype=compute) for i in (0, 1))
        out = place(np.zeros_like(a)) if has_out else None
        c = matmul(place(np.asfortranarray(a)), place(b), out)
        assert_product(asarray(c).get(), a, b, compute=compute)
        assert_ran(backend, compute=compute)
        monkeypatch.setattr(calls, "_view", None)


CALLS = {
    "dot": (lambda x: dot(x[0], x[1]), lambda x: x[0] @ x[1]),
    "vdot": (lambda x: vdot(x, x.T), lambda x: np.vdot(x, x.T)),
    "norm": (norm, np.linalg.norm),
    "norm 1": (lambda x: norm(x[0], 1), lambda x: abs(x[0]).sum()),
    "exp": (exp, np.exp),
    "where": (lambda x: np.where(x > 0, x**2, 3), lambda x: np.where(x > 0, x**2, 3)),
    "totals": (lambda x: x.cumsum(0).max(1), lambda x: x.cumsum(0).max(1)),
    "gemm": (lambda x: blas.dgemm(2, x, x, trans_b=1), lambda x: 2 * x @ x.T),
    "bias": (lambda x: matmul(x, x, bias=x[::-1, 0]), lambda x: x @ x + x[::-1, 0]),
}


@PLACES
@pytest.mark.parametrize("name", CALLS)
def test_a_plan_takes_new_values_and_keeps_no_array(backend, monkeypatch, place, name):
    ours, theirs = CALLS[name]
    plans.forget_plans()
    for seed in (1, 2, 3):
        x = place(normal(5, 5, seed=seed, dtype="d").copy())
        expected = theirs(normal(5, 5, seed=seed, dtype="d").astype("g"))
        np.testing.assert_allclose(asarray(ours(x)).get(), expected, 1e-13, 1e-13)
        memory = weakref.ref(getattr(x, "_owner", x))
        del x
        gc.collect()
        assert memory() is None
        if seed == 2:
            monkeypatch.setattr(calls, "_view", None)


def test_a_misaligned_array_is_not_of_a_familiar_form(backend):
    memory = np.zeros(80, np.uint8)
    for start in (0, 1):
        x = memory[start : start + 64].view(np.float32).reshape(4, 4)
        x[...] = normal(4, 4)
        array = asarray(CudaInterface(x, stream=1))
        assert_product((array @ array).get(), x, x)


def test_a_read_only_output_is_not_of_a_familiar_form(backend):
    x, out = np.ones((2, 2)), np.zeros((2, 2))
    matmul(x, x, out)
    out.flags.writeable = False
    with pytest.raises(ValueError, match="out is read-only"):
        matmul(3 * x, x, out)
    assert (out == 2).all()


def test_the_table_does_not_grow_for_ever(monkeypatch):
    monkeypatch.setattr(plans, "_MOST_PLANS", 10)
    plans.forget_plans()
    assert [dot(np.ones(n), np.ones(n)) for n in range(30)] == list(range(30))
    assert len(plans.plans["dot"]) <= 10
