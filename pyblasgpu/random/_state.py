"""NumPy's older interface, on the same numbers."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array.array import Array
from pyblasgpu._array.operands import ShapeLike
from pyblasgpu.random._generator import Generator


class RandomState(Generator):
    """A `Generator` that also has the names of NumPy's `RandomState`."""

    __module__ = "pyblasgpu.random"

    def seed(self, seed: Any = None) -> None:
        """Starts the sequence of a seed, or of fresh entropy for None."""
        self._start(seed)

    def rand(self, *shape: int, dtype: DTypeLike = np.float64) -> Array:
        """Like `random`, with the lengths as separate arguments."""
        return self.random(shape, dtype)

    def randn(self, *shape: int, dtype: DTypeLike = np.float64) -> Array:
        """Like `standard_normal`, with the lengths as separate arguments."""
        return self.standard_normal(shape, dtype)

    def randint(
        self,
        low: int,
        high: int | None = None,
        size: ShapeLike | None = None,
        dtype: DTypeLike = np.int64,
    ) -> Array:
        """Like `integers`."""
        return self.integers(low, high, size, dtype)
