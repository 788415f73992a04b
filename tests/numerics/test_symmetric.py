"""A matrix times its own transpose is exactly symmetric or Hermitian, wherever it must be."""

import numpy as np
import pytest
from numerics.calls import FLAGS, GUARD, Spacing, Stored
from numerics.kernels import MODES, generation
from numerics.oracle import Oracle, promised_error, sample
from numerics.precisions import (
    BFLOAT16,
    COMPLEX,
    DOUBLE,
    DOUBLE_COMPLEX,
    HALF,
    PRECISIONS,
    SINGLE,
    Precision,
)

import pyblasgpu
from pyblasgpu import blas
from pyblasgpu._core.library import check, ffi, lib

pytestmark = pytest.mark.opencl
each_precision = pytest.mark.parametrize("precision", PRECISIONS, ids=str)
DENSE, PADDED = Spacing(), Spacing(3, 1, 5)


def normal(precision: Precision, *shape: int) -> np.ndarray:
    parts = np.random.default_rng(shape).standard_normal((1 + precision.is_complex, *shape))
    return precision.round(parts[0] + 1j * parts[1] if precision.is_complex else parts[0])


def adjoint(x: np.ndarray, is_hermitian: bool = False) -> np.ndarray:
    return (x.conj() if is_hermitian else x).swapaxes(-1, -2)


def places(backend: str) -> list[bool]:
    """Whether operands are on the device."""
    return [False, True] if backend == "cuda" else [False]


def was_mirrored() -> bool:
    return "symmetric" in pyblasgpu.last_kernel().split()[3:]


def assert_accurate(precision: Precision, result, a, b, *scalars, extra: float = 0) -> None:
    n, k = a.shape[-2:]
    oracle = Oracle(a, b, *scalars, precision=precision, at=sample(n, n, k) if n > 48 else None)
    assert oracle.worst_error(result) <= promised_error(k) + extra
    assert not np.isnan(result).any()


def assert_mirrored(precision, result, a, is_hermitian=False, alpha=1.0, extra=0.0) -> None:
    assert was_mirrored(), pyblasgpu.last_kernel()
    assert np.array_equal(result, adjoint(result, is_hermitian)), pyblasgpu.last_kernel()
    assert_accurate(precision, result, a, adjoint(a, is_hermitian), alpha, extra=extra)


def gemm(precision, a, flags, on_device, row_major=False, spacing=DENSE, alpha=1.0, beta=0, c=None):
    """alpha op(X) op(X) + beta C through the C routine, where X is stored once and op(X) is `a`."""
    *count, n, k = a.shape
    stored = a.conj() if flags[0] == "C" else a
    x = Stored(precision, stored, row_major == (flags[0] == "N"), spacing, on_device, np.nan)
    c = np.full((*count, n, n), np.nan, precision.dtype) if c is None else c
    output = Stored(precision, c, row_major, spacing, on_device, GUARD)
    if precision.is_complex:
        alpha, beta = (ffi.from_buffer(np.array([v], precision.dtype)) for v in (alpha, beta))
    factor, result = ((y.pointer, y.ld, y.stride)[: 2 + len(count)] for y in (x, output))
    routine = getattr(lib, f"blasgpu_{precision.routine}{'_strided_batched' * len(count)}")
    layout = lib.BLASGPU_ROW_MAJOR if row_major else lib.BLASGPU_COL_MAJOR
    arguments = n, n, k, alpha, *factor, *factor, beta, *result, *count
    check(routine(ffi.NULL, layout, *map(FLAGS.get, flags), *arguments))
    return output.take()


