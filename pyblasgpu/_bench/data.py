"""The kinds of data that are multiplied. Each recipe starts from normal samples in A and B."""

import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pyblasgpu._bench.precision import PRECISIONS, Matrix
from pyblasgpu._bench.product import Product

Pair: TypeAlias = tuple[Matrix, Matrix]
Random: TypeAlias = np.random.Generator
# Takes op(A) and op(B), which it leaves as they are, and returns A and B as they are stored.
Recipe: TypeAlias = Callable[[Matrix, Matrix, Random], Pair]

_PIECE = 1 << 20  # elements from one generator


class Rows(NamedTuple):
    """Some rows of a matrix that is being made."""

    z: Matrix  # their normal samples
    i: Matrix  # their indices, as a column
    j: Matrix  # the indices of all columns
    shape: tuple[int, ...]  # of the whole matrix
    random: Random

    @property
    def real(self) -> np.dtype[Any]:
        """Formulas work in this, since floats held as doubles would be easy data."""
        return self.z.real.dtype


Formula: TypeAlias = Callable[[Rows], Matrix]


def _on_every_core(fill: Callable[[int], None], starts: range) -> None:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(fill, starts))


def normal(type_name: str, shape: tuple[int, ...], seed: int) -> Matrix:
    """Draws a new array on every core. The values do not depend on how many there are."""
    precision = PRECISIONS[type_name]
    samples = np.empty(math.prod(shape), precision.stored)

    def fill(start: int) -> None:
        piece = samples[start : start + _PIECE]
        values = np.empty(piece.size, precision.working) if precision.is_half else piece
        parts = values.view(values.real.dtype)
        np.random.default_rng([seed, start]).standard_normal(dtype=parts.dtype, out=parts)
        if precision.is_half:
            piece[:] = precision.narrow(values)

    _on_every_core(fill, range(0, samples.size, _PIECE))
    return samples.reshape(shape)


def normal_arrays(type_name: str, a_shape: tuple[int, ...], b_shape: tuple[int, ...]) -> Pair:
    return normal(type_name, a_shape, seed=1), normal(type_name, b_shape, seed=2)


def normal_pair(product: Product) -> Pair:
    """Returns A and B as a user of `matmul` would hold them."""
    batch = (product.batch,) if product.batch > 1 else ()
    m, n, k = product[:3]
    return normal_arrays(product.type, (*batch, m, k), (*batch, k, n))


def evaluate(formula: Formula, z: Matrix, random: Random) -> Matrix:
    """Makes a new matrix with the shape and type of `z`, on every core."""
    matrix, seed = np.empty(z.shape, z.dtype), int(random.integers(1 << 32))
    i, j = np.arange(len(z))[:, None], np.arange(z.shape[1])
    count = max(1, _PIECE // len(j))

    def fill(start: int) -> None:
        part = slice(start, start + count)
        own_random = np.random.default_rng([seed, start])
        matrix[part] = formula(Rows(z[part], i[part], j, z.shape, own_random))

    _on_every_core(fill, range(0, len(z), count))
    return matrix


def both(formula: Formula) -> Recipe:
    return lambda a, b, random: (evaluate(formula, a, random), evaluate(formula, b, random))


def _uniform(rows: Rows) -> Matrix:
    return rows.random.random(rows.z.shape, rows.real)


def _thinned(density: float) -> Recipe:
    return both(lambda rows: np.where(_uniform(rows) < density, rows.z, np.float32(0)))


def _scaled(x: Matrix, shape: tuple[int, ...], random: Random) -> Matrix:
    """Multiplies by powers of two from 2^-40 to 2^40, one for each element of `shape`."""
    powers = (2.0 ** np.arange(-40, 41)).astype(np.float32)
    scaled: Matrix = x * powers[random.integers(len(powers), size=shape)]
    return scaled


def _row_scaled(a: Matrix, b: Matrix, random: Random) -> Pair:
    return _scaled(a, (len(a), 1), random), _scaled(b, (1, b.shape[1]), random)


def _heavy_tails(rows: Rows) -> Matrix:
    values: Matrix = rows.z * np.exp(4 * rows.random.standard_normal(rows.z.shape, rows.real))
    return values


def _with_one(value: float) -> Recipe:
    def recipe(a: Matrix, b: Matrix, random: Random) -> Pair:
        a = a.copy()
        a[0, random.integers(a.shape[1])] = value  # the error sample always includes row 0
        return a, b

    return recipe


def _nan_in_every_row(a: Matrix, b: Matrix, random: Random) -> Pair:
    a = a.copy()
    a[np.arange(len(a)), random.integers(a.shape[1], size=len(a))] = np.nan
    return a, b


def _subnormal(a: Matrix, b: Matrix, random: Random) -> Pair:
    # B is large, so that the products do not underflow and the error bound still applies.
    # Going through float64 avoids subnormal arithmetic, which CPUs do slowly.
    return (a.astype(np.float64) * 2.0**-130).astype(np.float32), b * np.float32(2.0**60)


PLAIN: dict[str, Recipe] = {
    "normal": lambda a, b, _: (a, b),
    "uniform": both(_uniform),
    "lognormal": both(lambda rows: np.exp(rows.z)),
    "half-zero": _thinned(0.5),
    "row-scaled": _row_scaled,
    "wide-exponents": both(lambda rows: _scaled(rows.z, rows.z.shape, rows.random)),
    "heavy-tails": both(_heavy_tails),
    "0.1%-dense": _thinned(0.001),
    "identity": lambda a, b, _: (a, np.eye(len(b), b.shape[1], dtype=b.dtype)),
    "one-nan": _with_one(math.nan),
    "one-inf": _with_one(math.inf),
    "nan-in-every-row": _nan_in_every_row,
    "subnormal": _subnormal,
    "small-integers": both(lambda rows: np.rint(rows.z * np.float32(4))),
}
