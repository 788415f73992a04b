"""The libraries that are timed, behind one interface.

Arguments are built once, so that a timed call costs about a microsecond of Python on either side.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from pyblasgpu._bench.operands import DeviceMemory, Operands, sample_result, spoil_result
from pyblasgpu._bench.oracle import Sample
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._core.context import synchronize
from pyblasgpu._core.library import DEFAULT_CONTEXT, BlasGpuError, check, ffi, lib

_OPS = {"N": lib.BLASGPU_NO_TRANS, "T": lib.BLASGPU_TRANS, "C": lib.BLASGPU_CONJ_TRANS}


class UnsupportedError(BlasGpuError):
    """The peer has no such product on this GPU, so the case is left out."""


class Job(NamedTuple):
    """One library, ready to make one call again and again."""

    start: Callable[[], object]
    wait: Callable[[], object]
    restore: Callable[[], object] = lambda: None  # puts back what the calls changed
    most_calls: int | None = None  # in a row, before their data must be restored


class Prepared(NamedTuple):
    job: Job
    sample: Callable[[Sample], Matrix]  # that part of the product


class Contender(Protocol):
    name: str
    version: str

    def prepare(self, product: Product, operands: Operands) -> Prepared: ...


class OnDevice(ABC):
    """A library whose operands are on the device. Its cases take turns in one C of its own."""

    _result: DeviceMemory | None = None

    def prepare(self, product: Product, operands: Operands) -> Prepared:
        size = product.batch * product.m * product.n * product.precision.itemsize
        if self._result is None or self._result.size < size:
            self._result = DeviceMemory(size)
        (a, b), c = operands.device, self._result
        spoil_result(product, c)
        start = self._bind(product, a.pointer, b.pointer, c.pointer)
        return Prepared(Job(start, synchronize), partial(sample_result, product, c))

    @abstractmethod
    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Callable[[], object]:
        """Returns a call that queues the product, and raises if it cannot."""


def scalar_pointers(product: Product) -> tuple[Any, Any]:
    """Returns alpha = 1 and beta = 0 in host memory."""
    alpha, beta = (ffi.from_buffer(np.full(1, x, product.precision.working)) for x in (1, 0))
    return alpha, beta


def gemm_arguments(
    product: Product, scalars: Sequence[Any], matrices: Sequence[Any], tag: Sequence[int] = ()
) -> list[Any]:
    """Lists the arguments from m on, as both libraries order them. `tag` follows each matrix."""
    batched = product.batch > 1
    a, b, c = (
        [matrix, *tag, leading, *([stride] if batched else [])]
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
        scalars = scalar_pointers(product) if product.precision.is_complex else (1.0, 0.0)
        call = partial(
            getattr(lib, f"blasgpu_{product.type}gemm{suffix}"),
            DEFAULT_CONTEXT,
            lib.BLASGPU_ROW_MAJOR if product.row_major else lib.BLASGPU_COL_MAJOR,
            *(_OPS[op] for op in product.ops),
            *gemm_arguments(product, scalars, (a, b, c)),
        )
        return lambda: check(call())


class NumPy:
    """The peer where there is no cuBLAS. It works on the host copies.

    Its time includes conjugating, and taking half types to float and back.
    """

    name = "NumPy"
    version = np.__version__

    def prepare(self, product: Product, operands: Operands) -> Prepared:
        precision, factors = product.precision, product.factors(*operands.host)
        sums = product.result(np.empty(product.batch * product.m * product.n, precision.working))
        c = sums

        def convert_and_multiply() -> None:
            nonlocal c
            c = precision.narrow(np.matmul(*product.values(*factors), out=sums))

        converts = precision.is_half or product.conjugate
        start = convert_and_multiply if converts else partial(np.matmul, *factors, out=c)
        return Prepared(Job(start, lambda: None), lambda sample: sample.of(c))