def check_every_form(backend: str, precision: Precision, *shape: int) -> None:
    a = normal(precision, *shape)
    forms = ["NT", "TN", "NC", "CN"] if precision.is_complex else ["NT", "CN"]
    for on_device in places(backend):
        for number, flags in enumerate(forms):
            is_hermitian = precision.is_complex and "C" in flags
            alpha = 0.5 - 2j if precision.is_complex and not is_hermitian else -0.5
            for row_major in (False, True):
                spacing = PADDED if (number + row_major) % 2 else DENSE
                result = gemm(precision, a, flags, on_device, row_major, spacing, alpha)
                assert_mirrored(precision, result, a, is_hermitian, alpha)


@each_precision
@pytest.mark.parametrize("shape", [(2, 5), (7, 1), (45, 33), (46, 9), (197, 131), (9, 4100)])
def test_one_product(backend, precision, shape):
    check_every_form(backend, precision, *shape)


@each_precision
@pytest.mark.parametrize("shape", [(700, 3, 4), (40, 8, 8), (3, 70, 19)])
def test_batch(backend, precision, shape):
    check_every_form(backend, precision, *shape)


@pytest.mark.parametrize("shape", [(100_000, 4, 3), (7, 500, 3)])
def test_batch_that_threads_or_groups_share(backend, shape):
    a = normal(SINGLE, *shape)
    for on_device in places(backend):
        assert_mirrored(SINGLE, gemm(SINGLE, a, "NT", on_device), a)


@each_precision
def test_product_of_many_tiles(backend, precision):
    """On a GPU, these are large enough for the triangle to be the faster."""
    is_hermitian = precision.is_complex
    shape = (2900, 1100) if precision.is_half else (2100, 520)
    a = normal(precision, *(shape if backend == "cuda" else (1100, 40)))
    for on_device in places(backend):
        result = gemm(precision, a, "NC", on_device, spacing=PADDED if is_hermitian else DENSE)
        assert_mirrored(precision, result, a, is_hermitian)


@pytest.mark.parametrize("mode", ["strict", "fast"])
def test_other_modes(gpu, mode):
    a = normal(SINGLE, 2900, 520)
    with pyblasgpu.options(**MODES[mode]):
        result = gemm(SINGLE, a, "TN", True)
    assert_mirrored(SINGLE, result, a, extra=2**14 * (mode == "fast"))


def test_hard_tiles_are_mirrored_too(gpu):
    a = normal(SINGLE, 2300, 1100)
    a[1000, 5] = np.inf
    result = gemm(SINGLE, a, "NT", True)
    assert generation(gpu) not in ("sm90", "sm80") or 0 < pyblasgpu.last_fallback() < 1
    assert np.isinf(result[1000]).all() and np.array_equal(result[1000], result[:, 1000])
    a[1000] = result[1000] = result[:, 1000] = 0
    assert_mirrored(SINGLE, result, a)


@pytest.mark.parametrize("precision", [HALF, BFLOAT16], ids=str)
def test_halves_that_need_no_packing(gpu, precision):
    a = normal(precision, 4096, 1024)
    assert_mirrored(precision, gemm(precision, a, "TN", True), a)


def test_without_workspace(gpu):
    a = normal(SINGLE, 2100, 520)
    with pyblasgpu.options(memory_limit=0):
        result = gemm(SINGLE, a, "NT", True)
    assert pyblasgpu.last_kernel().endswith(" symmetric (low memory on the GPU)")
    assert_mirrored(SINGLE, result, a)


@each_precision
@pytest.mark.parametrize("shape", [(1100, 300), (130, 5000), (5, 300, 40)])
def test_within_a_memory_limit(backend, precision, shape):
    a = normal(precision, *shape)
    with pyblasgpu.options(memory_limit=(1 << 18) * precision.encode([0]).itemsize):
        result = gemm(precision, a, "NC", False)
    assert backend == "cpu" or a.ndim == 3 or "(streamed)" in pyblasgpu.last_kernel()
    assert_mirrored(precision, result, a, precision.is_complex)


