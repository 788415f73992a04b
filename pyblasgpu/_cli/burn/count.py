"""The operations that a kernel issues to the tensor cores, as the core tiles them."""

import math
from typing import NamedTuple

from pyblasgpu._bench.product import Product

_REAL_SPLIT_TILE, _COMPLEX_SPLIT_TILE = (256, 128, 64), (128, 128, 32)
_INT8_TILE = 256, 256, 128
_INT8_SMALL_RESULT = 2048**2  # with fewer real numbers, a result takes one more modulus
_SHORT_STEP_TILES = ["128x64", "sm80"], ["64x64", "sm80"]  # of 64 bytes, where others have 128
_FORMATS = {"h": "fp16", "bf16": "bf16_dst_fp32", "s": "tf32_dst_fp32", "c": "tf32_dst_fp32"}


class TensorWork(NamedTuple):
    """What one square product issues: `passes` real products of the padded `sides`."""

    passes: int
    sides: tuple[int, ...]
    reason: str  # for the number of passes
    function: str  # the kernel, as a profiler names it
    source_format: str  # as in the names of Nsight Compute's counters
    is_exact: bool = True

    @property
    def is_integer(self) -> bool:
        return self.source_format == "int8"

    @property
    def operations(self) -> int:
        return 2 * self.passes * math.prod(self.sides)

    @property
    def metric(self) -> str:
        return f"sm__ops_path_tensor_src_{self.source_format}.sum"


def tensor_work(product: Product, kernel: str) -> TensorWork | None:
    """`kernel` is from `last_kernel`. Returns None if it uses no tensor cores."""
    backend, _, method, *details = kernel.split()
    if backend != "cuda" or method in ("fma", "tiny", "shallow", "deep"):
        return None
    is_complex = product.precision.is_complex
    reals, reason = (4, "4 real products") if is_complex else (1, "1 product")

    def padded(*tile: int) -> tuple[int, ...]:
        return tuple(product.n + -product.n % side for side in tile)

    def has_whole_tiles(sides: tuple[int, ...]) -> bool:
        """Some kernels skip those parts of a tile that lie wholly outside the result."""
        return sides[:2] == (product.n, product.n)

    if method == "split-fp16":
        sides = padded(*(_COMPLEX_SPLIT_TILE if is_complex else _REAL_SPLIT_TILE))
        is_exact = "sm90" in details or has_whole_tiles(sides)
        reason = f"{3 * reals} FP16 products"
        return TensorWork(3 * reals, sides, reason, "main_loop", "fp16", is_exact)
    if method == "int8":
        parts, moduli = (2, 15) if is_complex else (1, 14)
        passes = parts * (moduli + (parts * product.n**2 < _INT8_SMALL_RESULT))
        reason = f"{passes} INT8 products, as for normal data, and without the guard's"
        return TensorWork(passes, padded(*_INT8_TILE), reason, "regex:ResidueRecipe", "int8")
    if method in ("wgmma", "wgmma-tf32", "mma", "mma-tf32"):
        step = (64 if details[:2] in _SHORT_STEP_TILES else 128) // product.precision.itemsize
        sides = padded(*map(int, details[0].split("x")), step)
        return TensorWork(reals, sides, reason, "main_loop", _FORMATS[product.type])
    if method in ("fp64-mma", "fp64-mma-3m"):
        if method == "fp64-mma-3m":
            reals, reason = 3, "3 real products"
        sides = padded(*map(int, details[0].split("x")))
        if "sm80" in details:
            return TensorWork(reals, sides, reason, "main_loop", "fp64")
        return TensorWork(reals, sides, reason, "gemm_fp64_mma", "fp64", has_whole_tiles(sides))
    raise ValueError(f"the tensor-core operations of {kernel} are unknown")
