"""Runs a product of any regions as calls that the core can take.

Each call is a strided batch. Python loops only over dimensions that do not fold into that.
"""

import math
from collections.abc import Iterator

import numpy as np

from pyblasgpu._array import integers as _integers
from pyblasgpu._array.batch import fold
from pyblasgpu._array.blocks import Blocks, unaddressable
from pyblasgpu._core import transfer as _transfer
from pyblasgpu._core.descriptor import Descriptor, Product
from pyblasgpu._core.job import Job
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import Shape, Strides, is_nested
from pyblasgpu._core.types import is_integral, sum_type


def multiply(routine: str, output: str | None, product: Product) -> Descriptor | None:
    """Computes a product. `output` is the caller's name for `d`, or None if that is a new array.

    Returns its descriptor if that would serve any other operands of the same form.
    """
    if is_integral(product.compute):
        _integers.multiply(routine, output, product, _run_into_temporary)
        return None
    is_trivial = product.alpha == 0 or 0 in product.a.shape or 0 in product.b.shape
    product = _folded(_without_factors(product) if is_trivial else product)
    job = Job(routine, output, product.work)
    if len(product.d.shape) > 3 or unaddressable(product):
        job.run(_run_in_parts, job, product, True)
        return None
    descriptor = Descriptor(product)  # the core minds any overlap within one call
    job.run(job.call, descriptor, True)
    return None if is_trivial else descriptor


def _run_into_temporary(job: Job, product: Product) -> None:
    _run_in_parts(job, _folded(product), is_output=False)


def _without_factors(product: Product) -> Product:
    """Makes k zero, so that nothing is read or converted. An empty result loses its batch."""
    d = product.d
    if 0 in d.shape:
        d = d.view((0, 0), (0, 0))
        product = product._replace(beta=0, c=None, epilogue=None)
    *batch, m, n = d.shape
    still = (0,) * len(d.shape)
    a, b = product.a.view((*batch, m, 0), still), product.b.view((*batch, 0, n), still)
    return product._replace(a=a, b=b, d=d)


def _folded(product: Product) -> Product:
    compute, a, b, d, alpha, beta, c, conjugated, epilogue = product
    if len(d.shape) == 2:
        a, b, d, c = _batch_of_one(a), _batch_of_one(b), _batch_of_one(d), c and _batch_of_one(c)
    elif epilogue and epilogue.bias:
        a, b, d = fold(a, b, d, keeps="rows" if epilogue.per_row else "columns")
    else:
        a, b, d = fold(a, b, d)
    return Product(compute, a, b, d, alpha, beta, c, conjugated, epilogue)


def _batch_of_one(x: Region) -> Region:
    return x.view((1, *x.shape), (0, *x.strides))


def _run_in_parts(job: Job, product: Product, is_output: bool) -> None:
    if converted := unaddressable(product):
        if not _may_be_symmetric(product):
            _run_in_blocks(job, product, Blocks(product, converted), is_output)
        elif "a" in converted:
            _run_in_parts(job, _with_factor_converted(product), is_output)
        else:
            _run_through_temporary(job, product)
        return
    a, b, d = product.a, product.b, product.d
    if _meets_another_result(product, 3):
        _run_through_temporary(job, product)
        return
    descriptor = Descriptor(product)
    for a_offset, b_offset, d_offset in _offsets(d.shape[:-3], a.strides, b.strides, d.strides):
        descriptor.move_to(a.address + a_offset, b.address + b_offset, d.address + d_offset)
        job.call(descriptor, is_output)


def _may_be_symmetric(product: Product) -> bool:
    """The core makes such a result exactly symmetric, but only if it is given the whole product."""
    has_addend = product.c or (product.epilogue and product.epilogue.bias)
    return product.d.shape[-1] > 1 and not has_addend and product.a.is_transpose_of(product.b)


def _with_factor_converted(product: Product) -> Product:
    copy = Region.of(np.empty(product.a.shape, product.compute))
    _transfer.copy(copy, product.a)
    return product._replace(a=copy, b=copy.with_matrices_transposed())


def _run_in_blocks(job: Job, product: Product, blocks: Blocks, is_output: bool) -> None:
    a, b, d = product.a, product.b, product.d
    if _meets_another_result(product, 2):
        _run_through_temporary(job, product)
    elif blocks.cuts_matrices and (a.may_overlap(d) or b.may_overlap(d)):
        for item in _parts(product, 2):
            _run_through_temporary(job, _folded(item))
    else:
        for part in _parts(product, 3):
            blocks.run(job, part, is_output)


def _parts(product: Product, dimensions: int) -> Iterator[Product]:
    """Gives the product of the last `dimensions` at each index of the others."""
    a, b, c, d = product.a, product.b, product.c, product.d
    for offsets in _offsets(d.shape[:-dimensions], a.strides, b.strides, d.strides):
        left, right, result = map(_part, (a, b, d), [dimensions] * 3, offsets)
        yield product._replace(a=left, b=right, c=c and _part(c, dimensions), d=result)


def _offsets(batch: Shape, a: Strides, b: Strides, d: Strides) -> Iterator[tuple[int, int, int]]:
    """Gives the three operands' offsets at each index, in C order."""
    if not batch:
        yield 0, 0, 0
        return
    axis = len(batch) - 1
    for a_start, b_start, d_start in _offsets(batch[:axis], a, b, d):
        for i in range(batch[axis]):
            yield a_start + i * a[axis], b_start + i * b[axis], d_start + i * d[axis]


def _part(x: Region, dimensions: int, offset: int = 0) -> Region:
    return x.view(x.shape[-dimensions:], x.strides[-dimensions:], offset)


def _meets_another_result(product: Product, dimensions: int) -> bool:
    """Whether the result of one of those parts may overwrite another's input."""
    d, batch = product.d, product.d.shape[:-dimensions]

    def meets(x: Region) -> bool:
        if not x.may_overlap(d) or (x.address == d.address and x.lies_like(d)):
            return False
        if any(n > 1 and s != t for n, s, t in zip(batch, x.strides, d.strides, strict=False)):
            return True
        ends = _part(x, dimensions).span() + _part(d, dimensions).span()
        return not is_nested(batch, d.strides[:-dimensions], max(ends) - min(ends))

    return math.prod(batch) > 1 and (meets(product.a) or meets(product.b))


def _run_through_temporary(job: Job, product: Product) -> None:
    result = Region.of(np.empty(product.d.shape, sum_type(product.compute)))
    _run_in_parts(job, product._replace(d=result), is_output=False)
    job.begin_writing()
    _transfer.copy(product.d, result)
