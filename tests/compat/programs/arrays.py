"""Plain NumPy, and SciPy if it is asked for. Checks each result, and prints a digest of them all.

Usage: arrays.py PRODUCT_SIZE SOLVE_SIZE [scipy]
"""

import hashlib
import sys

import numpy as np

np.seterr(all="raise")
size, order = map(int, sys.argv[1:3])
random, digest = np.random.default_rng(0), hashlib.sha256()


def draw(dtype, *shape):
    parts = random.standard_normal((2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def check(a, b, c, result):
    """Some rows and columns of A B = C, in long double."""
    rows, columns = (np.linspace(0, n - 1, 12).astype(int) for n in c.shape)
    left, right = a[rows].astype(np.clongdouble), b[:, columns].astype(np.clongdouble)
    errors = abs(left @ right - c[np.ix_(rows, columns)]) / (abs(left) @ abs(right))
    assert errors.max() <= (a.shape[1] + 32) * np.finfo(c.dtype).eps / 2, errors.max()
    digest.update(result.tobytes())


for dtype in "fdFD":
    a, b = draw(dtype, size, size + 1), draw(dtype, size + 1, size + 2)
    for left, right in (a, b), (a.T, a), (a[:3, :4], b[:4, :5]):
        c = left @ right
        check(left, right, c, c)

a, b = draw("d", order, order), draw("d", order, 70)
x = np.linalg.solve(a, b)
check(a, x, b, x)
q, r = np.linalg.qr(a)
digest.update(q.tobytes())
assert abs(q @ r - a).max() <= order * np.finfo(float).eps
a = a + a.T + 4 * order * np.eye(order)
factor = np.linalg.cholesky(a)
check(factor, factor.T, a, factor)

if "scipy" in sys.argv:
    from scipy import linalg

    a, b = draw("d", size, size), draw("d", size, size + 1)
    c = linalg.blas.dgemm(1, a, b)
    check(a, b, c, c)
    a = np.triu(a) + size * np.eye(size)
    x = linalg.blas.dtrsm(1, a, b)
    check(a, x, b, x)
    a, b = draw("d", order, order), draw("d", order, 70)
    x = linalg.lu_solve(linalg.lu_factor(a), b)
    check(a, x, b, x)

print(digest.hexdigest())
