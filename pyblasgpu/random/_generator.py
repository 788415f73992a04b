"""Every distribution, from the core's uniform and normal sequences."""

from __future__ import annotations

import math
import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array import functions
from pyblasgpu._array.array import Array
from pyblasgpu._array.axes import axis_index
from pyblasgpu._array.creation import as_array, empty
from pyblasgpu._array.operands import ShapeLike, as_shape
from pyblasgpu._array.overriding import namespace
from pyblasgpu._array.selection import flatnonzero
from pyblasgpu._array.verbs import run
from pyblasgpu._array.views import reshape
from pyblasgpu._core.library import lib
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import FLOAT64, numeric_dtype
from pyblasgpu._functions.arguments import as_integer, as_target, with_length
from pyblasgpu._functions.joining import stack
from pyblasgpu._functions.sorting import argsort
from pyblasgpu._functions.verbs import places_among, taken

_BITS_AT_ONCE = 32  # of an integer from one uniform double, whose other bits hide the bias
_TOLERANCE_OF_SUM = 1e-4  # for probabilities, which may have been rounded to single precision
_TOLERANCE_OF_VARIANCE = 1e-5  # of the largest, for the same reason
_counting = threading.Lock()


def default_rng(seed: Any = None) -> Generator:
    """Returns a generator for a seed as NumPy takes it, or from fresh entropy for None."""
    return seed if isinstance(seed, Generator) else Generator(seed)


