"""The functions of pyblasgpu.linalg that NumPy has."""

import itertools

import numpy as np
import pytest
from numpy.linalg import LinAlgError
from python.helpers import normal
from python.linalg_checks import (
    LAYOUTS,
    TYPES,
    adjoint,
    assert_close,
    assert_product_is,
    definite,
    with_singular_values,
)

from pyblasgpu import linalg

SQUARES = [(1, 1), (70, 70), (2, 3, 5, 5), (2, 40, 40)]
each_type_and_layout = pytest.mark.parametrize(
    ("dtype", "layout"), [(x, y.values[0]) for x, y in itertools.product(TYPES, LAYOUTS)]
)


@each_type_and_layout
def test_solve(where, dtype, layout):
    for a_shape, b_shape in [
        ((1, 1), (1,)),
        ((70, 70), (70,)),
        ((70, 70), (70, 3)),
        ((4, 4, 4), (4,)),
        ((4, 4, 4), (4, 4)),
        ((1500, 4, 4), (1500, 4, 1)),
        ((40, 40), (2, 3, 40, 2)),
        ((1, 1, 5, 5), (3, 5, 2)),
        ((2, 1, 5, 5), (3, 5, 2)),
    ]:
        a, b = layout(normal(*a_shape, dtype=dtype)), normal(*b_shape, seed=1, dtype=dtype)
        x = where.get(linalg.solve(where.put(a), where.put(b)))
        if a_shape == (70, 70):
            where.assert_ran(dtype, "gesv", "solve")
        assert x.dtype == dtype
        assert x.shape == (a_shape[:-1] if b.ndim == 1 else (a @ b).shape)
        assert_product_is(a, *((x[..., None], b[:, None]) if b.ndim == 1 else (x, b)), dtype)


@each_type_and_layout
def test_inv(where, dtype, layout):
    for shape in SQUARES:
        a = layout(normal(*shape, dtype=dtype))
        inverse = where.get(linalg.inv(where.put(a)))
        where.assert_ran(dtype, "getri")
        assert (inverse.shape, inverse.dtype) == (shape, dtype)
        assert_product_is(inverse, a, np.eye(shape[-1]), dtype)


@each_type_and_layout
def test_cholesky_reads_one_triangle(where, dtype, layout):
    for shape, upper in itertools.product([*SQUARES, (260, 260)], [False, True]):
        a, keep = definite(*shape, dtype=dtype), np.triu if upper else np.tril
        given = layout(np.where(keep(np.ones(shape, bool)), a, np.nan))
        factor = where.get(linalg.cholesky(where.put(given), upper=upper))
        where.assert_ran(dtype, "potrf")
        assert factor.dtype == dtype and np.array_equal(factor, keep(factor))
        lower = adjoint(factor) if upper else factor
        assert_product_is(lower[..., -9:, :], adjoint(lower), a[..., -9:, :], dtype)


@each_type_and_layout
def test_qr(where, dtype, layout):
    for shape in [(1, 1), (70, 20), (20, 70), (33, 33), (5, 1), (1, 5), (2, 3, 6, 4), (2, 4, 6)]:
        a = layout(normal(*shape, dtype=dtype))
        for mode in ("reduced", "complete"):
            result = linalg.qr(where.put(a), mode)
            where.assert_ran(dtype, "ungqr" if dtype in "FD" else "orgqr")
            q, r = where.get(result.Q), where.get(result.R)
            assert [(x.shape, x.dtype) for x in (q, r)] == [
                (x.shape, x.dtype) for x in np.linalg.qr(a, mode)
            ]
            assert np.array_equal(r, np.triu(r))
            assert_product_is(q, r, a, dtype)
            assert_product_is(adjoint(q), q, np.eye(q.shape[-1]), dtype)
        assert_close(where.get(linalg.qr(where.put(a), mode="r")), np.linalg.qr(a, "r"))
        for found, wanted in zip(
            linalg.qr(where.put(a), "raw"), np.linalg.qr(a, "raw"), strict=True
        ):
            assert_close(where.get(found), wanted)


def test_the_old_modes_of_qr(where):
    a = normal(4, 3, dtype="d")
    with pytest.warns(DeprecationWarning, match="'economic'"):
        assert_close(where.get(linalg.qr(where.put(a), "economic")), np.linalg.qr(a, "raw")[0].T)
    with pytest.warns(DeprecationWarning, match="'full'"):
        assert_close(where.get(linalg.qr(where.put(a), "full").Q), np.linalg.qr(a)[0])


