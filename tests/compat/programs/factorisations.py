"""Calls SciPy's LAPACK routines on padded arrays, and checks them in long double."""

import ctypes

import numpy as np
from scipy.linalg import cython_lapack

TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}
GUARD = 77
random = np.random.default_rng(0)


def call(name, *arguments):
    """Returns info. The wrappers for Cython, unlike those for Python, take leading dimensions."""
    capsule, api = ctypes.py_object(cython_lapack.__pyx_capi__[name]), ctypes.pythonapi
    api.PyCapsule_GetName.restype = ctypes.c_char_p
    api.PyCapsule_GetPointer.restype = ctypes.c_void_p
    function = ctypes.CFUNCTYPE(None)(
        api.PyCapsule_GetPointer(capsule, api.PyCapsule_GetName(capsule))
    )
    values = [np.asarray(x, {str: "S", int: np.int32}.get(type(x))) for x in (*arguments, GUARD)]
    function(*(ctypes.c_void_p(value.ctypes.data) for value in values))
    return int(values[-1])


def draw(letter, rows, columns):
    real, imaginary = random.standard_normal((2, rows, columns))
    return (real + 1j * imaginary if letter in "cz" else real).astype(TYPES[letter])


def padded(matrix):
    """Returns a column-major copy, and its leading dimension."""
    whole = np.full((len(matrix) + 3, matrix.shape[1] + 1), GUARD, matrix.dtype, order="F")
    whole[:-3, :-1] = matrix
    return whole[:-3, :-1], len(whole)


def assert_guarded(view):
    assert (view.base[-3:] == GUARD).all() and (view.base[:, -1] == GUARD).all()


def assert_product(left, right, product):
    """Both sides times a random vector, which is much cheaper than the whole."""
    x = random.standard_normal(product.shape[1]).astype(np.longdouble)
    errors = abs(left @ (right @ x) - product @ x)
    assert (errors <= 4 * np.finfo(product.dtype).eps * (abs(left) @ (abs(right) @ abs(x)))).all()


def assert_lu(original, factors, pivots):
    order, swapped = min(original.shape), original.copy()
    assert pivots[order] == GUARD
    for row, pivot in enumerate(pivots[:order] - 1):
        assert row <= pivot < len(original)
        swapped[[row, pivot]] = swapped[[pivot, row]]
    lower = np.tril(factors[:, :order], -1) + np.eye(len(original), order)
    # A complex pivot is the largest by |re| + |im|.
    assert abs(lower).max() <= (1.42 if np.iscomplexobj(original) else 1)
    assert_product(lower, np.triu(factors[:order]), swapped)
    assert_guarded(factors)


def check_getrf(letter, m, n, zero_columns=()):
    original = draw(letter, m, n)
    original[:, list(zero_columns)] = 0
    (a, lda), pivots = padded(original), np.full(min(m, n) + 1, GUARD, np.int32)
    assert call(f"{letter}getrf", m, n, a, lda, pivots) == min(zero_columns, default=-1) + 1
    assert_lu(original, a, pivots)


def assert_solves(matrix, x, sides):
    residual = matrix @ x[:, -2:].astype(np.clongdouble) - sides[:, -2:]
    assert (
        abs(residual) <= len(x) / 4 * np.finfo(x.dtype).eps * (abs(matrix) @ abs(x[:, -2:]))
    ).all()
    assert_guarded(x)


def call_with_workspace(name, *arguments):
    """Asks for the best size, gives the least, and must be told the best again."""
    n, a = arguments[0 if name.endswith("getri") else 1], arguments[-3]
    best, work, before = np.zeros(1, a.dtype), np.full(n + 1, GUARD, a.dtype), a.copy()
    assert call(name, *arguments, best, -1) == 0 and best[0].real > n
    assert call(name, *arguments, work, n - 1) == -(len(arguments) + 2)
    assert np.array_equal(a, before)
    info = call(name, *arguments, work, n)
    assert (work[0], work[n]) == (best[0], GUARD)
    assert_guarded(a)
    return info


def check_solves(letter, n, nrhs):
    original, sides = draw(letter, n, n), draw(letter, n, nrhs)
    (a, lda), (x, ldx), pivots = padded(original), padded(sides), np.full(n + 1, GUARD, np.int32)
    assert call(f"{letter}gesv", n, nrhs, a, lda, pivots, x, ldx) == 0
    assert_lu(original, a, pivots)
    solutions = [(original, x)]
    for trans, matrix in ("n", original), ("T", original.T), ("c", original.conj().T):
        x, ldx = padded(sides)
        assert call(f"{letter}getrs", trans, n, nrhs, a, lda, pivots, x, ldx) == 0
        solutions.append((matrix, x))
    for matrix, x in solutions:
        assert_solves(matrix, x, sides)
    assert call_with_workspace(f"{letter}getri", n, a, lda, pivots) == 0
    residual = a[-2:].astype(np.clongdouble) @ original - np.eye(n)[-2:]
    assert abs(residual).max() <= n * np.finfo(a.dtype).eps * (abs(a[-2:]) @ abs(original)).max()


