"""The memory that the timed products read and write."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from pyblasgpu._bench import data, families
from pyblasgpu._bench.oracle import Sample
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, ffi, lib
from pyblasgpu._core.memory import allocate

_WHOLE_ITEM_BYTES = 1 << 20  # up to here, one download is faster than one for each line

_RECIPES: dict[str, data.Recipe] = {
    **data.ORDINARY,
    **data.HARD,
    **families.FORMED,
    "gram": lambda a, b, _: (a, a),
}


class DeviceMemory:
    """Bytes of any type, for `Array` holds only NumPy's."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.pointer = allocate(lib.blasgpu_malloc, (size,), np.dtype(np.uint8))

    @classmethod
    def holding(cls, source: Matrix) -> "DeviceMemory":
        memory = cls(source.nbytes)
        memory.write(0, source)
        return memory

    def write(self, index: int, source: Matrix) -> None:
        copy(self._at(index, source), ffi.from_buffer(source), source.nbytes)

    def read(self, index: int, target: Matrix) -> Matrix:
        copy(ffi.from_buffer(target), self._at(index, target), target.nbytes)
        return target

    def _at(self, index: int, like: Matrix) -> Any:
        return ffi.cast("char *", self.pointer) + int(index) * like.itemsize


def copy(target: Any, source: Any, size: int) -> None:
    check(lib.blasgpu_copy(DEFAULT_CONTEXT, target, source, size))


class Operands:
    """Memory that starts with A and B, on the host and, once asked for, on the device.

    If they are one array on the host, they are one on the device too.
    """

    def __init__(self, a: Matrix, b: Matrix) -> None:
        self.host = a, b

    @cached_property
    def device(self) -> tuple[DeviceMemory, DeviceMemory]:
        a, b = self.host
        first = DeviceMemory.holding(a)
        return first, first if b is a else DeviceMemory.holding(b)


class OperandSource:
    """Serves operands from a seeded pool for each type, which takes longer than the GEMMs to make.

    Its values do not depend on its size.
    """

    def __init__(self) -> None:
        self._sizes: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        self._pools: dict[str, Operands] = {}

    def expect(self, products: Iterable[Product]) -> None:
        """Makes room for later products, so that each pool is drawn and uploaded once."""
        for product in products:
            sizes = self._sizes[product.type]
            for operand, item_size in enumerate(product.item_sizes[:2]):
                if sizes[operand] < product.batch * item_size:
                    sizes[operand] = product.batch * item_size
                    self._pools.pop(product.type, None)

    def operands(self, product: Product, kind: str) -> Operands:
        """They may share memory with earlier ones: do not write."""
        self.expect([product])
        if product.type not in self._pools:
            shapes = ((size,) for size in self._sizes[product.type])
            self._pools[product.type] = Operands(*data.normal_arrays(product.type, *shapes))
        pool = self._pools[product.type]
        if kind == "normal":
            return pool
        (a,), (b,) = product.factors(*pool.host)
        return Operands(*_RECIPES[kind](a, b, np.random.default_rng(3)))


def spoil_result(product: Product, c: DeviceMemory) -> None:
    """Puts NaN at both ends of C, so that what an earlier case left there cannot pass."""
    precision = product.precision
    nan = precision.narrow(np.full(1, np.nan, precision.working))
    for index in (0, product.batch * product.m * product.n - 1):
        c.write(index, nan)


def sample_result(product: Product, c: DeviceMemory, sample: Sample) -> Matrix:
    """Downloads little more than is needed: all of C would take longer than the timing."""
    items, rows, columns = sample
    if not product.row_major:
        return sample_result(product.transposed(), c, Sample(items, columns, rows)).swapaxes(1, 2)
    m, n, precision = product.m, product.n, product.precision
    if m * n * precision.itemsize <= _WHOLE_ITEM_BYTES:
        whole = np.empty((m, n), precision.stored)
        return np.array([c.read(item * m * n, whole)[np.ix_(rows, columns)] for item in items])
    line = np.empty(n, precision.stored)
    return np.array(
        [[c.read((item * m + row) * n, line)[columns] for row in rows] for item in items]
    )