@each_type_and_layout
def test_determinants(where, dtype, layout):
    for shape in [(1, 1), (2, 2), (21, 21), (2, 30, 7, 7)]:
        a = layout(normal(*shape, dtype=dtype))
        sign, logarithm = np.linalg.slogdet(a)
        result = linalg.slogdet(where.put(a))
        assert_close(where.get(result.sign), sign, 1e4 * (dtype in "FD"))
        assert_close(where.get(result.logabsdet), logarithm, 1e4)
        assert_close(where.get(linalg.det(where.put(a))), np.linalg.det(a), 1e4)


@pytest.mark.parametrize("dtype", TYPES)
def test_a_determinant_overflows_only_if_it_must(where, dtype):
    huge = 2.0 ** (np.finfo(dtype).maxexp - 2)
    a = np.diag(np.array([huge, huge, -3, 1 / huge, 1 / huge], dtype))[[1, 0, 2, 3, 4]]
    assert_close(where.get(linalg.det(where.put(a))), np.dtype(dtype).type(3))
    sign, logarithm = map(where.get, linalg.slogdet(where.put(a[:2, :2])))
    assert sign == -1 and logarithm == pytest.approx(2 * np.log(huge))
    assert where.get(linalg.det(where.put(a[:2, :2]))).real == -np.inf


@pytest.mark.parametrize("dtype", TYPES)
def test_the_determinants_of_singular_and_nan_matrices(where, dtype):
    a = np.array([[[1, 2], [2, 4]], [[0, 0], [0, 0]], [[np.nan, 1], [1, 1]], np.eye(2)], dtype)
    found = where.get(linalg.det(where.put(a)))
    np.testing.assert_array_equal(found, [0, 0, np.nan, 1])
    sign, logarithm = map(where.get, linalg.slogdet(where.put(a)))
    assert sign[[0, 1, 3]].tolist() == [0, 0, 1] and not np.signbit(sign.real[0])
    np.testing.assert_array_equal(logarithm, [-np.inf, -np.inf, np.nan, 0])


def assert_least_squares(where, a, b, rcond=None, units=1e4):
    found = linalg.lstsq(where.put(a), where.put(b), rcond)
    x, residuals, rank, values = np.linalg.lstsq(a, b, rcond)
    assert found[2] == rank and type(found[2]) is type(rank)
    assert_close(where.get(found[0]), x, units)
    assert_close(where.get(found[1]), residuals, units)
    assert_close(where.get(found[3]), values, 100)
    return rank


@each_type_and_layout
def test_lstsq(where, dtype, layout):
    for (m, n), columns in itertools.product(
        [(50, 9), (9, 50), (6, 6), (4, 1), (1, 4)], [(), (3,)]
    ):
        a, b = layout(normal(m, n, dtype=dtype)), normal(m, *columns, seed=1, dtype=dtype)
        assert assert_least_squares(where, a, b) == min(m, n)


@pytest.mark.parametrize("shape", [(60, 12), (12, 60), (12, 12)], ids=str)
@pytest.mark.parametrize("dtype", "dD")
def test_lstsq_of_deficient_and_ill_conditioned_matrices(where, shape, dtype):
    b = normal(shape[0], 2, dtype=dtype)
    assert assert_least_squares(where, with_singular_values(*shape, [3, 2, 1], dtype), b) == 3
    assert assert_least_squares(where, np.zeros(shape, dtype), b) == 0
    graded = with_singular_values(*shape, 10.0 ** -np.arange(12), dtype)
    assert assert_least_squares(where, graded, b, units=1e13) == 12
    assert assert_least_squares(where, graded, b, 3e-4, units=1e6) == 4
    assert assert_least_squares(where, graded, b, -1, units=1e13) == 12
    # As NumPy computes in double, the rounding to single gives this a full rank.
    single = with_singular_values(*shape, [3, 2, 1], dtype).astype("f" if dtype == "d" else "F")
    assert assert_least_squares(where, single, b.astype(single.dtype), units=1e3) == 12


