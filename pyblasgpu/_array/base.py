"""What an Array is, and how one is made.

The modules that compute know only this base class, so that Array itself can stand above them. They
give a result the class of an operand, or else are told the `kind` to make.
"""

import functools
import math
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.form import Form, form_of, packed_form
from pyblasgpu._core.memory import address_of, device_at, name_of_place, pointer_to, size_in_bytes
from pyblasgpu._core.pool import DEFAULT_PLACE, take_block
from pyblasgpu._core.recording import note_use, recordings
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import Shape, Strides, c_strides, is_fortran
from pyblasgpu._core.types import DType, part_size
from pyblasgpu._core.warning import pass_on_warnings
from pyblasgpu._interop.loan import Loan

Kind = TypeVar("Kind", bound="ArrayBase")
_new_object = object.__new__


class ArrayBase:
    __slots__ = ("__weakref__", "_form", "_owner", "_pointer")

    _form: Form
    _pointer: Any  # to the first element, for cffi
    _owner: Any  # keeps the memory alive: a block of the pool, or a Loan

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each dimension."""
        return self._form.shape

    @property
    def strides(self) -> tuple[int, ...]:
        """The step along each dimension, in bytes."""
        return self._form.strides

    @property
    def dtype(self) -> DType:
        """The type of the elements. Without ml_dtypes, bfloat16 is a record of its 16 bits."""
        return self._form.dtype

    @property
    def ndim(self) -> int:
        """The number of dimensions."""
        return len(self._form.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self._form.shape)

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self._form.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes of all the elements."""
        return self._form.nbytes

    @property
    def device(self) -> str:
        """Where the memory is: "cpu", or a GPU such as "cuda:0"."""
        return name_of_place(self._form.device)

    @property
    def _address(self) -> int:
        return address_of(self._pointer)

    def _view(
        self: Kind,
        shape: Shape,
        strides: Strides,
        offset: int = 0,
        dtype: DType | None = None,
        conjugated: bool | None = None,
        writable: bool = True,
    ) -> Kind:
        whole, pointer = self._form, self._pointer + offset
        dtype = whole.dtype if dtype is None else dtype
        conjugated = dtype.kind == "c" and (whole.conjugated if conjugated is None else conjugated)
        size = part_size(dtype)
        aligned = whole.aligned if offset % size == 0 else address_of(pointer) % size == 0
        facts = whole.device, whole.writable and writable, whole.other_stream, aligned, conjugated
        return _wrap(type(self), form_of(shape, strides, dtype, *facts), pointer, self._owner)


Operand: TypeAlias = NDArray[Any] | ArrayBase


def _wrap(kind: type[Kind], form: Form, pointer: Any, owner: object) -> Kind:
    array = _new_object(kind)
    array._form, array._pointer, array._owner = form, pointer, owner
    return array


@functools.lru_cache(1024)
def array_maker(
    kind: type[ArrayBase], shape: Shape, dtype: DType, device: int, fortran: bool
) -> Callable[[], Any]:
    """Returns a function that allocates such arrays. This is the quickest way."""
    form = packed_form(shape, dtype, device, fortran)

    def make() -> ArrayBase:
        array = _new_object(kind)
        array._form = form
        array._pointer = array._owner = take_block(form.nbytes, device)
        return array

    return make


def allocate(
    kind: type[Kind], shape: Shape, dtype: DType, fortran: bool = False, place: int = DEFAULT_PLACE
) -> Kind:
    """Allocates an array, by default where the settings say."""
    block = take_block(size_in_bytes(shape, dtype), place)
    pass_on_warnings()
    return _wrap(kind, packed_form(shape, dtype, device_at(block), fortran), block, block)


def maker(
    shape: Shape, dtype: DType, *operands: object, fortran: bool = False
) -> Callable[[], Any]:
    """Returns a function that allocates a result: beside the Arrays, or else as an ndarray."""
    arrays = [x for x in operands if isinstance(x, ArrayBase)]
    if not arrays:
        return functools.partial(np.empty, shape, dtype, *["F"] * fortran)
    kind: type = type(arrays[0])
    devices = [x._form.device for x in arrays if x._pointer]
    if not devices:  # as another library's empty arrays have no place
        return functools.partial(allocate, kind, shape, dtype, fortran)
    return array_maker(kind, shape, dtype, max(devices), fortran)


def borrow(kind: type[Kind], memory: Region, writable: bool, loan: Loan) -> Kind:
    """Returns an Array over another library's memory, ordered after the work queued on it."""
    pointer, dtype = pointer_to(memory.address), memory.dtype
    aligned = memory.address % (part_size(dtype) or 1) == 0
    device = device_at(pointer) if loan.device is None else loan.device
    facts = device, writable, loan.begin(), aligned, False
    return _wrap(kind, form_of(memory.shape, memory.strides, dtype, *facts), pointer, loan)


def finish_with(*operands: object) -> None:
    """Follows every call of the core on Arrays.

    It orders our work before what their owners do on other streams, and tells a capture of them.
    """
    if recordings:
        note_uses(*operands)
    for x in operands:
        if isinstance(x, ArrayBase) and x._form.other_stream:
            x._owner.hand_back()


def note_uses(*operands: object) -> None:
    for x in operands:
        if isinstance(x, ArrayBase):
            note_use(x._owner)


def conjugate_view(x: Kind) -> Kind:
    return x._view(x.shape, x.strides, conjugated=not x._form.conjugated)


def has_fortran_order(x: Operand) -> bool:
    return x.ndim > 1 and is_fortran(x.shape, x.strides, x.dtype.itemsize)


def is_packed_by_columns(x: Operand) -> bool:
    if x.strides == (x.dtype.itemsize,):  # the usual case, found quickly
        return True
    packed = c_strides(x.shape[::-1], x.dtype.itemsize)[::-1]
    steps = zip(x.shape, x.strides, packed, strict=True)
    return 0 in x.shape or all(length == 1 or ours == usual for length, ours, usual in steps)


def is_writable(x: Operand) -> bool:
    if isinstance(x, ArrayBase):
        return x._form.writable and not x._form.conjugated
    return x.flags.writeable


def region_of(x: Operand) -> Region:
    if not isinstance(x, ArrayBase):
        return Region.of(x)
    form = x._form
    return Region(
        x._address, form.shape, form.strides, form.dtype, x._owner, False, form.conjugated
    )
