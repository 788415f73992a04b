# Generated from cuda_src/routines/table.py. Do not edit.

from typing import Any, TypeVar, overload

from pyblasgpu._array.array import Array

_Out = TypeVar("_Out")

# fmt: off

__all__ = [
    "exp",
]

@overload
def exp(x: Array, out: None = None) -> Array: ...
@overload
def exp(x: object, out: None = None) -> Any: ...
@overload
def exp(x: object, out: _Out) -> _Out:
    """Returns, for each element, e to the power x."""
