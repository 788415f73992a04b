"""The routines that make rotations. Their arguments are numbers, where BLAS has pointers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyblasgpu.blas._routine import Routine


def make_rotg(routine: Routine) -> Callable[..., Any]:
    def rotg(_: type, /, a: ArrayLike, b: ArrayLike) -> tuple[complex, complex]:
        """Returns the cosine and sine ``(c, s)`` of the rotation that takes (a, b) to (r, 0).

        It computes in {dtype}. As in SciPy, `c` has the type of `s`, though its value is real.

        Args:
            a: The number that becomes r.
            b: The number that becomes 0.
        """
        values = np.zeros(4, routine.dtype)
        values[:2] = routine.number("a", a), routine.number("b", b)
        routine.call(*_each(routine, values))
        c, s = values[2:].tolist()
        return c, s

    return rotg


def make_rotmg(routine: Routine) -> Callable[..., Any]:
    def rotmg(
        _: type, /, d1: ArrayLike, d2: ArrayLike, x1: ArrayLike, y1: ArrayLike
    ) -> NDArray[Any]:
        """Returns the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1).

        The result is rotm's `param`, ``[flag, h11, h21, h12, h22]`` as {dtype}. It has 0 for the
        entries that the flag makes implicit.

        Args:
            d1: The first weight.
            d2: The second weight.
            x1: The first component.
            y1: The second component.
        """
        *updated, last = map(routine.number, routine.parameters, (d1, d2, x1, y1))
        param = np.zeros(5, routine.dtype)
        pointers = _each(routine, np.array(updated, routine.dtype))
        routine.call(*pointers, last, routine.fixed("param", param, len(param)))
        return param

    return rotmg


def _each(routine: Routine, values: NDArray[Any]) -> list[Any]:
    """Points at each of the values."""
    return [routine.elements("", (values, offset, 1), 1) for offset in range(len(values))]
