"""The functions of pyblasgpu.linalg that SciPy has."""

import itertools
import sys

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
)

from pyblasgpu import asarray, linalg
from pyblasgpu.linalg._pivots import shifted
from pyblasgpu.linalg._workplace import Workplace

scipy_linalg = pytest.importorskip("scipy.linalg")

SYSTEMS = [
    ((1, 1), (1, 1)),
    ((70, 70), (70, 3)),
    ((2, 3, 5, 5), (2, 3, 5, 1)),
    ((40, 40), (3, 40, 2)),
    ((2, 1, 5, 5), (3, 5, 2)),
]
TRANSPOSES = [np.asarray, lambda x: x.swapaxes(-1, -2), adjoint]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", TYPES)
def test_lu(where, dtype, layout):
    for (a_shape, b_shape), trans in itertools.product(SYSTEMS, range(3)):
        a, b = layout(normal(*a_shape, dtype=dtype)), normal(*b_shape, seed=1, dtype=dtype)
        x = where.get(linalg.lu_solve(linalg.lu_factor(where.put(a)), where.put(b), trans))
        where.assert_ran(dtype, "getrs")
        assert x.dtype == dtype
        assert_product_is(TRANSPOSES[trans](a), x, b, dtype)
    for shape in [(9, 9), (12, 5), (5, 12)]:
        a = layout(normal(*shape, dtype=dtype))
        lu, piv = map(where.get, linalg.lu_factor(where.put(a)))
        assert_close(lu, scipy_linalg.lu_factor(a)[0])
        np.testing.assert_array_equal(piv, scipy_linalg.lu_factor(a)[1])
        assert piv.dtype == np.int32


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", TYPES)
def test_cholesky(where, dtype, layout):
    for (a_shape, b_shape), lower in itertools.product(SYSTEMS, [False, True]):
        a, b = definite(*a_shape, dtype=dtype), normal(*b_shape, seed=1, dtype=dtype)
        is_used = (np.tril if lower else np.triu)(np.ones(a_shape, bool))
        c, flag = linalg.cho_factor(where.put(layout(np.where(is_used, a, 7))), lower)
        assert flag is lower and np.all(where.get(c)[~is_used] == 7)
        x = where.get(linalg.cho_solve((c, flag), where.put(b)))
        where.assert_ran(dtype, "potrs")
        assert x.dtype == dtype
        assert_product_is(a, x, b, dtype)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", TYPES)
def test_solve_triangular(where, dtype, layout):
    flags = itertools.product([0, "T", 2], [False, True], [False, True])
    for (a_shape, b_shape), (trans, lower, unit) in itertools.product(SYSTEMS, list(flags)):
        a, b = layout(normal(*a_shape, dtype=dtype)), normal(*b_shape, seed=1, dtype=dtype)
        a[...] = a / 8 + np.eye(a_shape[-1])
        x = where.get(linalg.solve_triangular(where.put(a), where.put(b), trans, lower, unit))
        where.assert_ran(dtype, "trtrs")
        triangle = np.tril(a) if lower else np.triu(a)
        triangle = np.where(np.eye(a_shape[-1]) * unit, 1, triangle)
        assert_product_is(TRANSPOSES[1 if trans == "T" else trans](triangle), x, b, dtype)


def test_factors_pass_to_and_from_scipy(where):
    a, b = definite(6, 6)[::-1], normal(6, dtype="d")
    wanted = scipy_linalg.solve(a, b)
    lu, piv = scipy_linalg.lu_factor(a)
    for pivots in (piv, piv.tolist(), where.put(piv), where.put(piv.astype("u1"))):
        assert_close(where.get(linalg.lu_solve((where.put(lu), pivots), b)), wanted)
    ours = tuple(map(where.get, linalg.lu_factor(where.put(a))))
    assert_close(scipy_linalg.lu_solve(ours, b), wanted)
    c, lower = scipy_linalg.cho_factor(a[::-1])
    assert_close(where.get(linalg.cho_solve((c, np.array([lower])), where.put(b[::-1]))), wanted)


@pytest.mark.parametrize(("dtype", "shift"), [("i4", -1), ("i8", 1)])
def test_pivots_shift_on_the_device(backend, dtype, shift):
    pivots = asarray(np.array([1, 2, 77, 2**23, 2**23 + 2, 2**24 - 1]))
    work = Workplace("test", pivots.dtype, True, pivots._form.device, False, None, None)
    found = shifted(work, pivots, shift, (2, 6), np.dtype(dtype)).get()
    assert found.dtype == dtype and found.tolist() == [(pivots.get() + shift).tolist()] * 2


def test_types_are_those_of_scipy(where):
    for left, right in itertools.product("bhiefdgFD", "?qfF"):
        a, b = np.array([[1, 2], [0, 1]], left), np.array([1, 2], right)
        found = where.get(linalg.solve_triangular(where.put(a), where.put(b)))
        assert_close(found, scipy_linalg.solve_triangular(a, b))


def test_empty_arrays_and_scalars(where):
    a, b = where.put(np.ones((0, 0), "f")), where.put(np.ones((0, 2), "f"))
    lu, piv = linalg.lu_factor(a)
    assert where.get(lu).shape == (0, 0) and where.get(piv).shape == (0,)
    for x in linalg.lu_solve((lu, piv), b), linalg.cho_solve(linalg.cho_factor(a), b):
        assert (where.get(x).shape, x.dtype) == ((0, 2), "f")
    x = linalg.solve_triangular(where.put(np.zeros((2, 2))), np.ones((2, 0)))
    assert where.get(x).shape == (2, 0)
    assert where.get(linalg.cho_factor(where.put(4.0))[0]).tolist() == [[2]]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_overwriting(where, layout):
    a, b = layout(definite(5, 5)), layout(normal(5, 2, dtype="d"))
    for factor, solve in (linalg.lu_factor, linalg.lu_solve), (linalg.cho_factor, linalg.cho_solve):
        given = where.put(a.copy("K"))
        factors = factor(given, overwrite_a=True)
        assert factors[0] is given
        for right in (b, b[:, 0]):
            given = where.put(right.copy("K"))
            assert solve(factors, given, overwrite_b=True) is given
            assert_close(where.get(given), np.linalg.solve(a, right))
    given = where.put(a.copy("K"))
    x = linalg.solve_triangular(given, given, overwrite_b=True)
    assert_close(where.get(x), scipy_linalg.solve_triangular(a, a))


