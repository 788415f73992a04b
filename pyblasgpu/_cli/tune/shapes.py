"""Random products of each kind of shape, and the kernels that the core would weigh for them."""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from pyblasgpu._bench.precision import PRECISIONS
from pyblasgpu._bench.product import Product
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, ffi, lib, text
from pyblasgpu._core.settings import options

Estimates: TypeAlias = dict[str, float]  # seconds, by kernel

TYPES = {
    "s": lib.BLASGPU_TYPE_F32,
    "d": lib.BLASGPU_TYPE_F64,
    "c": lib.BLASGPU_TYPE_COMPLEX_F32,
    "z": lib.BLASGPU_TYPE_COMPLEX_F64,
    "h": lib.BLASGPU_TYPE_F16,
}
# From the strictest on. The kernels of the first are the portable ones.
ACCURACIES = ("strict", "standard", "fast")
# The ranges of the result's two sides, of k and of the count. The core says which draws qualify.
KINDS = {
    "batch": ((2, 512), (2, 512), (2, 512), (2, 1 << 18)),
    "deep": ((4, 2048), (4, 2048), (64, 1 << 20), (1, 1)),
    "thin": ((2, 127), (16, 1 << 20), (4, 16384), (1, 1)),
    "shallow": ((128, 8192), (128, 8192), (4, 255), (1, 1)),
    "brief": ((128, 512), (128, 2048), (256, 2048), (1, 1)),
    "small": ((128, 724), (128, 4096), (256, 8192), (1, 1)),
    "medium": ((128, 2048), (724, 8192), (256, 8192), (1, 1)),
    "large": ((512, 8192), (2048, 8192), (256, 8192), (1, 1)),
}
_MOST_OPERAND_BYTES = 256 << 20
_MOST_SECONDS = 0.006  # for the best of the portable kernels
_DRAWS = 300  # in a row that do not qualify, after which the GPU counts as too slow for a kind


class Draw(NamedTuple):
    product: Product
    contests: tuple[Estimates, ...]  # for each of ACCURACIES


def largest_product(type_name: str, free_bytes: int) -> Product:
    """No draw has a larger operand."""
    side = math.isqrt(min(_MOST_OPERAND_BYTES, free_bytes // 8) // PRECISIONS[type_name].itemsize)
    return Product(side, side, side, row_major=False, type=type_name)


def draws(kind: str, largest: Product) -> Iterator[Draw]:
    """Sizes are log-uniform, and half of the draws have round ones, as programs do."""
    seeded, failures = random.Random(f"{kind} {largest.type}"), 0
    while failures < _DRAWS:
        sizes = [low * (high / low) ** seeded.random() for low, high in KINDS[kind]]
        bits = seeded.choice((1, 2, 32, 32))
        m, n, k, count = (_rounded(size, bits) for size in sizes)
        m, n = seeded.sample((m, n), 2)
        transa, transb = seeded.random() < 0.5, seeded.random() < 0.5
        product = largest._replace(m=m, n=n, k=k, transa=transa, transb=transb, batch=count)
        failures += 1
        if count * max(product.item_sizes) > largest.item_sizes[0]:
            continue
        found, portable = _candidates(product, ACCURACIES[0])
        if found == kind and min(portable.values()) < _MOST_SECONDS:
            failures = 0
            yield Draw(product, (portable, *(_candidates(product, x)[1] for x in ACCURACIES[1:])))


def _rounded(size: float, bits: int) -> int:
    """To a whole number with this many leading bits."""
    unit = 1 << max(0, int(size).bit_length() - bits)
    return round(size / unit) * unit


def _candidates(product: Product, accuracy: str) -> tuple[str, Estimates]:
    """Returns the product's kind of shape too."""
    info = ffi.new("blasgpu_kernel_info *", {"size": ffi.sizeof("blasgpu_kernel_info")})
    question = DEFAULT_CONTEXT, TYPES[product.type], *product[:3], product.batch
    estimates: Estimates = {}
    with options(accuracy=accuracy):
        while True:
            check(lib.blasgpu_get_kernel_info(*question, len(estimates), info))
            if not info.name:
                return text(info.shape_kind), estimates
            estimates[text(info.name)] = info.seconds
