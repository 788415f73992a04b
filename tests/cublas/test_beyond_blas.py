"""What cuBLAS adds to BLAS, or has in another form. Small integers make the sums exact."""

import itertools

import numpy as np
import pytest
from cublas.calls import (
    DEVICE,
    HOST,
    INVALID_VALUE,
    LOWER,
    NOT_SUPPORTED,
    SUCCESS,
    UPPER,
    C,
    DeviceArray,
    N,
    T,
)
from numpy.testing import assert_array_equal
from routines.catalog import DTYPES
from routines.drawing import numbers

TYPES = pytest.mark.parametrize("letter", "sdcz")
COMPLEX = pytest.mark.parametrize("letter", "cz")
R_32F, R_64F, R_16F, R_8I, R_16BF = 0, 1, 2, 3, 14
COMPUTE_16F, COMPUTE_32F, COMPUTE_32F_PEDANTIC, COMPUTE_64F, COMPUTE_FAST_TF32 = 64, 68, 69, 70, 77
DEFAULT_ALGORITHM = -1


@pytest.fixture(params=[HOST, DEVICE], ids=["host-scalars", "device-scalars"])
def each_mode(request, either_handle):
    either_handle.set_pointer_mode(request.param)
    return either_handle


def drawn(letter, *shapes):
    rng = np.random.default_rng(5)
    return [numbers(rng, DTYPES[letter], shape, integers=True) for shape in shapes]


def factors(letter):
    return (2 - 1j, 1j - 3) if letter in "cz" else (2, -3)


def scalars(handle, letter):
    return [handle.scalar(x, DTYPES[letter]) for x in factors(letter)]


def read(scalar):
    return (scalar.get() if isinstance(scalar, DeviceArray) else scalar)[0]


def op(a, flag):
    return {N: a, T: a.T, C: a.conj().T}[flag].astype(np.clongdouble)


@TYPES
@pytest.mark.parametrize(("suffix", "integer"), [("", "i4"), ("_64", "i8")])
def test_indices_count_from_1_and_take_the_first(each_mode, letter, suffix, integer):
    x = np.array([3, 9, -7, 0, 1, 9, 7, 0, -1, 9], DTYPES[letter])
    if letter in "cz":
        x[0] = 4 + 4j  # its parts' sum exceeds 7, but its modulus does not

    def index(name, n, step):
        result = each_mode.scalar(-5, integer)
        each_mode.run(f"I{letter}{name}_v2{suffix}", n, DeviceArray(x), step, result)
        return read(result)

    assert index("amax", 5, 2) == (1 if letter in "cz" else 2)
    each_mode.assert_ran()
    assert (index("amax", 10, 1), index("amin", 10, 1), index("amin", 5, 2)) == (2, 4, 3)
    for name, (n, step) in itertools.product(["amax", "amin"], [(0, 1), (-1, 1), (5, 0), (5, -1)]):
        assert index(name, n, step) == 0


def test_a_norm_with_no_positive_increment_is_0(each_mode):
    for step in 0, -1:
        result = each_mode.scalar(7, "f4")
        each_mode.run("Snrm2_v2", 2, DeviceArray(np.float32([3, 4])), step, result)
        assert read(result) == 0


@TYPES
def test_rotg_makes_a_rotation_that_zeroes_b(each_mode, letter):
    dtype, b = DTYPES[letter], 4j if letter in "cz" else 4
    r, z = each_mode.scalar(3, dtype), each_mode.scalar(b, dtype)
    c, s = each_mode.scalar(0, np.finfo(dtype).dtype), each_mode.scalar(0, dtype)
    each_mode.run(f"{letter.upper()}rotg_v2", r, z, c, s)
    expected = [5, 0.6, np.conj(b) / 5]
    np.testing.assert_allclose([read(r), read(c), read(s)], expected, rtol=4 * np.finfo(dtype).eps)


@pytest.mark.parametrize("letter", "sd")
def test_rotmg_makes_a_rotation_that_zeroes_y(each_mode, letter):
    dtype, mode = DTYPES[letter], type(each_mode.scalar(0, "f4"))
    param = DeviceArray(np.zeros(5, dtype)) if mode is DeviceArray else np.zeros(5, dtype)
    d1, d2, x1, y1 = (each_mode.scalar(value, dtype) for value in (1, 1, 4, 2))
    each_mode.run(f"{letter.upper()}rotmg_v2", d1, d2, x1, y1, param)
    x, y = DeviceArray(np.array([4], dtype)), DeviceArray(np.array([2], dtype))
    each_mode.run(f"{letter.upper()}rotm_v2", 1, x, 1, y, 1, param)
    assert (read(x), read(y), read(x1), read(y1)) == (5, 0, 5, 2)


