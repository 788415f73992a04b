"""Integers and booleans give NumPy's type and value. NumPy's own integer loops are the oracle."""

import itertools
import operator

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from python.helpers import assert_ran, core_calls
from python.producers import CudaInterface

from pyblasgpu import Array, as_pinned, asarray, capture, dot, matmul, progress, vdot, zeros

CODES = "?bBhHiIlL"
PLACES = pytest.mark.parametrize("place", [np.asarray, asarray], ids=["host", "device"])
NEW_NUMPY = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.3.0", reason="needs the rules of NumPy 2.3"
)
M, N, K = 45, 50, 64  # just too much for NumPy


def any_values(code, *shape, seed=0):
    """Uses the whole range of the type, both ends included."""
    random = np.random.default_rng([seed, *shape])
    if code == "?":
        return random.random(shape) < 0.1
    low, high = np.iinfo(code).min, np.iinfo(code).max
    values = random.integers(low, high, shape, code, endpoint=True)
    values.flat[:2] = np.array([low, high], code)
    return values


def assert_same(result, expected):
    assert_array_equal(result.get() if type(result) is Array else result, expected, strict=True)


def test_values_that_doubles_would_round(backend):
    product = dot([10**9 + 7] * 3, [998244353] * 3)
    assert type(product) is np.int64 and int(product) == 3 * (10**9 + 7) * 998244353
    assert (asarray([2**53 + 1]) + 0).item() == 2**53 + 1
    assert matmul([True, True], [True, True]) is np.True_


@PLACES
def test_large_products_of_every_pair_of_types_run_in_doubles(backend, capfd, place):
    for first, second in itertools.product(CODES, repeat=2):
        a, b = any_values(first, M, K), any_values(second, K, N)
        if np.result_type(a, b).kind != "f":
            result, calls = core_calls(capfd, matmul, place(a), place(b))
            assert type(result) is type(place(a)) and 1 <= len(calls) <= 10
            assert_same(result, a @ b)
            assert_ran(backend, compute="float64")


@pytest.mark.parametrize("sign", [1, -1])
def test_sums_on_either_side_of_what_doubles_hold(backend, capfd, sign):
    for a_bits, b_bits in [(23, 24), (24, 24), (1, 46), (1, 47), (47, 1), (62, 62)]:
        a, b = np.full((M, K), sign * (2**a_bits - 1)), np.full((K, N), 2**b_bits - 1)
        b[0] -= 1  # so that the sum is odd
        result, calls = core_calls(capfd, matmul, a, b)
        assert_same(result, a @ b)
        assert (len(calls) == 1) == (a_bits + b_bits + 6 <= 53)


@PLACES
@pytest.mark.parametrize("code", ["?", "b", "L", ">i8"])
def test_every_kind_of_product_small_and_large(backend, place, code):
    def of(*shape):
        return any_values(code[-1] if len(code) == 1 else "l", *shape).astype(code)

    gram = of(M, K)
    for ours, theirs, a, b in [
        (matmul, np.matmul, of(3, 4), of(4, 2)),
        (matmul, np.matmul, gram, gram.T),
        (matmul, np.matmul, of(2, 1, M, K)[..., ::-1], of(3, N, K).transpose(0, 2, 1)),
        (matmul, np.matmul, of(300, 301), of(301)),
        (matmul, np.matmul, of(3, 70_000), of(70_000, 2)[:, :0]),
        (matmul, np.matmul, of(300, 2)[:, :0], of(2, 300)[:0]),
        (dot, np.dot, of(70_000), of(70_000)[::-1]),
        (dot, np.dot, of(2, M, K), of(2, K, N)),
        (dot, np.dot, of(300, 301), of(3)[1]),
        (vdot, np.vdot, of(6, 4).T, of(3, 8)),
    ]:
        assert_same(ours(place(a), place(b)), theirs(a, b))


@pytest.mark.parametrize("place", [np.asarray, asarray, CudaInterface])
@pytest.mark.parametrize("n", [3, K])
def test_out_gets_the_wrapped_result_and_may_be_an_operand(backend, place, n):
    a = any_values("h", n, n)
    for code in "blfD":
        out = place(np.zeros((n, n), code))
        assert matmul(a, a, out) is out
        assert_same(asarray(out), (a @ a).astype(code))
    for code in "?L":
        with pytest.raises(TypeError, match="cannot hold a int16 product"):
            matmul(a, a, place(np.zeros((n, n), code)))
    x = place(a.copy())
    assert_same(asarray(matmul(x, x, x)), a @ a)


