"""A product of regions, and the way to the core for one that its views cannot describe."""

import functools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyblasgpu._core import transfer
from pyblasgpu._core.calls import Call, matmul_call
from pyblasgpu._core.job import Job
from pyblasgpu._core.library import ffi
from pyblasgpu._core.region import Region
from pyblasgpu._core.types import DType, is_integral, part_size, sum_type
from pyblasgpu._core.usable import core_can_read, core_can_write, host_array_like, host_copy

# By the size of a part. A real product reads only the first.
_SCALARS = {4: ffi.typeof("float[2]"), 8: ffi.typeof("double[2]")}
# Each cut of k costs a rounding and a pass over the result, so blocks are this much longer in k.
_DEPTH_PREFERENCE = 4


@dataclass(slots=True)
class Product:
    """d = alpha a b + beta c + bias, with the shapes of `blasgpu_matmul`.

    A scalar is a number, or a pointer to one. `c` is None if beta is 0. Else it is `d`, or lies
    apart from it. The core must be able to read the bias.
    """

    compute: DType
    a: Region
    b: Region
    d: Region
    alpha: Any = 1
    beta: Any = 0
    c: Region | None = None
    bias: Region | None = None
    relu: bool = False
    is_gemm: bool = True  # whatever its shape, since only that reports its progress

    @property
    def work(self) -> int:
        """A measure for progress. It adds up over parts, and is never 0."""
        return (math.prod(self.d.shape) or 1) * (self.a.shape[-1] or 1)

    @property
    def is_short(self) -> bool:
        """Whether it ends too soon to be worth stopping. A thin product is bound by its memory."""
        a, b = self.a.shape, self.b.shape
        m, n = a[-2] if len(a) > 1 else 1, b[-1] if len(b) > 1 else 1
        count, sums = math.prod(self.d.shape) // (m * n or 1), sum_type(self.compute)
        cost = sums.itemsize // 4 * (2 if sums.kind == "c" else 1)
        return cost * count * (m + 32) * (n + 32) * (a[-1] + 32) < 2**31

    def as_matrices(self) -> "Product":
        """Gives a vector the side of length 1 that it lacks."""
        p = self
        if len(self.b.shape) == 1:
            p = p.changed(lambda x: x.with_new_axis(-1), "b", "d", "c", "bias")
        if len(self.a.shape) == 1:
            p = p.changed(lambda x: x.with_new_axis(-2), "a", "d", "c", "bias")
        return p

    def changed(self, change: Any, *names: str) -> "Product":
        """Applies a function to those of the named regions that are there."""
        return replace(self, **{name: change(x) for name in names if (x := getattr(self, name))})

    def unusable_inputs(self) -> list[str]:
        inputs = {"a": self.a, "b": self.b, "c": self.c}
        return [name for name, x in inputs.items() if x and not core_can_read(x, self.compute)]

    def has_usable_output(self) -> bool:
        return core_can_write(self.d) and not is_integral(self.d.dtype)

    def is_usable(self) -> bool:
        return self.has_usable_output() and not self.unusable_inputs()

    def describe(self) -> Call:
        alpha, beta, c = self.alpha, self.beta, None if self.c is self.d else self.c
        parts = _SCALARS[part_size(sum_type(self.compute))]
        scalars = [
            ffi.new(parts, (x.real, x.imag)) if isinstance(x, int | float | complex) else x
            for x in ((alpha, beta) if alpha != 1 or beta != 0 else ())
        ]
        rest = scalars, c, self.bias, self.relu, self.is_gemm
        return matmul_call(self.compute, self.a, self.b, self.d, *rest)


def multiply(routine: str, output: str | None, product: Product) -> None:
    """Computes it in a float type. `output` is the caller's name for `d`, unless that is new."""
    job = Job(routine, output, product.work)
    job.run(multiply_in, job, product, True)


def multiply_in(job: Job, p: Product, is_output: bool) -> None:
    """Converts what the core cannot take on the host, and if possible a block at a time."""
    if p.is_usable():
        return _call(job, p, is_output)
    if 0 in p.d.shape:  # so the factors need no converting
        nothing = Region.of(np.empty((0, 0), p.compute))
        return _call(job, Product(p.compute, nothing, nothing, nothing), is_output)
    p = p.as_matrices()
    # The core makes such a result exactly symmetric, but only if it is given the whole product.
    is_symmetric = p.d.shape[-1] > 1 and not (p.c or p.bias) and p.a.is_transpose_of(p.b)
    if is_symmetric and "a" in p.unusable_inputs():
        a = host_copy(p.a, p.compute)
        b = replace(a.with_matrices_transposed(), conjugated=p.b.conjugated)
        multiply_in(job, replace(p, a=a, b=b), is_output)
    elif is_symmetric or p.a.may_overlap(p.d) or p.b.may_overlap(p.d):
        _through_temporary(job, p)
    else:
        _in_blocks(job, p, is_output)


def _call(job: Job, p: Product, is_output: bool) -> None:
    verb, arguments, *_memory = p.describe()
    job.call(functools.partial(verb, *arguments), p.work, p.is_short, is_output)


def _through_temporary(job: Job, p: Product) -> None:
    result = host_array_like(p.d, sum_type(p.compute))
    _in_blocks(job, replace(p, d=result), is_output=False)
    job.begin_writing()
    transfer.copy(p.d, result)


def _in_blocks(job: Job, p: Product, is_output: bool) -> None:
    """Halves the product until each operand that must be converted is small enough."""
    sums, large = sum_type(p.compute), []
    for name in p.unusable_inputs():
        x, dtype = getattr(p, name), sums if name == "c" else p.compute
        if _is_large(x, dtype):
            large.append(name)
        else:
            p = p.changed(functools.partial(host_copy, dtype=dtype), name)
    if not p.has_usable_output() or (large and p.d.dtype != sums):  # then it holds no partial sums
        if not _is_large(p.d, sums):
            return _through_temporary(job, p)
        large = ["d"]
    if not large:
        return _call(job, p, is_output)
    for half in _halves(p, large[0]):
        _in_blocks(job, half, is_output)


def _is_large(x: Region, dtype: DType) -> bool:
    return math.prod(x.shape) * dtype.itemsize > transfer.BLOCK_BYTES


def _halves(p: Product, name: str) -> list[Product]:
    """Cuts the batch of that operand, or else the longer side of its matrix."""
    shape = getattr(p, name).shape
    depth = {"a": -1, "b": -2}.get(name)
    axes = [axis for axis in range(-len(shape), -2) if shape[axis] > 1]
    axes = axes or [axis for axis in (-2, -1) if shape[axis] > 1]
    axis = max(axes, key=lambda i: shape[i] / (_DEPTH_PREFERENCE if i == depth else 1))
    half = -(-shape[axis] // 2)
    if axis == depth:
        first, second = (
            replace(p, a=p.a.cut(-1, start, half), b=p.b.cut(-2, start, half))
            for start in (0, half)
        )
        return [replace(first, bias=None, relu=False), replace(second, beta=1, c=p.d)]

    def part(start: int) -> Product:
        def cut(x: Region) -> Region:
            is_broadcast = len(x.shape) < -axis or x.shape[axis] == 1
            return x if is_broadcast else x.cut(axis, start, half)

        return p.changed(cut, *{-2: "a", -1: "b"}.get(axis, "ab"), "d", "c", "bias")

    return [part(0), part(half)]
