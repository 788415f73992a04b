"""Arrays in device memory."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Iterator
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

import pyblasgpu  # for the modules that compute, which themselves need this one
from pyblasgpu._array.form import Form, form_of, keep_plan, packed_form
from pyblasgpu._array.indexing import select
from pyblasgpu._core.bfloat16 import is_bfloat16
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, ffi, lib
from pyblasgpu._core.memory import (
    HOST,
    address_of,
    device_at,
    name_of_place,
    pointer_to,
    size_in_bytes,
)
from pyblasgpu._core.pool import DEFAULT_PLACE, share_block, take_block
from pyblasgpu._core.region import Region
from pyblasgpu._core.streams import (
    DEFAULT_STREAM,
    NO_ORDER,
    current_stream,
    finish_before,
    is_capturing,
)
from pyblasgpu._core.strides import Shape, Strides, c_strides, is_fortran
from pyblasgpu._core.transfer import copy
from pyblasgpu._core.types import (
    DType,
    is_integral,
    name_of,
    native,
    numeric_dtype,
    part_size,
    real_type,
)
from pyblasgpu._core.warning import pass_on_warnings
from pyblasgpu._interop import dlpack as _dlpack
from pyblasgpu._interop.loan import Loan

if TYPE_CHECKING:
    import pyblasgpu._array.arithmetic
    import pyblasgpu._array.assignment
    import pyblasgpu._array.comparison
    import pyblasgpu._array.integers
    import pyblasgpu._array.norm

_new_object, _elementwise, _NULL = object.__new__, lib.blasgpu_elementwise, ffi.NULL
_MOST_PRINTED = 1000  # elements

_Operator = Callable[["Array", object], "Array"]


def _operator(symbol: str, reflected: bool = False) -> _Operator:
    """Makes a method that costs one lookup where its operands are of a familiar form."""
    plans: dict[object, Callable[[Any, Any], Array]] = {}

    def method(self: Array, other: Any) -> Array:
        kind = type(other)
        plan = plans.get((self._form, other._form if kind is Array else kind))
        if plan is None:
            return pyblasgpu._array.arithmetic.operate(symbol, reflected, self, other, plans)
        return plan(self, other)

    return method


def _update(symbol: str) -> _Operator:
    """Like `_operator`, with a still shorter way for two Arrays of one form, as in a small axpy."""
    general, label = _operator(symbol), f"a {symbol} b"
    arguments: dict[Form, tuple[Any, Any]] = {}

    def method(self: Array, other: Any) -> Array:
        form = self._form
        if type(other) is not Array or other._form is not form:
            return general(self, other)
        try:
            desc, beta = arguments[form]
        except KeyError:
            pass
        else:
            y = self._pointer
            if status := _elementwise(DEFAULT_CONTEXT, desc, _NULL, y, beta, other._pointer, y):
                check_as(status, label, "a")
            return self
        general(self, other)  # which refuses a bad form
        if known := pyblasgpu._array.arithmetic.update_arguments(symbol, form):
            keep_plan(arguments, form, known)
        return self

    return method


def _comparison(function: Callable[[Any, Any], Any]) -> Callable[[Array, object], Any]:
    def method(self: Array, other: object) -> Any:
        return pyblasgpu._array.comparison.compare(function, self, other)

    return method


_square_root, _square_root_in_place = _operator("**"), _operator("**=")


class Array:
    """An array that stays in GPU memory between calls, or in host memory where there is no GPU.

    `asarray`, `zeros` and `empty` make one, and `get` copies one to the host. Its operators queue
    their work and do not wait.
    """

    __module__ = "pyblasgpu"
    __slots__ = (
        "__weakref__",
        "_device",
        "_dtype",
        "_form",
        "_other_stream",
        "_owner",
        "_pointer",
        "_shape",
        "_strides",
        "_writable",
    )

    _pointer: Any  # to the first element, for cffi
    _owner: Any  # keeps the memory alive: a block of the pool, or a Loan
    _form: Form
    # The form's own, one step nearer.
    _shape: Shape
    _strides: Strides
    _dtype: DType
    _device: int
    _writable: bool
    _other_stream: bool  # whether the owner may touch the memory from a stream other than ours

    def __init__(self) -> None:
        raise TypeError("make an Array with pyblasgpu.asarray, zeros or empty")

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each dimension."""
        return self._shape

    @property
    def strides(self) -> tuple[int, ...]:
        """The step along each dimension, in bytes."""
        return self._strides

    @property
    def dtype(self) -> DType:
        """The type of the elements. Without ml_dtypes, bfloat16 is a record of its 16 bits."""
        return self._dtype

    @property
    def ndim(self) -> int:
        """The number of dimensions."""
        return len(self._shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        """The bytes of all the elements."""
        return self._form.nbytes

    @property
    def device(self) -> str:
        """Where the memory is: "cpu", or a GPU such as "cuda:0"."""
        return name_of_place(self._device)

    @property
    def _address(self) -> int:
        return address_of(self._pointer)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an Array of no dimensions has no length")
        return self._shape[0]

    # Views

    @property
    def T(self) -> Array:  # noqa: N802 (NumPy's name)
        """A view of the same memory with the dimensions reversed."""
        return self._view(self._shape[::-1], self._strides[::-1])

    @property
    def mT(self) -> Array:  # noqa: N802 (NumPy's name)
        """A view of the same memory with each matrix of a batch transposed."""
        if self.ndim < 2:
            raise ValueError(f"mT needs at least 2 dimensions, but the shape is {self._shape}")
        transposed = region_of(self).with_matrices_transposed()
        return self._view(transposed.shape, transposed.strides)

    @property
    def H(self) -> Array:  # noqa: N802 (as T)
        """The conjugate of `T`. For a complex type it is a view that cannot be written."""
        return conjugate_view(self.T)

    @property
    def real(self) -> Array:
        """A view of the real parts."""
        return self._view(self._shape, self._strides, dtype=real_type(self._dtype))

    @property
    def imag(self) -> Array:
        """A view of the imaginary parts, or a new Array of zeros for a real type."""
        if self._dtype.kind != "c":
            return pyblasgpu._array.assignment.cleared(
                result_maker(self._shape, self._dtype, self)()
            )
        part = real_type(self._dtype)
        stored = self._view(self._shape, self._strides, part.itemsize, part)
        return -stored if self._form.conjugated else stored

    def __getitem__(self, key: object) -> Array:
        return self._view(*select(self._shape, self._strides, key))

    def __setitem__(self, key: object, value: object) -> None:
        pyblasgpu._array.assignment.assign(self if key is ... else self[key], value)

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def _view(
        self,
        shape: Shape,
        strides: Strides,
        offset: int = 0,
        dtype: DType | None = None,
        conjugated: bool | None = None,
    ) -> Array:
        whole, pointer = self._form, self._pointer + offset
        dtype = whole.dtype if dtype is None else dtype
        conjugated = dtype.kind == "c" and (whole.conjugated if conjugated is None else conjugated)
        size = part_size(dtype)
        aligned = whole.aligned if offset % size == 0 else address_of(pointer) % size == 0
        form = form_of(
            shape,
            strides,
            dtype,
            whole.device,
            whole.writable,
            whole.other_stream,
            aligned,
            conjugated,
        )
        return _wrap(ConjugatedArray if conjugated else Array, form, pointer, self._owner)

    # Copies

    def copy(self, order: Literal["C", "F"] = "C") -> Array:
        """Returns a new, packed Array in the same place."""
        return pyblasgpu._array.assignment.converted(self, self._dtype, is_order_f(order, "copy"))

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """Returns a new Array of another type, in the same place. Fortran order is kept.

        Args:
            dtype: A numeric type, which may be "bfloat16".
            copy: If false, an Array that has the type already is itself the result.
        """
        element = native(numeric_dtype(dtype, "astype: dtype"))
        if not copy and element == self._dtype:
            return self
        return pyblasgpu._array.assignment.converted(self, element, has_fortran_order(self))

    def conj(self) -> Array:
        """Returns a new Array of the conjugates. As in NumPy, a real Array is its own conjugate."""
        return conjugate_view(self).astype(self._dtype) if self._dtype.kind == "c" else self

    def get(self) -> NDArray[Any]:
        """Returns a copy in host memory, once the work queued on the array has finished.

        Without ml_dtypes, bfloat16 values come as float32, which holds them exactly.
        """
        return pyblasgpu._array.assignment.download(self)

    def __copy__(self) -> Array:
        return self.astype(self._dtype)

    def __deepcopy__(self, memo: object) -> Array:
        return self.astype(self._dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return pyblasgpu.asarray, (self.get(), native(self._dtype))

    # Arithmetic

    __add__, __radd__, __iadd__ = _operator("+"), _operator("+", True), _update("+=")
    __sub__, __rsub__, __isub__ = _operator("-"), _operator("-", True), _update("-=")
    __mul__, __rmul__, __imul__ = _operator("*"), _operator("*", True), _update("*=")
    __truediv__, __rtruediv__, __itruediv__ = _operator("/"), _operator("/", True), _update("/=")

    def __neg__(self) -> Array:
        if is_integral(self._dtype):
            return pyblasgpu._array.integers.elementwise("-a", operator.neg, self)
        return self * -1

    def __pos__(self) -> Array:
        return self.astype(self._dtype)

    def __pow__(self, exponent: float) -> Array:
        if not _is_square(exponent):
            return _square_root(self, 0.5)
        if is_integral(self._dtype):
            return self._squared_integers(exponent)
        return self * self

    def __ipow__(self, exponent: float) -> Array:
        if not _is_square(exponent):
            return _square_root_in_place(self, 0.5)
        if self._dtype.kind == "b" or (
            self._dtype.kind in "iu" and not isinstance(exponent, Integral)
        ):
            raise TypeError(
                f"a **= b: a is {self._dtype}, which cannot hold a power of {exponent!r}"
            )
        return self.__imul__(self)

    def _squared_integers(self, exponent: float) -> Array:
        if isinstance(exponent, Integral):
            return pyblasgpu._array.integers.elementwise("a ** b", operator.pow, self, exponent)
        return (self * type(exponent)(1)) ** 2

    def __abs__(self) -> Array:
        self._check_single("abs")
        if is_integral(self._dtype):
            return pyblasgpu._array.integers.elementwise("abs", operator.abs, self)
        return pyblasgpu._array.norm.magnitude(self)

    def __matmul__(self, other: object) -> Array:
        return pyblasgpu.matmul(self, other)

    def __rmatmul__(self, other: object) -> Array:
        product: Array = pyblasgpu.matmul(other, self)
        return product

    def __imatmul__(self, other: object) -> Array:
        return pyblasgpu.matmul(self, other, self)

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
                f"{purpose} needs an Array of one element, but the shape is {self._shape}: "
                "call .get() and use NumPy"
            )

    # Comparisons, which the host must wait for too

    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)

    def __hash__(self) -> int:
        if not self._shape:  # it equals a number, which a set would then miss
            raise TypeError("an Array of no dimensions is unhashable: use .item(), or id()")
        return object.__hash__(self)

    def __contains__(self, value: object) -> bool:
        return bool(np.any(self == value))

    # Other libraries

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_dlpack.CPU, 0) if self._device == HOST else (_dlpack.CUDA, self._device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        device = self.__dlpack_device__()
        if not isinstance(dl_device, tuple | list | None):
            raise TypeError(f"__dlpack__: dl_device must be a pair, not {type(dl_device).__name__}")
        if stream is not None and not NO_ORDER <= (stream := operator.index(stream)) < 2**64:
            raise ValueError(f"__dlpack__: stream is {stream}, which is not a cudaStream_t")
        if dl_device is not None and tuple(dl_device) != device:
            if tuple(dl_device) != (_dlpack.CPU, 0) or copy is False:
                raise BufferError(
                    f"__dlpack__: dl_device is {dl_device}, but an Array on {self.device} can only "
                    "be shared there, or copied to the host"
                )
            values = Region.of(self.get())
            return _dlpack.to_capsule(values, True, True, (_dlpack.CPU, 0), max_version)
        x = self.astype(self._dtype) if copy else self
        x._share()
        if device[0] == _dlpack.CUDA and stream != NO_ORDER:
            finish_before(stream or DEFAULT_STREAM)
        return _dlpack.to_capsule(region_of(x), x._writable, bool(copy), device, max_version)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._device == HOST and self._pointer:
            raise AttributeError("this Array is in host memory, and has no CUDA array interface")
        self._share()
        packed = self._strides == c_strides(self._shape, self._dtype.itemsize)
        return {
            "version": 3,
            "shape": self._shape,
            "strides": None if packed else self._strides,
            "typestr": "<V2" if is_bfloat16(self._dtype) else self._dtype.str,  # as in PyTorch
            "data": (self._address if self.size else 0, not self._writable),
            "stream": current_stream(),
        }

    def _share(self) -> None:
        if self._form.conjugated:
            raise BufferError("no protocol can share a conjugated view: share its .copy()")
        if not isinstance(self._owner, Loan):
            share_block(self._owner)

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        # Otherwise NumPy would read it as a sequence, an element at a time.
        raise TypeError("an Array is never copied to the host implicitly: call .get()")

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return pyblasgpu._array.comparison.call_numpy(func, types, args, kwargs)

    def __repr__(self) -> str:
        facts = f"shape={self._shape}, dtype={name_of(self._dtype)}, device='{self.device}'"
        if not (self._shape or is_capturing()):
            facts += f", value={self.get()!s}"
        return f"pyblasgpu.Array({facts})"

    def __str__(self) -> str:
        return repr(self) if self.size > _MOST_PRINTED or is_capturing() else str(self.get())


class ConjugatedArray(Array):
    """Stands for the conjugates of its memory. Paths that test for `Array` itself pass it by."""

    __slots__ = ()


def _is_square(exponent: object) -> bool:
    if not isinstance(exponent, int | float | np.number) or exponent not in (2, 0.5):
        raise ValueError(f"a ** b: b is {exponent!r}, but must be the number 2 or 0.5")
    return exponent == 2


def _wrap(kind: type[Array], form: Form, pointer: Any, owner: object) -> Array:
    array = _new_object(kind)
    array._owner = owner
    array._pointer = pointer
    array._form = form
    array._shape = form.shape
    array._strides = form.strides
    array._dtype = form.dtype
    array._device = form.device
    array._writable = form.writable and not form.conjugated
    array._other_stream = form.other_stream
    return array


def new_array(form: Form) -> Array:
    """Allocates an array of a `packed_form`. This is the quickest way."""
    block = take_block(form.nbytes, form.device)
    return _wrap(Array, form, block, block)


def empty(shape: Shape, dtype: DType, fortran: bool = False) -> Array:
    """Allocates an array where the settings say."""
    block = take_block(size_in_bytes(shape, dtype), DEFAULT_PLACE)
    pass_on_warnings()
    return _wrap(Array, packed_form(shape, dtype, device_at(block), fortran), block, block)


def result_maker(
    shape: Shape, dtype: DType, *operands: object, fortran: bool = False
) -> Callable[[], Array]:
    """Returns a function that allocates a result where the Array operands are."""
    devices = [x._device for x in operands if isinstance(x, Array) and x._pointer]
    if not devices:
        return functools.partial(empty, shape, dtype, fortran)
    return functools.partial(new_array, packed_form(shape, dtype, max(devices), fortran))


def borrow(memory: Region, loan: Loan, writable: bool) -> Array:
    """Returns an Array over another library's memory, ordered after the work queued on it."""
    pointer, dtype = pointer_to(memory.address), memory.dtype
    aligned = memory.address % (part_size(dtype) or 1) == 0
    facts = device_at(pointer), writable, loan.begin(), aligned, False
    return _wrap(Array, form_of(memory.shape, memory.strides, dtype, *facts), pointer, loan)


def part_of(whole: Array, part: Region) -> Array:
    """Returns the view that a region of an Array describes."""
    return whole._view(part.shape, part.strides, part.address - whole._address)


def conjugate_view(x: Array) -> Array:
    return x._view(x._shape, x._strides, conjugated=not x._form.conjugated)


def upload(source: NDArray[Any], dtype: DType, *beside: object) -> Array:
    """Copies to a new Array, which lies where any Arrays `beside` do. Fortran order is kept."""
    array = result_maker(source.shape, native(dtype), *beside, fortran=has_fortran_order(source))()
    copy(region_of(array), Region.of(source))
    return array


def has_fortran_order(x: NDArray[Any] | Array) -> bool:
    return x.ndim > 1 and is_fortran(x.shape, x.strides, x.dtype.itemsize)


def is_order_f(order: object, routine: str) -> bool:
    if order not in ("C", "F"):
        raise ValueError(f"{routine}: order is {order!r}, but must be 'C' or 'F'")
    return order == "F"


def region_of(x: NDArray[Any] | Array) -> Region:
    if isinstance(x, Array):
        return Region(x._address, x._shape, x._strides, x._dtype, x._owner, on_host=False)
    return Region.of(x)
