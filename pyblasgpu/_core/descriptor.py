"""Describes regions to `blasgpu_gemm_ex`, which reads and writes them where they lie."""

import math
from typing import Any, NamedTuple

from pyblasgpu._core.library import ffi, lib, quick_ffi
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import blas_layout, has_whole_steps, is_nested
from pyblasgpu._core.types import DType, can_hold, core_type, part_size, sum_type

_DESCRIPTOR = ffi.typeof("blasgpu_gemm_desc *")
_DESCRIPTOR_SIZE = ffi.sizeof(_DESCRIPTOR.item)
_POINTER, _STRIDES = map(ffi.typeof, ("void *", "int64_t[2]"))
# Two complex numbers, by the size of a part. A real routine reads only the first part of each.
_SCALARS = {4: ffi.typeof("float[4]"), 8: ffi.typeof("double[4]")}
_FIELDS = {x: (f"{x}_type", f"ld{x}", f"{x}_strides", f"{x}_batch_stride") for x in "abcd"}
_cast, _new = quick_ffi.cast, quick_ffi.new

Layout = tuple[bool, int]  # whether it is row-major, and the leading dimension


class Epilogue(NamedTuple):
    """What is done to each matrix of the result before it is rounded."""

    bias: Region | None  # a packed vector in the type of the sums
    per_row: bool  # whether it has a value for each row, or else for each column
    relu: bool

    def from_corner(self, row: int, column: int) -> "Epilogue":
        """The epilogue of a block of the result."""
        start = row if self.per_row else column
        return self._replace(bias=self.bias and self.bias.cut(0, start, self.bias.shape[0]))


class Product(NamedTuple):
    """d = alpha a b + beta c. Any dimensions before the last two are a batch, the same in all.

    `c` is None if beta is 0, as it must be in a batch. Else it is `d`, or lies apart from it.
    """

    compute: DType
    a: Region
    b: Region
    d: Region
    alpha: complex = 1
    beta: complex = 0
    c: Region | None = None
    conjugated: str = ""  # names those of "a" and "b" whose conjugates are meant
    epilogue: Epilogue | None = None

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        """m, n, k, and the length of the batch's last dimension."""
        count, m, n = self.d.shape[-3:]
        return m, n, self.a.shape[-1], count

    @property
    def work(self) -> int:
        return _work(math.prod(self.d.shape), self.a.shape[-1])


def _work(results: int, k: int) -> int:
    """A measure for progress. It adds up over parts, and is never 0."""
    return (results or 1) * (k or 1)


def core_can_read(x: Region, compute: DType) -> bool:
    """Whether the core takes `x` as an input."""
    return 0 in x.shape or (_is_addressable(x) and (compute.kind == "c" or x.dtype.kind != "c"))


def core_can_write(x: Region, compute: DType) -> bool:
    if 0 in x.shape:
        return True
    nested = is_nested(x.shape[-3:], x.strides[-3:], x.dtype.itemsize)
    return nested and can_hold(x.dtype, compute) and _is_addressable(x)


def _is_addressable(x: Region) -> bool:
    if core_type(x.dtype) is None or (not x.on_host and x.address % part_size(x.dtype)):
        return False
    return has_whole_steps(x.shape, x.strides, x.dtype.itemsize)