@pytest.mark.parametrize("precision", [COMPLEX, DOUBLE_COMPLEX], ids=str)
def test_a_row_times_its_adjoint_is_real(backend, precision):
    a = normal(precision, 1, 77)
    for on_device in places(backend):
        assert_mirrored(precision, gemm(precision, a, "NC", on_device), a, is_hermitian=True)


def test_inf_and_nan_keep_to_their_rows_and_columns(backend):
    a = normal(SINGLE, 150, 20)
    a[3, 5], a[140, 0] = np.inf, np.nan
    with np.errstate(invalid="ignore"):
        expected = (a[:, None].astype(float) * a).sum(axis=2)
    for on_device in places(backend):
        np.testing.assert_allclose(gemm(SINGLE, a, "NT", on_device), expected, atol=1e-4)


def placed(x: np.ndarray, on_device: bool):
    return pyblasgpu.asarray(x) if on_device else x.copy()


def transposed(x):
    return x.mT if isinstance(x, pyblasgpu.Array) else x.swapaxes(-1, -2)


def fetched(x) -> np.ndarray:
    return x.get() if isinstance(x, pyblasgpu.Array) else x


VIEWS = {
    "plain": lambda x: x,
    "transposed": lambda x: x.T,
    "gaps": lambda x: x[::2, ::3],
    "reversed": lambda x: x[::-1],
    "column": lambda x: x[:, 4:5],
    "batch": lambda x: x,
    "batch with gaps": lambda x: x[:, 1:],
}


@pytest.mark.parametrize("view", VIEWS)
def test_views(backend, view):
    a = normal(SINGLE, *((2, 3, 25, 90) if "batch" in view else (150, 90)))
    for on_device in places(backend):
        x = VIEWS[view](placed(a, on_device))
        for _ in range(2):  # a repeated call takes a shorter road
            result = pyblasgpu.matmul(x, transposed(x))
            assert_mirrored(SINGLE, fetched(result), VIEWS[view](a))


def test_array_operators(backend):
    a = normal(COMPLEX, 90, 70)
    g = pyblasgpu.asarray(a)
    assert_mirrored(COMPLEX, (g @ g.T).get(), a)
    assert_mirrored(COMPLEX, (g @ g.H).get(), a, is_hermitian=True)
    assert_mirrored(COMPLEX, (g.H @ g).get(), adjoint(a, True), is_hermitian=True)
    assert_mirrored(COMPLEX, (g.H.T @ g.H).get(), a.conj())


@pytest.mark.parametrize("shape", [(90, 70), (2100, 40), (40, 110_000)])
def test_converted_factor(backend, shape):
    a = normal(DOUBLE, *shape)
    for on_device in places(backend):
        x = placed(a, on_device)
        assert_mirrored(SINGLE, fetched(blas.sgemm(1, x, x, trans_b=1)), SINGLE.round(a))
        assert_mirrored(SINGLE, fetched(blas.sgemm(1, x, x.T)), SINGLE.round(a))


@pytest.mark.parametrize("n", [90, 2100])
def test_converted_output_with_gaps(backend, n):
    a = normal(COMPLEX, n, 30)
    for on_device in places(backend):
        x, whole = placed(a, on_device), placed(np.zeros((n, 2 * n), complex), on_device)
        pyblasgpu.matmul(x, x.T, whole[::-1, ::2])
        assert was_mirrored()
        result = fetched(whole)
        assert not result[:, 1::2].any()
        assert_mirrored(COMPLEX, COMPLEX.round(result[::-1, ::2]), a)


def test_other_byte_order(backend):
    a = normal(SINGLE, 90, 70)
    swapped, out = a.astype(">f4"), np.empty((90, 90), ">f4")
    assert_mirrored(SINGLE, pyblasgpu.matmul(swapped, swapped.T), a)
    assert_mirrored(SINGLE, SINGLE.round(pyblasgpu.matmul(swapped, swapped.T, out)), a)


