"""Host arrays that do not fit the GPU's memory limit are streamed."""

import itertools
from contextlib import contextmanager

import numpy as np
import pytest
from python.helpers import TUNED, assert_product, assert_ran, factors, normal
from python.storage import IN_PLACE, padded

import pyblasgpu
from pyblasgpu import asarray, last_kernel, matmul, options
from pyblasgpu.blas import sgemm

M, N, K = TUNED


@contextmanager
def within(megabytes, sizes=TUNED):
    """Checks that the block's last call kept to the limit, which ordinary tiles may fit anyway."""
    with options(memory_limit=f"{megabytes}M"):
        yield
        assert_ran("cuda")
        assert 0 < pyblasgpu.workspace_size() <= megabytes * 2**20


@contextmanager
def streamed(megabytes, sizes=TUNED):
    with within(megabytes, sizes):
        yield
        assert last_kernel().endswith(" (streamed)"), last_kernel()


@pytest.mark.parametrize(
    ("sizes", "megabytes"),
    [
        (TUNED, 2),
        (TUNED, 6),
        ((2049, 2047, 2051), 16),
        ((3000, 3000, 3000), 32),
        ((65, 63, 50_001), 2),
        ((1, 1, 1_000_001), 2),
    ],
    ids=str,
)
def test_shapes(gpu, sizes, megabytes):
    a, b = factors(*sizes)
    with streamed(megabytes, sizes):
        assert_product(matmul(a, b), a, b)


@pytest.mark.parametrize(
    "sizes", [(3001, 2999, 5), (40_001, 33, 100), (33, 40_001, 100), (1_000_001, 1, 1)], ids=str
)
def test_shapes_with_a_short_k(gpu, sizes):
    a, b = factors(*sizes)
    with within(2, sizes):
        assert_product(matmul(a, b), a, b)


@pytest.mark.parametrize("orders", ["".join(x) for x in itertools.product("CF", repeat=3)])
def test_layouts_with_padding(gpu, orders):
    a, b, out = map(padded, (*factors(*TUNED), normal(M, N)), orders)
    with streamed(4):
        matmul(a, b, out)
    assert_product(out, a, b)
    assert np.isnan(out.base).sum() == out.base.size - out.size


@pytest.mark.parametrize("storage", ["reversed", "stepped", "unaligned"])
def test_views(gpu, storage):
    a, b, out = map(IN_PLACE[storage], (*factors(*TUNED), np.full((M, N), np.nan)))
    with streamed(4):
        matmul(a, b, out)
    assert_product(out, a, b)


@pytest.mark.parametrize("setting", [{"accuracy": "strict"}, {"kernels": "portable"}], ids=str)
def test_the_fma_kernel_streams_too(gpu, setting):
    a, b = factors(*TUNED)
    with options(**setting), streamed(4):
        assert_product(matmul(a, b), a, b)
    assert last_kernel().startswith("cuda sgemm fma")


@pytest.mark.parametrize("megabytes", [2, 6])
@pytest.mark.parametrize(("dtype", "order"), [("f4", "F"), ("f4", "C"), ("f8", "F"), ("i4", "C")])
def test_beta_is_applied_once(gpu, megabytes, dtype, order):
    a, b, c = (np.array(10 * x, dtype, order=order) for x in (*factors(*TUNED), normal(M, N)))
    before = c.copy()
    with streamed(megabytes):
        result = sgemm(0.01, a, b, -3, c, overwrite_c=1)
    assert (result is c) == ((dtype, order) == ("f4", "F"))
    assert_product(result, a, b, np.float32(0.01), -3, before)


def test_beta_zero_does_not_read_c(gpu):
    a, b = factors(*TUNED)
    with streamed(2):
        result = sgemm(1, a, b, 0, np.full((M, N), np.nan, np.float32, order="F"), overwrite_c=1)
    assert_product(result, a, b)


def test_scaling_alone_keeps_to_the_limit(gpu):
    c = normal(M, N)
    with within(2):
        np.testing.assert_array_equal(sgemm(0, *factors(*TUNED), 2, c), 2 * c)
    assert last_kernel().startswith("cuda sgemm scale")


@pytest.mark.parametrize("resident", ["a", "b", "o", "ab"])
def test_some_operands_may_be_on_the_gpu(gpu, resident):
    a, b = factors(*TUNED)
    plain = zip("abo", (a, b, normal(M, N)), strict=True)
    operands = [asarray(x) if name in resident else x for name, x in plain]
    with within(3):
        out = matmul(*operands)
    assert_product(out.get() if resident == "o" else out, a, b)


OVERLAPS = {
    "a": lambda x, y: (x[:-1], y, x[:-1]),
    "b": lambda x, y: (y, x[:-1], x[:-1]),
    "both": lambda x, y: (x[:-1], x[:-1], x[:-1]),
    "transposed": lambda x, y: (x[:-1].T, y, x[:-1]),
    "shifted": lambda x, y: (x[:-1], y, x[1:]),
}


@pytest.mark.parametrize("limit", ["none", "8M", "4M"])  # only the last cannot hold the result
@pytest.mark.parametrize("case", OVERLAPS)
def test_out_may_overlap_an_input(gpu, case, limit):
    n = 2100 if limit == "none" else 1100
    a, b, out = OVERLAPS[case](normal(n + 1, n), normal(n, n))
    left, right = a.copy(), b.copy()
    with options(memory_limit=limit):
        matmul(a, b, out)
    assert_ran(gpu)
    assert last_kernel().endswith(" (streamed)") == (limit != "none")
    assert_product(out, left, right)


def test_a_lower_limit_shrinks_the_workspace(gpu):
    a, b = factors(*TUNED)
    with options(memory_limit="256M"):
        matmul(a, b)
    assert "streamed" not in last_kernel() and pyblasgpu.workspace_size() > 4 * 2**20
    with streamed(4):
        assert_product(matmul(a, b), a, b)


def test_a_hopeless_limit_fails_cleanly_or_uses_the_cpu(gpu):
    (a, b), out = factors(*TUNED), np.zeros((M, N), np.float32)
    with options(memory_limit="1K"):
        with pytest.raises(MemoryError, match=r"^matmul: .*limit.*the output is unchanged"):
            matmul(a, b, out)
        assert not out.any()
        with options(backend="auto"):
            assert_product(matmul(a, b), a, b)
        assert last_kernel().startswith("cpu sgemm openblas")
    assert_product(matmul(a, b), a, b)
    assert_ran(gpu, TUNED)
