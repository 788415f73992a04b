"""Triangles with a diagonal at either end of the range, and what Inf and NaN cost."""

import itertools
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pyblasgpu

from .arithmetic import roundoff
from .catalog import of_families
from .examples import example, given, run, run_and_verify
from .storage import triangle

NAN, INF = np.nan, np.inf


def each(families):
    return pytest.mark.parametrize("routine", of_families(families), ids=str)


def extremes(dtype):
    """Values whose reciprocals overflow or underflow, or whose parts do in a plain division."""
    info = np.finfo(dtype)
    least, tiny, top = (float(x) for x in (info.smallest_subnormal, info.tiny, info.max))
    values = [least, -3 * least, tiny / 200, 0.7 * top, -top]
    if dtype.kind == "c":
        values += [least * 1j, least * (3 + 1j), tiny * (0.02 - 0.03j), top * (0.9 + 0.8j)]
    return np.array(values, dtype)


@pytest.mark.opencl
@each("trsm trsv tpsv tbsv")
def test_a_number_divided_by_itself(backend, routine, location):
    for seed, value in enumerate(extremes(routine.dtype)):
        args = {"seed": seed, "m": 1, "n": 1, "k": 0, "diag": "N", "trans": "N", "alpha": 1}
        case = given(routine, location, args | {"transa": "N"}, a=[[value]], b=[[value]], x=[value])
        (x,) = run(case, backend).values()
        assert_allclose(x.astype("D"), 1, rtol=8 * roundoff(routine.dtype), err_msg=str(value))


@pytest.mark.opencl
@each("trsm trsv tpsv tbsv")
def test_rows_scaled_to_either_end_of_the_range(backend, routine):
    """Powers of two scale some equations, and leave their solution in small integers."""
    n, info = 70, np.finfo(routine.dtype)
    for seed in range(8):
        rng = np.random.default_rng(seed)

        def draw(*shape, rng=rng):
            real, imaginary = rng.integers(-1, 2, (2, *shape))
            return real + 1j * imaginary if routine.is_complex else real

        args = example(routine, seed=seed, m=n, n=n, k=n - 1, diag="N", alpha=1).args
        op = {"N": np.asarray, "T": np.transpose, "C": lambda a: a.conj().T}
        op = op[args.get("trans") or args["transa"]]
        a = op((draw(n, n) * (1 - np.eye(n)) + 512 * np.eye(n)) * triangle(n, args["uplo"]))
        x = draw(n, n)
        ends = [1, 1, 1, float(info.smallest_subnormal) * 2**20, 2.0 ** (info.maxexp - 10)]
        scales = rng.choice(ends[: 4 + seed % 2], n)
        if args.get("side") == "R":
            a, b = a * scales, x @ a * scales
        else:
            a, b = a * scales[:, None], a @ x * scales[:, None]
        (got,) = run(given(routine, "host", args, a=op(a), b=b, x=b[:, 0]), backend).values()
        expected = x if routine.level == 3 else x[:, 0]
        assert_allclose(got, expected, atol=n * roundoff(routine.dtype), err_msg=str(args))


@pytest.mark.opencl
@each("trsm")
@pytest.mark.parametrize(("gap", "value"), [(0, 0), (0, NAN), (1, NAN), (30, INF)])
def test_a_spoilt_row_of_a_spoils_no_earlier_row(backend, routine, gap, value):
    n, row = 70, 45
    a = np.tril(np.ones((n, n))) + n * np.eye(n)
    b = a @ np.ones((n, n))
    a[row, row - gap] = value
    for layout, cols in itertools.product(["row", "col"], [1, 3, 4, n]):
        args = {"layout": layout, "side": "L", "uplo": "L", "trans": "N", "transa": "N"}
        args |= {"diag": "N", "m": n, "n": cols, "alpha": 1}
        x = run(given(routine, "host", args, a=a, b=b[:, :cols]), backend)["b"]
        assert_allclose(x[:row], 1, rtol=n * roundoff(routine.dtype))
        assert not np.isfinite(x[row:]).any()


@pytest.mark.parametrize("order", [1, 16, 17, 130, 255, 256, 257, 600])
@each("trmm")
def test_a_small_triangle_times_many_columns(backend, routine, order):
    for seed in range(6):
        side, sizes = [("L", {"m": order, "n": 77}), ("R", {"m": 77, "n": order})][seed % 2]
        run_and_verify(example(routine, location="device", seed=seed, side=side, **sizes), backend)


@pytest.mark.parametrize("name", ["dtrsm", "strmm"])
@pytest.mark.parametrize("side", [0, 1])
def test_one_nan_costs_little_on_the_cpu(name, side):
    threadpoolctl = pytest.importorskip("threadpoolctl")
    n, routine = 600, getattr(pyblasgpu.blas, name)
    a, clean = (np.array(x, routine.dtype, order="F") for x in (np.eye(n) * n + 1, np.ones((n, n))))
    spoilt = clean.copy("F")
    spoilt[n // 3, n // 2] = NAN

    def seconds(b):
        start = time.thread_time()
        routine(1, a, b, side=side)
        return time.thread_time() - start

    with pyblasgpu.options(backend="cpu"), threadpoolctl.threadpool_limits(1):
        usual, with_nan = np.min([(seconds(clean), seconds(spoilt)) for _ in range(5)], axis=0)
    assert with_nan < 2 * usual
