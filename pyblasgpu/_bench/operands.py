"""The memory that the timed calls read and write."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np

from pyblasgpu._bench import data, families
from pyblasgpu._bench.foreign import ffi
from pyblasgpu._bench.oracle import Sample
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, lib

_RECIPES: dict[str, data.Recipe] = {**data.PLAIN, **families.FORMED, "gram": lambda a, b, _: (a, a)}


class DeviceMemory:
    """Bytes of any type, with a pointer for the C functions."""

    def __init__(self, size: int) -> None:
        self.size, pointer = size, ffi.new("void **")
        check(lib.blasgpu_malloc(DEFAULT_CONTEXT, pointer, size))
        self.pointer = ffi.gc(pointer[0], partial(lib.blasgpu_free, DEFAULT_CONTEXT))

    @classmethod
    def holding(cls, source: Matrix) -> "DeviceMemory":
        memory = cls(source.nbytes)
        memory.write(0, source)
        return memory

    def at(self, offset: int) -> Any:
        return self.pointer + int(offset)

    def write(self, index: int, source: Matrix) -> None:
        copy(self.at(index * source.itemsize), ffi.from_buffer(source), source.nbytes)

    def read(self, index: int, target: Matrix) -> Matrix:
        copy(ffi.from_buffer(target), self.at(index * target.itemsize), target.nbytes)
        return target

    def sample(self, product: Product, sample: Sample) -> Matrix:
        """Downloads only the sample's lines of C: all of it would take longer than the timing."""
        items, rows, columns = sample
        if not product.row_major:
            return self.sample(product.transposed(), Sample(items, columns, rows)).swapaxes(1, 2)
        line = np.empty(product.n, product.precision.stored)
        starts = (items[:, None] * product.m + rows) * product.n
        return np.array([[self.read(start, line)[columns] for start in item] for item in starts])


def copy(target: Any, source: Any, size: int) -> None:
    check(lib.blasgpu_copy(DEFAULT_CONTEXT, target, source, size))


class Operands:
    """Memory that starts with A and B, on the host and, once asked for, on the device.

    If they are one array on the host, they are one on the device too.
    """

    def __init__(self, a: Matrix, b: Matrix) -> None:
        self.host = a, b

    @classmethod
    def pool(cls, type_name: str, products: Iterable[Product]) -> "Operands":
        """Normal data for any of those in this type. Its values do not depend on its size."""
        own = [product for product in products if product.type == type_name]
        a, b = (max(x.batch * x.item_sizes[operand] for x in own) for operand in (0, 1))
        return cls(*data.normal_arrays(type_name, (a,), (b,)))

    def of_kind(self, kind: str, product: Product) -> "Operands":
        """Makes other data from a pool, with which it may share memory: do not write."""
        if kind == "normal":
            return self
        (a,), (b,) = product.factors(*self.host)
        return Operands(*_RECIPES[kind](a, b, np.random.default_rng(3)))

    @cached_property
    def device(self) -> tuple[DeviceMemory, DeviceMemory]:
        a, b = self.host
        first = DeviceMemory.holding(a)
        return first, first if b is a else DeviceMemory.holding(b)
