"""The kinds of data that are multiplied. Each recipe starts from normal samples in A and B."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float32]
Pair: TypeAlias = tuple[Matrix, Matrix]
Random: TypeAlias = np.random.Generator
_Recipe: TypeAlias = Callable[[Matrix, Matrix, Random], Pair]

_PIECE = 1 << 22  # samples from one generator


def normal(rows: int, columns: int, seed: int) -> Matrix:
    """Draws a new matrix on every core. The values do not depend on how many there are."""
    samples = np.empty(rows * columns, np.float32)

    def fill(start: int) -> None:
        piece = samples[start : start + _PIECE]
        np.random.default_rng([seed, start]).standard_normal(dtype=np.float32, out=piece)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(fill, range(0, samples.size, _PIECE)))
    return samples.reshape(rows, columns)


def normal_pair(m: int, n: int, k: int) -> Pair:
    return normal(m, k, seed=1), normal(k, n, seed=2)


def _both(change: Callable[[Matrix, Random], Matrix]) -> _Recipe:
    return lambda a, b, random: (change(a, random), change(b, random))


def _uniform(x: Matrix, random: Random) -> Matrix:
    return random.random(x.shape, np.float32)


def _thinned(density: float) -> _Recipe:
    return _both(lambda x, random: np.where(_uniform(x, random) < density, x, np.float32(0)))


def _scaled(x: Matrix, shape: tuple[int, ...], random: Random) -> Matrix:
    """Multiplies by powers of two from 2^-40 to 2^40, one for each element of `shape`."""
    scaled: Matrix = np.ldexp(x, random.integers(-40, 41, shape, np.int32))
    return scaled


def _row_scaled(a: Matrix, b: Matrix, random: Random) -> Pair:
    return _scaled(a, (len(a), 1), random), _scaled(b, (1, b.shape[1]), random)


def _one_nan(a: Matrix, b: Matrix, random: Random) -> Pair:
    a = a.copy()
    a[0, random.integers(a.shape[1])] = np.nan  # the error sample always includes row 0
    return a, b


def _nan_in_every_row(a: Matrix, b: Matrix, random: Random) -> Pair:
    a = a.copy()
    a[np.arange(len(a)), random.integers(a.shape[1], size=len(a))] = np.nan
    return a, b


def _subnormal(a: Matrix, b: Matrix, random: Random) -> Pair:
    # B is large, so that the products do not underflow and the error bound still applies.
    # Going through float64 avoids subnormal arithmetic, which CPUs do slowly.
    return (a.astype(np.float64) * 2.0**-130).astype(np.float32), b * np.float32(2.0**60)


# These must run about as fast as normal data.
ORDINARY: dict[str, _Recipe] = {
    "normal": lambda a, b, _: (a, b),
    "uniform": _both(_uniform),
    "lognormal": _both(lambda x, _: np.exp(x)),
    "half-zero": _thinned(0.5),
    "row-scaled": _row_scaled,
}

# These may leave the tensor cores, but must not fall far behind the peer.
HARD: dict[str, _Recipe] = {
    "wide-exponents": _both(lambda x, random: _scaled(x, x.shape, random)),
    "0.1%-dense": _thinned(0.001),
    "identity": lambda a, b, _: (a, np.eye(len(b), b.shape[1], dtype=np.float32)),
    "one-nan": _one_nan,
    "nan-in-every-row": _nan_in_every_row,
    "subnormal": _subnormal,
    "small-integers": _both(lambda x, _: np.rint(x * np.float32(4))),
}


class DataSource:
    """Makes seeded operands. Normal samples are drawn once, for they take longer than the GEMMs."""

    def __init__(self) -> None:
        self._generators = [np.random.default_rng(seed) for seed in (1, 2)]
        self._samples: list[Matrix] = [np.empty(0, np.float32) for _ in self._generators]

    def operands(self, kind: str, m: int, n: int, k: int) -> Pair:
        """Returns A and B in C order. They may share memory with earlier ones: do not write."""
        recipe = ORDINARY.get(kind) or HARD[kind]
        return recipe(self._normal(0, m, k), self._normal(1, k, n), np.random.default_rng(3))

    def _normal(self, operand: int, rows: int, columns: int) -> Matrix:
        known = self._samples[operand]
        if known.size < rows * columns:
            grown = np.empty(rows * columns, np.float32)
            grown[: known.size] = known
            self._generators[operand].standard_normal(dtype=np.float32, out=grown[known.size :])
            self._samples[operand] = grown
        return self._samples[operand][: rows * columns].reshape(rows, columns)
