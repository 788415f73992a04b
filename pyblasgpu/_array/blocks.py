"""Serves operands that the core cannot address, by converting a block of each at a time."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from pyblasgpu._core import transfer as _transfer
from pyblasgpu._core.descriptor import Descriptor, Product, core_can_read, core_can_write
from pyblasgpu._core.job import Job
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType, sum_type

_M, _N, _K, _COUNT = range(4)  # as in Product.sizes
_SIDES = {"a": (_M, _K), "b": (_K, _N), "c": (_M, _N), "d": (_M, _N)}
# Each cut of k costs a rounding and a pass over the result, so blocks are this much longer in k.
_DEPTH_PREFERENCE = 4


def unaddressable(product: Product) -> list[str]:
    """Names the operands that must be converted for the core."""
    inputs = {"a": product.a, "b": product.b, "c": product.c}
    names = [name for name, x in inputs.items() if x and not core_can_read(x, product.compute)]
    return names if core_can_write(product.d, product.compute) else [*names, "d"]


class Blocks:
    """How to cut up strided batches of one form, with a buffer for each converted operand."""

    def __init__(self, product: Product, converted: list[str]) -> None:
        self._block = _block_sizes(product, converted)
        holds_partial_sums = product.d.dtype == sum_type(product.compute)
        if self._block[_K] < product.sizes[_K] and not holds_partial_sums:
            converted = [*converted, "d"]
            self._block = _block_sizes(product, converted)
        lengths = zip(product.sizes, self._block, strict=True)
        self._starts = [range(0, size or 1, step) for size, step in lengths]
        self.cuts_matrices = any(len(self._starts[side]) > 1 for side in (_M, _N, _K))
        self._buffers = {
            name: _Buffer(_elements(product, name, self._block), _buffer_type(product, name))
            for name in converted
        }

    def run(self, job: Job, product: Product, is_output: bool) -> None:
        """Computes a product whose batch has one dimension."""
        rows, columns, depths, items = self._starts
        for item, row, column in itertools.product(items, rows, columns):
            corner = row, column, 0, item
            d = self._cut(product, "d", corner)
            sums = self._buffers["d"].shaped_like(d) if "d" in self._buffers else d
            beta, c = product.beta, product.c and self._read(product, "c", corner)
            last = product.epilogue and product.epilogue.from_corner(row, column)
            for depth in depths:
                corner = row, column, depth, item
                a, b = self._read(product, "a", corner), self._read(product, "b", corner)
                part = product._replace(
                    a=a, b=b, beta=beta, c=c, d=sums, epilogue=last if depth == depths[-1] else None
                )
                job.call(Descriptor(part), is_output and sums is d)
                beta, c = 1, sums
            if sums is not d:
                job.begin_writing()
                _transfer.copy(d, sums)

    def _cut(self, product: Product, name: str, corner: Sequence[int]) -> Region:
        part: Region = getattr(product, name)
        for dimension, axis in enumerate((_COUNT, *_SIDES[name])):
            part = part.cut(dimension, corner[axis], self._block[axis])
        return part

    def _read(self, product: Product, name: str, corner: Sequence[int]) -> Region:
        part = self._cut(product, name, corner)
        if name not in self._buffers:
            return part
        if not _is_shared(product, name):
            return self._buffers[name].copy_of(part)
        only = self._buffers[name].copy_of(part.cut(0, 0, 1))
        return only.view(part.shape, (0, *only.strides[1:]))


def _is_shared(product: Product, name: str) -> bool:
    """Whether an input is the same matrix in all items, and so is converted only once."""
    return name != "d" and getattr(product, name).strides[-3] == 0


def _buffer_type(product: Product, name: str) -> DType:
    return product.compute if name in "ab" else sum_type(product.compute)


def _elements(product: Product, name: str, block: list[int]) -> int:
    items = 1 if _is_shared(product, name) else block[_COUNT]
    return items * math.prod(block[side] for side in _SIDES[name])


def _block_sizes(product: Product, converted: list[str]) -> list[int]:
    """Halves the batch, and then sides, until the block of each converted operand fits."""
    block = [max(size, 1) for size in product.sizes]
    for name in converted:
        most = _transfer.BLOCK_BYTES // _buffer_type(product, name).itemsize
        while _elements(product, name, block) > most:
            axis = max(_SIDES[name], key=lambda i: block[i] / (_DEPTH_PREFERENCE if i == _K else 1))
            if block[_COUNT] > 1 and not _is_shared(product, name):
                axis = _COUNT
            block[axis] = -(-block[axis] // 2)
    return block


class _Buffer:
    """Host memory for one operand's block."""

    def __init__(self, elements: int, dtype: DType) -> None:
        self._memory = np.empty(elements, dtype)
        self._holds: tuple[int, Shape] | None = None

    def shaped_like(self, block: Region) -> Region:
        if abs(block.strides[1]) < abs(block.strides[2]):
            return self.shaped_like(block.with_matrices_transposed()).with_matrices_transposed()
        return Region.of(self._memory[: math.prod(block.shape)].reshape(block.shape))

    def copy_of(self, block: Region) -> Region:
        converted = self.shaped_like(block)
        if self._holds != (block.address, block.shape):
            _transfer.copy(converted, block)
            self._holds = block.address, block.shape
        return converted
