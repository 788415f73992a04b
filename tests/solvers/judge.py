"""LAPACK's scaled residuals, in higher precision. Arrays may have an axis of items in front.

A residual matrix is applied to a few random vectors, which gives about its Frobenius norm at a cost
of order n^2. LAPACK divides each residual by n, which would hide too much in a large matrix, so
here that divisor stops growing at 64. The exception is a matrix with equal elements: equal terms
round the same way, so their errors add up instead of cancelling, and do grow with the order.
"""

import numpy as np

from .matrices import adjoint, operated

THRESHOLD = 30
_WITH_EQUAL_ELEMENTS = ("ones", "equal columns")  # kinds of matrices.py, which a call notes
_WIDER = {"f": np.float64, "d": np.longdouble, "F": np.complex128, "D": np.clongdouble}


def wide(a):
    return np.asarray(a, _WIDER[a.dtype.char])


def norm(a, axis=(-2, -1)):
    return np.sqrt((a * a.conj()).real.sum(axis))


def probes(n):
    return np.random.default_rng(n).standard_normal((n, 3)) / 3**0.5


def probes_for_columns(a):
    """They give each column the same weight, so that small ones are judged as strictly."""
    lengths = norm(a, -2)
    return probes(a.shape[-1]) / np.where(lengths > 0, lengths, 1)[..., None]


def require_small(call, what, error, size, order=1):
    roundoff = np.finfo(call.operands["a"].dtype).eps / 2
    divisor = max(order if call.note in _WITH_EQUAL_ELEMENTS else min(order, 64), 1)
    with np.errstate(all="ignore"):
        ratios = np.where(error == 0, 0, error / (size * roundoff * divisor))
    wrong = np.flatnonzero(~(ratios < THRESHOLD))
    if len(wrong):
        where = f", at {wrong[:4].tolist()} ({len(wrong)} of {ratios.size})" * (ratios.size > 1)
        call.require(False, f"{what} is {float(ratios.max()):.3g} times its scale{where}")


def check_close(call, what, found, expected, slack=1):
    """For a well-conditioned problem."""
    error, size = norm(wide(found) - expected), norm(wide(expected))
    require_small(call, f"the error of {what}", error, size * slack, max(found.shape[-2:]))


def check_pivot_range(call, ipiv, m):
    is_valid = (ipiv > np.arange(ipiv.shape[-1])) & (ipiv <= m)
    call.require(is_valid.all(), f"pivots are out of range: {ipiv[~is_valid][:4]}")


def _row_order(ipiv, m):
    swaps = ipiv.reshape(-1, ipiv.shape[-1]) - 1
    order, items = np.tile(np.arange(m), (len(swaps), 1)), np.arange(len(swaps))
    for row, other in enumerate(swaps.T):
        order[items, row], order[items, other] = order[items, other], order[items, row]
    return order.reshape(*ipiv.shape[:-1], m)


def check_lu(call, a, factors, ipiv):
    (m, n), k = a.shape[-2:], ipiv.shape[-1]
    check_pivot_range(call, ipiv, m)
    a, factors = wide(a), wide(factors)
    lower, upper = np.tril(factors[..., :k], -1), np.triu(factors[..., :k, :])
    x = probes_for_columns(a)
    y = upper @ x
    product = lower @ y
    product[..., :k, :] += y
    swapped = np.take_along_axis(a @ x, _row_order(ipiv, m)[..., None], -2)
    require_small(call, "P A - L U", norm(swapped - product), n**0.5, k)

    # L times a pivot gives the candidates that lost to it.
    pivots = np.diagonal(upper, axis1=-2, axis2=-1)[..., None, :]
    rivals, limits = lower * pivots, np.finfo(call.operands["a"].dtype)
    best = (abs(pivots.real) + abs(pivots.imag)) * (1 + 8 * limits.eps) + limits.tiny
    beaten = (abs(rivals.real) + abs(rivals.imag) > best).any(-2)
    call.require(not beaten.any(), f"no largest pivot at {np.argwhere(beaten)[:4].tolist()}")


def check_cholesky(call, a, factor, uplo):
    a, lower = wide(a), wide(factor if uplo == "L" else adjoint(factor))
    diagonal = np.diagonal(lower, axis1=-2, axis2=-1)
    call.require(((diagonal.real > 0) & (diagonal.imag == 0)).all(), "a diagonal is not positive")
    n, scales = a.shape[-1], np.sqrt(np.diagonal(a, axis1=-2, axis2=-1).real)[..., None]
    x = probes(n) / scales
    error = norm((a @ x - lower @ (adjoint(lower) @ x)) / scales)
    size = norm(a / scales / scales.swapaxes(-1, -2))
    require_small(call, "A - L L^H", error, size, n**0.5)


