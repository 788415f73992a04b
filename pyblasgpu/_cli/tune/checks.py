"""A fast choice is worth nothing if its result is wrong."""

from pyblasgpu._bench.oracle import Oracle, allowed_error
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._core.context import last_kernel
from pyblasgpu._core.library import BlasGpuError


def require_right(product: Product, oracle: Oracle, sample: Matrix) -> None:
    """For the last call's result."""
    error = oracle.worst_error(sample)
    if error > allowed_error(product):
        raise BlasGpuError(
            f'"{last_kernel()}" gave a wrong result for {product.label}, with a scaled error of '
            f"{error:.3g} u. Nothing was stored"
        )