def test_empty_arrays(where):
    def check(name, *shapes, **keywords):
        given = [np.ones(shape, "f") for shape in shapes]
        found = getattr(linalg, name)(*map(where.put, given), **keywords)
        wanted = getattr(np.linalg, name)(*given, **keywords)
        for x, y in zip(
            *[x if isinstance(x, tuple) else [x] for x in (found, wanted)], strict=True
        ):
            x = x if isinstance(y, np.integer) else where.get(x)
            np.testing.assert_allclose(x, y, strict=True)

    for shape in [(0, 0), (3, 0, 0), (0, 2, 2)]:
        for name in ("inv", "cholesky", "det", "slogdet"):
            check(name, shape)
        check("solve", shape, (*shape[:-1], 2))
    check("solve", (1, 1), (1, 0))
    check("solve", (2, 2), (0, 2, 1))
    for shape in [(0, 0), (3, 0), (0, 3), (2, 3, 0), (0, 3, 2)]:
        for mode in ("reduced", "complete", "r", "raw"):
            check("qr", shape, mode=mode)
    for m, n, k in [(0, 0, 1), (3, 0, 2), (0, 3, 2), (3, 1, 0), (1, 3, 0)]:
        check("lstsq", (m, n), (m, k), rcond=None)


@pytest.mark.parametrize("count", [3, 1500])
def test_a_singular_or_indefinite_item_is_named(where, count):
    a = np.tile(np.eye(3), (count, 1, 1))
    a[-2, 1, 1] = 0
    stack, one, b = where.put(a), where.put(a[-2]), where.put(np.ones((count, 3, 1)))
    for function, message in [
        (lambda x: linalg.solve(x, b), "Singular matrix"),
        (linalg.inv, "Singular matrix"),
        (linalg.cholesky, "Matrix is not positive definite"),
    ]:
        with pytest.raises(
            LinAlgError, match=rf"^{message} \(item \[{count - 2}\] of the stack\)$"
        ):
            function(stack)
        with pytest.raises(LinAlgError, match=f"^{message}$"):
            function(one)


def test_nan(where, capfd):
    a = np.array([[np.nan, 1], [1, 2], [0, 1]])
    square, b = where.put(a[:2]), where.put(np.ones(2))
    for result in (linalg.solve(square, b), linalg.inv(square), linalg.qr(square).R):
        assert np.isnan(where.get(result)).any()
    with pytest.raises(LinAlgError, match="not positive definite"):
        linalg.cholesky(square)
    for matrix in (a, a.T, a[:2]):
        with pytest.raises(LinAlgError, match="SVD did not converge"):
            linalg.lstsq(where.put(matrix), np.ones(len(matrix)))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "shapes", "error", "message"),
    [
        *[
            (name, [shape], LinAlgError, message)
            for name in ("inv", "cholesky", "det", "slogdet")
            for shape, message in [((3,), "two-dimensional"), ((2, 3), "must be square")]
        ],
        ("qr", [()], LinAlgError, "two-dimensional"),
        ("solve", [(2, 3), (2,)], LinAlgError, "must be square"),
        ("solve", [(2, 2), ()], ValueError, "b is a scalar"),
        ("solve", [(3, 2, 2), (3, 2)], ValueError, "b must have 2 rows"),
        ("solve", [(3, 2, 2), (2, 2, 1)], ValueError, "do not broadcast"),
        ("lstsq", [(3, 2), (2,)], LinAlgError, "Incompatible dimensions"),
        ("lstsq", [(1, 3, 2), (3,)], LinAlgError, "Incompatible dimensions"),
    ],
)
def test_bad_shapes(name, shapes, error, message):
    with pytest.raises(error, match=f"^{name}: .*{message}") as caught:
        getattr(linalg, name)(*map(np.ones, shapes))
    assert caught.type is error


def test_bad_options():
    with pytest.raises(ValueError, match="Unrecognized mode 'thin'"):
        linalg.qr(np.eye(2), "thin")
    with pytest.raises(TypeError, match="rcond must be a real number"):
        linalg.lstsq(np.eye(2), np.ones(2), "warn")


def test_types_promote_as_in_numpy(where):
    for left, right in itertools.product("?bIqfdFD", repeat=2):
        a, b = np.array([[1, 0], [1, 1]], left), np.array([1, 2], right)
        assert_close(where.get(linalg.solve(where.put(a), where.put(b))), np.linalg.solve(a, b))
    for dtype in "egG":
        with pytest.raises(TypeError, match="unsupported in linalg"):
            linalg.inv(where.put(np.eye(2, dtype=dtype)))
