"""Gives NumPy's answer for what has no kernel, and says so once for each function."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.copying import converted
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.warning import warn_of_round_trip
from pyblasgpu.linalg._stacks import Stack


def check_can_wait(routine: str, x: Stack) -> None:
    if isinstance(x, Array) and is_capturing():
        raise ValueError(f"{routine} is computed on the host, which a capture cannot record")


def by_numpy(routine: str, function: Callable[[NDArray[Any]], Any], x: Stack) -> list[Any]:
    """Returns the results of `function` where `x` is. `routine` is what the user called."""
    if not isinstance(x, Array):
        return _listed(function(x))
    check_can_wait(routine, x)
    warn_of_round_trip(f"linalg.{routine}")
    return [converted(y, y.dtype, beside=x) for y in _listed(function(x.get()))]


def _listed(results: Any) -> list[Any]:
    return list(results) if isinstance(results, tuple) else [results]
