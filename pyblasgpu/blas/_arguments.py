"""SciPy's rules for converting arguments, and errors in the terms of the Python caller."""

import operator
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.operands import as_operand
from pyblasgpu._core.types import DType
from pyblasgpu._interop.dlpack import HOST_DEVICE_TYPES
from pyblasgpu._interop.reading import MALFORMED
from pyblasgpu.blas._flags import COMPLEX_CHOICES, MEANINGS, REAL_CHOICES

DTYPES: dict[str, DType] = dict(zip("sdcz", map(np.dtype, "fdFD"), strict=True))
_LARGEST = 2**63 - 1
_HOST_TYPES = {np.ndarray, list, tuple, type(None), int, float, complex}

HostArray: TypeAlias = NDArray[Any]
Operand: TypeAlias = HostArray | Array
# The elements of an array in a row, the offset of the first that counts, and the increment.
Vector: TypeAlias = tuple[HostArray, int, int]


def any_on_device(*values: Any) -> bool:
    """Whether any is an Array, or a device array of another library."""
    for value in values:
        if type(value) in _HOST_TYPES:
            continue
        if isinstance(value, Array) or _is_lent_by_a_device(value):
            return True
    return False


def _is_lent_by_a_device(value: Any) -> bool:
    try:
        place = getattr(value, "__dlpack_device__", None)
        if place and place()[0] not in HOST_DEVICE_TYPES:
            return True
        interface = getattr(value, "__cuda_array_interface__", None)
        return interface is not None and bool(interface.get("stream") or not place)
    except (TypeError, ValueError, *MALFORMED):
        return False  # reading it as an array will say what is wrong, under the argument's name


