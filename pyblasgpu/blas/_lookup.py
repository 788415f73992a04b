"""Makes the routines, and finds the one that suits given arrays."""

from collections.abc import Callable, Iterable
from types import MethodType
from typing import Any, overload

import numpy as np
from numpy.typing import DTypeLike

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import is_packed_by_columns
from pyblasgpu._array.operands import as_operand
from pyblasgpu._core.library import load_generated
from pyblasgpu._core.types import DType, as_dtype
from pyblasgpu.blas._arguments import DTYPES, any_on_device
from pyblasgpu.blas._routine import Routine

_Function = Callable[..., Any]

# Where a type letter and a name do not spell the routine. SciPy lacks the last two lines.
_ALIASES = {"cdot": "cdotc", "zdot": "zdotc", "cger": "cgerc", "zger": "zgerc"}
_ALIASES |= {"sdotc": "sdot", "sdotu": "sdot", "ddotc": "ddot", "ddotu": "ddot"}
_ALIASES |= {"cnrm2": "scnrm2", "znrm2": "dznrm2"}
_ALIASES |= {"casum": "scasum", "zasum": "dzasum", "crot": "csrot", "zrot": "zdrot"}
_ALIASES |= {f"{letter}iamax": f"i{letter}amax" for letter in DTYPES}


class _Blas:
    """The routines are bound to this class, which their first parameter receives.

    So, like SciPy's, they do not bind again when they are stored in another class. A wrapper would
    slow every call. Pickle finds them here by name.
    """


def _define(make: Callable[[Routine], _Function], name: str, types: str, summary: str) -> _Function:
    routine = Routine(name, types)
    function = make(routine)
    routine.parameters = function.__code__.co_varnames[1 : function.__code__.co_argcount]
    function.__name__ = function.__qualname__ = name
    function.__module__ = "pyblasgpu.blas"
    if function.__doc__:
        function.__doc__ = function.__doc__.format(
            summary=summary, dtype=routine.dtype.type.__name__
        )
    # SciPy's callers read these attributes from the routines that they look up.
    vars(function).update(
        typecode=types[0],
        prefix=types[0],
        dtype=routine.dtype,
        int_dtype=np.dtype(np.int64),
        module_name="pyblasgpu",
    )
    bound = MethodType(function, _Blas)
    setattr(_Blas, name, bound)
    return bound


ROUTINES = {
    name: _define(make, name, types, summary)
    for make, routines, summary in load_generated("forwarding").FAMILIES
    for name, types in routines.items()
}


@overload
def get_blas_funcs(  # type: ignore[overload-overlap]
    names: str,
    arrays: Iterable[Any] = (),
    dtype: DTypeLike | None = None,
    ilp64: bool | str = False,
) -> _Function: ...
@overload
def get_blas_funcs(
    names: Iterable[str],
    arrays: Iterable[Any] = (),
    dtype: DTypeLike | None = None,
    ilp64: bool | str = False,
) -> list[_Function]: ...
def get_blas_funcs(
    names: str | Iterable[str],
    arrays: Iterable[Any] = (),
    dtype: DTypeLike | None = None,
    ilp64: bool | str = False,
) -> _Function | list[_Function]:
    """Returns the routines whose precision suits `arrays`, or else `dtype`, or else float64.

    Args:
        names: A name without its type letter, such as "gemm", or several of them. For complex
            types, "dot" and "ger" mean the routines that conjugate.
        arrays: The arrays that the routines will be called with.
        dtype: The type to choose by, when there are no arrays.
        ilp64: Has no effect, since sizes always have 64 bits.

    Raises:
        ValueError: A routine does not exist in that precision.
    """
    prefix = _prefix(
        [array.dtype for array in _operands(arrays)] or [as_dtype(dtype, "get_blas_funcs: dtype")]
    )
    if isinstance(names, str):
        return _find(prefix + names)
    return [_find(prefix + name) for name in names]


def find_best_blas_type(
    arrays: Iterable[Any] = (), dtype: DTypeLike | None = None
) -> tuple[str, DType, bool]:
    """Returns the type letter and the dtype that `get_blas_funcs` chooses, and an order.

    The last is True if the first of the arrays with the widest type is in Fortran order.

    Args:
        arrays: The arrays that the routines will be called with.
        dtype: The type to choose by, when there are no arrays.
    """
    arrays = _operands(arrays)
    prefix = _prefix(
        [array.dtype for array in arrays] or [as_dtype(dtype, "find_best_blas_type: dtype")]
    )
    widest: Any = max(arrays, key=lambda array: "sdcz".index(_prefix([array.dtype])), default=None)
    return prefix, DTYPES[prefix], hasattr(widest, "strides") and is_packed_by_columns(widest)


def _operands(arrays: Iterable[Any]) -> list[Any]:
    """Another library may have dtypes of its own."""
    return [
        x if _has_numpy_type(x) else as_operand(Array, x, "get_blas_funcs: an array")
        for x in arrays
    ]


def _has_numpy_type(x: Any) -> bool:
    return isinstance(getattr(x, "dtype", None), np.dtype) and not any_on_device(x)


def _prefix(dtypes: list[DType]) -> str:
    fits_single = all(dtype.kind != "V" and np.can_cast(dtype, np.complex64) for dtype in dtypes)
    if any(dtype.kind == "c" for dtype in dtypes):
        return "c" if fits_single else "z"
    return "s" if fits_single else "d"


def _find(name: str) -> _Function:
    function = ROUTINES.get(_ALIASES.get(name, name))
    if function is None:
        raise ValueError(f"get_blas_funcs: BLAS function {name} could not be found")
    return function
