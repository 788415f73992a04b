"""NumPy's eigenvalues and eigenvectors, which it finds itself, on the host."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from pyblasgpu._array.subclasses import subclassed
from pyblasgpu.linalg._arguments import matrices, numpy_type
from pyblasgpu.linalg._round_trip import by_numpy


class EigResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


def eigh(a: Any, UPLO: Literal["L", "U"] = "L") -> EighResult:  # noqa: N803 (NumPy's name)
    """Returns the ascending eigenvalues of Hermitian matrices, and their eigenvectors as columns.

    Only the lower triangle is read, or the upper if `UPLO` is "U". It makes a round trip.
    """
    return EighResult(*_of("eigh", partial(np.linalg.eigh, UPLO=_side("eigh", UPLO)), a))


def eigvalsh(a: Any, UPLO: Literal["L", "U"] = "L") -> Any:  # noqa: N803 (NumPy's name)
    """Returns only the eigenvalues of `eigh`. It makes a round trip."""
    return _of("eigvalsh", partial(np.linalg.eigvalsh, UPLO=_side("eigvalsh", UPLO)), a)[0]


def eig(a: Any) -> EigResult:
    """Returns the eigenvalues and right eigenvectors of square matrices. It makes a round trip."""
    return EigResult(*_of("eig", np.linalg.eig, a))


def eigvals(a: Any) -> Any:
    """Returns only the eigenvalues of `eig`. It makes a round trip."""
    return _of("eigvals", np.linalg.eigvals, a)[0]


def _side(routine: str, letter: Any) -> Any:
    if not isinstance(letter, str) or letter.upper() not in ("L", "U"):
        raise ValueError(f"{routine}: UPLO is {letter!r}, but must be 'L' or 'U'")
    return letter


def _of(routine: str, function: Callable[[Any], Any], a: Any) -> list[Any]:
    stack = matrices(routine, "a", a)
    numpy_type(routine, stack.dtype)  # which refuses a type before anything is copied
    return by_numpy(routine, function, a if subclassed(a) else stack)
