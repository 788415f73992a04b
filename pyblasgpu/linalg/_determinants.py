"""NumPy's det and slogdet. As there, a sum of logarithms keeps the product from overflowing."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.reducing import reduced
from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._array.verbs import run
from pyblasgpu._array.views import diagonal
from pyblasgpu._core.library import lib
from pyblasgpu._core.types import FLOAT64, promote, real_type
from pyblasgpu.linalg._arguments import matrices, numpy_type
from pyblasgpu.linalg._factors import factor_lu
from pyblasgpu.linalg._placing import Problem, perform
from pyblasgpu.linalg._stacks import Stack
from pyblasgpu.linalg._verbs import map_into
from pyblasgpu.linalg._workplace import Workplace


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


def det(a: Any) -> Any:
    """Returns the determinant of each matrix in `a`, of shape (..., n, n). It does not wait."""
    if has_own_rules(a):
        return np.linalg.det(a)

    def finish(work: Workplace, sign: Any, logarithm: Any) -> Any:
        if isinstance(sign, Array):
            modulus = map_into("det", logarithm, lib.BLASGPU_EXP, logarithm)
            return _narrowed(work, sign * modulus, work.dtype)
        with np.errstate(all="ignore"):
            return _narrowed(work, sign * np.exp(logarithm), work.dtype)

    return _determinants("det", a, finish)


def slogdet(a: Any) -> SlogdetResult:
    """Returns the sign of each determinant, and the logarithm of its modulus. It does not wait.

    `a` has shape (..., n, n). A complex sign has modulus 1. A singular matrix gives 0 and -Inf.
    """
    if has_own_rules(a):
        return SlogdetResult(*np.linalg.slogdet(a))

    def finish(work: Workplace, sign: Any, logarithm: Any) -> SlogdetResult:
        real = real_type(work.dtype)
        return SlogdetResult(_narrowed(work, sign, work.dtype), _narrowed(work, logarithm, real))

    result: SlogdetResult = _determinants("slogdet", a, finish)
    return result


def _determinants(routine: str, a: Any, finish: Callable[[Workplace, Any, Any], Any]) -> Any:
    """`finish` gets the signs and the logarithms, in double precision."""
    stack = matrices(routine, "a", a)

    def body(work: Workplace) -> Any:
        factors, pivots, _ = factor_lu(work, stack)
        if isinstance(factors, Array):
            return finish(work, *_on_device(work, factors, pivots))
        return finish(work, *_on_host(factors, pivots))

    return perform(Problem(routine, numpy_type(routine, stack.dtype), (stack,), "getrf"), body)


def _narrowed(work: Workplace, x: Any, dtype: np.dtype[Any]) -> Any:
    result = work.result(work.assign(work.new(x.shape, dtype), x))
    return result if isinstance(result, Array) else result[()]


def _on_host(factors: NDArray[Any], pivots: Any) -> tuple[Any, Any]:
    entries = factors.diagonal(0, -2, -1).astype(promote(factors.dtype, FLOAT64))
    moduli, swaps = np.abs(entries), pivots != np.arange(1, factors.shape[-1] + 1)
    with np.errstate(all="ignore"):
        if entries.dtype.kind == "c":
            divisors = np.where(moduli == 0, 1, moduli)
            signs = entries.real / divisors + 1j * (entries.imag / divisors)
        else:
            signs = np.sign(entries)
        return np.where(swaps, -signs, signs).prod(-1) + 0.0, np.log(moduli).sum(-1)


def _on_device(work: Workplace, factors: Array, pivots: Stack) -> tuple[Array, Array]:
    def apply(out: Array, operator: int, *inputs: Any) -> Array:
        return map_into(work.routine, out, operator, *inputs)

    entries = diagonal(factors, 0, -2, -1)
    shape, widest = entries.shape, promote(work.dtype, FLOAT64)
    terms = apply(work.new(shape, FLOAT64), lib.BLASGPU_ABSOLUTE, entries)
    apply(terms, lib.BLASGPU_LOG, terms)
    logarithms = reduced(work.routine, lib.BLASGPU_SUM, terms, FLOAT64, -1)

    # A pivot is its own row's number from 1, or a larger one for a swap. That gives 1 or -1.
    numbers = work.new(shape[-1:], FLOAT64)
    run(work.routine, lib.blasgpu_range, 1.5, 1.0, numbers)
    apply(terms, lib.BLASGPU_SUBTRACT, numbers, pivots)
    apply(terms, lib.BLASGPU_SIGN, terms)
    signs = apply(work.new(shape, widest), lib.BLASGPU_SIGN, entries)
    signs *= terms
    sign = reduced(work.routine, lib.BLASGPU_PRODUCT, signs, widest, -1)
    return sign + 0.0, logarithms  # which turns -0 into 0
