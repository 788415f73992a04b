"""Which products the suites of GEMM time. The second of two lists is for a run with no GPU."""

import itertools
import random
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from pyblasgpu._bench import data, families
from pyblasgpu._bench.harness import Run
from pyblasgpu._bench.product import Product

Shapes: TypeAlias = Sequence[tuple[int, int, int]]

_SIZES = (512, 1024, 2048, 3000, 4096, 4097, 8192), (128, 256, 512, 1024)
_REFERENCE_SIZES = (4096,), (512,)  # for the suites that vary something other than the size
_ODD_SHAPES = (
    [
        (5001, 3001, 4003),
        (3001, 7001, 5003),
        (8191, 2049, 4099),
        (2501, 3503, 9001),
        (7001, 6007, 2051),
    ],
    [(501, 301, 403), (301, 701, 503), (819, 205, 411)],
)
_SKINNY_SHAPES = (
    [
        (16, 16, 1 << 20),
        (1 << 20, 16, 16),
        (8192, 8192, 128),
        (16, 1 << 20, 16),
        (16384, 16, 16384),
        (256, 256, 65536),
        (8192, 8192, 1),
        (8192, 8192, 8),
        (4096, 4096, 4),
        (5001, 3001, 9),
    ],
    [(16, 16, 1 << 16), (1 << 16, 16, 16), (1024, 1024, 32), (2048, 16, 2048)],
)
_BATCH_SIZES = (4, 5, 8, 16, 24, 32, 64, 256), (4, 8, 16, 32, 64)
_TUNED_SIZES = 64, 128, 256, 384, 512, 768, 1024, 1536, 2048, 3000, 4096
_SHORTEST_SIDE = 16
# The types, sizes and transposes of `precisions`, and the setting that they run under.
_PRECISIONS = (
    ("d", (1024, 2048, 2304, 3000, 4096, 4097, 6000, 8192), "NN", ""),
    ("d", (4096,), "NT TN TT", ""),
    ("z c", (1024, 4096), "NN", ""),
    ("z c", (4096,), "CN", ""),
    ("h", (1024, 2048, 4096, 4097, 8192), "NN", ""),
    ("h", (4096,), "NT TN TT", ""),
    ("bf16", (4096, 8192), "NN", ""),
    ("s c z", (4096,), "NN", "fast"),
    ("d c z h", (2048,), "NN", "portable"),
)
# The types of `doubles`, each with its data and transposes beyond normal and NN.
_DOUBLES = ("d", "uniform heavy-tails", "NT TN TT"), ("z", "", "CN")
_GENERATIONS = (
    ("sm80", "s h bf16", (4096, 8192)),
    ("sm80", "c", (4096,)),
    ("sm80", "d z", (1024, 4096)),
    ("sm86", "d z", (8192,)),
)


class Gemm(NamedTuple):
    label: str
    product: Product
    data: str = "normal"
    kernels: str | None = None


def _typed(product: Product) -> Gemm:
    return Gemm(product.label, product)


def _with_data(product: Product, kind: str) -> Gemm:
    return Gemm(f"{product.short_label} {kind}", product, kind)


def _shapes(run: Run, usual: Shapes, without_gpu: Shapes) -> Shapes:
    return run.options.shapes or (usual if run.has_gpu else without_gpu)


def sizes(run: Run) -> Iterator[Gemm]:
    return (Gemm(str(n), Product.square(n)) for n in run.sizes(*_SIZES))


def layouts(run: Run) -> Iterator[Gemm]:
    for n, layout, a, b in itertools.product(run.sizes(*_SIZES), ("row", "col"), "NT", "NT"):
        yield Gemm(f"{n} {layout} {a}{b}", Product(n, n, n, layout == "row", a == "T", b == "T"))


def shapes(run: Run) -> Iterator[Gemm]:
    return (Gemm("x".join(map(str, x)), Product(*x)) for x in _shapes(run, *_ODD_SHAPES))


def portable(run: Run) -> Iterator[Gemm]:
    for n in run.sizes(*_REFERENCE_SIZES):
        yield Gemm(str(n), Product.square(n), kernels="portable")


def generations(run: Run) -> Iterator[Gemm]:
    for kernels, types, sides in _GENERATIONS:
        for name, n in itertools.product(types.split(), run.sizes(sides, [256])):
            product = Product.square(n, name)
            yield Gemm(f"{product.label} {kernels}", product, kernels=kernels)
    for n in run.sizes(*_REFERENCE_SIZES):  # the guard leaves this data to the FP64 kernel
        yield Gemm(f"d {n} sm80 heavy-tails", Product.square(n, "d"), "heavy-tails", "sm80")