class Descriptor:
    """One call of the core: a strided batch, from the last three dimensions of each region."""

    __slots__ = ("_scalar_type", "_scalars", "_strides", "is_short", "pointer", "work")

    def __init__(self, product: Product) -> None:
        desc = self._begin(product.compute, *product.sizes)
        if product.alpha != 1 or product.beta != 0:
            self.set_scalars(product.alpha, product.beta)
        self._describe_all(product)
        self.move_to(product.a.address, product.b.address, product.d.address)
        if product.c:
            desc.c = _cast(_POINTER, product.c.address)
        if product.epilogue:
            self._describe_epilogue(product.epilogue)

    @classmethod
    def of_plain_matrices(
        cls, dtype: DType, m: int, n: int, k: int, a: Layout, b: Layout
    ) -> "Descriptor":
        """What `Descriptor` would make of two matrices and a new result, but for the addresses."""
        self = cls.__new__(cls)
        desc = self._begin(dtype, m, n, k, 1)
        desc.a_type = desc.b_type = desc.d_type = desc.compute_type
        desc.layout = lib.BLASGPU_ROW_MAJOR
        desc.transa = lib.BLASGPU_NO_TRANS if a[0] else lib.BLASGPU_TRANS
        desc.transb = lib.BLASGPU_NO_TRANS if b[0] else lib.BLASGPU_TRANS
        desc.lda, desc.ldb = a[1], b[1]
        return self

    def _begin(self, compute: DType, m: int, n: int, k: int, count: int) -> Any:
        self.pointer = desc = _new(_DESCRIPTOR)
        desc.size, desc.compute_type = _DESCRIPTOR_SIZE, core_type(compute)
        desc.m, desc.n, desc.k, desc.batch_count = m, n, k, count
        self.work = _work(count * m * n, k)
        sums = sum_type(compute)
        cost = sums.itemsize // 4 * (2 if sums.kind == "c" else 1)
        # Whether it ends too soon to be worth stopping. A thin product is bound by its memory.
        self.is_short = cost * count * (m + 32) * (n + 32) * (k + 32) < 2**31
        # A pointer in a struct does not keep its target alive, so attributes do.
        self._strides: list[Any] = []
        self._scalar_type = _SCALARS[part_size(sums)]
        return desc

    def set_scalars(self, alpha: complex, beta: complex) -> None:
        scalars = _new(self._scalar_type, (alpha.real, alpha.imag, beta.real, beta.imag))
        self._scalars, self.pointer.alpha, self.pointer.beta = scalars, scalars, scalars + 2

    def move_to(self, a: int, b: int, d: int) -> None:
        """Points at other matrices of the same form."""
        desc = self.pointer
        desc.a, desc.b, desc.d = _cast(_POINTER, a), _cast(_POINTER, b), _cast(_POINTER, d)

    def _describe_epilogue(self, epilogue: Epilogue) -> None:
        desc = self.pointer
        if epilogue.bias:
            desc.bias = _cast(_POINTER, epilogue.bias.address)
        if epilogue.per_row:
            desc.bias_kind = lib.BLASGPU_BIAS_PER_ROW
        if epilogue.relu:
            desc.activation = lib.BLASGPU_ACTIVATION_RELU

    def _describe_all(self, product: Product) -> None:
        """Prefers leading dimensions: the core must ask CUDA where an array of strides lies."""
        desc, d = self.pointer, product.d
        # The output sets the layout, and an input that is stored the other way is transposed.
        row_major, ldd = _layout(d)
        desc.layout = lib.BLASGPU_ROW_MAJOR if row_major else lib.BLASGPU_COL_MAJOR
        self._describe("d", d, ldd)
        if product.c:
            by_rows, ldc = _layout(product.c)
            self._describe("c", product.c, ldc if by_rows == row_major else 0)
        elif core_can_read(d, product.compute):  # so that a later call may update d
            self._describe("c", d, ldd)
        for name, x in (("a", product.a), ("b", product.b)):
            if name in product.conjugated:  # which the core offers only with a transpose
                setattr(desc, "trans" + name, lib.BLASGPU_CONJ_TRANS)
                self._describe(name, x.with_matrices_transposed(), 0)
                continue
            by_rows, ld = _layout(x)
            if ld and by_rows != row_major:
                setattr(desc, "trans" + name, lib.BLASGPU_TRANS)
            self._describe(name, x, ld)

    def _describe(self, name: str, x: Region, ld: int) -> None:
        desc, itemsize = self.pointer, x.dtype.itemsize
        type_field, ld_field, strides_field, batch_field = _FIELDS[name]
        if 0 in x.shape:  # then it may have a type that the core would refuse
            setattr(desc, type_field, desc.compute_type)
            return
        setattr(desc, type_field, core_type(x.dtype))
        if x.shape[-3] > 1:
            setattr(desc, batch_field, x.strides[-3] // itemsize)
        if ld:
            setattr(desc, ld_field, ld)
        else:
            self._strides.append(_new(_STRIDES, [step // itemsize for step in x.strides[-2:]]))
            setattr(desc, strides_field, self._strides[-1])


def _layout(x: Region) -> Layout:
    """The leading dimension is 0 where only strides describe the matrices."""
    shape, strides = x.shape, x.strides
    layout = blas_layout(shape[-2], shape[-1], strides[-2], strides[-1], x.dtype.itemsize)
    return layout or (True, 0)
