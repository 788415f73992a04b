"""Which products each suite times, and the target of each."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pyblasgpu._bench import data, families, targets
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.sweep import Sweep
from pyblasgpu._bench.targets import Target

Shape = tuple[int, int, int]

_SWEPT_TYPES = "s", "d"  # also those of the skinny products and the batches
_OTHER_OPS = "NT", "TN", "TT"


class Case(NamedTuple):
    label: str
    product: Product
    target: Target | None
    data: str = "normal"
    kernels: str | None = None
    baseline: str | None = None  # the label of the case that its time is compared with
    rival_data: str | None = None  # or else other data, on which its product takes turns with it
    in_mean: bool = False


class Dimensions(NamedTuple):
    sizes: Sequence[int]
    reference_sizes: Sequence[int]  # for suites that vary something other than the size
    shapes: Sequence[Shape]
    typed_sizes: Sequence[int] | None  # None gives each type its own
    skinny_shapes: Sequence[Shape]
    batch_sizes: Sequence[int]
    batch_elements: int
    sweep: Sweep
    gram_sizes: Sequence[int]
    hard_sizes: Sequence[int]  # these three are for the hardest data
    hard_complex_sizes: Sequence[int]
    hard_shapes: Sequence[Shape]


GPU_DIMENSIONS = Dimensions(
    sizes=tuple(targets.SPEEDUP_BY_SIZE),
    reference_sizes=(targets.REFERENCE_SIZE,),
    shapes=(
        (5001, 3001, 4003),
        (3001, 7001, 5003),
        (8191, 2049, 4099),
        (2501, 3503, 9001),
        (7001, 6007, 2051),
    ),
    typed_sizes=None,
    skinny_shapes=(
        (16, 16, 1 << 20),
        (1 << 20, 16, 16),
        (8192, 8192, 128),
        (16, 1 << 20, 16),
        (16384, 16, 16384),
        (256, 256, 65536),
    ),
    batch_sizes=(4, 5, 8, 16, 24, 32, 64, 256),
    batch_elements=targets.BATCH_ELEMENTS,
    sweep=Sweep(shapes=200, longest_side=8192),
    gram_sizes=(targets.GRAM_SIZE,),
    hard_sizes=(1024, 1033, 1536, 2048, 8192),
    hard_complex_sizes=(1024, 4096, 8192),
    hard_shapes=(targets.DEEP_SHAPE,),
)
CPU_DIMENSIONS = Dimensions(
    sizes=(128, 256, 512, 1024),
    reference_sizes=(512,),
    shapes=((501, 301, 403), (301, 701, 503), (819, 205, 411)),
    typed_sizes=(256,),
    skinny_shapes=((16, 16, 1 << 16), (1 << 16, 16, 16), (1024, 1024, 32), (2048, 16, 2048)),
    batch_sizes=(4, 8, 16, 32, 64),
    batch_elements=1 << 18,
    sweep=Sweep(shapes=20, longest_side=512),
    gram_sizes=(512,),
    hard_sizes=(128, 256),
    hard_complex_sizes=(128,),
    hard_shapes=((64, 64, 4096),),
)


def _size_target(n: int, share: float = 1.0) -> Target | None:
    speedup = targets.SPEEDUP_BY_SIZE.get(n)
    return None if speedup is None else Target(round(share * speedup, 3))


def _reference_target(n: int, target: Target) -> Target | None:
    return target if n == targets.REFERENCE_SIZE else None


def _sizes(dimensions: Dimensions) -> Iterator[Case]:
    for n in dimensions.sizes:
        yield Case(str(n), Product(n, n, n), _size_target(n))


def _layouts(dimensions: Dimensions) -> Iterator[Case]:
    for n, layout, transa, transb in itertools.product(
        dimensions.sizes, ("row", "col"), "NT", "NT"
    ):
        product = Product(n, n, n, layout == "row", transa == "T", transb == "T")
        yield Case(f"{n} {layout} {transa}{transb}", product, _size_target(n, targets.LAYOUT_SHARE))


def _shapes(dimensions: Dimensions) -> Iterator[Case]:
    for shape in dimensions.shapes:
        target = Target(targets.ODD_SHAPE_SPEEDUP) if shape in GPU_DIMENSIONS.shapes else None
        yield Case("x".join(map(str, shape)), Product(*shape), target)


def _portable(dimensions: Dimensions) -> Iterator[Case]:
    for n in dimensions.reference_sizes:
        target = _reference_target(n, Target(targets.PORTABLE_SPEEDUP))
        yield Case(str(n), Product(n, n, n), target, kernels="portable")


def _data_target(product: Product, kind: str) -> Target | None:
    shape = product.m, product.n, product.k
    speedup = targets.ANY_DATA_SPEEDUP.get(shape)
    if speedup is None:
        return None
    if kind == "gram" and product.n == targets.GRAM_SIZE:
        return Target(speedup, 1 / targets.GRAM_SPEEDUP)
    if set(shape) != {targets.REFERENCE_SIZE}:
        return Target(speedup)
    time = targets.ORDINARY_DATA_TIME if kind in data.ORDINARY and kind != "normal" else None
    return Target(targets.SPEEDUP_BY_DATA.get(kind, speedup), time)


def _data_case(product: Product, kind: str) -> Case:
    label = f"{product.label.removeprefix('s ')} {kind}"
    return Case(label, product, _data_target(product, kind), data=kind)


def _data(dimensions: Dimensions) -> Iterator[Case]:
    for n in dimensions.reference_sizes:
        plain = Product(n, n, n)
        unlike_plain = {
            "dft": plain._replace(type="c"),
            "cholesky-solve": plain._replace(row_major=False, solve=True),
        }
        for kind in (*data.ORDINARY, *data.HARD, *families.FORMED):
            yield _data_case(unlike_plain.get(kind, plain), kind)._replace(
                baseline=None if kind in unlike_plain else f"{n} normal",
                in_mean=kind in families.IN_MEAN,
            )
    for n in dimensions.gram_sizes:
        yield _data_case(Product(n, n, n, transb=True), "gram")._replace(rival_data="normal")


def _data_sizes(dimensions: Dimensions) -> Iterator[Case]:
    products = [
        *(Product(n, n, n) for n in dimensions.hard_sizes),
        *(Product(*shape) for shape in dimensions.hard_shapes),
        *(Product(n, n, n, type="c") for n in dimensions.hard_complex_sizes),
    ]
    return itertools.starmap(_data_case, itertools.product(products, families.HARDEST))


class _Variant(NamedTuple):
    """Rows of the `precisions` suite: each of these sizes with each of these transposes."""

    type: str
    sizes: Sequence[int]
    ops: Sequence[str] = ("NN",)
    judged: bool = False
    fast: bool = False
    kernels: str | None = None


_VARIANTS = (
    _Variant("d", sorted(targets.SPEEDUP_BY_TYPE["d"]), judged=True),
    _Variant("d", [4096], _OTHER_OPS, judged=True),
    *(_Variant(name, [1024, 4096], judged=True) for name in ("z", "c")),
    *(_Variant(name, [4096], ["CN"]) for name in ("z", "c")),
    _Variant("h", [1024, 2048, 4096, 4097, 8192], judged=True),
    _Variant("h", [4096], _OTHER_OPS),
    _Variant("bf16", [4096, 8192], judged=True),
    *(_Variant(name, [4096], fast=True) for name in ("s", "c", "z")),
    *(_Variant(name, [2048], kernels="portable") for name in ("d", "c", "z", "h")),
)


def _typed_case(product: Product, speedup: float | None, kernels: str | None = None) -> Case:
    label = f"{product.label} {kernels}" if kernels else product.label
    return Case(label, product, None if speedup is None else Target(speedup), kernels=kernels)


def _precisions(dimensions: Dimensions) -> Iterator[Case]:
    for variant in _VARIANTS:
        speedups = targets.SPEEDUP_BY_TYPE[variant.type] if variant.judged else {}
        for n, ops in itertools.product(dimensions.typed_sizes or variant.sizes, variant.ops):
            product = Product.of(variant.type, (n, n, n), ops)._replace(fast=variant.fast)
            speedup = speedups.get(n) if n in variant.sizes else None
            yield _typed_case(product, speedup, variant.kernels)


def _skinny(dimensions: Dimensions) -> Iterator[Case]:
    for shape, name in itertools.product(dimensions.skinny_shapes, _SWEPT_TYPES):
        yield _typed_case(Product.of(name, shape), targets.SKINNY_SPEEDUP[name].get(shape))


def _batches(dimensions: Dimensions) -> Iterator[Case]:
    for name, n in itertools.product(_SWEPT_TYPES, dimensions.batch_sizes):
        product = Product(n, n, n, type=name, batch=max(1, dimensions.batch_elements // n**2))
        yield _typed_case(product, targets.BATCH_SPEEDUP[name].get(n))


def _sweep(dimensions: Dimensions) -> Iterator[Case]:
    for name in _SWEPT_TYPES:
        for product in dimensions.sweep.products(name):
            yield _typed_case(product, targets.SWEEP_SPEEDUP)


class Suite(NamedTuple):
    title: str
    cases: Callable[[Dimensions], Iterator[Case]]
    shows_bandwidth: bool = False
    is_sweep: bool = False  # with so many cases, each is brief, and the table is a digest


SUITES = {
    "sizes": Suite("square products", _sizes),
    "layouts": Suite("every layout and transpose", _layouts),
    "shapes": Suite("odd rectangular products, m x n x k", _shapes),
    "portable": Suite("the kernel for all GPUs", _portable),
    "data": Suite("ordinary and hard data, and the matrices that users form", _data),
    "data-sizes": Suite("the hardest data at other sizes, and in complex", _data_sizes),
    "precisions": Suite("double, complex and half types", _precisions),
    "skinny": Suite("tall, wide and deep products, m x n x k", _skinny, shows_bandwidth=True),
    "batches": Suite("strided batches of square products", _batches, shows_bandwidth=True),
    "sweep": Suite("random shapes and transposes, m x n x k", _sweep, is_sweep=True),
}
