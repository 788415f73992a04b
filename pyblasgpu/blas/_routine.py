"""Hands a routine's arrays to the core, once they are known to hold all that it will touch."""

import functools
from typing import Any

import numpy as np

from pyblasgpu._job import Job
from pyblasgpu._library import DEFAULT_CONTEXT, check_as, ffi, lib, quick_ffi
from pyblasgpu._progress import this_thread
from pyblasgpu._strides import blas_layout
from pyblasgpu.blas._arguments import Arguments, HostArray, Vector
from pyblasgpu.blas._flags import COL_MAJOR, MIRRORED, ROW_MAJOR

_C_TYPES = {"s": "float", "d": "double", "c": "float", "z": "double", "i": "int64_t"}
_PARTS = {letter: ffi.typeof(f"{name}[]") for letter, name in _C_TYPES.items()}
_from_buffer, _new = quick_ffi.from_buffer, quick_ffi.new

# With every size below this, a call ends too soon to be worth stopping.
_SHORT = 512


class Routine(Arguments):
    """`types` has the letter of the arrays' type, and then that of the result if it is another."""

    def __init__(self, name: str, types: str) -> None:
        super().__init__(name, types[0])
        self._parts = _PARTS[types[0]]
        self._result_parts = _PARTS[types[-1]]
        self._returns_complex = types[-1] in "cz"

    @functools.cached_property
    def _function(self) -> Any:
        return getattr(lib, "blasgpu_" + self.name)

    def call(self, *arguments: Any) -> None:
        if status := self._function(DEFAULT_CONTEXT, *arguments):
            check_as(status, self.name, None)

    def compute(self, *arguments: Any) -> Any:
        """Returns what a BLAS function returns, as a Python number."""
        result = _new(self._result_parts, 2)
        if status := self._function(DEFAULT_CONTEXT, *arguments, result):
            check_as(status, self.name, None)
        return complex(result[0], result[1]) if self._returns_complex else result[0]

    def call_stoppably(
        self, name: str, given: Any, result: HostArray, largest: int, *arguments: Any
    ) -> None:
        """Reports progress and heeds signals. The caller gave `given` for the output `name`."""
        is_short = largest < _SHORT
        if is_short and this_thread.watcher is None:
            return self.call(*arguments)
        is_callers = result is given or not result.flags.owndata
        job = Job(self.name, name if is_callers else None, 1)
        job.run(job.call_function, self._function, arguments, 1, is_short, True)

    def scalar(self, name: str, value: Any, default: float | None = None) -> Any:
        """Reads a scalar of the routine's type, which goes by pointer if it is complex."""
        number = self.number(name, value, default)
        return _new(self._parts, (number.real, number.imag)) if self.is_complex else number

    def zeros(self, name: str, length: int, offset: Any, step: Any) -> HostArray:
        """Returns the shortest vector that has `length` elements at the offset and increment."""
        offset = 0 if offset is None else self.size("off" + name, offset)
        needed = _reach(length, offset, self.integer("inc" + name, step, 1))
        try:
            return np.zeros(needed, self.dtype)
        except ValueError:
            raise self.error(name, f"would need {needed} elements, which is too many") from None

    def elements(self, name: str, vector: Vector, length: int) -> Any:
        """Points at the lowest of `length` elements."""
        values, offset, step = vector
        if offset + (length - 1) * abs(step) >= len(values) and length > 0:
            spacing = f" from off{name} = {offset} with inc{name} = {step}"
            needs = f"needs {_reach(length, offset, step)}"
            if offset or abs(step) > 1:
                needs += f" for {length}{spacing}"
            raise self.error(name, f"has {len(values)} elements, but {needs}")
        return _from_buffer(self._parts, values[offset:] if offset else values)

    def fixed(self, name: str, value: Any, count: int) -> Any:
        """Points at a vector of exactly `count` elements."""
        vector = self.vector(name, value)
        if len(vector[0]) != count:
            raise self.error(name, f"has {len(vector[0])} elements, but must have {count}")
        return self.elements(name, vector, count)

    def check_shape(self, name: str, matrix: HostArray, rows: int, columns: int) -> None:
        if matrix.shape != (rows, columns):
            raise self.error(name, f"has shape {matrix.shape}, but must be {rows} x {columns}")

    def check_covers(self, name: str, matrix: HostArray, rows: int, columns: int) -> None:
        if len(matrix) < rows or matrix.shape[1] < columns:
            fault = f"has shape {matrix.shape}, but must be at least {rows} x {columns}"
            raise self.error(name, fault)

    def check_band(self, name: str, band: HostArray, diagonals: int, columns: int) -> None:
        if len(band) < diagonals or band.shape[1] != columns:
            needs = f"{columns} columns, and a row for each of {diagonals} diagonals"
            raise self.error(name, f"has shape {band.shape}, but needs {needs}")

    def should_transpose(self, flag: int, kind: str, *matrices: HostArray) -> bool:
        """Whether they lie by rows, and a flag of that kind can say the same of the transposes."""
        return all(map(_lies_by_rows, matrices)) and MIRRORED[flag] in self.choices[kind].values()

    def by_columns(self, matrix: HostArray) -> tuple[Any, int]:
        """Returns a pointer and a leading dimension, those of a copy if there are no others."""
        if not matrix.flags.f_contiguous:
            if leading := _leading_dimension(matrix.T):
                return _from_buffer(self._parts, matrix[:1, :1]), leading
            matrix = np.asfortranarray(matrix)
        return _from_buffer(self._parts, matrix.T), len(matrix) or 1

    def in_either_layout(self, matrix: HostArray) -> tuple[int, tuple[Any, int]]:
        if _lies_by_rows(matrix):
            return ROW_MAJOR, self.by_columns(matrix.T)
        return COL_MAJOR, self.by_columns(matrix)


def whole_steps(vector: Vector) -> int:
    """SciPy's usual default for n. It leaves out a last element that no whole step follows."""
    values, offset, step = vector
    return (len(values) - offset) // abs(step)


def reachable(vector: Vector) -> int:
    """The number of elements at the offset and increment."""
    values, offset, step = vector
    return (len(values) - offset - 1) // abs(step) + 1


def _reach(length: int, offset: int, step: int) -> int:
    return offset + ((length - 1) * abs(step) + 1 if length else 0)


def _lies_by_rows(matrix: HostArray) -> bool:
    flags = matrix.flags
    return not flags.f_contiguous and (flags.c_contiguous or _leading_dimension(matrix) > 0)


def _leading_dimension(matrix: HostArray) -> int:
    """That of a matrix that lies by rows, or else 0."""
    (rows, columns), (down, along) = matrix.shape, matrix.strides
    by_rows, leading = blas_layout(rows, columns, down, along, matrix.itemsize) or (False, 0)
    return leading if by_rows else 0
