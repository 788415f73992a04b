"""What NumPy's own functions do with an Array.

Those that the package has run on the device. Masks alone are copied to the host, so that the result
of a comparison serves host code. No other values are copied, but by the tests of equality.
"""

import functools
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.base import ArrayBase
from pyblasgpu._array.copying import download
from pyblasgpu._array.intake import arrays_in
from pyblasgpu._array.operands import as_operand
from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._core.types import BOOL
from pyblasgpu._interop.reading import is_lent

# These take an array that they cannot convert for an unequal one.
_EQUALITIES = (np.array_equal, np.array_equiv)
_OUR_KEYWORDS = {"a_min": "min", "a_max": "max", "newshape": "shape"}


def namespace() -> Any:
    """The package, which stands above Array, and so cannot be imported from here."""
    return sys.modules["pyblasgpu"]


def to_numpy(x: ArrayBase, dtype: Any, copy: bool | None) -> NDArray[Any]:
    if x.dtype != BOOL:
        raise TypeError("an Array is never copied to the host implicitly: call .get()")
    if copy is False:
        raise ValueError("NumPy can read an Array only from a copy")
    return np.asarray(download(x), dtype)


class UfuncHook:
    """The `__array_ufunc__` of Array. NumPy reads it from the class, and gets our function.

    CuPy and `numpy.ma` read it from an instance. With None, they leave `theirs + Array` to us.
    """

    def __get__(self, instance: object, owner: type) -> Any:
        return _call_ufunc if instance is None else None


def _call_ufunc(_: ArrayBase, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
    """Masks stay on the device unless a host array is with them, as in `np.sqrt(2) * mask`."""
    ours: Any = _our_ufunc(ufunc)
    if method != "__call__":
        # NumPy's `at` would write to our copy, although that is read-only.
        is_written = method == "at" and isinstance(inputs[0], ArrayBase)
        if not is_written and _has_only_masks(inputs, kwargs):
            return _call_on_host(getattr(ufunc, method), inputs, kwargs)
        ours = getattr(ours, method, None)
        return ours(*inputs) if ours and not kwargs else NotImplemented
    arrays = [x for x in inputs if isinstance(x, np.ndarray)]
    if ours and not (arrays or kwargs):
        return ours(*inputs)
    is_served = ours and kwargs.keys() <= {"out"} and not has_own_rules(*arrays)
    if (not is_served or any(x.ndim for x in arrays)) and _has_only_masks(inputs, kwargs):
        return _call_on_host(ufunc, inputs, kwargs)
    if not is_served:
        return NotImplemented
    return ours(*inputs, out=kwargs["out"][0]) if kwargs else ours(*inputs)


@functools.lru_cache(256)
def _our_ufunc(ufunc: Any) -> Any:
    """Another library's ufunc may have one of our names and mean something else."""
    name = ufunc.__name__
    for owner in (np, sys.modules.get("scipy.special")):
        if getattr(owner, name, None) is ufunc:
            return getattr(namespace(), name, None)
    return None


def call_function(function: Any, types: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    module, ours = function.__module__, None
    if module in ("numpy", "numpy.linalg"):
        owner = namespace() if module == "numpy" else namespace().linalg
        ours = getattr(owner, function.__name__, None)
    if ours is not function:  # which it is for those that only read attributes, such as `shape`
        if function in _EQUALITIES or _has_only_masks(args, kwargs):
            return _call_on_host(function, args, kwargs)
        if ours:
            return ours(*args, **{_OUR_KEYWORDS.get(name, name): x for name, x in kwargs.items()})
    # It does as if Array had no `__array_function__`, so most refuse it.
    others = [kind for kind in types if not issubclass(kind, ArrayBase)]
    return np.empty(0).__array_function__(function, others, args, kwargs)


def _has_only_masks(args: Any, kwargs: dict[str, Any]) -> bool:
    if any(isinstance(x, ArrayBase) and x.dtype != BOOL for x in args):  # as is usual
        return False
    arrays = arrays_in([*args, *kwargs.values()])
    return (
        bool(arrays) and all(x.dtype == BOOL for x in arrays) and not arrays_in(kwargs.get("out"))
    )


def _call_on_host(function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    return function(*map(_on_host, args), **{name: _on_host(x) for name, x in kwargs.items()})


def _on_host(x: Any) -> Any:
    if type(x) in (list, tuple):  # of Arrays, perhaps
        return type(x)(map(_on_host, x))
    if is_lent(x) and not isinstance(x, np.ndarray):
        x = as_operand(ArrayBase, x, "an argument")
    if not isinstance(x, ArrayBase):
        return x
    copy = download(x)
    copy.flags.writeable = False  # since what is written to it would be lost
    return copy