def test_overwriting_a_view_spares_the_gaps(where):
    whole = definite(6, 6)
    given = where.put(whole.copy())
    lu, _ = linalg.lu_factor(given[:4, :4], overwrite_a=True)
    whole[:4, :4] = scipy_linalg.lu_factor(whole[:4, :4])[0]
    assert_close(where.get(lu), whole[:4, :4])
    assert_close(where.get(given), whole)


def test_what_cannot_hold_the_result_is_not_overwritten(where):
    a = np.array([[2.0, 1], [4, 5]])
    fixed = a.copy()
    fixed.flags.writeable = False
    for given in (fixed, a.astype(int), a.astype(">f8"), np.broadcast_to(a, (2, 2, 2))):
        lu, _ = linalg.lu_factor(given, overwrite_a=True)
        assert np.all(given == a) and np.all(lu == [[4, 5], [0.5, -1.5]])
    b = where.put(np.ones((2, 1)))
    x = linalg.solve_triangular(np.array([a, a]), b, overwrite_b=True)
    assert np.all(where.get(b) == 1) and np.allclose(where.get(x), [[0.4], [0.2]])


@pytest.mark.parametrize("bad", [np.nan, -np.inf, complex(1, np.inf)])
def test_check_finite(where, bad):
    good, piv = np.eye(2, dtype=type(bad)), [0, 1]
    values = np.array([[1, 0], [bad, 1]])
    given = where.put(values.copy())
    for name, call in [
        ("a", lambda **more: linalg.lu_factor(given, True, **more)),
        ("a", lambda **more: linalg.cho_factor(given, False, True, **more)),
        ("b", lambda **more: linalg.lu_solve((good, piv), given, 0, True, **more)),
        ("c", lambda **more: linalg.cho_solve((given, False), good, **more)),
        ("b", lambda **more: linalg.cho_solve((good, False), given, **more)),
        ("a", lambda **more: linalg.solve_triangular(given, good, **more)),
        ("b", lambda **more: linalg.solve_triangular(good, given, **more)),
    ]:
        with pytest.raises(ValueError, match=f"must not contain infs or NaNs, but {name} does"):
            call()
        np.testing.assert_array_equal(where.get(given), values)
    x = linalg.solve_triangular(given, good, check_finite=False)
    assert np.array_equal(where.get(x), good)


def test_a_huge_complex_number_is_finite(where):
    b = np.array([complex(1.7e308, 1.7e308)])
    assert where.get(linalg.solve_triangular([[1]], where.put(b), unit_diagonal=True)) == b


def test_singular_and_indefinite_matrices(where, monkeypatch):
    a = where.put(np.diag([1.0, 0, 1]))
    with pytest.warns(scipy_linalg.LinAlgWarning, match="number 2 is exactly zero") as caught:
        lu, _ = linalg.lu_factor(a)
    assert caught[0].filename == __file__ and np.array_equal(where.get(lu), where.get(a))
    with pytest.raises(LinAlgError, match=r"^2-th leading minor .* not positive definite$"):
        linalg.cho_factor(a)
    with pytest.raises(LinAlgError, match=r"^singular matrix: resolution failed at diagonal 1$"):
        linalg.solve_triangular(a, np.ones(3))
    assert where.get(linalg.solve_triangular(a, np.ones(3), unit_diagonal=True)).sum() == 3
    monkeypatch.setitem(sys.modules, "scipy.linalg", None)
    with pytest.warns(RuntimeWarning, match="Singular matrix") as caught:
        linalg.lu_factor(a)
    assert caught[0].category is RuntimeWarning


EYE, ONES = np.eye(2), np.ones(2)


@pytest.mark.parametrize(
    ("name", "arguments", "error", "message"),
    [
        ("lu_factor", [ONES], ValueError, "two-dimensional"),
        ("cho_factor", [np.ones((2, 3))], ValueError, "must be square"),
        ("lu_solve", [None, ONES], TypeError, "lu_and_piv must be a pair"),
        ("lu_solve", [(EYE, [0, 2]), ONES], ValueError, "row numbers from 0 to 1"),
        ("lu_solve", [(EYE, [-1, 1]), ONES], ValueError, "row numbers from 0 to 1"),
        ("lu_solve", [(EYE, [0]), ONES], ValueError, "piv has shape"),
        ("lu_solve", [(EYE, ONES), ONES], TypeError, "must hold integers"),
        ("lu_solve", [(EYE, [0, 1]), ONES, 3], ValueError, "trans is 3"),
        ("cho_solve", [(EYE, True), np.ones(3)], ValueError, "incompatible"),
        ("solve_triangular", [EYE, ONES, "H"], ValueError, "trans is 'H'"),
        ("solve_triangular", [EYE, "b"], TypeError, "b must be a numeric array"),
    ],
)
def test_bad_arguments(name, arguments, error, message):
    with pytest.raises(error, match=f"^{name}: .*{message}") as caught:
        getattr(linalg, name)(*arguments)
    assert caught.type is error