@COMPLEX
def test_rot_with_a_complex_sine(each_mode, letter):
    x, y = drawn(letter, [13], [7])
    on_x, on_y, s = DeviceArray(x), DeviceArray(y), 1 - 2j
    c = each_mode.scalar(3, np.finfo(x.dtype).dtype)
    each_mode.run(f"{letter.upper()}rot_v2", 7, on_x, 2, on_y, -1, c, each_mode.scalar(s, x.dtype))
    each_mode.assert_ran()
    x[::2], y[::-1] = 3 * x[::2] + s * y[::-1], 3 * y[::-1] - np.conj(s) * x[::2]
    assert_array_equal(on_x.get(), x)
    assert_array_equal(on_y.get(), y)


@COMPLEX
@pytest.mark.parametrize("uplo", [LOWER, UPPER])
def test_complex_symmetric_matrices(each_mode, letter, uplo):
    half, x, y = drawn(letter, [6, 6], [11], [6])
    a, stored = half + half.T, np.tri(6, dtype=bool) if uplo == LOWER else np.tri(6, dtype=bool).T
    on_a, on_x, on_y = DeviceArray(np.where(stored, a, np.nan)), DeviceArray(x), DeviceArray(y)
    (alpha, beta), name = factors(letter), letter.upper()
    at_alpha, at_beta = scalars(each_mode, letter)

    each_mode.run(f"{name}symv_v2", uplo, 6, at_alpha, on_a, 6, on_x, 2, at_beta, on_y, -1)
    y[::-1] = alpha * op(a, N) @ x[::2] + beta * y[::-1]
    assert_array_equal(on_y.get(), y)

    assert (
        each_mode.status(f"{name}syr2_v2", uplo, 6, at_alpha, on_x, 0, on_y, 1, on_a, 6)
        == INVALID_VALUE
    )
    each_mode.run(f"{name}syr2_v2", uplo, 6, at_alpha, on_x, 2, on_y, -1, on_a, 6)
    each_mode.assert_ran()
    outer = alpha * np.outer(x[::2], y[::-1])
    assert_array_equal(on_a.get(), np.where(stored, a + outer + outer.T, np.nan))


@TYPES
@pytest.mark.parametrize("side", [0, 1])
def test_trmm_writes_a_third_matrix(each_mode, letter, side):
    a, b, c = drawn(letter, [4 + side] * 2, [6, 5], [7, 5])
    on_a, on_b, on_c = map(DeviceArray, (a, b, c))
    alpha, _ = scalars(each_mode, letter)

    def status(uplo=LOWER, lda=4 + side, ldc=7):
        arguments = side, uplo, C, 0, 4, 5, alpha, on_a, lda, on_b, 6, on_c, ldc
        return each_mode.status(f"{letter.upper()}trmm_v2", *arguments)

    assert status(uplo=2) == status(lda=3) == status(ldc=3) == INVALID_VALUE
    assert_array_equal(on_c.get(), c)
    assert status() == SUCCESS
    each_mode.assert_ran()
    c[:4] = narrowed(
        factors(letter)[0] * (b[:4] @ op(np.tril(a), C) if side else op(np.tril(a), C) @ b[:4]),
        letter,
    )
    assert_array_equal(on_c.get(), c)
    assert_array_equal(on_b.get(), b)


def narrowed(values, letter):
    return (values if letter in "cz" else values.real).astype(DTYPES[letter])


@TYPES
def test_geam(each_mode, letter):
    (alpha, beta), name = factors(letter), f"{letter.upper()}geam"
    at_alpha, at_beta = scalars(each_mode, letter)
    for transa, transb in itertools.product([N, T, C], repeat=2):
        a, b, c = drawn(letter, [7, 7], [8, 8], [6, 5])
        on_a, on_b, on_c = map(DeviceArray, (a, b, c))
        each_mode.run(name, transa, transb, 4, 5, at_alpha, on_a, 7, at_beta, on_b, 8, on_c, 6)
        c[:4] = narrowed(alpha * op(a, transa)[:4, :5] + beta * op(b, transb)[:4, :5], letter)
        assert_array_equal(on_c.get(), c)
    each_mode.assert_ran()

    each_mode.run(name, N, T, 6, 5, at_alpha, on_c, 6, at_beta, on_b, 8, on_c, 6)
    assert_array_equal(on_c.get(), alpha * c + beta * b.T[:6, :5])
    for unread in None, DeviceArray(np.full_like(c, np.nan)):
        zero = each_mode.scalar(0, c.dtype)
        each_mode.run(name, T, N, 6, 5, at_alpha, on_a, 7, zero, unread, 6, on_c, 6)
        assert_array_equal(on_c.get(), alpha * a.T[:6, :5])
    assert (
        each_mode.status(name, N, N, 6, 5, at_alpha, on_a, 5, at_beta, on_b, 8, on_c, 6)
        == INVALID_VALUE
    )
    if each_mode.library.is_ours:
        arguments = N, N, 6, 5, at_alpha, None, 7, at_beta, on_b, 8, on_c, 6
        assert each_mode.status(name, *arguments) == INVALID_VALUE
    assert_array_equal(on_c.get(), alpha * a.T[:6, :5])


