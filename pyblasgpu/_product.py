"""Runs a product of any regions as calls that the core can take.

A batch goes a matrix at a time. What the core cannot address is converted a block at a time.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyblasgpu import _transfer
from pyblasgpu._descriptor import Descriptor, core_can_read, core_can_write
from pyblasgpu._job import Job, work_of
from pyblasgpu._library import DEFAULT_CONTEXT, lib
from pyblasgpu._region import Region
from pyblasgpu._strides import Shape, Strides, is_nested

_M, _N, _K = range(3)
_AXES = {"a": (_M, _K), "b": (_K, _N), "c": (_M, _N), "d": (_M, _N)}
# Each cut of k costs a rounding and a pass over the result, so blocks are this much longer in k.
_DEPTH_PREFERENCE = 4
_FLOAT32 = np.dtype(np.float32)


class Product(NamedTuple):
    """d = alpha a b + beta c. Any dimensions before the last two are a batch, the same in all.

    `c` is None if beta is 0, as it must be in a batch. Else it is `d`, or lies apart from it.
    """

    alpha: float
    a: Region
    b: Region
    beta: float
    c: Region | None
    d: Region

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.a.shape[-2], self.b.shape[-1], self.a.shape[-1]


def multiply(routine: str, output: str | None, product: Product) -> None:
    """Computes a product. `output` is the caller's name for `d`, or None if that is a new array."""
    if product.alpha == 0 or 0 in product.d.shape:  # nothing may be read, so nothing is converted
        product = product._replace(a=product.a.cut(-1, 0, 0), b=product.b.cut(-2, 0, 0))
    job = Job(routine, output, math.prod(product.d.shape[:-2]) * work_of(*product.sizes))
    job.run(_run_batch, job, product, True)


def _run_batch(job: Job, product: Product, is_output: bool) -> None:
    a, b, d = product.a, product.b, product.d
    batch = d.shape[:-2]
    if 0 in batch:
        return
    if math.prod(batch) > 1 and (_meets_another_result(a, d) or _meets_another_result(b, d)):
        _run_through_temporary(job, product)
        return

    offsets = _offsets(batch, a.strides, b.strides, d.strides)
    if _unaddressable(product):
        for a_offset, b_offset, d_offset in offsets:
            matrices = _matrix(a, a_offset), _matrix(b, b_offset), _matrix(d, d_offset)
            item = product._replace(a=matrices[0], b=matrices[1], d=matrices[2])
            _run_in_blocks(job, item, is_output)
    else:
        descriptor = Descriptor(*product)
        for a_offset, b_offset, d_offset in offsets:
            if batch:
                descriptor.move_to(a.address + a_offset, b.address + b_offset, d.address + d_offset)
            _call(job, descriptor, is_output)


def _call(job: Job, descriptor: Descriptor, writes_output: bool) -> None:
    arguments = DEFAULT_CONTEXT, descriptor.pointer
    job.call(lib.blasgpu_gemm_ex, arguments, descriptor.sizes, writes_output)


def _offsets(batch: Shape, a: Strides, b: Strides, d: Strides) -> Iterator[tuple[int, int, int]]:
    """Gives the offsets of each item's three matrices, in C order."""
    if not batch:
        yield 0, 0, 0
        return
    axis = len(batch) - 1
    for a_start, b_start, d_start in _offsets(batch[:axis], a, b, d):
        for i in range(batch[axis]):
            yield a_start + i * a[axis], b_start + i * b[axis], d_start + i * d[axis]


def _matrix(stack: Region, offset: int = 0) -> Region:
    return stack.view(stack.shape[-2:], stack.strides[-2:], offset)


def _meets_another_result(x: Region, d: Region) -> bool:
    """Whether one item's result may overwrite another's input. The core minds each item's own."""
    if not x.may_overlap(d) or (x.address == d.address and x.lies_like(d)):
        return False
    batch = d.shape[:-2]
    if any(n > 1 and s != t for n, s, t in zip(batch, x.strides, d.strides, strict=False)):
        return True
    ends = _matrix(x).span() + _matrix(d).span()
    return not is_nested(batch, d.strides[:-2], max(ends) - min(ends))


def _run_through_temporary(job: Job, product: Product) -> None:
    result = Region.of(np.empty(product.d.shape, _FLOAT32))
    _run_batch(job, product._replace(d=result), is_output=False)
    job.begin_writing()
    _transfer.copy(product.d, result)


def _unaddressable(product: Product) -> list[str]:
    """Names the operands that must be converted for the core."""
    inputs = {"a": product.a, "b": product.b, "c": product.c}
    names = [name for name, x in inputs.items() if x and not core_can_read(x)]
    return names if core_can_write(product.d) else [*names, "d"]


def _block_sizes(sizes: tuple[int, int, int], converted: list[str]) -> list[int]:
    """Halves sides until the block of each converted operand fits."""
    block = [max(size, 1) for size in sizes]
    for name in converted:
        rows, columns = _AXES[name]
        while block[rows] * block[columns] * _FLOAT32.itemsize > _transfer.BLOCK_BYTES:
            axis = max(
                rows, columns, key=lambda i: block[i] / (_DEPTH_PREFERENCE if i == _K else 1)
            )
            block[axis] = -(-block[axis] // 2)
    return block


class _Buffer:
    """Host memory for one operand's block, as float32."""

    def __init__(self, elements: int) -> None:
        self._memory = np.empty(elements, _FLOAT32)
        self._holds: tuple[int, Shape] | None = None

    def shaped_like(self, block: Region) -> Region:
        by_columns = abs(block.strides[0]) < abs(block.strides[1])
        array = np.ndarray(block.shape, _FLOAT32, self._memory, order="F" if by_columns else "C")
        return Region.of(array)

    def copy_of(self, block: Region) -> Region:
        converted = self.shaped_like(block)
        if self._holds != (block.address, block.shape):
            _transfer.copy(converted, block)
            self._holds = block.address, block.shape
        return converted


def _run_in_blocks(job: Job, product: Product, is_output: bool) -> None:
    converted = _unaddressable(product)
    block = _block_sizes(product.sizes, converted)
    starts = [range(0, size or 1, step) for size, step in zip(product.sizes, block, strict=True)]
    is_cut = any(len(axis) > 1 for axis in starts)
    if is_cut and (product.a.may_overlap(product.d) or product.b.may_overlap(product.d)):
        _run_through_temporary(job, product)
        return
    buffers = {name: _Buffer(math.prod(block[i] for i in _AXES[name])) for name in converted}

    def cut(name: str, corner: tuple[int, int, int]) -> Region:
        rows, columns = _AXES[name]
        whole: Region = getattr(product, name)
        return whole.cut(0, corner[rows], block[rows]).cut(1, corner[columns], block[columns])

    def read(name: str, corner: tuple[int, int, int]) -> Region:
        part = cut(name, corner)
        return buffers[name].copy_of(part) if name in buffers else part

    for row, column in itertools.product(starts[_M], starts[_N]):
        d = cut("d", (row, column, 0))
        sums = buffers["d"].shaped_like(d) if "d" in buffers else d
        beta, c = product.beta, product.c and read("c", (row, column, 0))
        for depth in starts[_K]:
            a, b = read("a", (row, column, depth)), read("b", (row, column, depth))
            _call(job, Descriptor(product.alpha, a, b, beta, c, sums), is_output and sums is d)
            beta, c = 1, sums
        if sums is not d:
            job.begin_writing()
            _transfer.copy(d, sums)
