"""Sums of so many floats that a single running sum would stop growing."""

import re

import numpy as np
import pytest

import pyblasgpu

from .arithmetic import wide_type
from .catalog import ROUTINES
from .examples import example, given, run, run_and_verify

TERMS = 2**20 + 3
# A running sum that starts with these drops every 1 after them, as if it had come a long way.
HEAD, LARGE = 256, 2.0**28


def in_floats(stems):
    pattern = re.compile(f"(s|c|sc)({stems.replace(' ', '|')})")
    routines = [routine for name, routine in ROUTINES.items() if pattern.fullmatch(name)]
    return pytest.mark.parametrize("routine", routines, ids=str)


def top_heavy(dtype):
    x = np.ones(TERMS, dtype)
    x[:HEAD] = LARGE
    return x


def assert_most_ones_count(got):
    """Those in the same slice as the large terms may be lost."""
    ones = np.asarray(got).astype(wide_type(got.dtype)).real - HEAD * LARGE
    assert np.all(abs(ones - TERMS) < 0.3 * TERMS), ones


@pytest.fixture
def cpu():
    with pyblasgpu.options(backend="cpu"):
        yield "cpu"


@in_floats("asum dot dotu dotc axpy_dot")
@pytest.mark.parametrize("increment", [1, 2])
def test_reductions(backend, routine, increment):
    args = {"n": TERMS, "alpha": 0, "spacing": dict.fromkeys("xyz", increment)}
    values = {"x": top_heavy(routine.dtype), "y": np.ones(TERMS)}
    values["z"] = values["x"]
    assert_most_ones_count(run(given(routine, "host", args, **values), backend)["result"])


@in_floats("nrm2")
@pytest.mark.parametrize("increment", [1, 2])
def test_norms(backend, routine, increment):
    case = given(
        routine, "host", {"n": TERMS, "spacing": {"x": increment}}, x=top_heavy("f") ** 0.5
    )
    assert_most_ones_count(run(case, backend)["result"] ** 2)


@in_floats("gemv gemm gemmtr syrk herk syr2k her2k")
@pytest.mark.parametrize("layout", ["row", "col"])
def test_products_on_the_cpu(cpu, routine, layout):
    rows = np.tile(top_heavy(routine.dtype), (2, 1))
    args = {"layout": layout, "uplo": "L", "alpha": 1, "beta": 0, "m": 2, "n": 2, "k": TERMS}
    args |= dict.fromkeys(["trans", "transa", "transb"], "N")
    if routine.level == 2:
        args["n"], values = TERMS, {"a": rows, "x": np.ones(TERMS)}
    elif routine.family.startswith("gemm"):
        values = {"a": rows, "b": np.ones((TERMS, 2))}
    elif routine.family.endswith("2k"):
        values = {"a": rows, "b": np.full((2, TERMS), 0.5)}
    else:
        values = {"a": rows**0.5}
    result = run(given(routine, "host", args, **values), cpu)[routine.outputs[0]]
    assert_most_ones_count(result[1])


@pytest.mark.opencl
@in_floats("dot dotu dotc asum gemv gemv_dot gemm gemmtr syrk herk syr2k her2k")
def test_every_term_counts_once_with_any_flags(backend, routine):
    terms = 2**16 + 5
    for seed, increment in enumerate([-2, 1, 3]):
        case = example(routine, seed=seed)
        sizes = {"m": 3, "n": 2, "k": terms}
        if routine.level < 3:
            sizes["m" if case.args.get("trans", "N") in "TC" else "n"] = terms
        spacing = {"x": increment, "y": -increment}
        run_and_verify(example(routine, seed=seed, spacing=spacing, **(case.args | sizes)), backend)


def test_repeated_ones(backend):
    ones = np.broadcast_to(np.float32(1), 2**25)
    assert pyblasgpu.norm(ones, 1) == pyblasgpu.dot(ones, ones) == 2**25
    assert pyblasgpu.last_kernel().startswith(f"{backend} sdot")


@pytest.mark.opencl
def test_a_product_of_repeated_ones(backend):
    terms = 2**24 + 2**20
    a, b = (np.broadcast_to(np.float32(1), shape) for shape in [(2, terms), (terms, 1)])
    assert (pyblasgpu.matmul(a, b) == terms).all()
    assert pyblasgpu.last_kernel().startswith(f"{backend} sgem")