def batch_result(letter, a, b, c, a_items, b_items, c_items):
    (alpha, beta), c = factors(letter), c.copy()
    for i, j, k in zip(a_items, b_items, c_items, strict=True):
        c[:, :, k] = narrowed(alpha * op(a[:, :, i], C) @ b[:, :, j] + beta * c[:, :, k], letter)
    return c


@TYPES
@pytest.mark.parametrize("count", [0, 1, 6])
def test_a_strided_batch_may_share_an_input(each_mode, letter, count):
    a, b, c = drawn(letter, [3, 4, 6], [3, 5, 1], [4, 5, 6])
    on_a, on_b, on_c = map(DeviceArray, (a, b, c))
    alpha, beta = scalars(each_mode, letter)
    arguments = C, N, 4, 5, 3, alpha, on_a, 3, 12, on_b, 3, 0, beta, on_c, 4, 20
    assert each_mode.status(f"{letter.upper()}gemmStridedBatched", *arguments, -1) == INVALID_VALUE
    each_mode.run(f"{letter.upper()}gemmStridedBatched", *arguments, count)
    each_mode.assert_ran()
    assert_array_equal(
        on_c.get(), batch_result(letter, a, b, c, range(count), [0] * count, range(count))
    )


def pointers(array, items):
    item_bytes = array.get()[:, :, 0].nbytes
    return DeviceArray(
        np.uint64([0 if i is None else array.address + i * item_bytes for i in items])
    )


@TYPES
@pytest.mark.parametrize(
    "items",
    [
        ([0, 1, 2, 3, 4, 5],) * 3,
        ([5, 4, 3, 2, 1, 0], [2] * 6, [5, 4, 3, 2, 1, 0]),
        ([3, 3, 0, 1, 2, 5], [1, 0, 2, 3, 4, 4], [4, 0, 1, 2, 3, 5]),
        ([4], [1], [2]),
    ],
    ids=["even", "backwards", "uneven", "one"],
)
def test_a_batch_of_pointers(each_mode, letter, items):
    a, b, c = drawn(letter, [3, 4, 6], [3, 5, 6], [4, 5, 6])
    arrays = [DeviceArray(x) for x in (a, b, c)]
    alpha, beta = scalars(each_mode, letter)

    def status(*lists):
        to_a, to_b, to_c = map(pointers, arrays, lists)
        arguments = C, N, 4, 5, 3, alpha, to_a, 3, to_b, 3, beta, to_c, 4, len(lists[0])
        return each_mode.status(f"{letter.upper()}gemmBatched", *arguments)

    for spoiled in range(3 * (each_mode.backend == "cpu")):  # a GPU's pointers are not checked
        lists = [[*x[:-1], None] if i == spoiled else x for i, x in enumerate(items)]
        assert status(*lists) == INVALID_VALUE
    assert status(*items) == SUCCESS
    each_mode.assert_ran()
    assert_array_equal(arrays[2].get(), batch_result(letter, a, b, c, *items))


def stored_as(values, data_type):
    if data_type == R_16BF:
        return (values.astype("f4").view("u4") >> 16).astype("u2")
    return values.astype({R_32F: "f4", R_64F: "f8", R_16F: "f2", R_8I: "i1"}[data_type])


@pytest.mark.parametrize(
    ("inputs", "output", "sums"),
    [
        (R_16F, R_16F, COMPUTE_16F),
        (R_16F, R_16F, COMPUTE_32F),
        (R_16F, R_32F, COMPUTE_32F),
        (R_16BF, R_16BF, COMPUTE_32F),
        (R_16BF, R_32F, COMPUTE_32F),
        (R_8I, R_32F, COMPUTE_32F),
        (R_32F, R_32F, COMPUTE_FAST_TF32),
        (R_32F, R_32F, COMPUTE_32F_PEDANTIC),
        (R_32F, R_32F, R_32F),
        (R_64F, R_64F, COMPUTE_64F),
    ],
)
def test_gemm_ex(each_mode, inputs, output, sums):
    a, b, c = drawn("d", [4, 8], [5, 8], [4, 5])
    on_a, on_b, on_c = map(DeviceArray, map(stored_as, (a, b, c), (inputs, inputs, output)))
    dtype = {COMPUTE_16F: "f2", COMPUTE_64F: "f8"}.get(sums, "f4")
    alpha, beta = each_mode.scalar(-1.5, dtype), each_mode.scalar(0.25, dtype)

    def status(sums):
        operands = on_a, inputs, 4, on_b, inputs, 5, beta, on_c, output, 4
        return each_mode.status("GemmEx", N, T, 4, 5, 8, alpha, *operands, sums, DEFAULT_ALGORITHM)

    assert status(COMPUTE_32F if sums == COMPUTE_64F else COMPUTE_64F) == NOT_SUPPORTED
    assert status(sums) == SUCCESS
    each_mode.assert_ran()
    assert_array_equal(on_c.get(), stored_as(-1.5 * a @ b.T + 0.25 * c, output))
