"""GEMM by blasgpu, cuBLAS and NumPy, behind one interface.

Arguments are built once, so that a timed call costs about a microsecond of Python on either side.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from pyblasgpu._bench.foreign import CuBlas, UnavailableError, ffi
from pyblasgpu._bench.operands import DeviceMemory, Operands
from pyblasgpu._bench.oracle import Sample
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.timing import Job
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, lib

_OPS = {"N": lib.BLASGPU_NO_TRANS, "T": lib.BLASGPU_TRANS, "C": lib.BLASGPU_CONJ_TRANS}
_CUBLAS_OPS = {"N": 0, "T": 1, "C": 2}
_CUDA_DATA_TYPES = {"s": 0, "c": 4, "h": 2, "bf16": 14}
_COMPUTE_32F, _COMPUTE_32F_FAST_TF32 = 68, 77
_GEMM_DEFAULT = -1

Prepared: TypeAlias = tuple[Job, Callable[[Sample], Matrix]]  # the second reads a part of C


class OnDevice(ABC):
    """A library whose operands are on the device. Its cases take turns in one C of its own."""

    _result: DeviceMemory | None = None

    def prepare(self, product: Product, operands: Operands) -> Prepared:
        precision, elements = product.precision, product.batch * product.m * product.n
        if self._result is None or self._result.size < elements * precision.itemsize:
            self._result = DeviceMemory(elements * precision.itemsize)
        (a, b), c = operands.device, self._result
        for index in (0, elements - 1):  # so that what an earlier case left there cannot pass
            c.write(index, precision.narrow(np.full(1, np.nan, precision.working)))
        return Job(self._bind(product, a.pointer, b.pointer, c.pointer)), partial(c.sample, product)

    @abstractmethod
    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Callable[[], object]:
        """Returns a call that queues the product, and raises if it cannot."""


def _one_and_zero(product: Product) -> list[Any]:
    return [ffi.from_buffer(np.full(1, x, product.precision.working)) for x in (1, 0)]


def _arguments(
    product: Product, scalars: Sequence[Any], matrices: Sequence[Any], tag: Sequence[int] = ()
) -> list[Any]:
    """Lists the arguments from m on, as both libraries order them. `tag` follows each matrix."""
    batched = product.batch > 1
    a, b, c = (
        [matrix, *tag, leading, *([ffi.cast("int64_t", stride)] if batched else [])]
        for matrix, leading, stride in zip(
            matrices, product.leading_dimensions, product.item_sizes, strict=True
        )
    )
    alpha, beta = scalars
    count = [product.batch] if batched else []
    return [product.m, product.n, product.k, alpha, *a, *b, beta, *c, *count]


class BlasGpu(OnDevice):
    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Callable[[], object]:
        suffix = "_strided_batched" if product.batch > 1 else ""
        scalars = _one_and_zero(product) if product.precision.is_complex else (1.0, 0.0)
        call = partial(
            getattr(lib, f"blasgpu_{product.type}gemm{suffix}"),
            DEFAULT_CONTEXT,
            lib.BLASGPU_ROW_MAJOR if product.row_major else lib.BLASGPU_COL_MAJOR,
            *(_OPS[op] for op in product.ops),
            *_arguments(product, scalars, (a, b, c)),
        )
        return lambda: check(call())


class CuBlasGemm(OnDevice):
    def __init__(self, cublas: CuBlas) -> None:
        self._cublas = cublas

    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Callable[[], object]:
        if product.row_major:  # cuBLAS knows only column-major storage
            product, a, b = product.transposed(), b, a
        name, tag, methods = _cublas_routine(product)
        ops = (_CUBLAS_OPS[op] for op in product.ops)
        arguments = _arguments(product, _one_and_zero(product), (a, b, c), tag)
        return self._cublas.bind(name, self._cublas.handle, *ops, *arguments, *methods)


def _cublas_routine(product: Product) -> tuple[str, list[int], list[int]]:
    """Returns a function's name, the argument that follows each matrix, and its last ones."""
    plain = f"cublas{product.type.upper()}gemm"
    if not product.fast and not product.precision.is_half:
        return plain + ("StridedBatched" if product.batch > 1 else "_v2"), [], []
    if product.batch > 1:
        raise UnavailableError("batches are compared in s, d, c and z, and not under fast")
    if product.type not in _CUDA_DATA_TYPES:
        return plain + ("3m" if product.type == "z" else "_v2"), [], []
    compute = _COMPUTE_32F if product.precision.is_half else _COMPUTE_32F_FAST_TF32
    return "cublasGemmEx", [_CUDA_DATA_TYPES[product.type]], [compute, _GEMM_DEFAULT]


class NumPy:
    """Works on the host copies. Its time includes conjugating, and converting half types."""

    def prepare(self, product: Product, operands: Operands) -> Prepared:
        precision, factors = product.precision, product.factors(*operands.host)
        sums = product.result(np.empty(product.batch * product.m * product.n, precision.working))
        c = sums

        def convert_and_multiply() -> None:
            nonlocal c
            c = precision.narrow(np.matmul(*product.values(*factors), out=sums))

        converts = precision.is_half or product.conjugate
        start = convert_and_multiply if converts else partial(np.matmul, *factors, out=c)
        return Job(start, wait=lambda: None), lambda sample: sample.of(c)
