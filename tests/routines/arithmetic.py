"""Sums of products in more than the working precision, and their comparison with a result."""

import numpy as np

from .storage import Diagonals

_EXACT_BELOW = 2.0**23  # any order of summing integers is exact while their magnitudes stay below
_LONG_DOUBLE_TERMS = 10**5  # long double has no BLAS
_FULL_CHECK_COST = 6 * 10**8  # in multiply-adds; a dearer result is sampled
_SAMPLE_EVERY = 48  # rows and columns: fewer than any tile has


def roundoff(dtype):
    return float(np.finfo(dtype).eps) / 2


def wide_type(dtype, integers=False):
    is_long = np.finfo(dtype).bits == 64 and not integers
    return np.result_type(dtype, np.longdouble if is_long else np.float64)


def _leading_bits(x, bits):
    """Rounds all of x to one grid, with about that many bits in its largest element."""
    largest = max(abs(x.real).max(), abs(x.imag).max() if np.iscomplexobj(x) else 0)
    shift = np.ldexp(1.5, np.frexp(largest)[1] + 52 - bits) * (1 + 1j if np.iscomplexobj(x) else 1)
    return (x + shift) - shift


def product(a, b, wide):
    if isinstance(a, Diagonals):
        total, b = np.zeros((a.shape[0], 1), wide), b.astype(wide)
        for offset, diagonal in a.items():
            terms = diagonal[:, None] * b[max(offset, 0) :][: len(diagonal)]
            total[max(-offset, 0) :][: len(diagonal)] += terms
        return total
    if np.finfo(wide).bits <= 64 or b.shape[1] == 1 or a.size * b.shape[1] <= _LONG_DOUBLE_TERMS:
        return a.astype(wide, copy=False) @ b.astype(wide, copy=False)
    # The product of the leading bits is exact in double. The rest is 2^16 times smaller or more,
    # and so is its rounding error.
    bits = (51 - a.shape[1].bit_length()) // 2
    high_a, high_b = _leading_bits(a, bits), _leading_bits(b, bits)
    return (high_a @ high_b).astype(wide) + (high_a @ (b - high_b) + (a - high_a) @ b)


def _magnitudes(a):
    if isinstance(a, Diagonals):
        return Diagonals(a.shape, {offset: abs(diagonal) for offset, diagonal in a.items()})
    return abs(a)


def _spread(size):
    starts = np.arange(0, size, _SAMPLE_EVERY)
    return np.minimum(starts + np.arange(len(starts)) * 7 % _SAMPLE_EVERY, size - 1)


def assert_within(name, got, exact, tolerance, mask=None, at=None):
    """`at` holds the indices that the rows and the columns have in the whole result."""
    with np.errstate(invalid="ignore", over="ignore"):
        errors = abs((got - exact).astype(complex if np.iscomplexobj(got) else float))
        wrong = ~(errors <= tolerance)
    if mask is not None:
        wrong &= mask
    if not wrong.any():
        return
    places = np.nonzero(wrong)
    first = tuple(axis[0] for axis in places)
    if at:
        places = [indices[axis] for indices, axis in zip(at, places, strict=True)]
    box = " x ".join(f"{axis.min()}..{axis.max()} ({len(np.unique(axis))})" for axis in places)
    raise AssertionError(
        f"{name} is wrong in {wrong.sum()} of {wrong.size} checked elements, within {box}, "
        f"{np.isnan(errors[wrong]).sum()} by NaN; at {[int(axis[0]) for axis in places]} it is "
        f"{got[first]}, not {exact[first]} +- {np.broadcast_to(tolerance, got.shape)[first]:.2g}"
    )


def tolerance(dtype, k, magnitude, integers):
    """The accuracy promise, which for small integers is an exact result."""
    bound = (k + 32) * roundoff(dtype) * magnitude
    return np.where(magnitude < _EXACT_BELOW, 0, bound) if integers else bound


def assert_sum(name, got, products, addends, integers, mask=None):
    """Checks that the matrix `got` is the sum of the `products` (factor, left, right) and of the
    `addends` (factor, matrix). A term whose factor is 0 is not read."""
    products, addends = ([term for term in terms if term[0]] for terms in (products, addends))
    wide = wide_type(got.dtype, integers)
    k = sum(len(a) if isinstance(a, Diagonals) else a.shape[1] for _, a, _ in products)

    parts = [(slice(None), slice(None))]
    cost = got.size * (k + 100) * {"d": 1, "g": 3, "D": 4, "G": 12}[wide.char]
    if min(got.shape) > 4 * _SAMPLE_EVERY and cost > _FULL_CHECK_COST:
        assert_within(name, got, got, 0, mask)  # finds every Inf and NaN
        parts = [(_spread(got.shape[0]), slice(None)), (slice(None), _spread(got.shape[1]))]

    for rows, cols in parts:
        part = got[rows][:, cols]
        exact, magnitude = np.zeros_like(part, wide), np.zeros_like(part, float)
        for factor, a, b in products:
            a, b = a if isinstance(a, Diagonals) else a[rows], b[:, cols]
            exact += factor * product(a, b, wide)
            magnitude += abs(factor) * product(_magnitudes(a), abs(b), np.finfo(got.dtype).dtype)
        for factor, matrix in addends:
            addend = matrix[rows][:, cols]
            exact += factor * addend.astype(wide)
            magnitude += abs(factor) * abs(addend)
        at = np.arange(got.shape[0])[rows], np.arange(got.shape[1])[cols]
        bound = tolerance(got.dtype, k, magnitude, integers)
        assert_within(name, part, exact, bound, None if mask is None else mask[rows][:, cols], at)
