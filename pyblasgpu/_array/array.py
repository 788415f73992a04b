"""Arrays in device memory."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from numbers import Integral
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pyblasgpu._array import arithmetic, comparison, sharing
from pyblasgpu._array.base import (
    ArrayBase,
    allocate,
    conjugate_view,
    has_fortran_order,
    maker,
    region_of,
)
from pyblasgpu._array.copying import ASSIGNMENT, assign, cleared, converted, copy, download
from pyblasgpu._array.indexing import select
from pyblasgpu._array.multiplying import matmul_as
from pyblasgpu._array.operands import is_order_f, to_store_as
from pyblasgpu._array.plans import find, plans
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.types import is_integral, name_of, native, numeric_dtype, real_type
from pyblasgpu._interop.loan import Loan

_MOST_PRINTED = 1000  # elements

_Operator = Callable[["Array", object], "Array"]


def _operators(symbol: str) -> tuple[_Operator, _Operator, _Operator]:
    """Makes the plain, reflected and in-place methods. Each spells out `find`, to save a call."""
    label, update = f"a {symbol} b", f"a {symbol}= b"
    results, updates = plans[label], plans[update]

    def plain(a: Array, b: Any) -> Any:
        try:
            plan = results[a._form][b._form if type(b) is Array else type(b)]
        except KeyError:
            pass
        else:
            return plan(a, b, None)
        return arithmetic.binary(label, a, b)

    def reflected(b: Array, a: Any) -> Any:
        try:
            plan = results[type(a)][b._form]
        except KeyError:
            pass
        else:
            return plan(a, b, None)
        return arithmetic.binary(label, b, a, reflected=True)

    def in_place(a: Array, b: Any) -> Any:
        try:
            plan = updates[a._form][b._form if type(b) is Array else type(b)]
        except KeyError:
            pass
        else:
            return plan(a, b, a)
        return arithmetic.binary(update, a, b)

    return plain, reflected, in_place


def _comparison(function: Callable[[Any, Any], Any]) -> Callable[[Array, object], Any]:
    def method(self: Array, other: object) -> Any:
        return comparison.compare(function, self, other)

    return method


class Array(ArrayBase):
    """An array that stays in GPU memory between calls, or in host memory where there is no GPU.

    `asarray`, `zeros` and `empty` make one, and `get` copies one to the host. Its operators queue
    their work and do not wait.
    """

    __module__ = "pyblasgpu"
    __slots__ = ()

    def __init__(self) -> None:
        raise TypeError("make an Array with pyblasgpu.asarray, zeros or empty")

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an Array of no dimensions has no length")
        return self.shape[0]

    # Views

    @property
    def T(self) -> Array:  # noqa: N802 (NumPy's name)
        """A view of the same memory with the dimensions reversed."""
        return self._view(self.shape[::-1], self.strides[::-1])

    @property
    def mT(self) -> Array:  # noqa: N802 (NumPy's name)
        """A view of the same memory with each matrix of a batch transposed."""
        if self.ndim < 2:
            raise ValueError(f"mT needs at least 2 dimensions, but the shape is {self.shape}")
        transposed = region_of(self).with_matrices_transposed()
        return self._view(transposed.shape, transposed.strides)

    @property
    def H(self) -> Array:  # noqa: N802 (as T)
        """The conjugate of `T`. For a complex type it is a view that cannot be written."""
        return conjugate_view(self.T)

    @property
    def real(self) -> Array:
        """A view of the real parts."""
        return self._view(self.shape, self.strides, dtype=real_type(self.dtype))

    @property
    def imag(self) -> Array:
        """A view of the imaginary parts, or a new Array of zeros for a real type."""
        if self.dtype.kind != "c":
            zeros: Array = maker(self.shape, self.dtype, self)()
            return cleared(zeros)
        part = real_type(self.dtype)
        stored = self._view(self.shape, self.strides, part.itemsize, part)
        return -stored if self._form.conjugated else stored

    def __getitem__(self, key: object) -> Array:
        return self._view(*select(self.shape, self.strides, key))

    def __setitem__(self, key: object, value: object) -> None:
        target = self if key is ... else self[key]
        assign(target, to_store_as(Array, self.dtype, value, f"{ASSIGNMENT}: b"))

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    # Copies

    def copy(self, order: Literal["C", "F"] = "C") -> Array:
        """Returns a new, packed Array in the same place."""
        twin: Array = converted(self, self.dtype, is_order_f(order, "copy"))
        return twin

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """Returns a new Array of another type, in the same place. Fortran order is kept.

        Args:
            dtype: A numeric type, which may be "bfloat16".
            copy: If false, an Array that has the type already is itself the result.
        """
        element = native(numeric_dtype(dtype, "astype: dtype"))
        if not copy and element == self.dtype:
            return self
        twin: Array = converted(self, element)
        return twin

    def conj(self) -> Array:
        """Returns a new Array of the conjugates. As in NumPy, a real Array is its own conjugate."""
        return conjugate_view(self).astype(self.dtype) if self.dtype.kind == "c" else self

    def get(self) -> NDArray[Any]:
        """Returns a copy in host memory, once the work queued on the array has finished.

        Without ml_dtypes, bfloat16 values come as float32, which holds them exactly.
        """
        return download(self)

    def __copy__(self) -> Array:
        return self.astype(self.dtype)

    def __deepcopy__(self, memo: object) -> Array:
        return self.astype(self.dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return asarray, (self.get(), native(self.dtype))

    # Arithmetic

    __add__, __radd__, __iadd__ = _operators("+")
    __sub__, __rsub__, __isub__ = _operators("-")
    __mul__, __rmul__, __imul__ = _operators("*")
    __truediv__, __rtruediv__, __itruediv__ = _operators("/")

    def __neg__(self) -> Array:
        return arithmetic.unary("-a", self)

    def __pos__(self) -> Array:
        return self.astype(self.dtype)

    def __pow__(self, exponent: float) -> Array:
        if not _is_square(exponent):
            return arithmetic.unary("a ** b", self)
        if not is_integral(self.dtype):
            return self * self
        if not isinstance(exponent, Integral):
            return (self * type(exponent)(1)) ** 2
        square: Array = arithmetic.on_host("a ** b", operator.pow, self, exponent)
        return square

    def __ipow__(self, exponent: float) -> Array:
        if not _is_square(exponent):
            return arithmetic.unary("a **= b", self)
        kind = self.dtype.kind
        if kind == "b" or (kind in "iu" and not isinstance(exponent, Integral)):
            raise TypeError(
                f"a **= b: a is {self.dtype}, which cannot hold a power of {exponent!r}"
            )
        return self.__imul__(self)

    def __abs__(self) -> Array:
        self._check_single("abs")
        return arithmetic.unary("abs", self)

    def __matmul__(self, other: object) -> Array:
        plan = find("matmul", self, other)
        product: Array = plan(self, other, None) if plan else matmul_as(Array, self, other, None)
        return product

    def __rmatmul__(self, other: object) -> Array:
        product: Array = matmul_as(Array, other, self, None)
        return product

    def __imatmul__(self, other: object) -> Array:
        matmul_as(Array, self, other, self)
        return self

    __array_ufunc__ = None  # makes NumPy leave `ndarray + Array` and the like to us

    # A single element, which the host must wait for

    def item(self) -> Any:
        """Returns the only element as a Python number, once the work queued on it has finished."""
        return self._element("item")

    def __float__(self) -> float:
        return float(self._element("float"))

    def __complex__(self) -> complex:
        return complex(self._element("complex"))

    def __int__(self) -> int:
        return int(self._element("int"))

    def __bool__(self) -> bool:
        return bool(self._element("a truth value"))

    def __format__(self, spec: str) -> str:
        return format(self._element("a format"), spec) if spec else str(self)

    def _element(self, purpose: str) -> Any:
        self._check_single(purpose)
        return self.get().item()

    def _check_single(self, purpose: str) -> None:
        if self.size != 1:
            raise ValueError(
                f"{purpose} needs an Array of one element, but the shape is {self.shape}: "
                "call .get() and use NumPy"
            )

    # Comparisons, which the host must wait for too

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)

    def __hash__(self) -> int:
        if not self.shape:  # it equals a number, which a set would then miss
            raise TypeError("an Array of no dimensions is unhashable: use .item(), or id()")
        return object.__hash__(self)

    def __contains__(self, value: object) -> bool:
        return bool(np.any(self == value))

    # Other libraries

    def __dlpack_device__(self) -> tuple[int, int]:
        return sharing.dlpack_device(self)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        device = self.__dlpack_device__()
        return sharing.to_dlpack(self, device, stream, max_version, dl_device, copy)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return sharing.cuda_array_interface(self)

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        # Otherwise NumPy would read it as a sequence, an element at a time.
        raise TypeError("an Array is never copied to the host implicitly: call .get()")

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return comparison.call_numpy(func, types, args, kwargs)

    def __repr__(self) -> str:
        facts = f"shape={self.shape}, dtype={name_of(self.dtype)}, device='{self.device}'"
        if not (self.shape or is_capturing()):
            facts += f", value={self.get()!s}"
        return f"pyblasgpu.Array({facts})"

    def __str__(self) -> str:
        return repr(self) if self.size > _MOST_PRINTED or is_capturing() else str(self.get())


def asarray(x: Any, dtype: DTypeLike | None = None) -> Array:
    """Returns `x` as an Array in GPU memory, or in host memory where there is no GPU.

    Host data is copied. A device array of another library is shared, unless `dtype` converts it.

    Args:
        x: A NumPy array, anything that NumPy can make one from, or a device array.
        dtype: The type of the elements, which may be "bfloat16". The default is that of `x`.
    """
    wanted = None if dtype is None else numeric_dtype(dtype, "asarray: dtype")
    operand = to_store_as(Array, wanted, x, "asarray: x")
    target = operand.dtype if wanted is None else wanted
    if not isinstance(operand, Array):
        array = allocate(Array, operand.shape, native(target), has_fortran_order(operand))
        copy("asarray", array, operand)
        return array
    if operand.dtype != target:
        return operand.astype(target)
    if operand is not x and isinstance(operand._owner, Loan):
        operand._owner.prolong()
    return operand


asarray.__module__ = "pyblasgpu"  # which pickles name


def _is_square(exponent: object) -> bool:
    if not isinstance(exponent, int | float | np.number) or exponent not in (2, 0.5):
        raise ValueError(f"a ** b: b is {exponent!r}, but must be the number 2 or 0.5")
    return exponent == 2
