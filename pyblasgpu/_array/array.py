"""Arrays in device memory."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any, Literal

from numpy.typing import DTypeLike, NDArray

from pyblasgpu._array import arithmetic, overriding, sharing
from pyblasgpu._array.base import conjugate_view, maker, region_of
from pyblasgpu._array.copying import ASSIGNMENT, assign, cleared, converted
from pyblasgpu._array.flat import Flat
from pyblasgpu._array.gathering import get_items, set_items
from pyblasgpu._array.indexing import is_basic, select
from pyblasgpu._array.intake import as_values
from pyblasgpu._array.methods import Methods
from pyblasgpu._array.multiplying import matmul_as
from pyblasgpu._array.operands import is_order_f
from pyblasgpu._array.plans import find
from pyblasgpu._array.readable import Readable
from pyblasgpu._core.types import native, numeric_dtype, real_type

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12")  # of the array API standard

# With the types that only this module can name
_Operator = Callable[["Array", object], "Array"]
_operators: Callable[..., tuple[_Operator, _Operator, _Operator]] = arithmetic.operators
_comparison: Callable[..., Callable[[Array, object], Any]] = arithmetic.comparison


class Array(Methods, Readable):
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

    # Indexing

    def __getitem__(self, key: object) -> Array:
        if is_basic(key):
            return self._view(*select(self.shape, self.strides, key))
        items: Array = get_items(self, key)
        return items

    def __setitem__(self, key: object, value: object) -> None:
        values = as_values(Array, self.dtype, value, f"{ASSIGNMENT}: b")
        if is_basic(key):
            assign(self if key is ... else self[key], values)
        else:
            set_items(self, key, values)

    @property
    def flat(self) -> Flat:
        """Indexes the elements in C order, as in ``a.flat[:: n + 1] += 1``. It gives copies."""
        return Flat(self)

    def fill(self, value: object) -> None:
        """Sets every element."""
        self[...] = value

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

    conjugate = conj

    def __copy__(self) -> Array:
        return self.astype(self.dtype)

    def __deepcopy__(self, memo: object) -> Array:
        return self.astype(self.dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return overriding.namespace().asarray, (self.get(), native(self.dtype))

    # Arithmetic

    __add__, __radd__, __iadd__ = _operators("+", "add")
    __sub__, __rsub__, __isub__ = _operators("-", "subtract")
    __mul__, __rmul__, __imul__ = _operators("*", "multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("/", "divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("//", "floor_divide")
    __mod__, __rmod__, __imod__ = _operators("%", "remainder")
    __pow__, __rpow__, __ipow__ = _operators("**", "pow")
    __and__, __rand__, __iand__ = _operators("&", "bitwise_and")
    __or__, __ror__, __ior__ = _operators("|", "bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("^", "bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("<<", "bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators(">>", "bitwise_right_shift")

    def __divmod__(self, other: object) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Array, Array]:
        return other // self, other % self

    def __neg__(self) -> Array:
        return arithmetic.unary("-a", "negative", self)

    def __pos__(self) -> Array:
        return self.astype(self.dtype)

    def __invert__(self) -> Array:
        return arithmetic.unary("~a", "bitwise_invert", self)

    def __abs__(self) -> Array:
        return arithmetic.unary("abs", "abs", self)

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

    # Comparisons

    __lt__ = _comparison("<", "less", operator.lt)
    __le__ = _comparison("<=", "less_equal", operator.le)
    __gt__ = _comparison(">", "greater", operator.gt)
    __ge__ = _comparison(">=", "greater_equal", operator.ge)
    __eq__ = _comparison("==", "equal", operator.eq)
    __ne__ = _comparison("!=", "not_equal", operator.ne)

    def __hash__(self) -> int:
        if not self.shape:  # it equals a number, which a set would then miss
            raise TypeError("an Array of no dimensions is unhashable: use .item(), or id()")
        return object.__hash__(self)

    def __contains__(self, value: object) -> bool:
        matches: Any = self == value
        return bool(matches.any() if hasattr(matches, "any") else matches)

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

    def __array__(self, dtype: object = None, copy: bool | None = None) -> NDArray[Any]:
        return overriding.to_numpy(self, dtype, copy)

    __array_ufunc__ = overriding.UfuncHook()

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return overriding.call_function(func, types, args, kwargs)

    def __array_namespace__(self, *, api_version: str | None = None) -> Any:
        if api_version not in (None, *API_VERSIONS):
            raise ValueError(f"api_version is {api_version!r}, but must be one of {API_VERSIONS}")
        return overriding.namespace()