@PLACES
@pytest.mark.parametrize("code", "blf")
def test_a_bias_and_relu_follow_the_wrapped_product(backend, place, code):
    a, b = any_values("b", M, K), any_values("b", K, N)
    for bias in (any_values("b", N).astype(code), any_values("b", M, 1).astype(code)):
        result = matmul(place(a), b, bias=place(bias), activation="relu")
        assert_same(result, np.maximum(a @ b + bias, 0))


def test_the_parts_of_a_product_report_as_one(backend):
    a, reports = any_values("l", K, K), []
    with progress(reports.append, 0):
        matmul(a, a)
    assert len(reports) > 3 and reports == sorted(set(reports)) and reports[-1] == 1


@pytest.mark.parametrize("code", "?hl")
def test_dask(backend, code):
    da = pytest.importorskip("dask.array")
    from pyblasgpu.dask import matmul as lazy_matmul

    a, b = any_values(code, 2 * M, 2 * K + 3), any_values(code, 2 * K + 3, N)
    product = lazy_matmul(da.from_array(a, (M, K)), da.from_array(b, (K, N)))
    assert product.dtype == code
    assert_same(product.compute(scheduler="sync"), a @ b)
    untrue = da.from_array(a).map_blocks(lambda x: x / 2, dtype=code)
    with pytest.raises(TypeError, match="of a is float64, but the arrays' dtypes give"):
        lazy_matmul(untrue, b).compute(scheduler="sync")


def assert_as_numpy(function, *operands):
    """Compares with NumPy on copies. Where that refuses, the error must be of the same kind."""
    ours = [asarray(x) if type(x) is np.ndarray else x for x in operands]
    try:
        with np.errstate(all="ignore"):
            expected = function(*(x.copy() if type(x) is np.ndarray else x for x in operands))
    except (TypeError, OverflowError) as error:
        with pytest.raises(TypeError if isinstance(error, TypeError) else OverflowError):
            function(*ours)
        assert_same(ours[0], operands[0])
        return
    result = function(*ours)
    if expected.dtype.kind in "biu":
        assert_same(result, expected)
    else:
        assert result.dtype == expected.dtype
        np.testing.assert_allclose(result.get(), expected, 4 * np.finfo(expected.dtype).eps)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv"])
def test_operators(backend, name):
    plain, in_place = getattr(operator, name), getattr(operator, "i" + name)
    for first, second in itertools.product(CODES, repeat=2):
        a, b = any_values(first, 2, 3), any_values(second, 3, seed=1)
        for function in (plain, in_place):
            assert_as_numpy(function, a, b)
    for code, number in itertools.product(CODES, [True, 3, -3, 300, 2.0, np.int16(-7)]):
        a = any_values(code, 3)
        assert_as_numpy(plain, a, number)
        assert_as_numpy(lambda x, y: plain(y, x), a, number)
        assert_as_numpy(in_place, a, number)


@NEW_NUMPY
@pytest.mark.parametrize("code", CODES)
def test_negatives_magnitudes_and_powers(backend, code):
    a = any_values(code, 3)
    assert_as_numpy(operator.neg, a)
    assert_as_numpy(abs, a[:1])
    for function, exponent in itertools.product([operator.pow, operator.ipow], [2, 2.0, 0.5]):
        if code != "?" or type(exponent) is float:  # whose square NumPy gives as int8
            assert_as_numpy(function, a, exponent)


def test_an_update_of_a_view_reads_its_operand_as_it_was(backend):
    a = any_values("l", 9)
    x = asarray(a)
    for _ in range(2):  # the second is of a familiar form
        x[1::2] += x[:-1:2]
        a[1::2] += a[:-1:2]
    assert_same(x, a)
    with pytest.raises(ValueError, match="do not broadcast"):
        x + asarray([1, 2])


@NEW_NUMPY
def test_python_integers_are_stored_without_loss(backend):
    values, x = [2**63 + 1, 1], zeros(2, np.uint64)
    x[...] = values
    assert x.get().tolist() == asarray(values, "L").get().tolist() == values
    assert as_pinned(values, "L").tolist() == values
    with pytest.raises(OverflowError, match="asarray: x does not fit int8"):
        asarray([300], np.int8)


def test_a_capture_records_an_integer_sum_but_refuses_a_product(gpu):
    x = asarray([[1, 2], [3, 4]])
    assert_same(capture(operator.add, x, x)(), 2 * x.get())
    with pytest.raises(ValueError, match="which a capture cannot record"):
        capture(matmul, x, x)
    step = capture(lambda: x.astype(float) @ x)
    assert_same(step(), x.get().astype(float) @ x.get())


def test_an_empty_product_of_any_length_ends(backend):
    assert dot(3, np.empty((2**48, 0), np.int8)).shape == (2**48, 0)
