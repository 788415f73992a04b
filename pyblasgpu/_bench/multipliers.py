"""GEMM by blasgpu, cuBLAS and NumPy, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from pyblasgpu._bench.binding import Start, Values, bind_cublas, bind_ours
from pyblasgpu._bench.foreign import CuBlas
from pyblasgpu._bench.operands import DeviceMemory, Operands
from pyblasgpu._bench.oracle import Sample
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.timing import Job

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
    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Start: ...


def _gemm(product: Product, *matrices: Any) -> tuple[str, Values]:
    values = {**product._asdict(), "alpha": 1.0, "beta": 0.0, "count": product.batch}
    values["layout"] = "R" if product.row_major else "C"
    values["trans"], values["transb"] = tuple(product.ops)
    for name, pointer, leading, size in zip(
        "abc", matrices, product.leading_dimensions, product.item_sizes, strict=True
    ):
        values |= {name: pointer, "ld" + name: leading, "stride" + name: size}
    return product.type + ("gemm_strided_batched" if product.batch > 1 else "gemm"), values


class BlasGpu(OnDevice):
    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Start:
        return bind_ours(*_gemm(product, a, b, c))


class CuBlasGemm(OnDevice):
    def __init__(self, cublas: CuBlas) -> None:
        self._cublas = cublas

    def _bind(self, product: Product, a: Any, b: Any, c: Any) -> Start:
        if product.row_major:
            product, a, b = product.transposed(), b, a
        return bind_cublas(self._cublas, *_gemm(product, a, b, c), product.fast)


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
