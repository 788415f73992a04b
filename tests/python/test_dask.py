"""What `pyblasgpu.dask.matmul` computes and refuses, on Dask's local schedulers."""

import numpy as np
import pytest
from python.helpers import (
    ROUTINES,
    TUNED,
    assert_product,
    factors,
    integers,
    normal,
    output_of,
    run_python,
    type_named,
)

import pyblasgpu

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")

from python.dask_probes import PROBE, lazy  # noqa: E402

from pyblasgpu.dask import _step, matmul  # noqa: E402


@pytest.fixture(autouse=True)
def probe(monkeypatch):
    PROBE.reset()
    monkeypatch.setattr(_step, "multiply_any", PROBE.multiply)


def computed(product):
    """Also checks each block against what the array declares, which `compute` does not."""
    (blocks,) = dask.compute(list(product.to_delayed().flat))
    for index, block in zip(np.ndindex(product.numblocks), blocks, strict=True):
        assert block.shape == tuple(x[i] for x, i in zip(product.chunks, index, strict=True))
        assert block.dtype == product.dtype
    return product.compute()


def test_each_type(backend, compute):
    a, b = factors(13, 11, 17, compute)
    product = matmul(da.from_array(a, (5, 4)), da.from_array(b, (4, 6)))
    assert isinstance(product, da.Array)
    assert (product.dtype, product.chunks) == (compute, ((5, 5, 3), (6, 5)))
    assert_product(computed(product), a, b, compute=compute)
    assert PROBE.kernels == {f"{backend} {ROUTINES[str(compute)]}"}


def test_blocks_for_the_tuned_kernel(backend):
    m, n, k = TUNED
    a, b = factors(m, n, 2 * k)
    product = matmul(da.from_array(a, (m, k)), da.from_array(b, (k, n)))
    assert_product(product.compute(), a, b)
    assert PROBE.kernels == {f"{backend} sgemm"}


@pytest.mark.parametrize(
    "names",
    [
        "int32 int64",
        "bool bool",
        "int8 float16",
        "int32 float32",
        "float32 float64",
        "float64 complex64",
        "bfloat16 float16",
        "bfloat16 uint8",
        ">f4 >f8",
    ],
)
def test_types_promote_as_in_matmul(backend, names):
    left, right = map(type_named, names.split())
    a, b = integers(2, 5, 9, dtype=left), integers(2, 9, 4, dtype=right)
    result = computed(matmul(da.from_array(a, 3), da.from_array(b, 3)))
    assert result.dtype == pyblasgpu.matmul(a, b).dtype
    exact = a @ b if result.dtype == bool else a.astype(complex) @ b.astype(complex)
    assert np.array_equal(result.astype(complex), exact)


@pytest.mark.parametrize("name", ["float16", "bfloat16"])
def test_half_types_are_rounded_once(backend, name):
    a = np.array([2048, *[1] * 32], type_named(name))  # 2048 + 1 rounds to 2048
    assert matmul(da.from_array(a, 1), np.ones_like(a)).compute() == 2080


def test_special_values_pass_through_the_sums(backend):
    a = np.array([[np.inf, 1, 1], [np.inf, 1, -np.inf], [6e4, 6e4, 1], [6e4, 6e4, -6e4]], "f2")
    result = matmul(da.from_array(a, 1), np.ones(3, "f2")).compute()
    np.testing.assert_array_equal(result, np.array([np.inf, np.nan, np.inf, 6e4], "f2"))


def random_chunks(random, shape):
    """Uneven, and with empty ones."""
    edges = (np.sort(random.integers(0, n + 1, random.integers(4))) for n in shape)
    return tuple(
        tuple(map(int, np.diff([0, *cuts, n]))) for cuts, n in zip(edges, shape, strict=True)
    )


