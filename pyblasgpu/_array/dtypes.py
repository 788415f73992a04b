"""Questions about types, and about what the array API namespace offers. The types are NumPy's."""

from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array.base import ArrayBase
from pyblasgpu._array.creation import empty
from pyblasgpu._array.operands import MOST_DIMENSIONS
from pyblasgpu._array.rules import common_type, is_python_number
from pyblasgpu._core.bfloat16 import is_bfloat16
from pyblasgpu._core.info import info
from pyblasgpu._core.memory import name_of_place, place_named
from pyblasgpu._core.types import DType, kind_of, name_of, numeric_dtype, promote

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}
_STANDARD_TYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16"
_DEFAULTS = {"real floating": "f8", "complex floating": "c16", "integral": "i8", "indexing": "i8"}


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    tiny: float  # NumPy's other name for that
    dtype: DType


def finfo(x: Any, /) -> FloatInfo:
    """Returns the limits of a float type or array, or of the parts of a complex one."""
    dtype = _type_of(x, "finfo")
    if kind_of(dtype) not in "fc":
        raise ValueError(f"finfo: {name_of(dtype)} is not a float or complex type")
    if is_bfloat16(dtype):
        bits, eps, largest, tiny = 16, 2.0**-7, 2.0**128 - 2.0**120, 2.0**-126
    else:
        limits = np.finfo(dtype)
        bits, dtype = limits.bits, limits.dtype
        eps, largest, tiny = float(limits.eps), float(limits.max), float(limits.tiny)
    return FloatInfo(bits, eps, largest, -largest, tiny, tiny, dtype)


def iinfo(x: Any, /) -> Any:
    """Returns the limits of an integer type or array: `bits`, `max`, `min` and `dtype`."""
    return np.iinfo(_type_of(x, "iinfo"))


def isdtype(dtype: Any, kind: Any) -> bool:
    """Returns whether a type is `kind`, or of a kind such as "integral", or any in a tuple."""
    given = numeric_dtype(dtype, "isdtype: dtype")
    if isinstance(kind, tuple):
        return any([isdtype(given, one) for one in kind])  # noqa: C419 (which checks them all)
    if not isinstance(kind, str):
        return given == numeric_dtype(kind, "isdtype: kind")
    if kind not in _KINDS:
        raise ValueError(f"isdtype: kind is {kind!r}, but must be a type or one of {list(_KINDS)}")
    return kind_of(given) in _KINDS[kind]


def can_cast(from_: Any, to: Any, /, casting: Any = "safe") -> bool:
    """Returns whether the type of an array, or a type, promotes to another."""
    source, target = _type_of(from_, "can_cast"), _type_of(to, "can_cast")
    if casting == "safe":
        return promote(source, target) == promote(target, target)
    return bool(np.can_cast(source, target, casting))


def result_type(*arrays_and_dtypes: Any) -> DType:
    """Returns the type to which arrays, types and Python numbers promote, as in NumPy 2."""
    if not arrays_and_dtypes:
        raise ValueError("result_type needs an array or a type")
    return common_type(
        *(x if is_python_number(x) else _type_of(x, "result_type") for x in arrays_and_dtypes)
    )


def _type_of(x: Any, routine: str) -> DType:
    is_array = isinstance(x, ArrayBase | np.ndarray | np.generic)
    return numeric_dtype(x.dtype if is_array else x, f"{routine}: the type")


class NamespaceInfo:
    """What `__array_namespace_info__` returns, as the array API standard describes."""

    def capabilities(self) -> dict[str, Any]:
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": MOST_DIMENSIONS,
        }

    def default_device(self) -> str:
        return empty(0).device

    def devices(self) -> list[str]:
        return ["cpu", *map(name_of_place, range(len(info()["devices"])))]

    def default_dtypes(self, *, device: str | None = None) -> dict[str, DType]:
        _check_device(device, "default_dtypes")
        return {kind: np.dtype(code) for kind, code in _DEFAULTS.items()}

    def dtypes(self, *, device: str | None = None, kind: Any = None) -> dict[str, DType]:
        _check_device(device, "dtypes")
        types = map(np.dtype, _STANDARD_TYPES.split())
        return {dtype.name: dtype for dtype in types if kind is None or isdtype(dtype, kind)}


def _check_device(device: str | None, routine: str) -> None:
    if device is not None:
        place_named(device, f"{routine}: device")


def __array_namespace_info__() -> NamespaceInfo:  # noqa: N807 (the standard's name)
    """Returns an object that tells the namespace's capabilities, devices and types."""
    return NamespaceInfo()