def _kinds(n: int, real: str, in_complex: str, skipped: Container[str] = ()) -> Iterator[Gemm]:
    usual = Product.square(n, real)
    unusual = {
        "dft": Product.square(n, in_complex),
        "cholesky-solve": usual._replace(row_major=False, solve=True),
    }
    for kind in (*data.PLAIN, *families.FORMED):
        if kind not in skipped:
            yield _with_data(unusual.get(kind, usual), kind)


def kinds_of_data(run: Run) -> Iterator[Gemm]:
    for n in run.sizes(*_REFERENCE_SIZES):
        yield from _kinds(n, "s", "c")
    for n in run.sizes([8192], [512]):
        yield _with_data(Product(n, n, n, transb=True), "gram")


def doubles(run: Run) -> Iterator[Gemm]:
    for name, kinds, transposes in _DOUBLES:
        for n in run.sizes([4096, 8192, 16384], [128]):
            product = Product.square(n, name)
            yield _typed(product)
            yield from (_with_data(product, kind) for kind in kinds.split())
            yield from (_typed(Product.of(name, (n, n, n), ops)) for ops in transposes.split())


def double_data(run: Run) -> Iterator[Gemm]:
    for n in run.sizes([8192], [512]):
        yield from _kinds(n, "d", "z", skipped={"subnormal"})  # whose exponents are for floats


def data_sizes(run: Run) -> Iterator[Gemm]:
    products = [
        *map(Product.square, run.sizes([1024, 1033, 1536, 2048, 8192], [128, 256])),
        *(Product(*shape) for shape in _shapes(run, [(1024, 1024, 131072)], [(64, 64, 4096)])),
        *(Product.square(n, "c") for n in run.sizes([1024, 4096, 8192], [128])),
    ]
    return itertools.starmap(_with_data, itertools.product(products, families.HARDEST))


def precisions(run: Run) -> Iterator[Gemm]:
    for types, sides, ops, setting in _PRECISIONS:
        for name, n, op in itertools.product(types.split(), run.sizes(sides, [256]), ops.split()):
            product = Product.of(name, (n, n, n), op)._replace(fast=setting == "fast")
            if setting == "portable":
                yield Gemm(f"{product.label} portable", product, kernels="portable")
            else:
                yield _typed(product)


def skinny(run: Run) -> Iterator[Gemm]:
    return (_typed(Product.of(name, x)) for x in _shapes(run, *_SKINNY_SHAPES) for name in "sd")


def batches(run: Run) -> Iterator[Gemm]:
    elements = 1 << 26 if run.has_gpu else 1 << 18  # in each operand
    for name, n in itertools.product("sdz", run.sizes(*_BATCH_SIZES)):
        yield _typed(Product.square(n, name, max(1, elements // n**2)))


def sweep(run: Run) -> Iterator[Gemm]:
    seed, (count, longest) = run.options.seed or 0, (200, 8192) if run.has_gpu else (20, 512)
    run.notes.append(
        f"Seed {seed}: {count} shapes, each side log-uniform from {_SHORTEST_SIDE} to {longest}."
    )
    return (_typed(x) for name in "sdh" for x in _random_products(name, seed, count, longest))


def tuned(run: Run) -> Iterator[Gemm]:
    """Shapes that `tune` does not draw."""
    for name in "s", "d", "c", "z", "h":
        yield from (_typed(Product.square(n, name)) for n in run.sizes(_TUNED_SIZES))
        if not run.options.sizes:
            yield from (_typed(Product.square(n, name, (1 << 22) // n**2)) for n in _BATCH_SIZES[0])
            yield from map(_typed, _random_products(name, seed=0, count=200, longest=8192))


def _random_products(type_name: str, seed: int, count: int, longest: int) -> Iterator[Product]:
    """Draws each side log-uniformly, and both transposes. Every type gets the same ones."""
    draw = random.Random(seed).random  # the same in every version of Python
    for _ in range(count):
        m, n, k = (round(_SHORTEST_SIDE * (longest / _SHORTEST_SIDE) ** draw()) for _ in range(3))
        yield Product(m, n, k, transa=draw() < 0.5, transb=draw() < 0.5, type=type_name)