def check_singular(letter, n):
    original, sides = draw(letter, n, n), draw(letter, n, 70)
    original[:, n - 2] = 0
    (a, lda), (x, ldx), pivots = padded(original), padded(sides), np.full(n + 1, GUARD, np.int32)
    assert call(f"{letter}gesv", n, 70, a, lda, pivots, x, ldx) == n - 1
    assert call(f"{letter}trtrs", "U", "N", "N", n, 70, a, lda, x, ldx) == n - 1
    assert call_with_workspace(f"{letter}getri", n, a, lda, pivots) == n - 1
    a, lda = padded(np.diag(n - 2.5 - np.arange(n)).astype(x.dtype))
    assert call(f"{letter}posv", "L", n, 70, a, lda, x, ldx) == n - 1
    assert np.array_equal(x, sides)


def check_trtrs(letter, uplo, trans, diag, n):
    stored, sides = draw(letter, n, n) / n + 2 * np.eye(n, dtype=TYPES[letter]), draw(letter, n, 3)
    (a, lda), (x, ldx) = padded(stored), padded(sides)
    assert call(f"{letter}trtrs", uplo, trans, diag, n, 3, a, lda, x, ldx) == 0
    triangle = np.triu(stored) if uplo == "U" else np.tril(stored)
    if diag == "u":
        np.fill_diagonal(triangle, 1)
    assert_solves({"N": triangle, "t": triangle.T, "C": triangle.conj().T}[trans], x, sides)


def check_qr(letter, m, n):
    original, order = draw(letter, m, n), min(m, n)
    (a, lda), tau = padded(original), np.full(order + 1, GUARD, original.dtype)
    assert call_with_workspace(f"{letter}geqrf", m, n, a, lda, tau) == 0
    assert tau[order] == GUARD
    q, ldq = padded(a[:, :order])
    name = letter + ("ungqr" if letter in "cz" else "orgqr")
    assert call_with_workspace(name, m, order, order, q, ldq, tau) == 0
    assert_product(q, np.triu(a[:order]), original)
    assert_product(q.conj().T, q, np.eye(order, dtype=q.dtype))


def check_potrf(letter, uplo, n, first_negative=None):
    original = draw(letter, n, n)
    original = original + original.conj().T + np.diag(np.full(n, 6 * n**0.5, original.dtype))
    if first_negative is not None:
        original[first_negative, first_negative] = original[-1, -1] = -1
    is_other = np.tri(n, k=-1, dtype=bool) if uplo in "Uu" else ~np.tri(n, dtype=bool)
    a, lda = padded(np.where(is_other, np.nan, original))
    info = call(f"{letter}potrf", uplo, n, a, lda)
    assert info == (0 if first_negative is None else first_negative + 1)
    assert np.isnan(a[is_other]).all()
    assert_guarded(a)
    if not info:
        lower = np.triu(a).conj().T if uplo in "Uu" else np.tril(a)
        assert_product(lower, lower.conj().T, original)
        sides = draw(letter, n, 3)
        for stem, (matrix, ld) in ("potrs", (a, lda)), ("posv", padded(original)):
            x, ldx = padded(sides)
            assert call(letter + stem, uplo, n, 3, matrix, ld, x, ldx) == 0
            assert_solves(original, x, sides)


for letter in TYPES:
    for m, n in (257, 257), (610, 300), (300, 610):
        check_getrf(letter, m, n)
    check_solves(letter, 290, 70)
    for uplo in "Ul":
        check_potrf(letter, uplo, 300)
    for flags in "UNN", "ltu", "UCu":
        check_trtrs(letter, *flags, 150)
    for m, n in (310, 140), (140, 310):
        check_qr(letter, m, n)
check_getrf("d", 1100, 1100)
check_getrf("d", 600, 600, [10, 500])
check_getrf("d", 600, 600, [599])
check_solves("d", 600, 2)
check_singular("d", 300)
for uplo in "uL":
    for first_negative in None, 5, 450:
        check_potrf("d", uplo, 700, first_negative)

# Illegal arguments are for the program's own LAPACK to report.
a, pivots = np.ones((300, 300)), np.zeros(300, np.int32)
assert call("dgetrf", 300, 300, a, 299, pivots) == -4
assert call("dgetrs", "X", 300, 100, a, 300, pivots, a, 300) != 0  # OpenBLAS leaves info unset
assert call("dgesv", 300, 1, a, 300, pivots, a, 299) == -7
assert call("dpotrf", "X", 300, a, 300) == -1
assert call("dposv", "L", 300, -1, a, 300, a, 300) == -3
assert call("dtrtrs", "L", "N", "X", 300, 1, a, 300, a, 300) != 0
assert call("dorgqr", 200, 300, 1, a, 300, a, a, 300) == -2
assert (a[1:] == 1).all() and not pivots.any()
print("all checks passed")
