"""Gives a few functions the methods that they have as NumPy's ufuncs."""

import functools
from typing import Any

from pyblasgpu._array import functions
from pyblasgpu._functions.arguments import where_it_lies
from pyblasgpu._functions.rearranging import with_last_ones
from pyblasgpu._functions.tallying import add_at


def _outer(name: str, x1: Any, x2: Any, /) -> Any:
    a, b = where_it_lies(x1, f"{name}.outer: x1"), where_it_lies(x2, f"{name}.outer: x2")
    return getattr(functions, name)(with_last_ones(a, a.ndim + b.ndim), b)


def attach_ufunc_methods() -> None:
    vars(functions.add)["at"] = add_at
    for name in ("add", "subtract", "multiply", "maximum", "minimum", "equal"):
        vars(getattr(functions, name))["outer"] = functools.partial(_outer, name)
