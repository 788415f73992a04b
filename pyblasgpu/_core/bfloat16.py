"""bfloat16, which NumPy has only through the optional package ml_dtypes."""

import functools
import importlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Holds the bits where that package is missing. A record, so that NumPy does no arithmetic on it.
STAND_IN = np.dtype([("bfloat16", np.uint16)])

_CHUNK = 2**14  # elements that are converted at a time
_QUIET_NAN = 0x7FC0


@functools.cache
def bfloat16() -> np.dtype[Any]:
    try:
        dtype: np.dtype[Any] = np.dtype(importlib.import_module("ml_dtypes").bfloat16)
    except ImportError:
        return STAND_IN
    return dtype


def is_bfloat16(dtype: np.dtype[Any]) -> bool:
    return dtype.kind == "V" and (dtype.type.__name__ == "bfloat16" or dtype == STAND_IN)


def convert(target: NDArray[Any], source: NDArray[Any]) -> None:
    """Does `target[...] = source`, where exactly one of the two has the stand-in type."""
    widens = source.dtype == STAND_IN
    chunks: Any = np.nditer(
        (source["bfloat16"], target) if widens else (source, target["bfloat16"]),
        ["buffered", "external_loop"],
        [["readonly"], ["writeonly"]],
        (np.uint32, np.float32) if widens else (np.float64, np.uint32),
        casting="unsafe",
        buffersize=_CHUNK,
    )
    with chunks:
        for given, converted in chunks:
            converted[...] = _widened(given) if widens else _rounded(given)


def nearest(value: float) -> float:
    """Rounds one number to bfloat16."""
    return float(_widened(_rounded(np.array([value], np.float64)).astype(np.uint32))[0])


def _widened(bits: NDArray[Any]) -> NDArray[Any]:
    singles: NDArray[Any] = (bits << 16).view(np.float32)
    return singles


def _rounded(values: NDArray[Any]) -> NDArray[Any]:
    """Gives the bits of the nearest bfloat16."""
    singles = values.astype(np.float32)
    bits = singles.view(np.uint32)
    # A tie goes to the even side, unless only the rounding to float32 has made it one.
    tie_goes_up = np.where(values == singles, (bits >> 16) & 1, np.abs(values) > np.abs(singles))
    return np.where(np.isnan(values), _QUIET_NAN, (bits + 0x7FFF + tie_goes_up) >> 16)