def check_solution(call, a, x, b):
    a, x, b = wide(a), wide(x), wide(b)
    size = norm(a)[..., None] * norm(x, -2)
    if x.shape[-1] > 8:
        weights = probes_for_columns(x)
        x, b, size = x @ weights, b @ weights, norm(a)[..., None] * x.shape[-1] ** 0.5
    require_small(call, "b - A x", norm(b - a @ x, -2), size, a.shape[-1] ** 0.25)


def check_inverse(call, a, inverse):
    """No method makes the residuals on both sides small, if A is ill-conditioned."""
    a, inverse, x = wide(a), wide(inverse), probes(a.shape[-1])
    error = np.minimum(norm(x - inverse @ (a @ x)), norm(x - a @ (inverse @ x)))
    require_small(call, "I - A^-1 A", error, norm(a) * norm(inverse), a.shape[-1] ** 0.5)


def times_q(factors, tau, x, trans="N"):
    """op(Q) x, one reflector at a time."""
    if trans == "T":
        return times_q(factors, tau, x.conj(), "C").conj()
    vectors, tau = np.array(wide(factors).T, order="C"), wide(tau)
    x = np.array(x.T, tau.dtype, order="C")
    for j in reversed(range(len(tau))) if trans == "N" else range(len(tau)):
        v = vectors[j, j:]
        v[0] = 1
        x[:, j:] -= np.outer(x[:, j:] @ v.conj() * (tau[j] if trans == "N" else tau[j].conj()), v)
    return x.T


def padded(x, rows):
    return np.pad(x, [(0, rows - len(x)), (0, 0)])


def check_qr(call, a, factors, tau):
    (m, n), k = a.shape, len(tau)
    a, r = wide(a), np.triu(wide(factors[:k]))
    x, y = probes_for_columns(a), padded(probes(k), m)
    both = times_q(factors, tau, np.hstack([padded(r @ x, m), y]))
    require_small(call, "A - Q R", norm(a @ x - both[:, :3]), n**0.5, m)
    require_small(call, "I - Q^H Q", norm(y - times_q(factors, tau, both[:, 3:], "C")), k**0.5, m)

    # That is so if the diagonal of R gets the sign opposite to that of the element in its place.
    slack = 64 * np.finfo(tau.dtype).eps
    is_lapacks = (tau == 0) | ((tau.real >= 1 - slack) & (abs(tau - 1) <= 1 + slack))
    call.require(is_lapacks.all(), f"tau is out of LAPACK's range: {tau[~is_lapacks][:4]}")
    call.require(not np.diagonal(r).imag.any(), "the diagonal of R is not real")


def check_q(call, factors, tau, q):
    (m, n), q = q.shape, wide(q)
    x = probes(n)
    require_small(call, "Q's error", norm(q @ x - times_q(factors, tau, padded(x, m))), n**0.5, m)
    require_small(call, "I - Q^H Q", norm(x - adjoint(q) @ (q @ x)), n**0.5, m)


def check_product_with_q(call, factors, tau, side, trans, c, product):
    c, product, x = wide(c), wide(product), probes(c.shape[1])
    if side == "L":
        expected = times_q(factors, tau, c @ x, trans)
    else:
        expected = c @ times_q(factors, tau, x, trans)
    require_small(call, "the product's error", norm(product @ x - expected), norm(c), len(factors))


def check_least_squares(call, a, trans, b, result):
    a = operated(a, trans)
    m, n = a.shape
    if m <= n:
        return check_solution(call, a, result, b[:m])
    a, x, b = wide(a), wide(result[:n]), wide(b)
    residual, size = b - a @ x, norm(a) * norm(x, 0) + norm(b, 0)
    require_small(call, "A^H (b - A x)", norm(adjoint(a) @ residual, 0), norm(a) * size, m**0.5)


def reference_lu(a):
    """The pivots and `info` of reference LAPACK, in whose search a NaN wins only if it is first."""
    a, ipiv, info = wide(a).copy(), [], 0
    for j in range(min(a.shape)):
        sizes = abs(a[j:, j].real) + abs(a[j:, j].imag)
        best = j if np.isnan(sizes[0]) else j + int(np.nanargmax(sizes))
        ipiv.append(best + 1)
        a[[j, best]] = a[[best, j]]
        if a[j, j] == 0:
            info = info or j + 1
            continue
        with np.errstate(invalid="ignore"):
            rows = j + 1 + np.flatnonzero(a[j + 1 :, j])
            a[rows, j + 1 :] -= np.outer(a[rows, j] / a[j, j], a[j, j + 1 :])
    return np.array(ipiv), info