@pytest.mark.parametrize("shape", [(300, 300), (20, 9, 9)])
def test_output_that_is_the_factor(backend, shape):
    a = normal(DOUBLE, *shape)
    for on_device in places(backend):
        x = placed(a, on_device)
        pyblasgpu.matmul(x, transposed(x), x)
        assert_mirrored(DOUBLE, fetched(x), a)


@pytest.mark.parametrize("n", [90, 2100])
def test_relu_keeps_the_symmetry(backend, n):
    a = normal(SINGLE, n, 520 if backend == "cuda" else 20)
    for on_device in places(backend):
        x = placed(a, on_device)
        plain = fetched(pyblasgpu.matmul(x, x.T))
        rectified = fetched(pyblasgpu.matmul(x, x.T, activation="relu"))
        assert was_mirrored() and np.array_equal(rectified, np.maximum(plain, 0))


@each_precision
def test_exception_for_beta(backend, precision):
    a, c = normal(precision, 90, 70), normal(precision, 90, 90)
    for on_device in places(backend):
        result = gemm(precision, a, "NC", on_device, beta=2, c=c)
        assert not was_mirrored()
        assert_accurate(precision, result, a, adjoint(a, True), 1, 2, c)


@pytest.mark.parametrize("shape", [(90,), (90, 1)])
def test_exception_for_a_bias(backend, shape):
    a, bias = normal(SINGLE, 90, 70), normal(SINGLE, *shape)
    for on_device in places(backend):
        x = placed(a, on_device)
        result = pyblasgpu.matmul(x, x.T, bias=placed(bias, on_device))
        assert not was_mirrored()
        assert_accurate(SINGLE, fetched(result), a, a.T, 1, 1, np.broadcast_to(bias, (90, 90)))


@pytest.mark.parametrize("precision", [COMPLEX, DOUBLE_COMPLEX], ids=str)
def test_exception_for_a_complex_alpha(backend, precision):
    a = normal(precision, 90, 70)
    for on_device in places(backend):
        result = gemm(precision, a, "NC", on_device, alpha=1 + 2j)
        assert not was_mirrored()
        assert_accurate(precision, result, a, adjoint(a, True), 1 + 2j)


def test_exceptions_for_scalars_on_the_device(gpu):
    a, c = normal(COMPLEX, 90, 70), normal(COMPLEX, 90, 90)
    x, scalar = pyblasgpu.asarray(a), pyblasgpu.asarray(np.array(1 + 2j, np.complex64))
    assert_mirrored(COMPLEX, blas.cgemm(scalar, x, x, trans_b=1).get(), a, alpha=1 + 2j)

    result = blas.cgemm(scalar, x, x, trans_b=2)
    assert not was_mirrored()
    assert_accurate(COMPLEX, result.get(), a, adjoint(a, True), 1 + 2j)
    result = blas.cgemm(1, x, x, scalar, pyblasgpu.asarray(c), trans_b=1)
    assert not was_mirrored()
    assert_accurate(COMPLEX, result.get(), a, a.T, 1, 1 + 2j, c)


OTHER_FACTORS = {
    "no transpose": lambda x: (x[0], x[0]),
    "other rows": lambda x: (x[0, :30], x[0, ::2].T),
    "other columns": lambda x: (x[0, :, :30], x[0, :, ::2].T),
    "fewer rows": lambda x: (x[0], x[0, :59].T),
    "other items": lambda x: (x[:2], transposed(x[::2])),
    "one item": lambda x: (x, x[0].T),
}


@pytest.mark.parametrize("pair", OTHER_FACTORS)
def test_exception_for_other_views_of_one_address(backend, pair):
    values = np.random.default_rng(0).integers(-9, 9, (4, 60, 60)).astype(np.float32)
    for on_device in places(backend):
        result = pyblasgpu.matmul(*OTHER_FACTORS[pair](placed(values, on_device)))
        assert not was_mirrored()
        assert np.array_equal(fetched(result), np.matmul(*OTHER_FACTORS[pair](values)))
