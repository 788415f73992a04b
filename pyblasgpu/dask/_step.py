"""The task that multiplies two blocks on a worker, and adds them to a partial sum."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import Operand, finish_with, region_of
from pyblasgpu._array.multiplying import product_shape
from pyblasgpu._array.operands import as_operand
from pyblasgpu._core.integers import multiply_any
from pyblasgpu._core.job import UNCHANGED
from pyblasgpu._core.product import Product
from pyblasgpu._core.settings import options
from pyblasgpu._core.types import DType, can_hold, is_integral, kind_of, sum_type
from pyblasgpu.dask._gpus import gpu_of_this_worker
from pyblasgpu.dask._grid import Part
from pyblasgpu.dask._operands import ROUTINE
from pyblasgpu.dask._sums import PartialSum, UntouchedError

_OUTPUT = "the partial sum"


@dataclass(frozen=True)
class Step:
    """All that a task needs beside its data. It is no tuple, for Dask would look into that."""

    a: Part
    b: Part
    term: int
    is_last: bool
    dtype: DType
    settings: dict[str, Any]


def add_product(step: Step, a: Any, b: Any, total: PartialSum | None = None) -> Any:
    """Returns the partial sum with this term in it, or after the last term the finished block."""
    with options(device=gpu_of_this_worker(), **step.settings):
        left, right = _operand(a, "a", step.a, step.dtype), _operand(b, "b", step.b, step.dtype)
        try:
            factors = left[step.a.view], right[step.b.view]
            if total is None:
                # Half types keep their sums in float32, and are rounded once.
                dtype = step.dtype if step.is_last else sum_type(step.dtype)
                values = np.empty(product_shape(*(x.shape for x in factors)), dtype)
                x, y, d = map(region_of, (*factors, values))
                multiply_any(ROUTINE, None, Product(step.dtype, x, y, d))
                total = PartialSum(values, 1)
            else:
                values = total.include(step.term, partial(_accumulate, step.dtype, *factors))
        finally:
            finish_with(left, right)
    if not step.is_last:
        return total
    with np.errstate(over="ignore"):
        block = values.astype(step.dtype, copy=False)
    return block if block.ndim else block[()]


def _operand(block: Any, name: str, part: Part, compute: DType) -> NDArray[Any] | Array:
    """Checks what only the computed block can show: Dask takes a shape and a type on trust."""
    label = f"{ROUTINE}: block {part.key[1:]} of {name}"
    x = as_operand(Array, block, label)
    lengths = zip(x.shape, part.shape, strict=False)
    if x.ndim != len(part.shape) or any(n != due and not math.isnan(due) for n, due in lengths):
        raise ValueError(f"{label} has shape {x.shape}, but its chunks say {part.shape}")
    if kind_of(x.dtype) == "c" and compute.kind != "c":
        raise TypeError(f"{label} is {x.dtype}, but its array's dtype is real")
    if is_integral(compute) and not can_hold(compute, x.dtype):
        raise TypeError(f"{label} is {x.dtype}, but the arrays' dtypes give {compute}")
    return x


def _accumulate(compute: DType, a: Operand, b: Operand, sums: NDArray[Any]) -> None:
    """Does `sums += a @ b` in the kernel, with no temporary."""
    if not sums.size:
        return
    x, y, total = map(region_of, (a, b, sums))
    try:
        multiply_any(ROUTINE, _OUTPUT, Product(compute, x, y, total, beta=1, c=total))
    except Exception as error:
        if any(note.endswith(UNCHANGED) for note in getattr(error, "__notes__", ())):
            raise UntouchedError(error) from error
        raise