class Arguments:
    """Reads those of one routine. Each method takes the caller's name for an argument first.

    As in SciPy, None stands for an optional argument's default.
    """

    def __init__(self, routine: str, letter: str) -> None:
        self.name = routine
        self.dtype = DTYPES[letter]
        self.is_complex = self.dtype.kind == "c"
        self.choices = COMPLEX_CHOICES if self.is_complex else REAL_CHOICES
        self.parameters: tuple[str, ...] = ()  # in the caller's order

    def error(self, name: str, fault: str, kind: type[Exception] = ValueError) -> Exception:
        return kind(f"{self.name}: {name} {fault} {self._position(name)}")

    def _position(self, name: str) -> str:
        return f"({name} is argument {self.parameters.index(name) + 1})"

    def number(self, name: str, value: Any, default: float | None = None) -> complex:
        """Reads a number or an array of one. A real routine drops an imaginary part."""
        if type(value) is float:
            return value
        if value is None and default is not None:
            return default
        try:
            number = complex(value if type(value) in (int, complex) else _only_element(value))
        except (TypeError, ValueError):
            raise self.error(name, f"must be a number, not {value!r}", TypeError) from None
        except OverflowError:
            raise self.error(name, "is too large for a floating-point number") from None
        return number if self.is_complex else number.real

    def integer(self, name: str, value: Any, default: int | None = None) -> int:
        if value is None and default is not None:
            return default
        try:
            is_whole_float = isinstance(value, float | np.floating) and float(value).is_integer()
            whole = int(value) if is_whole_float else operator.index(value)
        except TypeError:
            raise self.error(name, f"must be an integer, not {value!r}", TypeError) from None
        if abs(whole) > _LARGEST:
            raise self.error(name, "does not fit in 64 bits")
        return whole

    def size(self, name: str, value: Any) -> int:
        size = self.integer(name, value)
        if size < 0:
            raise self.error(name, f"is {size}, but must be at least 0")
        return size

    def switch(self, name: str, value: Any) -> bool:
        try:
            return bool(value if isinstance(value, np.bool_) else operator.index(value))
        except TypeError:
            raise self.error(name, f"must be 0 or 1, not {value!r}", TypeError) from None

    def flag(self, name: str, value: Any, kind: str) -> int:
        """Returns the core's value for a flag."""
        choices = self.choices[kind]
        try:
            return choices[value]
        except (KeyError, TypeError):
            if value is None:
                return choices[0]
            if isinstance(value, np.ndarray) and value.size == 1:
                return self.flag(name, value.item(), kind)
        *others, last = (f"{number} ({MEANINGS[meant]})" for number, meant in choices.items())
        raise self.error(name, f"is {value!r}, but must be {', '.join(others)} or {last}")

    def operand(self, name: str, value: Any) -> Operand:
        """Reads an array of any numeric type. A conjugated view is copied."""
        try:
            x = as_operand(Array, value, f"{self.name}: {name}")
        except (TypeError, ValueError) as error:
            raise type(error)(f"{error} {self._position(name)}") from error.__cause__
        return x.astype(x.dtype) if isinstance(x, Array) and x._form.conjugated else x

    def array(self, name: str, value: Any) -> HostArray:
        """The same. It is an Array only in a DeviceCall, which overrides all that would mind."""
        return cast(HostArray, self.operand(name, value))

    def as_matrix(self, name: str, array: HostArray) -> HostArray:
        """Views a vector as a column, and a scalar as a 1 x 1 matrix."""
        if array.ndim > 2:
            fault = "but must have at most 2 dimensions: pyblasgpu.matmul takes batches"
            raise self.error(name, f"has shape {array.shape}, {fault}")
        return array if array.ndim == 2 else array.reshape(-1, 1)

    def matrix(self, name: str, value: Any) -> HostArray:
        """Reads a matrix in the routine's type, which is copied only if it has another."""
        if type(value) is np.ndarray and value.ndim == 2 and self._is_usable(value):
            return value
        array = self.as_matrix(name, self.array(name, value))
        return array if self._is_usable(array) else array.astype(self.dtype, "F")

    def vector(self, name: str, value: Any, offset: Any = 0, step: Any = 1) -> Vector:
        """Reads a vector in the routine's type. An array of more dimensions goes by columns."""
        is_plain = type(value) is np.ndarray and value.ndim == 1 and value.dtype is self.dtype
        if not (is_plain and value.flags.carray):
            value = self.flattened(name, value)
        if type(offset) is not int or offset:
            offset, last = self.integer("off" + name, offset, 0), max(len(value) - 1, 0)
            if not 0 <= offset <= last:
                fault = f"but must be from 0 to {last}, as {name} has {len(value)} elements"
                raise self.error("off" + name, f"is {offset}, {fault}")
        if type(step) is not int or step != 1:
            step = self.integer("inc" + name, step, 1)
            if not step:
                raise self.error("inc" + name, "is 0, but must be positive or negative")
        return value, offset, step

    def flattened(self, name: str, value: Any) -> HostArray:
        array = self.array(name, value)
        return (array if self._is_usable(array) else array.astype(self.dtype, "F")).ravel("F")

    def result(self, name: str, value: Any, may_overwrite: bool) -> HostArray:
        """Returns the array itself if the result may and can replace it, and else a copy."""
        array = value if type(value) is np.ndarray else self.array(name, value)
        if may_overwrite and self.can_hold_result(array):
            return value if array is value or isinstance(value, np.ndarray) else array  # a subclass
        return self.array(name, array).astype(self.dtype, "F")

    matrix_result = result

    def can_hold_result(self, array: HostArray) -> bool:
        flags = array.flags
        return flags.f_contiguous and flags.behaved and array.dtype == self.dtype

    def _is_usable(self, array: HostArray) -> bool:
        return array.dtype == self.dtype and array.flags.aligned


def _only_element(value: Any) -> Any:
    needs_checks = any_on_device(value) or hasattr(value, "_mask")
    operand = as_operand(Array, value, "") if needs_checks else np.asarray(value)
    if isinstance(operand, Array):
        return operand.item() if operand.size == 1 else None
    return operand.item()
