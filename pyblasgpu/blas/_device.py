"""One call of a routine with device arrays, whose conversions and results stay on the device."""

import operator
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import finish_with, is_packed_by_columns, is_writable, region_of
from pyblasgpu._array.copying import cleared, converted, copy
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.usable import core_can_read
from pyblasgpu._interop.loan import Loan
from pyblasgpu.blas._arguments import HostArray, Operand, any_on_device
from pyblasgpu.blas._flags import COL_MAJOR, MIRRORED, ROW_MAJOR
from pyblasgpu.blas._plain import new_beside
from pyblasgpu.blas._routine import Routine, leading_dimension

_DEVICE = operator.attrgetter("_form.device")


class DeviceCall(Routine):
    """Stands in for `routine`. Host inputs are still read where they lie, but outputs are Arrays.

    The layout follows each matrix that is read, so the last one decides, and that is the output.
    """

    def __init__(self, routine: Routine, **arrays: Any) -> None:
        vars(self).update(vars(routine))
        self._routine = routine
        self._given = {id(x): routine.operand(n, x) for n, x in arrays.items() if x is not None}
        self._arrays = [x for x in self._given.values() if type(x) is Array]
        self._place = max(self._arrays, key=_DEVICE)  # results go beside it
        if any(_DEVICE(x) not in (HOST, _DEVICE(self._place)) for x in self._arrays):
            raise self._two_gpus(arrays)
        self._temporaries: list[Array] = []  # a pointer does not keep its memory
        self._overwritten: list[tuple[HostArray, Array]] = []
        self._has_device_scalar = False

    def _two_gpus(self, arrays: dict[str, Any]) -> Exception:
        given = ((name, self._given.get(id(value))) for name, value in arrays.items())
        names = {_DEVICE(x): name for name, x in given if type(x) is Array and _DEVICE(x) != HOST}
        (first_gpu, first), (gpu, name), *_ = names.items()
        return self.error(name, f"is on GPU {gpu}, but {first} is on GPU {first_gpu}")

    def operand(self, name: str, value: Any) -> Operand:
        known = self._given.get(id(value))
        return super().operand(name, value) if known is None else known

    def scalar(self, name: str, value: Any, default: float | None = None) -> Any:
        if not (self.takes_pointers and any_on_device(value)):
            return super().scalar(name, value, default)
        self._has_device_scalar = True
        return self.device_scalar(name, value)

    def device_scalar(self, name: str, value: Any) -> Any:
        """Points at the only element of a device array, in the routine's type."""
        number = self.operand(name, value)
        if not isinstance(number, Array) or number.size != 1:
            raise self.error(name, f"must be a number, not {value!r}", TypeError)
        self._arrays.append(number)
        number = number if self.is_complex else number.real
        return (number if self._suits(number) else self._copy(number, COL_MAJOR))._pointer

    def as_matrix(self, name: str, array: Any) -> Any:
        if type(array) is not Array or array.ndim >= 2:
            return super().as_matrix(name, array)
        step = array.strides[0] if array.ndim else 0
        return array._view((array.size, 1), (step, 0))

    def matrix(self, name: str, value: Any) -> Any:
        matrix = self.as_matrix(name, self.operand(name, value))
        if self._lies_across(matrix):
            self.layout = MIRRORED[self.layout]
        if type(matrix) is not Array:
            return super().matrix(name, matrix)
        return matrix if self._suits(matrix) else self._copy(matrix, self.layout)

    def flattened(self, name: str, value: Any) -> Any:
        array = self.operand(name, value)
        if type(array) is not Array:
            return super().flattened(name, array)
        if not (self._suits(array) and is_packed_by_columns(array)):
            array = self._copy(array, COL_MAJOR)
        return array if array.ndim == 1 else array._view((array.size,), (self.dtype.itemsize,))

    def result(self, name: str, value: Any, may_overwrite: bool) -> Any:
        array = self.operand(name, value)
        if may_overwrite and self._may_write(array) and is_packed_by_columns(array):
            return _returned(array, value)
        return self._replacement(array, may_overwrite, COL_MAJOR)

    def matrix_result(self, name: str, value: Any, may_overwrite: bool) -> Any:
        array = self.operand(name, value)
        matrix = self.as_matrix(name, array)
        is_addressable = any(leading_dimension(matrix, x) for x in (ROW_MAJOR, COL_MAJOR))
        if may_overwrite and self._may_write(array) and is_addressable:
            return _returned(array, value)
        return self._replacement(array, may_overwrite, self.layout)

    def _suits(self, array: Array) -> bool:
        return array.dtype == self.dtype and (
            array._form.is_plain_vector or core_can_read(region_of(array))
        )

    def _may_write(self, array: Operand) -> bool:
        return type(array) is Array and is_writable(array) and self._suits(array)

    def _replacement(self, array: Operand, may_overwrite: bool, layout: int) -> Array:
        result = self._copy(array, layout)
        if may_overwrite and isinstance(array, np.ndarray) and self.can_hold_result(array):
            self._overwritten.append((array, result))
        return result

    def new_zeros(self, shape: Shape) -> Any:
        return cleared(self.new_array(shape, self.layout))

    def new_array(self, shape: Shape, layout: int) -> Array:
        """Allocates an array where the operands are, which lasts until the call has been made."""
        array = new_beside(self._place, shape, self.dtype, layout == COL_MAJOR)
        self._temporaries.append(array)
        return array

    def _copy(self, source: Operand, layout: int) -> Array:
        target = self.new_array(source.shape, layout)
        copy(self.name, target, self.without_imaginary_part(source))
        return target

    def without_imaginary_part(self, x: Operand) -> Operand:
        """For a real routine. NumPy drops that of a host array itself."""
        if self.is_complex or x.dtype.kind != "c" or not isinstance(x, Array):
            return x
        np.zeros(1, x.dtype).astype(self.dtype)  # for the warning that SciPy gives
        return x.real

    def address(self, values: Any, offset: int) -> Any:
        if type(values) is not Array:
            return super().address(values, offset)
        return values._pointer + offset * self.dtype.itemsize

    def should_transpose(self, flag: int, kind: str, *matrices: Any) -> bool:
        return all(map(self._lies_across, matrices)) and self.can_mirror(flag, kind)

    def _lies_across(self, matrix: Operand) -> bool:
        """Whether it could be passed in the other layout, but not in this one."""
        here, other = self.layout, MIRRORED[self.layout]
        return not leading_dimension(matrix, here) and leading_dimension(matrix, other) > 0

    def by_columns(self, matrix: Any) -> tuple[Any, int]:
        self.layout = COL_MAJOR
        return self.in_layout(matrix)

    def in_layout(self, matrix: Any) -> tuple[Any, int]:
        if type(matrix) is not Array:
            return super().by_columns(matrix.T if self.layout == ROW_MAJOR else matrix)
        if leading := leading_dimension(matrix, self.layout):
            return matrix._pointer, leading
        return self.in_layout(self._copy(matrix, self.layout))

    def in_either_layout(self, matrix: Any) -> tuple[int, tuple[Any, int]]:
        return self.layout, self.in_layout(matrix)

    def call(self, *arguments: Any) -> None:
        if self._has_device_scalar:
            pointers = (self.point_at(x) if type(x) is float else x for x in arguments)
            self.run(self._routine.call_with_pointers, *pointers)
        else:
            self.run(super().call, *arguments)

    def call_stoppably(self, output: str | None, largest: int, *arguments: Any) -> None:
        self.run(super().call_stoppably, output, largest, *arguments)

    def name_if_callers(self, name: str, given: Any, result: Any) -> str | None:
        return name if result is self._given.get(id(given)) else None

    def compute(self, *arguments: Any) -> Array:
        result = new_beside(self._place, (), self.result_dtype)
        self.call(*arguments, result._pointer)
        return result

    def no_index(self) -> Array:
        index: Array = converted(
            np.array(super().no_index()), self.result_dtype, beside=self._place
        )
        return index

    def run(self, call: Any, *arguments: Any) -> None:
        """Makes the call, and gives the operands back to their owners."""
        try:
            call(*arguments)
            for array, result in self._overwritten:
                copy(self.name, array, result)
        finally:
            finish_with(*self._arrays)


def _returned(array: Any, given: Any) -> Any:
    """A view of another library's array now outlasts the call."""
    if array is not given and isinstance(array._owner, Loan):
        array._owner.prolong()
    return array