@pytest.mark.parametrize(
    "shapes",
    [
        [(7, 12), (12, 5)],
        [(12,), (12, 5)],
        [(7, 12), (12,)],
        [(12,), (12,)],
        [(1, 1), (1, 1)],
        [(4, 3, 9), (4, 9, 2)],
        [(4, 3, 9), (9, 2)],
        [(3, 9), (4, 9, 2)],
        [(9,), (3, 4, 9, 2)],
        [(3, 4, 2, 9), (9,)],
        [(5, 1, 2, 9), (4, 9, 3)],
        [(1, 4, 1, 9), (5, 1, 9, 1)],
        [(0, 6), (6, 5)],
        [(4, 6), (6, 0)],
        [(4, 0), (0, 5)],
        [(0,), (0,)],
        [(0, 2, 6), (1, 6, 3)],
        [(0, 2, 6), (0, 6, 3)],
    ],
    ids=str,
)
def test_shapes_with_chunks_that_do_not_line_up(backend, shapes):
    random = np.random.default_rng(0)
    a, b = (normal(*shape, seed=seed) for seed, shape in enumerate(shapes))
    for _ in range(4):
        x, y = (da.from_array(z, random_chunks(random, z.shape)) for z in (a, b))
        assert_product(computed(matmul(x, y)), a, b)
    for mixed in ((x, b), (a, y), (a, b)):
        assert_product(computed(matmul(*mixed)), a, b)
    if a.size and b.size:
        assert PROBE.kernels == {f"{backend} sgemm"}


def test_a_numpy_operand_is_cut_like_the_other(backend):
    a, b = normal(4, 3, 10), normal(4, 10, 2)
    product = matmul(da.from_array(a, (2, 3, 5)), b)
    assert_product(product.compute(), a, b)
    assert (product.chunks, PROBE.calls) == (((2, 2), (3,), (2,)), 4)
    assert matmul([[1, 2]], da.from_array(np.array([3, 4]), 1)).compute().tolist() == [11]


def test_inputs_in_any_layout_stay_as_they_were(backend):
    a = normal(9, 20, dtype=np.float64)
    x = da.from_array(a, (4, 3)).persist()
    for left, right, expected in [(x, x.T, (a, a.T)), (x.T[::-2], x, (a.T[::-2], a))]:
        assert_product(matmul(left, right).compute(), *expected, compute="float64")
    assert np.array_equal(x.compute(), a)


def test_unknown_rows_and_columns(backend):
    a, b = factors(12, 10, 16)
    x, y = da.from_array(a, 4), da.from_array(b, 4)
    product = matmul(x[x[:, 0] > 0], y[:, y[0] > 0])
    assert np.isnan(product.shape).all()
    assert_product(product.compute(), a[a[:, 0] > 0], b[:, b[0] > 0])


def test_device_blocks_give_numpy_blocks(backend):
    a, b = factors(6, 5, 9)
    x = da.from_array(a, 3).map_blocks(pyblasgpu.asarray, meta=a[:0, :0])
    result = matmul(x, da.from_array(b, 2)).compute()
    assert type(result) is np.ndarray
    assert_product(result, a, b)
    assert PROBE.kernels == {f"{backend} sgemm"}


def test_nothing_runs_until_it_is_asked_for(backend):
    product = matmul(lazy(4, 3), lazy(3, 4, seed=1))
    assert (PROBE.loads, PROBE.calls) == (0, 0)
    product.blocks[1, 2].compute()
    assert (PROBE.loads, PROBE.calls) == (6, 3)


def test_names_depend_on_the_operands_and_settings_alone():
    script = (
        "import dask.array as da, numpy as np; from pyblasgpu.dask import matmul;"
        "x = da.ones((4, 12), chunks=2) + 1;"
        "print(sorted(map(str, matmul(matmul(x, x.T), np.eye(4)).dask)))"
    )
    first, second = (output_of(run_python("-c", script, PYTHONHASHSEED=x)) for x in "12")
    assert first == second and "matmul-signal" in first
    x, y = da.ones((4, 4), chunks=2), da.zeros((4, 4), chunks=2)
    names = [matmul(*pair).name for pair in [(x, y), (y, x), (x, x), (x, y.rechunk(1))]]
    with pyblasgpu.options(accuracy="strict"):
        names.append(matmul(x, y).name)
    assert len(set(names)) == 5


