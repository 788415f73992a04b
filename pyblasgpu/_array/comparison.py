"""Comparisons of Arrays. Their answers are for the host, so NumPy makes them from copies."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyblasgpu._array.base import ArrayBase
from pyblasgpu._array.copying import download
from pyblasgpu._array.operands import as_operand
from pyblasgpu._interop.reading import is_lent

# These take an array that they cannot convert for an unequal one.
_EQUALITIES = (np.array_equal, np.array_equiv)


def compare(function: Callable[[Any, Any], Any], array: ArrayBase, other: object) -> Any:
    if type(other) not in (float, int):
        if other is None or isinstance(other, str):
            return NotImplemented
        other = _on_host(other)
    answer = function(download(array)[()], other)
    return bool(answer) if isinstance(answer, np.bool_) else answer


def call_numpy(function: Any, types: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Any other function does as if Array had no `__array_function__`, so most refuse it."""
    if function in _EQUALITIES:
        return function(*map(_on_host, args), **{name: _on_host(x) for name, x in kwargs.items()})
    others = [kind for kind in types if not issubclass(kind, ArrayBase)]
    return np.empty(0).__array_function__(function, others, args, kwargs)


def _on_host(x: Any) -> Any:
    if type(x) in (list, tuple):  # of Arrays, perhaps
        return list(map(_on_host, x))
    if is_lent(x) and not isinstance(x, np.ndarray):
        x = as_operand(ArrayBase, x, "a comparison: the other side")
    return download(x) if isinstance(x, ArrayBase) else x
