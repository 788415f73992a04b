"""A sum of block products that grows in place, and is still safe to give to a scheduler."""

import threading
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from pyblasgpu._core.library import BlasGpuError
from pyblasgpu.dask._operands import ROUTINE


class UntouchedError(Exception):
    """Carries a failure that came before anything was written."""

    def __init__(self, failure: Exception) -> None:
        super().__init__(failure)
        self.failure = failure


class PartialSum:
    """The sum of the first terms of one block, with their number.

    Dask may run a task twice on the same input, or copy an input that a task has already used. The
    number travels with the values, so a task can tell that its term is in, and any copy is a true
    partial sum that the remaining tasks complete.
    """

    def __init__(self, values: NDArray[Any], terms: int | None, is_lent: bool = False) -> None:
        self._values = values
        self._terms = terms  # None while the values are being written, and if that failed
        self._is_lent = is_lent  # whether a message or a file may still read the same memory
        self._lock = threading.Lock()

    def include(self, term: int, add_to: Callable[[NDArray[Any]], None]) -> NDArray[Any]:
        """Calls `add_to` on the values, unless they hold that term already, and returns them."""
        with self._lock:
            if self._terms is None:
                raise BlasGpuError(
                    f"{ROUTINE}: an earlier failure left a partial sum half written, so this "
                    "task cannot be retried: release the result, and compute it again"
                )
            if term < self._terms:
                return self._values
            if self._is_lent:
                self._values, self._is_lent = self._values.copy(), False
            self._terms = None
            try:
                add_to(self._values)
            except UntouchedError as error:
                self._terms = term
                raise error.failure from None
            self._terms = term + 1
            return self._values

    def __reduce__(self) -> tuple[Any, ...]:
        # Dask sends the array's own memory, some time after this returns.
        with self._lock:
            self._is_lent = True
            return PartialSum, (self._values, self._terms, True)

    def __sizeof__(self) -> int:
        """Dask places and spills data by its size."""
        return self._values.nbytes
