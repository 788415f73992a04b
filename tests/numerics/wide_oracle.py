"""Products of doubles to more than 100 bits, as unevaluated sums of two doubles. It works on
NumPy's arrays and on CuPy's."""

import numpy as np
from numerics.precisions import DOUBLE

_TERMS_AT_ONCE = {"numpy": 1 << 17, "cupy": 1 << 24}


def _halves(x):
    """Of 26 bits each, so that their products are exact."""
    spread = x * (2.0**27 + 1)
    high = spread - (spread - x)
    return high, x - high


def _exact_sum(x, y):
    rounded = x + y
    from_y = rounded - x
    return rounded, (x - (rounded - from_y)) + (y - from_y)


def _dots(xp, rows, columns):
    """Adds in pairs, and each level loses at most 3 * 2^-106 of |A||B|."""
    x, y = rows.T[:, :, None], columns[:, None, :]
    (x_high, x_low), (y_high, y_low) = _halves(x), _halves(y)
    high = x * y
    low = x_high * y_high - high + x_high * y_low + x_low * y_high + x_low * y_low
    while len(high) > 1:
        half = len(high) // 2
        first, second, rest = slice(half), slice(half, 2 * half), slice(2 * half, None)
        rounded, error = _exact_sum(high[first], high[second])
        pairs = _exact_sum(rounded, error + (low[first] + low[second]))
        high, low = (xp.concatenate([x, y[rest]]) for x, y in zip(pairs, (high, low), strict=True))
    return xp.stack([high[0], low[0]])


def _product(xp, a, b):
    if a.dtype.kind == "c":
        parts = xp.vstack([b.real, b.imag])
        real, imaginary = xp.hstack([a.real, -a.imag]), xp.hstack([a.imag, a.real])
        return _product(xp, real, parts) + 1j * _product(xp, imaginary, parts)
    step = max(1, _TERMS_AT_ONCE[xp.__name__] // b.size)
    return xp.concatenate([_dots(xp, a[i : i + step], b) for i in range(0, len(a), step)], axis=1)


class WideOracle:
    """A B in `count` rows and columns that are spread over it, and in the given ones."""

    def __init__(self, a, b, count=24, rows=(), columns=(), xp=np):
        rows, columns = (
            xp.asarray(np.unique([*np.linspace(0, side - 1, count, dtype=int), *given]))
            for side, given in ((len(a), rows), (b.shape[1], columns))
        )
        self._at = rows[:, None], columns
        a, b = a[rows], b[:, columns]
        self.nearest, self._rest = _product(xp, a, b)
        self._magnitude = abs(a) @ abs(b)

    def covered(self, result):
        return result[self._at]

    def worst_error(self, result):
        """As Oracle.worst_error."""
        errors = abs(self.covered(result) - self.nearest - self._rest)
        return float((errors / (self._magnitude + np.finfo(float).tiny)).max()) / DOUBLE.u
