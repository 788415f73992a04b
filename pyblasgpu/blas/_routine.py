"""Hands a routine's arrays to the core, once they are known to hold all that it will touch."""

import functools
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._core.job import Job
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib
from pyblasgpu._core.pool import free_dropped_blocks, large_dropped
from pyblasgpu._core.progress import this_thread
from pyblasgpu._core.recording import recordings
from pyblasgpu._core.strides import Shape, blas_layout
from pyblasgpu._core.warning import pass_on_warnings
from pyblasgpu.blas._arguments import DTYPES, Arguments, HostArray, Operand, Vector
from pyblasgpu.blas._flags import COL_MAJOR, MIRRORED, ROW_MAJOR

_C_TYPES = {"s": "float", "d": "double", "c": "float", "z": "double", "i": "int64_t"}
_PARTS = {letter: ffi.typeof(f"{name}[]") for letter, name in _C_TYPES.items()}
_from_buffer, _new = ffi.from_buffer, ffi.new
_REAL_NUMBERS = frozenset({float, int, np.float64, np.float32})
_COMPLEX_NUMBERS = frozenset({complex, np.complex128, np.complex64})
# What serves a real family whose scalars are on the device.
_WITH_POINTERS = {"scal": "scal_ex", "axpy": "axpby_ex", "axpby": "axpby_ex", "gemv": "gemv_ex"}

# With every size below this, a call ends too soon to be worth stopping.
_SHORT = 512


