"""The split-precision kernel's worst error beside that of cuBLAS, reached through CuPy."""

import numpy as np
import pytest
from numerics.calls import Call, Product
from numerics.cublas import cublas_product, figures, load_cupy
from numerics.datasets import HARD, ORDINARY
from numerics.kernels import ANY, assert_kernel_ran
from numerics.oracle import Oracle
from numerics.precisions import COMPLEX, SINGLE

import pyblasgpu

SQUARE, LARGER, DEEP = (1024, 1024, 1024), (2048, 2048, 2048), (1024, 1024, 16384)
# Where tiles fill the GPU unevenly, cuBLAS splits k, and its error is several times smaller.
UNEVEN, UNEVEN_DEEP = (2200, 2200, 2200), (1100, 1100, 65536)
# The data whose error grows with k, or whose screening depends on it.
HARD_AT_EVERY_SHAPE = [
    "lognormal",
    "constant",
    "constant-worst-split",
    "half-zero",
    "sparse-0.2%",
    "a-few-tiny-entries",
    "scaled-rows-and-columns",
    "wide-2^60",
    "opposed-2^24",
    "opposed-2^60",
    "outlier-2^27-meets-zeros-in-a",
    "outlier-2^40-meets-zeros-in-b",
]


@pytest.fixture
def cupy(split_gpu, monkeypatch):
    return load_cupy(monkeypatch)


def worst_errors(cupy, dataset, shape, precision=SINGLE):
    """Ours and cuBLAS's, in units of roundoff."""
    a, b = dataset.make(*shape, precision=precision)
    ours = pyblasgpu.matmul(a, b)
    # A phase can make one part of a hard line tiny beside the other.
    is_known = precision == SINGLE or dataset in ORDINARY.values()
    assert_kernel_ran("cuda", shape, precision, fallback=dataset.fallback if is_known else ANY)
    oracle = Oracle(a, b, precision=precision)
    theirs = cublas_product(cupy, a, b)
    return oracle.worst_error(ours), oracle.worst_error(theirs)


def assert_close(ours, theirs, shape):
    message = figures(ours, theirs)
    assert theirs <= shape[2], f"the peer itself is wrong on this data: {message}"
    assert ours <= max(2 * theirs, 32), message


@pytest.mark.parametrize("shape", [SQUARE, LARGER, DEEP, UNEVEN, UNEVEN_DEEP], ids=str)
@pytest.mark.parametrize("name", ORDINARY)
def test_no_worse_on_ordinary_data(cupy, name, shape):
    ours, theirs = worst_errors(cupy, ORDINARY[name], shape)
    assert ours <= theirs, figures(ours, theirs)


@pytest.mark.parametrize(
    ("name", "shape"),
    [(name, SQUARE) for name in HARD]
    + [(name, shape) for name in HARD_AT_EVERY_SHAPE for shape in (LARGER, DEEP)]
    + [("lognormal", UNEVEN_DEEP), ("wide-2^60", UNEVEN_DEEP)],
    ids=str,
)
def test_close_on_hard_data(cupy, name, shape):
    assert_close(*worst_errors(cupy, HARD[name], shape), shape)


@pytest.mark.parametrize("shape", [SQUARE, (1472, 1472, 1472), LARGER, (1024, 1024, 4096)], ids=str)
@pytest.mark.parametrize("name", ORDINARY)
def test_no_worse_on_ordinary_complex_data(cupy, name, shape):
    ours, theirs = worst_errors(cupy, ORDINARY[name], shape, COMPLEX)
    assert ours <= theirs, figures(ours, theirs)


@pytest.mark.parametrize("name", [*HARD_AT_EVERY_SHAPE, "subnormal-in-a", "near-flt-max-in-b"])
def test_close_on_hard_complex_data(cupy, name):
    assert_close(*worst_errors(cupy, HARD[name], SQUARE, COMPLEX), SQUARE)


@pytest.mark.parametrize("transposes", ["NC", "CN", "CC"])
@pytest.mark.parametrize("name", ORDINARY)
def test_no_worse_with_conjugation(cupy, name, transposes):
    a, b = ORDINARY[name].make(*SQUARE, precision=COMPLEX)
    result = Product(COMPLEX, a, b, Call(transposes=transposes)).run()
    assert_kernel_ran("cuda", SQUARE, COMPLEX, fallback=0)
    ours, theirs = map(
        Oracle(a, b, precision=COMPLEX).worst_error, (result, cublas_product(cupy, a, b))
    )
    assert ours <= theirs, figures(ours, theirs)


@pytest.mark.parametrize("orders", ["CF", "FC", "FF"])
@pytest.mark.parametrize("name", ORDINARY)
@pytest.mark.parametrize("n", [1024, 1472])
def test_no_worse_with_transposes(cupy, n, name, orders):
    """cuBLAS picks its kernel by the transposes, and at these sizes some split k finely."""
    a, b = ORDINARY[name].make(n, n, n)
    a, b = np.asarray(a, order=orders[0]), np.asarray(b, order=orders[1])
    result = pyblasgpu.matmul(a, b)
    assert_kernel_ran("cuda", (n, n, n))
    peer = cupy.asarray(a) @ cupy.asarray(b)
    ours, theirs = map(Oracle(a, b).worst_error, (result, peer.get()))
    assert ours <= theirs, figures(ours, theirs)


def test_no_worse_on_positive_data_with_very_large_k(cupy):
    """The bound of (k + 32)u is too loose here to notice that tensor cores truncate."""
    ours, theirs = worst_errors(cupy, ORDINARY["uniform"], (1024, 1024, 65536))
    assert ours <= theirs, figures(ours, theirs)