class Generator:
    """Makes Arrays of random numbers. They repeat for a seed, but are not NumPy's.

    A `size` of None gives an Array of no dimensions, or of the shape of the parameters.
    """

    __module__ = "pyblasgpu.random"

    def __init__(self, seed: Any = None) -> None:
        self._start(seed)

    def _start(self, seed: Any) -> None:
        is_sequence = isinstance(seed, np.random.SeedSequence)
        sequence = seed if is_sequence else np.random.SeedSequence(seed)
        self._key, self._drawn = int(sequence.generate_state(1, np.uint64)[0]), 0

    def random(self, size: ShapeLike | None = None, dtype: DTypeLike = np.float64) -> Array:
        """Returns uniform numbers between 0 and 1, in float32 or float64."""
        return self._draw("random", _shape("random", size), dtype=dtype)

    def standard_normal(
        self, size: ShapeLike | None = None, dtype: DTypeLike = np.float64
    ) -> Array:
        """Returns normal numbers with mean 0 and variance 1, in float32 or float64."""
        shape = _shape("standard_normal", size)
        return self._draw("standard_normal", shape, lib.BLASGPU_NORMAL, dtype)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: ShapeLike | None = None) -> Array:
        """Returns normal numbers with mean `loc` and standard deviation `scale`."""
        loc, scale = _parameter("normal: loc", loc), _parameter("normal: scale", scale)
        shape = _shape("normal", size, loc, scale)
        _check_spread("normal: scale", scale)
        return _scaled(self._draw("normal", shape, lib.BLASGPU_NORMAL), scale, loc)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: ShapeLike | None = None) -> Array:
        """Returns uniform numbers between `low` and `high`."""
        low, high = _parameter("uniform: low", low), _parameter("uniform: high", high)
        shape = _shape("uniform", size, low, high)
        _check_spread("uniform: high - low", width := high - low)
        return _scaled(self._draw("uniform", shape), width, low)

    def exponential(self, scale: Any = 1.0, size: ShapeLike | None = None) -> Array:
        """Returns exponential numbers with mean `scale`."""
        scale = _parameter("exponential: scale", scale)
        shape = _shape("exponential", size, scale)
        _check_spread("exponential: scale", scale)
        return _scaled(-functions.log(self._draw("exponential", shape)), scale, 0)

    def multivariate_normal(self, mean: Any, cov: Any, size: ShapeLike | None = None) -> Array:
        """Returns normal vectors along a last axis. It waits to factorise their covariance."""
        label = "multivariate_normal"
        centre, spread = as_array(mean, f"{label}: mean"), as_array(cov, f"{label}: cov")
        if centre.ndim != 1 or spread.shape != centre.shape * 2:
            raise ValueError(
                f"{label}: mean has shape {centre.shape} and cov has shape {spread.shape}, "
                "but they must be a vector and a square matrix of its length"
            )
        root = _root_of(spread.astype(FLOAT64, copy=False))
        shape = _shape(label, size) + centre.shape
        return self._draw(label, shape, lib.BLASGPU_NORMAL) @ root.T + centre

    def integers(
        self,
        low: int,
        high: int | None = None,
        size: ShapeLike | None = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Array:
        """Returns integers from `low` to below `high`, or from 0 to below `low`.

        `endpoint` includes the upper limit. A range of more than 2^32 values makes the call wait.
        """
        element, shape = numeric_dtype(dtype, "integers: dtype"), _shape("integers", size)
        if element.kind not in "biu":
            raise TypeError(f"integers: dtype is {element}, but must be an integer type or bool")
        low, high = (0, low) if high is None else (low, high)
        first = as_integer(low, "integers: low")
        last = as_integer(high, "integers: high") - (not endpoint)
        limits = None if element.kind == "b" else np.iinfo(element)
        least, most = (limits.min, limits.max) if limits else (0, 1)
        if not least <= first <= last <= most:
            raise ValueError(f"integers: {first} to {last} is not a range of {element} values")
        values = self._below(last - first + 1, math.prod(shape))
        if first:
            values += first % 2**64  # which wraps, as the conversion below does
        return reshape(values.astype(element, copy=False), shape)

    def permutation(self, x: Any, axis: int = 0) -> Array:
        """Returns a copy of `x` in random order along an axis, or the integers below a number."""
        if isinstance(x, int | np.integer):
            return argsort(self._draw("permutation", (max(int(x), 0),)))
        array = as_array(x, "permutation: x")
        at = axis_index("permutation", axis, array.ndim)
        return taken("permutation", array, self.permutation(array.shape[at]), at)

    def shuffle(self, x: Array, axis: int = 0) -> None:
        """Puts `x` in random order along an axis, in place."""
        target = as_target(x, "shuffle: x")
        target[...] = self.permutation(target, axis)

    def choice(
        self,
        a: Any,
        size: ShapeLike | None = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
    ) -> Array:
        """Returns a sample along an axis of `a`, or of the integers below a number.

        `p` has the probability of each, and makes the call wait for its check.
        """
        shape = _shape("choice", size)
        if isinstance(a, int | np.integer):
            return reshape(self._chosen(max(int(a), 0), math.prod(shape), replace, p), shape)
        population = as_array(a, "choice: a")
        at = axis_index("choice", axis, population.ndim)
        chosen = self._chosen(population.shape[at], math.prod(shape), replace, p)
        sample = taken("choice", population, chosen, at)
        return reshape(sample, with_length(population.shape, at, *shape))

    def _chosen(self, length: int, count: int, replace: bool, p: Any) -> Array:
        """Returns a vector of indices."""
        weights, possible = (None, length) if p is None else _probabilities(p, length)
        if count and (not possible or (count > possible and not replace)):
            raise ValueError(f"choice: a sample of {count} cannot come from {possible} elements")
        if replace and weights is None:
            return self.integers(max(length, 1), size=count)
        if replace and weights is not None:
            ends = weights.cumsum()
            return places_among("choice", ends, self._draw("choice", (count,)) * ends[-1])
        times = self._draw("choice", (length,))
        if weights is not None:  # a race, in which each waits an exponential time
            times = -functions.log(times) / abs(weights)
        return argsort(times)[:count].copy()

    def _draw(
        self,
        routine: str,
        shape: Shape,
        distribution: int = lib.BLASGPU_UNIFORM,
        dtype: DTypeLike = np.float64,
    ) -> Array:
        element = numeric_dtype(dtype, f"{routine}: dtype")
        if element not in (np.float32, np.float64):
            raise TypeError(f"{routine}: dtype is {element}, but must be float32 or float64")
        if is_capturing():
            raise ValueError(
                f"{routine} cannot be captured, since each step would repeat its numbers: "
                "draw them outside, into an Array that the function reads"
            )
        values = empty(shape, element)
        with _counting:
            first, self._drawn = self._drawn, self._drawn + values.size
        run(routine, lib.blasgpu_random, distribution, self._key, first, values)
        return values

    def _below(self, limit: int, count: int) -> Array:
        """Returns a vector of uint64."""
        if limit <= 2**_BITS_AT_ONCE:
            values = self._draw("integers", (count,))
            values *= limit
            return values.astype(np.uint64)
        high_limit = -(-limit // 2**_BITS_AT_ONCE)
        values = self._below(high_limit, count)
        values <<= _BITS_AT_ONCE
        values |= self._below(2**_BITS_AT_ONCE, count)
        if (beyond := flatnonzero(values > limit - 1)).size:  # fewer than half, on average
            values[beyond] = self._below(limit, beyond.size)
        return values


def _parameter(label: str, x: Any) -> Any:
    return float(x) if isinstance(x, int | float) else as_array(x, label)


def _shape(routine: str, size: ShapeLike | None, *parameters: Any) -> Shape:
    own = [x.shape for x in parameters if isinstance(x, Array)]
    if size is None:
        return np.broadcast_shapes(*own)
    shape = as_shape(size, f"{routine}: size")
    if own and np.broadcast_shapes(shape, *own) != shape:
        raise ValueError(f"{routine}: size is {shape}, but the parameters have the shapes {own}")
    return shape


def _check_spread(label: str, x: Any) -> None:
    """An Array's values are left unchecked, since that would wait."""
    if not isinstance(x, Array) and x < 0:
        raise ValueError(f"{label} is {x}, but may not be negative")


def _scaled(values: Array, factor: Any, offset: Any) -> Array:
    if isinstance(factor, Array) or factor != 1:
        values *= factor
    if isinstance(offset, Array) or offset:
        values += offset
    return values


def _root_of(covariance: Array) -> Array:
    """A matrix whose product with its own transpose is the covariance, which may be singular."""
    sizes = functions.sqrt(abs(covariance.diagonal()))
    if (abs(covariance - covariance.T) > _TOLERANCE_OF_VARIANCE * sizes[:, None] * sizes).any():
        raise ValueError("multivariate_normal: cov must be symmetric")
    linalg = namespace().linalg  # which is imported at its first use
    try:
        root: Array = linalg.cholesky(covariance)
    except linalg.LinAlgError:
        variances, directions = linalg.eigh(covariance)
        if not variances[0] >= -_TOLERANCE_OF_VARIANCE * abs(variances[-1]):
            raise ValueError(
                f"multivariate_normal: cov has the eigenvalue {variances[0]}, "
                "but must be positive semidefinite"
            ) from None
        root = directions * functions.sqrt(functions.maximum(variances, 0))
    return root


def _probabilities(p: Any, length: int) -> tuple[Array, int]:
    """Also returns how many are not 0."""
    weights = as_array(p, "choice: p").astype(FLOAT64, copy=False)
    if weights.shape != (length,) or not length:
        raise ValueError(f"choice: p has shape {weights.shape}, but a has {length} elements")
    least, total, possible = stack((weights.min(), weights.sum(), (weights > 0).sum())).get()
    if not (least >= 0 and abs(total - 1) <= _TOLERANCE_OF_SUM):
        raise ValueError(
            f"choice: p must hold probabilities, but its sum is {total} and its least {least}"
        )
    return weights, int(possible)