class Routine(Arguments):
    """`types` has the letter of the arrays' type, and then that of the result if it is another.

    `symbol` is the core's name for a routine whose scalars all go by pointer.
    """

    def __init__(self, name: str, types: str, symbol: str = "") -> None:
        super().__init__(name, types[0])
        self.layout = COL_MAJOR
        self.result_dtype = DTYPES.get(types[-1], np.dtype(np.int64))
        # The types of the scalars that `function` takes as they are.
        self.by_value = frozenset() if self.is_complex or symbol else _REAL_NUMBERS
        self._symbol = symbol or name
        # It replaces itself at the first call. A cached property would slow every later one.
        self.function: Any = lambda *arguments: self._declared()(*arguments)
        self._pointer_symbol = self._symbol
        if self.by_value:
            family = _WITH_POINTERS.get(name[1:])
            self._pointer_symbol = name[0] + family if family else ""
        self.takes_pointers = bool(self._pointer_symbol)
        self._parts = _PARTS[types[0]]
        self._result_parts = _PARTS[types[-1]]
        self._returns_complex = types[-1] in "cz"

    def _declared(self) -> Any:
        self.function = getattr(lib, "blasgpu_" + self._symbol)
        return self.function

    @functools.cached_property
    def _pointer_function(self) -> Any:
        function = getattr(lib, "blasgpu_" + self._pointer_symbol)
        if self.by_value and self.name[1:] == "axpy":
            one = self.point_at(1)
            return lambda ctx, n, a, x, incx, y, incy: function(ctx, n, a, x, incx, one, y, incy)
        return function

    def call(self, *arguments: Any) -> None:
        if large_dropped:
            free_dropped_blocks()
        if status := self.function(DEFAULT_CONTEXT, *arguments):
            check_as(status, self.name, None)

    def call_with_pointers(self, *arguments: Any) -> None:
        """Like `call`, with every scalar from `point_at`."""
        if large_dropped:
            free_dropped_blocks()
        if status := self._pointer_function(DEFAULT_CONTEXT, *arguments):
            check_as(status, self.name, None)

    def point_at(self, number: Any) -> Any:
        """Points at a scalar on either side, or returns None if it needs checks or conversion."""
        kind = type(number)
        if kind is Array:
            form = number._form
            is_plain = form.is_plain and form.dtype is self.dtype and not (form.shape or recordings)
            return number._pointer if is_plain else None
        if kind in _REAL_NUMBERS or (self.is_complex and kind in _COMPLEX_NUMBERS):
            try:
                return _new(self._parts, (number.real, number.imag))
            except OverflowError:
                return None
        return None

    def compute(self, *arguments: Any) -> Any:
        """Returns what a BLAS function returns, as a Python number."""
        result = _new(self._result_parts, 2)
        if status := self.function(DEFAULT_CONTEXT, *arguments, result):
            check_as(status, self.name, None)
        return complex(result[0], result[1]) if self._returns_complex else result[0]

    def no_index(self) -> Any:
        """What i?amax returns for no elements."""
        return -1

    def name_if_callers(self, name: str, given: Any, result: HostArray) -> str | None:
        """Returns `name` if the result replaces what the caller gave for that output."""
        return name if result is given or not result.flags.owndata else None

    def call_stoppably(self, output: str | None, largest: int, *arguments: Any) -> None:
        """Reports progress and heeds signals. `largest` is the largest of the sizes."""
        is_short = largest < _SHORT
        if is_short and this_thread.watcher is None:
            Routine.call(self, *arguments)
            return pass_on_warnings()
        job = Job(self.name, output, 1)
        call = functools.partial(self._declared(), DEFAULT_CONTEXT, *arguments)
        job.run(job.call, call, 1, is_short, True)

    def scalar(self, name: str, value: Any, default: float | None = None) -> Any:
        """Reads a scalar of the routine's type, as `function` takes it."""
        number = self.number(name, value, default)
        return number if self.by_value else _new(self._parts, (number.real, number.imag))

    def zeros(self, name: str, length: int, offset: Any, step: Any) -> HostArray:
        """Returns the shortest vector that has `length` elements at the offset and increment."""
        offset = 0 if offset is None else self.size("off" + name, offset)
        needed = _reach(length, offset, self.integer("inc" + name, step, 1))
        try:
            return self.new_zeros((needed,))
        except ValueError:
            raise self.error(name, f"would need {needed} elements, which is too many") from None

    def new_zeros(self, shape: Shape) -> HostArray:
        return np.zeros(shape, self.dtype, "F")

    def elements(self, name: str, vector: Vector, length: int) -> Any:
        """Points at the lowest of `length` elements."""
        values, offset, step = vector
        if offset + (length - 1) * abs(step) >= len(values) and length > 0:
            spacing = f" from off{name} = {offset} with inc{name} = {step}"
            needs = f"needs {_reach(length, offset, step)}"
            if offset or abs(step) > 1:
                needs += f" for {length}{spacing}"
            raise self.error(name, f"has {len(values)} elements, but {needs}")
        return self.address(values, offset)

    def address(self, values: HostArray, offset: int) -> Any:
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
        return all(map(_lies_by_rows, matrices)) and self.can_mirror(flag, kind)

    def can_mirror(self, flag: int, kind: str) -> bool:
        return MIRRORED[flag] in self.choices[kind].values()

    def by_columns(self, matrix: HostArray) -> tuple[Any, int]:
        """Returns a pointer and a leading dimension, those of a copy if there are no others."""
        if not matrix.flags.f_contiguous:
            if leading := leading_dimension(matrix, COL_MAJOR):
                return _from_buffer(self._parts, matrix[:1, :1]), leading
            matrix = np.asfortranarray(matrix)
        return _from_buffer(self._parts, matrix.T), len(matrix) or 1

    in_layout = by_columns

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
    return not flags.f_contiguous and (
        flags.c_contiguous or leading_dimension(matrix, ROW_MAJOR) > 0
    )


def leading_dimension(matrix: Operand, layout: int) -> int:
    """It is 0 for a matrix that cannot be passed in that layout."""
    order = 1 if layout == ROW_MAJOR else -1
    (rows, columns), (down, along) = matrix.shape[::order], matrix.strides[::order]
    itemsize = matrix.dtype.itemsize
    by_rows, leading = blas_layout(rows, columns, down, along, itemsize) or (False, 0)
    return leading if by_rows else 0