def test_the_settings_are_those_under_which_the_graph_was_built(backend):
    with pyblasgpu.options(accuracy="strict", device=5):
        product = matmul(lazy(1, 2), lazy(2, 1))
    product.compute()
    assert PROBE.settings == [{"accuracy": "strict", "device": "auto"}] * 2


def test_a_named_back_end_never_falls_back():
    if not pyblasgpu.info()["gpu_problem"]:
        pytest.skip("needs a machine without a GPU")
    with pyblasgpu.options(backend="cuda"):
        product = matmul(lazy(1, 2), lazy(2, 1))
    with pytest.raises(pyblasgpu.BlasGpuError, match="no usable GPU"):
        product.compute()


def test_many_threads_give_the_bits_of_one(backend):
    a, b = factors(96, 96, 200)
    product = matmul(da.from_array(a, (24, 20)), da.from_array(b, (25, 24)))
    result = product.compute(scheduler="threads", num_workers=8)
    assert_product(result, a, b)
    assert np.array_equal(result, product.compute(scheduler="synchronous"))


ONES = da.ones((4, 4), chunks=2)


@pytest.mark.parametrize(
    ("a", "b", "error", "message"),
    [
        (ONES, ONES[:3], ValueError, r"a's columns \(4\) must match b's rows \(3\)"),
        (ONES[:, :1], np.ones(4), ValueError, r"a's columns \(1\) must match b's rows \(4\)"),
        (da.ones((2, 4, 4)), da.ones((3, 4, 4)), ValueError, r"\(2,\) and \(3,\) do not broadcast"),
        (ONES, 2.0, ValueError, "b is a scalar"),
        (ONES.sum(), ONES, ValueError, "a is a scalar"),
        (ONES, ONES[ONES[0] > 0], ValueError, r"compute_chunk_sizes\(\)"),
        (da.ones((4, 4, 4))[ONES[0] > 0], ONES, ValueError, r"compute_chunk_sizes\(\)"),
        (ONES.astype(np.longdouble), ONES, TypeError, "a is .* long double is not supported"),
        (ONES, ONES.astype(object), TypeError, "b must be a numeric array"),
        (ONES, "text", TypeError, "b must be a numeric array"),
        (ONES, dask.delayed(np.eye)(4), TypeError, "b must be a Dask or NumPy array, not Delayed"),
        (np.ma.masked_equal(np.eye(4), 0), ONES, TypeError, "a has masked elements"),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_bad_operands_are_refused_when_the_graph_is_built(a, b, error, message):
    with pytest.raises(error, match=f"dask.matmul: .*{message}"):
        matmul(a, b)


def test_sparse_blocks_and_device_arrays_are_refused(backend):
    with pytest.raises(TypeError, match="b is a device array"):
        matmul(ONES, pyblasgpu.zeros(4))
    sparse = pytest.importorskip("scipy.sparse")
    with pytest.raises(TypeError, match="a has sparse blocks"):
        matmul(ONES.map_blocks(sparse.csr_matrix), ONES)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda x: np.ones((2, 3)), ValueError, r"has shape \(2, 3\), but its chunks say \(2, 2\)"),
        (lambda x: x * 1j, TypeError, "is complex128, but its array's dtype is real"),
        (lambda x: np.ma.masked_equal(x, 1), TypeError, "has masked elements"),
    ],
)
def test_a_block_that_is_not_as_declared_is_refused(backend, change, error, message):
    with pytest.raises(error, match=rf"block \(\d, \d\) of a {message}"):
        matmul(ONES.map_blocks(change, meta=np.empty((0, 0))), ONES).compute()


def test_query_planning_is_refused(monkeypatch):
    monkeypatch.setattr(da, "ARRAY_EXPR_ENABLED", True, raising=False)
    with pytest.raises(ValueError, match=r"array\.query-planning must be off"):
        matmul(ONES, ONES)
