"""Products of integer and boolean types, for which the core has no kernel. They end on the host.

A large product is still the core's work, in doubles, which hold every integer up to 2^53. Factors
that could give a larger sum are cut into fields of a few bits, and the products of those are added
with NumPy's wrapping.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._core import transfer
from pyblasgpu._core.job import Job
from pyblasgpu._core.product import Product, multiply, multiply_in
from pyblasgpu._core.region import Region
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.types import FLOAT64, is_integral

_EXACT_BITS = 53
MOST_WORK_FOR_NUMPY = 2**16  # multiply-adds, of about a nanosecond each


def multiply_any(routine: str, output: str | None, product: Product) -> None:
    """Like `multiply`, but also for integers, with an alpha of 1 and a beta of 0 or 1."""
    if not is_integral(product.compute):
        return multiply(routine, output, product)
    _refuse_capture(routine)
    product = product.as_matrices()
    # A vector on the host costs more to convert than to multiply.
    is_thin = 1 in product.d.shape[-2:] and product.a.on_host and product.b.on_host
    is_small = product.work <= MOST_WORK_FOR_NUMPY or 0 in product.a.shape + product.b.shape
    terms = [] if is_thin or is_small else _terms(product)
    job = Job(routine, output, product.work * max(len(terms), 1))

    def run() -> None:
        total = np.zeros(product.d.shape, product.compute)
        for a, b, shift in terms:
            sums = np.empty(total.shape, FLOAT64)
            multiply_in(job, Product(FLOAT64, a, b, Region.of(sums)), is_output=False)
            whole = sums.astype(np.int64)
            whole <<= shift
            np.add(total, whole, out=total, dtype=total.dtype, casting="unsafe")
        if not terms and total.size:  # NumPy would walk through any batch of empty matrices
            np.matmul(_on_host(product.a), _on_host(product.b), out=total, dtype=total.dtype)
        result = _finished(total, product)
        job.begin_writing()
        transfer.copy(product.d, Region.of(result))

    job.run(run)


def _refuse_capture(label: str) -> None:
    if is_capturing():
        raise ValueError(
            f"{label}: an integer or boolean product is made on the host, which a capture cannot "
            "record: convert an operand to a float type with .astype()"
        )


def _terms(product: Product) -> list[tuple[Region, Region, int]]:
    """Gives factors whose products are exact in doubles, each with the place of its lowest bit."""
    a, b = product.a, product.b
    room = _EXACT_BITS - (a.shape[-1] - 1).bit_length()  # for the bits of both factors
    if 8 * (a.dtype.itemsize + b.dtype.itemsize) <= room:
        return [(a, b, 0)]
    left, right = _on_host(a), _on_host(b)
    a_bits, b_bits = _bits(left), _bits(right)
    if a_bits + b_bits <= room:
        return [(a, b, 0)]
    a_width = min(
        range(1, room), key=lambda w: math.ceil(a_bits / w) * math.ceil(b_bits / (room - w))
    )
    b_fields = _fields(b, right, b_bits, room - a_width)
    return [
        (x, y, i + j)
        for i, x in _fields(a, left, a_bits, a_width).items()
        for j, y in b_fields.items()
        if i + j < 8 * product.compute.itemsize  # higher bits wrap away
    ]


def _bits(values: NDArray[Any]) -> int:
    return max(-int(values.min()), int(values.max()), 1).bit_length()


def _fields(x: Region, values: NDArray[Any], bits: int, width: int) -> dict[int, Region]:
    """Cuts each element into fields, by the place of their lowest bit. The highest has the sign."""
    if bits <= width:
        return {0: x}
    fields = {}
    for shift in range(0, bits, width):
        field = values >> shift
        if shift + width < bits:
            field &= (1 << width) - 1
        fields[shift] = Region.of(np.broadcast_to(field, x.shape))
    return fields


def _on_host(x: Region) -> NDArray[Any]:
    """Returns the values, with a matrix that a batch repeats only once."""
    for axis, stride in enumerate(x.strides[:-2]):
        x = x if stride else x.cut(axis, 0, 1)
    if x.on_host and 0 not in x.shape:
        return x.as_numpy()
    values = np.empty(x.shape, x.dtype)
    transfer.copy(Region.of(values), x)
    return values


def _finished(total: NDArray[Any], product: Product) -> NDArray[Any]:
    if product.c:
        total += _on_host(product.c)
    if product.bias:
        total = total + _on_host(product.bias)
    if product.relu:
        np.maximum(total, total.dtype.type(0), out=total)
    return total
